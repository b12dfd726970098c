"""`hearth tap`: the bus, live."""

import contextlib
from typing import Annotated

from typer import Option

from hearth.shared.errors import BadInputError
from hearth.shared.runtime.bus import recording
from hearth.shared.runtime.bus.messages import Task
from hearth.tools import recorded_messages
from hearth.tools.agent_connection import is_running
from hearth.tools.terminal import echo

Topics = Annotated[list[str] | None, Option("--topic", help="Only this topic; may be repeated.")]
OneTask = Annotated[str | None, Option("--task", help="Only the task with this id or key.")]
JsonLines = Annotated[bool, Option("--json", help="Print each message whole, as a line of JSON.")]


def tap(topics: Topics = None, task: OneTask = None, as_json: JsonLines = False) -> None:
    """Print messages as they pass on the bus."""
    recorded_messages.check_topics(topics or [])
    keys = {task}
    if task:
        with contextlib.suppress(BadInputError):  # the task may not have started yet
            keys.add(recording.find(task))
    if not is_running():
        echo("hearth: waiting for an agent to start", err=True)
    show = recorded_messages.as_json if as_json else recorded_messages.as_text
    for record in recording.tap():
        if task and record.topic == "task":
            with contextlib.suppress(BadInputError):
                if isinstance(message := record.open(), Task) and str(message.id) == task:
                    keys.add(message.task)
        wanted = record.topic in topics if topics else record.topic != "tick"
        if wanted and (not task or record.header.task in keys):
            echo(show(record))
