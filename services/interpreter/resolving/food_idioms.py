"""A request about food, drink or water goes in, and out it comes as people mean it.

Each function gives the clause back unchanged unless it has that idiom.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from hearth.services.interpreter.food_lookup import WATER
from hearth.services.interpreter.meaning import (
    IT,
    ORDER,
    THEM,
    Clause,
    Description,
    MisfitError,
    Place,
    Question,
    UnclearError,
    descriptions,
)
from hearth.services.interpreter.reading.spelling import singular
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.pets import its_own
from hearth.services.interpreter.resolving.referents import things_of
from hearth.services.interpreter.resolving.sorts import VESSEL, is_of
from hearth.services.interpreter.wording import described
from hearth.shared.home.menu import menu

A_BITE = Description("bite", quantity="a")
SOME_WATER = Description(WATER, (WATER,), quantity="a")


def spelt_out(clause: Clause, following: Sequence[Clause], finder: Finder) -> Clause:
    """With what is to be poured, fed or cooked, where the words leave that unsaid."""
    clause = _as_feeding(_with_what_is_topped_up(clause, finder), finder)
    return _with_what_it_is_filled_with(_as_baking(clause, following, finder), finder)


def as_order(clause: Clause, following: Sequence[Clause], finder: Finder) -> Clause:
    """To feed a baby, or to put tea or coffee in a mug, is to make that."""
    if "feed" in clause.verbs and clause.things and finder.are_people(clause.things):
        fed = (x for each in clause.things for x in things_of(finder.find(each)))
        if all(finder.home.is_a(x, "baby") for x in fed):
            diners = tuple(Place("to", each) for each in clause.things)
            return Clause(verbs=(ORDER, "make"), things=(A_BITE,), within=diners)
    if ORDER in clause.verbs and not clause.tool:
        clause = replace(clause, things=tuple(map(_as_bottled, clause.things)))
    if clause.place and _is_dishing_up(clause, dish := clause.place.thing, finder):
        helpings = (replace(x, portion=dish.noun, count=0) for x in clause.things)
        return Clause(verbs=(ORDER, "make"), things=tuple(helpings))
    brewed = finder.home.words.grammar["brew"]
    if "top_up" in clause.verbs and [x.noun in brewed for x in clause.things] == [True]:
        fresh = replace(clause.things[0], quantity="a", owner="")  # nothing hot is kept in a pot
        return Clause(verbs=(ORDER, "fetch"), things=(fresh,))
    is_brewed = [x.noun in brewed and x.quantity != "the" for x in clause.things] == [True]
    cup = clause.place or clause.tool
    is_own_cup = cup and (cup.thing.owner or cup.thing.his) and not following
    is_brewed |= bool(is_own_cup) and all(_is_a_helping(x, finder) for x in clause.things)
    if is_brewed and cup and ORDER not in clause.verbs and is_of(cup.thing, "drinkware", finder):
        verb = "fetch" if is_own_cup else "pack"
        return Clause(verbs=(ORDER, verb), things=(*map(_as_liked, clause.things),), tool=cup)
    return clause


def _is_dishing_up(clause: Clause, dish: Description, finder: Finder) -> bool:
    """ "Put some biscuits on a plate" is not about a plate that stays in the cupboard."""
    home, [food, *others] = finder.home, clause.things or [IT]
    is_any = dish.quantity == "a" and not dish.places and home.are(dish.kinds, "plate", "bowl")
    is_some = food.plural and food.quantity == "a" and not (others or food.places)
    return (
        "put" in clause.verbs and is_any and is_some and bool(finder.matcher.larder.find(food.noun))
    )


def _is_a_helping(said: Description, finder: Finder) -> bool:
    return said.quantity != "the" and finder.home.are(said.kinds, "drink")


def _as_feeding(clause: Clause, finder: Finder) -> Clause:
    """ "Give the dog his breakfast" asks for its own food."""
    if len(clause.things) != 1 or not (clause.place and is_of(clause.place.thing, "pet", finder)):
        return clause
    [food], groups = clause.things, finder.home.words.groups
    is_some = food.pronoun == "one" and is_of(IT, "water_dish", finder)  # "give him some"
    is_water = food.noun == WATER and not food.portion and finder.home.of_kinds(["water_dish"])
    if is_some or is_water:
        return replace(clause, verbs=("water",), things=(clause.place.thing,), place=None)
    if food.noun in groups["feeds"]:
        return replace(clause, verbs=("feed",), things=(clause.place.thing,), place=None)
    if singular(food.noun) in groups["treats"]:
        home, pets = finder.home, things_of(finder.find(clause.place.thing))
        own = (x for pet in pets for x in its_own(home.of_kinds(["pet_treat"]), pet, home))
        kinds = tuple(dict.fromkeys(home.things[x].type for x in own)) or ("pet_treat",)
        return replace(clause, things=(replace(food, kinds=kinds),))
    return clause


def _as_baking(clause: Clause, following: Sequence[Clause], finder: Finder) -> Clause:
    """A pizza that is put in the oven is to be cooked, unless later words say what then."""
    place, home = clause.place, finder.home
    if not (place and place.relation == "in" and "put" in clause.verbs and home.speaker):
        return clause
    later = (x for each in following if each.act == "do" for x in descriptions(each))
    if any(x.points_back or x.kinds == place.thing.kinds for x in later):
        return clause
    foods = (y for x in clause.things for y in finder.matcher.larder.find(x.noun)[:1])
    is_baked = all(is_of(x, "baked", finder) for x in clause.things)
    is_baked |= any("frozen" in home.things[x].states for x in foods)
    if clause.things and is_baked and is_of(place.thing, "oven, stove", finder):
        return replace(clause, verbs=("leave_to_bake",), place=None, tool=place)
    return clause


def _with_what_is_topped_up(clause: Clause, finder: Finder) -> Clause:
    """ "Top up my glass" means with the cold drink that is in it."""
    if "top_up" not in clause.verbs or len(clause.things) != 1:
        return clause
    [vessel], home = clause.things, finder.home
    if not is_of(vessel, "drinkware", finder) or is_of(vessel, "flask", finder):
        return replace(clause, verbs=("load",), things=(THEM,), place=Place("to", vessel))
    if clause.tool:
        return replace(clause, things=(clause.tool.thing,), tool=Place("in", vessel))
    found = [home.things[x] for x in things_of(finder.find(vessel))]
    drinks = [name for x in found if "hot" not in x.states for name in x.contains]
    if len(drinks) != 1:
        raise UnclearError(f"say what to top up {described(vessel)} with")
    drink = Description(home.graph.called(drinks[0]), (drinks[0],), quantity="a")
    return replace(clause, things=(drink,), tool=Place("in", vessel))


def _with_what_it_is_filled_with(clause: Clause, finder: Finder) -> Clause:
    """A kettle is filled with water, and a pet's bowl with its food."""
    is_bare = all(each.pronoun == "them" for each in clause.things)
    place = clause.place.thing if clause.place and "load" in clause.verbs else None
    is_for_water = place and (WATER in place.noun or is_of(place, "holds_water", finder))
    if is_bare and place and not is_for_water and (pet := _whose_bowl(place, finder)):
        return Clause(verbs=("feed",), things=(pet,))
    if is_bare and place and is_of(place, "dish", finder) and not is_for_water:
        example = f'"fill {described(place)} with water"'
        raise UnclearError(f"nothing says what to fill it with, as in {example}")
    if is_bare and place and is_of(place, f"{VESSEL}, bathtub", finder):
        return replace(clause, things=(SOME_WATER,))
    if is_bare and place and not (finder.said or _is_a_load_for(place, finder)):
        question = Question(f"What shall I put in {described(place)}?")
        raise MisfitError(f"nothing says what goes in {described(place)}", question)
    return clause


def _whose_bowl(bowl: Description, finder: Finder) -> Description | None:
    """The pet of "the cat's dish" or "the dog bowl"."""
    noun = bowl.owner or bowl.noun.partition(" ")[0]
    kinds = tuple(finder.home.kinds_called(noun))
    return Description(noun, kinds, quantity="the") if finder.home.are(kinds, "pet") else None


def _is_a_load_for(place: Description, finder: Finder) -> bool:
    """Whether what an earlier turn spoke of is of the sort that a machine or a rack is for."""
    loads = [load for kind in place.kinds for load in finder.home.words.loads.get(kind, ())]
    return bool(loads) and any(finder.suits(x, *loads) for x in finder.focus[:1])


def _as_liked(drink: Description) -> Description:
    """Black and white are no colours of a coffee, but say whether it has milk."""
    liked = menu().as_liked
    states = (liked[each] for each in drink.qualities if each in liked)
    qualities = (each for each in drink.qualities if each not in liked)
    return replace(drink, states=(*drink.states, *states), qualities=tuple(qualities))


def _as_bottled(drink: Description) -> Description:
    """A bottle of water doesn't come from the tap."""
    is_bottled = (drink.noun, singular(drink.portion)) == (WATER, "bottle")
    return replace(drink, noun="bottled water", kinds=()) if is_bottled else drink
