"""A request in a home that people live in goes in, and out it comes as they mean it.

Each function gives the clause back unchanged unless it has that idiom.
"""

from msgspec.structs import replace

from hearth.services.interpreter.food_lookup import WATER
from hearth.services.interpreter.home import MINE, PORTABLE
from hearth.services.interpreter.meaning import IT, THEM, Clause, Description, Place, UnclearError
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.mentions import RECENT
from hearth.services.interpreter.resolving.referents import things_of
from hearth.shared.home.activities import activities


def _floor_of_a_room(clause: Clause, finder: Finder) -> Clause:
    """To mop a room is to mop its floor. "Mop it" may be of a room that was only spoken of."""
    home, [said, *others] = finder.home, clause.things
    if others or not any(verb in home.words.groups["of_floors"] for verb in clause.verbs[-1:]):
        return clause
    places = _meant(said, finder, "ground", "room", "sofa")
    if said.points_back and finder.room is not None and not _meant(said, finder, "ground"):
        places = [finder.room]
    floors = [x for x in home.of_kinds(["floor"]) if home.room_of(x) in places]
    if not (found := floors or (places if said.points_back else [])):
        return clause
    is_from_earlier = said.points_back and not (finder.said or finder.overheard)
    if (
        is_from_earlier
        and "wipe" in clause.verbs
        and not any(home.things[x].covered for x in found)
    ):
        raise UnclearError("can't tell where the spill is")  # "mop that up"
    return replace(clause, things=(finder.phrase_for(found),))


def _floor_under_a_spill(clause: Clause, finder: Finder) -> Clause:
    """ "Mop up the water by the sink" is about no tap, though nothing is known to be spilt."""
    home, [said, *others] = finder.home, clause.things
    is_known = any(said.noun in thing.covered for thing in home.things.values())
    if others or is_known or said.noun != WATER or {"mop", "wipe"}.isdisjoint(clause.verbs):
        return clause
    sites = (y for place in said.places for y in finder.matcher.anchors(place.thing))
    rooms = [home.room_of(y) or y for y in sites]
    room = home.here if home.here in rooms or not rooms else rooms[0]
    floors = [x for x in home.of_kinds(["floor"]) if home.room_of(x) == room]
    return (
        replace(clause, verbs=("mop",), things=(finder.phrase_for(floors),)) if floors else clause
    )


def _wiping_the_place(clause: Clause, finder: Finder) -> Clause:
    """In "clear the dishes off the table and wipe it", "it" is not the dishes."""
    if "wipe" not in clause.verbs or [x.pronoun for x in clause.things] != ["it"]:
        return clause
    for moved in (x.description for group in finder.focus[:1] for x in group[:1]):
        is_no_surface = moved.plural or moved.is_anything or finder.home.are(moved.kinds, "food")
        if is_no_surface and moved.places:
            return replace(clause, things=(moved.places[0].thing,))
    return clause


def _emptying_a_bin(clause: Clause, finder: Finder) -> Clause:
    """A bin that is sorted out, or emptied into another, has its rubbish taken out."""
    home, [said, *others] = finder.home, clause.things
    bins = [] if others else _meant(said, finder, "garbagecan", depth=1)
    is_sorted_out = "stow" in clause.verbs and not (clause.place or "rubbish" in said.kinds)
    goal = clause.place.thing if clause.place else Description()
    is_tipped = not {"clear", "dump"}.isdisjoint(clause.verbs)
    is_taken_out = "rubbish" in said.kinds and (said.places or finder.matcher.is_room(goal))
    if bins[1:] and said.points_back and "take_out" in clause.verbs:  # "it" is one bin
        return replace(clause, things=(finder.phrase_for(_usual_bins(bins, finder)),))
    is_carried = home.are(said.kinds, "garbagecan") and "rubbish" not in said.kinds
    is_into_a_bin = home.are(goal.kinds, "garbagecan")
    is_emptied = is_into_a_bin and (is_tipped or is_carried or said.points_back)
    if not (bins and (is_sorted_out or is_emptied or (goal.noun and is_taken_out))):
        return clause
    if not said.points_back and "rubbish" in said.kinds:
        bins = [x for x in bins if said.noun in home.noun(x)] or bins  # "the recycling"
        bins = [x for x in bins if home.room_of(x) not in _meant(goal, finder, "room")] or bins
        said = finder.phrase_for(_usual_bins(bins, finder))
    return replace(clause, verbs=("take_out",), things=(said,), place=None)


def _usual_bins(bins: list[int], finder: Finder) -> list[int]:
    return [x for x in bins if not finder.home.is_a(x, "last_resort")] or bins


def _emptying_it(clause: Clause, finder: Finder) -> Clause:
    """After "are the dishes in the dishwasher clean?", "unload it" is of the dishwasher."""
    if "clear" not in clause.verbs or clause.place or clause.things[0].pronoun != "it":
        return clause
    for x in _meant(clause.things[0], finder, "loadable")[:1]:
        asked = f"empty the {finder.home.noun(x)}"
        named = (name for name, each in activities().items() if asked in each.names)
        if name := next(named, ""):
            return replace(clause, activity=name, verbs=(), things=())
    return clause


def _filling_it(clause: Clause, finder: Finder) -> Clause:
    """In "fill it up", "it" is what is to be filled."""
    if "fill" in clause.verbs and not clause.place and clause.things == (IT,):
        return replace(clause, things=(THEM,), place=Place("to", IT))
    return clause


def _warming_a_bed(clause: Clause, finder: Finder) -> Clause:
    """A hot water bottle that is put in a bed is filled first."""
    are, place = finder.home.are, clause.place
    is_for_a_bed = "put" in clause.verbs and place and are(place.thing.kinds, "bed")
    if is_for_a_bed and all(are(x.kinds, "hot_water_bottle") for x in clause.things):
        return replace(clause, verbs=("take",))
    return clause


def _clearing_dishes(clause: Clause, finder: Finder) -> Clause:
    """To clear the dishes is to move them, and not what is in them."""
    home = finder.home
    are_dishes = all(x.plural and home.are(x.kinds, "kitchenware") for x in clause.things)
    if clause.verbs == ("clear",) and are_dishes:
        return replace(clause, verbs=("put",) if clause.place else ("stow",))
    return clause


def _finding_ones_own(clause: Clause, finder: Finder) -> Clause:
    """Whoever asks for their own phone to be found wants to have it."""
    if clause.verbs != ("find",) or clause.place or finder.are_people(clause.things):
        return clause
    if all(x.owner == MINE and _meant(x, finder, PORTABLE) for x in clause.things):
        return replace(clause, verbs=("fetch",))
    return clause


def _watering_a_crop(clause: Clause, finder: Finder) -> Clause:
    """The tomatoes that are watered are the plant, and not those in the fridge."""
    if clause.verbs != ("water",):
        return clause
    plants = ((x, _meant(x, finder, "plant")) for x in clause.things)
    are = finder.home.are
    things = (finder.phrase_for(xs) if xs and are(x.kinds, "food") else x for x, xs in plants)
    return replace(clause, things=tuple(things))


def _under_the_stairs(clause: Clause, finder: Finder) -> Clause:
    """What goes under the stairs goes in the cupboard that is named for being there."""
    home, place = finder.home, clause.place
    if not (place and place.relation == "under"):
        return clause
    names = ((x, home.noun(x)) for x in home.of_kinds(["storage"]))
    found = [x for x, name in names if "under" in name and place.thing.noun in name]
    return replace(clause, place=Place("in", finder.phrase_for(found))) if found else clause


def _door_of_a_room(clause: Clause, finder: Finder) -> Clause:
    """To close the garage is to close its door."""
    home = finder.home
    if not any(sense.needs == "can_open" for sense in home.senses(clause.verbs)):
        return clause
    doors = (
        (x, _meant(x, finder, "door") if finder.matcher.is_room(x) else []) for x in clause.things
    )
    return replace(clause, things=tuple(finder.phrase_for(ys) if ys else x for x, ys in doors))


def _meant(said: Description, finder: Finder, *kinds: str, depth: int = RECENT) -> list[int]:
    """The things of some kinds that a phrase may mean. A pronoun looks back over `depth` groups."""
    match, is_a = finder.matcher.match, finder.home.is_a
    if not said.points_back:
        return [x for x in match(said).things if is_a(x, *kinds)] if said.kinds else []
    for group in finder.focus[:depth]:
        named = group[0].description
        things = things_of(group) or (match(named).things if named.kinds else [])
        if found := [x for x in things if is_a(x, *kinds)]:
            return found
    return []


IDIOMS = (
    _floor_of_a_room,
    _floor_under_a_spill,
    _wiping_the_place,
    _emptying_a_bin,
    _filling_it,
    _warming_a_bed,
    _clearing_dishes,
    _finding_ones_own,
    _watering_a_crop,
    _under_the_stairs,
    _emptying_it,
    _door_of_a_room,
)
