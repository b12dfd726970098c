"""The robot's battery: a number that the agent reckons in its notes, or its world reports."""

from collections.abc import Iterable

from hearth.shared.home.beliefs import Beliefs, Fact
from hearth.shared.planning.model.models import VALUE

BATTERY = "battery"


def noted(level: float) -> Fact:
    return VALUE, BATTERY, f"{level:.15g}"


def as_a_state(level: float) -> str:
    """How a world reports it, among the agent's states."""
    return f"{BATTERY} {level:.15g}"


def level(notes: Iterable[Fact], beliefs: Beliefs | None = None) -> float | None:
    states = beliefs.things[beliefs.agent].states if beliefs else ()
    reported = [state.split()[1] for state in states if state.startswith(f"{BATTERY} ")]
    reckoned = [fact[2] for fact in notes if fact[:2] == (VALUE, BATTERY)]
    return next(map(float, [*reported, *reversed(reckoned)]), None)
