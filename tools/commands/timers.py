"""`hearth timers`: what is set to happen in the home, and what lately came of it."""

import time
from typing import Annotated

import msgspec
import typer

from hearth.shared.home.dates import moment_in_words
from hearth.tools.agent_connection import is_running
from hearth.tools.terminal import echo
from hearth.tools.timers import latest, standing


def timers(
    json: Annotated[bool, typer.Option("--json", help="Print them as JSON.")] = False,
) -> None:
    """List the home's timers, routines and kept rules. `hearth cancel NAME` ends one."""
    listed, turns = standing(), latest()
    if json:
        echo(msgspec.json.encode({"timers": listed, "latest": [x for _, x in turns]}).decode())
        return
    for each in listed:
        echo(f"{each.name}  {each.kind:7}  {each.words}: {each.when}")
        if each.last:
            echo(f"{'':19}last: {each.last}")
    if not listed:
        echo("No timers, routines or kept rules.")
    elif not is_running():
        echo("The agent is not running, and timers need it: `hearth up`.")
    if turns:
        echo("\nLately")
    for at, result in turns:
        outcome = ": ".join(filter(None, [result.status, result.reason]))
        when = moment_in_words(at, time.time())
        echo(f"{result.task}  {when}  {result.understood}: {outcome}")
