"""A plan while it is being made."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import inf

from hearth.shared.planning.grounding.graph import GroundAction
from hearth.shared.planning.grounding.relaxation import Relaxation
from hearth.shared.planning.grounding.states import State


@dataclass(frozen=True)
class Course:
    """A plan so far. Its latest steps are not settled: the next subproblem may drop some."""

    settled: tuple[GroundAction, ...]
    origin: State  # after those
    latest: tuple[GroundAction, ...]
    state: State

    def then(self, kept: Sequence[GroundAction], new: Sequence[GroundAction]) -> "Course":
        origin = self.state if len(kept) == len(self.latest) else after(self.origin, kept)
        return Course((*self.settled, *kept), origin, tuple(new), after(origin, new))

    def fatal_step(self, lost: Sequence[int]) -> GroundAction | None:
        """The last step before which some goals, now out of reach, were not."""
        steps = [*self.settled, *self.latest]
        states = list(accumulate(steps, State.after, initial=State(self.state.grounding)))
        if not _within_reach(states[0], lost):
            return None
        at = bisect_left(states, True, key=lambda state: not _within_reach(state, lost))
        return steps[at - 1] if at < len(states) and not steps[at - 1].schema.event else None


def after(state: State, actions: Sequence[GroundAction]) -> State:
    for action in actions:
        state = state.after(action)
    return state


def is_sound(start: State, plan: Sequence[GroundAction], goal: int) -> bool:
    states = list(accumulate(plan, State.after, initial=start))
    steps = zip(plan, states, states[1:], strict=False)
    allowed = (now.allows(step) and not now.broken_by(then) for step, now, then in steps)
    return all(allowed) and states[-1].holds(goal)


def _within_reach(state: State, goals: Sequence[int]) -> bool:
    relaxed = Relaxation(state, goals)
    return all(relaxed.cost(goal) < inf for goal in goals)
