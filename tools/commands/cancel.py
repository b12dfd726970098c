"""`hearth cancel`: stop a task, or end a timer."""

import time

from hearth.services.executor.timers import only_turn
from hearth.shared.errors import BadInputError
from hearth.shared.runtime.settings import settings
from hearth.tools import timers
from hearth.tools.agent_connection import TaskName, agent, key_of, running_agent
from hearth.tools.terminal import echo


def cancel(task: TaskName) -> None:
    """Stop a task, drop a preview, or end a timer, a routine or a kept rule."""
    if not settings().bus.connect and (ended := timers.cancel(task)):
        for timer in ended:
            echo(f"Cancelled the {timer.kind}: {timer.words}")
            if timer.is_cancelled:
                _await_safe_stop(only_turn(timer))
        return
    with running_agent() as client:
        try:
            result = client.cancel(key_of(task))
        except LookupError:
            raise BadInputError(f"the agent knows no task {task!r}") from None
    if result.dry_run and result.understood and result.status == "done":
        echo("The preview can no longer be approved.")
        return
    echo("Cancelled." if result.status == "cancelled" else f"It had ended: {result.status}.")
    if result.status == "cancelled" and result.caveat:
        echo(f"Note: {result.caveat}", fg="yellow")


def _await_safe_stop(key: str) -> None:
    """Waits for the agent's next tick to turn off or shut what the cancelled timer would have."""
    with agent() as client:
        while True:
            try:
                result = client.fetch(key)
                break
            except LookupError:
                time.sleep(0.1)
    for words in result.words:
        echo(f"  {words}")
    if result.caveat:
        echo(f"Note: {result.caveat}", fg="yellow")
