"""An activity's ways and a home in, and out come the ways that the home has the things for."""

from collections.abc import Sequence

from hearth.shared.home.compilation.absence import described
from hearth.shared.home.compilation.binding import bind_roles
from hearth.shared.home.compilation.inventory import Inventory
from hearth.shared.home.goals import Goal

MOST_TRIED = 4  # of the ways whose things are all in sight; only a rule can stop one


def ways_to_try(ways: Sequence[Goal], home: Inventory) -> list[Goal]:
    """The best first. If every way lacks something, the one that lacks least, to say what."""
    if len(ways) < 2:
        return [*ways]
    bound = [(way, _bound(way, home)) for way in ways]
    if home.unsearched:
        fitting = [way for way, things in bound if not _unwanted(way, things, home)]
        return fitting or [*ways]
    possible = [(way, things) for way, things in bound if not _unfilled(way, things)]
    possible.sort(key=lambda pair: _unwanted(pair[0], pair[1], home))
    return [
        way for way, _ in possible[:MOST_TRIED] or [min(bound, key=lambda x: len(_unfilled(*x)))]
    ]


def lacking(way: Goal, home: Inventory) -> list[str]:
    """What a way needs that is not to be seen, in words."""
    unfilled = _unfilled(way, _bound(way, home))
    return list(dict.fromkeys(described((name,), way, home) for name in unfilled))


def _bound(way: Goal, home: Inventory) -> dict[str, list[int]]:
    return bind_roles(way, {}, 0, home)[0]


def _unfilled(way: Goal, things: dict[str, list[int]]) -> list[str]:
    def needed(name: str) -> int:
        return max([1, *(each.count for each in way.literals() if name in each.subject)])

    named = (name for name, role in way.roles.items() if role.quantity != "every")
    return [name for name in named if len(things[name]) < needed(name)]


def _unwanted(way: Goal, things: dict[str, list[int]], home: Inventory) -> bool:
    """Whether it would have to use something that is disliked, or that someone can't have."""
    single = (xs for name, xs in things.items() if way.roles[name].quantity == "one")
    return any(x in home.avoided for xs in single for x in xs)
