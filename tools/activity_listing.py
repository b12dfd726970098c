"""Lists the activities that Hearth knows, each with what a given home lacks for it."""

from typing import Any

from hearth.shared.home.activities import activities
from hearth.shared.home.beliefs import Beliefs, in_lower_case
from hearth.shared.home.case import Case
from hearth.shared.home.compilation.inventory import Inventory
from hearth.shared.home.compilation.ways import lacking, ways_to_try
from hearth.shared.home.scene import Scene


def listing(scene: Scene) -> list[dict[str, Any]]:
    home, rows = Inventory(all_seen(scene), Case()), []
    for name, activity in sorted(activities(scene.world).items()):
        row = {"name": name, "means": activity.entry.means, "possible": False, "missing": []}
        row |= {"caveat": "", "cannot": activity.cannot}
        for way in ways_to_try(activity.ways, home)[:1]:
            missing, means = lacking(way, home), way.words.removeprefix(f"{name}: ")
            row |= {"means": means, "possible": not missing, "missing": missing}
            row["caveat"] = way.caveat
        rows.append(row)
    return rows


def all_seen(scene: Scene) -> Beliefs:
    things = {x: in_lower_case(thing) for x, thing in scene.things.items()}
    links = {relation.lower(): edges for relation, edges in scene.links.items()}
    return Beliefs(scene.world, scene.agent, things, links)
