"""Ranks the places where unseen things may be. Each `Assumption` gives one candidate plan."""

from collections import defaultdict
from collections.abc import Collection
from math import prod

from hearth.shared.home.compilation.inventory import WASTE, Inventory
from hearth.shared.home.experience import Memory, Recollection
from hearth.shared.planning.model.plans import Assumption

MOST_CANDIDATES = 12
# The chance that one place holds a thing, by the `usually` list of its kind in kb/kinds.
FIRST_USUAL_PLACE = 0.6
NEXT_USUAL_PLACE = 0.75  # times the chance of the place before it in that list
ANY_ROOM = 0.3  # most things lie in the open, and a room shows its cupboards too
FEW_PLACES = 2  # of a thing's usual kind, so that they are quicker to open than rooms to walk to
ANY_SURFACE = 0.15  # for a robot that must go up to one to see what is on it
ANY_CONTAINER = 0.03
UNOPENED = 0.15
IN_THE_USUAL_ROOM = 3  # times the chance of any container
ODD_CONTAINER = 0.1  # likewise, for a box, a pot or a bin
SELDOM_USED = 0.5  # likewise, for a cooker, or for furniture that belongs to another room
COOKER = "heater"


def assumptions(
    sought: tuple[str, ...],
    recollection: Recollection,
    home: Inventory,
    destinations: Collection[str] = (),
) -> list[Assumption]:
    """The remembered places, and the nearest unsearched one of each kind, likeliest first."""
    memories = [memory for memory in recollection.memories if memory.sought in sought]
    evidence = sum(memory.weight for memory in memories)
    nearest: dict[tuple[str, int | None], int] = {}
    overlooked = home.beliefs.glimpsed
    places = home.nearest_first(home.to_search(sought))
    for x in sorted(places, key=lambda x: -overlooked.get(x, 1)):
        nearest.setdefault((home.things[x].type, home.room(x)), x)
    support = _support(memories, list(nearest.values()), home)
    found = [
        Assumption(
            sought,
            place=x,
            kind=home.things[x].type,
            share=home.abstraction.share(x),
            prior=_prior(sought, x, home),
            support=support[x],
            evidence=evidence,
            destination=home.things[x].type in destinations,
            unseen=overlooked.get(x, 1.0),
            detour=_detour(x, home),
        )
        for x in dict.fromkeys([*nearest.values(), *support])
    ]
    found.sort(key=lambda x: (-(x.support + x.prior) * x.unseen, home.distance(x.place)))
    return found[:MOST_CANDIDATES]


def _detour(place: int, home: Inventory) -> float:
    """What a look costs beyond its plan: the route, and shutting the place again."""
    shutting = "closed" in home.things[place].states and not home.world.lists_furniture
    route = home.distance(place) - home.beliefs.is_room(place) if home.beliefs.passages else 0
    return max(route, 0.0) + shutting


def _prior(sought: tuple[str, ...], place: int, home: Inventory) -> float:
    """The chance, by the knowledge graph alone, that a place holds any of these kinds."""
    share = home.abstraction.share(place)
    return 1 - prod(1 - share * _chance(kind, place, home) for kind in sought)


def _chance(kind: str, place: int, home: Inventory) -> float:
    if home.beliefs.is_room(place):
        return _chance_in_room(kind, place, home)
    chance = _chance_in_furniture(kind, place, home)
    if _is_seldom_used(place, kind, home) and not home.world.lists_furniture:
        return min(chance, _any_container(home) * SELDOM_USED)
    return chance


def _is_seldom_used(place: int, kind: str, home: Inventory) -> bool:
    """Plates are kept in cabinets, but hardly in the bathroom's, and nothing is kept in an oven."""
    furniture = home.things[place].type
    if furniture in home.graph.inherited(kind, "usually"):
        return False
    rooms, its_rooms = _usual_rooms(kind, home), _usual_rooms(furniture, home)
    is_elsewhere = bool(rooms and its_rooms) and set(rooms).isdisjoint(its_rooms)
    return is_elsewhere or home.is_a(place, COOKER)


def _usual_rooms(kind: str, home: Inventory) -> list[str]:
    """Milk is usually in the fridge, and so in the kitchen, where the fridge usually is."""
    usual = home.graph.inherited(kind, "usually")
    around = [room for each in usual[:1] for room in home.graph.inherited(each, "usually")]
    return [each for each in usual + around if "room" in home.graph.lineage(each)]


def _any_container(home: Inventory) -> float:
    """Where senses may miss, any cupboard is likelier than a room that has been looked round."""
    return UNOPENED if home.beliefs.glimpsed else ANY_CONTAINER


def _chance_in_room(kind: str, room: int, home: Inventory) -> float:
    if home.beliefs.near_sighted and home.beliefs.sources("inside", room):
        return ANY_CONTAINER  # its furniture is known, and is what there is to search
    # Milk is looked for in a fridge that is in sight before it is in the bedroom.
    first = home.graph.inherited(kind, "usually")[:1]
    keepers = [x for each in first for x in home.of_kind(each) if not home.beliefs.is_room(x)]
    if len(keepers) <= FEW_PLACES and any(x in home.unsearched for x in keepers):
        return ANY_ROOM * (1 - FIRST_USUAL_PLACE)
    return max(_by_rank(room, _usual_rooms(kind, home), home), ANY_ROOM)


def _chance_in_furniture(kind: str, place: int, home: Inventory) -> float:
    usual, room = home.graph.inherited(kind, "usually"), home.room(place)
    chance = _any_container(home)
    if room is not None and _by_rank(room, _usual_rooms(kind, home), home):
        chance *= IN_THE_USUAL_ROOM
    is_roomy = all(home.is_a(place, best) for best in home.world.roomy[:1])
    if home.is_a(place, WASTE) and not home.world.lists_furniture:
        return chance * ODD_CONTAINER  # soap may be kept on a toilet, but not in it
    if home.beliefs.near_sighted and "closed" not in home.things[place].states:
        chance = max(chance, ANY_SURFACE)
    elif home.portable(place) or not is_roomy:
        chance *= ODD_CONTAINER
    return max(_by_rank(place, list(filter(home.of_kind, usual)), home), chance)


def _by_rank(place: int, usual: list[str], home: Inventory) -> float:
    ranks = (rank for rank, kind in enumerate(usual) if home.is_a(place, kind))
    return next((FIRST_USUAL_PLACE * NEXT_USUAL_PLACE**rank for rank in ranks), 0.0)


def _support(
    memories: list[Memory], nearest: list[int], home: Inventory
) -> defaultdict[int, float]:
    """The share of the memories' weight that leads to each place.

    A memory of a home that is laid out differently leads to any place of the same kind.
    """
    support: defaultdict[int, float] = defaultdict(float)
    total = sum(memory.weight for memory in memories)
    for memory in memories:
        things = [thing for move in memory.continuation for thing in move.things]
        if memory.same_home or all(thing.room for thing in things):
            places = {
                x: 1.0 for x in map(home.abstraction.ground_thing, things) if x in home.unsearched
            }
        else:
            kinds = {thing.kind for thing in things}
            places = {x: home.abstraction.share(x) for x in nearest if home.things[x].type in kinds}
        for place, part in places.items():
            support[place] += part * memory.weight / total
    return support
