"""The planner: a model goes in, and a sequence of operators comes out.

It reaches the goal's stages in turn, a few subgoals at a time. If that gets stuck and nothing can
be proved, it grounds every operator, then solves the goal in one piece, and last gives up habits.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import NoReturn

from hearth.shared.planning.effort import Effort, LimitError, StoppedError
from hearth.shared.planning.grounding.graph import Operator
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.relaxation import Relaxation
from hearth.shared.planning.grounding.replay import events
from hearth.shared.planning.model.domains import Schema
from hearth.shared.planning.model.formulas import Atom, Formula
from hearth.shared.planning.model.models import Model
from hearth.shared.planning.proofs.prover import Prover
from hearth.shared.planning.search.choices import settled_goal
from hearth.shared.planning.search.improvement import cheaper_plan, with_direct_approaches
from hearth.shared.planning.search.prefix import Prefix
from hearth.shared.planning.search.relevance import MODEST
from hearth.shared.planning.search.scope import Scope
from hearth.shared.planning.search.serial import DeadEndError, SerialSearch, StuckError
from hearth.shared.planning.search.subgoals import Agenda
from hearth.shared.planning.search.subproblems import Budget, Solution, Subproblem, solve

MOST_OPERATORS = 100_000
MOST_DEAD_ENDS = 8  # after so many fresh starts, the search widens instead
WHOLE = (Budget(24, 3_000), Budget(64, 30_000))


class Planner:
    def __init__(self, model: Model, effort: Effort, favoured: Collection[Atom] = ()) -> None:
        self._effort, self._passes, self._favoured = effort, effort.passes, favoured
        with effort.timing("relevance"):
            self.grounding = Grounding(model, self._poll)
        self._scope = Scope(self.grounding, effort)
        self.start = self._scope.start
        self._prover = Prover(self.grounding, effort)

    def plan(
        self,
        banned: Collection[Atom] = (),
        also: Formula | None = None,
        thorough: bool = True,
        proving: bool = True,
    ) -> list[Operator]:
        """The steps and events of a plan. Raises `ImpossibleError` or `LimitError`.

        `also` must hold at the end as well as the goal. Unless `thorough`, the costly widenings are
        skipped. Unless `proving`, no proof is tried.
        """
        grounding, goals = self.grounding, self._goals()
        self._scope.banned, self._scope.keeps_habits = banned, True
        self._scope.given_up.clear()
        self._prover.active = proving and self._passes.prove
        self._search = SerialSearch(
            self._scope, self._prover, self._effort, self._favoured, thorough
        )
        if also is not None:
            goals[-1] = grounding.at_least(2, [goals[-1], grounding.literal(also, {})], 2)
        if not self._passes.relevance:
            self._scope.ground_all()
        attempt = self._avoiding_dead_ends if self._passes.subgoals else self._whole_goal
        try:
            plan = attempt(goals)
        except StuckError as stuck:
            if banned and self._needs_a_banned_step(stuck.goals):
                raise LimitError("every way to it has a step that was refused") from None
            self._prover.attempt(stuck.goals, depth=2 if thorough else 0)
            if stuck.rule:
                raise LimitError(f"the only way found breaks the rule {stuck.rule.cited}") from None
            if not (self._passes.widen and thorough):
                raise LimitError("the search for one was not widened") from None
            with self._effort.timing("widen"):
                plan = self._last_resorts(goals, stuck.goals)
        if also is None:
            plan = cheaper_plan(self.start, plan, banned, self._effort)
            plan = with_direct_approaches(self.start, plan, goals[-1], banned)
        if not self.start.accepts(plan, goals[-1:]):  # check the encoding's answer independently
            raise LimitError("the one that was found did not stand up to its check")
        return plan

    def try_plan(
        self, banned: Collection[Atom], also: Formula | None = None
    ) -> list[Operator] | None:
        """A plan if one is found without much effort, and otherwise None."""
        try:
            return self.plan(banned, also, thorough=False, proving=False)
        except StoppedError:
            raise
        except LimitError:
            return None

    def prove(self) -> NoReturn:
        """Try only for a proof. Raises `ImpossibleError` if there is one, and else `LimitError`."""
        goals = self._goals()
        self._prover.attempt_outright()
        for goal in goals:
            self._scope.operators(self.start, [goal], MODEST)
        self._prover.attempt_outright()
        self._prover.attempt(goals, depth=1)
        raise LimitError("no way to it was found")

    def _goals(self) -> list[int]:
        model = self.grounding.model
        return [self.grounding.literal(model.condition(at), {}) for at in range(len(model.stages))]

    def _needs_a_banned_step(self, goals: Sequence[int]) -> bool:
        """Whether some goal has a relaxed plan, but none without a banned operator."""
        prices = {x.node: inf for x in map(self.grounding.named.get, self._scope.banned) if x}
        free, barred = Relaxation(self.start, goals), Relaxation(self.start, goals, prices)
        return any(free.cost(goal) < barred.cost(goal) == inf for goal in goals)

    def _last_resorts(self, goals: list[int], stuck: Sequence[int]) -> list[Operator]:
        """Ground every operator, and try by subgoals and then whole. Last, give up the habits."""
        for keeps_habits in (True, False) if self.grounding.broken_habits else (True,):
            self._scope.keeps_habits = keeps_habits
            for attempt in (self._by_subgoals, self._whole_goal):
                try:
                    if keeps_habits:
                        self._scope.ground_all()
                        self._prover.attempt_relaxed()
                    return attempt(goals)
                except StuckError:
                    self._prover.attempt(stuck, depth=3)
        budget = WHOLE[-1]
        raise LimitError(
            f"none was found in {budget.sweeps} sweeps, with {budget.conflicts:,} conflicts a try"
        )

    def _avoiding_dead_ends(self, goals: list[int]) -> list[Operator]:
        """Plan by subgoals. At a dead end, ban its step and start again with the subgoals lost."""
        banned, self._search.avoids_dead_ends = self._scope.banned, self._passes.widen
        try:
            for _ in range(MOST_DEAD_ENDS):
                try:
                    return self._by_subgoals(goals)
                except DeadEndError as dead_end:
                    self._scope.banned = [*self._scope.banned, dead_end.step.atom]
                    self._search.losses.update(dead_end.lost)
        except StuckError:
            if self._scope.banned is banned:
                raise
        finally:
            self._scope.banned, self._search.avoids_dead_ends = banned, False
        return self._by_subgoals(goals)

    def _by_subgoals(self, goals: list[int]) -> list[Operator]:
        prefix = Prefix((), self.start, (), self.start)
        if self._settled_goal is not None:
            with suppress(StuckError):  # another choice may do
                prefix = self._search.reach(self._settled_goal, prefix)
        for goal, schema in zip(goals, [*self.grounding.milestones, None], strict=True):
            prefix = self._search.reach(goal, prefix)
            if schema:
                prefix = self._pass_milestone(schema, prefix)
        return [*prefix.fixed, *prefix.latest]

    @cached_property
    def _settled_goal(self) -> int | None:
        with self._effort.timing("subgoals"):
            goal = settled_goal(self.grounding.model, self._effort)
        return None if goal is None else self.grounding.literal(goal, {})

    def _pass_milestone(self, schema: Schema, prefix: Prefix) -> Prefix:
        """Append the events that are due, which later stages may need, and a stage's milestone."""
        milestone = self.grounding.operator(schema, {})
        assert milestone
        things = (x for operator in (*prefix.fixed, *prefix.latest) for x in operator.arguments)
        passed = [*(event for event, _ in events(prefix.state, things, own=False)), milestone]
        return replace(
            prefix, latest=(*prefix.latest, *passed), state=prefix.state.after_all(passed)
        )

    def _whole_goal(self, goals: list[int]) -> list[Operator]:
        """Solve for the whole goal in one subproblem."""
        grounding, scope = self.grounding, self._scope
        milestones = [grounding.operator(schema, {}) for schema in grounding.milestones]
        grounding.table.propagate()
        for goal in goals if not scope.all_ground else ():  # this widens until it is in reach
            self._search.agenda(Prefix((), self.start, (), self.start), goal, [])
        operators = [*filter(None, milestones), *scope.operators(self.start, goals, MODEST)]
        if Relaxation(self.start, goals[-1:]).cost(goals[-1]) == inf:
            raise StuckError(goals)
        usable = [each for each in dict.fromkeys(operators) if each.atom not in scope.banned]
        habits = scope.restorable_habits(Agenda(self.start, [], scope.habits(), [], {}))
        wanted = [goals[-1], *habits]
        for budget in WHOLE:
            subproblem = Subproblem(self.start, wanted, usable, favoured=self._favoured)
            if isinstance(solution := solve(subproblem, budget, self._effort), Solution):
                return solution.new
            self._prover.attempt(goals, depth=3)
        raise StuckError(goals)

    def _poll(self) -> None:
        self._effort.poll()
        if len(self.grounding.operators) > MOST_OPERATORS:
            raise LimitError(f"it would take more than {MOST_OPERATORS:,} ground actions")
