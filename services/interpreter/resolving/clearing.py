"""A request to clear up goes in, and out comes the news that it implies: the meal is over."""

from collections.abc import Sequence

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import Clause
from hearth.services.interpreter.resolving.fitting_places import is_in_use
from hearth.shared.home.goals import Literal
from hearth.shared.home.news import Change


def meals_ended(clauses: Sequence[Clause], asked: Sequence[Literal], home: Home) -> list[Change]:
    """A dish that is to be washed has been finished with.

    Where all the dishes are to be cleared, everybody has eaten and left theirs on the table.
    """
    if any(each.times for each in clauses):  # the meal may last until then
        return []
    clauses = [each for each in clauses if each.act == "do"]
    had = [x for x in home.of_kinds(["tableware"]) if home.carrier(x) and not home.is_out(x)]
    meals = [x for x in had if is_in_use(x, home) and not home.is_a(x, "drinkware")]
    tables = [*home.of_kinds(["kitchentable"]), *home.usual(["table"]), *home.usual(["counter"])]
    changes = []
    if meals and tables and any(_clears_up(each, home) for each in clauses):
        used = [*meals, *(x for x in had if home.is_a(x, "cutlery"))]
        changes = [y for x in used for y in (Change("finish", x), Change("move", x, tables[0]))]
    if any(each.activity in home.words.groups["clearing"] for each in clauses):
        changes += (Change("finish", x) for x in _places_laid(tables[:1], home))
    if changes:
        return changes
    washed = {x for each in asked if _washes(each, home) for x in each.subject}
    return [Change("finish", x) for x in had if x in washed and is_in_use(x, home)]


def _places_laid(tables: list[int], home: Home) -> list[int]:
    """What was set for a meal. Nobody asks for the table to be cleared before it has been used."""
    laid = (x for x in home.of_kinds(["tableware"]) if home.holders(x)[:1] == tables)
    unused = (x for x in laid if "dirty" not in home.things[x].states)
    return [x for x in unused if not home.is_a(x, *home.words.left_out["tableware"])]


def _clears_up(clause: Clause, home: Home) -> bool:
    groups, place = home.words.groups, clause.place
    is_to_wash = place is not None and home.are(place.thing.kinds, "washing")
    is_cleared = is_to_wash or not {*clause.verbs}.isdisjoint(groups["cleaning"])
    dishes = (x for x in clause.things if x.plural and not (x.owner or x.places))
    is_of_dishes = any(home.are(["plate"], *x.kinds) for x in dishes)
    return clause.activity in groups["after_a_meal"] or (is_cleared and is_of_dishes)


def _washes(literal: Literal, home: Home) -> bool:
    places = (y for y in literal.object if isinstance(y, int) and literal.name == "inside")
    return literal.words == ("wash",) or any(home.is_a(y, "washing") for y in places)
