"""The numeric part of a grounding: its comparisons, and the updates that may change each.

The rest of the planner treats a comparison as one more fact. An operator counts as an achiever of
a comparison if one of its updates moves a number in the right direction.
"""

from collections.abc import Callable, Mapping
from math import isnan, nan
from typing import NamedTuple

from hearth.shared.planning.grounding.graph import (
    FALSE,
    TRUE,
    UNKNOWN,
    Change,
    GroundUpdate,
    Operator,
)
from hearth.shared.planning.grounding.polynomials import (
    Comparison,
    Polynomial,
    Reciprocal,
    atoms,
    calculate,
    expand,
    is_linear,
)
from hearth.shared.planning.model.domains import Domain, Update
from hearth.shared.planning.model.formulas import (
    Atom,
    Binding,
    Compare,
    Operation,
    Quantity,
    functions,
    renamed,
    substitute,
)

COMPARISON = "comparison"  # ("comparison", n) is the fact that stands for the nth comparison


class _Writer(NamedTuple):
    operator: Operator
    update: GroundUpdate
    changes: list[Change]  # the operator's list of the comparisons that it may change


class Numbers:
    def __init__(
        self,
        domain: Domain,
        values: Mapping[Atom, float],
        new_node: Callable[[Atom], int],
        add_achiever: Callable[[int, int], None],
    ) -> None:
        """The two functions add a fact to the graph, and an achiever to one of its literals."""
        self._values, self._new_node, self._add_achiever = values, new_node, add_achiever
        self._static = domain.functions.keys() - domain.fluents
        self.initial = {x: value for x, value in values.items() if x[0] not in self._static}
        self.comparisons: dict[int, Comparison] = {}  # by node
        self.written: dict[int, Compare] = {}  # the same, as they were written
        self.divides = False  # something that is ground divides by a number that can change
        self._nodes: dict[object, int] = {}
        self._readers: dict[Atom, list[int]] = {}
        self._writers: dict[Atom, list[_Writer]] = {}

    def value(self, quantity: Quantity, binding: Binding, numbers: Mapping[Atom, float]) -> float:
        """A quantity's value, given the numbers that can change. It is NaN if it has none."""

        def function(atom: Atom) -> float:
            known = self._values if atom[0] in self._static else numbers
            return known.get(substitute(atom, binding), nan)

        return calculate(quantity, function)

    def estimate(self, cost: Quantity, binding: Binding) -> float:
        """A cost that depends on the state is taken at its initial value, but as at least 1."""
        value = self.value(cost, binding, self.initial)
        least = 0.0 if all(atom[0] in self._static for atom in functions(cost)) else 1.0
        return value if value > least else least

    def comparison(self, compare: Compare, binding: Binding) -> int:
        """The literal of a comparison. It is a constant if no update can change the answer."""
        margin = self._polynomial(Operation("-", compare.left, compare.right), binding)
        comparison = Comparison(margin, compare.operator == ">")
        if any(map(isnan, margin.values())):
            return FALSE
        cancels_out = is_linear(margin) and not any(
            margin[product] for product in margin if product
        )
        if cancels_out and all(atom in self.initial for atom in atoms(margin)):
            return TRUE if comparison.holds(self.initial) else FALSE
        key = comparison.strict, *margin.items()
        if key not in self._nodes:
            node = self._nodes[key] = self._new_node((COMPARISON, len(self._nodes)))
            written = renamed(compare, binding)
            assert isinstance(written, Compare)
            self.comparisons[node], self.written[node] = comparison, written
            for atom in atoms(margin):
                self._readers.setdefault(atom, []).append(node)
                for writer in self._writers.get(atom, ()):
                    self._link(node, writer)
        return self._nodes[key]

    def writers(self, number: Atom) -> list[Operator]:
        return [writer.operator for writer in self._writers.get(number, ())]

    def add_update(
        self,
        operator: Operator,
        update: Update,
        binding: Binding,
        condition: int,
        changes: list[Change],
    ) -> None:
        sign = -1.0 if update.operator == "decrease" else 1.0
        amount = self._polynomial(Operation("*", sign, update.amount), binding)
        if any(map(isnan, amount.values())):
            return  # the operator's implicit preconditions say that this update never fires
        atom = substitute(update.atom, binding)
        ground = GroundUpdate(condition, atom, amount, update.operator == "assign")
        operator.updates += (ground,)
        self._writers.setdefault(atom, []).append(writer := _Writer(operator, ground, changes))
        for node in self._readers.get(atom, ()):
            self._link(node, writer)

    def _polynomial(self, quantity: Quantity, binding: Binding) -> Polynomial:
        def function(atom: Atom) -> Polynomial:
            atom = substitute(atom, binding)
            return {(): self._values.get(atom, nan)} if atom[0] in self._static else {(atom,): 1.0}

        polynomial = expand(quantity, function)
        self.divides |= any(Reciprocal in map(type, product) for product in polynomial)
        return polynomial

    def _link(self, node: int, writer: _Writer) -> None:
        """Record that an update may make a comparison true, or false, or either."""
        margin, update, literals = self.comparisons[node].margin, writer.update, [node, -node]
        is_constant_shift = not (update.assigns or atoms(update.amount))
        if is_linear(margin) and is_constant_shift and update.atom in self.initial:
            slope = margin[update.atom,] * update.amount[()]
            literals = [literal for literal in literals if literal * slope > 0]
        for literal in literals:
            writer.changes.append((UNKNOWN, literal))
            self._add_achiever(literal, writer.operator.node)
