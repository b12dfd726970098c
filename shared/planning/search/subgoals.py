"""Focus: a relaxed plan picks the next subgoals, and the things that they are solved with."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from math import inf

from hearth.shared.planning.grounding.graph import GroundAction
from hearth.shared.planning.grounding.relaxation import SLIGHT, Relaxation
from hearth.shared.planning.grounding.states import State

FEW, SHORT = 3, 20  # so many subgoals, with so short a relaxed plan, are solved at once
GAIN = 0.05  # a smaller saving is none
UNDOING = 10.0  # what it adds to an action's cost that it undoes a subgoal
UNDOING_THE_LATEST = 1e9


class Survey:
    """How the subgoals stand in one state."""

    def __init__(
        self,
        state: State,
        subgoals: Sequence[int],
        habits: Sequence[int],
        latest: Collection[int],
        prices: Mapping[int, float],
    ) -> None:
        self._state, self._grounding = state, state.grounding
        self.kept = [goal for goal in subgoals if state.holds(goal)]
        self.open = [goal for goal in subgoals if not state.holds(goal)]
        self._habits = habits
        self._prices = dict(prices)
        self._undoers = {goal: set(self._undoing(goal)) for goal in self.kept}
        for goal, undoers in self._undoers.items():
            toll = UNDOING_THE_LATEST if goal in latest else UNDOING
            for action in undoers:
                self._prices[action.node] = self._prices.get(action.node, action.cost) + toll
        self._latest = [goal for goal in latest if goal in self._undoers]
        self.relaxed = Relaxation(state, [*self.open, *habits], self._prices)

    def out_of_reach(self) -> list[int]:
        return [goal for goal in self.open if self.relaxed.cost(goal) == inf]

    def forbidden(self) -> list[int]:
        """The open subgoals that would each break a rule by themselves."""
        breaches = list(self._grounding.forbidden)
        for breach in breaches:
            ways = self._grounding.ways(breach)
            if ways and ways[0] == 1 and not self._grounding.gates[abs(breach)].cycle:
                breaches += ways[1]
        return [goal for goal in self.open if goal in breaches]

    def orderings(self) -> Iterator[tuple[int, int]]:
        """Each open subgoal that should have come before one of the latest, with that one."""
        for goal in self.open:
            cost = self.relaxed.cost(goal)
            if cost >= UNDOING_THE_LATEST:
                plan = self.relaxed.plan([goal])
                for early in self._latest:
                    if cost == inf or not self._undoers[early].isdisjoint(plan):
                        yield goal, early

    def next_subgoals(self, orderings: Collection[tuple[int, int]]) -> list[int]:
        """The nearest, and the cheapest of those that gain by going with it."""
        if len(self.open) <= FEW and len(self.relaxed.plan(self.open)) <= SHORT:
            return self.open
        ready = self._ready(self.open, orderings)
        nearest = min(ready, key=self.relaxed.cost)
        others = [goal for goal in ready if goal != nearest]
        paid = {action.node: SLIGHT for action in self.relaxed.plan([nearest])}
        extra = self.relaxed.repriced(paid)
        gaining = (goal for goal in others if self.relaxed.cost(goal) - extra.cost(goal) > GAIN)
        return [nearest, *sorted(gaining, key=extra.cost)[:1]]

    def nearest(self, goals: list[int], orderings: Collection[tuple[int, int]]) -> list[int]:
        """The cheapest of some subgoals that need not wait for another, if there is one."""
        return sorted(self._ready(goals, orderings), key=self.relaxed.cost)[:1]

    def _ready(self, goals: list[int], orderings: Collection[tuple[int, int]]) -> list[int]:
        waiting = {later for first, later in orderings if first in self.open}
        return [goal for goal in goals if goal not in waiting] or goals

    def narrowed(self, actions: Iterable[GroundAction], goals: list[int]) -> list[GroundAction]:
        """The actions over those things that the goals' relaxed plan names."""
        plan = self.relaxed.plan([*goals, *self._habits], ties=len(goals) > 1)
        plan += self._repairs(plan)
        things = {thing for action in plan for thing in action.arguments}
        over_things = (action for action in actions if things.issuperset(action.arguments))
        return list(dict.fromkeys([*plan, *over_things]))

    def _repairs(self, plan: list[GroundAction]) -> list[GroundAction]:
        """A relaxed plan to restore what is to be kept, where this one would undo it."""
        grounding, state = self._grounding, self._state
        undone = {-made for action in plan for _, made in action.effects[0]}
        things = {thing for action in plan for thing in action.arguments}
        kept = filter(state.holds, [*self._habits, *self.kept])
        choices = []
        for leaf in undone.intersection(leaf for goal in kept for leaf in state.supports(goal)):
            givers = grounding.givers.get(leaf, [])
            plain = (grounding.actions[giver] for giver in givers if giver in grounding.actions)
            if givers and not any(things.issuperset(action.arguments) for action in plain):
                choices.append(givers)
        choices += filter(None, map(grounding.givers.get, self._run_down(plan)))
        relaxed = Relaxation(state, chain(*choices), self._prices)
        return relaxed.plan(min(givers, key=relaxed.cost) for givers in choices)

    def _run_down(self, plan: list[GroundAction]) -> set[int]:
        """The comparisons that a plan needs, and that its own updates may make false."""
        swayed = {-made for action in plan if action.updates for _, made in action.changes()}
        needs = (need for action in plan for need in action.needs if swayed)
        held = {x for need in needs if self._state.holds(need) for x in self._state.supports(need)}
        return {x for x in held & swayed if abs(x) in self._grounding.numbers.comparisons}

    def _undoing(self, goal: int) -> Iterator[GroundAction]:
        grounding, state = self._grounding, self._state
        for leaf in state.supports(goal):
            givers = list(grounding.givers.get(-leaf, ()))
            for giver in givers:
                if giver in grounding.actions:
                    action = grounding.actions[giver]
                    if not state.gives(action, leaf):
                        yield action
                elif conditional := grounding.gates.get(giver):
                    if state.holds(conditional.parts[1]):
                        givers.append(conditional.parts[0])
                else:
                    givers += grounding.givers[giver]
