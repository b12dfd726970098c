"""Reaches a goal a few subgoals at a time: a goal and a plan so far in, and a longer plan out.

Relevance analysis grounds some operators, the agenda picks the subgoals and their things, and
clingo solves that subproblem. When one fails, ever wider ones are tried, with proofs between them.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import permutations, product
from math import inf

from hearth.shared.planning.effort import Effort
from hearth.shared.planning.grounding.graph import Operator
from hearth.shared.planning.grounding.graph_queries import (
    below,
    defusals,
    disjuncts,
    split,
)
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.formulas import Atom
from hearth.shared.planning.model.plans import Rule
from hearth.shared.planning.proofs.prover import Prover
from hearth.shared.planning.search.landmarks import landmarks
from hearth.shared.planning.search.prefix import Prefix
from hearth.shared.planning.search.relevance import BREADTHS, CHEAP, MODEST
from hearth.shared.planning.search.scope import Scope
from hearth.shared.planning.search.subgoals import UNDOING, Agenda
from hearth.shared.planning.search.subproblems import Budget, Failure, Solution, Subproblem, solve

NARROW = Budget(sweeps=6, conflicts=400)
WIDE = Budget(sweeps=12, conflicts=2_000)
MOST_RELEVANT = 64  # with more operators, a solve costs more than widening does
TRIES_ROUND_A_RULE = 3  # of the widest subproblems
SMALL_WORLD = 50  # things; with more, the widest searches for a way round a rule take minutes


class Width(Enum):
    """How much a subproblem takes in. Each is tried if the one before has failed."""

    FOCUSED = auto()  # the operators over the things of the relaxed plan
    RELEVANT = auto()  # all that are relevant, which takes no more grounding
    WIDER = auto()  # more operators over those things
    SINGLE = auto()  # the same, for the nearest subgoal alone
    WIDEST = auto()  # and more things each time


class StuckError(Exception):
    """The approach in hand found no plan for these goals. A wider one may."""

    def __init__(self, goals: Sequence[int], rule: Rule | None = None) -> None:
        self.goals = goals
        self.rule = rule  # one that is in the way, where a wider approach would be too slow


class DeadEndError(Exception):
    """After this step, the `lost` subgoals have no relaxed plan."""

    def __init__(self, step: Operator, lost: Sequence[int]) -> None:
        self.step, self.lost = step, lost


class SerialSearch:
    def __init__(
        self,
        scope: Scope,
        prover: Prover,
        effort: Effort,
        favoured: Collection[Atom],
        thorough: bool,
    ) -> None:
        """Unless `thorough`, the costly widenings are skipped."""
        self.grounding, self.start = scope.grounding, scope.start
        self.avoids_dead_ends = False  # whether `DeadEndError` is raised for a step that led to one
        self.losses: Counter[int] = Counter()  # how many dead ends each subgoal was lost in
        self._scope, self._prover, self._effort = scope, prover, effort
        self._favoured, self._thorough = favoured, thorough
        self._failures = 0
        self._is_split = False  # the latest part reached only one of the subgoals chosen for it
        self._narrow_wins = 0  # successes of the narrowest width, less its failures
        self._regressed: set[Operator] = set()
        self._landmarks: set[tuple[int, ...]] = set()  # the sets of them that have been tried

    def reach(self, goal: int, prefix: Prefix) -> Prefix:
        """Extend a plan until the goal holds. A subgoal that came too early is taken back."""
        pairs = permutations(split(self.grounding, goal) if self.losses else (), 2)
        orderings = {(x, y) for x, y in pairs if self.losses[x] > self.losses[y]}
        before, latest = prefix, list[int]()
        while not all(map(prefix.state.holds, [goal, *self._scope.habits()])):
            operators, agenda = self.agenda(prefix, goal, latest)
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
                if all(map(prefix.state.holds, [goal, *self._scope.restorable_habits(agenda)])):
                    break
                latest = agenda.next_subgoals(orderings)
            if nearer := self._reach_landmarks(prefix, agenda, agenda.nearest(latest, orderings)):
                before, prefix, latest = nearer, nearer, []
                continue
            if operators is None:
                operators = self._scope.operators(prefix.state, agenda.needs(latest))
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
        in_use = self._scope.in_use
        self._scope.in_use = in_use.union(*map(self._scope.things_in, lacking))
        try:
            return self._reach_if_easy(parts, prefix)
        finally:
            self._scope.in_use = in_use

    def _check_for_dead_end(self, prefix: Prefix, lost: list[int]) -> None:
        if self.avoids_dead_ends and lost and (step := prefix.fatal_step(lost)):
            raise DeadEndError(step, lost)

    def _survey(self, prefix: Prefix, goal: int, latest: list[int]) -> Agenda:
        with self._effort.timing("subgoals"):
            subgoals, habits = split(self.grounding, goal), self._scope.habits()
            barred = self._scope.barred()
            return Agenda(prefix.state, subgoals, habits, latest, barred, prefix.latest)

    def agenda(
        self, prefix: Prefix, goal: int, latest: list[int]
    ) -> tuple[list[Operator] | None, Agenda]:
        """The relevant operators and the agenda, widened until each subgoal has a relaxed plan.

        What a goal needs changes little from one part to the next. So if the operators that are
        ground already will do, the goal is not regressed again, and None stands for its operators.
        """
        state, breadth = prefix.state, MODEST
        agenda = self._survey(prefix, goal, latest) if latest else None
        if agenda and agenda.is_straightforward():
            return None, agenda
        # Wide groundings are tried only where no earlier subgoal could be taken back instead.
        # After a dead end they always are, and more of them before a subgoal counts as lost.
        is_deep = self._thorough and bool(self.losses or not latest)
        conclusive = CHEAP + 1 if self.losses else CHEAP
        while True:
            growth = self.grounding.growth
            operators = self._scope.operators(state, [goal])
            if not agenda or growth != self.grounding.growth:
                agenda = self._survey(prefix, goal, latest)
            lost = agenda.out_of_reach()
            untidy = any(agenda.relaxed.cost(habit) == inf for habit in self._scope.habits())
            if self._scope.all_ground or not (lost or untidy):
                return operators, agenda
            while not self._scope.relevance.widen(agenda.relaxed.unreached(), breadth):
                if breadth == conclusive and is_deep:
                    self._check_for_dead_end(prefix, lost)
                if breadth == len(BREADTHS) - 1 or (breadth == CHEAP and not (lost and is_deep)):
                    return operators, agenda
                if breadth >= conclusive:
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
        rule, widest_tries = None, 0
        widths = self._ever_wider(prefix.state, agenda, operators, subgoals, nearest)
        for width, goals, chosen, budget in widths:
            widest_tries += width is Width.WIDEST
            barred = self._scope.barred()
            usable = [operator for operator in chosen if operator.node not in barred]
            wanted = [*goals, *agenda.kept, *self._scope.restorable_habits(agenda), *reached]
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
                self._narrow_wins += {Width.FOCUSED: 1, Width.RELEVANT: 0}.get(width, -1)
                was_split, self._is_split = self._is_split, len(goals) < len(subgoals)
                merged = was_split and self._merged(prefix, subproblem, solution)
                return merged or prefix.extended(solution.kept, solution.new)
            if not self._effort.passes.widen:
                break
            if width is Width.FOCUSED:
                if cleared := self._clear_the_way(prefix, agenda, nearest, orderings):
                    return cleared
            elif width is Width.SINGLE and self.grounding.forbidden:
                self._prover.attempt_outright()
            elif width is Width.WIDER:
                if undoing := self._undo_some(subproblem, agenda, nearest, orderings):
                    return prefix.extended(undoing.kept, undoing.new)
                self._note_failure(subgoals)
            elif width is Width.WIDEST:
                is_too_far = solution is Failure.OUT_OF_CONFLICTS
                if is_too_far and (nearer := self._reach_preconditions(prefix, agenda, nearest)):
                    return nearer
                if hopeless := self._scope.hopeless_habits():
                    self._scope.given_up |= hopeless
                    return prefix
                self._note_failure(subgoals)
                rule = rule or self._rule_in_the_way(subproblem)
                if rule and (widest_tries >= TRIES_ROUND_A_RULE or len(usable) > MOST_RELEVANT):
                    break
        raise StuckError(subgoals, rule)

    def _rule_in_the_way(self, failed: Subproblem) -> Rule | None:
        """In a large world, the first rule that a plan would break if it could ignore them."""
        grounding, state = self.grounding, failed.state
        is_large = len(grounding.model.things) > SMALL_WORLD
        if is_large and grounding.forbidden and not grounding.domain.duratives:
            lawless = replace(failed, earlier=(), origin=None, keeps_rules=False)
            solution = solve(lawless, NARROW, self._effort)
            for step in solution.new if isinstance(solution, Solution) else ():
                before, state = state, state.after(step)
                if broken := before.broken_by(state):
                    return broken[0].rule
        return None

    def _merged(self, prefix: Prefix, solved: Subproblem, solution: Solution) -> Prefix | None:
        """Interleave the latest steps with the new ones, if that saves doing one of them twice."""
        if set(solution.kept).isdisjoint(solution.new):
            return None
        both = list(dict.fromkeys([*solution.kept, *solution.new]))
        whole = replace(solved, state=prefix.origin, operators=both, earlier=())
        merged = solve(whole, NARROW, self._effort)
        if isinstance(merged, Solution) and merged.cost < solution.cost:
            return prefix.extended((), merged.new)
        return None

    def _note_failure(self, subgoals: list[int]) -> None:
        """Try a proof after 2, 4, 8... failures."""
        self._failures += 1
        if self._failures > 1 and self._failures.bit_count() == 1:
            self._prover.attempt(subgoals, depth=int(self._thorough and self._failures > 2))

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
        if not (at_risk and nearest) or agenda.relaxed.cost(nearest[0]) >= UNDOING:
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
        settings = self._thorough, self.avoids_dead_ends
        self._thorough = self.avoids_dead_ends = False
        try:
            return self.reach(goal, prefix)
        except StuckError:
            return None
        finally:
            self._thorough, self.avoids_dead_ends = settings

    def _ever_wider(
        self,
        state: State,
        agenda: Agenda,
        operators: list[Operator],
        subgoals: list[int],
        nearest: list[int],
    ) -> Iterator[tuple[Width, list[int], list[Operator], Budget]]:
        """Ever larger subproblems: the width, subgoals, operators and budget of each."""
        with self._effort.timing("subgoals"):
            focused = agenda.focused(operators, subgoals)
        if self._narrow_wins >= 0:
            yield Width.FOCUSED, subgoals, focused, NARROW
            relevant = self._scope.operators(state, agenda.needs(subgoals))
            if len(relevant) <= MOST_RELEVANT:
                yield Width.RELEVANT, subgoals, relevant, NARROW
        things = {thing for operator in focused for thing in operator.arguments}
        wider = self._scope.operators(state, [*subgoals, *agenda.kept], MODEST, things)
        yield Width.WIDER, subgoals, agenda.focused(wider, subgoals), NARROW
        if len(wider) <= MOST_RELEVANT:
            yield Width.SINGLE, nearest, wider, NARROW
        goals = [*nearest, *agenda.kept]
        yield Width.WIDEST, nearest, self._scope.operators(state, goals, MODEST), WIDE
        if self._scope.all_ground:
            return
        # First widen for the subgoal itself, and then repeatedly for everything that is needed.
        widenings = [
            (CHEAP, False),
            (MODEST, True),
            (CHEAP, True),
            (CHEAP, True),
            (CHEAP + 1, True),
        ]
        for breadth, everywhere in widenings if self._thorough else widenings[:2]:
            literals = (
                self._scope.relevance.visited if everywhere else below(self.grounding, subgoals)
            )
            if self._scope.relevance.widen(literals, breadth):
                yield Width.WIDEST, nearest, self._scope.operators(state, goals, MODEST), WIDE
