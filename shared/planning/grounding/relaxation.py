"""What each literal would cost from some state, if no action undid anything."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from copy import copy
from heapq import heappop, heappush
from math import inf

from hearth.shared.planning.grounding.graph import GroundAction
from hearth.shared.planning.grounding.states import State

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
        self._quotas: dict[int, int] = {}  # how many more of its parts each literal needs
        self._prices: dict[int, float] = {}
        self._users: defaultdict[int, list[int]] = defaultdict(list)
        self._trace(targets, prices, only)
        self._spread()

    def repriced(self, prices: Mapping[int, float]) -> "Relaxation":
        """With other prices for some of the actions that it could use."""
        other = copy(self)
        other._prices = {**self._prices, **prices}
        other._spread()
        return other

    def cost(self, literal: int) -> float:
        if literal in self._quotas:
            return self._costs.get(literal, inf)
        return 0.0 if self._state.holds(literal) else inf

    def unreached(self) -> list[int]:
        return [literal for literal in self._quotas if literal not in self._costs]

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
    ) -> None:
        """Back from the targets to what holds."""
        grounding, holds, quotas = self._grounding, self._state.holds, self._quotas
        actions, gates, users = grounding.actions, grounding.gates, self._users
        waiting = [target for target in targets if not holds(target)]
        while waiting:
            literal = waiting.pop()
            if literal in quotas:
                continue
            if action := actions.get(literal):
                price = prices.get(literal, action.cost or SLIGHT)
                if price == inf or (only is not None and literal not in only):
                    quotas[literal] = 1
                    continue
                parts = [need for need in action.needs if not holds(need)]
                quota, self._prices[literal] = len(parts), price
            elif abs(literal) in gates and (ways := grounding.ways(literal)):
                parts = [part for part in ways[1] if not holds(part)]
                quota = ways[0] - len(ways[1]) + len(parts)
                if literal < 0 and gates[-literal].cycle:
                    quota = 1  # its other parts may rest on it, and fall with it
            else:
                quota, parts = 1, grounding.givers.get(literal, [])
            quotas[literal] = quota
            for part in parts:
                users[part].append(literal)
            waiting += parts

    def _spread(self) -> None:
        """Forwards from the actions that can be done at once, the cheapest first."""
        costs: dict[int, float] = {}
        supports: defaultdict[int, list[int]] = defaultdict(list)  # each literal's cheapest parts
        runners_up: dict[int, int] = {}
        missing, sums = self._quotas.copy(), dict.fromkeys(self._quotas, 0.0) | self._prices
        users, facts = self._users, self._grounding.facts
        ready = sorted((sums[literal], literal) for literal, quota in missing.items() if not quota)
        while ready:
            cost, literal = heappop(ready)
            costs[literal] = cost
            for user in users.get(literal, ()):
                if (left := missing[user]) > 0:
                    missing[user] = left - 1
                    supports[user].append(literal)
                    # Parts arrive cheapest first, so this one is the dearest if it is the last.
                    sums[user] += SHARED * cost if left > 1 else cost
                    if left == 1:
                        heappush(ready, (sums[user], user))
                elif cost == sums[user] and abs(user) in facts:
                    runners_up.setdefault(user, literal)
        self._costs, self._supports, self._runners_up = costs, supports, runners_up
