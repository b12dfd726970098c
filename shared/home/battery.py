"""The level of the robot's battery: as its world reports it, or else as the agent has noted it."""

from collections.abc import Iterable

from hearth.shared.home.beliefs import Beliefs, Fact
from hearth.shared.planning.model.models import VALUE

BATTERY = "battery"


def noted(level: float) -> Fact:
    """A battery level as a note: a fact that the agent keeps track of itself."""
    return VALUE, BATTERY, f"{level:.15g}"


def as_a_state(level: float) -> str:
    """A level as a world reports it, among the agent's states."""
    return f"{BATTERY} {level:.15g}"


def level(notes: Iterable[Fact], beliefs: Beliefs | None = None) -> float | None:
    states = beliefs.things[beliefs.agent].states if beliefs else ()
    reported = [state.split()[1] for state in states if state.startswith(f"{BATTERY} ")]
    reckoned = [fact[2] for fact in notes if fact[:2] == (VALUE, BATTERY)]
    return next(map(float, [*reported, *reversed(reckoned)]), None)
