"""Finds mutexes, the pairs of literals that never hold together: h² (Haslum and Geffner 2000).

A set of literals is an integer with one bit for each.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import reduce
from operator import or_

from hearth.shared.planning.grounding.graph import FALSE, TRUE, UNKNOWN, Operator
from hearth.shared.planning.grounding.graph_queries import leaves
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.proofs.projection import OTHER

DEEPEST = 3  # a recursion is followed this deep, and beyond that anything is possible


class Mutexes:
    def __init__(
        self,
        grounding: Grounding,
        facts: Collection[int],
        forbidden: Collection[int],
        poll: Callable[[], None],
    ) -> None:
        """The grounding must have every operator. A fact outside `facts` may be true or false."""
        self._grounding, self._poll = grounding, poll
        self._literals = [TRUE, *(literal for node in facts for literal in (node, -node))]
        self._bits = {literal: 1 << place for place, literal in enumerate(self._literals)}
        effects = {operator: self._effects(operator) for operator in grounding.operators.values()}
        effects = {operator: made for operator, made in effects.items() if made}
        first = [TRUE, *(node if node in grounding.initially else -node for node in facts)]
        self._reached = self._set(first)
        # For each literal, those that may hold together with it.
        self._compatible = dict.fromkeys(self._literals, 0) | dict.fromkeys(first, self._reached)
        self._depth = 0
        self._masks: dict[int, int] = {}
        self._answers: dict[tuple[int, int], int] = {}
        # A rule that is kept initially is kept in every state.
        self.guards = [
            -literal for literal in forbidden if not self._compatible_with(literal, self._reached)
        ]
        while sum(self._apply(operator, made) for operator, made in effects.items()):
            self._answers.clear()

    def pairs(self, facts: Collection[int]) -> Iterator[tuple[int, int]]:
        """The mutexes among some facts' literals. One that never holds is paired with itself."""
        literals = [x for fact in facts for x in (fact, -fact) if x in self._bits]
        for at, one in enumerate(literals):
            if compatible := self._compatible[one]:
                yield from ((one, x) for x in literals[at:] if not compatible & self._bits[x])
            else:
                yield one, one

    def _apply(self, operator: Operator, effects: dict[int, list[int]]) -> bool:
        """Record the pairs that an operator can leave true, and say whether any is new."""
        before = self._reached
        for need in (*operator.preconditions, *self.guards, *operator.preconditions):
            if not (before := self._compatible_with(need, before)):
                return False
        is_new = False
        for condition, made in effects.items():
            if case := self._compatible_with(condition, before):
                after = self._after(case, condition, effects)
                for literal in made:
                    if after & self._bits[literal]:
                        is_new |= self._add_pairs(literal, after & ~self._bits[-literal])
        return is_new

    def _after(self, case: int, fired: int, effects: dict[int, list[int]]) -> int:
        """The literals that may hold after an operator, given that one effect condition held."""
        after, lost, added = 0, 0, 0
        known = {fired, *self._conjuncts(fired)}
        known = set(filter(self._is_definite, known))
        for condition, made in effects.items():
            parts = [condition] if condition in known else self._conjuncts(condition)
            if -condition in known or any(-part in known for part in parts):
                continue
            if self._compatible_with(condition, case):
                after |= self._set(made)
                open_parts = (part for part in parts if part not in known)
                if condition == fired or not any(
                    self._compatible_with(-part, case) for part in open_parts
                ):
                    lost |= self._set(-literal for literal in made)
                    added |= self._set(-literal for literal in made if literal > 0)
        return (case & ~lost | after) & ~added

    def _conjuncts(self, condition: int) -> list[int]:
        gate = self._grounding.signed_gate(condition)
        return gate.parts if gate and gate.is_conjunction else [condition]

    def _is_definite(self, literal: int) -> bool:
        """Whether a literal is about particular things, and so has one value wherever it occurs."""
        gate = self._grounding.gates.get(abs(literal))
        if gate and gate.quantifier:
            return OTHER not in gate.quantifier[1].values()
        if gate:
            return not gate.cycle and all(map(self._is_definite, gate.parts))
        return abs(literal) != UNKNOWN

    def _add_pairs(self, literal: int, others: int) -> bool:
        new = others & ~self._compatible[literal]
        self._compatible[literal] |= new
        self._reached |= new
        is_new = bool(new)
        while new:
            lowest = new & -new
            self._compatible[self._literals[lowest.bit_length() - 1]] |= self._bits[literal]
            new ^= lowest
        return is_new

    def _compatible_with(self, literal: int, possible: int) -> int:
        """The literals of `possible` that may hold with this one. Empty if it can't hold."""
        if literal in self._bits:
            return possible & self._compatible[literal] if possible & self._bits[literal] else 0
        if abs(literal) not in self._grounding.gates:
            return 0 if literal == FALSE else possible
        # The answer depends only on the gate's own facts, so most operators can share it.
        key = literal, possible | ~self._own_facts(abs(literal))
        if key not in self._answers:
            self._poll()
            is_recursive = bool(self._grounding.gates[abs(literal)].cycle)
            if is_recursive and self._depth == DEEPEST:
                return possible
            gate = self._grounding.signed_gate(literal)
            assert gate
            self._depth += is_recursive
            self._answers[key] = self._compatible_with_gate(gate.threshold, gate.parts, key[1])
            self._depth -= is_recursive
        return possible & self._answers[key]

    def _own_facts(self, gate: int) -> int:
        if gate not in self._masks:
            facts = (x for x in map(abs, leaves(self._grounding, gate)) if x in self._bits)
            self._masks[gate] = self._set(literal for x in facts for literal in (x, -x))
        return self._masks[gate]

    def _compatible_with_gate(self, threshold: int, parts: list[int], possible: int) -> int:
        if threshold == len(parts):
            for part in parts:
                possible = possible and self._compatible_with(part, possible)
            return possible
        if threshold <= 0:
            return possible
        cases = [case for part in parts if (case := self._compatible_with(part, possible))]
        return reduce(or_, cases) if len(cases) >= threshold else 0

    def _set(self, literals: Iterable[int]) -> int:
        return reduce(or_, map(self._bits.__getitem__, literals), 0)

    def _effects(self, operator: Operator) -> dict[int, list[int]]:
        effects: dict[int, list[int]] = {}
        for condition, made in operator.changes():
            if made in self._bits:
                effects.setdefault(condition, []).append(made)
        return effects
