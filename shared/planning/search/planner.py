"""The passes in their order: demand, focus, order and solve, and on failure widen and prove."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from math import inf
from typing import NoReturn

from hearth.shared.planning.effort import Effort, LimitError
from hearth.shared.planning.grounding.dependencies import below, dependencies, leaves, split
from hearth.shared.planning.grounding.graph import GroundAction
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.relaxation import Relaxation
from hearth.shared.planning.grounding.replay import events
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.domains import Schema
from hearth.shared.planning.model.formulas import Atom, Formula, Term
from hearth.shared.planning.model.models import Model
from hearth.shared.planning.proofs.prover import Prover
from hearth.shared.planning.search.improvement import cheaper_plan
from hearth.shared.planning.search.prefix import Course, after, is_sound
from hearth.shared.planning.search.relevance import BREADTHS, CHEAP, Demand
from hearth.shared.planning.search.subgoals import Survey
from hearth.shared.planning.search.subproblems import Budget, Failure, Solution, Subproblem, solve

MOST_ACTIONS = 100_000
MOST_DEAD_ENDS = 8  # that are gone round, before looking wider from the first
NARROW = Budget(sweeps=10, conflicts=400)
WIDE = Budget(sweeps=12, conflicts=2_000)
WHOLE = (Budget(24, 3_000), Budget(64, 30_000))


class StuckError(Exception):
    def __init__(self, goals: Sequence[int]) -> None:
        self.goals = goals


class DeadEndError(Exception):
    def __init__(self, step: GroundAction) -> None:
        self.step = step


class Planner:
    def __init__(self, model: Model, effort: Effort, favoured: Collection[Atom] = ()) -> None:
        self._effort, self._passes, self._favoured = effort, effort.passes, favoured
        with effort.timing("demand"):
            self.grounding = Grounding(model, self._poll)
        self.start = State(self.grounding)
        self._demand = Demand(self.grounding)
        self._prover = Prover(self.grounding, effort)
        self._all_ground = False
        self._failures = 0
        self._narrow_wins = 0  # how many more times the narrowest width has served than not
        self._tidy = self._thorough = True
        self._wary = False  # a step after which a subgoal is out of reach is taken back
        self._banned: Collection[Atom] = ()
        self._regressed: set[GroundAction] = set()

    def plan(
        self,
        banned: Collection[Atom] = (),
        also: Formula | None = None,
        thorough: bool = True,
        proving: bool = True,
    ) -> list[GroundAction]:
        """The steps and events of a plan. Raises `ImpossibleError` or `LimitError`.

        `also` must hold at the end as well. Unless `thorough`, the costly widenings are left out.
        """
        grounding, goals = self.grounding, self._goals()
        self._banned, self._tidy, self._narrow_wins = banned, True, 0
        self._regressed.clear()
        self._thorough, self._prover.active = thorough, proving and self._passes.prove
        if also is not None:
            goals[-1] = grounding.at_least(2, [goals[-1], grounding.literal(also, {})], 2)
        if not self._passes.demand:
            self._ground_all()
        try:
            plan = self._round_dead_ends(goals) if self._passes.focus else self._at_once(goals)
        except StuckError as stuck:
            self._prover.attempt(stuck.goals, depth=2 if thorough else 0)
            if not (self._passes.widen and thorough):
                raise LimitError("the search for one was not widened") from None
            with self._effort.timing("widen"):
                plan = self._widest(goals, stuck.goals)
        if also is None:
            plan = cheaper_plan(self.start, plan, banned, self._effort)
        if not is_sound(self.start, plan, goals[-1]):  # the solver's word is not taken for it
            raise LimitError("the one that was found did not stand up to its check")
        return plan

    def prove(self) -> NoReturn:
        """Raises `ImpossibleError`, or else `LimitError`."""
        goals = self._goals()
        for goal in goals:
            self._actions(self.start, [goal], 1)
        self._prover.attempt(goals, depth=1)
        raise LimitError("no way to it was found")

    def _goals(self) -> list[int]:
        model = self.grounding.model
        return [self.grounding.literal(model.condition(at), {}) for at in range(len(model.stages))]

    def _widest(self, goals: list[int], stuck: Sequence[int]) -> list[GroundAction]:
        for tidy in (True, False) if self.grounding.untidy else (True,):
            self._tidy = tidy
            for attempt in (self._in_parts, self._at_once):
                try:
                    if tidy:
                        self._ground_all()
                        self._prover.attempt_relaxed()
                    return attempt(goals)
                except StuckError:
                    self._prover.attempt(stuck, depth=3)
        budget = WHOLE[-1]
        raise LimitError(
            f"none was found in {budget.sweeps} sweeps, with {budget.conflicts:,} conflicts a try"
        )

    def _round_dead_ends(self, goals: list[int]) -> list[GroundAction]:
        banned, self._wary = self._banned, self._passes.widen
        try:
            for _ in range(MOST_DEAD_ENDS):
                try:
                    return self._in_parts(goals)
                except DeadEndError as dead_end:
                    self._banned = [*self._banned, dead_end.step.atom]
        except StuckError:
            if self._banned is banned:
                raise
        finally:
            self._banned, self._wary = banned, False
        return self._in_parts(goals)

    def _in_parts(self, goals: list[int]) -> list[GroundAction]:
        course = Course((), self.start, (), self.start)
        for goal, schema in zip(goals, [*self.grounding.milestones, None], strict=True):
            course = self._reach(goal, course)
            if schema:
                course = self._passing(schema, course)
        return [*course.settled, *course.latest]

    def _passing(self, schema: Schema, course: Course) -> Course:
        """A stage's milestone. What happens of itself there is noted, for later stages to use."""
        milestone = self.grounding.action(schema, {})
        assert milestone
        things = (x for action in (*course.settled, *course.latest) for x in action.arguments)
        passed = [*(event for event, _ in events(course.state, things, own=False)), milestone]
        return replace(course, latest=(*course.latest, *passed), state=after(course.state, passed))

    def _reach(self, goal: int, course: Course) -> Course:
        """A few subgoals at a time. Any that prove to have come too early are taken back."""
        orderings: set[tuple[int, int]] = set()
        before, latest = course, list[int]()
        while not all(map(course.state.holds, [goal, *self._habits()])):
            actions, survey = self._survey(course, goal, latest)
            if lessons := set(survey.orderings()) - orderings:
                orderings |= lessons
                course, latest = before, []
                continue
            if lost := survey.out_of_reach():
                self._beware(course, lost)
                raise StuckError(lost)
            if forbidden := survey.forbidden():
                self._prover.attempt(forbidden[:1], depth=0)  # now, and not after all the others
            with self._effort.timing("focus"):
                if all(map(course.state.holds, [goal, *self._restorable(survey)])):
                    break
                latest = survey.next_subgoals(orderings)
            before, course = course, self._advance(course, survey, actions, latest, orderings)
        return course

    def _beware(self, course: Course, lost: list[int]) -> None:
        if self._wary and lost and (step := course.fatal_step(lost)):
            raise DeadEndError(step)

    def _survey(
        self, course: Course, goal: int, latest: list[int]
    ) -> tuple[list[GroundAction], Survey]:
        """Demand looks wider for what is out of reach, until every subgoal has a relaxed plan."""
        state, breadth, dig = course.state, 1, self._thorough and not latest
        while True:
            actions = self._actions(state, [goal])
            with self._effort.timing("focus"):
                subgoals = split(self.grounding, goal)
                survey = Survey(state, subgoals, self._habits(), latest, self._barred())
            lost = survey.out_of_reach()
            untidy = any(survey.relaxed.cost(habit) == inf for habit in self._habits())
            if self._all_ground or not (lost or untidy):
                return actions, survey
            while not self._demand.deepen(survey.relaxed.unreached(), breadth):
                if breadth == CHEAP and dig:
                    self._beware(course, lost)
                if breadth == len(BREADTHS) - 1 or (breadth == CHEAP and not (lost and dig)):
                    return actions, survey
                if breadth >= CHEAP:
                    self._prover.attempt(lost, depth=breadth - CHEAP)
                breadth += 1

    def _advance(
        self,
        course: Course,
        survey: Survey,
        actions: list[GroundAction],
        subgoals: list[int],
        orderings: Collection[tuple[int, int]],
    ) -> Course:
        milestones = (self.grounding.fluent(x.effects[0].atom) for x in self.grounding.milestones)
        reached = list(filter(course.state.holds, milestones))
        nearest, tried = survey.nearest(subgoals, orderings), set()
        widths = self._widths(course.state, survey, actions, subgoals, nearest)
        for width, goals, chosen, budget in widths:
            barred = self._barred()
            usable = [action for action in chosen if action.node not in barred]
            wanted = [*goals, *survey.kept, *self._restorable(survey), *reached]
            if (attempt := (budget, frozenset(usable), *wanted)) in tried:
                continue  # looking wider brought nothing new
            tried.add(attempt)
            subproblem = Subproblem(
                course.state,
                wanted,
                usable,
                course.latest,
                course.origin,
                self._favoured,
                course.settled,
            )
            solution = solve(subproblem, budget, self._effort)
            if isinstance(solution, Solution):
                self._narrow_wins += -1 if width else 1
                return course.then(solution.kept, solution.new)
            if not self._passes.widen:
                break
            is_too_far = width == 2 and solution is Failure.OUT_OF_CONFLICTS
            if is_too_far and (nearer := self._reach_preconditions(course, survey, nearest)):
                return nearer
            self._failures += bool(width)
            if width and self._failures > 1 and self._failures.bit_count() == 1:  # ever more seldom
                self._prover.attempt(subgoals, depth=int(self._thorough and self._failures > 2))
        raise StuckError(subgoals)

    def _reach_preconditions(
        self, course: Course, survey: Survey, subgoals: list[int]
    ) -> Course | None:
        """Split a subgoal that is too far off for one solve.

        The preconditions of the last operator of its relaxed plan become a goal of their own.
        Each operator is tried once, so that this can't go round in circles.
        """
        last = next(iter(survey.relaxed.plan(subgoals)), None)
        if last is None or last in self._regressed or course.state.allows(last):
            return None
        self._regressed.add(last)
        goal = self.grounding.at_least(len(last.needs), last.needs, len(last.needs))
        settings = self._thorough, self._wary
        self._thorough = self._wary = False
        try:
            return self._reach(goal, course)
        except StuckError:
            return None
        finally:
            self._thorough, self._wary = settings

    def _widths(
        self,
        state: State,
        survey: Survey,
        actions: list[GroundAction],
        subgoals: list[int],
        nearest: list[int],
    ) -> Iterator[tuple[int, list[int], list[GroundAction], Budget]]:
        """Ever larger subproblems: the things in focus, more ways to use them, and more things."""
        with self._effort.timing("focus"):
            narrowed = survey.narrowed(actions, subgoals)
        if self._narrow_wins >= 0:
            yield 0, subgoals, narrowed, NARROW
        things = {thing for action in narrowed for thing in action.arguments}
        wider = self._actions(state, [*subgoals, *survey.kept], 1, things)
        yield 1, subgoals, survey.narrowed(wider, subgoals), NARROW
        goals = [*nearest, *survey.kept]
        yield 2, nearest, self._actions(state, goals, 1), WIDE
        if self._all_ground:
            return
        # Other ways to the subgoal itself; then, ring by ring, to all that those need.
        rings = [(CHEAP, False), (1, True), (CHEAP, True), (CHEAP, True), (CHEAP + 1, True)]
        for breadth, everywhere in rings if self._thorough else rings[:2]:
            literals = self._demand.met if everywhere else below(self.grounding, subgoals)
            if self._demand.deepen(literals, breadth):
                yield 2, nearest, self._actions(state, goals, 1), WIDE

    def _at_once(self, goals: list[int]) -> list[GroundAction]:
        grounding = self.grounding
        milestones = [grounding.action(schema, {}) for schema in grounding.milestones]
        grounding.table.settle()
        for goal in goals if not self._all_ground else ():
            self._survey(Course((), self.start, (), self.start), goal, [])
        actions = [*filter(None, milestones), *self._actions(self.start, goals, breadth=1)]
        if Relaxation(self.start, goals[-1:]).cost(goals[-1]) == inf:
            raise StuckError(goals)
        usable = [action for action in dict.fromkeys(actions) if action.atom not in self._banned]
        wanted = [goals[-1], *self._restorable(Survey(self.start, [], self._habits(), [], {}))]
        for budget in WHOLE:
            subproblem = Subproblem(self.start, wanted, usable, favoured=self._favoured)
            if isinstance(solution := solve(subproblem, budget, self._effort), Solution):
                return solution.new
            self._prover.attempt(goals, depth=3)
        raise StuckError(goals)

    def _actions(
        self, state: State, goals: list[int], breadth: int = 0, about: set[Term] | None = None
    ) -> list[GroundAction]:
        grounding = self.grounding
        with self._effort.timing("demand"):
            if self._all_ground:
                guards = {-literal for literal in grounding.forbidden}
                actions = dependencies(grounding, [*goals, *self._habits(), *guards])
            else:
                while True:  # new actions bring new instances of habits and rules
                    habits = self._habits()
                    guards = {-literal for literal in grounding.forbidden} if breadth else set()
                    actions = self._demand.actions(state, [*goals, *habits], breadth, guards, about)
                    if habits == self._habits():
                        break
        return actions if self._passes.dependencies else [*grounding.actions.values()]

    def _habits(self) -> list[int]:
        return [-literal for literal in self.grounding.untidy] if self._tidy else []

    def _restorable(self, survey: Survey) -> list[int]:
        """A habit that no action could keep doesn't stand in the way of the goal."""
        givers = self.grounding.givers
        habits = (habit for habit in self._habits() if survey.relaxed.cost(habit) < inf)
        return [habit for habit in habits if any(map(givers.get, leaves(self.grounding, habit)))]

    def _barred(self) -> dict[int, float]:
        """Banned actions; and milestones, which come when their stages are done."""
        names = [*self._banned, *((schema.name,) for schema in self.grounding.milestones)]
        return {action.node: inf for action in map(self.grounding.named.get, names) if action}

    def _ground_all(self) -> None:
        if not self._all_ground:
            with self._effort.timing("demand"):
                self.grounding.ground_all()
            self._all_ground = True

    def _poll(self) -> None:
        self._effort.poll()
        if len(self.grounding.actions) > MOST_ACTIONS:
            raise LimitError(f"it would take more than {MOST_ACTIONS:,} ground actions")
