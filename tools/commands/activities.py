"""`hearth activities`: the chores that Hearth knows."""

import json
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hearth.services.interpreter.home import Home
from hearth.services.simulator.apartment import apartment
from hearth.shared.knowledge.activities import activities as known_activities
from hearth.shared.knowledge.kinds import graph
from hearth.shared.model.beliefs import Beliefs, Thing
from hearth.shared.model.scene import Scene, read_scene


def activities(
    scene: Annotated[
        Path | None, typer.Option(help="A VirtualHome graph; else the built-in apartment.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line an activity.")] = False,
) -> None:
    """List the activities, and mark those that a home has the things for."""
    home = Home(all_seen(read_scene(scene.read_bytes()) if scene else apartment()), graph())
    table = Table("", "Activity", "What it means", "Missing", box=None)
    for name, activity in sorted(known_activities().items()):
        means, caveat, missing = (
            activity.entry.means,
            activity.goal.caveat,
            home.lacks(activity.goal),
        )
        if as_json:
            row = {"name": name, "means": means, "possible": not missing, "missing": missing}
            print(json.dumps(row | {"caveat": caveat}))
        meaning = Text.assemble(means, (f"\n{caveat}" if caveat else "", "dim"))
        table.add_row("no" if missing else "yes", Text(name), meaning, Text(", ".join(missing)))
    if not as_json:
        Console().print(table)


def all_seen(scene: Scene) -> Beliefs:
    things = {
        x: Thing(t.type.lower(), t.category.lower(), _lower(t.attributes), _lower(t.states))
        for x, t in scene.things.items()
    }
    links = {relation.lower(): edges for relation, edges in scene.links.items()}
    return Beliefs("virtualhome", scene.agent, things, links)


def _lower(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.lower() for name in names)
