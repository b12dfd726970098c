"""Where things go when they are put away, or put back."""

from collections.abc import Mapping, Sequence

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import Question, UnclearError
from hearth.shared.home.belonging import Household, Telling

Spot = tuple[str, int]  # a relation and a place


def is_stored(x: int, home: Home) -> bool:
    return home.is_shut_away(x) and any(home.is_a(y, "store") for y in home.holders(x))


class Stowing:
    """`strays` are said to be out of place. `notes` gets the reason for each choice."""

    def __init__(self, home: Home, strays: Sequence[int], origins: Mapping[int, Spot]) -> None:
        self._home, self._strays, self._origins = home, strays, origins
        self._told = [
            Telling(kind, *place)
            for rule in home.told
            for kind in rule.kinds
            for place in rule.place.items()
            if rule.sort == "rule"
        ]
        self._household = Household(home.beliefs, self._told, strays)
        self.notes: list[str] = []

    def spot(self, x: int, may_stay: bool) -> Spot | None:
        """None for a thing that is not known to be out of place."""
        home, here = self._home, self._home.place_of(x)
        if x in self._origins:
            return self._origins[x]
        if not home.is_a(x, *(each.kind for each in self._told)):
            if urgent := self._urgent_places(x):
                return "inside", urgent[0]
            if may_stay:
                return here
        found = self._household.belongs(x, leaving=x in self._strays)
        if found and not (home.is_a(found.place, "cooling") and home.is_a(x, "machine")):
            self.notes.append(found.reason)
            return found.relation, found.place
        if x not in self._strays:
            return None
        options = tuple(map(home.name, self._household.options(x)))
        question = Question(f"Where does {home.name(x)} go?", options)
        raise UnclearError(f"can't tell where {home.name(x)} belongs", question)

    def _urgent_places(self, x: int) -> list[int]:
        """What is dirty goes to be washed, and what spoils into the cold, wherever its like are."""
        home, traits = self._home, self._home.words.traits
        kinds = traits["cooling"] if home.is_a(x, "perishable") else []
        for kind in traits["washing"] if "dirty" in home.things[x].states else kinds:
            if home.is_a(x, *home.words.loads.get(kind, ())) and home.of_kinds([kind]):
                return home.of_kinds([kind])
        return []
