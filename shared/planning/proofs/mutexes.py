"""Which two literals can never hold together: the h² analysis of Haslum and Geffner (2000).

A set of literals is a number, with a bit for each.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import reduce
from operator import or_

from hearth.shared.planning.grounding.dependencies import leaves
from hearth.shared.planning.grounding.graph import FALSE, TRUE, UNKNOWN, GroundAction
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.proofs.projection import OTHER

DEEPEST = 3  # gates into a recursion, past which nothing is ruled out


class Mutexes:
    def __init__(
        self,
        grounding: Grounding,
        facts: Collection[int],
        forbidden: Collection[int],
        poll: Callable[[], None],
    ) -> None:
        """The grounding must have every action. Any fact but these may be true or false."""
        self._grounding, self._poll = grounding, poll
        self._literals = [TRUE, *(literal for node in facts for literal in (node, -node))]
        self._bits = {literal: 1 << place for place, literal in enumerate(self._literals)}
        effects = {action: self._effects(action) for action in grounding.actions.values()}
        effects = {action: made for action, made in effects.items() if made}
        first = [TRUE, *(node if node in grounding.initially else -node for node in facts)]
        self._reached = self._set(first)
        # The literals that each may hold beside.
        self._company = dict.fromkeys(self._literals, 0) | dict.fromkeys(first, self._reached)
        self._depth = 0
        self._masks: dict[int, int] = {}
        self._answers: dict[tuple[int, int], int] = {}
        # What is forbidden, and not so at first, is never so.
        self.guards = [-literal for literal in forbidden if not self._given(literal, self._reached)]
        while sum(self._apply(action, made) for action, made in effects.items()):
            self._answers.clear()

    def pairs(self, facts: Collection[int]) -> Iterator[tuple[int, int]]:
        """Those among these facts' literals. One that can never hold is paired with itself."""
        literals = [x for fact in facts for x in (fact, -fact) if x in self._bits]
        for at, one in enumerate(literals):
            if company := self._company[one]:
                yield from ((one, x) for x in literals[at:] if not company & self._bits[x])
            else:
                yield one, one

    def _apply(self, action: GroundAction, effects: dict[int, list[int]]) -> bool:
        """Note the pairs that an action can leave true, and say whether any is new."""
        before = self._reached
        for need in (*action.needs, *self.guards, *action.needs):
            if not (before := self._given(need, before)):
                return False
        news = False
        for condition, made in effects.items():
            if case := self._given(condition, before):
                after = self._after(case, condition, effects)
                for literal in made:
                    if after & self._bits[literal]:
                        news |= self._join(literal, after & ~self._bits[-literal])
        return news

    def _after(self, case: int, fired: int, effects: dict[int, list[int]]) -> int:
        """All that may hold after an action, where one of its conditions is known to have held."""
        after, lost, added = 0, 0, 0
        known = {fired, *self._conjuncts(fired)}
        known = set(filter(self._is_definite, known))
        for condition, made in effects.items():
            parts = [condition] if condition in known else self._conjuncts(condition)
            if -condition in known or any(-part in known for part in parts):
                continue
            if self._given(condition, case):
                after |= self._set(made)
                open_parts = (part for part in parts if part not in known)
                if condition == fired or not any(self._given(-part, case) for part in open_parts):
                    lost |= self._set(-literal for literal in made)
                    added |= self._set(-literal for literal in made if literal > 0)
        return (case & ~lost | after) & ~added

    def _conjuncts(self, condition: int) -> list[int]:
        ways = self._grounding.ways(condition)
        return ways[1] if ways and ways[0] == len(ways[1]) else [condition]

    def _is_definite(self, literal: int) -> bool:
        """It is about particular things, so it has one value wherever it stands."""
        gate = self._grounding.gates.get(abs(literal))
        if gate and gate.quantifier:
            return OTHER not in gate.quantifier[1].values()
        if gate:
            return not gate.cycle and all(map(self._is_definite, gate.parts))
        return abs(literal) != UNKNOWN

    def _join(self, literal: int, others: int) -> bool:
        new = others & ~self._company[literal]
        self._company[literal] |= new
        self._reached |= new
        news = bool(new)
        while new:
            lowest = new & -new
            self._company[self._literals[lowest.bit_length() - 1]] |= self._bits[literal]
            new ^= lowest
        return news

    def _given(self, literal: int, possible: int) -> int:
        """Of some literals, those that may hold if this one does. None if it can't."""
        if literal in self._bits:
            return possible & self._company[literal] if possible & self._bits[literal] else 0
        if abs(literal) not in self._grounding.gates:
            return 0 if literal == FALSE else possible
        # The answer turns only on the gate's own facts, so most actions can share it.
        key = literal, possible | ~self._own_facts(abs(literal))
        if key not in self._answers:
            self._poll()
            is_recursive = bool(self._grounding.gates[abs(literal)].cycle)
            if is_recursive and self._depth == DEEPEST:
                return possible
            ways = self._grounding.ways(literal)
            assert ways
            self._depth += is_recursive
            self._answers[key] = self._given_so_many(*ways, key[1])
            self._depth -= is_recursive
        return possible & self._answers[key]

    def _own_facts(self, gate: int) -> int:
        if gate not in self._masks:
            facts = (x for x in map(abs, leaves(self._grounding, gate)) if x in self._bits)
            self._masks[gate] = self._set(literal for x in facts for literal in (x, -x))
        return self._masks[gate]

    def _given_so_many(self, quota: int, parts: list[int], possible: int) -> int:
        if quota == len(parts):
            for part in parts:
                possible = possible and self._given(part, possible)
            return possible
        if quota <= 0:
            return possible
        cases = [case for part in parts if (case := self._given(part, possible))]
        return reduce(or_, cases) if len(cases) >= quota else 0

    def _set(self, literals: Iterable[int]) -> int:
        return reduce(or_, map(self._bits.__getitem__, literals), 0)

    def _effects(self, action: GroundAction) -> dict[int, list[int]]:
        effects: dict[int, list[int]] = {}
        for condition, made in action.changes():
            if made in self._bits:
                effects.setdefault(condition, []).append(made)
        return effects
