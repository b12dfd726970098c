"""The part of a plan that has been found so far, with the states that it leads to."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import inf

from hearth.shared.planning.grounding.graph import Operator
from hearth.shared.planning.grounding.relaxation import Relaxation
from hearth.shared.planning.grounding.states import State


@dataclass(frozen=True)
class Prefix:
    """The next subproblem may drop some of the `latest` steps, but no `fixed` one."""

    fixed: tuple[Operator, ...]
    origin: State  # the state after the fixed steps
    latest: tuple[Operator, ...]
    state: State

    def extended(self, kept: Sequence[Operator], new: Sequence[Operator]) -> "Prefix":
        """Fix the latest steps that were kept, and append new ones."""
        origin = self.state if len(kept) == len(self.latest) else self.origin.after_all(kept)
        return Prefix((*self.fixed, *kept), origin, tuple(new), origin.after_all(new))

    def fatal_step(self, lost: Sequence[int]) -> Operator | None:
        """The step that led to a dead end: before it the lost goals still had a relaxed plan."""
        steps = [*self.fixed, *self.latest]
        states = list(accumulate(steps, State.after, initial=State(self.state.grounding)))
        if not _within_reach(states[0], lost):
            return None
        at = bisect_left(states, True, key=lambda state: not _within_reach(state, lost))
        return steps[at - 1] if at < len(states) and not steps[at - 1].schema.event else None


def _within_reach(state: State, goals: Sequence[int]) -> bool:
    relaxed = Relaxation(state, goals)
    return all(relaxed.cost(goal) < inf for goal in goals)
