"""What the page can ask for and do. Everything that it shows comes from the recording."""

import threading
from functools import lru_cache

import msgspec

from hearth.client import Client, Disturb, NoAgentError, Result, Task, new_key
from hearth.shared.bus import recording
from hearth.shared.bus.messages import Observe
from hearth.shared.config.settings import settings
from hearth.shared.errors import BadInputError
from hearth.shared.process import stages
from hearth.tools.console.story import Teller

PATIENCE = 10.0  # seconds for which a request waits for the bus

_teller = lru_cache(maxsize=4)(Teller)
_telling, _explaining = threading.Lock(), threading.Lock()


class Request(msgspec.Struct, forbid_unknown_fields=True):
    key: str = ""
    known: int = -1  # how many of the task's messages the page has
    text: str = ""
    observe: Observe = "full"


def overview(_: Request) -> object:
    with Client() as client:
        try:
            health = client.status(timeout=1)
        except NoAgentError:
            health = None
    return {
        "health": health,
        "ring": stages.RING,
        "recording": settings().recording.megabytes > 0,
        "tasks": [task._asdict() for task in recording.tasks(60)],
    }


def story(request: Request) -> object:
    with _telling:
        told = _teller(request.key).catch_up()
        return None if len(told.hops) == request.known else msgspec.Raw(msgspec.json.encode(told))


def why(request: Request) -> object:
    from hearth.tools.commands.why import (
        explain,  # with it comes clingo, which an idle console can spare
    )

    with _explaining:
        return explain(request.key)


def submit(request: Request) -> object:
    task = Task(task=new_key(), text=request.text, observe=request.observe)
    with Client(PATIENCE) as client:
        answer = next(client.follow(task))
    if isinstance(answer, Result) and answer.status != "done":
        raise BadInputError(answer.reason)
    return task.task


def cancel(request: Request) -> object:
    with Client(PATIENCE) as client:
        try:
            return client.cancel(request.key).status
        except LookupError:
            raise BadInputError("the agent doesn't know that task") from None


def reset(_: Request) -> object:
    with Client(PATIENCE) as client:
        client.disturb(Disturb(task="", change="reset"))
    return None


CALLS = {call.__name__: call for call in (overview, story, why, submit, cancel, reset)}
