"""The calls that the page can make. A function's parameters are the fields of its JSON request.

Some calls import what they need only when they are made. Those modules bring clingo or the
interpreter with them, which a console that nobody opens can do without.
"""

import inspect
import threading
import time
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Literal

import msgspec

from hearth.client import Client, Disturb, NoAgentError, Result, Task, Trouble, new_key
from hearth.shared.errors import BadInputError
from hearth.shared.runtime.bus.messages import Observe
from hearth.shared.runtime.bus.messages.base import May
from hearth.shared.runtime.process import stages
from hearth.shared.runtime.settings import settings
from hearth.tools.console import conversation
from hearth.tools.console import home as lasting_home
from hearth.tools.console.story import StoryReader
from hearth.tools.home_beliefs import beliefs

BUS_TIMEOUT = 10.0  # seconds

CALLS: dict[str, Callable[[bytes], object]] = {}

_story_reader = lru_cache(maxsize=4)(StoryReader)
_reading_story = threading.Lock()
_reasoning = threading.Semaphore()  # the planner's and the interpreter's caches are for one thread


def _call(function: Callable[..., object]) -> None:
    """Add a function to `CALLS`, behind a decoder that checks its parameters' names and types."""
    fields = [
        (name, each.annotation, msgspec.NODEFAULT if each.default is each.empty else each.default)
        for name, each in inspect.signature(function).parameters.items()
    ]
    request = msgspec.defstruct("Request", fields, forbid_unknown_fields=True)
    decode = msgspec.json.Decoder(request).decode
    CALLS[function.__name__] = lambda body: function(**msgspec.structs.asdict(decode(body)))


# --- What the page shows


@_call
def overview() -> object:
    with Client() as client:
        try:
            health = client.status(timeout=1)
        except NoAgentError:
            health = None
    return {
        "at": time.time(),
        "health": health,
        "processes": stages.PROCESSES,
        "ring": stages.RING,
        "recording": settings().recording.megabytes > 0,
        "turns": conversation.turns(),
    }


@_call
def home(known: int = -1) -> object:
    """The lasting home, or None if the page has this version already."""
    now = lasting_home.home()
    return None if now.version == known else now


@_call
def card(thing: int, world: str) -> object:
    return lasting_home.card(thing, world)


@_call
def story(key: str, known: int = 0) -> object:
    """A task's story, or None if it still has only the `known` number of messages."""
    with _reading_story:
        so_far = _story_reader(key).catch_up()
        return None if len(so_far.hops) == known else msgspec.Raw(msgspec.json.encode(so_far))


@_call
def why(key: str) -> object:
    from hearth.tools.reasons import explain

    with _reasoning:
        return explain(key)


@_call
def rule(source: str, key: str) -> object:
    """The rule that one of a task's reasons cites."""
    from hearth.tools.reasons.sources import excerpt

    return excerpt(source, key)


@_call
def find(words: str, key: str = "") -> object:
    """The things that words mean in the home, or with a key, in that task's view of its world."""
    from hearth.tools.thing_lookup import things_called

    now = beliefs()
    with _reading_story:
        shown = _story_reader(key).beliefs if key else now
    with _reasoning:
        return shown and things_called(words, shown, shown.numbering == now.numbering)


@_call
def chores() -> object:
    from hearth.tools.console.suggestions import chores

    with _reasoning:
        return chores()


@_call
def suggestions() -> object:
    from hearth.tools.console.suggestions import suggestions

    return suggestions(beliefs(), _reasoning)


@_call
def knowledge() -> object:
    from hearth.tools.console.knowledge import parts

    with _reasoning:
        return parts()


# --- What the user does


@_call
def submit(
    key: str = "",
    text: str = "",
    goal: Sequence[str] = (),
    observe: Observe = "full",
    dry_run: bool = False,
    after: str = "",
    approves: str = "",
    speaker: str = "",
    may: May = "anything",
    world: str = "",
) -> object:
    """`world` is the home whose ids the goal uses. The rest are the fields of a task."""
    if world:
        lasting_home.check_is_loaded(world)
    task = Task(
        task=key or new_key(),
        text=text,
        goal=list(goal),
        observe=observe,
        dry_run=dry_run,
        after=after,
        approves=approves,
        speaker=speaker,
        may=may,
    )
    with Client(BUS_TIMEOUT) as client:
        match next(client.follow(task)):
            case Trouble(reason=reason) | Result(status="rejected", reason=reason):
                raise BadInputError(reason)
    return task.task


@_call
def cancel(key: str) -> object:
    with Client(BUS_TIMEOUT) as client:
        try:
            return client.cancel(key).status
        except LookupError:
            raise BadInputError("the agent doesn't know that task") from None


@_call
def disturb(
    world: str,
    change: Literal["move", "shut", "reset"],
    thing: int | None = None,
    place: int | None = None,
) -> None:
    lasting_home.check_is_loaded(world)
    with Client(BUS_TIMEOUT) as client:
        client.disturb(Disturb(task="", change=change, thing=thing, place=place))


@_call
def forget(name: str) -> None:
    from hearth.tools.console.knowledge import remove

    with _reasoning:
        remove(name)
