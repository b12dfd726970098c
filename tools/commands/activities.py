"""`hearth activities`: the chores that Hearth knows."""

import json
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hearth.services.simulator.home_description import read_home
from hearth.services.simulator.lasting_home import current
from hearth.shared.text import printable
from hearth.tasks import file_content
from hearth.tools.activity_listing import listing
from hearth.tools.terminal import echo


def activities(
    scene: Annotated[
        str | None, typer.Option(help="A description or a graph; else your home.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line an activity.")] = False,
) -> None:
    """List the activities, and mark those that a home has the things for."""
    graph = file_content("scene", Path(), scene)
    rows = listing(current() if graph is None else read_home(graph))
    table = Table("", "Activity", "What it means", "Missing", box=None)
    for row in rows:
        meaning = "\n".join(filter(None, [row["means"], row["caveat"], row["cannot"]]))
        cells = "yes" if row["possible"] else "no", row["name"], meaning, ", ".join(row["missing"])
        table.add_row(*(Text(printable(cell)) for cell in cells))
    if as_json:
        echo("\n".join(map(json.dumps, rows)))
    else:
        Console().print(table)
