"""What a robot's own class reports and raises. `hearth.world` gives these names to users."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field


@dataclass
class Room:
    name: str
    kind: str = ""  # its class, unless the name says it


@dataclass
class Thing:
    name: str  # by which `act` is told of it; no two things share one
    kind: str = ""  # its class, unless the name says it, as "blue mug" and "mug 2" do
    on: str | None = None
    inside: str | None = None  # a room or a container; a thing in a gripper needs neither
    states: set[str] = field(default_factory=set)
    can: str | None = None  # its properties, as "containers can_open"; by default its class's


@dataclass
class Robot:
    room: str
    holds: list[str] = field(default_factory=list)
    battery: float | None = None  # in the units of robot.toml; by default Hearth reckons it


class TryAgain(Exception):  # noqa: N818
    """Raised by `act` for a failure that may not happen next time, such as a grasp that slips."""


class Never(Exception):  # noqa: N818
    """Raised by `act` for a failure that would happen again. The task then avoids that action."""


class RobotWorld(ABC):
    """Both methods are called on the thread that calls `serve`, and never two at once."""

    partial = False  # if so, `observe` gives every room, but only the things that are in sight
    tries = 10  # of one action that raises TryAgain, before Hearth plans round it
    cancelled: threading.Event  # set when the task ends; a long action should then stop
    progress: Callable[[str], None]  # tells the task's clients how a long action is going

    @abstractmethod
    def observe(self) -> Iterable[Room | Thing | Robot]:
        """The rooms, the things and the robot, as they are now."""

    @abstractmethod
    def act(self, skill: str, *things: str) -> None:
        """Do one action to the things with these names, and return when it is over."""
