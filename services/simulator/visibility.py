"""A scene in; out comes the part that the agent can see, or the part that has changed."""

from collections.abc import Sequence

from hearth.shared.home.beliefs import Links, Passage
from hearth.shared.home.scene import HANDS, SPEAKER, Scene
from hearth.shared.home.worlds import world


def visible(scene: Scene, team: Sequence[int] = ()) -> set[int]:
    """The rooms, the speaker, the team and its load, and what isn't shut away in its rooms."""
    rooms, team = scene.rooms(), team or [scene.agent]
    here = rooms.intersection(room for x in team for room in scene.targets(x, "INSIDE"))
    shut = {x for x, thing in scene.things.items() if "CLOSED" in thing.states} - rooms
    about = {
        x
        for x, holders in scene.links["INSIDE"].items()
        if not here.isdisjoint(holders) and shut.isdisjoint(holders)
    }
    if world(scene.world).travels:  # where routes lead through doors, one is seen from both sides
        about |= {x for x, sides in scene.links.get("BETWEEN", {}).items() if here & {*sides}}
    speaker = {x for x, thing in scene.things.items() if SPEAKER in thing.attributes}
    return (
        rooms
        | about
        | speaker
        | {*team, *(held for x in team for held in scene.targets(x, *HANDS))}
    )


def floor_plan(scene: Scene) -> list[Passage]:
    """Which rooms have a door between them is known, even where that door can't be seen."""
    pairs = (sorted(sides) for sides in scene.links.get("BETWEEN", {}).values() if len(sides) == 2)
    return sorted({Passage(*pair) for pair in pairs}) if world(scene.world).travels else []


def narrowed(scene: Scene, kept: set[int]) -> Scene:
    """Some of a scene's things and the links among them, in order."""
    order = sorted(kept)
    links = {
        relation: {
            x: targets for x in order if (targets := sorted(kept.intersection(sources.get(x, ()))))
        }
        for relation, sources in sorted(scene.links.items())
    }
    things = {x: scene.things[x] for x in order}
    return Scene(scene.agent, things, {relation: of for relation, of in links.items() if of})


def in_order(scene: Scene) -> Scene:
    """The scene with its things and links sorted, so that equal scenes compare equal."""
    links = {
        relation: {x: sorted(sources[x]) for x in sorted(sources)}
        for relation, sources in sorted(scene.links.items())
        if sources
    }
    return Scene(scene.agent, dict(sorted(scene.things.items())), links)


def changes(before: Scene, after: Scene) -> Scene:
    """The things that differ, and all the targets of each source whose targets differ."""
    links: Links = {}
    for relation in sorted(before.links.keys() | after.links.keys()):
        old, new = before.links.get(relation, {}), after.links.get(relation, {})
        if old == new:
            continue
        touched = [x for x, ys in new.items() if old.get(x) != ys and {*old.get(x, ())} != {*ys}]
        if touched := touched + list(old.keys() - new.keys()):
            links[relation] = {x: sorted(new.get(x, ())) for x in sorted(touched)}
    things = {x: thing for x, thing in after.things.items() if before.things.get(x) != thing}
    return Scene(after.agent, dict(sorted(things.items())), links)
