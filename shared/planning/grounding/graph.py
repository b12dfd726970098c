"""The nodes of the ground graph.

A node is an integer. It stands for a fact that can change, a numeric comparison, a gate over other
nodes, or an operator. A literal is a node, or its negative for the negation.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from hearth.shared.planning.grounding.polynomials import Polynomial
from hearth.shared.planning.model.domains import Schema
from hearth.shared.planning.model.formulas import Atom, Binding, Exists, Term

TRUE, FALSE = 1, -1
UNKNOWN = 2  # may be either: what a proof leaves out, or how an update changes a comparison

Change = tuple[int, int]  # a conditional effect: if the first literal held, the second now holds


class GroundUpdate(NamedTuple):
    condition: int
    atom: Atom
    amount: Polynomial
    assigns: bool  # otherwise the amount is added


@dataclass(slots=True, eq=False)
class Gate:
    """True when at least `threshold` of its parts are. It covers and, or, exists and counting."""

    threshold: int
    parts: list[int]
    cycle: str = ""  # the recursion that it belongs to, if any
    unfold: Callable[[], object] | None = None  # finds its parts, when they are first needed
    quantifier: tuple[Exists, Binding] | None = None

    @property
    def is_conjunction(self) -> bool:
        return self.threshold == len(self.parts)


@dataclass(slots=True, eq=False)
class Operator:
    """A ground action."""

    node: int
    schema: Schema
    arguments: tuple[Term, ...]
    preconditions: list[int]
    cost: float
    # The first list is its own; others may be shared.
    effects: list[list[Change]] = field(default_factory=list)
    updates: tuple[GroundUpdate, ...] = ()

    @property
    def binding(self) -> Binding:
        return dict(zip(self.schema.parameters, self.arguments, strict=True))

    @property
    def atom(self) -> Atom:
        return self.schema.name, *self.arguments

    def changes(self) -> Iterator[Change]:
        for changes in self.effects:
            yield from changes


def without_constants(threshold: int, literals: Iterable[int], total: int) -> tuple[int, list[int]]:
    """Simplify "at least so many of these literals" by dropping TRUE and FALSE.

    Gives the new threshold and the remaining literals. If none remain, the condition holds exactly
    when the threshold is 0 or less.
    """
    spare, parts = total - threshold, []
    if threshold > 0 and spare >= 0:
        for literal in literals:
            if literal == TRUE:
                threshold -= 1
            elif literal == FALSE:
                spare -= 1
            else:
                parts.append(literal)
            if not threshold or spare < 0:
                return threshold, []
    return threshold, parts
