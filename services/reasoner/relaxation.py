"""What each literal would cost from some state, if no action undid anything."""

from collections.abc import Collection, Iterable, Mapping
from heapq import heappop, heappush
from math import inf

from hearth.shared.model.nodes import GroundAction
from hearth.shared.model.states import State

# Conditions often share their work, so all but the dearest count for only this part of their cost.
SHARED = 0.25
SLIGHT = 0.01  # what a free action costs, so that it still comes after its conditions


class Relaxation:
    """Only what the targets lack is looked at."""

    def __init__(
        self,
        state: State,
        targets: Iterable[int],
        prices: Mapping[int, float] = {},
        only: Collection[int] | None = None,
    ) -> None:
        """`prices` replace the costs of some actions; with `only`, no others are used."""
        self._state, self._grounding = state, state.grounding
        self._costs: dict[int, float] = {}
        self._supports: dict[int, list[int]] = {}  # the cheapest parts of each literal
        self._runners_up: dict[int, int] = {}
        self._missing: dict[int, int] = {}
        self._users: dict[int, list[int]] = {}
        self._sums: dict[int, float] = {}
        self._spread(self._trace(targets, prices, only))

    def cost(self, literal: int) -> float:
        if literal in self._missing:
            return self._costs.get(literal, inf)
        return 0.0 if self._state.holds(literal) else inf

    def unreached(self) -> list[int]:
        return [literal for literal in self._missing if literal not in self._costs]

    def plan(self, literals: Iterable[int], ties: bool = False) -> list[GroundAction]:
        """The cheapest actions for some literals; with `ties`, others as cheap besides."""
        found = list(dict.fromkeys(literals))
        seen = set(found)
        for literal in found:
            parts = self._supports.get(literal, [])
            if ties and literal in self._runners_up:
                parts = [*parts, self._runners_up[literal]]
            found += (part for part in parts if part not in seen)
            seen.update(parts)
        actions = self._grounding.actions
        return [actions[each] for each in found if each in actions and each in self._costs]

    def _trace(
        self, targets: Iterable[int], prices: Mapping[int, float], only: Collection[int] | None
    ) -> list[tuple[float, int]]:
        """Back from the targets to what holds. Gives the actions that can be done at once."""
        grounding, holds, missing = self._grounding, self._state.holds, self._missing
        ready: list[tuple[float, int]] = []
        waiting = [target for target in targets if not holds(target)]
        while waiting:
            literal = waiting.pop()
            if literal in missing:
                continue
            price = 0.0
            if action := grounding.actions.get(literal):
                price = prices.get(literal, action.cost or SLIGHT)
                if price == inf or (only is not None and literal not in only):
                    missing[literal] = 1
                    continue
                parts = [need for need in action.needs if not holds(need)]
                quota = len(parts)
            elif ways := grounding.ways(literal):
                parts = [part for part in ways[1] if not holds(part)]
                quota = ways[0] - len(ways[1]) + len(parts)
                if literal < 0 and grounding.gates[-literal].cycle:
                    quota = 1  # its other parts may rest on it, and fall with it
            else:
                quota, parts = 1, grounding.givers.get(literal, [])
            missing[literal], self._sums[literal] = quota, price
            if not quota:
                heappush(ready, (price, literal))
            for part in parts:
                self._users.setdefault(part, []).append(literal)
            waiting += parts
        return ready

    def _spread(self, ready: list[tuple[float, int]]) -> None:
        costs, missing, sums, facts = self._costs, self._missing, self._sums, self._grounding.facts
        while ready:
            cost, literal = heappop(ready)
            costs[literal] = cost
            for user in self._users.get(literal, ()):
                if missing[user] > 0:
                    missing[user] -= 1
                    # Parts arrive cheapest first, so this one is the dearest if it is the last.
                    sums[user] += SHARED * cost if missing[user] else cost
                    self._supports.setdefault(user, []).append(literal)
                    if not missing[user]:
                        heappush(ready, (sums[user], user))
                elif cost == sums[user] and abs(user) in facts:
                    self._runners_up.setdefault(user, literal)
