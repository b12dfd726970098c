"""Ground arithmetic, multiplied out. A function with no value is NaN, as is all that uses it."""

from collections.abc import Callable, Mapping
from math import nan, prod
from typing import NamedTuple, TypeAlias

from hearth.shared.errors import BadInputError
from hearth.shared.planning.model.formulas import Atom, Operation, Quantity

DIGITS = 9  # that are kept after the point, so that 0.1 and 0.2 make 0.3
MOST_TERMS = 1000

# The weight of each product of functions. The empty product's is the constant.
Polynomial: TypeAlias = dict[tuple[Atom, ...], float]


class Comparison(NamedTuple):
    margin: Polynomial  # which must be at least 0
    strict: bool  # or more than 0

    def holds(self, numbers: Mapping[Atom, float]) -> bool:
        margin = evaluate(self.margin, numbers)
        return margin > 0 if self.strict else margin >= 0


def expand(quantity: Quantity, function: Callable[[Atom], Polynomial]) -> Polynomial:
    if not isinstance(quantity, Operation):
        return function(quantity) if isinstance(quantity, tuple) else {(): quantity}
    left, right = expand(quantity.left, function), expand(quantity.right, function)
    if quantity.operator in "+-":
        sign = 1 if quantity.operator == "+" else -1
        return left | {x: left.get(x, 0.0) + sign * weight for x, weight in right.items()}
    if quantity.operator == "/":  # no divisor can change
        right = {(): 1 / right[()] if right[()] else nan}
    if len(left) * len(right) > MOST_TERMS:
        raise BadInputError(f"an expression may multiply out to at most {MOST_TERMS:,} terms")
    product: Polynomial = {}
    for x, one in left.items():
        for y, other in right.items():
            product[x + y] = product.get(x + y, 0.0) + one * other
    return product


def evaluate(polynomial: Polynomial, numbers: Mapping[Atom, float]) -> float:
    terms = (weight * prod(numbers.get(x, nan) for x in xs) for xs, weight in polynomial.items())
    return round(sum(terms), DIGITS)


def atoms(polynomial: Polynomial) -> list[Atom]:
    return list(dict.fromkeys(atom for product in polynomial for atom in product))
