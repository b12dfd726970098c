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
    home, things = larder.home, order.things
    if all(home.is_a(x, "child") for x in people):
        things = tuple(map(_as_a_childs, things))
    for food, others in menu().for_babies.items():
        meant = [x for x in things if singular(x.noun) in commas(others)]
        if all(home.is_a(x, "baby") for x in people) and larder.find(food):
            things = tuple(Description(food) if x in meant else x for x in things)
        elif not all(
            singular(x.noun) in menu().choices or home.are(x.kinds, "groceries") for x in meant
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
        is_enough = len(part.things) >= len(people) or larder.can_be_shared(part.things)
        return is_wanted and is_enough and not is_alcohol

    def chosen(said: Description) -> Description:
        word = singular(said.noun)
        narrower = (f"{state} {word}" for state in (*said.states, *order.states))  # "hot drink"
        word = next(filter(menu().choices.__contains__, narrower), word)
        for name, parts in choices(word, larder).items():
            if suits(*parts):
                return replace(said, noun=name, kinds=(), owner="", quantity="a")
        if home.are([said.noun], "meal") and not people[1:]:
            raise NoOrderError("an activity may find something to cook")
        raise CannotError(f"I see no {said.noun} that there is enough of")

    return replace(order, things=tuple(chosen(x) if x in general else x for x in things))


def _as_a_childs(said: Description) -> Description:
    """Takes "the children's tea" for their dinner, and leaves "a tea" as the drink."""
    is_bare = said.quantity != "a" and not (said.portion or said.places or said.states)
    return replace(said, noun=menu().for_children.get(said.noun, said.noun)) if is_bare else said
