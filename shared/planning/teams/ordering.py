"""Finds which of a team's steps interfere, and has the scheduler give each its earliest moment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

from hearth.shared.planning.grounding.graph import Operator
from hearth.shared.planning.grounding.graph_queries import leaves
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.actors import split_actor
from hearth.shared.planning.model.domains import DID
from hearth.shared.planning.model.formulas import Term
from hearth.shared.planning.model.models import reached
from hearth.shared.planning.scheduling.scheduler import Scheduler, Time

EVERY_ORDER = 4  # with up to this many simultaneous steps, every order is checked


@dataclass(eq=False)
class Occurrence:
    """A step or an event of the sequential plan, with what it read and changed there."""

    operator: Operator
    actor: int | None  # None for an event, unless it records a member's deed
    guards: list[int]  # literals that held before it, and still must
    touches: set[Term]
    reads: set[int]
    writes: set[int]

    @property
    def is_step(self) -> bool:
        return not self.operator.schema.event

    def interferes_with(self, other: "Occurrence") -> bool:
        if self.actor == other.actor or self.touches & other.touches:
            return True
        return bool(self.writes & (other.reads | other.writes) or self.reads & other.writes)


def occurrences_of(operators: Sequence[Operator], states: Sequence[State]) -> list[Occurrence]:
    """The occurrences of a sequential plan, given the state before each operator and after the
    last.

    A step is guarded by its `:usually` if that held, and by the previous stage's milestone if it
    achieves part of a later stage.
    """
    grounding, stage, occurrences = states[0].grounding, 0, list[Occurrence]()
    model = grounding.model
    assert model.team

    def lasting(literals: Iterator[int]) -> set[int]:
        return {abs(each) for each in literals if grounding.facts[abs(each)][0] != DID}

    asked = [leaves(grounding, grounding.literal(each.formula, {})) for each in model.stages]
    for operator, state, after in zip(operators, states, states[1:], strict=False):
        usual = grounding.literal(operator.schema.usually, operator.binding)
        guards = [usual] if state.holds(usual) else []
        if stage and any(after.holds(x) and not state.holds(x) for x in asked[stage]):
            guards.append(grounding.fluent(reached(stage - 1)))
        verb, actor = split_actor(operator.schema.name)
        touches = set() if verb in model.team.walks else set(operator.arguments)
        reads = lasting(
            x for need in (*operator.preconditions, *guards) for x in state.supports(need)
        )
        writes = lasting(iter(state.flipped ^ after.flipped))
        occurrence = Occurrence(
            operator, None if operator.schema.event else actor, guards, touches, reads, writes
        )
        if occurrences and operator.schema in model.events:
            # The event that records a deed stays with its step.
            occurrence.actor = occurrences[-1].actor
            occurrences[-1].reads |= reads
        occurrences.append(occurrence)
        stage += operator.schema in grounding.milestones
    return occurrences


def at_the_earliest(occurrences: Sequence[Occurrence]) -> list[list[Occurrence]]:
    """Group a plan into moments. A step takes one, and an event takes no time."""
    scheduler = Scheduler()
    intervals = {each: scheduler.interval(int(each.is_step)) for each in occurrences}
    for earlier, later in combinations(occurrences, 2):
        if later.interferes_with(earlier):
            scheduler.at_least(intervals[earlier].end, intervals[later].start)
    solution = scheduler.solve()
    assert solution, "the sequential plan meets every constraint"
    times = {each: solution[interval.end] for each, interval in intervals.items()}
    moments: dict[Time, list[Occurrence]] = {}
    for occurrence in sorted(occurrences, key=lambda x: (times[x], x.actor is None, x.actor or 0)):
        moments.setdefault(times[occurrence], []).append(occurrence)
    return list(moments.values())


def clashes(
    state: State, moments: Sequence[Sequence[Occurrence]]
) -> Iterator[Sequence[Occurrence]]:
    """The groups of steps that share a moment, but don't commute."""
    for occurrences in moments:
        steps = [occurrence for occurrence in occurrences if occurrence.is_step]
        if len(steps) > 1 and not commute(state, [occurrence.operator for occurrence in steps]):
            able = combinations(
                (occurrence for occurrence in steps if state.allows(occurrence.operator)), 2
            )
            pairs = [[a, b] for a, b in able if not commute(state, [a.operator, b.operator])]
            yield from pairs or [steps]
        for occurrence in occurrences:
            state = state.after(occurrence.operator)


def commute(state: State, steps: Sequence[Operator]) -> bool:
    """Whether some steps are valid in any order, which simultaneous steps must be."""
    turns = [[*steps[at:], *steps[:at]] for at in range(len(steps))]
    orders = permutations(steps) if len(steps) <= EVERY_ORDER else [*turns, steps[::-1]]
    return all(state.accepts(order) for order in orders)
