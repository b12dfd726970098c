"""Encodes a sequence of steps as rules: at each step, the solver chooses at most one operator.

A fact gets a new atom only at a step that can change it, so there are no frame rules for the other
steps. A fact that none of the operators changes is a constant, and drops out.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from hearth.shared.planning.encoding.numbers import SumEncoding, ValueEncoding
from hearth.shared.planning.encoding.program import GroundProgram
from hearth.shared.planning.grounding.graph import (
    FALSE,
    TRUE,
    UNKNOWN,
    Change,
    GroundUpdate,
    Operator,
    without_constants,
)
from hearth.shared.planning.grounding.polynomials import atoms
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.formulas import Atom


class Timeline:
    def __init__(
        self,
        program: GroundProgram,
        start: State,
        operators: Iterable[Operator],
        watched: Iterable[int],
        forbidden: Iterable[int],
        free: bool = False,
    ) -> None:
        """Only the `watched` and `forbidden` literals, and what they depend on, are encoded.

        No step may make a forbidden literal true. With `free`, no fact is taken to be constant.
        """
        self._free = free
        self._program, self._start, self._grounding = program, start, start.grounding
        self._effects: dict[Operator, list[Change]] = {operator: [] for operator in operators}
        self._changes = _by_fact(self._effects)
        self._reduced = {TRUE: TRUE, UNKNOWN: UNKNOWN}
        self._gates: dict[int, tuple[int, list[int]]] = {}
        # The gates that read each fact, gate and number.
        self._readers: dict[int | Atom, list[int]] = {}
        self._comparisons = self._grounding.numbers.comparisons
        self._changing = {update.atom for operator in self._effects for update in operator.updates}
        self._uncertain = False
        self._unread: list[int] = []
        self.facts: dict[int, int] = {}  # the facts that are encoded, each with its latest atom
        # For each gate, the literal that it may hold, and under -node that it must.
        self._values: dict[int, int] = {}
        self._forbidden = [x for x in map(self._reduce, forbidden) if abs(x) != TRUE]
        numeric = (operator for operator in self._effects if operator.updates)
        read = (
            x
            for each in numeric
            for x in (*each.preconditions, *(u.condition for u in each.updates))
        )
        for literal in (*watched, *read):
            self._reduce(literal)
        while self._unread:
            self._read(self._unread.pop())
        divides = self._grounding.numbers.divides  # known only now that all that is read is ground
        self._numbers = (ValueEncoding if divides else SumEncoding)(program, start)

    def value(self, literal: int) -> int:
        """The program's literal for a ground literal after the steps so far.

        A literal that depends on UNKNOWN counts as true if it could be.
        """
        recursive: list[tuple[int, int, bool]] = []
        value = self._value(self._reduce(literal), True, recursive)
        for atom, node, is_optimistic in recursive:
            threshold, parts = self._gates[node]
            self._program.define(
                atom, threshold, [self._value(x, is_optimistic, recursive) for x in parts]
            )
        return value

    def can_change(self, literal: int) -> bool:
        return abs(self._reduce(literal)) != TRUE

    def step(self, slot: Sequence[Operator]) -> dict[int, Operator]:
        """Add a step at which at most one of these operators happens. Gives each one's atom."""
        program = self._program
        chosen: dict[int, Operator] = {}
        causes: dict[int, list[int]] = {}
        updates: list[tuple[int, GroundUpdate]] = []
        for operator in slot:
            is_idle = not (self._effects[operator] or operator.updates)
            if is_idle or FALSE in (needs := [*map(self.value, operator.preconditions)]):
                continue
            atom = program.choice([need for need in needs if need != TRUE])
            chosen[atom] = operator
            for condition, made in self._effects[operator]:
                cause = program.at_least(2, [atom, self.value(condition)])
                if cause != FALSE:
                    causes.setdefault(made, []).append(cause)
            for update in operator.updates:
                updates.append((program.at_least(2, [atom, self.value(update.condition)]), update))
        program.at_most_one([*chosen])
        before = [self.value(literal) for literal in self._forbidden] if chosen else []
        for node in dict.fromkeys(map(abs, causes)):
            self._update(node, causes.get(node, []), causes.get(-node, []))
        for number in self._numbers.apply(updates) if updates else ():
            self._forget_readers(number)
        for literal, was in zip(self._forbidden, before, strict=False):
            now = self.value(literal)
            if now not in (was, FALSE) and was != TRUE:
                program.forbid([now, -was])
        return chosen

    def set(self, node: int, atom: int) -> None:
        self.facts[node] = atom
        self._forget_readers(node)

    def _forget_readers(self, changed: int | Atom) -> None:
        stale = list(self._readers.get(changed, ()))
        for gate in stale:
            known = self._values.pop(gate, None), self._values.pop(-gate, None)
            if known != (None, None):
                stale += self._readers.get(gate, ())

    def _update(self, node: int, gains: list[int], losses: list[int]) -> None:
        program, old = self._program, self.facts[node]
        if (old == TRUE and not losses) or (old == FALSE and not gains):
            return
        if old == FALSE:
            new = program.at_least(1, gains)
        elif old == TRUE:
            new = program.at_least(1, [-program.at_least(1, losses), *gains])
        else:
            new = program.atom()
            program.rule(new, [old, *(-loss for loss in losses)])
            for gain in gains:
                program.rule(new, [gain])
        self.set(node, new)

    def _value(self, literal: int, optimistic: bool, recursive: list[tuple[int, int, bool]]) -> int:
        if literal < 0:
            return -self._value(-literal, not optimistic, recursive)
        if literal in self.facts:
            return self.facts[literal]
        if literal <= UNKNOWN:
            return TRUE if literal == TRUE or optimistic else FALSE
        if literal in self._comparisons:
            if literal not in self._values:
                self._values[literal] = self._numbers.test(self._comparisons[literal])
            return self._values[literal]
        optimistic = optimistic or not self._uncertain
        key = literal if optimistic else -literal
        if key not in self._values:
            threshold, parts = self._gates[literal]
            if self._grounding.gates[literal].cycle:
                # It is recursive, so it needs an atom before its parts are encoded.
                self._values[key] = self._program.atom()
                recursive.append((self._values[key], literal, optimistic))
            else:
                values = [self._value(part, optimistic, recursive) for part in parts]
                self._values[key] = self._program.at_least(threshold, values)
        return self._values[key]

    def _reduce(self, literal: int) -> int:
        """Simplify a literal to a constant, or to one over the facts that can change here."""
        node = abs(literal)
        reduced = self._reduced.get(node)
        if reduced is None:
            gate = self._grounding.gate(node)
            if gate and not gate.cycle:
                reduced = self._reduce_gate(node)
            elif node in self._comparisons:
                reduced = self._reduce_comparison(node)
            elif gate or self._free or self._may_change(node):
                reduced = node
                self._unread.append(node)
            else:
                reduced = TRUE if self._start.holds(node) else FALSE
            self._reduced[node] = reduced
        elif reduced == UNKNOWN:
            self._uncertain = True
        return reduced if literal > 0 else -reduced

    def _reduce_gate(self, node: int) -> int:
        gate = self._grounding.gates[node]
        threshold, parts = without_constants(
            gate.threshold, map(self._reduce, gate.parts), len(gate.parts)
        )
        self._gates[node] = threshold, parts
        if len(parts) <= 1 and not gate.cycle:
            return parts[0] if parts else (TRUE if threshold <= 0 else FALSE)
        for part in parts:
            self._readers.setdefault(abs(part), []).append(node)
        return node

    def _reduce_comparison(self, node: int) -> int:
        numbers = self._changing.intersection(atoms(self._comparisons[node].margin))
        for number in numbers:
            self._readers.setdefault(number, []).append(node)
        if numbers:
            return node
        return TRUE if self._start.holds(node) else FALSE

    def _may_change(self, node: int) -> bool:
        changes_of = self._changes.get(node, ())
        return any(not self._start.holds(made) for _, (_, made) in changes_of)

    def _read(self, node: int) -> None:
        if node in self._grounding.gates:
            self._reduce_gate(node)
            return
        self.facts[node] = TRUE if self._start.holds(node) else FALSE
        for operators, (condition, made) in self._changes.get(node, ()):
            reduced = self._reduce(condition)
            for operator in operators if reduced != FALSE else ():
                for need in operator.preconditions if not self._effects[operator] else ():
                    self._reduce(need)
                self._effects[operator].append((reduced, made))


def _by_fact(operators: Iterable[Operator]) -> dict[int, list[tuple[list[Operator], Change]]]:
    """For each fact, its changes, each with the operators that share it."""
    changes_of = defaultdict(list)
    sharers: dict[int, list[Operator]] = {}
    for operator in operators:
        for changes in operator.effects:
            if id(changes) not in sharers:
                group = sharers[id(changes)] = []
                for change in changes:
                    changes_of[abs(change[1])].append((group, change))
            sharers[id(changes)].append(operator)
    return changes_of
