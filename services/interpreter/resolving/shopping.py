"""A clause about the shopping list in; out come its new entries, those that end, and an answer."""

from typing import NamedTuple

from msgspec.structs import replace

from hearth.services.interpreter.meaning import Clause, Description, MisfitError
from hearth.services.interpreter.reading.spelling import singular
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.referents import Referent
from hearth.services.interpreter.told import Told
from hearth.shared.text import listed


class ListChange(NamedTuple):
    answer: str
    added: tuple[Told, ...] = ()
    removed: tuple[Told, ...] = ()


def change(clause: Clause, finder: Finder) -> ListChange:
    """The clause's `topic` is add, remove, clear or read."""
    entries = tuple(each for each in finder.home.told if each.to_buy)
    items = [*dict.fromkeys(x for each in clause.things for x in _items(each, finder))]
    if items:
        finder.mention(tuple(Referent(Description(each)) for each in items))
    match clause.topic:
        case "add":
            added = tuple(Told("fact", f"{x} is on the shopping list", to_buy=x) for x in items)
            return ListChange(f"Added to the shopping list: {listed(items)}.", added)
        case "remove":
            if ended := entries_for(items, entries):
                names = listed([each.to_buy for each in ended])
                return ListChange(f"Taken off the shopping list: {names}.", removed=ended)
            return ListChange(f"The shopping list has no {listed(items, 'or')}.")
        case "clear":
            return ListChange("The shopping list is now empty.", removed=entries)
    names = listed([each.to_buy for each in entries])
    return ListChange(f"The shopping list has {names}." if names else "The shopping list is empty.")


def with_what_is_needed(clauses: list[Clause]) -> list[Clause]:
    """In "we need milk, put it on the list", the milk is not also to be fetched."""
    match clauses:
        case [Clause(act="do", place=None) as need, Clause(act="shop", topic="add") as adding]:
            if all(each.points_back for each in adding.things) and need.things:
                return [replace(adding, things=tuple(Description(x.noun) for x in need.things))]
    return clauses


def entries_for(items: list[str], entries: tuple[Told, ...]) -> tuple[Told, ...]:
    names = {*map(singular, items)}
    return tuple(each for each in entries if each.to_buy and singular(each.to_buy) in names)


def _items(said: Description, finder: Finder) -> list[str]:
    """An item is kept as its words, since it needn't be anything that the home has."""
    if not said.points_back:
        return [said.noun.replace(" '", "'")]
    are = finder.home.are
    groups = (g for g in finder.focus if not are(finder.kinds(g), "being", "freestanding"))
    if not (found := [each.description.noun for each in next(groups, ())]) or not all(found):
        raise MisfitError(f"can't tell what is meant by {said.pronoun!r}")
    return found
