"""Lists the activities that Hearth knows, each with what a given home lacks for it."""

from typing import Any

from msgspec.structs import replace

from hearth.services.interpreter.home import Home
from hearth.shared.home.activities import activities as known_activities
from hearth.shared.home.beliefs import Beliefs, Thing
from hearth.shared.home.goals import Goal, is_role
from hearth.shared.home.scene import Scene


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
