"""`hearth stage`: one more replica of a stage."""

from typing import Annotated

import typer

from hearth.shared.errors import BadInputError
from hearth.shared.runtime.process import stages
from hearth.shared.runtime.settings import settings
from hearth.tools.agent_connection import check_process, keep


def stage(name: Annotated[str, typer.Argument(help="Such as reasoner.")]) -> None:
    """Run one more replica of a stage, for the agent here or the one that bus.connect names."""
    check_process(name)
    if settings().bus.connect and name not in (*stages.STATELESS, "simulator"):
        raise BadInputError(f"the {name} uses the agent's stores, so it runs on the agent's host")
    keep([name])
