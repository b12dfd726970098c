"""Finds the dishes for an order: clean ones and their cutlery, or one that somebody was served."""

from hearth.services.interpreter.food_lookup import Larder
from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import Description
from hearth.services.interpreter.reading.spelling import singular
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.referents import things_of
from hearth.services.interpreter.resolving.servings import Kitchen, Serving
from hearth.shared.home.files import commas
from hearth.shared.home.goals import SPARE, UNUSED
from hearth.shared.home.menu import menu


def dishes_for(serving: Serving, person: int, larder: Larder) -> list[int]:
    """The dishes that a person's serving may go in, the best first."""
    home, special = larder.home, {*commas(menu().words["special"])}
    kinds = serving.dish.split("|")
    is_a_drink = home.are(kinds[:1], "drinkware")
    for_their_age = (words for age, words in menu().cups.items() if home.is_a(person, age))
    cups = {word for words in for_their_age for word in commas(words) if is_a_drink}
    kinds += ["drinkware"] if cups else []
    asked = {*cups, *"_".join(kinds).split("_"), *serving.parts[0].noun.split()}
    asked |= {"wine"} if "wineglass" in asked else set()
    owners, own = home.owners(), home.owner(home.things[person].name.lower())

    def name(x: int) -> set[str]:
        return {*home.noun(x).split(), *home.things[x].states}

    def is_unfit(x: int) -> bool:
        """Whether it is somebody else's, or is meant for something else, as an egg cup is."""
        return owners.get(x, own) != own or bool(name(x) & special - asked)

    def drawbacks(x: int) -> tuple[bool, ...]:
        states = home.things[x].states
        return (
            _is_being_washed(x, home),
            cups.isdisjoint(name(x)),
            not larder.inventory.is_in_state(x, SPARE),
            is_a_drink and not home.is_a(x, *kinds[:-1] or kinds),  # a glass is washed for wine
            not home.is_a(x, singular(serving.said.portion)),  # and so is the dish that was named
            not is_a_drink and not home.is_a(x, kinds[0]),
            not larder.inventory.is_in_state(x, UNUSED),
            any(home.is_a(y, "sink") for y in home.holders(x)),
            not home.is_a(x, kinds[0]),
            owners.get(x) != own,
            "clean" not in states,
        )

    def is_free(x: int) -> bool:
        """Whether nobody else has it, and no food would have to be tipped off it."""
        has_food = any(home.is_a(y, "groceries") for y in _load(x, larder))
        is_packing = home.is_a(x, "food_box")
        return home.carrier(x) in (None, person) and (is_packing or not has_food)

    found = [*filter(is_free, dict.fromkeys(x for kind in kinds for x in home.of_kinds([kind])))]
    return sorted([x for x in found if not is_unfit(x)] or found, key=drawbacks)


def cutlery_for(serving: Serving, person: int, kitchen: Kitchen) -> list[int]:
    """What the person could eat it with, the best first. There is none if they have that."""
    home, inventory = kitchen.larder.home, kitchen.larder.inventory
    special = commas(menu().words["special"])
    kind = _kind_of_cutlery(serving, person, kitchen)
    found = [x for x in home.of_kinds([kind]) if home.noun(x).split()[0] not in special]
    if any(home.carrier(x) == person for x in found):
        return []
    free = [x for x in found if inventory.is_in_state(x, SPARE) and not _is_being_washed(x, home)]
    return sorted(free, key=lambda x: ("dirty" in home.things[x].states, not home.is_stored(x)))


def _kind_of_cutlery(serving: Serving, person: int, kitchen: Kitchen) -> str:
    words, noun = menu().words, serving.said.noun
    is_topped = noun in commas(words["topped"])
    toppings = [x for x in serving.parts[1:] if x.is_cooked and is_topped]
    [main, *_] = [*toppings, *serving.parts]
    fitting = (x for x, foods in menu().cutlery.items() if kitchen.is_a(main, *commas(foods)))
    is_a_meal = noun.endswith(tuple(commas(words["cold_meals"]))) or any(
        each.is_cooked and each.method not in commas(words["only_cut"]) for each in serving.parts
    )
    kind = next(fitting, words["usual_cutlery"] if is_a_meal else "")
    if kind == words["usual_cutlery"] and kitchen.larder.home.is_a(person, "infant"):
        return words["infant_cutlery"]
    return kind


def _is_being_washed(x: int, home: Home) -> bool:
    return any(home.is_a(y, "washing") and "on" in home.things[y].states for y in home.holders(x))


def served_dishes(said: Description, finder: Finder, larder: Larder) -> list[int]:
    """The full dishes in people's hands that "it" or "my tea" may mean."""
    home = finder.home
    held = (x for x in home.of_kinds(["dish"]) if home.carrier(x) is not None)
    full = [x for x in held if home.things[x].contains or _load(x, larder)]
    if said.pronoun:
        latest = finder.focus[0] if finder.focus else ()
        if not latest or things_of(latest) or latest[0].role:
            meant = [x for x in things_of(latest) if x in full]
            return [x for x in meant if home.carrier(x) == home.speaker] or meant
        said = latest[0].description  # of a remark: "this tea is too strong"
    people = home.people_called(said.owner)
    is_drink = bool(said.noun) and any(home.is_a(x, "drink") for x in larder.find(said.noun))
    theirs = [x for x in full if home.carrier(x) in (people or [*filter(None, [home.speaker])])]
    fit = [x for x in theirs if home.is_a(x, "drinkware") == is_drink]
    return fit or ([] if said.noun else theirs)  # "mine" is their food, or else their drink


def _load(dish: int, larder: Larder) -> list[int]:
    return [x for each in ("on", "inside") for x in larder.home.beliefs.sources(each, dish)]
