"""What a robot's own class reports and raises. `hearth.world` gives these names to users."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, NamedTuple


@dataclass
class Room:
    name: str
    kind: str = ""  # its class, unless the name says it
    # The rooms that it opens into. A mapping also gives the cost of going to each, by default 1.
    doors: Collection[str] | Mapping[str, float] = ()


@dataclass
class Thing:
    name: str = ""  # by which `act` is told of it. Without one, it is known by its kind and place
    kind: str = ""  # its class, unless the name says it, as "blue mug" and "mug 2" do
    on: str | None = None
    inside: str | None = None  # a room or a container; a thing that is held needs neither
    states: set[str] = field(default_factory=set)
    can: str | None = None  # its properties, as "containers can_open"; by default its class's
    _: KW_ONLY
    contains: Collection[str] | None = None  # substances; None if the robot can't tell
    covered: Collection[str] | None = None
    beside: Collection[str] = ()  # what it stands next to, as a tap does a sink
    between: Collection[str] = ()  # the two rooms of a door
    confidence: float | None = None  # the detector's, from 0 to 1


@dataclass
class Person:
    name: str  # empty for a stranger
    room: str
    holds: list[str] | None = field(default_factory=list)  # None if the robot can't tell
    _: KW_ONLY
    looks: Collection[str] = ()  # what tells them apart, such as "waving"
    child: bool = False
    speaks: bool = False  # they are "me", unless a task names another speaker
    allergic: Collection[str] = ()  # the kinds of thing that they can't have
    beside: Collection[str] = ()
    confidence: float | None = None

    # So that one loop can find the room of a thing or of a person.
    on = None

    @property
    def inside(self) -> str:
        return self.room


@dataclass
class Robot:
    room: str
    holds: list[str] | None = field(default_factory=list)  # if None, Hearth reckons it
    battery: float | None = None  # in the units of robot.toml; by default Hearth reckons it


class Belief(NamedTuple):
    """Where Hearth believes a thing, a person or a room to be."""

    kind: str  # its class
    room: str
    furniture: str | None  # that bears it, or that a person is beside; else the thing itself
    support: str | None  # what it is directly on or in, or who holds it
    chance: float
    seen_at: float | None  # seconds since the epoch; None if it is known only from the map


class TryAgain(Exception):  # noqa: N818
    """Raised by `act` for a failure that may not happen next time, such as a grasp that slips."""


class Never(Exception):  # noqa: N818
    """Raised by `act` for a failure that would happen again. The task then avoids that action."""


class RobotWorld(ABC):
    """Its methods are called on the thread that calls `serve`, and never two at once."""

    partial = False  # if so, `observe` gives only the things that are in sight
    # How far a partial robot sees small things: across its room, or only at the furniture it is at.
    sight: Literal["room", "furniture"] = "room"
    skills: Collection[str] | None = None  # the only ones that `act` is asked for; by default any
    tries = 10  # of one action that raises TryAgain, before Hearth plans round it

    # Hearth sets these.
    cancelled: threading.Event  # set when the task ends; a long action should then stop
    progress: Callable[[str], None]  # tells the task's clients how a long action is going
    believed: Callable[[str], Belief | None]  # where Hearth believes what has that name to be
    to_say = ""  # during a `tell`, the words for that person

    def map(self) -> Iterable[Room | Thing | Person]:
        """The rooms, furniture and people that are known before they are seen."""
        return ()

    @abstractmethod
    def observe(self) -> Iterable[Room | Thing | Person | Robot]:
        """The rooms, the things, the people and the robot, as the senses now report them."""

    @abstractmethod
    def act(self, skill: str, *things: str) -> None:
        """Do one action to the things with these names, and return when it is over.

        Raise NotImplementedError for a skill that the robot lacks. It is not asked for again.
        """
