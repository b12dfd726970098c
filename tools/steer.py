"""`hearth cancel`, `fetch` and `disturb`."""

from enum import StrEnum
from typing import Annotated

import typer
from typer import Argument, Option

from hearth.client import Disturb
from hearth.shared import limits, recording
from hearth.shared.errors import BadInputError
from hearth.tools.agent import agent, is_running, running_agent
from hearth.tools.do import AsJson, conclude

TaskName = Annotated[str, Argument(help="The task's id or key.")]


class Change(StrEnum):
    move = "move"
    shut = "shut"
    fail = "fail"
    reset = "reset"


def cancel(task: TaskName) -> None:
    """Stop a task."""
    with running_agent() as client:
        try:
            result = client.cancel(_key(task))
        except LookupError:
            raise BadInputError(f"the agent knows no task {task!r}") from None
    print("Cancelled." if result.status == "cancelled" else f"It had ended: {result.status}.")


def fetch(task: TaskName, as_json: AsJson = False) -> None:
    """Print an earlier task's result, once it has one."""
    with agent() as client:
        try:
            result = client.fetch(_key(task))
        except LookupError:
            raise BadInputError(f"the agent knows no task {task!r}") from None
    conclude(result, as_json)


def disturb(
    change: Annotated[
        Change, Argument(help="Move or shut a thing, fail an action, or reset the home.")
    ],
    thing: Annotated[str | None, Argument(help="An id or a class.")] = None,
    place: Annotated[str | None, Argument(help="Where a moved thing goes.")] = None,
    task: Annotated[str | None, Option(help="Change this task's world, not the home.")] = None,
    after: Annotated[
        int, Option(min=0, max=limits.LARGEST_ID, help="Wait until the task has taken these steps.")
    ] = 0,
) -> None:
    """Change the world behind the agent's back."""
    key = _key(task) if task else ""
    with running_agent() if is_running() else agent() as client:
        client.disturb(
            Disturb(task=key, change=change.value, thing=_id(thing), place=_id(place), after=after)
        )
    typer.echo("The world has taken the change.")


def _key(name: str) -> str:
    try:
        return recording.find(name)
    except BadInputError:
        return name  # the journal may know a key that the recording doesn't


def _id(name: str | None) -> int | str | None:
    return int(name) if name and name.isdecimal() and len(name) < 11 else name
