"""Numbers along a timeline. Each is a weighted sum of the program's literals."""

from collections.abc import Sequence
from math import floor, isnan, log10, nan
from typing import TypeAlias

from hearth.shared.planning.effort import LimitError
from hearth.shared.planning.encoding.program import GroundProgram
from hearth.shared.planning.grounding.graph import FALSE, TRUE, GroundUpdate
from hearth.shared.planning.grounding.polynomials import Comparison, Polynomial
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.formulas import Atom

MOST_TERMS = 20_000  # of one sum
WEIGHT_DIGITS = 9  # clingo's weights, added up, must fit in 32 bits
FINEST = 6  # digits after the point

Sum: TypeAlias = dict[int, float]


class Tally:
    def __init__(self, program: GroundProgram, start: State) -> None:
        self._program, self._start = program, start
        self._sums: dict[Atom, Sum] = {}

    def test(self, comparison: Comparison) -> int:
        margin = self._sum(comparison.margin)
        undefined = self._program.at_least(1, [x for x, weight in margin.items() if isnan(weight)])
        margin = {x: weight for x, weight in margin.items() if not isnan(weight)}
        size = max(sum(map(abs, margin.values())), 1.0)
        scale = 10.0 ** min(WEIGHT_DIGITS - 1 - floor(log10(size)), FINEST)
        weights = {x: round(weight * scale) for x, weight in margin.items()}
        enough = self._program.weighs(int(comparison.strict), weights)
        return self._program.at_least(2, [enough, -undefined])

    def apply(self, updates: Sequence[tuple[int, GroundUpdate]]) -> list[Atom]:
        """Each happens if its literal holds, and all read the numbers as they were before."""
        amounts = [self._times({cause: 1.0}, self._sum(each.amount)) for cause, each in updates]
        for (cause, update), amount in zip(updates, amounts, strict=True):
            old = self._number(update.atom)
            kept = self._times({-cause: 1.0}, old) if update.assigns else old
            self._sums[update.atom] = _plus(kept, amount)
        return list(dict.fromkeys(update.atom for _, update in updates))

    def _number(self, atom: Atom) -> Sum:
        return self._sums.get(atom, {TRUE: self._start.numbers.get(atom, nan)})

    def _sum(self, polynomial: Polynomial) -> Sum:
        total: Sum = {}
        for product, weight in polynomial.items():
            term = {TRUE: weight}
            for atom in product:
                term = self._times(term, self._number(atom))
            total = _plus(total, term)
        return total

    def _times(self, left: Sum, right: Sum) -> Sum:
        if len(left) * len(right) > MOST_TERMS:
            raise LimitError(f"a number would turn on more than {MOST_TERMS:,} choices")
        product: Sum = {}
        for x, one in left.items():
            for y, other in right.items():
                both = y if x in (TRUE, y) else self._program.at_least(2, [x, y])
                if both != FALSE and one * other:
                    product[both] = product.get(both, 0.0) + one * other
        return product


def _plus(left: Sum, right: Sum) -> Sum:
    return left | {x: left.get(x, 0.0) + weight for x, weight in right.items()}
