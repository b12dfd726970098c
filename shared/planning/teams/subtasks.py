"""Splits a stage into subtasks, and estimates the steps that each would take each member."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, combinations

from msgspec.structs import replace

from hearth.shared.planning.grounding.graph import Operator
from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.actors import split_actor
from hearth.shared.planning.model.domains import DID
from hearth.shared.planning.model.formulas import Atom, Exists, Term, all_of, signed_atoms
from hearth.shared.planning.model.models import Subgoal
from hearth.shared.planning.model.teams import Team
from hearth.shared.planning.search.planner import Planner

Belief = tuple[Atom, bool]


@dataclass
class Estimate:
    """A rough plan for one subtask, as if one member worked alone."""

    steps: list[Atom]
    needs: set[Belief]  # the facts that it needs, apart from those about the member
    changes: set[Belief]  # the facts that it leaves changed
    suits_anyone: bool  # its result does not mention the member

    def conflicts_with(self, other: "Estimate") -> bool:
        return any((fact, not true) in other.needs for fact, true in self.changes - other.changes)


@dataclass(eq=False)
class Subtask:
    subgoal: Subgoal
    estimates: dict[int, Estimate] = field(default_factory=dict)  # for each actor that can do it
    unit: int = 0  # for a count: which of the missing things it is, from 1
    is_deed: bool = False


def subtasks_of(subgoals: Sequence[Subgoal], replay: Replay) -> list[Subtask]:
    """The subgoals that don't hold yet. A count gives one subtask for each thing that it lacks."""
    deeds = {event.effects[0].atom for event in replay.grounding.model.events}
    subtasks: list[Subtask] = []
    for subgoal in (each for each in subgoals if not replay.holds(each.formula)):
        formula = subgoal.formula
        if isinstance(formula, Exists) and formula.count > 1:
            counts = (replace(formula, count=n) for n in range(1, formula.count + 1))
            lacking = [each for each in counts if not replay.holds(each)]
            subtasks += (
                Subtask(replace(subgoal, formula=each), unit=unit)
                for unit, each in enumerate(lacking, 1)
            )
        elif formula not in deeds:
            subtasks.append(Subtask(subgoal))
    if left := [each for each in subgoals if each.formula in deeds]:
        # Deeds have an order, so they stay together.
        words = ", then ".join(each.words for each in left)
        subtasks.append(
            Subtask(Subgoal(all_of(each.formula for each in left), "", words), is_deed=True)
        )
    return subtasks


class Estimator:
    """Plans each subtask alone. Members share one estimate, unless their situations differ."""

    def __init__(
        self,
        team: Team,
        facts: Iterable[Atom],
        planner: Callable[[int, Sequence[Subgoal]], Planner],
        banned: Collection[Atom],
    ) -> None:
        self._team, self._planner, self._banned = team, planner, banned
        self._bound: dict[int, set[Term]] = {x: {team.members[x]} for x in team.working}
        self._near: dict[int, set[Term]] = {x: set() for x in team.working}
        for fact in facts:
            if (actor := team.whose(fact)) in self._near:
                self._near[actor].update(fact[1:])
                self._bound[actor].update(fact[1:] if fact[0] == team.grip else ())
        for action in banned:
            self._near.get(split_actor(str(action[0]))[1], set()).update(action[1:])

    def estimate_all(self, subtasks: Sequence[Subtask]) -> None:
        for earlier, subtask in zip([None, *subtasks], subtasks, strict=False):
            subtask.estimates = (
                earlier.estimates if earlier and subtask.unit > 1 else self._estimates(subtask)
            )

    def _estimates(self, subtask: Subtask) -> dict[int, Estimate]:
        named = {x for atom, _ in signed_atoms(subtask.subgoal.formula) for x in atom[1:]}
        concerned = [actor for actor, things in self._bound.items() if named & things]
        estimates: dict[int, Estimate] = {}
        common: Estimate | None = None
        for actor in concerned or self._team.working:
            if common and not self._is_involved(actor, common):
                estimates[actor] = common
                continue
            planner = self._planner(actor, [subtask.subgoal])
            if (plan := planner.try_plan(self._banned)) is not None:
                estimate = estimates[actor] = self._estimate(planner.start, plan)
                if subtask.is_deed:  # deeds go to the first member who can do them
                    break
                if estimate.suits_anyone and not self._is_involved(actor, estimate):
                    common = estimate
        return estimates

    def _is_involved(self, actor: int, estimate: Estimate) -> bool:
        return any(not self._near[actor].isdisjoint(step[1:]) for step in estimate.steps)

    def _estimate(self, start: State, plan: Sequence[Operator]) -> Estimate:
        grounding, states = start.grounding, list(accumulate(plan, State.after, initial=start))
        whose = self._team.whose
        supports: list[int] = []
        for action, state in zip(plan, states, strict=False):
            usual = grounding.literal(action.schema.usually, action.binding)
            for need in filter(state.holds, [*action.preconditions, usual]):
                supports += state.supports(need)
        needs = {(grounding.facts[abs(each)], each > 0) for each in supports}
        met = states[-1].supports(grounding.literal(grounding.model.condition(0), {}))
        gains, losses = start.difference(states[-1])
        changes = {(fact, fact in gains) for fact in gains + losses}
        return Estimate(
            [action.atom for action in plan if not action.schema.event],
            {each for each in needs if whose(each[0]) is None and each[0][0] != DID},
            {each for each in changes if whose(each[0]) is None and each[0][0] != DID},
            all(whose(grounding.facts[abs(each)]) is None for each in met),
        )


def inseparable(subtasks: Sequence[Subtask]) -> Iterator[tuple[int, int]]:
    """The pairs that one member must do, because their order matters: a plate and what is on it."""
    for (first, one), (second, other) in combinations(enumerate(subtasks), 2):
        able = [actor for actor in one.estimates if actor in other.estimates]
        estimates = [(one.estimates[actor], other.estimates[actor]) for actor in able]
        if estimates and all(a.conflicts_with(b) or b.conflicts_with(a) for a, b in estimates):
            yield first, second
