"""A request to clean or dry in, and the same about the things that are soiled or wet out.

"Clean up the mud" is about whatever has mud on it, and "mop it up" about the place of a spill.
"""

from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE, Home
from hearth.services.interpreter.meaning import CannotError, Clause, Description
from hearth.services.interpreter.reading.spelling import singular
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.referents import terms_of, things_of
from hearth.shared.home.household import DUST, substance

CLEANING = ("wipe_down", "wash")
LAUNDRY = ("clothing", "linen")
WASHING, DRYING = ("washingmachine", "laundrybasket"), ("dryer", "airer")
DRY_CLEANING = ("vacuum", "sweep")


def with_what_is_soiled(clause: Clause, finder: Finder) -> Clause:
    home, groups = finder.home, finder.home.words.groups
    verbs = {*clause.verbs}
    clause = replace(clause, things=tuple(_as_laundry(x, clause, finder) for x in clause.things))
    # "Get the mud off the floor" can't mean to fetch it.
    is_off = any(place.relation == "from" for x in clause.things for place in x.places)
    is_removed = is_off and not (clause.place or finder.matcher.match(clause.things[0]).things)
    if len(clause.things) != 1 or (verbs.isdisjoint(groups["cleaning"]) and not is_removed):
        return clause
    if not (soiled := _soiled(clause, finder)):
        return clause
    things = {
        Description(home.noun(x), (home.things[x].type,), quantity="the", id=x): (x,)
        for x in soiled
    }
    finder.settled |= things
    is_stained = any(_stains(name, finder) for x in soiled for name in home.things[x].covered)
    asked = tuple(verb for verb in DRY_CLEANING if verb in verbs)
    return Clause(
        verbs=("stain", *CLEANING) if is_stained else asked or CLEANING, things=(*things,)
    )


def _as_laundry(wanted: Description, clause: Clause, finder: Finder) -> Description:
    """The laundry is what is wet if it is to be dried, and what is dirty if it is to be washed."""
    home = finder.home
    if wanted.points_back and (named := _unresolved_laundry(finder)):
        wanted = named  # "I forgot the washing. Put it in the dryer."
    if not home.are(["clothing"], *wanted.kinds):
        return wanted
    if wanted.states or wanted.places:  # "the dirty laundry" is not its basket
        is_laundry = wanted.noun in home.words.groups["in_the_wash"]
        is_a_load = any(home.are(x.thing.kinds, "laundry_place") for x in wanted.places)
        is_laundry |= is_a_load and wanted.kinds == ("clothing",) and wanted.plural
        washed = (x for x in home.of_kinds(LAUNDRY) if "dirty" not in home.things[x].states)
        found = [x for x in washed if home.is_in_the_wash(x)]
        found = [x for x in found if {*wanted.states} <= home.states(x)]
        is_done = wanted.states in (("clean",), ("dry",)) and finder.matcher.is_many(wanted)
        if found and is_done and not (wanted.places or wanted.owner):
            finder.settled[wanted] = tuple(found)
            return wanted
        noun = "laundry" if is_a_load else wanted.noun  # the towels in it are meant too
        return replace(wanted, noun=noun, kinds=LAUNDRY) if is_laundry else wanted
    to = clause.place.thing.kinds if clause.place else ()
    if home.are(to, *DRYING) or "dry_on" in clause.verbs:
        state = "wet"
    elif any(home.are([x], *to) for x in WASHING) or "launder" in clause.verbs:
        state = "dirty"
    elif wanted.noun in home.words.groups["in_the_wash"] or "fold" in clause.verbs:
        found = [x for x in home.of_kinds(LAUNDRY) if home.is_in_the_wash(x)]
        found = [x for x in found if "dirty" not in home.things[x].states] or found
        if found and finder.matcher.is_many(wanted) and not wanted.owner:
            finder.settled[wanted] = tuple(found)
        return wanted
    else:
        return wanted
    if not (wanted.plural or finder.matcher.is_many(wanted)):
        return wanted
    laundry = replace(wanted, kinds=LAUNDRY, quantity="all", states=(state,))
    is_washed = state == "wet" and wanted.noun in home.words.groups["in_the_wash"]
    if is_washed and home.fully_seen and not any(map(home.is_in_the_wash, _wet(home))):
        raise CannotError("there is no wet laundry")  # a towel on the floor has not been washed
    if any(state in home.states(x) for x in finder.matcher.match(laundry).things):
        return laundry
    if state == "wet" and home.fully_seen and not wanted.plural:
        raise CannotError("there is no wet laundry")
    return wanted


def _wet(home: Home) -> list[int]:
    return [x for x in home.of_kinds(LAUNDRY) if "wet" in home.things[x].states]


def _unresolved_laundry(finder: Finder) -> Description | None:
    latest = (each for group in finder.focus[:1] for each in group if not terms_of([each]))
    phrases = (each.description for each in latest)
    return next((x for x in phrases if finder.home.are(["clothing"], *x.kinds)), None)


def _soiled(clause: Clause, finder: Finder) -> list[int]:
    """The things that the clause's object is, or is on."""
    home, [dirt] = finder.home, clause.things
    dirty = [x for x, thing in home.things.items() if thing.covered and "dirty" in thing.states]
    if clause.verbs and {*clause.verbs} <= {*DRY_CLEANING, "mop"} and not dirt.points_back:
        dirty = [x for x in dirty if home.is_a(x, "ground")] or dirty  # a table is not swept
    where = (*dirt.places, *clause.within, *filter(None, [clause.place, clause.tool]))
    for place in (each for each in where if each.relation != "with" and not each.thing.points_back):
        site = {*finder.matcher.anchors(place.thing)}
        dirty = [x for x in dirty if site & {x, home.room_of(x)}]
    is_mess = dirt.pronoun == "them" and "clean_up" in clause.verbs  # as "the mess" is read
    # In "get the mop and clean it up", the mop is what it is done with.
    tools = [group for group in finder.said if finder.suits(group, "cleaning_supply")]
    focus = [group for group in finder.focus if group not in tools]
    if dirt.points_back and focus:
        [latest, *_] = focus[0]
        meant = things_of(focus[0]) or finder.matcher.match(latest.description).things
        found = [x for x in dirty if x in meant and not home.is_a(x, PORTABLE)]
        if found or (meant and not is_mess):
            return found
        dirt = latest.description  # "there is mud in the hall, clean it up"
    names = {substance(dirt.noun), substance(singular(dirt.noun))}
    if is_mess or dirt.noun in home.words.groups["mess"]:
        names = {name for x in dirty for name in home.things[x].covered} - {DUST}
    if found := [x for x in dirty if names.intersection(home.things[x].covered)]:
        return found
    named = finder.matcher.match(dirt).things if dirt.kinds and not clause.tool else []
    is_to_clean = not {"wash", "wipe"}.isdisjoint(clause.verbs)
    return [x for x in dirty if x in named and is_to_clean and home.is_a(x, "absorbent")]


def _stains(name: str, finder: Finder) -> bool:
    """Whether it takes water to get a substance off, unlike dust or crumbs."""
    return name.rpartition("_")[-1] not in finder.home.words.groups["dry_dirt"]
