"""The interface of a task's world: actions go in, and observations come out.

`loading.py` makes the world that a task asks for. Its description in kb/worlds tells the other
stages how to treat it, and how to write its steps.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple, Self

from hearth.shared.home.news import Change
from hearth.shared.home.scene import Engine, Scene
from hearth.shared.runtime.bus.messages import Act, Disturb, Observation, Open


class WorldError(Exception):
    """A world outside this process has stopped working. The task ends `failed`."""


class Refusal(str):
    """Why an action was not done, from a world that also knows how many tries it is worth."""

    tries: int

    def __new__(cls, reason: str, tries: int) -> Self:
        refusal = super().__new__(cls, reason)
        refusal.tries = tries
        return refusal


class LiveHome(NamedTuple):
    """A home outside this process, which takes the place of the simulated one."""

    connect: Callable[[], Engine]
    numbering: str  # of its ids
    called: str  # in messages to the user
    open: Callable[[Open], "World"] | None = None  # a task's world, if not a plain view of a scene


class World(ABC):
    """A new kind of world needs the abstract methods. The others are for what it may also do."""

    live = False  # it runs outside this process and on real time, so its past can't be replayed

    @abstractmethod
    def act(self, act: Act) -> str:
        """Carry out an action. Gives the reason if it is refused, and otherwise nothing."""

    @abstractmethod
    def observe(self, whole: bool) -> Observation:
        """All that is in sight, or only what is new. The caller fills in task, turn and time."""

    @abstractmethod
    def disturb(self, disturb: Disturb, *, trial: bool = False) -> None:
        """Make a change from outside, or raise `BadInputError`. A trial only checks it."""

    @abstractmethod
    def involves(self, act: Act, thing: int | str) -> bool:
        """Whether an action is done to that thing, or by that member of a team."""

    def changed(self) -> bool:
        """Whether the agent would now see something that its last observation lacked."""
        return False

    def hear(self, changes: list[Change]) -> None:
        """Make true what a person has said of the home."""
        return

    def let_time_pass(self) -> None:
        """Let the appliances that are running finish their work."""
        return

    def scene(self) -> Scene | None:
        """The world as it is now, if it is one that a later task can take up."""
        return None

    def final_scene(self) -> Scene | None:
        """The same at the end of a task, without what the task has used up."""
        return self.scene()
