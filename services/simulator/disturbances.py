"""A scene and a disturbance in, the changed scene out. The agent's rules don't apply to these."""

from msgspec.structs import replace

from hearth.shared.errors import BadInputError
from hearth.shared.home.beliefs import PEOPLE, in_lower_case
from hearth.shared.home.scene import HANDS, STOPPED, Scene
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.actors import actor_name
from hearth.shared.runtime.bus.messages import Disturb


def disturbed(scene: Scene, disturb: Disturb) -> Scene:
    if disturb.change in ("stop", "resume"):
        x = scene.agent if disturb.thing is None else matching(scene, disturb.thing)[0]
        return _stopped(scene, x, disturb.change == "stop")
    if disturb.thing is None:
        raise BadInputError(f"say which thing to {disturb.change}")
    candidates = matching(scene, disturb.thing)
    if disturb.change == "shut":
        standing_open = (x for x in candidates if "OPEN" in scene.things[x].states)
        return _shut(scene, next(standing_open, candidates[0]))
    if disturb.place is None:
        raise BadInputError("say where to move it")
    return moved(scene, candidates[0], matching(scene, disturb.place)[0])


def matching(scene: Scene, name: int | str) -> list[int]:
    """The things that an id, a class or a name such as `char1` means."""
    wanted = str(name).lower()
    things = scene.things.items()
    found = [
        x
        for x, each in things
        if wanted in (str(x), each.type.lower()) or in_lower_case(each).is_called(wanted)
    ]
    found = found or [x for at, x in enumerate(scene.characters()) if wanted == actor_name(at)]
    if not found:
        raise BadInputError(f"the scene has no {name}")
    return sorted(found)


def _stopped(scene: Scene, x: int, stops: bool) -> Scene:
    """Make a character break down, or work again. It keeps its place and what it holds."""
    thing = scene.things[x]
    if x not in scene.characters():
        raise BadInputError(f"the {thing.type} ({x}) is not a character")
    states = {*thing.states, STOPPED} if stops else {*thing.states} - {STOPPED}
    return replace(scene, things=scene.things | {x: replace(thing, states=tuple(sorted(states)))})


def _shut(scene: Scene, x: int) -> Scene:
    thing = scene.things[x]
    if "CAN_OPEN" not in thing.attributes and "OPEN" not in thing.states:
        raise BadInputError(f"the {thing.type} ({x}) can't be shut")
    states = tuple(sorted({*thing.states, "CLOSED"} - {"OPEN"}))
    return replace(scene, things=scene.things | {x: replace(thing, states=states)})


def moved(scene: Scene, x: int, place: int) -> Scene:
    """Put a thing in a room or a container, or on anything else, with all that it bears.

    In the world `home` a person stands beside furniture, and holds what is moved to them.
    """
    thing, rooms = scene.things[x], scene.rooms()
    if x == scene.agent or x in rooms:
        raise BadInputError(f"the {thing.type} ({x}) can't be moved")
    load = _load(scene, x) - rooms
    if scene.agent in load:
        raise BadInputError(f"the {thing.type} ({x}) can't be moved with the agent on it")
    if place in load:
        raise BadInputError(f"the {thing.type} ({x}) can't be put on or in itself")
    target = scene.things[place]
    relation = "INSIDE" if place in rooms or "CONTAINERS" in target.attributes else "ON"
    if (
        world(scene.world).has_supports
        and place not in rooms
        and PEOPLE in (thing.category.lower(), target.category.lower())
    ):
        relation = HANDS[0] if "GRABBABLE" in thing.attributes else "CLOSE"
    within = relation == "INSIDE"
    links = {relation: dict(sources) for relation, sources in scene.links.items()}
    for name in {"ON", "INSIDE", "CLOSE", "FACING", *HANDS} & links.keys():
        kept = {
            source: [y for y in targets if (source in load) == (y in load)]
            for source, targets in links[name].items()
        }
        links[name] = {source: targets for source, targets in kept.items() if targets}
    surroundings = [y for y in scene.targets(place, "INSIDE") if y in rooms or within]
    for each in load:
        outer = [*links["INSIDE"].get(each, ()), *surroundings, *[place] * within]
        if outer:
            links["INSIDE"][each] = sorted(set(outer))
    if not within:
        source, end = (place, x) if relation in HANDS else (x, place)
        sources = links.setdefault(relation, {})
        sources[source] = [*sources.get(source, ()), end]
    return replace(scene, links=links)


def _load(scene: Scene, x: int) -> set[int]:
    """A thing and all that it bears."""
    load: set[int] = set()
    added = {x}
    while added:
        load |= added
        borne = {y for y in scene.things if added.intersection(scene.targets(y, "ON", "INSIDE"))}
        held = {y for each in added - {scene.agent} for y in scene.targets(each, *HANDS)}
        added = (borne | held) - load
    return load
