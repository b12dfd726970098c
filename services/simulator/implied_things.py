"""Adds what a scene leaves unsaid: a scene in, and the same with floors, taps and a speaker out."""

from msgspec.structs import replace

from hearth.services.simulator.catalogue import Catalogue
from hearth.shared.home import household
from hearth.shared.home.beliefs import Thing
from hearth.shared.home.scene import SPEAKER, Scene

RESIDENT = Thing("resident", "People", ("PERSON", SPEAKER))
GRAPHS_RESIDENT = 999_999  # an id that the user's graph is unlikely ever to need


def with_a_resident(scene: Scene, x: int = 0) -> Scene:
    """Adds a resident in the agent's room if the scene has no speaker, with id `x` if free."""
    if any(SPEAKER in each.attributes for each in scene.things.values()):
        return scene
    x = x if x and x not in scene.things else max(scene.things) + 1
    room = min(scene.rooms().intersection(scene.targets(scene.agent, "INSIDE")))
    links = scene.links | {"INSIDE": scene.links["INSIDE"] | {x: [room]}}
    return replace(scene, things=scene.things | {x: RESIDENT}, links=links)


def with_fixtures(scene: Scene, highest: int = 0) -> Scene:
    """Each room gets a floor, and each sink or bath a tap, with ids above `highest` too."""
    catalogue = Catalogue()
    things = dict(scene.things)
    links = {relation: dict(sources) for relation, sources in scene.links.items()}
    close = links.setdefault("CLOSE", {})

    def add(thing: Thing, room: int) -> int:
        x = max(highest, *things) + 1
        things[x], links["INSIDE"][x] = thing, [room]
        return x

    def beside(x: int) -> set[int]:
        return {*close.get(x, ()), *scene.targets(x, "ON", "INSIDE")}

    for room in sorted(scene.rooms()):
        here = (x for x, around in scene.links["INSIDE"].items() if room in around)
        kinds = {x: household.kinds_of(things[x]) for x in here}
        if not any("floor" in each for each in kinds.values()):
            add(catalogue.thing("floor", small=False), room)
        taps = [x for x, each in kinds.items() if household.TAP in each]
        basins = [x for x, each in kinds.items() if not household.BASINS.isdisjoint(each)]
        pairs = [(x, y) for x in basins for y in taps if y in beside(x) or x in beside(y)]
        spare = [y for y in taps if all(y != tap for _, tap in pairs)]
        for x in (x for x in basins if all(x != basin for basin, _ in pairs)):
            tap = spare.pop(0) if spare else add(catalogue.thing("faucet", small=False), room)
            close[x], close[tap] = [*close.get(x, ()), tap], [*close.get(tap, ()), x]
    return replace(scene, things=things, links={name: of for name, of in links.items() if of})


def with_tools_on_the_floor(scene: Scene) -> Scene:
    """A mop that is only said to be in a room is on its floor, and so has a place to go back to."""
    tools, on = {"tool", *household.household().cleaners}, dict(scene.links.get("ON", {}))
    kinds = {x: household.kinds_of(thing) for x, thing in scene.things.items()}
    floors = {scene.targets(x, "INSIDE")[0]: x for x in kinds if "floor" in kinds[x]}
    for x, thing in scene.things.items():
        around = scene.targets(x, "ON", "INSIDE")
        is_tool = "GRABBABLE" in thing.attributes and tools.intersection(kinds[x])
        if is_tool and len(around) == 1 and around[0] in floors:
            on[x] = [floors[around[0]]]
    return replace(scene, links=scene.links | {"ON": on}) if on else scene
