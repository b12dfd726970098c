"""A text and a home in, and out come the nouns to read it with: the home's own, and its foods.

The grammar has no list of foods. A phrase is `fare` if this home has that food or the menu has
that dish, a `filled_dish` if the dish is named for its filling, and otherwise `lacking_fare`.
"""

from collections.abc import Iterable, Iterator

from hearth.services.interpreter.food_lookup import (
    LEFTOVERS,
    WATER,
    Larder,
    dish_named,
    dish_names,
    is_misnamed,
)
from hearth.services.interpreter.home import Home
from hearth.services.interpreter.home_nouns import own_nouns
from hearth.services.interpreter.reading.chart import Fields
from hearth.services.interpreter.reading.lexicon import LONGEST_NOUN, Names, lexicon
from hearth.services.interpreter.reading.spelling import noun_keys, singular, split
from hearth.shared.home.files import commas
from hearth.shared.home.menu import menu
from hearth.shared.home.words import words


def nouns_with_foods(text: str, home: Home) -> Names:
    """The home's nouns, with the foods that a text names if there is a speaker to serve."""
    names: Names = own_nouns(text, home)
    if home.speaker is None:
        return names
    larder = Larder(home)
    # Single words come first, so that the spelling of a rare food is not corrected.
    names = _with_foods(names, filter(str.isalpha, split(text)), larder)
    said, _ = lexicon().spelt(text, _with_foods(names, dish_names(), larder))
    return _with_foods(names, _phrases(said), larder)


def _phrases(said: list[str]) -> Iterator[str]:
    for start in range(len(said)):
        for end in range(start + 1, min(start + LONGEST_NOUN, len(said)) + 1):
            inner = (x for x in said[start + 1 : end - 1] if x != "'s")  # "shepherd's pie"
            if "".join([said[start], *inner, said[end - 1]]).isalpha():
                yield " ".join(said[start:end])


def _with_foods(names: Names, phrases: Iterable[str], larder: Larder) -> Names:
    found: dict[str, Fields] = {**names}
    for phrase in phrases:
        fields = tuple(("is", each) for each in _classes(phrase, larder))
        for key in noun_keys(phrase.split()) if fields else ():
            found[key] = tuple(dict.fromkeys(found.get(key, ()) + fields))
    return found


def _classes(phrase: str, larder: Larder) -> Iterator[str]:
    """The classes of word that the grammar knows a phrase by."""
    *modifiers, head = phrase.split()
    if {phrase.split()[0], head} & {*words().grammar["article"], *words().grammar["plus"]}:
        return
    if phrase in words().grammar["idle"]:  # "up" is no 7up
        return
    is_packet = modifiers and head in words().grammar["portion"] and not is_misnamed(phrase)
    if "of" in modifiers or is_packet:
        return  # "two cups of tea" has its own words, and "a tea bag" is the thing itself
    if singular(phrase) in (general := commas(menu().words["general"])):
        return
    has_a_verb = not {*modifiers}.isdisjoint([*general, *menu().choices])  # "drink coffee"
    dish, base = dish_named(phrase), dish_named(head)
    has_a_filling = "and" in modifiers or (modifiers and base and base.filled)
    if dish and dish.filled:
        yield "filled_dish"
    for_babies = (x for each in menu().for_babies.values() for x in commas(each))
    if dish or singular(phrase) in (WATER, *menu().choices, *for_babies) or larder.find(phrase):
        yield "fare"
    elif phrase == LEFTOVERS or has_a_filling or has_a_verb:
        return
    elif (
        larder.is_food(phrase)
        or larder.flavoured(phrase)
        or (modifiers and all(map(larder.is_food, phrase.split())))
    ):
        yield "lacking_fare"
