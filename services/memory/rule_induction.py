"""Induces rules: attempts at an action in, and the fewest schema changes that explain them out."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from hearth.shared.home.files import BUILT_IN
from hearth.shared.planning.model.domains import DID, LACKS, Domain, Schema
from hearth.shared.planning.model.formulas import (
    EQUAL,
    IS,
    Atom,
    Formula,
    Term,
    is_variable,
    signed_atoms,
)
from hearth.shared.planning.pddl.conditions import KINDS

MOST_WAYS = 500  # the most ways of filling one predicate with an action's parameters
LEAST_REFUSALS = 4  # to establish a precondition: one more than a task makes before giving up
FOR_EACH_FLUKE, MOST_FLUKES = 3, 3  # more refusals are needed for each failure by chance


class Example(Struct, frozen=True):
    """One attempt at an action. Its atoms are over the schema's parameters."""

    words: str
    refused: bool
    before: frozenset[Atom]  # what was true
    after: frozenset[Atom] = frozenset()
    unforeseen: frozenset[Atom] = frozenset()  # changed, though the schema doesn't say so
    task: str = ""

    def is_like(self, other: "Example") -> bool:
        return replace(self, words=other.words, task=other.task) == other


class SchemaChange(NamedTuple):
    part: str  # `precondition` or `effect`
    atom: Atom
    true: bool

    def contradicts(self, attempt: Example) -> bool:
        state = attempt.before if self.part == "precondition" else attempt.after
        return not attempt.refused and (self.atom in state) != self.true

    def explains(self, attempt: Example) -> bool:
        if self.part == "effect":
            return self.atom in attempt.unforeseen
        return attempt.refused and (self.atom in attempt.before) != self.true

    def is_established(self, evidence: Sequence[Example], flukes: int) -> bool:
        """Whether later tasks may rely on this change.

        A false effect is found out at the action's next use. A false precondition never is, since
        plans obey it, so it must explain more refusals than bad luck would.
        """
        cases = list(filter(self.explains, evidence))
        least = LEAST_REFUSALS + FOR_EACH_FLUKE * min(flukes, MOST_FLUKES)
        return self.part == "effect" or (len(cases) >= least and len({c.task for c in cases}) > 1)


@lru_cache(maxsize=256)
def vocabulary(domain: Domain, verb: str) -> list[Atom]:
    """Each atom that the domain uses or declares, with the action's parameters for variables."""
    parameters = domain.schemas[verb].parameters
    shapes: set[Atom] = {(name, *["?"] * arity) for name, arity in domain.arities.items()}
    shapes |= {_shape(atom) for each in _formulas(domain) for atom, _ in signed_atoms(each)}
    shapes.add((EQUAL, "?", "?"))
    excluded = (DID, LACKS) if KINDS in domain.requirements else (IS,)
    atoms: list[Atom] = []
    for shape in sorted(shapes):
        if shape[0] not in excluded and len(parameters) ** shape.count("?") <= MOST_WAYS:
            fillings = product(*(parameters if term == "?" else [term] for term in shape))
            atoms += (atom for atom in fillings if len(set(atom[1:])) == len(atom) - 1)
    return atoms


def viable(domain: Domain, verb: str, evidence: Sequence[Example]) -> list[SchemaChange]:
    """The changes that explain something and contradict nothing."""
    ways = product(("precondition", "effect"), vocabulary(domain, verb), (True, False))
    return [
        change
        for change in (SchemaChange(*way) for way in ways)
        if any(map(change.explains, evidence)) and not any(map(change.contradicts, evidence))
    ]


def smallest(
    domain: Domain, verb: str, changes: Sequence[SchemaChange], evidence: Sequence[Example]
) -> list[SchemaChange]:
    """The fewest and likeliest changes that explain the most, as kb/learning/amend.lp finds."""
    if not changes:
        return []
    import clingo  # seldom needed here, and large

    # Of changes that explain the same cases, only the likeliest needs to be considered.
    likeliest: dict[tuple[object, ...], tuple[int, int]] = {}
    for number, change in enumerate(changes):
        what = change.atom if change.part == "effect" else ()
        cases = tuple((at, what) for at, each in enumerate(evidence) if change.explains(each))
        entry = _implausibility(change, domain, domain.schemas[verb]), number
        likeliest[cases] = min(entry, likeliest.get(cases, entry))
    surprises: dict[object, int] = {}
    facts = []
    for explained, (penalty, number) in likeliest.items():
        facts.append(f"change({number},{penalty}).")
        for case in explained:
            surprise = surprises.setdefault(case, len(surprises))
            facts.append(f"surprise({surprise}). explains({number},{surprise}).")
    control = clingo.Control(["--warn=none", "--solve-limit=100000"])
    control.add("\n".join([(BUILT_IN / "learning/amend.lp").read_text("utf-8"), *facts]))
    control.ground([("base", [])])
    made: list[clingo.Symbol] = []
    with control.solve(yield_=True) as models:
        for model in models:
            made = list(model.symbols(shown=True))
    return sorted(changes[symbol.arguments[0].number] for symbol in made)


def _implausibility(change: SchemaChange, domain: Domain, schema: Schema) -> int:
    """How unlikely a change is, judging by the domain's other preconditions. 0 is likeliest."""
    atom, true = change.atom, change.true
    effects = {(each.atom, each.adds) for each in schema.effects}
    uses, types = _uses(domain)[_shape(atom), true], _types(schema, domain)
    if true and (atom, False) in effects and (uses or atom[0] not in _read_elsewhere(domain)):
        return 0  # the action deletes this fact, so it likely needs it
    if true and _is_typing(atom, domain) and atom[1] not in types and atom[0] != IS:
        return 1  # it gives a parameter's type
    penalty = 10 - min(uses, 8) if uses else 14
    if atom[0] == EQUAL and true:
        penalty += 20
    elif _is_static(atom, domain):
        penalty += 6  # no plan could make it so
    if not true:
        penalty += 2
    places = _typings(domain)
    typed = ((types[x], places[atom[0], at]) for at, x in enumerate(atom) if x in types)
    fitting = (own & usual or not usual for own, usual in typed)
    if (atom, true) in effects or not (KINDS in domain.requirements or all(fitting)):
        penalty += 20
    return penalty


def _is_static(atom: Atom, domain: Domain) -> bool:
    predicate = str(atom[0])
    return domain.fluents.isdisjoint([predicate, *domain.dependencies.get(predicate, ())])


def _is_typing(atom: Atom, domain: Domain) -> bool:
    """Whether an atom gives a type. An untyped domain uses static predicates for that."""
    return atom[0] == IS or (
        len(atom) == 2 and _is_static(atom, domain) and KINDS not in domain.requirements
    )


def _types(schema: Schema, domain: Domain) -> dict[Term, set[Term]]:
    found: dict[Term, set[Term]] = {}
    for atom, true in signed_atoms(schema.precondition):
        if true and _is_typing(atom, domain):
            found.setdefault(atom[1], set()).add(atom[2] if atom[0] == IS else atom[0])
    return found


@lru_cache(maxsize=16)
def _typings(domain: Domain) -> defaultdict[tuple[Term, int], set[Term]]:
    """For each argument of each predicate, the types that the domain uses there."""
    found: defaultdict[tuple[Term, int], set[Term]] = defaultdict(set)
    for schema in domain.schemas.values():
        types = _types(schema, domain)
        atoms = [atom for atom, _ in signed_atoms(schema.precondition)]
        for atom in [*atoms, *(each.atom for each in schema.effects)]:
            for place, term in enumerate(atom):
                found[atom[0], place] |= types.get(term, set())
    return found


@lru_cache(maxsize=16)
def _uses(domain: Domain) -> Counter[tuple[Atom, bool]]:
    atoms = (pair for each in domain.schemas.values() for pair in signed_atoms(each.precondition))
    return Counter((_shape(atom), true) for atom, true in atoms)


@lru_cache(maxsize=16)
def _read_elsewhere(domain: Domain) -> set[Term]:
    """The predicates that have a purpose even if no precondition names them."""
    formulas = [each.body for each in domain.definitions.values()]
    formulas += (each.condition for each in domain.habits)
    return {atom[0] for formula in formulas for atom, _ in signed_atoms(formula)}


def _shape(atom: Atom) -> Atom:
    return tuple("?" if is_variable(term) else term for term in atom)


def _formulas(domain: Domain) -> Iterator[Formula]:
    yield from (definition.body for definition in domain.definitions.values())
    for schema in domain.schemas.values():
        yield schema.precondition
        yield from (effect.atom for effect in schema.effects)
