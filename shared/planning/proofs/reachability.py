"""Relaxed reachability under rules: which literals may ever hold, if no step breaks a rule.

It ignores deletes, as a relaxed plan does. But a fact that a rule forbids is never reached, and an
operator that is sure to make one true is never applied. That is enough to show that the milk can't
be fetched while the fridge must stay shut, and it is far cheaper than finding mutexes.
"""

from collections.abc import Callable, Iterable

from hearth.shared.planning.grounding.graph import FALSE, UNKNOWN
from hearth.shared.planning.grounding.graph_queries import disjuncts, sure_achievers
from hearth.shared.planning.grounding.grounding import Grounding


class Reachability:
    def __init__(
        self, grounding: Grounding, forbidden: Iterable[int], poll: Callable[[], None]
    ) -> None:
        """The grounding must have every operator."""
        self._grounding, self._poll = grounding, poll
        self._reached: set[int] = set()  # literals of facts that did not hold initially
        self._gates: dict[int, bool] = {}
        # A rule that may be broken at the start binds nothing.
        never = {
            x for each in forbidden if not self.may_hold(each) for x in disjuncts(grounding, each)
        }
        barred = {operator for x in never for operator in sure_achievers(grounding, x)}
        usable = [each for each in grounding.operators.values() if each not in barred]
        size = -1
        while size < len(self._reached):
            size = len(self._reached)
            self._gates.clear()
            for operator in usable:
                if all(map(self.may_hold, operator.preconditions)):
                    new = (x for x in operator.changes() if x[1] not in self._reached)
                    made = {literal for condition, literal in new if self.may_hold(condition)}
                    self._reached |= made - never

    def may_hold(self, literal: int) -> bool:
        if literal in self._gates:
            return self._gates[literal]
        if gate := self._grounding.signed_gate(literal):
            self._poll()
            self._gates[literal] = True  # within a recursion, assume the best
            self._gates[literal] = sum(map(self.may_hold, gate.parts)) >= gate.threshold
            return self._gates[literal]
        if abs(literal) <= UNKNOWN:
            return literal != FALSE
        is_initial = (abs(literal) in self._grounding.initially) == (literal > 0)
        return is_initial or literal in self._reached
