"""The goal agenda: relaxed plans choose the next subgoals, and the things to solve them with."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from math import inf

from hearth.shared.planning.grounding.graph import Operator
from hearth.shared.planning.grounding.graph_queries import disjuncts, leaves
from hearth.shared.planning.grounding.relaxation import LEAST_COST, Relaxation
from hearth.shared.planning.grounding.states import State

FEW, SHORT = 3, 20  # this few subgoals, with a relaxed plan this short, are solved together
GAIN = 0.05  # the least saving for which two subgoals are solved together
UNDOING = 10.0  # the penalty for an operator that undoes a subgoal
UNDOING_THE_LATEST = 1e9


class Agenda:
    """Which subgoals hold in a state (`kept`), which don't (`open`), and what those would cost.

    In the relaxation, an operator that undoes a kept subgoal has a penalty. It is huge for the
    `latest` subgoals, so that having to undo one shows in the cost. There is none for one of the
    `recent` steps: a cupboard that has just been shut can be left open instead.
    """

    def __init__(
        self,
        state: State,
        subgoals: Sequence[int],
        habits: Sequence[int],
        latest: Collection[int],
        prices: Mapping[int, float],
        recent: Collection[Operator] = (),
    ) -> None:
        self._state, self._grounding = state, state.grounding
        self.kept = [goal for goal in subgoals if state.holds(goal)]
        self.open = [goal for goal in subgoals if not state.holds(goal)]
        self._habits = habits
        self._prices = dict(prices)
        self._undoers = {goal: set(self._undoing(goal)) for goal in self.kept}
        for goal, undoers in self._undoers.items():
            penalty = UNDOING_THE_LATEST if goal in latest else UNDOING
            for operator in undoers if goal in latest else undoers.difference(recent):
                self._prices[operator.node] = (
                    self._prices.get(operator.node, operator.cost) + penalty
                )
        self._latest = [goal for goal in latest if goal in self._undoers]
        self.relaxed = Relaxation(state, [*self.open, *habits], self._prices)

    def is_straightforward(self) -> bool:
        """Whether every subgoal and habit is in reach, and the nearest subgoal undoes no other."""
        cost = self.relaxed.cost
        is_whole = all(cost(x) < inf for x in (*self.open, *self._habits))
        return is_whole and min(map(cost, self.open), default=0) < UNDOING

    def out_of_reach(self) -> list[int]:
        return [goal for goal in self.open if self.relaxed.cost(goal) == inf]

    def forbidden(self) -> list[int]:
        """The open subgoals that would each break a rule by themselves."""
        grounding = self._grounding
        breaches = {x for each in list(grounding.forbidden) for x in disjuncts(grounding, each)}
        return [goal for goal in self.open if goal in breaches]

    def seems_to_break_a_rule(self) -> bool:
        """Whether the facts that the subgoals want would, by themselves, break a rule."""
        grounding, state = self._grounding, self._state
        if not (self.open[1:] and grounding.forbidden):
            return False
        wanted = {x for goal in (*self.open, *self.kept) for x in leaves(grounding, goal)}
        lacking = {abs(x) for x in wanted if not state.holds(x)}
        end = State(grounding, state.flipped ^ lacking, state.numbers)
        breaches = (x for x in list(grounding.forbidden) if end.holds(x) and not state.holds(x))
        return any(wanted.issuperset(end.supports(breach)) for breach in breaches)

    def orderings(self) -> Iterator[tuple[int, int]]:
        """Pairs of an open subgoal and a latest one that it would undo, and so must precede."""
        for goal in self.open:
            cost = self.relaxed.cost(goal)
            if cost >= UNDOING_THE_LATEST:
                plan = self.relaxed.plan([goal])
                for early in self._latest:
                    if cost == inf or not self._undoers[early].isdisjoint(plan):
                        yield goal, early

    def next_subgoals(self, orderings: Collection[tuple[int, int]]) -> list[int]:
        """The cheapest subgoal, and the one other that gains most by sharing its relaxed plan."""
        if len(self.open) <= FEW and len(self.relaxed.plan(self.open)) <= SHORT:
            return self.open
        ready = self._ready(self.open, orderings)
        nearest = min(ready, key=self.relaxed.cost)
        if not (others := [goal for goal in ready if goal != nearest]):
            return [nearest]
        paid = {operator.node: LEAST_COST for operator in self.relaxed.plan([nearest])}
        extra = self.relaxed.repriced(paid)
        gaining = (goal for goal in others if self.relaxed.cost(goal) - extra.cost(goal) > GAIN)
        return [nearest, *sorted(gaining, key=extra.cost)[:1]]

    def nearest(self, goals: list[int], orderings: Collection[tuple[int, int]]) -> list[int]:
        """The cheapest of some subgoals that need not wait for another, if there is one."""
        return sorted(self._ready(goals, orderings), key=self.relaxed.cost)[:1]

    def _ready(self, goals: list[int], orderings: Collection[tuple[int, int]]) -> list[int]:
        waiting = {later for first, later in orderings if first in self.open}
        return [goal for goal in goals if goal not in waiting] or goals

    def needs(self, goals: list[int]) -> list[int]:
        """What to regress from for some subgoals. Their relaxed plan may undo those that hold."""
        return [*goals, *self.kept, *(operator.node for operator in self.relaxed.plan(goals))]

    def focused(self, operators: Iterable[Operator], goals: list[int]) -> list[Operator]:
        """The operators whose things all appear in the goals' relaxed plan."""
        plan = self.relaxed.plan([*goals, *self._habits], ties=len(goals) > 1)
        plan += self._repairs(plan)
        things = {thing for operator in plan for thing in operator.arguments}
        over_things = (operator for operator in operators if things.issuperset(operator.arguments))
        return list(dict.fromkeys([*plan, *over_things]))

    def _repairs(self, plan: list[Operator]) -> list[Operator]:
        """A relaxed plan that restores the kept subgoals and habits which this one would undo."""
        grounding, state = self._grounding, self._state
        undone = {-made for operator in plan for _, made in operator.effects[0]}
        things = {thing for operator in plan for thing in operator.arguments}
        kept = filter(state.holds, [*self._habits, *self.kept])
        choices = []
        for leaf in undone.intersection(leaf for goal in kept for leaf in state.supports(goal)):
            achievers = grounding.achievers.get(leaf, [])
            plain = (
                grounding.operators[achiever]
                for achiever in achievers
                if achiever in grounding.operators
            )
            if achievers and not any(things.issuperset(operator.arguments) for operator in plain):
                choices.append(achievers)
        choices += filter(None, map(grounding.achievers.get, self._depleted(plan)))
        relaxed = Relaxation(state, chain(*choices), self._prices)
        return relaxed.plan(min(achievers, key=relaxed.cost) for achievers in choices)

    def _depleted(self, plan: list[Operator]) -> set[int]:
        """The comparisons that a relaxed plan needs, and that its own updates may make false."""
        changed = {-made for operator in plan if operator.updates for _, made in operator.changes()}
        needs = (need for operator in plan for need in operator.preconditions if changed)
        held = {x for need in needs if self._state.holds(need) for x in self._state.supports(need)}
        return {x for x in held & changed if abs(x) in self._grounding.numbers.comparisons}

    def _undoing(self, goal: int) -> Iterator[Operator]:
        """The operators that would delete a fact that a kept subgoal depends on."""
        grounding, state = self._grounding, self._state
        for leaf in state.supports(goal):
            achievers = list(grounding.achievers.get(-leaf, ()))
            for achiever in achievers:
                if achiever in grounding.operators:
                    operator = grounding.operators[achiever]
                    if not state.gives(operator, leaf):
                        yield operator
                elif conditional := grounding.gates.get(achiever):
                    if state.holds(conditional.parts[1]):
                        achievers.append(conditional.parts[0])
                else:
                    achievers += grounding.achievers[achiever]
