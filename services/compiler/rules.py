"""Reads rule files into single rules, each with the shapes of its atoms."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeAlias

import clingo
from clingo import ast
from clingo.ast import AST, ASTType

from hearth.shared.knowledge.files import BUILT_IN
from hearth.shared.model.plans import Rule

# A term with all but its names left out: `on(X,agent)` is ("on", None, "agent").
Shape: TypeAlias = str | tuple["Shape", ...] | None
Atom: TypeAlias = tuple[Shape, ...]
Mistake: TypeAlias = tuple[int, str]

_COMPLAINT = re.compile(r"[^\n]*?:(\d+):[\d:-]+: (?:\w+: )?(.*)", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Clause:
    rule: Rule
    heads: tuple[Atom, ...]  # none for a constraint
    premises: tuple[Atom, ...]  # must all be true for it to apply
    reads: tuple[Atom, ...]  # the premises, and every other atom that it looks at


@cache
def built_in(pattern: str) -> tuple[Clause, ...]:
    paths = sorted(BUILT_IN.glob(pattern))
    names = {path: path.relative_to(BUILT_IN.parent).as_posix() for path in paths}
    statements = (
        (s, names[path]) for path in paths for s in _parse(path.read_text("utf-8"), print)
    )
    return tuple(c for s, name in statements if s.ast_type == ASTType.Rule for c in _split(s, name))


def house_rules(path: Path) -> tuple[list[Clause], list[Mistake]]:
    """The sound rules of a user's file, and what is wrong with the others."""
    try:
        text = path.read_text("utf-8-sig")
    except (OSError, UnicodeError) as error:
        return [], [(1, f"can't be read: {error}")]
    if directive := re.search(r"^[^%\n]*(#include|#script|\0)", text, re.MULTILINE):
        return [], [(text.count("\n", 0, directive.start()) + 1, "only rules may stand here")]
    clauses: list[Clause] = []
    mistakes: list[Mistake] = []
    for statement in _parse(text, lambda complaint: mistakes.append(_mistake(complaint)))[1:]:
        if statement.ast_type == ASTType.Comment:
            continue
        if fault := _fault(statement):
            mistakes.append((statement.location.begin.line, fault))
        else:
            clauses += _split(statement, str(path))
    return clauses, mistakes


def check(path: Path) -> list[Mistake]:
    return house_rules(path)[1]


def _parse(text: str, complain: Callable[[str], None]) -> list[AST]:
    statements: list[AST] = []
    # clingo's complaint about a stray non-ASCII character is itself broken UTF-8.
    outside_strings = re.compile(r'("(?:\\.|[^"\\\n])*"|%.*)|[^\x00-\x7f]')
    text = outside_strings.sub(lambda match: match[1] or "`", text)
    try:
        ast.parse_string(text, statements.append, logger=lambda _, message: complain(message))
    except RuntimeError:
        return statements  # each mistake has been told, and the parser went on past it
    return statements


def _mistake(complaint: str) -> Mistake:
    match = _COMPLAINT.match(complaint)
    return (int(match[1]), " ".join(match[2].split())) if match else (1, complaint)


def _fault(statement: AST) -> str:
    if statement.ast_type != ASTType.Rule:
        return "only rules may stand here"
    head = statement.head
    if head.ast_type != ASTType.Literal or head.atom.ast_type != ASTType.SymbolicAtom:
        return 'a rule needs one plain head, such as never("its name", Condition)'
    if any(atom[0] == "never" and len(atom) != 3 for atom in _atoms(statement.unpool()[0].head)):
        return "never takes a name and a condition"
    complaints: list[str] = []
    control = clingo.Control(logger=lambda _, message: complaints.append(message))
    try:
        with ast.ProgramBuilder(control) as builder:
            builder.add(statement)
        control.ground([("base", [])])
    except RuntimeError:
        unsafe = ", ".join(re.findall(r"'(\w+)' is unsafe", "".join(complaints)))
        return f"nothing says what {unsafe} is" if unsafe else _mistake(complaints[0])[1]
    return ""


def _split(statement: AST, file: str) -> Iterator[Clause]:
    for rule in statement.unpool():
        plain = (each for each in rule.body if each.ast_type == ASTType.Literal)
        premises = [
            atom
            for each in plain
            if each.sign == ast.Sign.NoSign and each.atom.ast_type == ASTType.SymbolicAtom
            for atom in _atoms(each)
        ]
        heads = tuple(_atoms(rule.head))
        reads = [atom for each in rule.body for atom in _atoms(each)]
        source = Rule(str(rule), file, statement.location.begin.line)
        yield Clause(source, heads, tuple(premises), (*reads, *heads[1:]))


def _atoms(node: AST) -> Iterator[Atom]:
    if node.ast_type == ASTType.SymbolicAtom:
        shape = _shape(node.symbol)
        yield shape if isinstance(shape, tuple) else (shape,)
        return
    for key in node.child_keys:
        children = getattr(node, key)
        for child in [children] if isinstance(children, AST) else children or ():
            yield from _atoms(child)


def _shape(term: AST) -> Shape:
    kind = term.ast_type
    if kind == ASTType.Function:
        return (term.name, *map(_shape, term.arguments)) if term.arguments else str(term.name)
    if kind == ASTType.SymbolicTerm and term.symbol.type == clingo.SymbolType.Function:
        return str(term.symbol.name)
    if kind == ASTType.SymbolicTerm and term.symbol.type == clingo.SymbolType.String:
        return str(term.symbol.string)
    if kind == ASTType.UnaryOperation and isinstance(inner := _shape(term.argument), tuple):
        return (f"-{inner[0]}", *inner[1:])
    return None
