"""The delete relaxation: what each literal costs from a state, if nothing is ever deleted.

The costs lie between the h-max and h-add heuristics. The cheapest achievers form a relaxed plan.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from copy import copy
from heapq import heappop, heappush
from math import inf

from hearth.shared.planning.grounding.graph import Operator
from hearth.shared.planning.grounding.states import State

# Preconditions often share their work, so all but the dearest count for only this share of their
# cost.
SHARED_WORK = 0.25
LEAST_COST = 0.01  # the price of a free operator, so that it still comes after its preconditions


class Relaxation:
    """It covers only the part of the graph that the targets need and that does not hold yet."""

    def __init__(
        self,
        state: State,
        targets: Iterable[int],
        prices: Mapping[int, float] = {},
        only: Collection[int] | None = None,
    ) -> None:
        """`prices` replace the costs of some operators. With `only`, no other operator is used."""
        self._state, self._grounding = state, state.grounding
        self._thresholds: dict[int, int] = {}  # how many more of its parts each literal needs
        self._prices: dict[int, float] = {}
        self._users: defaultdict[int, list[int]] = defaultdict(list)
        self._collect(targets, prices, only)
        self._propagate_costs()

    def repriced(self, prices: Mapping[int, float]) -> "Relaxation":
        """A copy with other prices for some of its operators."""
        other = copy(self)
        other._prices = {**self._prices, **prices}
        other._propagate_costs()
        return other

    def cost(self, literal: int) -> float:
        if literal in self._thresholds:
            return self._costs.get(literal, inf)
        return 0.0 if self._state.holds(literal) else inf

    def supports(self, literal: int) -> list[int]:
        """The literals by way of which one is most cheaply reached."""
        return self._supports.get(literal, [])

    def unreached(self) -> list[int]:
        return [literal for literal in self._thresholds if literal not in self._costs]

    def plan(self, literals: Iterable[int], ties: bool = False) -> list[Operator]:
        """A relaxed plan for some literals. With `ties`, it includes equally cheap achievers."""
        found = list(dict.fromkeys(literals))
        seen = set(found)
        for literal in found:
            parts = self._supports.get(literal, [])
            if ties and literal in self._runners_up:
                parts = [*parts, self._runners_up[literal]]
            found += (part for part in parts if part not in seen)
            seen.update(parts)
        operators = self._grounding.operators
        return [operators[each] for each in found if each in operators and each in self._costs]

    def _collect(
        self, targets: Iterable[int], prices: Mapping[int, float], only: Collection[int] | None
    ) -> None:
        """Walk back from the targets to what holds, noting which literals use which."""
        grounding, holds, thresholds = self._grounding, self._state.holds, self._thresholds
        operators, gates, users = grounding.operators, grounding.gates, self._users
        waiting = [target for target in targets if not holds(target)]
        while waiting:
            literal = waiting.pop()
            if literal in thresholds:
                continue
            if operator := operators.get(literal):
                price = prices.get(literal, operator.cost or LEAST_COST)
                if price == inf or (only is not None and literal not in only):
                    thresholds[literal] = 1
                    continue
                parts = [need for need in operator.preconditions if not holds(need)]
                threshold, self._prices[literal] = len(parts), price
            elif abs(literal) in gates and (gate := grounding.signed_gate(literal)):
                parts = [part for part in gate.parts if not holds(part)]
                threshold = gate.threshold - len(gate.parts) + len(parts)
                if literal < 0 and gate.cycle:
                    threshold = 1  # its other parts may depend on it, and become false with it
            else:
                threshold, parts = 1, grounding.achievers.get(literal, [])
            thresholds[literal] = threshold
            for part in parts:
                users[part].append(literal)
            waiting += parts

    def _propagate_costs(self) -> None:
        """Dijkstra's algorithm, forwards from the operators that are applicable now."""
        costs: dict[int, float] = {}
        supports: defaultdict[int, list[int]] = defaultdict(list)  # each literal's cheapest parts
        runners_up: dict[int, int] = {}
        missing, sums = self._thresholds.copy(), dict.fromkeys(self._thresholds, 0.0) | self._prices
        users, facts = self._users, self._grounding.facts
        ready = sorted(
            (sums[literal], literal) for literal, threshold in missing.items() if not threshold
        )
        while ready:
            cost, literal = heappop(ready)
            costs[literal] = cost
            for user in users.get(literal, ()):
                if (left := missing[user]) > 0:
                    missing[user] = left - 1
                    supports[user].append(literal)
                    # Parts arrive cheapest first, so this one is the dearest if it is the last.
                    sums[user] += SHARED_WORK * cost if left > 1 else cost
                    if left == 1:
                        heappush(ready, (sums[user], user))
                elif cost == sums[user] and abs(user) in facts:
                    runners_up.setdefault(user, literal)
        self._costs, self._supports, self._runners_up = costs, supports, runners_up
