"""Tells from a thing's kind and state whether it is out of place, and what place would fit it."""

from collections.abc import Sequence

from hearth.services.interpreter.home import PORTABLE, Home
from hearth.services.interpreter.resolving.readiness import foreseen_states
from hearth.shared.home.goals import Literal

Placement = tuple[str, int]  # a relation and a place


def is_lying_about(x: int, home: Home) -> bool:
    """Whether anyone would say that it is out of place, such as a dirty mug or a toy on a rug."""
    if home.carrier(x) is not None or home.is_shut_away(x):
        return False
    if home.is_a(x, "rubbish", "toy") or "dirty" in home.things[x].states:
        places = fitting_places(x, home)
        return bool(places) and not any(home.is_a(y, "container") for y in home.holders(x))
    is_low = any(home.is_a(y, "ground", "seating") for y in home.holders(x))
    is_dropped = home.is_a(x, "clothing") and any(home.is_a(y, "table") for y in home.holders(x))
    return is_dropped or (is_low and home.is_a(x, *home.words.groups["picked_up"]))


def is_hung_up(x: int, home: Home) -> bool:
    return home.has_people and any(home.is_a(y, "towelrack", "coatrack") for y in home.holders(x))


def fitting_places(x: int, home: Home, asked: Sequence[Literal] = ()) -> list[int]:
    """The places that a thing's state or kind calls for: a dirty plate goes to be washed."""
    words, states = home.words, foreseen_states(x, asked, home)
    is_about = any(each.subject == (x,) for each in asked)
    if is_in_use(x, home) and not is_about:
        states.add("dirty")
    if "dirty" not in states and (home.is_in_the_wash(x) or is_about):
        states.discard("wet")  # clean laundry is dried on its way
    found: list[str] = []
    for condition, kinds in words.put_away_in.items():
        if condition in states or home.is_a(x, condition):
            found += (kind for kind in kinds if home.is_a(x, *words.loads.get(kind, ())))
    for role, kinds in words.kept_in.items() if home.has_people else ():
        *needed, kind = role.split()
        if home.is_a(x, kind) and states.issuperset(needed):
            found += kinds
    free = ([y for y in home.of_kinds([kind]) if not _has_a_clean_load(y, home)] for kind in found)
    places = next(filter(None, free), [])
    usual, room = home.usual(found), home.room_of(x)
    sorts = [y for y in words.groups["kept_together"] if home.has_people and home.is_a(x, y)]

    def drawbacks(y: int) -> tuple[bool, ...]:
        is_odd = home.is_a(y, "last_resort") or bool(usual and y not in usual)
        has_its_like = any(home.is_a(z, *sorts) for z in home.beliefs.sources("inside", y))
        return y not in home.holders(x), is_odd, not has_its_like, home.room_of(y) != room

    return sorted(places, key=drawbacks)


def _has_a_clean_load(machine: int, home: Home) -> bool:
    states = {y for x in home.beliefs.sources("inside", machine) for y in home.things[x].states}
    is_washed = "washed" in states and "dirty" not in states
    return is_washed and home.is_a(machine, "dishwasher") and home.speaker is not None


def waiting_for(machine: int, home: Home) -> list[int]:
    """The things that a machine is there for, such as the dirty dishes for a dishwasher."""
    works = (each.split() for each in home.words.groups["machine_work"])
    return [
        x
        for kind, state, load in works
        if home.is_a(machine, kind)
        for x in home.of_kinds([load])
        if state in home.things[x].states and home.is_a(x, PORTABLE)
        if not home.is_a(x, "shoes")
    ]


def needs_a_wash(x: int, home: Home) -> bool:
    return is_in_use(x, home) or not {"dirty", "wet"}.isdisjoint(home.things[x].states)


def is_in_use(x: int, home: Home) -> bool:
    """Whether it is a dish that somebody has, with something in it."""
    load = (y for relation in ("on", "inside") for y in home.beliefs.sources(relation, x))
    is_full = bool(home.things[x].contains) or any(load)
    return home.is_a(x, "dish") and home.carrier(x) is not None and is_full


def place_in(room: int, x: int, home: Home) -> Placement | None:
    """Where such a thing is kept in a room, as a towel is on the bathroom's rail."""
    places = (y for y in fitting_places(x, home) if home.room_of(y) == room)
    return next((placed_at(y, home) for y in places), None)


def placed_at(place: int, home: Home) -> Placement:
    return "inside" if home.is_a(place, "container", "containers") else "on", place
