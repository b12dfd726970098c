"""What the page can ask for and do."""

import threading
import tomllib
from functools import lru_cache
from typing import Literal

import msgspec

from hearth.client import Client, Disturb, NoAgentError, Task, Trouble, new_key
from hearth.services.simulator.lasting_home import current
from hearth.shared.errors import BadInputError
from hearth.shared.home.files import BUILT_IN
from hearth.shared.runtime.bus.messages import Observe
from hearth.shared.runtime.bus.messages.base import May
from hearth.shared.runtime.process import stages
from hearth.shared.runtime.settings import settings
from hearth.tools.console import conversation
from hearth.tools.console import home as lasting
from hearth.tools.console.story import Teller

PATIENCE = 10.0  # seconds for which a request waits for the bus

_teller = lru_cache(maxsize=4)(Teller)
_telling, _solving = threading.Lock(), threading.Lock()


class Request(msgspec.Struct, forbid_unknown_fields=True):
    key: str = ""
    known: int = -1  # what the page has already: a version, or a number of messages
    text: str = ""
    goal: list[str] = []
    observe: Observe = "full"
    dry_run: bool = False
    after: str = ""
    may: May = "anything"
    change: Literal["move", "shut", "reset"] = "move"
    thing: int | None = None
    place: int | None = None
    name: str = ""


def overview(_: Request) -> object:
    with Client() as client:
        try:
            health = client.status(timeout=1)
        except NoAgentError:
            health = None
    return {
        "health": health,
        "processes": stages.PROCESSES,
        "ring": stages.RING,
        "recording": settings().recording.megabytes > 0,
        "turns": conversation.turns(),
    }


def home(request: Request) -> object:
    now = lasting.home()
    return None if now.version == request.known else now


def card(request: Request) -> object:
    if request.thing is None:
        raise BadInputError("say which thing")
    return lasting.card(request.thing)


def story(request: Request) -> object:
    with _telling:
        told = _teller(request.key).catch_up()
        return None if len(told.hops) == request.known else msgspec.Raw(msgspec.json.encode(told))


def submit(request: Request) -> object:
    """The page makes the key, so that a request sent twice is one task."""
    fields = {
        name: getattr(request, name) for name in ("text", "goal", "observe", "dry_run", "may")
    }
    task = Task(task=request.key or new_key(), after=request.after, **fields)
    with Client(PATIENCE) as client:
        answer = next(client.follow(task))
    if isinstance(answer, Trouble) or getattr(answer, "status", "") == "rejected":
        raise BadInputError(getattr(answer, "reason", ""))
    return task.task


def cancel(request: Request) -> object:
    with Client(PATIENCE) as client:
        try:
            return client.cancel(request.key).status
        except LookupError:
            raise BadInputError("the agent doesn't know that task") from None


def disturb(request: Request) -> object:
    change = Disturb(task="", change=request.change, thing=request.thing, place=request.place)
    with Client(PATIENCE) as client:
        client.disturb(change)
    return None


# What these import brings clingo or the interpreter with it, which an idle console can spare.


def chores(_: Request) -> object:
    from hearth.tools.chores import listing

    table = tomllib.loads((BUILT_IN / "console/suggestions.toml").read_text("utf-8"))
    return {"chores": listing(current()), "favourites": table["chores"]}


def why(request: Request) -> object:
    from hearth.tools.reasons import explain

    with _solving:
        return explain(request.key)


def knows(_: Request) -> object:
    from hearth.tools.console import knowledge

    with _solving:
        return knowledge.parts()


def forget(request: Request) -> object:
    from hearth.tools.console import knowledge

    with _solving:
        knowledge.remove(request.name)
    return None


def source(request: Request) -> object:
    from hearth.tools.console import knowledge

    return knowledge.excerpt(request.name)


CALLS = {
    call.__name__: call
    for call in (
        overview, home, card, story, submit, cancel, disturb, chores, why, knows, forget, source
    )
}  # fmt: skip
