"""A scene in, and the same with what goes without saying out: floors, taps and someone to speak.

New things get ids above the scene's own, and above `highest`.
"""

from msgspec.structs import replace

from hearth.services.simulator.catalogue import Catalogue
from hearth.shared.home import household
from hearth.shared.home.beliefs import Thing
from hearth.shared.home.scene import SPEAKER, Scene

RESIDENT = Thing("resident", "People", ("PERSON", SPEAKER))  # speaks where nobody is named


def completed(scene: Scene, highest: int = 0) -> Scene:
    """A room has a floor, and a sink or bath a tap. If no one is named, a resident speaks."""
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
    if not any(each.name or SPEAKER in each.attributes for each in things.values()):
        add(RESIDENT, min(scene.rooms().intersection(scene.targets(scene.agent, "INSIDE"))))
    return replace(scene, things=things, links={name: of for name, of in links.items() if of})
