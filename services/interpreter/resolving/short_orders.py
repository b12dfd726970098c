"""Clauses in, and out they come with each short order for food completed from the one before it."""

from collections.abc import Sequence

from msgspec.structs import replace

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import ORDER, Clause, Description, NoOrderError, Place

AGAIN, BARE, VERBLESS = "again", "bare", "verbless"  # among an order's verbs


def with_whole_orders(said: Sequence[Clause], before: Sequence[Clause], home: Home) -> list[Clause]:
    """`before` are the clauses of the previous turn."""
    clauses: list[Clause] = []
    for clause in said:
        last = clauses[-1] if clauses else Clause("greet")
        if AGAIN in clause.verbs and ORDER in last.verbs and _is_for_the_same(clause, last):
            continue  # "Emma wants a sandwich, can you make her one?"
        if AGAIN in clause.verbs and _is_shared_out(last, said):
            clauses[-1] = _again(clause, clauses)
        elif ORDER in clause.verbs and [x.noun for x in clause.things] == ["one"]:
            clauses.append(_with_other_filling(clause, [*before, *clauses]))
        elif ORDER in clause.verbs and AGAIN in clause.verbs:
            clauses.append(_again(clause, [*before, *clauses]))
        elif ORDER in clause.verbs and _is_only_a_heading(last, home):
            clauses[-1] = replace(clause, within=clause.within or last.within)
        elif BARE in clause.verbs and ORDER in last.verbs and not _stands_apart(clause):
            things, but = last.things + clause.things, last.but + clause.but
            clauses[-1] = replace(last, things=things, but=but)  # "Tea, please. Milk, no sugar."
        elif meal := _as_one_meal(last, clause):
            clauses[-1] = meal
        elif ORDER in last.verbs and _is_put_to_cook(clause, home):
            continue  # "let's have the pie, put it in the oven" doesn't put the plates there
        elif ORDER in last.verbs and (dish := _dished_up_in(clause, home)):
            helpings = tuple(replace(each, portion=dish.thing.noun) for each in last.things)
            is_any = dish.thing.quantity == "a"
            clauses[-1] = replace(last, things=helpings) if is_any else replace(last, tool=dish)
        elif ORDER in last.verbs and _is_a_topping(clause, home):
            *others, base = last.things
            toppings = (Place("with", each) for each in clause.things)
            topped = replace(base, places=(*base.places, *toppings))
            clauses[-1] = replace(last, things=(*others, topped))
        elif ORDER in last.verbs and (box := _packed_in(clause, home)):
            clauses[-1] = replace(last, tool=box)
        elif not clauses and (order := _with_other_topping(clause, before, home)):
            clauses.append(order)
        else:
            clauses.append(clause)
    return clauses


def _as_one_meal(first: Clause, then: Clause) -> Clause | None:
    """ "Bake the fish and steam some peas for us" is one meal, and all of it is for us."""

    def is_plain(order: Clause) -> bool:
        bare = Clause(
            verbs=order.verbs, things=order.things, states=order.states, within=order.within
        )
        return order == bare and {ORDER, "make"} <= {*order.verbs}

    if not (is_plain(first) and is_plain(then)) or first.within not in ((), then.within):
        return None
    foods = (
        replace(x, states=(*each.states, *x.states)) for each in (first, then) for x in each.things
    )
    return replace(then, things=(*foods,), states=())


def _is_shared_out(order: Clause, said: Sequence[Clause]) -> bool:
    """ "Two glasses of wine, one for me and one for Anna" are still only two."""
    shares = sum(AGAIN in each.verbs and bool(each.within) for each in said)
    return ORDER in order.verbs and shares > 1 and [x.count for x in order.things] == [shares]


def _with_other_topping(clause: Clause, before: Sequence[Clause], home: Home) -> Clause | None:
    """After "peanut butter on toast", "jam then" asks for the toast with jam, and not the jar."""
    is_bare = BARE in clause.verbs or clause.act in ("bare", "likewise")
    match before, clause.things:
        case [last], [new] if is_bare and ORDER in last.verbs and _is_spread(new, home):
            kept = [x for x in last.things if not _is_spread(x, home)]
            if len(kept) == 1 and (last.things[1:] or kept[0].places):
                topped = replace(kept[0], ordinal=0, places=(Place("with", new),))
                return replace(last, things=(topped,))
    return None


def _is_only_a_heading(order: Clause, home: Home) -> bool:
    """As "a snack" is in "Can I have a snack? I want raspberries."."""
    general = (each.noun in home.words.grammar["summary"] for each in order.things)
    return ORDER in order.verbs and [*general] == [True] and not order.within


def _is_for_the_same(again: Clause, order: Clause) -> bool:
    return bool(order.within) and [x.thing.pronoun for x in again.within] == ["him"]


def _with_other_filling(clause: Clause, earlier: list[Clause]) -> Clause:
    """After "a ham sandwich", "a jam one" is a sandwich too."""
    dishes = (x for each in reversed(earlier) if ORDER in each.verbs for x in each.things[:1])
    if (dish := next(dishes, None)) is None or not dish.places:
        raise NoOrderError("can't tell what that is to be")
    return replace(clause, things=(replace(dish, places=clause.things[0].places),))


def _is_spread(food: Description, home: Home) -> bool:
    return food.noun in home.words.groups["spreads"] and food.quantity != "the"


def _packed_in(clause: Clause, home: Home) -> Place | None:
    """After "make a sandwich", "put it in the lunch box" means that it needs no plate."""
    place, is_it = clause.place, all(each.points_back for each in clause.things)
    is_box = place and place.relation == "in" and home.are(place.thing.kinds, "food_box", "flask")
    return place if clause.act == "do" and clause.things and is_it and is_box else None


def _dished_up_in(clause: Clause, home: Home) -> Place | None:
    """After "slice an apple", "put it on a plate" only says what it is served on."""
    place, is_it = clause.place, clause.things and all(x.points_back for x in clause.things)
    is_dish = place and home.are(place.thing.kinds, "plate", "bowl")
    return place if clause.act == "do" and is_it and is_dish else None


def _is_a_topping(clause: Clause, home: Home) -> bool:
    """After "make some toast", "put jam on it" is part of the order."""
    place, are_foods = clause.place, all(home.are(x.kinds, "groceries") for x in clause.things)
    is_on_it = place and place.relation in ("on", "in") and place.thing.points_back
    return bool("put" in clause.verbs and clause.things and are_foods and is_on_it)


def _is_put_to_cook(clause: Clause, home: Home) -> bool:
    is_it = clause.act == "do" and clause.things and all(x.points_back for x in clause.things)
    return bool(is_it and clause.place and home.are(clause.place.thing.kinds, "heater"))


def _stands_apart(clause: Clause) -> bool:
    return bool(clause.branch or clause.correcting or clause.order or clause.times)


def _again(clause: Clause, earlier: list[Clause]) -> Clause:
    """One more helping of the last order, for the same people unless others are named."""
    last = next((each for each in reversed(earlier) if ORDER in each.verbs), None)
    if last is None:
        raise NoOrderError("nothing has been served that there could be more of")
    return replace(
        clause,
        verbs=tuple(each for each in last.verbs if each not in (BARE, VERBLESS)),
        things=tuple(replace(each, count=0, quantity="a") for each in last.things),
        within=clause.within or last.within,
        states=clause.states or (() if clause.place else last.states),
        but=clause.but or last.but,
        place=clause.place or last.place,
    )
