"""The numeric part of a ground model: comparisons, and the updates that may sway each."""

from functools import partial
from math import isnan, nan
from typing import TYPE_CHECKING

from hearth.shared.planning.grounding.facts import patterns
from hearth.shared.planning.grounding.graph import (
    FALSE,
    TRUE,
    UNKNOWN,
    Change,
    GroundAction,
    GroundUpdate,
)
from hearth.shared.planning.grounding.polynomials import (
    Comparison,
    Polynomial,
    atoms,
    evaluate,
    expand,
)
from hearth.shared.planning.model.domains import Schema, Update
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

if TYPE_CHECKING:
    from hearth.shared.planning.grounding.grounding import Grounding

COMPARISON = "comparison"  # ("comparison", n): how one stands among the facts


class Numbers:
    """To the passes a comparison is a fact, which an update that goes its way may bring about."""

    def __init__(self, grounding: "Grounding") -> None:
        self._grounding = grounding
        self._given = grounding.model.numbers
        self._fixed = grounding.domain.functions.keys() - grounding.domain.fluents
        self.initial = {x: value for x, value in self._given.items() if x[0] not in self._fixed}
        self.comparisons: dict[int, Comparison] = {}
        self.written: dict[int, Compare] = {}
        self._nodes: dict[object, int] = {}
        self._readers: dict[Atom, list[int]] = {}
        self._writers: dict[Atom, list[tuple[GroundAction, GroundUpdate, list[Change]]]] = {}

    def polynomial(self, quantity: Quantity, binding: Binding) -> Polynomial:
        def function(atom: Atom) -> Polynomial:
            atom = substitute(atom, binding)
            return {(): self._given.get(atom, nan)} if atom[0] in self._fixed else {(atom,): 1.0}

        return expand(quantity, function)

    def estimate(self, cost: Quantity, binding: Binding) -> float:
        """A cost that turns on the state is taken as at the start, and then at least as 1."""
        polynomial = self.polynomial(cost, binding)
        value = evaluate(polynomial, self.initial)
        if atoms(polynomial):
            return value if value > 1 else 1.0
        return 0.0 if value < 0 else value

    def comparison(self, compare: Compare, binding: Binding) -> int:
        margin = self.polynomial(Operation("-", compare.left, compare.right), binding)
        comparison = Comparison(margin, compare.operator == ">")
        if not atoms(margin) or any(map(isnan, margin.values())):
            return TRUE if comparison.holds({}) else FALSE
        key = comparison.strict, *margin.items()
        if key not in self._nodes:
            node = self._nodes[key] = self._grounding.fluent((COMPARISON, len(self._nodes)))
            written = renamed(compare, binding)
            assert isinstance(written, Compare)
            self.comparisons[node], self.written[node] = comparison, written
            for atom in atoms(margin):
                self._readers.setdefault(atom, []).append(node)
                for writer in self._writers.get(atom, ()):
                    self._link(node, *writer)
        return self._nodes[key]

    def writers(self, number: Atom) -> list[GroundAction]:
        return [action for action, _, _ in self._writers.get(number, ())]

    def defined(self, schema: Schema, binding: Binding) -> list[Compare]:
        """An action can't be done while its updates use a function that has no value."""
        used = (x for update in schema.updates if not update.variables for x in _used(update))
        return [Compare(">=", x, x) for x in used if substitute(x, binding) not in self._given]

    def add_updates(self, action: GroundAction) -> None:
        sways: list[Change] = []
        action.effects.append(sways)
        for update in action.schema.updates:
            binders = patterns(update.variables, update.condition) if update.variables else ()
            found = partial(self._add_update, action, update, sways)
            self._grounding.table.join(binders, action.binding, found)

    def _add_update(
        self, action: GroundAction, update: Update, sways: list[Change], binding: Binding
    ) -> None:
        condition = self._grounding.literal(update.condition, binding)
        if condition == FALSE:
            return
        sign = -1.0 if update.operator == "decrease" else 1.0
        amount = self.polynomial(Operation("*", sign, update.amount), binding)
        atom = substitute(update.atom, binding)
        ground = GroundUpdate(condition, atom, amount, update.operator == "assign")
        action.updates += (ground,)
        self._writers.setdefault(atom, []).append((action, ground, sways))
        for node in self._readers.get(atom, ()):
            self._link(node, action, ground, sways)

    def _link(
        self, node: int, action: GroundAction, update: GroundUpdate, sways: list[Change]
    ) -> None:
        margin, literals = self.comparisons[node].margin, [node, -node]
        is_linear = all(len(product) < 2 for product in margin)
        if is_linear and not (update.assigns or atoms(update.amount)):
            slope = margin[update.atom,] * update.amount[()]
            literals = [literal for literal in literals if literal * slope > 0]
        for literal in literals:
            sways.append((UNKNOWN, literal))
            self._grounding.givers.setdefault(literal, []).append(action.node)
            self._grounding.growth += 1


def _used(update: Update) -> list[Atom]:
    own = [] if update.operator == "assign" else [update.atom]
    return own + functions(update.amount)
