"""Reads users' house rules, which are `never(Name, Condition)` in clingo's language, as formulas.

The condition becomes a formula. The body says which things it is about, and clingo works that out
for the home at hand.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import clingo
from clingo import ast
from clingo.ast import AST, ASTType

from hearth.shared.errors import BadInputError
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.files import Mistake, watched
from hearth.shared.home.kinds import graph, traits
from hearth.shared.planning.model.domains import Constraint
from hearth.shared.planning.model.formulas import (
    Atom,
    Formula,
    Term,
    all_of,
    conjuncts,
    free_variables,
    negation,
    renamed,
)
from hearth.shared.planning.model.plans import Rule
from hearth.shared.planning.model.terms import Nested, nested, term
from hearth.shared.text import read_text

INSTANCE = "house rule"  # ("house rule 2", 14, 98): the things of one instance of that rule
VESSEL = "? vessel"  # a variable that no file can write
# What is said of a thing and its place, and the same of a substance.
POURED: dict[Term, str] = {"inside": "contains", "on": "covered"}
_COMPLAINT = re.compile(r"[^\n]*?:(\d+):[\d:-]+: (?:\w+: )?(.*)", re.DOTALL)
_STRING_OR_COMMENT = r'"(?:\\.|[^"\\\n])*"|%.*'

Traits = tuple[tuple[int, frozenset[str]], ...]  # of each thing
Substances = tuple[tuple[str, tuple[str, ...]], ...]  # each with the kinds that it is of


@dataclass(eq=False)
class HouseRules:
    statements: list[tuple[AST, str]] = field(default_factory=list)  # each with its file's name
    mistakes: list[Mistake] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(str(statement) for statement, _ in self.statements)

    @property
    def kinds(self) -> set[str]:
        """Those that the rules test things for."""
        return set(re.findall(r"\bis\(\w+,([a-z]\w*)\)", self.text))

    def read(self, path: Path) -> None:
        """Keeps a file's sound statements, and a mistake for each of the others."""

        def complain(complaint: str) -> None:
            match = _COMPLAINT.match(complaint)
            line, fault = (int(match[1]), " ".join(match[2].split())) if match else (1, complaint)
            self.mistakes.append(Mistake(path, line, fault))

        text = read_text(path)
        bare = re.sub(_STRING_OR_COMMENT, "", text)
        if directive := re.search(r"#include|#script|\0", bare):
            line = bare.count("\n", 0, directive.start()) + 1
            self.mistakes.append(Mistake(path, line, "only rules may stand here"))
            return
        for statement in _parse(text, complain)[1:]:
            if statement.ast_type == ASTType.Comment:
                continue
            if fault := _fault(statement):
                self.mistakes.append(Mistake(path, statement.location.begin.line, fault))
            else:
                self.statements.append((statement, str(path)))


def _read_files(paths: list[Path]) -> HouseRules:
    rules = HouseRules()
    for path in paths:
        try:
            rules.read(path)
        except BadInputError as error:
            rules.mistakes.append(Mistake(path, 1, str(error)))
    return rules


house_rules = watched("rules/*.lp", _read_files)


def constraints(
    beliefs: Beliefs, substances: Substances = ()
) -> tuple[list[Constraint], dict[str, list[Atom]]]:
    """The house rules as formulas, and the facts that say which things each is about."""
    rules, kinds = house_rules(), graph()
    if not rules.statements:
        return [], {}
    things = ((x, thing) for x, thing in beliefs.things.items() if x != beliefs.agent)
    return _constraints(rules, tuple((x, traits(thing, kinds)) for x, thing in things), substances)


@lru_cache(maxsize=16)
def _constraints(
    rules: HouseRules, things: Traits, substances: Substances
) -> tuple[list[Constraint], dict[str, list[Atom]]]:
    """Instances that differ only in their things become one formula, and a fact for each."""
    shapes: dict[tuple[Rule, Formula, int], list[list[Term]]] = {}
    for rule, instance in _instances(rules, things, substances):
        named: list[int] = []
        formula = _formula(instance, named)
        row: list[Term] = [x if x >= 0 else substances[~x][0] for x in named]
        variables = [f"?{at}" for at, x in enumerate(named) if x < 0]
        for form in _substance_forms(formula, variables) if variables else [formula]:
            shapes.setdefault((rule, form, len(named)), []).append(row)
    lifted: list[Constraint] = []
    facts: dict[str, list[Atom]] = {}
    for number, ((rule, formula, count), rows) in enumerate(shapes.items()):
        name = f"{INSTANCE} {number}"
        condition = all_of([(name, *(f"?{at}" for at in range(count))), formula])
        lifted.append(Constraint(rule, tuple(map(str, free_variables(condition))), condition))
        facts[name] = [(name, *row) for row in rows]
    return lifted, facts


def _substance_forms(formula: Formula, variables: list[str]) -> Iterator[Formula]:
    """A condition about where a substance is, as said of its vessel and of the substance itself.

    One that says more of it, such as that it is open or is not in the fridge, is about its packet.
    """
    variable, *others = variables
    parts = conjuncts(formula)
    about = [each for each in parts if variable in free_variables(each)]
    if others or not all(
        isinstance(x, tuple) and x[0] in POURED and x[1] == variable for x in about
    ):
        return
    yield all_of([("contains", VESSEL, variable), renamed(formula, {variable: VESSEL})])
    yield all_of(poured(part, variable, variable) for part in parts)


def poured(part: Formula, thing: Term, substance: Term) -> Formula:
    """If the part gives a thing's place, the same said of a substance."""
    if isinstance(part, tuple) and part[0] in POURED and part[1] == thing:
        return POURED[part[0]], part[2], substance
    return part


def _instances(
    rules: HouseRules, things: Traits, substances: Substances
) -> list[tuple[Rule, Nested]]:
    """Each ground condition that the rules forbid. Substances are numbered down from -1."""
    text = rules.text
    words = set(re.findall(r"\w+", text))
    # Only the traits that the rules name are needed, unless a rule has a variable in that place.
    needs_all = bool(re.search(r"\b(is|type|can|affords|category)\([^,]*,[^a-z]", text))
    facts = [term(("is", ~at, kind)) for at, (_, kinds) in enumerate(substances) for kind in kinds]
    for x, own in things:
        facts.append(term(("room" if "room" in own else "thing", x)))
        for trait in own:
            name, word = trait.split(" ", 1) if " " in trait else ("is", trait)
            if needs_all or word in words:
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


def _formula(condition: Nested, things: list[int]) -> Formula:
    """A ground condition, with a variable in place of each thing. Adds those things to `things`."""

    def variable(argument: Nested) -> Term:
        if not isinstance(argument, int):  # a word that looks like a variable must stay a word
            return f" {argument}" if str(argument).startswith("?") else str(argument)
        things.append(argument)
        return f"?{len(things) - 1}"

    name, *arguments = condition if isinstance(condition, tuple) else (condition,)
    if name in ("both", "no"):
        parts = all_of([_formula(part, things) for part in arguments])
        return parts if name == "both" else negation(parts)
    return str(name), *map(variable, arguments)


def _numbered(rule: AST, number: int) -> AST:
    """Adds the statement's number to a `never` head, so that each instance can cite its line."""
    head = rule.head.atom.symbol
    if head.ast_type != ASTType.Function or head.name != "never":
        return rule
    arguments = [*head.arguments, ast.SymbolicTerm(head.location, clingo.Number(number))]
    atom = rule.head.atom.update(symbol=head.update(arguments=arguments))
    return rule.update(head=rule.head.update(atom=atom))


def _parse(text: str, complain: Callable[[str], None]) -> list[AST]:
    """The statements that clingo can parse. `complain` is given each syntax error."""
    statements: list[AST] = []
    # clingo's complaint about a stray non-ASCII character is itself broken UTF-8.
    text = re.sub(rf"({_STRING_OR_COMMENT})|[^\x00-\x7f]", lambda match: match[1] or "`", text)
    # Disarm these directives even within strings, in case clingo's lexer reads those differently.
    text = re.sub("#(?=include|script)", "#`", text)
    try:
        ast.parse_string(text, statements.append, logger=lambda _, message: complain(message))
    except RuntimeError:
        return statements  # the parser has reported each mistake, and carried on after it
    return statements


def _fault(statement: AST) -> str:
    """Why a statement can't be a house rule, or "" if it can."""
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
    """The atoms in a part of a rule, with `?` for each variable or number."""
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
