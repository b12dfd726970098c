"""`hearth up`: run the agent."""

from typing import Annotated

import typer

from hearth.shared.errors import BadInputError
from hearth.shared.runtime.process import stages
from hearth.tools.agent_connection import check_process, keep


def up(
    concurrency: Annotated[
        list[str] | None,
        typer.Option("--concurrency", "-c", help="Replicas, as reasoner=3,compiler=2,console=0."),
    ] = None,
) -> None:
    """Run the agent until it is interrupted."""
    counts = dict.fromkeys(stages.PROCESSES, 1)
    for entry in filter(None, ",".join(concurrency or []).split(",")):
        name, _, count = (part.strip() for part in entry.partition("="))
        check_process(name)
        if not count.isdecimal():
            raise BadInputError(f"{entry!r} should look like reasoner=3")
        if name in stages.SINGLE and int(count) > 1:
            raise BadInputError(f"there can be only one {name}")
        counts[name] = int(count)
    keep([name for name, count in counts.items() for _ in range(count)])
