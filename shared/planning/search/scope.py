"""What the search may use and must restore: goals in, and their operators and habits out."""

from collections.abc import Collection
from math import inf

from hearth.shared.planning.effort import Effort
from hearth.shared.planning.grounding.graph import Operator
from hearth.shared.planning.grounding.graph_queries import (
    dependencies,
    disjuncts,
    leaves,
    rule_breakers,
    sure_achievers,
)
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.formulas import AGENT, Atom, Term
from hearth.shared.planning.search.relevance import RelevanceAnalysis
from hearth.shared.planning.search.subgoals import Agenda


class Scope:
    def __init__(self, grounding: Grounding, effort: Effort) -> None:
        self.grounding, self.start = grounding, State(grounding)
        self.relevance = RelevanceAnalysis(grounding)
        self.all_ground = False
        self.banned: Collection[Atom] = ()
        self.keeps_habits = True
        self.given_up: set[int] = set()  # habits
        self.in_use: set[Term] = set()  # things whose habits wait, since a landmark needs them
        self._effort = effort

    def operators(
        self, state: State, goals: list[int], breadth: int = 0, about: set[Term] | None = None
    ) -> list[Operator]:
        """The operators that are relevant to some goals, to the habits and to keeping the rules."""
        grounding = self.grounding
        with self._effort.timing("relevance"):
            if self.all_ground:
                guards = {-literal for literal in grounding.forbidden}
                operators = dependencies(grounding, [*goals, *self.habits(), *guards])
            else:
                while True:  # new operators bring new achievers, and instances of habits and rules
                    habits = self.habits()
                    guards = {-literal for literal in grounding.forbidden} if breadth else set()
                    growth = grounding.growth
                    operators = self.relevance.operators(
                        state, [*goals, *habits], breadth, guards, about
                    )
                    if growth == grounding.growth and habits == self.habits():
                        break
        return operators if self._effort.passes.dependencies else [*grounding.operators.values()]

    def ground_all(self) -> None:
        if not self.all_ground:
            with self._effort.timing("relevance"):
                self.grounding.ground_all()
            self.all_ground = True

    def barred(self) -> dict[int, float]:
        """Infinite prices for the operators that no subproblem may use.

        Those are banned, or sure to break a rule, or milestones, which are added separately.
        """
        names = [*self.banned, *((schema.name,) for schema in self.grounding.milestones)]
        operators = [*map(self.grounding.named.get, names), *rule_breakers(self.start)]
        return {operator.node: inf for operator in operators if operator}

    def habits(self) -> list[int]:
        """The literals that say that each habit is kept."""
        breaches = self.grounding.broken_habits if self.keeps_habits else ()
        kept = (-breach for breach in breaches if -breach not in self.given_up)
        return [x for x in kept if not (self.in_use and self.in_use & self.things_in(x))]

    def restorable_habits(self, agenda: Agenda) -> list[int]:
        """The habits that some operator could restore. The others must not block the goal."""
        achievers = self.grounding.achievers
        habits = (habit for habit in self.habits() if agenda.relaxed.cost(habit) < inf)
        return [habit for habit in habits if any(map(achievers.get, leaves(self.grounding, habit)))]

    def hopeless_habits(self) -> set[int]:
        """The habits for which every restoring operator is banned, or breaks a rule outright."""
        grounding, unusable = self.grounding, set(self.barred())
        # Even a rule that is broken at the start binds once it has been mended.
        breaches = (x for each in list(grounding.forbidden) for x in disjuncts(grounding, each))
        unusable.update(each.node for x in breaches for each in sure_achievers(grounding, x))
        hopeless = set()
        for habit in self.habits():
            restorers = [
                x for y in leaves(grounding, habit) for x in grounding.achievers.get(y, ())
            ]
            if restorers and unusable.issuperset(restorers):
                hopeless.add(habit)
        return hopeless

    def things_in(self, literal: int) -> set[Term]:
        facts = (self.grounding.facts[abs(leaf)] for leaf in leaves(self.grounding, literal))
        return {x for fact in facts for x in fact[1:] if x in self.grounding.model.things} - {AGENT}
