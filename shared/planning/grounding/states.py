"""A state of a ground model: it evaluates literals, and gives the state after an operator."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import reduce

from hearth.shared.planning.grounding.graph import TRUE, Gate, GroundUpdate, Operator
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.polynomials import DIGITS, evaluate
from hearth.shared.planning.model.domains import Constraint
from hearth.shared.planning.model.formulas import Atom, Binding, Quantity
from hearth.shared.planning.model.models import VALUE


class _Truths(dict[int, bool]):
    """The value of each literal in one state, worked out when it is first looked up."""

    __slots__ = ("_flipped", "_grounding", "_numbers")

    def __init__(
        self, grounding: Grounding, flipped: frozenset[int], numbers: Mapping[Atom, float]
    ) -> None:
        self._grounding, self._flipped, self._numbers = grounding, flipped, numbers

    def __missing__(self, literal: int) -> bool:
        grounding, node = self._grounding, abs(literal)
        if node not in grounding.gates:
            if comparison := grounding.numbers.comparisons.get(node):
                value = comparison.holds(self._numbers)
            else:
                value = (node in grounding.initially) != (node in self._flipped)
        elif (gate := grounding.gate(node)) and gate.cycle:
            value = self._least_fixpoint(node, gate)
        else:
            value = self._fires(grounding.gates[node])
        self[node], self[-node] = value, not value
        return value == (literal > 0)

    def _fires(self, gate: Gate) -> bool:
        threshold, values = gate.threshold, map(self.__getitem__, gate.parts)
        if threshold == 1:
            return any(values)
        if threshold == len(gate.parts):
            return all(values)
        return sum(values) >= threshold

    def _least_fixpoint(self, node: int, gate: Gate) -> bool:
        """Evaluate a recursion: start with all of it false, and derive until nothing changes."""
        members = [(node, gate)]
        self[node], self[-node] = False, True
        for _, member in members:
            for part in member.parts:
                inner = self._grounding.gate(part)
                if inner and inner.cycle == gate.cycle and part not in self:
                    self[part], self[-part] = False, True
                    members.append((part, inner))
        growing = True
        while growing:
            growing = False
            for each, member in reversed(members):
                if not self[each] and self._fires(member):
                    self[each], self[-each], growing = True, False, True
        return self[node]


class State:
    def __init__(
        self,
        grounding: Grounding,
        flipped: frozenset[int] = frozenset(),
        numbers: Mapping[Atom, float] | None = None,
    ) -> None:
        self.grounding = grounding
        self.flipped = flipped  # the facts whose value differs from the initial state's
        # Those that can change.
        self.numbers = grounding.numbers.initial if numbers is None else numbers
        # Whether a literal holds. This is the planner's hottest call, so it is a plain look-up.
        self.holds: Callable[[int], bool] = _Truths(grounding, flipped, self.numbers).__getitem__
        self._successors: dict[Operator, State] = {}  # a plan is stepped through several times

    def allows(self, operator: Operator) -> bool:
        """Whether an operator's preconditions hold."""
        return all(map(self.holds, operator.preconditions))

    def gives(self, operator: Operator, literal: int) -> bool:
        """Whether one of an operator's own effects would make a literal true here."""
        return any(made == literal and self.holds(cause) for cause, made in operator.effects[0])

    def after(self, operator: Operator) -> "State":
        if operator not in self._successors:
            self._successors[operator] = self._successor(operator)
        return self._successors[operator]

    def _successor(self, operator: Operator) -> "State":
        holds, initially, flipped = self.holds, self.grounding.initially, self.flipped
        # Most deletes are of facts that are false already, so those are passed over first.
        made = {
            x
            for changes in operator.effects
            for cause, x in changes
            if (x > 0 or (-x in initially) != (-x in flipped)) and (cause == TRUE or holds(cause))
        }
        flips = [x for x in made if x > 0 and (x in initially) == (x in flipped)]
        flips += [-x for x in made if x < 0 and -x not in made]
        numbers = self._updated(operator.updates) if operator.updates else self.numbers
        return State(self.grounding, self.flipped.symmetric_difference(flips), numbers)

    def after_all(self, operators: Iterable[Operator]) -> "State":
        return reduce(State.after, operators, self)

    def accepts(self, operators: Iterable[Operator], goals: Iterable[int] = ()) -> bool:
        """Whether a sequence is applicable here, breaks no rule, and ends with the goals true."""
        state = self
        for operator in operators:
            before, state = state, state.after(operator)
            if not before.allows(operator) or before.broken_by(state):
                return False
        return all(map(state.holds, goals))

    def measure(self, quantity: Quantity, binding: Binding) -> float:
        return self.grounding.numbers.value(quantity, binding, self.numbers)

    def broken_by(self, after: "State") -> list[Constraint]:
        """The rules that a step to another state breaks. One that is broken may stay so."""
        forbidden = self.grounding.forbidden.items()
        return [
            rule for literal, rule in forbidden if after.holds(literal) and self.holds(-literal)
        ]

    def broken_habits(self) -> set[int]:
        """The literals of the habits that are broken here."""
        return set(filter(self.holds, list(self.grounding.broken_habits)))

    def difference(self, after: "State") -> tuple[list[Atom], list[Atom]]:
        """The facts that are gained, and those that are lost."""
        changed, facts = sorted(self.flipped ^ after.flipped), self.grounding.facts
        gains = [facts[node] for node in changed if after.holds(node)]
        losses = [facts[node] for node in changed if self.holds(node)]
        if after.numbers is not self.numbers:
            old, new = self._shown_numbers(), after._shown_numbers()
            gains += sorted(new - old, key=str)
            losses += sorted(old - new, key=str)
        return gains, losses

    def facts(self) -> set[Atom]:
        """Every fact that holds, with the numbers written as facts."""
        changed = map(self.grounding.facts.__getitem__, self.flipped)
        return self.grounding.table.initial.symmetric_difference(changed) | self._shown_numbers()

    def supports(self, literal: int) -> Iterator[int]:
        """The literals of facts that together explain why a literal holds here."""
        seen, waiting = {TRUE, literal}, [literal]
        for each in waiting:
            gate = self.grounding.signed_gate(each)
            if gate is None:
                if each != TRUE:
                    yield each
                continue
            true = [part for part in gate.parts if self.holds(part)]
            if not gate.cycle:  # in a recursion the first parts might depend on the literal itself
                true = true[: max(gate.threshold, 0)]
            waiting += (part for part in true if part not in seen)
            seen.update(true)

    def _shown_numbers(self) -> set[Atom]:
        return {(VALUE, *atom, f"{value:.15g}") for atom, value in self.numbers.items()}

    def _updated(self, updates: Iterable[GroundUpdate]) -> dict[Atom, float]:
        numbers = dict(self.numbers)
        for condition, atom, amount, assigns in updates:
            if self.holds(condition):
                base = 0.0 if assigns else numbers.get(atom, 0.0)  # as in VAL
                numbers[atom] = round(base + evaluate(amount, self.numbers), DIGITS + 3)
        return numbers
