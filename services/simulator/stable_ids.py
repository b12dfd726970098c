"""Keeps a thing's id when a home is loaded, so that timers and rules never pass to another thing.

The old home and a new scene go in. The scene comes out with the ids that it is to have, and with
their numbering. Within one numbering an id only ever means one thing.
"""

import os
from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from hearth.services.simulator.catalogue import qualities
from hearth.services.simulator.implied_things import GRAPHS_RESIDENT
from hearth.shared import limits
from hearth.shared.home.beliefs import Thing
from hearth.shared.home.scene import CHARACTER, ROOMS, Scene


class Numbering(NamedTuple):
    name: str
    highest: int  # of the ids that it has ever given


def highest_in(*scenes: Scene) -> int:
    return max(x for scene in scenes for x in scene.things if x != GRAPHS_RESIDENT)


def new_numbering(scene: Scene) -> Numbering:
    return Numbering(os.urandom(4).hex(), highest_in(scene))


def for_graph(graph: Scene, earlier: list[Scene], numbering: Numbering) -> Numbering:
    """The numbering of a loaded graph: the old one, unless an id now means another thing.

    `earlier` are the old home as it was loaded and as it is now.
    """

    def is_same(x: int) -> bool:
        return any(x in old.things and _traits(x, old) == _traits(x, graph) for old in earlier)

    if all(x > numbering.highest or is_same(x) for x in graph.things):
        return numbering._replace(highest=max(numbering.highest, highest_in(graph)))
    return new_numbering(graph)


def for_description(new: Scene, old: Scene, numbering: Numbering) -> tuple[Scene, Numbering]:
    """Give each thing the id that it had when the old home was loaded, or else an unused one."""
    if numbering.highest + len(new.things) > limits.LARGEST_ID:
        return new, new_numbering(new)
    ids = {new.agent: old.agent}
    # Things that are alike even in what they stand on and hold are matched in their order.
    for xs, olds in _alike(_in_context(new), _in_context(old), ids):
        if len(xs) == len(olds):
            ids |= zip(xs, olds, strict=True)
    # A thing that has moved within its room is matched only if it has no twin there.
    for xs, olds in _alike(_in_room(new), _in_room(old), ids):
        if len(xs) == len(olds) == 1:
            ids[xs[0]] = olds[0]
    scene = _renumbered(new, ids, numbering.highest)
    return scene, numbering._replace(highest=max(numbering.highest, highest_in(scene)))


def with_ids_of(old: Scene, new: Scene) -> Scene:
    """For a scene that adds to an old one: things of one class and room are matched in order."""
    ids = {new.agent: old.agent}
    for xs, olds in _alike(_in_room(new), _in_room(old), ids):
        ids |= zip(xs, olds, strict=False)
    return _renumbered(new, ids, max(old.things))


def _renumbered(scene: Scene, ids: dict[int, int], highest: int) -> Scene:
    """The scene with new ids. A thing that `ids` leaves out gets one above the highest."""
    added = [x for x in scene.things if x not in ids]
    ids = ids | {x: highest + at for at, x in enumerate(added, 1)}
    links = {
        relation: {ids[x]: [ids[y] for y in ys] for x, ys in sources.items()}
        for relation, sources in scene.links.items()
    }
    things = dict(sorted((ids[x], thing) for x, thing in scene.things.items()))
    return Scene(ids[scene.agent], things, links, scene.world)


def _alike(
    new: dict[int, Hashable], old: dict[int, Hashable], matched: dict[int, int]
) -> list[tuple[list[int], list[int]]]:
    """For each key, the unmatched things of the new scene and of the old that have it."""
    groups: defaultdict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, (keys, taken) in enumerate([(new, set(matched)), (old, set(matched.values()))]):
        for x in sorted(keys.keys() - taken):
            groups[keys[x]][side].append(x)
    return list(groups.values())


def _traits(x: int, scene: Scene) -> tuple[str, ...]:
    """What never changes about a thing: its class, its name, and its room if it can't move."""
    thing = scene.things[x]
    place = "" if _can_move(thing) else _room(x, scene)
    return thing.type, place, thing.name, *qualities(thing)


def _can_move(thing: Thing) -> bool:
    return thing.type == CHARACTER or not {"GRABBABLE", "PERSON"}.isdisjoint(thing.attributes)


def _in_context(scene: Scene) -> dict[int, Hashable]:
    """A key to match each thing by: its traits, and those of its supports and its contents."""
    around: defaultdict[int, list[tuple[str, ...]]] = defaultdict(list)
    for x in scene.things:
        for y in scene.targets(x, "ON", "INSIDE"):
            around[x].append(("at", *_traits(y, scene)))
            around[y].append(("bears", *_traits(x, scene)))
    return {x: (_traits(x, scene), *sorted(around[x])) for x in scene.things}


def _in_room(scene: Scene) -> dict[int, Hashable]:
    """A looser key: each thing's traits and room. A named person matches in any room."""
    things = scene.things.items()
    return {x: (_traits(x, scene), thing.name or _room(x, scene)) for x, thing in things}


def _room(x: int, scene: Scene) -> str:
    around = (scene.things[y] for y in scene.targets(x, "INSIDE"))
    return next((each.type for each in around if each.category == ROOMS), "")
