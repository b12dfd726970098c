"""`hearth disturb`: change the world behind the agent's back."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from hearth.client import Disturb, Task
from hearth.services.perception.graphs import perceive
from hearth.services.simulator import lasting_home
from hearth.services.simulator.home_description import read_home
from hearth.services.simulator.scene_world import view_of
from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.home.kinds import graph
from hearth.shared.runtime.bus import recording
from hearth.shared.runtime.settings import settings
from hearth.shared.text import listed
from hearth.tools.agent_connection import agent, is_running, key_of, running_agent
from hearth.tools.terminal import echo
from hearth.tools.thing_lookup import things_called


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
    thing: Annotated[str | None, Argument(help="Words for it, an id, a class, or char1.")] = None,
    place: Annotated[str | None, Argument(help="Where a moved thing goes.")] = None,
    task: Annotated[str | None, Option(help="Change this task's world, not the home.")] = None,
    after: Annotated[
        int, Option(min=0, max=limits.LARGEST_ID, help="Wait until the task has taken these steps.")
    ] = 0,
) -> None:
    """Change the world behind the agent's back."""
    key = key_of(task) if task else ""
    with running_agent() if is_running() else agent() as client:
        what, where = (_identified(name, key) if name else None for name in (thing, place))
        waiting = client.disturb(
            Disturb(task=key, change=change.value, thing=what, place=where, after=after)
        )
    echo("The change waits for its time." if waiting else "The world has taken the change.")


def _identified(name: str, key: str) -> int | str:
    """The id of the thing that a request would mean by a name.

    Ids, classes and characters' names are left for the simulator, as is what nothing fits.
    """
    if name.isdecimal() and len(name) < 11:
        return int(name)
    task = _recorded(key) if key else Task(task="")
    if task is None or task.domain or task.game or task.after or settings().bus.connect:
        return name  # its things are not known here
    scene = read_home(task.scene, task.world) if task.scene else lasting_home.current()
    beliefs = perceive(None, view_of(scene))
    if any(thing.type == name.lower() for thing in beliefs.things.values()):
        return name
    things = things_called(name, beliefs, in_home=task.scene is None)
    if len({beliefs.things[x].type for x in things}) > 1:
        choices = [f"{graph().called(beliefs.things[x].type)} ({x})" for x in things]
        raise BadInputError(f"{name!r} may be {listed(choices, 'or')}: say which, or give its id")
    return things[0] if things else name


def _recorded(key: str) -> Task | None:
    tasks = (record.open() for record in recording.read(key) if record.topic == "task")
    return next((task for task in tasks if isinstance(task, Task)), None)
