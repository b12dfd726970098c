"""`hearth fetch`: an earlier task's result."""

from hearth.shared.errors import BadInputError
from hearth.tools.agent_connection import TaskName, agent, key_of
from hearth.tools.commands.do import AsJson, conclude


def fetch(task: TaskName, as_json: AsJson = False) -> None:
    """Print an earlier task's result, once it has one."""
    with agent() as client:
        try:
            result = client.fetch(key_of(task))
        except LookupError:
            raise BadInputError(f"the agent knows no task {task!r}") from None
    conclude(result, as_json)
