"""A planning domain: its action schemas, derived predicates, rules and habits."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from msgspec import Struct

from hearth.shared.planning.model.formulas import (
    AGENT,
    ALWAYS,
    ANYTHING,
    IS,
    Atom,
    Binding,
    Formula,
    Quantity,
    Term,
    conjuncts,
    is_variable,
    signed_atoms,
    substitute,
)
from hearth.shared.planning.model.plans import Rule
from hearth.shared.planning.model.relations import Relation, necessary_atoms, relation

TOTAL_COST = "total-cost"
DID = "did"  # ("did", verb, thing) holds just after that action
LACKS = "lacks"  # ("lacks", verb) holds if the robot can't do that action


class Effect(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """Adds or deletes a fact. If one action does both to a fact, the add wins."""

    atom: Atom
    adds: bool = True
    variables: tuple[str, ...] = ()  # the effect is universally quantified over these
    condition: Formula = ALWAYS  # evaluated in the state before the action
    incidental: bool = False  # a side effect, for whose sake no action is chosen


class Update(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """A numeric effect. Its amount is evaluated in the state before the action."""

    atom: Atom
    operator: str  # `increase`, `decrease` or `assign`
    amount: Quantity
    variables: tuple[str, ...] = ()
    condition: Formula = ALWAYS


class Duration(Struct, frozen=True):
    """The bounds on how long an action takes."""

    least: Quantity
    most: Quantity


class Schema(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """An action with parameters. Binding them to things gives an operator."""

    name: str
    parameters: tuple[str, ...] = ()
    precondition: Formula = ALWAYS  # it includes the parameters' types
    effects: tuple[Effect, ...] = ()
    costs: tuple[Quantity, ...] = ()  # the cost is their sum
    usually: Formula = ALWAYS  # where it is false, other actions are preferred
    event: bool = False  # it happens by itself, and is not a step of a plan
    words: str = ""  # `put {0} on {1}`
    source: str = ""  # its file and line
    updates: tuple[Update, ...] = ()
    duration: Duration | None = None  # on the start of a durative action, or on a home's action
    ends: str = ""  # for a snap action after the start: its durative action
    due: float | None = None  # for a timed literal: its time


class Durative(Struct, frozen=True):
    """A durative action as it is written. `throughout` is its `over all` condition."""

    start: Schema
    throughout: Formula
    end: Schema


class Definition(Struct, frozen=True):
    """A derived predicate."""

    variables: tuple[str, ...]
    body: Formula
    source: str = ""


class Constraint(Struct, frozen=True, cache_hash=True):
    """A condition that should be false for every binding of its variables."""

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
    # Their snap actions are in `schemas`.
    duratives: dict[str, Durative] = field(default_factory=dict)
    rules: list[Constraint] = field(default_factory=list)  # no step may make one true
    habits: list[Constraint] = field(default_factory=list)  # none is left true, if that is possible
    # Never true; they give a proof its words.
    invariants: list[Constraint] = field(default_factory=list)
    axioms: list[Constraint] = field(default_factory=list)  # never true, which proofs assume
    # Constants that the problem must declare, each with its file and line.
    undeclared: dict[str, str] = field(default_factory=dict)

    @cached_property
    def fluents(self) -> set[str]:
        """The predicates and the functions that an action changes."""
        schemas = self.schemas.values()
        return {str(x.atom[0]) for each in schemas for x in outcomes(each)}

    @cached_property
    def dependencies(self) -> dict[str, set[str]]:
        """For each derived predicate, all that it depends on, directly or not."""
        return closure(
            {
                name: {str(atom[0]) for atom, _ in signed_atoms(definition.body)}
                for name, definition in self.definitions.items()
            }
        )

    @cached_property
    def cycles(self) -> dict[str, str]:
        """For each recursive predicate, the alphabetically first predicate of its recursion."""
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

    def implied_relations(self, formula: Formula) -> list[Atom]:
        """Atoms of relations that a condition needs, by way of the derived predicates in it."""
        found: list[Atom] = []
        for atom in (x for x in conjuncts(formula) if isinstance(x, tuple)):
            if atom[0] not in self.relations and (each := self.definitions.get(str(atom[0]))):
                names: Binding = dict(zip(each.variables, atom[1:], strict=True))
                found += (substitute(x, names) for x in necessary_atoms(each.body))
        return [atom for atom in found if atom[0] in self.relations]

    @cached_property
    def words(self) -> dict[tuple[str, int], set[str]]:
        """The constants that the domain uses, for each predicate and argument position."""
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
        """The actions with an effect by which the agent could help to break a rule."""
        signed: dict[tuple[Term, bool], set[tuple[Atom, frozenset[Term]]]] = {}
        for rule in self.rules:
            parts = (x for x in conjuncts(rule.condition) if isinstance(x, tuple))
            typed = frozenset(x[1] for x in parts if x[0] == IS and not _is_any_type(x[2]))
            for atom, sign in signed_atoms(rule.condition):
                signed.setdefault((atom[0], sign), set()).add((atom, typed))
        derived = {x for name, _ in signed for x in self.dependencies.get(str(name), ())}

        def could_help(effect: Effect) -> bool:
            alike = signed.get((effect.atom[0], effect.adds), ())
            return effect.atom[0] in derived or any(_could_match(effect.atom, *x) for x in alike)

        schemas = self.schemas.items()
        return {name for name, x in schemas if x.updates or any(map(could_help, x.effects))}

    @cached_property
    def achievers(self) -> dict[tuple[str, bool], list[tuple[Schema, Effect]]]:
        schemas = list(self.schemas.values())
        return achievers(sorted(schemas, key=flat_cost) if self.prefers_cheap else schemas)

    @cached_property
    def prefers_cheap(self) -> bool:
        """Whether dearer actions are last resorts. With a metric, one may make a cheaper plan."""
        return TOTAL_COST not in self.functions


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
    """A schema's effects on facts and on numbers."""
    return *schema.effects, *schema.updates


@lru_cache(maxsize=4096)
def flat_cost(schema: Schema) -> float:
    """What an action costs whatever its things are, or 0 if the cost depends on them."""
    constants = [term for term in schema.costs if isinstance(term, int | float)]
    return sum(constants) if len(constants) == len(schema.costs) else 0


def achievers(schemas: list[Schema]) -> dict[tuple[str, bool], list[tuple[Schema, Effect]]]:
    """The effects that add (True) or delete (False) each predicate, with their schemas."""
    found: dict[tuple[str, bool], list[tuple[Schema, Effect]]] = {}
    for schema in schemas:
        for effect in schema.effects:
            if not effect.incidental:
                found.setdefault((str(effect.atom[0]), effect.adds), []).append((schema, effect))
    return found


def _is_any_type(term: Term) -> bool:
    return term == ANYTHING or is_variable(term)


def _could_match(effect: Atom, pattern: Atom, typed: frozenset[Term]) -> bool:
    """The agent has no type, so it is none of the pattern's `typed` variables."""
    return all(
        x == y or is_variable(x) or (is_variable(y) and not (x == AGENT and y in typed))
        for x, y in zip(effect, pattern, strict=False)
    )
