"""The records that memory and the scorer keep of past tasks, and what they recall for a new one."""

from msgspec import Struct


class AbstractThing(Struct, frozen=True, array_like=True):
    """A thing without its id, so that it can be found in another home."""

    kind: str
    room: str = ""
    ordinal: int = 0  # among the things of its kind in that room


class AbstractAction(Struct, frozen=True, array_like=True):
    """An action without ids."""

    verb: str
    things: tuple[AbstractThing, ...] = ()


class Memory(Struct):
    episode: str
    weight: float
    continuation: list[AbstractAction]
    same_home: bool = False
    sought: str = ""


class Recollection(Struct, omit_defaults=True):
    features: list[str] = []  # of the state, as it was embedded
    sought: list[str] = []  # kinds that the goal needs and that have not been seen
    region: int = 0
    phase: str = ""
    memories: list[Memory] = []
    consensus: AbstractAction | None = None
    refused: list[AbstractAction] = []  # what the world would not do in those episodes


class Moment(Struct):
    """One decision of an episode, and what came of it."""

    features: list[str]
    sought: str
    continuation: list[AbstractAction]
    refused: list[AbstractAction] = []


class Trial(Struct, frozen=True, array_like=True):
    """One step as the scorer counts it. A look is ("look", kind sought, kind of place)."""

    region: int
    phase: str  # empty for a look that chanced on what the task did not ask for
    action: tuple[str, ...]
    success: bool
    share: float = 1.0
    target: AbstractThing | None = None  # the action's last thing
