"""`hearth disturb`: change the world behind the agent's back."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from hearth.client import Disturb
from hearth.shared import limits
from hearth.tools.agent import agent, is_running, key_of, running_agent
from hearth.tools.terminal import echo


class Change(StrEnum):
    move = "move"
    shut = "shut"
    fail = "fail"
    stop = "stop"
    resume = "resume"
    reset = "reset"


def disturb(
    change: Annotated[
        Change,
        Argument(
            help="Move or shut a thing, fail an action, stop or resume a character, or reset."
        ),
    ],
    thing: Annotated[str | None, Argument(help="An id, a class, or a name such as char1.")] = None,
    place: Annotated[str | None, Argument(help="Where a moved thing goes.")] = None,
    task: Annotated[str | None, Option(help="Change this task's world, not the home.")] = None,
    after: Annotated[
        int, Option(min=0, max=limits.LARGEST_ID, help="Wait until the task has taken these steps.")
    ] = 0,
) -> None:
    """Change the world behind the agent's back."""
    key = key_of(task) if task else ""
    with running_agent() if is_running() else agent() as client:
        waiting = client.disturb(
            Disturb(task=key, change=change.value, thing=_id(thing), place=_id(place), after=after)
        )
    echo("The change waits for its time." if waiting else "The world has taken the change.")


def _id(name: str | None) -> int | str | None:
    return int(name) if name and name.isdecimal() and len(name) < 11 else name
