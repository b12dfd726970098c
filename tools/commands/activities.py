"""`hearth activities`: the chores that Hearth knows."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer
from msgspec.structs import replace
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hearth.services.interpreter.home import Home
from hearth.services.simulator.apartment import apartment
from hearth.shared.home.activities import activities as known_activities
from hearth.shared.home.beliefs import Beliefs, Thing
from hearth.shared.home.goals import Goal, is_role
from hearth.shared.home.scene import Scene, read_scene
from hearth.shared.text import printable
from hearth.tasks import file_content
from hearth.tools.terminal import echo


def activities(
    scene: Annotated[
        str | None, typer.Option(help="A VirtualHome graph; else the built-in apartment.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line an activity.")] = False,
) -> None:
    """List the activities, and mark those that a home has the things for."""
    graph = file_content("scene", Path(), scene)
    rows = listing(apartment() if graph is None else read_scene(graph))
    table = Table("", "Activity", "What it means", "Missing", box=None)
    for row in rows:
        meaning = "\n".join(filter(None, [row["means"], row["caveat"]]))
        cells = "yes" if row["possible"] else "no", row["name"], meaning, ", ".join(row["missing"])
        table.add_row(*(Text(printable(cell)) for cell in cells))
    if as_json:
        echo("\n".join(map(json.dumps, rows)))
    else:
        Console().print(table)


def listing(scene: Scene) -> list[dict[str, Any]]:
    """Each activity, with what a home lacks for it."""
    home, rows = Home(all_seen(scene)), []
    for name, activity in sorted(known_activities().items()):
        missing = _lacks(activity.goal, home)
        row = {"name": name, "means": activity.entry.means, "possible": not missing}
        rows.append(row | {"missing": missing, "caveat": activity.goal.caveat})
    return rows


def _lacks(goal: Goal, home: Home) -> list[str]:
    """What a goal needs that is not to be seen, in words."""
    missing = []
    for role in goal.roles.values():
        placed = role.place if role.relation in ("in", "on") else ()
        place = tuple(k for p in placed for k in (goal.roles[p].kinds if is_role(p) else [p]))
        if role.quantity != "every" and not home.fitting(replace(role, place=place)):
            noun = " ".join([*role.states, home.graph.called(str(role.kinds[0]))])
            where = f" {role.relation} the {home.graph.called(str(place[0]))}" if place else ""
            missing.append(noun + where)
    return list(dict.fromkeys(missing))


def all_seen(scene: Scene) -> Beliefs:
    things = {
        x: Thing(t.type.lower(), t.category.lower(), _lower(t.attributes), _lower(t.states))
        for x, t in scene.things.items()
    }
    links = {relation.lower(): edges for relation, edges in scene.links.items()}
    return Beliefs("virtualhome", scene.agent, things, links)


def _lower(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.lower() for name in names)
