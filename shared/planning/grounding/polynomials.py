"""Ground arithmetic expressions, multiplied out into sums of products.

An undefined number is NaN. So is a quotient by zero, and anything that is computed from either.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import isnan, nan, prod
from operator import add, mul, sub
from typing import NamedTuple, TypeAlias

from hearth.shared.errors import BadInputError
from hearth.shared.planning.model.formulas import Atom, Operation, Quantity

DIGITS = 9  # after the point that a comparison looks at, so that 0.1 and 0.2 make 0.3
MOST_TERMS = 1000


@dataclass(frozen=True)
class Reciprocal:
    """One divided by a polynomial whose value can change."""

    terms: tuple[tuple[tuple["Factor", ...], float], ...]


Factor: TypeAlias = Atom | Reciprocal
# The weight of each product of factors. The empty product's weight is the constant term.
Polynomial: TypeAlias = dict[tuple[Factor, ...], float]


class Comparison(NamedTuple):
    margin: Polynomial  # the comparison holds if this is at least 0
    strict: bool  # or, if strict, more than 0

    def holds(self, numbers: Mapping[Atom, float]) -> bool:
        margin = round(evaluate(self.margin, numbers), DIGITS)
        return margin > 0 if self.strict else margin >= 0


_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": add,
    "-": sub,
    "*": mul,
    "/": lambda x, y: x / y if y else nan,
    "min": lambda x, y: y if isnan(y) else min(x, y),
    "max": lambda x, y: y if isnan(y) else max(x, y),
}


def calculate(quantity: Quantity, function: Callable[[Atom], float]) -> float:
    """The value of a quantity, given the value of each function in it."""
    if not isinstance(quantity, Operation):
        return function(quantity) if isinstance(quantity, tuple) else quantity
    left, right = calculate(quantity.left, function), calculate(quantity.right, function)
    return _ARITHMETIC[quantity.operator](left, right)


def expand(quantity: Quantity, function: Callable[[Atom], Polynomial]) -> Polynomial:
    if not isinstance(quantity, Operation):
        return function(quantity) if isinstance(quantity, tuple) else {(): quantity}
    left, right = expand(quantity.left, function), expand(quantity.right, function)
    if quantity.operator in ("min", "max"):
        if atoms(left) or atoms(right):
            raise BadInputError(
                "?duration in an effect is not supported with several bounds that change"
            )
        return {(): _ARITHMETIC[quantity.operator](left[()], right[()])}
    if quantity.operator in "+-":
        sign = 1 if quantity.operator == "+" else -1
        return left | {x: left.get(x, 0.0) + sign * weight for x, weight in right.items()}
    if quantity.operator == "/":
        if any(map(isnan, right.values())):
            return {(): nan}
        if atoms(right):
            right = {(Reciprocal(tuple(right.items())),): 1.0}
        else:
            right = {(): _ARITHMETIC["/"](1, right[()])}
    if len(left) * len(right) > MOST_TERMS:
        raise BadInputError(f"an expression may multiply out to at most {MOST_TERMS:,} terms")
    product: Polynomial = {}
    for x, one in left.items():
        for y, other in right.items():
            product[x + y] = product.get(x + y, 0.0) + one * other
    return product


def evaluate(polynomial: Polynomial, numbers: Mapping[Atom, float]) -> float:
    def value(factor: Factor) -> float:
        if isinstance(factor, Reciprocal):
            return _ARITHMETIC["/"](1, evaluate(dict(factor.terms), numbers))
        return numbers.get(factor, nan)

    return sum(weight * prod(map(value, product)) for product, weight in polynomial.items())


def atoms(polynomial: Polynomial) -> list[Atom]:
    """The numbers that a polynomial reads."""
    found: list[Atom] = []
    for factor in (factor for product in polynomial for factor in product):
        found += atoms(dict(factor.terms)) if isinstance(factor, Reciprocal) else [factor]
    return list(dict.fromkeys(found))


def is_linear(polynomial: Polynomial) -> bool:
    return all(len(product) < 2 and Reciprocal not in map(type, product) for product in polynomial)
