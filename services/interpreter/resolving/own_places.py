"""Finds the places that a family keeps for a thing: the crockery cupboard, or its owner's room."""

from collections.abc import Collection, Iterable

from hearth.services.interpreter.home import Home


def own_places(x: int, strays: Collection[int], home: Home) -> list[int]:
    """`strays` are out of place, and so don't show where anything is kept."""
    if not (home.has_people and x in strays):
        return []
    if home.is_a(x, "kitchenware"):
        return _cupboards(x, strays, home)[:1]
    if home.is_a(x, "clothing"):
        return _wardrobes(x, strays, home)
    # A grown-up's keys or laptop are seldom kept in their bedroom.
    rooms = [y for y in home.owners_rooms(x) if y in home.owners()]
    return [y for y in home.of_kinds(["table", "shelf", "storage"]) if home.room_of(y) in rooms]


def _cupboards(x: int, strays: Collection[int], home: Home) -> list[int]:
    """A bowl goes where most of the crockery is, or else in a kitchen cupboard with no food."""
    sort = next((each for each in home.words.stored_with if home.is_a(x, each)), "")
    if home.speaker is None or not sort:
        return []
    kept = _holding((y for y in home.of_kinds([sort]) if y not in strays), home)
    usual = home.of_kinds(home.words.stored_with[sort])
    in_the_kitchen = (y for y in usual if home.is_a(home.room_of(y), "kitchen"))
    larders = _holding(home.of_kinds(["groceries"]), home)
    return [*kept, *sorted(in_the_kitchen, key=larders.__contains__)]


def _wardrobes(x: int, strays: Collection[int], home: Home) -> list[int]:
    """Where its owner's other clothes are, or else those of their room, or of nobody else's."""
    owners, rooms = home.owners(), home.owners_rooms(x)
    places = home.of_kinds(["closet", "dresser", "drawer"])
    is_for_outdoors = home.is_a(x, "jacket", "shoes")
    theirs = (y for y in home.of_kinds(["clothing"]) if owners.get(y, "") == owners.get(x))
    in_use = [y for y in _holding((y for y in theirs if y not in strays), home) if y in places]
    if in_use and not is_for_outdoors:
        return [max(in_use, key=lambda y: home.room_of(y) in rooms)]
    if not (rooms or is_for_outdoors):  # the coat cupboard in the hall is not for socks
        rooms = home.of_kinds(["bedroom"])
    if own := [y for y in places if home.room_of(y) in rooms]:
        return own
    others = {y for y in owners if x in owners and owners[y] != owners[x]}
    return [y for y in places if not home.is_a(y, "drawer") and home.room_of(y) not in others]


def _holding(things: Iterable[int], home: Home) -> list[int]:
    """The cupboards and drawers that these things are in, the fullest first."""
    return home.fullest_holders(things, "storage")
