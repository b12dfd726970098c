"""What is true of a kind of world: its actions, derived predicates and rules."""

from dataclasses import dataclass, field
from functools import cached_property

from msgspec import Struct

from hearth.shared.planning.model.formulas import (
    ALWAYS,
    Atom,
    Formula,
    Quantity,
    Term,
    is_variable,
    signed_atoms,
)
from hearth.shared.planning.model.plans import Rule
from hearth.shared.planning.model.relations import Relation, relation

TOTAL_COST = "total-cost"
DID = "did"  # ("did", verb, thing) holds just after that action
LACKS = "lacks"  # ("lacks", verb): whoever acts here can't do that


class Effect(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """Where one action both adds and deletes a fact, it is added."""

    atom: Atom
    adds: bool = True
    variables: tuple[str, ...] = ()  # it happens for each binding of these
    condition: Formula = ALWAYS  # under which this holds before the action
    incidental: bool = False  # nobody would act for the sake of it


class Update(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """An effect on a number. Its amount is worked out before the action."""

    atom: Atom
    operator: str  # `increase`, `decrease` or `assign`
    amount: Quantity
    variables: tuple[str, ...] = ()
    condition: Formula = ALWAYS


class Duration(Struct, frozen=True):
    least: Quantity
    most: Quantity


class Schema(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    name: str
    parameters: tuple[str, ...] = ()
    precondition: Formula = ALWAYS  # which gives their types too
    effects: tuple[Effect, ...] = ()
    costs: tuple[Quantity, ...] = ()  # to be added up
    usually: Formula = ALWAYS  # when it is the usual thing to do, which settles ties
    event: bool = False  # it happens of itself, and is no step of a plan
    words: str = ""  # `put {0} on {1}`
    source: str = ""  # its file and line
    updates: tuple[Update, ...] = ()
    duration: Duration | None = None  # of a durative action's start, or of the whole of one
    ends: str = ""  # the durative action that this is the end of
    due: float | None = None  # the time at which it happens, whatever the agent does


class Durative(Struct, frozen=True):
    """An action that takes time, as it is written."""

    start: Schema
    throughout: Formula
    end: Schema


class Definition(Struct, frozen=True):
    """A derived predicate."""

    variables: tuple[str, ...]
    body: Formula
    source: str = ""


class Constraint(Struct, frozen=True, cache_hash=True):
    """Something that should not be so, for any binding of its variables."""

    rule: Rule
    variables: tuple[str, ...]
    condition: Formula


@dataclass(eq=False)
class Domain:
    requirements: set[str] = field(default_factory=set)
    supertypes: dict[str, set[str]] = field(default_factory=dict)
    constants: dict[str, set[str]] = field(default_factory=dict)  # with their types
    arities: dict[str, int] = field(default_factory=dict)  # of predicates
    functions: dict[str, int] = field(default_factory=dict)
    definitions: dict[str, Definition] = field(default_factory=dict)
    schemas: dict[str, Schema] = field(default_factory=dict)
    duratives: dict[str, Durative] = field(default_factory=dict)  # each is two of those schemas
    rules: list[Constraint] = field(default_factory=list)  # no step makes one so
    habits: list[Constraint] = field(default_factory=list)  # none is left so, if that can be helped
    invariants: list[Constraint] = field(default_factory=list)  # none can be so: words for proofs
    axioms: list[Constraint] = field(default_factory=list)  # the same, which proofs take on trust
    undeclared: dict[str, str] = field(default_factory=dict)  # names left to the problem, and where

    @cached_property
    def fluents(self) -> set[str]:
        """The predicates and the functions that an action changes."""
        schemas = self.schemas.values()
        return {str(x.atom[0]) for each in schemas for x in outcomes(each)}

    @cached_property
    def dependencies(self) -> dict[str, set[str]]:
        """The predicates that each derived one rests on, at any remove."""
        return closure(
            {
                name: {str(atom[0]) for atom, _ in signed_atoms(definition.body)}
                for name, definition in self.definitions.items()
            }
        )

    @cached_property
    def cycles(self) -> dict[str, str]:
        """For each recursive predicate, the first of those that it shares its recursion with."""
        below = self.dependencies
        return {
            name: min(other for other in below[name] if name in below.get(other, ()))
            for name in below
            if name in below[name]
        }

    @cached_property
    def relations(self) -> dict[Term, Relation]:
        """The derived predicates that can bind variables."""
        found = ((name, relation(x.variables, x.body)) for name, x in self.definitions.items())
        return {name: each for name, each in found if each}

    @cached_property
    def words(self) -> dict[tuple[str, int], set[str]]:
        """The constants that stand at each place of each predicate."""
        formulas = [each.body for each in self.definitions.values()]
        formulas += (
            each.condition for each in self.rules + self.habits + self.invariants + self.axioms
        )
        for schema in self.schemas.values():
            formulas += (schema.precondition, schema.usually)
            formulas += (part for each in schema.effects for part in (each.atom, each.condition))
        words: dict[tuple[str, int], set[str]] = {}
        for atom, _ in (each for formula in formulas for each in signed_atoms(formula)):
            for place, term in enumerate(atom[1:], 1):
                if isinstance(term, str) and not is_variable(term):
                    words.setdefault((str(atom[0]), place), set()).add(term)
        return words

    @cached_property
    def risky(self) -> set[str]:
        """The actions with an effect that could help to break a rule."""
        signed = [each for rule in self.rules for each in signed_atoms(rule.condition)]
        derived = {x for atom, _ in signed for x in self.dependencies.get(str(atom[0]), ())}

        def could_help(effect: Effect) -> bool:
            return effect.atom[0] in derived or any(
                sign == effect.adds and _could_match(atom, effect.atom) for atom, sign in signed
            )

        schemas = self.schemas.items()
        return {name for name, x in schemas if x.updates or any(map(could_help, x.effects))}

    @cached_property
    def achievers(self) -> dict[tuple[str, bool], list[tuple[Schema, Effect]]]:
        return achievers(list(self.schemas.values()))


def closure(edges: dict[str, set[str]]) -> dict[str, set[str]]:
    """The transitive closure of a graph: for each node, all that can be reached from it."""
    reachable = {}
    for name, successors in edges.items():
        found = list(successors)
        for node in found:
            found += edges.get(node, set()).difference(found)
        reachable[name] = set(found)
    return reachable


def outcomes(schema: Schema) -> tuple[Effect | Update, ...]:
    return *schema.effects, *schema.updates


def achievers(schemas: list[Schema]) -> dict[tuple[str, bool], list[tuple[Schema, Effect]]]:
    """The effects that add, and those that delete, each predicate."""
    found: dict[tuple[str, bool], list[tuple[Schema, Effect]]] = {}
    for schema in schemas:
        for effect in schema.effects:
            if not effect.incidental:
                found.setdefault((str(effect.atom[0]), effect.adds), []).append((schema, effect))
    return found


def _could_match(one: Atom, other: Atom) -> bool:
    pairs = zip(one, other, strict=False)
    return all(x == y or is_variable(x) or is_variable(y) for x, y in pairs)
