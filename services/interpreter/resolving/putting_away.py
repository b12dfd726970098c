"""Chooses where things go when they are put away, or put back."""

from collections import Counter
from collections.abc import Mapping, Sequence

from hearth.services.interpreter.home import PORTABLE, Home
from hearth.services.interpreter.meaning import MisfitError, Question, UnclearError
from hearth.services.interpreter.resolving.readiness import foreseen_states
from hearth.shared.home.goals import Literal

Placement = tuple[str, int]  # a relation and a place


def as_literals(placements: Mapping[int, Placement]) -> list[Literal]:
    return [Literal(relation, (x,), (place,)) for x, (relation, place) in placements.items()]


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
    sorts = [
        each for each in words.groups["kept_together"] if home.has_people and home.is_a(x, each)
    ]

    def drawbacks(y: int) -> tuple[bool, ...]:
        is_odd = home.is_a(y, "last_resort") or bool(usual and y not in usual)
        has_its_like = any(home.is_a(z, *sorts) for z in home.beliefs.sources("inside", y))
        return y not in home.holders(x), is_odd, not has_its_like, home.room_of(y) != room

    return sorted(places, key=drawbacks)


def _has_a_clean_load(machine: int, home: Home) -> bool:
    load = home.beliefs.sources("inside", machine) if home.is_a(machine, "dishwasher") else ()
    return (
        home.speaker is not None
        and any("washed" in home.things[x].states for x in load)
        and not any("dirty" in home.things[x].states for x in load)
    )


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
    return next((_at(y, home) for y in places), None)


def _at(place: int, home: Home) -> Placement:
    return "inside" if home.is_a(place, "container", "containers") else "on", place


class PlaceChooser:
    """`strays` are things that are said to be out of place. `notes` gets each choice's reason.

    What is `asked` is done first, so a mug that is to be washed doesn't go in the dishwasher.
    """

    def __init__(
        self,
        home: Home,
        strays: Sequence[int],
        origins: Mapping[int, Placement],
        asked: Sequence[Literal] = (),
    ) -> None:
        from hearth.shared.home.belonging import StorageModel, ToldPlace  # it loads numpy

        self._home, self._strays, self._origins, self._asked = home, strays, origins, asked
        self._told = [
            ToldPlace(kind, *place)
            for rule in home.told
            for kind in rule.kinds
            for place in rule.place.items()
            if rule.sort == "rule"
        ]
        self._household = StorageModel(home.beliefs, self._told, [*strays, *_in_passing(home)])
        self.notes: list[str] = []

    def placements(self, things: Sequence[int], stored: Sequence[int] = ()) -> dict[int, Placement]:
        return {x: found for x in things if (found := self._placement(x, may_stay=x in stored))}

    def _placement(self, x: int, may_stay: bool) -> Placement | None:
        """Where a thing goes. None for a thing that is not known to be out of place."""
        home, here = self._home, self._home.place_of(x)
        if home.is_a(x, "being"):
            raise MisfitError(f"{home.the(x)} is not something to be put away")
        if x in self._origins:
            return self._origins[x]
        if not home.is_a(x, *(each.kind for each in self._told)):
            for place in fitting_places(x, home, self._asked)[:1]:
                return _at(place, home)
            if may_stay:
                return here
            if own := self._with_its_like(x) or self._in_its_owners_room(x):
                return own
        unfit = [kind for kind, xs in home.words.not_put_away_in.items() if home.is_a(x, *xs)]
        found = self._household.belongs(x, leaving=x in self._strays, but=home.of_kinds(unfit))
        is_in_a_sweep = self._strays[1:] and home.is_a(
            x, "groceries", *home.words.groups["picked_up"]
        )
        if found and found.is_weak and home.speaker is not None and not is_in_a_sweep:
            found = None  # a question costs less than a wrong place
        if found:
            self.notes.append(found.reason)
            return found.relation, found.place
        if x not in self._strays:
            return None
        options = tuple(map(home.name, self._household.options(x)))
        question = Question(f"Where does {home.name(x)} go?", options)
        raise UnclearError(f"can't tell where {home.name(x)} belongs", question)

    def _with_its_like(self, x: int) -> Placement | None:
        """A clean bowl goes where most of the crockery is, or else where crockery usually is."""
        home = self._home
        sort = next((each for each in home.words.stored_with if home.is_a(x, each)), "")
        if home.speaker is None or not sort or x not in self._strays:
            return None
        kept = (y for y in home.of_kinds([sort]) if y not in self._strays)
        counts = Counter(z for y in kept for z in home.holders(y) if home.is_a(z, "storage"))
        usual = (y for kind in home.words.stored_with[sort] for y in home.of_kinds([kind]))
        in_the_kitchen = [y for y in usual if home.is_a(home.room_of(y), "kitchen")]
        food = {z for y in home.of_kinds(["groceries"]) for z in home.holders(y)}
        places = [y for y, _ in counts.most_common()] + sorted(
            in_the_kitchen, key=food.__contains__
        )
        return next((_at(y, home) for y in places), None)

    def _in_its_owners_room(self, x: int) -> Placement | None:
        """A person's own thing goes to their room, and clothes to a wardrobe or drawers."""
        home, rooms = self._home, self._home.owners_rooms(x)
        if not (home.has_people and x in self._strays) or home.is_a(x, "kitchenware"):
            return None
        is_worn = home.is_a(x, "clothing")
        if not is_worn:  # a grown-up's keys or laptop are seldom kept in their bedroom
            rooms = [y for y in rooms if y in home.owners()]
        places = home.of_kinds(
            ["closet", "dresser", "drawer"] if is_worn else ["table", "shelf", "storage"]
        )
        owners = home.owners()
        if is_worn and x in owners:  # a shared bedroom is named for only one of those in it
            own = (y for y in owners if owners[y] == owners[x] and home.is_a(y, "clothing"))
            kept = [z for y in own if y not in self._strays for z in home.holders(y) if z in places]
            if kept and not home.is_a(x, "jacket", "shoes"):
                return "inside", max(kept, key=lambda z: (home.room_of(z) in rooms, kept.count(z)))
        if is_worn and not rooms:  # the coat cupboard in the hall is not for socks
            rooms = [y for y in home.of_kinds(["bedroom"]) if not home.is_a(x, "jacket", "shoes")]
        others_rooms = {y for y in owners if owners[y] != owners.get(x, owners[y])}
        places = [y for y in places if home.room_of(y) in rooms] or [
            y
            for y in places
            if is_worn and not (home.is_a(y, "drawer") or home.room_of(y) in others_rooms)
        ]
        if (found := self._household.belongs(x)) and found.place in places:
            return None
        others = (y for y in places if y not in home.holders(x))
        fit = next((y for y in others if is_worn or home.is_a(y, "surfaces")), None)
        return None if fit is None else ("inside" if is_worn else "on", fit)


def _in_passing(home: Home) -> list[int]:
    """Dishes in use, and what is in bins and sinks. They don't show where such things are kept."""
    places = ("waste_place", "washing", "dryer") if home.has_people else ()
    dishes = home.of_kinds(["dish"]) if places else []
    used = [x for x in dishes if "dirty" in home.things[x].states or home.is_a(x, "fruit_bowl")]
    return used + [x for x in home.things if any(home.is_a(y, *places) for y in home.holders(x))]
