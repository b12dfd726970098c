"""A general word such as "breakfast" or "a snack" in, and out come the foods that it may be."""

from contextlib import suppress

from msgspec.structs import replace

from hearth.services.interpreter.food_lookup import WATER, Larder, dish_named
from hearth.services.interpreter.meaning import CannotError, Clause, Description, NoOrderError
from hearth.services.interpreter.reading.spelling import singular
from hearth.services.interpreter.resolving.servings import Kitchen, Part
from hearth.shared.home.files import commas
from hearth.shared.home.menu import menu


def choices(word: str, larder: Larder) -> dict[str, list[Part]]:
    """The name of each thing that can be made for the word, with its parts, the main one first."""
    found = {}
    for choice in commas(menu().choices[word]):
        is_made = choice == WATER or dish_named(choice)
        for name in [choice] if is_made else larder.nouns(choice):
            kitchen = Kitchen(larder, Clause(things=(Description(name),)))
            with suppress(CannotError):
                found[name] = kitchen.servings()[0].parts
    return found


def with_foods_chosen(order: Clause, people: list[int], larder: Larder) -> Clause:
    """The order with a food for each general word: one that all can have, and is enough."""
    home = larder.home
    if all(home.is_a(x, "child") for x in people):
        is_fed = not all(home.is_a(x, "baby") for x in people)
        order = replace(order, things=(*map(_as_a_childs, order.things),)) if is_fed else order
    order = _without_its_heading(order, people, larder)
    things = order.things
    for food, others in menu().for_babies.items():
        meant = [x for x in things if singular(x.noun) in commas(others)]
        if all(home.is_a(x, "baby") for x in people) and larder.find(food):
            things = tuple(Description(food) if x in meant else x for x in things)
        elif not all(
            singular(x.noun) in menu().choices or home.are([x.noun], "drink") for x in meant
        ):
            raise NoOrderError("only a baby's bottle is a meal")
    general = [x for x in things if singular(x.noun) in menu().choices]
    is_open = all(x.owner or x.quantity not in ("the", "all") for x in general)
    if general and not (is_open and home.fully_seen):
        raise NoOrderError("can't tell which food is meant")
    declined = {x for each in order.but for x in larder.find(each.noun)}

    def suits(part: Part, *added: Part) -> bool:
        things = (x for each in (part, *added) for x in each.things)
        is_wanted = larder.inventory.avoided.isdisjoint(things) and declined.isdisjoint(part.things)
        is_alcohol = any(home.is_a(x, "alcohol") for x in part.things)
        is_poured = not part.things or home.things[part.things[0]].contains
        can_be_shared = is_poured or (home.can_divide and larder.can_be_shared(part.things))
        is_enough = bool(can_be_shared) or len(part.things) >= len(people)
        return is_wanted and is_enough and not is_alcohol

    def chosen(said: Description) -> Description:
        word = singular(said.noun)
        narrower = (f"{state} {word}" for state in (*said.states, *order.states))  # "hot drink"
        word = next(filter(menu().choices.__contains__, narrower), word)
        for name, parts in choices(word, larder).items():
            if suits(*parts):
                return replace(said, noun=name, kinds=(), owner="", quantity="a")
        if home.are([said.noun], "meal") and not (people[1:] and order.within):
            raise NoOrderError("an activity may find something to cook")
        raise CannotError(f"I see no {said.noun} that there is enough of")

    return replace(order, things=tuple(chosen(x) if x in general else x for x in things))


def _without_its_heading(order: Clause, people: list[int], larder: Larder) -> Clause:
    """In "make Mia's packed lunch, a ham sandwich and a pear", the list says what the lunch is.

    The "lunches" of those who have lunch boxes are packed ones.
    """
    home, [first, *rest] = larder.home, order.things
    boxes = {home.owners().get(x) for x in home.of_kinds(["lunch_box"])}
    have_boxes = all(home.owner(home.things[x].name.lower()) in boxes for x in people)
    is_to_go = first.plural or "pack" in order.verbs
    if have_boxes and is_to_go and (packed := menu().packed.get(singular(first.noun))):
        first = replace(first, noun=packed, kinds=())
    dish = dish_named(first.noun)
    is_packed = dish is not None and home.are(dish.dish.split("|"), "food_box")
    foods = (y for x in rest for y in larder.find(x.noun)[:1])
    is_spelt_out = any(dish_named(x.noun) for x in rest) or any(
        home.is_a(x, "food") and not home.is_a(x, "drink") for x in foods
    )
    if is_spelt_out and (is_packed or home.are([singular(first.noun)], "meal")):
        return replace(order, things=(*rest,), verbs=(*order.verbs, *["pack"] * is_packed))
    return replace(order, things=(first, *rest))


def _as_a_childs(said: Description) -> Description:
    """Takes "the children's tea" for their dinner, and leaves "a tea" as the drink."""
    is_bare = said.quantity != "a" and not (said.portion or said.places or said.states)
    return replace(said, noun=menu().for_children.get(said.noun, said.noun)) if is_bare else said
