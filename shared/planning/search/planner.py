"""The planner: a model goes in, and a sequence of operators comes out.

It reaches the goal a few subgoals at a time. For each, relevance analysis grounds some operators,
the agenda picks the subgoals and their things, and clingo solves that subproblem. When one fails,
the planner tries ever wider ones, and between them it tries to prove that there is no plan.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import product
from math import inf
from typing import NoReturn

from hearth.shared.planning.effort import Effort, LimitError, StoppedError
from hearth.shared.planning.grounding.dependencies import (
    below,
    defusals,
    dependencies,
    disjuncts,
    leaves,
    rule_breakers,
    split,
    sure_achievers,
)
from hearth.shared.planning.grounding.graph import Operator
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.relaxation import Relaxation
from hearth.shared.planning.grounding.replay import events
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.domains import Schema
from hearth.shared.planning.model.formulas import AGENT, Atom, Formula, Term
from hearth.shared.planning.model.models import Model
from hearth.shared.planning.proofs.prover import Prover
from hearth.shared.planning.search.choices import settled_goal
from hearth.shared.planning.search.improvement import cheaper_plan
from hearth.shared.planning.search.landmarks import landmarks
from hearth.shared.planning.search.prefix import Prefix
from hearth.shared.planning.search.relevance import BREADTHS, CHEAP, RelevanceAnalysis
from hearth.shared.planning.search.subgoals import UNDOING, Agenda
from hearth.shared.planning.search.subproblems import Budget, Failure, Solution, Subproblem, solve

MOST_OPERATORS = 100_000
MOST_DEAD_ENDS = 8  # how many are avoided, before it widens at the first
NARROW = Budget(sweeps=10, conflicts=400)
WIDE = Budget(sweeps=12, conflicts=2_000)
WHOLE = (Budget(24, 3_000), Budget(64, 30_000))


class StuckError(Exception):
    """The approach in hand found no plan for these goals. A wider one may."""

    def __init__(self, goals: Sequence[int]) -> None:
        self.goals = goals


class DeadEndError(Exception):
    """After this step, a subgoal has no relaxed plan."""

    def __init__(self, step: Operator) -> None:
        self.step = step


class Planner:
    def __init__(self, model: Model, effort: Effort, favoured: Collection[Atom] = ()) -> None:
        self._effort, self._passes, self._favoured = effort, effort.passes, favoured
        with effort.timing("relevance"):
            self.grounding = Grounding(model, self._poll)
        self.start = State(self.grounding)
        self._relevance = RelevanceAnalysis(self.grounding)
        self._prover = Prover(self.grounding, effort)
        self._all_ground = False
        self._failures = 0
        self._narrow_wins = 0  # successes of the narrowest width, less its failures
        self._keeps_habits = self._thorough = True
        self._avoids_dead_ends = False  # whether a step that leads to a dead end is taken back
        self._banned: Collection[Atom] = ()
        self._regressed: set[Operator] = set()
        self._given_up: set[int] = set()  # habits
        self._in_use: set[Term] = set()  # the things of the landmarks in hand
        self._landmarks: set[tuple[int, ...]] = set()  # the sets of them that have been tried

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
        self._banned, self._keeps_habits, self._narrow_wins = banned, True, 0
        self._regressed.clear()
        self._given_up.clear()
        self._landmarks.clear()
        self._thorough, self._prover.active = thorough, proving and self._passes.prove
        if also is not None:
            goals[-1] = grounding.at_least(2, [goals[-1], grounding.literal(also, {})], 2)
        if not self._passes.relevance:
            self._ground_all()
        attempt = self._avoiding_dead_ends if self._passes.subgoals else self._whole_goal
        try:
            plan = attempt(goals)
        except StuckError as stuck:
            if banned and self._needs_a_banned_step(stuck.goals):
                raise LimitError("every way to it has a step that was refused") from None
            self._prover.attempt(stuck.goals, depth=2 if thorough else 0)
            if not (self._passes.widen and thorough):
                raise LimitError("the search for one was not widened") from None
            with self._effort.timing("widen"):
                plan = self._last_resorts(goals, stuck.goals)
        if also is None:
            plan = cheaper_plan(self.start, plan, banned, self._effort)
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
            self._operators(self.start, [goal], 1)
        self._prover.attempt_outright()
        self._prover.attempt(goals, depth=1)
        raise LimitError("no way to it was found")

    def _goals(self) -> list[int]:
        model = self.grounding.model
        return [self.grounding.literal(model.condition(at), {}) for at in range(len(model.stages))]

    def _hopeless_habits(self) -> set[int]:
        """The habits for which every restoring operator is banned, or breaks a rule outright."""
        grounding, unusable = self.grounding, set(self._barred())
        # Even a rule that is broken at the start binds once it has been mended.
        breaches = (x for each in list(grounding.forbidden) for x in disjuncts(grounding, each))
        unusable.update(each.node for x in breaches for each in sure_achievers(grounding, x))
        hopeless = set()
        for habit in self._habits():
            restorers = [
                x for y in leaves(grounding, habit) for x in grounding.achievers.get(y, ())
            ]
            if restorers and unusable.issuperset(restorers):
                hopeless.add(habit)
        return hopeless

    def _needs_a_banned_step(self, goals: Sequence[int]) -> bool:
        """Whether some goal has a relaxed plan, but none without a banned operator."""
        prices = {x.node: inf for x in map(self.grounding.named.get, self._banned) if x}
        free, barred = Relaxation(self.start, goals), Relaxation(self.start, goals, prices)
        return any(free.cost(goal) < barred.cost(goal) == inf for goal in goals)

    def _last_resorts(self, goals: list[int], stuck: Sequence[int]) -> list[Operator]:
        """Ground every operator, and try by subgoals and then whole. At last,
        give up the habits.
        """
        for keeps_habits in (True, False) if self.grounding.broken_habits else (True,):
            self._keeps_habits = keeps_habits
            for attempt in (self._by_subgoals, self._whole_goal):
                try:
                    if keeps_habits:
                        self._ground_all()
                        self._prover.attempt_relaxed()
                    return attempt(goals)
                except StuckError:
                    self._prover.attempt(stuck, depth=3)
        budget = WHOLE[-1]
        raise LimitError(
            f"none was found in {budget.sweeps} sweeps, with {budget.conflicts:,} conflicts a try"
        )

    def _avoiding_dead_ends(self, goals: list[int]) -> list[Operator]:
        """Plan by subgoals. Ban each step that leads to a dead end, and start again."""
        banned, self._avoids_dead_ends = self._banned, self._passes.widen
        try:
            for _ in range(MOST_DEAD_ENDS):
                try:
                    return self._by_subgoals(goals)
                except DeadEndError as dead_end:
                    self._banned = [*self._banned, dead_end.step.atom]
        except StuckError:
            if self._banned is banned:
                raise
        finally:
            self._banned, self._avoids_dead_ends = banned, False
        return self._by_subgoals(goals)

    def _by_subgoals(self, goals: list[int]) -> list[Operator]:
        prefix = Prefix((), self.start, (), self.start)
        if self._settled_goal is not None:
            with suppress(StuckError):  # another choice may do
                prefix = self._reach(self._settled_goal, prefix)
        for goal, schema in zip(goals, [*self.grounding.milestones, None], strict=True):
            prefix = self._reach(goal, prefix)
            if schema:
                prefix = self._pass_milestone(schema, prefix)
        return [*prefix.fixed, *prefix.latest]

    @cached_property
    def _settled_goal(self) -> int | None:
        with self._effort.timing("subgoals"):
            goal = settled_goal(self.grounding.model, self._effort)
        return None if goal is None else self.grounding.literal(goal, {})

    def _pass_milestone(self, schema: Schema, prefix: Prefix) -> Prefix:
        """Append a stage's milestone, after any events that are due, which
        later stages may need.
        """
        milestone = self.grounding.operator(schema, {})
        assert milestone
        things = (x for operator in (*prefix.fixed, *prefix.latest) for x in operator.arguments)
        passed = [*(event for event, _ in events(prefix.state, things, own=False)), milestone]
        return replace(
            prefix, latest=(*prefix.latest, *passed), state=prefix.state.after_all(passed)
        )

    def _reach(self, goal: int, prefix: Prefix) -> Prefix:
        """Reach a goal a few subgoals at a time. Take back any that turn out to
        have come too early.
        """
        orderings: set[tuple[int, int]] = set()
        before, latest = prefix, list[int]()
        while not all(map(prefix.state.holds, [goal, *self._habits()])):
            agenda = self._updated_agenda(prefix.state, goal, latest)
            operators, agenda = (None, agenda) if agenda else self._agenda(prefix, goal, latest)
            if learned := set(agenda.orderings()) - orderings:
                orderings |= learned
                prefix, latest = before, []
                continue
            if lost := agenda.out_of_reach():
                self._check_for_dead_end(prefix, lost)
                raise StuckError(lost)
            if forbidden := agenda.forbidden():
                # Try the proof before working on the others.
                self._prover.attempt(forbidden[:1], depth=0)
            if not latest and agenda.seems_to_break_a_rule():
                self._prover.attempt_outright()  # or the harmless subgoals might be planned first
            with self._effort.timing("subgoals"):
                if all(map(prefix.state.holds, [goal, *self._restorable_habits(agenda)])):
                    break
                latest = agenda.next_subgoals(orderings)
            if nearer := self._reach_landmarks(prefix, agenda, agenda.nearest(latest, orderings)):
                before, prefix, latest = nearer, nearer, []
                continue
            if operators is None:
                operators = self._operators(prefix.state, [*latest, *agenda.kept])
            before, prefix = prefix, self._advance(prefix, agenda, operators, latest, orderings)
        return prefix

    def _reach_landmarks(
        self, prefix: Prefix, agenda: Agenda, subgoals: list[int]
    ) -> Prefix | None:
        """Get part of the way to a distant subgoal. Each set of landmarks is tried once."""
        found = [x for goal in subgoals for x in landmarks(goal, prefix.state, agenda.relaxed)]
        parts = tuple(dict.fromkeys([*agenda.kept, *found]))
        if not found or parts in self._landmarks:
            return None
        self._landmarks.add(parts)
        # A borrowed pan must stay on the stove, so the habits about it wait until afterwards.
        lacking = (x for x in found if not prefix.state.holds(x))
        in_use, self._in_use = self._in_use, self._in_use.union(*map(self._things, lacking))
        try:
            return self._reach_if_easy(parts, prefix)
        finally:
            self._in_use = in_use

    def _things(self, literal: int) -> set[Term]:
        facts = (self.grounding.facts[abs(leaf)] for leaf in leaves(self.grounding, literal))
        return {x for fact in facts for x in fact[1:] if x in self.grounding.model.things} - {AGENT}

    def _check_for_dead_end(self, prefix: Prefix, lost: list[int]) -> None:
        if self._avoids_dead_ends and lost and (step := prefix.fatal_step(lost)):
            raise DeadEndError(step)

    def _updated_agenda(self, state: State, goal: int, latest: list[int]) -> Agenda | None:
        """The agenda over the operators that are ground already, if those reach every subgoal.

        What a goal needs changes little from one subproblem to the next, so regressing from all
        of it each time would be quadratic for nothing.
        """
        if not latest:
            return None
        with self._effort.timing("subgoals"):
            subgoals, habits = split(self.grounding, goal), self._habits()
            agenda = Agenda(state, subgoals, habits, latest, self._barred())
        is_whole = all(agenda.relaxed.cost(x) < inf for x in (*agenda.open, *habits))
        # If even the nearest subgoal undoes another, the operators that restore it may be lacking.
        undoes = min(map(agenda.relaxed.cost, agenda.open), default=0) >= UNDOING
        return agenda if is_whole and not undoes else None

    def _agenda(
        self, prefix: Prefix, goal: int, latest: list[int]
    ) -> tuple[list[Operator], Agenda]:
        """The relevant operators and the agenda. It widens until each subgoal
        has a relaxed plan.
        """
        state, breadth, is_deep = prefix.state, 1, self._thorough and not latest
        while True:
            operators = self._operators(state, [goal])
            with self._effort.timing("subgoals"):
                subgoals = split(self.grounding, goal)
                agenda = Agenda(state, subgoals, self._habits(), latest, self._barred())
            lost = agenda.out_of_reach()
            untidy = any(agenda.relaxed.cost(habit) == inf for habit in self._habits())
            if self._all_ground or not (lost or untidy):
                return operators, agenda
            while not self._relevance.widen(agenda.relaxed.unreached(), breadth):
                if breadth == CHEAP and is_deep:
                    self._check_for_dead_end(prefix, lost)
                if breadth == len(BREADTHS) - 1 or (breadth == CHEAP and not (lost and is_deep)):
                    return operators, agenda
                if breadth >= CHEAP:
                    self._prover.attempt(lost, depth=breadth - CHEAP)
                breadth += 1

    def _advance(
        self,
        prefix: Prefix,
        agenda: Agenda,
        operators: list[Operator],
        subgoals: list[int],
        orderings: set[tuple[int, int]],
    ) -> Prefix:
        """Solve for some subgoals, with the narrowest subproblem that has a plan."""
        milestones = (self.grounding.fluent(x.effects[0].atom) for x in self.grounding.milestones)
        reached = list(filter(prefix.state.holds, milestones))
        nearest, tried = agenda.nearest(subgoals, orderings), set()
        widths = self._ever_wider(prefix.state, agenda, operators, subgoals, nearest)
        for width, goals, chosen, budget in widths:
            barred = self._barred()
            usable = [operator for operator in chosen if operator.node not in barred]
            wanted = [*goals, *agenda.kept, *self._restorable_habits(agenda), *reached]
            if (attempt := (budget, frozenset(usable), *wanted)) in tried:
                continue  # widening added nothing
            tried.add(attempt)
            subproblem = Subproblem(
                prefix.state,
                wanted,
                usable,
                prefix.latest,
                prefix.origin,
                self._favoured,
                prefix.fixed,
            )
            solution = solve(subproblem, budget, self._effort)
            if isinstance(solution, Solution):
                self._narrow_wins += -1 if width else 1
                return prefix.extended(solution.kept, solution.new)
            if not self._passes.widen:
                break
            if not width and (cleared := self._clear_the_way(prefix, agenda, nearest, orderings)):
                return cleared
            if not width and self.grounding.forbidden:
                self._prover.attempt_outright()
            if width == 1 and (undoing := self._undo_some(subproblem, agenda, nearest, orderings)):
                return prefix.extended(undoing.kept, undoing.new)
            is_too_far = width == 2 and solution is Failure.OUT_OF_CONFLICTS
            if is_too_far and (nearer := self._reach_preconditions(prefix, agenda, nearest)):
                return nearer
            if width == 2 and (hopeless := self._hopeless_habits()):
                self._given_up |= hopeless
                return prefix
            self._failures += bool(width)
            if width and self._failures > 1 and self._failures.bit_count() == 1:
                # Try a proof after 2, 4, 8... failures.
                self._prover.attempt(subgoals, depth=int(self._thorough and self._failures > 2))
        raise StuckError(subgoals)

    def _clear_the_way(
        self, prefix: Prefix, agenda: Agenda, subgoals: list[int], orderings: set[tuple[int, int]]
    ) -> Prefix | None:
        """Remove what makes a step of the relaxed plan break a rule, as a fork in a toaster does.

        Each such remedy is tried once, so that this can't go round in circles. A subgoal that is
        in the way, such as a stove that is on and must not be left, is put off until last.
        """
        steps = agenda.relaxed.plan(subgoals)
        remedies = [x for step in steps for x in defusals(prefix.state, step)]
        undone = {-x for remedy in remedies for x in disjuncts(self.grounding, remedy)}
        parts = tuple(dict.fromkeys([*(x for x in agenda.kept if x not in undone), *remedies]))
        if not remedies or parts in self._landmarks:
            return None
        orderings.update(product(agenda.open, undone.intersection(agenda.kept)))
        self._landmarks.add(parts)
        return self._reach_if_easy(parts, prefix)

    def _undo_some(
        self,
        failed: Subproblem,
        agenda: Agenda,
        nearest: list[int],
        orderings: set[tuple[int, int]],
    ) -> Solution | None:
        """Reach a subgoal by undoing some that came before it, as cooking spoils a dressing.

        Those are then ordered after it, and are reached again.
        """
        spared = {x for x in agenda.kept if any((x, goal) in orderings for goal in nearest)}
        at_risk = {x for x in agenda.kept if not self.start.holds(x)} - spared
        if not at_risk or agenda.relaxed.cost(nearest[0]) >= UNDOING:
            return None
        others = (x for x in failed.goals if x not in at_risk and x not in agenda.open)
        solution = solve(
            replace(failed, goals=[*nearest, *others], earlier=(), origin=None),
            NARROW,
            self._effort,
        )
        if not isinstance(solution, Solution):
            return None
        after = failed.state.after_all(solution.new)
        learned = {(nearest[0], x) for x in at_risk if not after.holds(x)} - orderings
        orderings |= learned
        return solution._replace(kept=list(failed.earlier)) if learned else None

    def _reach_preconditions(
        self, prefix: Prefix, agenda: Agenda, subgoals: list[int]
    ) -> Prefix | None:
        """Split a subgoal that is too far off for one solve.

        The preconditions of the last operator of its relaxed plan become a goal of their own.
        Each operator is tried once, so that this can't go round in circles.
        """
        last = next(iter(agenda.relaxed.plan(subgoals)), None)
        if last is None or last in self._regressed or prefix.state.allows(last):
            return None
        self._regressed.add(last)
        return self._reach_if_easy(last.preconditions, prefix)

    def _reach_if_easy(self, literals: Sequence[int], prefix: Prefix) -> Prefix | None:
        goal = self.grounding.at_least(len(literals), literals, len(literals))
        settings = self._thorough, self._avoids_dead_ends
        self._thorough = self._avoids_dead_ends = False
        try:
            return self._reach(goal, prefix)
        except StuckError:
            return None
        finally:
            self._thorough, self._avoids_dead_ends = settings

    def _ever_wider(
        self,
        state: State,
        agenda: Agenda,
        operators: list[Operator],
        subgoals: list[int],
        nearest: list[int],
    ) -> Iterator[tuple[int, list[int], list[Operator], Budget]]:
        """Ever larger subproblems, each with its width.

        Width 0 has the things of the relaxed plan, and width 1 has more operators over them. Width
        2 has only the nearest subgoal, and more things each time.
        """
        with self._effort.timing("subgoals"):
            focused = agenda.focused(operators, subgoals)
        if self._narrow_wins >= 0:
            yield 0, subgoals, focused, NARROW
        things = {thing for operator in focused for thing in operator.arguments}
        wider = self._operators(state, [*subgoals, *agenda.kept], 1, things)
        yield 1, subgoals, agenda.focused(wider, subgoals), NARROW
        goals = [*nearest, *agenda.kept]
        yield 2, nearest, self._operators(state, goals, 1), WIDE
        if self._all_ground:
            return
        # First widen for the subgoal itself, and then repeatedly for everything that is needed.
        rings = [(CHEAP, False), (1, True), (CHEAP, True), (CHEAP, True), (CHEAP + 1, True)]
        for breadth, everywhere in rings if self._thorough else rings[:2]:
            literals = self._relevance.visited if everywhere else below(self.grounding, subgoals)
            if self._relevance.widen(literals, breadth):
                yield 2, nearest, self._operators(state, goals, 1), WIDE

    def _whole_goal(self, goals: list[int]) -> list[Operator]:
        """Solve for the whole goal in one subproblem."""
        grounding = self.grounding
        milestones = [grounding.operator(schema, {}) for schema in grounding.milestones]
        grounding.table.propagate()
        for goal in goals if not self._all_ground else ():
            self._agenda(Prefix((), self.start, (), self.start), goal, [])
        operators = [*filter(None, milestones), *self._operators(self.start, goals, breadth=1)]
        if Relaxation(self.start, goals[-1:]).cost(goals[-1]) == inf:
            raise StuckError(goals)
        usable = [
            operator for operator in dict.fromkeys(operators) if operator.atom not in self._banned
        ]
        wanted = [
            goals[-1],
            *self._restorable_habits(Agenda(self.start, [], self._habits(), [], {})),
        ]
        for budget in WHOLE:
            subproblem = Subproblem(self.start, wanted, usable, favoured=self._favoured)
            if isinstance(solution := solve(subproblem, budget, self._effort), Solution):
                return solution.new
            self._prover.attempt(goals, depth=3)
        raise StuckError(goals)

    def _operators(
        self, state: State, goals: list[int], breadth: int = 0, about: set[Term] | None = None
    ) -> list[Operator]:
        """The operators that are relevant to some goals, to the habits and to keeping the rules."""
        grounding = self.grounding
        with self._effort.timing("relevance"):
            if self._all_ground:
                guards = {-literal for literal in grounding.forbidden}
                operators = dependencies(grounding, [*goals, *self._habits(), *guards])
            else:
                while True:  # new operators bring new instances of habits and rules
                    habits = self._habits()
                    guards = {-literal for literal in grounding.forbidden} if breadth else set()
                    operators = self._relevance.operators(
                        state, [*goals, *habits], breadth, guards, about
                    )
                    if habits == self._habits():
                        break
        return operators if self._passes.dependencies else [*grounding.operators.values()]

    def _habits(self) -> list[int]:
        """The literals that say that each habit is kept."""
        breaches = self.grounding.broken_habits if self._keeps_habits else ()
        kept = (-breach for breach in breaches if -breach not in self._given_up)
        return [x for x in kept if not (self._in_use and self._in_use & self._things(x))]

    def _restorable_habits(self, agenda: Agenda) -> list[int]:
        """The habits that some operator could restore. The others must not block the goal."""
        achievers = self.grounding.achievers
        habits = (habit for habit in self._habits() if agenda.relaxed.cost(habit) < inf)
        return [habit for habit in habits if any(map(achievers.get, leaves(self.grounding, habit)))]

    def _barred(self) -> dict[int, float]:
        """Infinite prices for the operators that no subproblem may use.

        Those are banned, or sure to break a rule, or milestones, which are added separately.
        """
        names = [*self._banned, *((schema.name,) for schema in self.grounding.milestones)]
        operators = [*map(self.grounding.named.get, names), *rule_breakers(self.start)]
        return {operator.node: inf for operator in operators if operator}

    def _ground_all(self) -> None:
        if not self._all_ground:
            with self._effort.timing("relevance"):
                self.grounding.ground_all()
            self._all_ground = True

    def _poll(self) -> None:
        self._effort.poll()
        if len(self.grounding.operators) > MOST_OPERATORS:
            raise LimitError(f"it would take more than {MOST_OPERATORS:,} ground actions")
