"""`hearth status`: the agent's processes."""

import contextlib
from typing import Annotated

import msgspec
import typer

from hearth.client import Health, NoAgentError
from hearth.shared.runtime import folders
from hearth.shared.runtime.process import stages
from hearth.shared.runtime.settings import settings
from hearth.tools.agent_connection import running_agent
from hearth.tools.terminal import echo


def status(as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False) -> None:
    """Show the agent's processes. Exits 0 if it is ready, and 1 if not."""
    address = settings().bus.connect or folders.address()
    health = Health(False, missing=["bus", *stages.RING], address=address)
    with contextlib.suppress(NoAgentError), running_agent() as client:
        health = client.status()
    if as_json:
        echo(msgspec.json.encode(health).decode())
    elif not health.stages:
        echo(f"No agent answers in {folders.home()}. Start one with `hearth up`.")
    else:
        echo(f"{'stage':12}{'pid':>8}{'handled':>9}{'queued':>8}  host")
        for each in health.stages:
            queued = health.queued.get(each.name, 0)
            echo(f"{each.name:12}{each.pid:8}{each.handled:9}{queued:8}  {each.host}")
        echo("Ready." if health.ready else f"Waiting for {', '.join(health.missing)}.")
    raise typer.Exit(0 if health.ready else 1)
