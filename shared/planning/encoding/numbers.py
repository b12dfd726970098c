"""Encodes numeric fluents as rules of a program, in one of two ways.

Usually a number is a weighted sum of literals: an increase by 3 that happens if literal `a` holds
adds the term `3 * a`, and a comparison is one weight rule. A sum can't be divided by, so a model
that divides by a changing number has one literal for each value that a number can take.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from math import floor, isnan, log10, prod
from typing import TypeAlias

from hearth.shared.planning.effort import LimitError
from hearth.shared.planning.encoding.program import GroundProgram
from hearth.shared.planning.grounding.graph import FALSE, TRUE, GroundUpdate
from hearth.shared.planning.grounding.polynomials import (
    DIGITS,
    Comparison,
    Factor,
    Polynomial,
    Reciprocal,
    atoms,
    evaluate,
)
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.formulas import Atom

MOST_TERMS = 20_000  # of one sum
WEIGHT_DIGITS = 9  # clingo's weights, added up, must fit in 32 bits
FINEST = 6  # digits after the point

Sum: TypeAlias = dict[int, float]  # the weight of each literal


class TooManyTermsError(LimitError):
    pass


class SumEncoding:
    def __init__(self, program: GroundProgram, start: State) -> None:
        self._program, self._start = program, start
        self._sums: dict[Atom, Sum] = {}
        self._defined: dict[Atom, int] = {}  # for each number, the literal that it has a value

    def test(self, comparison: Comparison) -> int:
        """A literal that holds if the comparison does, after the updates so far."""
        margin, parts = self._sum(comparison.margin)
        size = max(sum(map(abs, margin.values())), 1.0)
        scale = 10.0 ** min(WEIGHT_DIGITS - 1 - floor(log10(size)), FINEST)
        weights = {x: round(weight * scale) for x, weight in margin.items()}
        parts.append(self._program.weight_rule(int(comparison.strict), weights))
        return self._program.at_least(len(parts), parts)

    def apply(self, updates: Sequence[tuple[int, GroundUpdate]]) -> list[Atom]:
        """Apply each update if its literal holds, and give the numbers that may have changed.

        Every amount is computed from the numbers as they were before any of these updates.
        """
        amounts = [self._times({cause: 1.0}, self._sum(each.amount)[0]) for cause, each in updates]
        for (cause, update), amount in zip(updates, amounts, strict=True):
            old, had_value = self._factor(update.atom)
            kept = self._times({-cause: 1.0}, old) if update.assigns else old
            self._sums[update.atom] = _plus(kept, amount)
            self._defined[update.atom] = self._program.at_least(1, [had_value, cause])
        return list(dict.fromkeys(update.atom for _, update in updates))

    def _sum(self, polynomial: Polynomial) -> tuple[Sum, list[int]]:
        """A polynomial's value, and the literals that must hold for it to have one."""
        total: Sum = {}
        conditions = []
        for factors, weight in polynomial.items():
            term = {TRUE: weight}
            for value, has_value in map(self._factor, factors):
                term = self._times(term, value)
                conditions.append(has_value)
            total = _plus(total, term)
        return total, conditions

    def _factor(self, factor: Factor) -> tuple[Sum, int]:
        """A number's value, and the literal that it has one."""
        assert not isinstance(factor, Reciprocal)
        initial = self._start.numbers.get(factor)
        value = self._sums.get(factor, {TRUE: initial or 0.0})
        return value, self._defined.get(factor, FALSE if initial is None else TRUE)

    def _times(self, left: Sum, right: Sum) -> Sum:
        _check_size(len(left) * len(right))
        result: Sum = {}
        for x, one in left.items():
            for y, other in right.items():
                both = y if x in (TRUE, y) else self._program.at_least(2, [x, y])
                if both != FALSE and one * other:
                    result[both] = result.get(both, 0.0) + one * other
        return result


class ValueEncoding:
    """It has the same two methods as `SumEncoding`."""

    def __init__(self, program: GroundProgram, start: State) -> None:
        self._program, self._start = program, start
        self._values: dict[Atom, dict[float | None, int]] = {}  # None stands for undefined

    def test(self, comparison: Comparison) -> int:
        cases = self._cases(atoms(comparison.margin))
        return self._program.at_least(
            1, [case for numbers, case in cases if comparison.holds(numbers)]
        )

    def apply(self, updates: Sequence[tuple[int, GroundUpdate]]) -> list[Atom]:
        at_least = self._program.at_least
        amounts = [
            [
                (evaluate(each.amount, numbers), case)
                for numbers, case in self._cases(atoms(each.amount))
            ]
            for _, each in updates
        ]
        for (cause, update), amount in zip(updates, amounts, strict=True):
            old = self._number(update.atom)
            ways = {value: [at_least(2, [-cause, case])] for value, case in old.items()}
            bases: dict[float | None, int] = {0.0: TRUE} if update.assigns else old
            _check_size(len(bases) * len(amount))
            for (base, before), (change, case) in product(bases.items(), amount):
                if not isnan(change):  # or else the operator is not applicable
                    value = round((base or 0.0) + change, DIGITS + 3)
                    ways.setdefault(value, []).append(at_least(3, [cause, before, case]))
            cases = {value: at_least(1, each) for value, each in ways.items()}
            self._values[update.atom] = {x: case for x, case in cases.items() if case != FALSE}
        return list(dict.fromkeys(update.atom for _, update in updates))

    def _number(self, atom: Atom) -> dict[float | None, int]:
        return self._values.get(atom, {self._start.numbers.get(atom): TRUE})

    def _cases(self, numbers: Sequence[Atom]) -> Iterator[tuple[dict[Atom, float], int]]:
        """Each combination of values of some numbers, with the literal that they have those."""
        ranges = [self._number(atom).items() for atom in numbers]
        _check_size(prod(map(len, ranges)))
        for chosen in product(*ranges):
            pairs = zip(numbers, chosen, strict=True)
            values = {atom: value for atom, (value, _) in pairs if value is not None}
            yield values, self._program.at_least(len(chosen), [case for _, case in chosen])


def _plus(left: Sum, right: Sum) -> Sum:
    return left | {x: left.get(x, 0.0) + weight for x, weight in right.items()}


def _check_size(terms: int) -> None:
    if terms > MOST_TERMS:
        raise TooManyTermsError(f"a number would depend on more than {MOST_TERMS:,} choices")
