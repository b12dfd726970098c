"""The model that the planner reads: a domain, the things, the initial state and the goal."""

from collections.abc import Iterable
from functools import lru_cache

import msgspec
from msgspec import Raw, Struct

from hearth.shared.planning.model.domains import DID, Constraint, Effect, Schema
from hearth.shared.planning.model.formulas import Atom, Formula, Term, all_of
from hearth.shared.planning.model.plans import Action
from hearth.shared.planning.model.teams import Team

VALUE = "value of"  # ("value of", "fuel", "van", "2.5") is a number written as a fact


def reached(stage: int) -> Atom:
    """The fact that a stage has been reached. A bare number would be taken for a thing's id."""
    return "reached", f"stage {stage}"


class Text(Struct, frozen=True, array_like=True):
    """The name and content of a PDDL file."""

    name: str
    content: str


class Subgoal(Struct, frozen=True, omit_defaults=True):
    formula: Formula
    text: str  # as it was asked
    words: str  # in English


class Stage(Struct, frozen=True, omit_defaults=True):
    """Subgoals that must hold together. A goal is a sequence of stages."""

    subgoals: tuple[Subgoal, ...]
    facts: tuple[Atom, ...] = ()  # true only while this stage is being worked on

    @property
    def formula(self) -> Formula:
        return all_of(subgoal.formula for subgoal in self.subgoals)


class Timing(Struct, frozen=True, omit_defaults=True):
    """What a validator asks of a plan's times. The defaults are VAL's."""

    epsilon: float = 0.01  # the least time between two happenings that interfere
    separates_all: bool = False  # any two times of a plan are equal, or at least so far apart
    exact: bool = False  # times are fractions, and not rounded to the four places of a plan's text
    one_writer: bool = False  # two happenings can't both add, or both delete, a fact at one time


class Model(Struct, omit_defaults=True):
    domain: tuple[Text, ...]
    types: list[tuple[str, ...]]
    things: dict[Term, int]  # each thing's index in `types`; preferred things come first
    facts: dict[str, list[Atom]]  # by their predicate
    stages: list[Stage]  # each must hold in its turn, and the last at the end
    events: list[Schema] = []  # in addition to the domain's
    rules: list[Constraint] = []  # in addition to the domain's
    numbers: dict[Atom, float] = {}  # the values of functions
    costed: bool = False  # actions cost what they declare; or else their duration, or 1
    # While searching: the durative actions that are planned as one step.
    whole: tuple[str, ...] | None = None
    open_world: bool = False  # there may be things that it doesn't list
    team: Team | None = None  # if the agent is not the only one to act
    timing: Timing = Timing()
    names: dict[str, str] = {}  # English for things that have no ids, if the problem has any
    # Predicates that list a goal's alternatives. Those with one value must choose the same thing.
    roles: dict[str, str] = {}
    approaches: tuple[str, ...] = ()  # the actions that only go up to a thing, as walking does

    def pack(self) -> Raw:
        fields = msgspec.structs.asdict(self)
        fields["rules"] = _pack_rules(tuple(self.rules))
        return Raw(msgspec.msgpack.encode(_WithPackedRules(**fields)))

    @property
    def subgoals(self) -> list[Subgoal]:
        return [each for stage in self.stages for each in stage.subgoals]

    @property
    def timed_literals(self) -> list[Schema]:
        return [event for event in self.events if event.due is not None]

    def with_facts(self, facts: Iterable[Atom]) -> "Model":
        """The same model with another initial state."""
        tables = by_predicate(facts)
        shown = {fact[1:-1]: float(fact[-1]) for fact in tables.pop(VALUE, ())}
        return msgspec.structs.replace(self, facts=tables, numbers=self.numbers | shown)

    def atom(self, action: Action) -> Atom:
        """An action as an atom. A thing that has a name and no id is numbered by its position."""
        names = list(self.things)
        return action.verb, *(x if x in self.things else names[x] for x in action.things)

    def action(self, atom: Atom) -> Action:
        """The inverse of `atom`."""
        numbers = (x if isinstance(x, int) else list(self.things).index(x) for x in atom[1:])
        return Action(str(atom[0]), tuple(numbers))

    def milestones(self) -> list[Schema]:
        """An event for each stage but the last. It can happen once the stage holds."""
        milestones = []
        for number, stage in enumerate(self.stages[:-1]):
            effects = (
                Effect(reached(number)),
                Effect((DID, "?verb", "?x"), False, ("?verb", "?x"), incidental=True),
                *(Effect(fact, False, incidental=True) for fact in stage.facts),
                *(Effect(fact, incidental=True) for fact in self.stages[number + 1].facts),
            )
            condition = self.condition(number)
            milestones.append(Schema(f"reached {number}", (), condition, effects, event=True))
        return milestones

    def condition(self, number: int) -> Formula:
        """The formula that a stage holds, and that the stages before it have been reached."""
        formula = self.stages[number].formula
        return all_of([reached(number - 1), formula]) if number else formula


def by_predicate(facts: Iterable[Atom]) -> dict[str, list[Atom]]:
    tables: dict[str, list[Atom]] = {}
    for fact in facts:
        tables.setdefault(str(fact[0]), []).append(fact)
    return tables


class _WithPackedRules(Model):
    rules: Raw = Raw(msgspec.msgpack.encode([]))  # type: ignore[assignment]


@lru_cache(maxsize=16)
def _pack_rules(rules: tuple[Constraint, ...]) -> Raw:
    return Raw(msgspec.msgpack.encode(rules))


_unpack_all_but_rules = msgspec.msgpack.Decoder(_WithPackedRules).decode
_unpack_rules = lru_cache(maxsize=16)(msgspec.msgpack.Decoder(list[Constraint]).decode)


def unpack_model(packed: Raw | bytes) -> Model:
    """Most tasks have the same rules, so those are decoded once, and analysed once."""
    fields = msgspec.structs.asdict(_unpack_all_but_rules(packed))
    fields["rules"] = _unpack_rules(bytes(fields["rules"])).copy()
    return Model(**fields)
