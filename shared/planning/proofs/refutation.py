"""Proofs in a projection: the things to keep go in, and `ImpossibleError` is raised if one works.

There the rules may bar every way to a subgoal, or each state that meets the goal may break a rule
or contain a mutex.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import chain, filterfalse

from hearth.shared.planning.effort import Effort
from hearth.shared.planning.encoding.program import GroundProgram
from hearth.shared.planning.encoding.timeline import Timeline
from hearth.shared.planning.grounding.graph import TRUE
from hearth.shared.planning.grounding.graph_queries import (
    below,
)
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.formulas import (
    Exists,
    Term,
    signed_atoms,
)
from hearth.shared.planning.model.models import Subgoal
from hearth.shared.planning.model.plans import Rule
from hearth.shared.planning.proofs.cores import ImpossibleError, minimal
from hearth.shared.planning.proofs.mutexes import Mutexes
from hearth.shared.planning.proofs.projection import OTHER, Projection
from hearth.shared.planning.proofs.reachability import Reachability

SUBSTANCES = ":substances"  # the requirement by which a variable may stand for any word
CONFLICTS = 50_000


class Refuter:
    def __init__(self, grounding: Grounding, effort: Effort) -> None:
        self._grounding, self._model, self._effort = grounding, grounding.model, effort

    def has_unseen_substances(self) -> bool:
        """An unseen thing may hold or remove any substance, and no stand-in covers that."""
        return self._model.open_world and SUBSTANCES in self._grounding.domain.requirements

    def by_reachability(self, kept: frozenset[Term], poll: Callable[[], None]) -> None:
        """Raise `ImpossibleError` for a subgoal that is unreachable only because of the rules."""
        projection = Projection(self._model, kept, poll)
        goals = {projection.goal(each.formula): each for each in self._model.subgoals}
        breaches = dict(projection.forbidden)

        def under(rules: Collection[Rule]) -> Reachability:
            forbidden = (literal for literal, each in breaches.items() if each.rule in rules)
            return Reachability(projection, forbidden, self._effort.poll)

        rules = list(dict.fromkeys(each.rule for each in breaches.values()))
        blocked = filter(under([]).may_hold, filterfalse(under(rules).may_hold, goals))
        if lost := next(blocked, None):
            needed = minimal(rules, lambda some: not under(some).may_hold(lost))
            raise ImpossibleError([goals[lost]], needed)

    def by_contradiction(self, kept: frozenset[Term], rings: int, poll: Callable[[], None]) -> None:
        """The set of facts whose mutexes are used is widened `rings` times."""
        projection = Projection(self._model, kept, poll)
        stages = [{projection.goal(x.formula): x for x in s.subgoals} for s in self._model.stages]
        self._refute_by_rules(projection, stages)
        if self.has_unseen_substances():
            return
        for facts in _widening_facts(projection, [*chain(*stages)], rings):
            self._refute(projection, stages, facts, poll)

    def _refute_by_rules(self, projection: Projection, stages: list[dict[int, Subgoal]]) -> None:
        """A stage may break a rule just by holding, which takes no mutexes to see."""
        unbroken: dict[int, Rule] = {}
        start = State(self._grounding)
        for literal in projection.forbidden:
            constraint, binding = projection.origins[literal]
            is_exact = all(OTHER not in atom for atom, _ in signed_atoms(constraint.condition))
            if is_exact and not start.holds(self._grounding.literal(constraint.condition, binding)):
                unbroken[-literal] = constraint.rule

        def refutes(goals: Sequence[int], rules: Collection[Rule]) -> bool:
            kept = (literal for literal, rule in unbroken.items() if rule in rules)
            return self._contradict(projection, [*goals, *kept])

        rules = list(dict.fromkeys(unbroken.values()))
        for goals in stages if rules else ():
            if refutes([*goals], rules) and not refutes([*goals], []):
                core = minimal([*goals], lambda some: refutes(some, rules))
                needed = minimal(rules, partial(refutes, core))
                raise ImpossibleError([goals[goal] for goal in core], needed)

    def _refute(
        self,
        projection: Projection,
        stages: list[dict[int, Subgoal]],
        facts: Collection[int],
        poll: Callable[[], None],
    ) -> None:
        """Raise `ImpossibleError` if the mutexes among some facts rule out one of the stages."""

        def refuter(rules: Collection[Rule]) -> Callable[[Sequence[int]], bool]:
            forbidden = [x for x, each in projection.plain_rules.items() if each.rule in rules]
            mutexes = Mutexes(projection, facts, [*forbidden, *projection.trusted], poll)
            return lambda goals: self._contradict(projection, [*goals, *mutexes.guards], mutexes)

        rules = list(dict.fromkeys(each.rule for each in projection.plain_rules.values()))
        refutes = refuter(rules)
        goals = next((goals for goals in stages if refutes([*goals])), None)
        if goals is not None:
            poll = self._effort.poll  # the proof stands, so finding its core has no limit on work
            core = minimal([*goals], refutes)
            invariant = self._invariant(projection, core)
            needed = [] if invariant else minimal(rules, lambda some: refuter(some)(core))
            raise ImpossibleError([goals[goal] for goal in core], needed, invariant)

    def _invariant(self, projection: Projection, goals: list[int]) -> Rule | None:
        """An invariant of the domain that every state with these goals would break, if any."""
        invariants = [*projection.domain.invariants, *projection.axioms]
        for each in invariants if not self._contradict(projection, goals) else ():
            kept = -projection.literal(Exists(each.variables, each.condition), {})
            if self._contradict(projection, [*goals, kept]):
                return each.rule
        return None

    def _contradict(
        self, projection: Projection, literals: Sequence[int], mutexes: Mutexes | None = None
    ) -> bool:
        """Whether clingo shows that no state has all these literals and none of the mutexes."""
        program = GroundProgram(self._effort)
        timeline = Timeline(program, State(projection), [], literals, [], free=True)
        for node in list(timeline.facts):
            timeline.set(node, program.choice())
        for pair in mutexes.pairs(timeline.facts) if mutexes else ():
            program.forbid([timeline.value(literal) for literal in pair])
        wanted = [timeline.value(literal) for literal in literals]
        return program.solve(wanted, [], CONFLICTS) is None and program.exhausted


def _widening_facts(projection: Projection, goals: list[int], rings: int) -> Iterator[list[int]]:
    """Ever larger sets of facts: those of the goals and rules, their preconditions, and so on."""
    roots, wanted = (
        [*goals, *projection.plain_rules, *projection.trusted],
        set(below(projection, goals)),
    )
    known: list[int] = []
    for _ in range(rings):
        facts = [
            x for x in dict.fromkeys(map(abs, below(projection, roots))) if x in projection.facts
        ]
        if known and len(facts) == len(known):
            return
        yield (known := facts)
        needs: list[int] = []
        for operator in projection.operators.values():
            changes = operator.effects[0]
            roots += (cause for cause, made in changes if made in wanted or -made in wanted)
            if any(cause == TRUE and made in wanted for cause, made in changes):
                needs += operator.preconditions
            elif any(made in wanted for _, made in changes):
                roots += (need for need in operator.preconditions if abs(need) in projection.facts)
        roots += needs
        for need in needs:  # follow only conjunctions, whose parts are all necessary
            gate = projection.signed_gate(need)
            needs += gate.parts if gate and gate.is_conjunction and need not in wanted else ()
            wanted.add(need)
