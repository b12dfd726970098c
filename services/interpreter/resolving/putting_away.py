"""Chooses where things go when they are put away, or put back."""

from collections.abc import Mapping, Sequence

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import Question, UnclearError

Placement = tuple[str, int]  # a relation and a place


def is_stored(x: int, home: Home) -> bool:
    return home.is_shut_away(x) and any(home.is_a(y, "store") for y in home.holders(x))


class PlaceChooser:
    """`strays` are things that are said to be out of place. `notes` gets each choice's reason."""

    def __init__(self, home: Home, strays: Sequence[int], origins: Mapping[int, Placement]) -> None:
        from hearth.shared.home.belonging import Household, ToldPlace  # it loads numpy

        self._home, self._strays, self._origins = home, strays, origins
        self._told = [
            ToldPlace(kind, *place)
            for rule in home.told
            for kind in rule.kinds
            for place in rule.place.items()
            if rule.sort == "rule"
        ]
        self._household = Household(home.beliefs, self._told, strays)
        self.notes: list[str] = []

    def placement(self, x: int, may_stay: bool) -> Placement | None:
        """Where a thing goes. None for a thing that is not known to be out of place."""
        home, here = self._home, self._home.place_of(x)
        if x in self._origins:
            return self._origins[x]
        if not home.is_a(x, *(each.kind for each in self._told)):
            if urgent := self._urgent_places(x):
                return "inside", urgent[0]
            if may_stay:
                return here
        found = self._household.belongs(x, leaving=x in self._strays)
        unfit = home.words.not_put_away_in.items()
        if found and not any(home.is_a(found.place, k) and home.is_a(x, *xs) for k, xs in unfit):
            self.notes.append(found.reason)
            return found.relation, found.place
        if x not in self._strays:
            return None
        options = tuple(map(home.name, self._household.options(x)))
        question = Question(f"Where does {home.name(x)} go?", options)
        raise UnclearError(f"can't tell where {home.name(x)} belongs", question)

    def _urgent_places(self, x: int) -> list[int]:
        """The places that a thing's state calls for: a dirty plate goes to be washed."""
        home = self._home
        for condition, kinds in home.words.put_away_in.items():
            if condition in home.things[x].states or home.is_a(x, condition):
                takers = (kind for kind in kinds if home.is_a(x, *home.words.loads.get(kind, ())))
                return next(filter(None, (home.of_kinds([kind]) for kind in takers)), [])
        return []
