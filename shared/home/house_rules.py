"""House rules: `never(Name, Condition)` in clingo's language, with a body that says of what."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import clingo
from clingo import ast
from clingo.ast import AST, ASTType

from hearth.shared.home.files import watched
from hearth.shared.planning.model.domains import Constraint
from hearth.shared.planning.model.formulas import NEVER, Atom, Formula, Term, all_of, negation
from hearth.shared.planning.model.plans import Rule
from hearth.shared.planning.model.terms import Nested, nested, term

TOLD = "the conversation"  # in place of a file
_COMPLAINT = re.compile(r"[^\n]*?:(\d+):[\d:-]+: (?:\w+: )?(.*)", re.DOTALL)
_STRING_OR_COMMENT = r'"(?:\\.|[^"\\\n])*"|%.*'


@dataclass(eq=False)
class HouseRules:
    statements: list[tuple[AST, str]] = field(default_factory=list)  # the sound ones, and files
    mistakes: list[tuple[str, int, str]] = field(default_factory=list)  # file, line and fault

    def read(self, file: str, text: str) -> None:
        def complain(complaint: str) -> None:
            match = _COMPLAINT.match(complaint)
            line, fault = (int(match[1]), " ".join(match[2].split())) if match else (1, complaint)
            self.mistakes.append((file, line, fault))

        bare = re.sub(_STRING_OR_COMMENT, "", text)
        if directive := re.search(r"#include|#script|\0", bare):
            line = bare.count("\n", 0, directive.start()) + 1
            self.mistakes.append((file, line, "only rules may stand here"))
            return
        for statement in _parse(text, complain)[1:]:
            if statement.ast_type == ASTType.Comment:
                continue
            if fault := _fault(statement):
                self.mistakes.append((file, statement.location.begin.line, fault))
            else:
                self.statements.append((statement, file))


def _read_files(paths: list[Path]) -> HouseRules:
    rules = HouseRules()
    for path in paths:
        try:
            rules.read(str(path), path.read_text("utf-8-sig"))
        except (OSError, UnicodeError) as error:
            rules.mistakes.append((str(path), 1, f"can't be read: {error}"))
    return rules


house_rules = watched("rules/*.lp", _read_files)


@lru_cache(maxsize=64)
def with_told(rules: HouseRules, told: tuple[str, ...]) -> HouseRules:
    both = HouseRules(rules.statements.copy(), rules.mistakes.copy())
    for text in told:
        both.read(TOLD, text)
    return both


@lru_cache(maxsize=16)
def instances(
    rules: HouseRules, traits: tuple[tuple[int, frozenset[str]], ...]
) -> list[tuple[Rule, Nested]]:
    """Each condition that the rules forbid, among things with these traits: `knife`, `can x`."""
    text = " ".join(str(statement) for statement, _ in rules.statements)
    words = set(re.findall(r"\w+", text))
    every_word = bool(re.search(r"\b(is|type|can|affords|category)\([^,]*,[^a-z]", text))
    facts = []
    for x, own in traits:
        facts.append(term(("room" if "room" in own else "thing", x)))
        for trait in own:
            name, word = trait.split(" ", 1) if " " in trait else ("is", trait)
            if every_word or word in words:
                facts.append(term((name, x, word)))
    control = clingo.Control(logger=lambda *_: None)
    with ast.ProgramBuilder(control) as builder:
        for number, (statement, _) in enumerate(rules.statements):
            for rule in statement.unpool():
                builder.add(_numbered(rule, number))
    control.add("".join(f"{fact}." for fact in facts))
    control.ground([("base", [])])
    found = []
    for atom in control.symbolic_atoms.by_signature("never", 3):
        title, condition, _ = atom.symbol.arguments
        statement, file = rules.statements[atom.symbol.arguments[2].number]
        text = str(nested(title)).replace("#`", "#")
        found.append((Rule(text, file, statement.location.begin.line), nested(condition)))
    return sorted(found, key=repr)


def constraints(
    found: list[tuple[Rule, Nested]], relations: Mapping[str, str], arities: Mapping[str, int]
) -> tuple[list[Constraint], dict[str, list[Atom]]]:
    """Instances that differ only in their things become one rule, and a fact for each."""
    shapes: dict[tuple[Rule, Formula, int], list[list[int]]] = {}
    for rule, condition in found:
        things: list[int] = []
        formula = _formula(condition, things, relations, arities)
        shapes.setdefault((rule, formula, len(things)), []).append(things)
    lifted, facts = [], {}
    for number, ((rule, formula, count), rows) in enumerate(shapes.items()):
        name, variables = f"house rule {number}", tuple(f"?{at}" for at in range(count))
        lifted.append(Constraint(rule, variables, all_of([(name, *variables), formula])))
        facts[name] = [(name, *things) for things in rows]
    return lifted, facts  # type: ignore[return-value]


def _formula(
    condition: Nested, things: list[int], relations: Mapping[str, str], arities: Mapping[str, int]
) -> Formula:
    def variable(argument: Nested) -> Term:
        if not isinstance(argument, int):
            return f" {argument}" if str(argument).startswith("?") else str(argument)
        things.append(argument)
        return f"?{len(things) - 1}"

    name, *arguments = condition if isinstance(condition, tuple) else (condition,)
    if name in ("both", "no"):
        parts = all_of([_formula(part, things, relations, arities) for part in arguments])
        return parts if name == "both" else negation(parts)
    predicate = relations.get(str(name), str(name))
    if arities.get(predicate) != len(arguments):
        return NEVER
    return predicate, *map(variable, arguments)


def _numbered(rule: AST, number: int) -> AST:
    """`never` is given the number of its statement, so that an instance can cite it."""
    head = rule.head.atom.symbol
    if head.ast_type != ASTType.Function or head.name != "never":
        return rule
    arguments = [*head.arguments, ast.SymbolicTerm(head.location, clingo.Number(number))]
    atom = rule.head.atom.update(symbol=head.update(arguments=arguments))
    return rule.update(head=rule.head.update(atom=atom))


def _parse(text: str, complain: Callable[[str], None]) -> list[AST]:
    statements: list[AST] = []
    # clingo's complaint about a stray non-ASCII character is itself broken UTF-8.
    text = re.sub(rf"({_STRING_OR_COMMENT})|[^\x00-\x7f]", lambda match: match[1] or "`", text)
    # However its lexer sees the strings and comments, it meets no directive that acts.
    text = re.sub("#(?=include|script)", "#`", text)
    try:
        ast.parse_string(text, statements.append, logger=lambda _, message: complain(message))
    except RuntimeError:
        return statements  # each mistake has been told, and the parser went on past it
    return statements


def _fault(statement: AST) -> str:
    if statement.ast_type != ASTType.Rule:
        return "only rules may stand here"
    head = statement.head
    if head.ast_type != ASTType.Literal or head.atom.ast_type != ASTType.SymbolicAtom:
        return 'a rule needs one plain head, such as never("its name", Condition)'
    if any(atom[0] == "never" and len(atom) != 3 for atom in atoms(statement.unpool()[0].head)):
        return "never takes a name and a condition"
    complaints: list[str] = []
    control = clingo.Control(logger=lambda _, message: complaints.append(message))
    try:
        with ast.ProgramBuilder(control) as builder:
            builder.add(statement)
        control.ground([("base", [])])
    except RuntimeError:
        unsafe = ", ".join(re.findall(r"'(\w+)' is unsafe", "".join(complaints)))
        return f"nothing says what {unsafe} is" if unsafe else " ".join(complaints[0].split()[1:])
    return ""


def atoms(node: AST) -> Iterator[tuple[Nested, ...]]:
    """The atoms of a part of a rule, with `?` for each variable or number."""
    if node.ast_type == ASTType.SymbolicAtom:
        shape = _shape(node.symbol)
        yield shape if isinstance(shape, tuple) else (shape,)
        return
    for key in node.child_keys:
        children = getattr(node, key)
        for child in [children] if isinstance(children, AST) else children or ():
            yield from atoms(child)


def _shape(node: AST) -> Nested:
    if node.ast_type == ASTType.Function:
        return (node.name, *map(_shape, node.arguments)) if node.arguments else str(node.name)
    if node.ast_type == ASTType.SymbolicTerm and node.symbol.type != clingo.SymbolType.Number:
        return nested(node.symbol)
    return _shape(node.argument) if node.ast_type == ASTType.UnaryOperation else "?"
