"""Actions and their effects as rules of a program.

Each effect makes one new atom for its fact, chained to the last one, so there is no frame rule
for each slot. What no action here can change is a constant, and drops out.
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
    GroundAction,
    GroundUpdate,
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
        actions: Iterable[GroundAction],
        watched: Iterable[int],
        forbidden: Iterable[int],
        free: bool = False,
    ) -> None:
        """No step may make a forbidden literal true. With `free`, no fact is a constant."""
        self._free = free
        self._program, self._start, self._grounding = program, start, start.grounding
        self._effects: dict[GroundAction, list[Change]] = {action: [] for action in actions}
        self._touches = _by_fact(self._effects)
        self._reduced = {TRUE: TRUE, UNKNOWN: UNKNOWN}
        self._gates: dict[int, tuple[int, list[int]]] = {}
        self._readers: dict[int | Atom, list[int]] = {}  # of each fact, gate and number
        self._comparisons = self._grounding.numbers.comparisons
        self._changing = {update.atom for action in self._effects for update in action.updates}
        self._uncertain = False
        self._unread: list[int] = []
        self.facts: dict[int, int] = {}  # those that matter here, with their present atoms
        # Of gates: if they may hold, and under -node if they must.
        self._values: dict[int, int] = {}
        self._forbidden = [x for x in map(self._reduce, forbidden) if abs(x) != TRUE]
        numeric = (action for action in self._effects if action.updates)
        read = (x for each in numeric for x in (*each.needs, *(u.condition for u in each.updates)))
        for literal in (*watched, *read):
            self._reduce(literal)
        while self._unread:
            self._read(self._unread.pop())
        divides = self._grounding.numbers.divides  # known only now that all that is read is ground
        self._numbers = (ValueEncoding if divides else SumEncoding)(program, start)

    def value(self, literal: int) -> int:
        """Whether a literal holds now. Where that is unknown, it may."""
        undefined: list[tuple[int, int, bool]] = []
        value = self._value(self._reduce(literal), True, undefined)
        for atom, node, mood in undefined:
            quota, parts = self._gates[node]
            self._program.define(atom, quota, [self._value(x, mood, undefined) for x in parts])
        return value

    def can_change(self, literal: int) -> bool:
        return abs(self._reduce(literal)) != TRUE

    def step(self, slot: Sequence[GroundAction]) -> dict[int, GroundAction]:
        """Let one of these actions happen, or none. Gives the atom that says so of each."""
        program = self._program
        chosen: dict[int, GroundAction] = {}
        causes: dict[int, list[int]] = {}
        updates: list[tuple[int, GroundUpdate]] = []
        for action in slot:
            is_idle = not (self._effects[action] or action.updates)
            if is_idle or FALSE in (needs := [*map(self.value, action.needs)]):
                continue
            atom = program.choice([need for need in needs if need != TRUE])
            chosen[atom] = action
            for condition, made in self._effects[action]:
                cause = program.at_least(2, [atom, self.value(condition)])
                if cause != FALSE:
                    causes.setdefault(made, []).append(cause)
            for update in action.updates:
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

    def _value(self, literal: int, hopeful: bool, undefined: list[tuple[int, int, bool]]) -> int:
        if literal < 0:
            return -self._value(-literal, not hopeful, undefined)
        if literal in self.facts:
            return self.facts[literal]
        if literal <= UNKNOWN:
            return TRUE if literal == TRUE or hopeful else FALSE
        if literal in self._comparisons:
            if literal not in self._values:
                self._values[literal] = self._numbers.test(self._comparisons[literal])
            return self._values[literal]
        hopeful = hopeful or not self._uncertain
        key = literal if hopeful else -literal
        if key not in self._values:
            quota, parts = self._gates[literal]
            if self._grounding.gates[literal].cycle:  # its own value may be among its parts
                self._values[key] = self._program.atom()
                undefined.append((self._values[key], literal, hopeful))
            else:
                values = [self._value(part, hopeful, undefined) for part in parts]
                self._values[key] = self._program.at_least(quota, values)
        return self._values[key]

    def _reduce(self, literal: int) -> int:
        """A constant, or an equivalent literal over the facts that can change here."""
        node = abs(literal)
        reduced = self._reduced.get(node)
        if reduced is None:
            gate = self._grounding.gate(node)
            if gate and not gate.cycle:
                reduced = self._reduce_gate(node)
            elif node in self._comparisons:
                reduced = self._reduce_comparison(node)
            elif gate or self._free or self._is_touched(node):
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
        quota, parts = without_constants(gate.quota, map(self._reduce, gate.parts), len(gate.parts))
        self._gates[node] = quota, parts
        if len(parts) <= 1 and not gate.cycle:
            return parts[0] if parts else (TRUE if quota <= 0 else FALSE)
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

    def _is_touched(self, node: int) -> bool:
        touches = self._touches.get(node, ())
        return any(not self._start.holds(made) for _, (_, made) in touches)

    def _read(self, node: int) -> None:
        if node in self._grounding.gates:
            self._reduce_gate(node)
            return
        self.facts[node] = TRUE if self._start.holds(node) else FALSE
        for actions, (condition, made) in self._touches.get(node, ()):
            reduced = self._reduce(condition)
            for action in actions if reduced != FALSE else ():
                for need in action.needs if not self._effects[action] else ():
                    self._reduce(need)
                self._effects[action].append((reduced, made))


def _by_fact(actions: Iterable[GroundAction]) -> dict[int, list[tuple[list[GroundAction], Change]]]:
    """Each change of each fact, with the actions that share it."""
    touches = defaultdict(list)
    sharers: dict[int, list[GroundAction]] = {}
    for action in actions:
        for changes in action.effects:
            if id(changes) not in sharers:
                group = sharers[id(changes)] = []
                for change in changes:
                    touches[abs(change[1])].append((group, change))
            sharers[id(changes)].append(action)
    return touches
