"""`hearth cancel`: stop a task, or end a timer."""

from hearth.shared.errors import BadInputError
from hearth.shared.runtime.settings import settings
from hearth.tools import timers
from hearth.tools.agent import TaskName, key_of, running_agent
from hearth.tools.terminal import echo


def cancel(task: TaskName) -> None:
    """Stop a task, or end a timer, a routine or a kept rule."""
    if not settings().bus.connect and (ended := timers.cancel(task)):
        for timer in ended:
            echo(f"Cancelled the {timer.kind}: {timer.words}")
        return
    with running_agent() as client:
        try:
            result = client.cancel(key_of(task))
        except LookupError:
            raise BadInputError(f"the agent knows no task {task!r}") from None
    echo("Cancelled." if result.status == "cancelled" else f"It had ended: {result.status}.")
