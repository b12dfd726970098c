"""`hearth up`, `stage` and `status`."""

import contextlib
import os
from typing import Annotated

import msgspec
import typer

from hearth.client import Health, NoAgentError
from hearth.shared import home, stages
from hearth.shared.errors import BadInputError
from hearth.shared.settings import settings
from hearth.tools.agent import KEEPER, running_agent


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
        _check_name(name)
        if not count.isdecimal():
            raise BadInputError(f"{entry!r} should look like reasoner=3")
        if name in stages.SINGLE and int(count) > 1:
            raise BadInputError(f"there can be only one {name}")
        counts[name] = int(count)
    _keep([name for name, count in counts.items() for _ in range(count)])


def stage(name: Annotated[str, typer.Argument(help="Such as reasoner.")]) -> None:
    """Run one more replica of a stage, for the agent here or the one that bus.connect names."""
    _check_name(name)
    if settings().bus.connect and name not in (*stages.STATELESS, "simulator"):
        raise BadInputError(f"the {name} uses the agent's stores, so it runs on the agent's host")
    _keep([name])


def status(as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False) -> None:
    """Show the agent's processes. Exits 0 if it is ready, and 1 if not."""
    address = settings().bus.connect or home.address()
    health = Health(False, missing=["bus", *stages.RING], address=address)
    with contextlib.suppress(NoAgentError), running_agent() as client:
        health = client.status()
    if as_json:
        print(msgspec.json.encode(health).decode())
    elif not health.stages:
        print(f"No agent answers in {home.home()}. Start one with `hearth up`.")
    else:
        print(f"{'stage':12}{'pid':>8}{'handled':>9}{'queued':>8}  host")
        for each in health.stages:
            queued = health.queued.get(each.name, 0)
            print(f"{each.name:12}{each.pid:8}{each.handled:9}{queued:8}  {each.host}")
        print("Ready." if health.ready else f"Waiting for {', '.join(health.missing)}.")
    raise typer.Exit(0 if health.ready else 1)


def _check_name(name: str) -> None:
    if name not in stages.PROCESSES:
        raise BadInputError(f"{name!r} is not one of {', '.join(stages.PROCESSES)}")


def _keep(names: list[str]) -> None:
    settings()  # a mistake in them is told once, not by every process
    os.execv(KEEPER[0], [*KEEPER, *names])
