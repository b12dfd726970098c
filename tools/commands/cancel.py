"""`hearth cancel`: stop a task."""

from hearth.shared.errors import BadInputError
from hearth.tools.agent import TaskName, key_of, running_agent


def cancel(task: TaskName) -> None:
    """Stop a task."""
    with running_agent() as client:
        try:
            result = client.cancel(key_of(task))
        except LookupError:
            raise BadInputError(f"the agent knows no task {task!r}") from None
    print("Cancelled." if result.status == "cancelled" else f"It had ended: {result.status}.")
