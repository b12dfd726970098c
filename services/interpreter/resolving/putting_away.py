"""Chooses where things go when they are put away, or put back."""

from collections.abc import Mapping, Sequence

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import MisfitError, Question, UnclearError
from hearth.services.interpreter.resolving.fitting_places import (
    Placement,
    fitting_places,
    placed_at,
)
from hearth.services.interpreter.resolving.own_places import own_places
from hearth.shared.home.goals import Literal


def as_literals(placements: Mapping[int, Placement]) -> list[Literal]:
    return [Literal(relation, (x,), (place,)) for x, (relation, place) in placements.items()]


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
                return placed_at(place, home)
            if may_stay:
                return here
            if own := self._own_place(x):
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

    def _own_place(self, x: int) -> Placement | None:
        """Of the places that are kept for such a thing, or for its owner's, the likeliest."""
        home, places = self._home, own_places(x, self._strays, self._home)
        found = self._household.belongs(x) if places[1:] else None
        if found and found.place in places:
            return found.relation, found.place
        is_put_in = home.is_a(x, "clothing", "kitchenware")
        fit = (y for y in places if is_put_in or home.is_a(y, "surfaces"))
        return next(
            (("inside" if is_put_in else "on", y) for y in fit if y not in home.holders(x)), None
        )


def _in_passing(home: Home) -> list[int]:
    """Dishes in use, and what is in bins and sinks. They don't show where such things are kept."""
    places = ("waste_place", "washing", "dryer") if home.has_people else ()
    dishes = home.of_kinds(["dish"]) if places else []
    used = [x for x in dishes if "dirty" in home.things[x].states or home.is_a(x, "fruit_bowl")]
    return used + [x for x in home.things if any(home.is_a(y, *places) for y in home.holders(x))]
