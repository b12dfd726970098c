"""What a proof gives: the fewest subgoals and rules that can't be met together."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from hearth.shared.planning.model.models import Subgoal
from hearth.shared.planning.model.plans import Rule

T = TypeVar("T")


@dataclass
class ImpossibleError(Exception):
    """There is no plan. The proof needs every one of these subgoals and rules."""

    subgoals: list[Subgoal]
    rules: list[Rule]
    invariant: Rule | None = None  # the domain's own words for why they can't hold together


def minimal(parts: list[T], suffice: Callable[[list[T]], bool]) -> list[T]:
    """A subset that still suffices, and from which no part can be dropped."""
    if not parts or suffice([]):
        return []
    for spared in reversed(parts):
        rest = [part for part in parts if part != spared]
        if rest and suffice(rest):
            parts = rest
    return parts
