"""The parts of a ground model.

A node is a number: a fact that can change, a comparison of numbers, a gate over other nodes, or an
action. A literal is a node or its negative.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from hearth.shared.planning.grounding.polynomials import Polynomial
from hearth.shared.planning.model.domains import Schema
from hearth.shared.planning.model.formulas import Atom, Binding, Exists, Term

TRUE, FALSE = 1, -1
UNKNOWN = 2  # of what a proof leaves out, and of whether an update changes a comparison

Change = tuple[int, int]  # if this literal held before, that one holds after


class GroundUpdate(NamedTuple):
    condition: int
    atom: Atom
    amount: Polynomial
    assigns: bool  # or else it adds


@dataclass(slots=True, eq=False)
class Gate:
    """True when at least `quota` of its parts are."""

    quota: int
    parts: list[int]
    cycle: str = ""  # names the recursion that it may be part of
    unfold: Callable[[], object] | None = None  # finds its parts, when they are first needed
    quantifier: tuple[Exists, Binding] | None = None


@dataclass(slots=True, eq=False)
class GroundAction:
    node: int
    schema: Schema
    arguments: tuple[Term, ...]
    needs: list[int]
    cost: float
    effects: list[list[Change]] = field(default_factory=list)  # some are shared with others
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


def without_constants(quota: int, literals: Iterable[int], total: int) -> tuple[int, list[int]]:
    """What is left of `so many of these`. With nothing left, it holds if the quota is 0 or less."""
    spare, parts = total - quota, []
    if quota > 0 and spare >= 0:
        for literal in literals:
            if literal == TRUE:
                quota -= 1
            elif literal == FALSE:
                spare -= 1
            else:
                parts.append(literal)
            if not quota or spare < 0:
                return quota, []
    return quota, parts
