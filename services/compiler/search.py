"""The places where something unseen may be assumed to be."""

from collections import defaultdict
from collections.abc import Collection
from math import prod

from hearth.services.compiler.inventory import Inventory
from hearth.shared.home.experience import Memory, Recollection
from hearth.shared.planning.model.plans import Assumption

MOST_CANDIDATES = 12
# The chance that one place holds the thing, by how the knowledge graph speaks of its kind.
LIKELIEST = 0.6
FALLS_BY = 0.75  # with each rank in `usually`
ANY_ROOM = 0.2
ANY_CONTAINER = 0.03
IN_THE_USUAL_ROOM = 3  # times that
UNLIKELY_HIDEOUT = 0.1  # times that, for a box or a pot


def assumptions(
    sought: tuple[str, ...],
    recollection: Recollection,
    home: Inventory,
    destinations: Collection[str] = (),
) -> list[Assumption]:
    """The remembered places, and the handiest unsearched one of each kind, likeliest first."""
    memories = [memory for memory in recollection.memories if memory.sought in sought]
    evidence = sum(memory.weight for memory in memories)
    handiest: dict[tuple[str, int | None], int] = {}
    for x in home.nearest_first(home.to_search(sought)):
        handiest.setdefault((home.things[x].type, home.room(x)), x)
    support = _support(memories, list(handiest.values()), home)
    found = [
        Assumption(
            sought,
            x,
            home.things[x].type,
            home.atlas.share(x),
            prior(sought, x, home),
            support[x],
            evidence,
            home.things[x].type in destinations,
        )
        for x in dict.fromkeys([*handiest.values(), *support])
    ]
    here = home.room(home.agent)
    found.sort(key=lambda a: (-a.support - a.prior, home.room(a.place) != here))
    return found[:MOST_CANDIDATES]


def prior(sought: tuple[str, ...], place: int, home: Inventory) -> float:
    """The chance, by the knowledge graph alone, that a place holds any of these kinds."""
    share = home.atlas.share(place)
    return 1 - prod(1 - share * _chance(kind, place, home) for kind in sought)


def _chance(kind: str, place: int, home: Inventory) -> float:
    usual = home.graph.inherited(kind, "usually")
    # Milk is in the fridge, and the fridge is in the kitchen.
    around = [room for each in usual[:1] for room in home.graph.inherited(each, "usually")]
    rooms = [each for each in usual + around if "room" in home.graph.lineage(each)]
    if home.beliefs.is_room(place):
        return max(_by_rank(place, rooms, home), ANY_ROOM)
    room = home.room(place)
    chance = ANY_CONTAINER
    if room is not None and _by_rank(room, rooms, home):
        chance *= IN_THE_USUAL_ROOM
    if home.portable(place) or not all(home.is_a(place, best) for best in home.world.roomy[:1]):
        chance *= UNLIKELY_HIDEOUT
    return max(_by_rank(place, list(filter(home.of_kind, usual)), home), chance)


def _by_rank(place: int, usual: list[str], home: Inventory) -> float:
    chances = (LIKELIEST * FALLS_BY**at for at, kind in enumerate(usual) if home.is_a(place, kind))
    return next(chances, 0.0)


def _support(
    memories: list[Memory], handiest: list[int], home: Inventory
) -> defaultdict[int, float]:
    """Where the remembered continuations lead: in a home laid out otherwise, to any such place."""
    support: defaultdict[int, float] = defaultdict(float)
    total = sum(memory.weight for memory in memories)
    for memory in memories:
        spots = [spot for move in memory.continuation for spot in move.spots]
        if memory.same_home or all(spot.room for spot in spots):
            places = {x: 1.0 for x in map(home.atlas.find, spots) if x in home.hideouts}
        else:
            kinds = {spot.kind for spot in spots}
            places = {x: home.atlas.share(x) for x in handiest if home.things[x].type in kinds}
        for place, part in places.items():
            support[place] += part * memory.weight / total
    return support
