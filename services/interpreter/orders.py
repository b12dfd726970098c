"""Words in, and out come their meanings as an order for food or drink, if they are one.

kb/words/grammar/orders.txt has the forms, and resolving/meals.py turns them into goals.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from msgspec.structs import replace

from hearth.services.interpreter.food_lookup import (
    LEFTOVERS,
    Larder,
    dish_named,
    dish_names,
    is_misnamed,
)
from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import ORDER, Clause, Meaning, UnclearError
from hearth.services.interpreter.reading import reader
from hearth.services.interpreter.reading.chart import Fields
from hearth.services.interpreter.reading.lexicon import LONGEST_NOUN, Names, lexicon
from hearth.services.interpreter.reading.spelling import noun_keys, singular, split
from hearth.services.interpreter.resolving.conversation import Conversation
from hearth.shared.home.activities import activities
from hearth.shared.home.files import BUILT_IN, commas
from hearth.shared.home.menu import menu
from hearth.shared.home.words import words

WATER = "water"


def read(text: str, home: Home, past: Conversation) -> list[Meaning]:
    if home.speaker is None:
        return []
    larder, names = Larder(home), home.nouns(text)
    text = re.sub(r"[.!;]+\s+(?=\w)", ", ", text)
    known = _merged(names, _foods([*filter(str.isalpha, split(text)), *dish_names()], larder))
    foods = _foods(_phrases(lexicon().spelt(text, known)[0]), larder)
    last = next((each for each in reversed(past.clauses) if ORDER in each.verbs), None)
    is_cued = not {*split(text)}.isdisjoint(commas(menu().words["cues"]))
    if not (foods or last or is_cued) or _is_the_users_own(text, home):
        return []
    try:
        meanings = reader.read(text, _merged(known, foods), "orders")
    except UnclearError:
        return []
    return [
        replace(meaning, clauses=tuple(_repeated(each, last) for each in meaning.clauses))
        for meaning in meanings
        if all(_is_sound(each, meaning.clauses[-1], last) for each in meaning.clauses)
        and not _takes_anothers_object(meaning.clauses)
        and not _is_a_reply(meaning.clauses[0], text, past, larder)
    ]


def _merged(names: Names, more: Names) -> Names:
    joined = {key: tuple(dict.fromkeys(names.get(key, ()) + each)) for key, each in more.items()}
    return {**names, **joined}


def _phrases(said: list[str]) -> Iterator[str]:
    for start in range(len(said)):
        for end in range(start + 1, min(start + LONGEST_NOUN, len(said)) + 1):
            if all(map(str.isalpha, said[start:end])):
                yield " ".join(said[start:end])


def _foods(phrases: Iterable[str], larder: Larder) -> Names:
    """Those that name food, as nouns for the lexicon."""
    found: dict[str, Fields] = {}
    for phrase in phrases:
        if classes := list(_classes(phrase, larder)):
            fields = tuple(("is", each) for each in classes)
            found |= dict.fromkeys(noun_keys(phrase.split()), fields)
    return found


def _classes(phrase: str, larder: Larder) -> Iterator[str]:
    """The classes of word that the grammar knows a phrase by."""
    *modifiers, head = phrase.split()
    if {phrase.split()[0], head} & {*words().grammar["article"], *words().grammar["plus"]}:
        return
    is_packet = modifiers and head in words().grammar["portion"] and not is_misnamed(phrase)
    if "of" in modifiers or is_packet:
        return  # "two cups of tea" has its own words, and "a tea bag" is the thing itself
    if singular(phrase) in (general := commas(menu().words["general"])):
        return
    has_a_verb = not {*modifiers}.isdisjoint([*general, *menu().choices])  # "drink coffee"
    dish, base = dish_named(phrase), dish_named(head)
    if dish and dish.filled:
        yield "filled_dish"
    if dish or singular(phrase) in (WATER, *menu().choices) or larder.find(phrase):
        yield "fare"
    elif (
        phrase == LEFTOVERS
        or "and" in modifiers
        or (modifiers and base and base.filled)
        or has_a_verb
    ):
        return
    elif larder.is_food(phrase) or (modifiers and all(map(larder.is_food, phrase.split()))):
        yield "lacking_fare"


def _is_sound(clause: Clause, final: Clause, last: Clause | None) -> bool:
    """Beside an order there may be only other requests, and remarks that can't bear on it."""
    if "again" in clause.verbs:
        return last is not None
    is_harmless = not clause.things or "add" in final.verbs  # "it's too strong, put milk in it"
    return clause.act in ("do", "greet") or (clause.act == "remark" and is_harmless)


def _takes_anothers_object(clauses: tuple[Clause, ...]) -> bool:
    """In "throw out the eggs and ham", the ham is no order of its own."""
    return any(
        before.act == "do" and ORDER not in before.verbs and "verbless" in clause.verbs
        for before, clause in pairwise(clauses)
    )


def _is_a_reply(clause: Clause, text: str, past: Conversation, larder: Larder) -> bool:
    """A bare "the milk" may answer a question, and "and an apple" goes on with the last request."""
    if "bare" not in clause.verbs:
        return False
    choices, grammar = past.asked.choices if past.asked else {}, words().grammar
    is_offered = any(x in choices for said in clause.things for x in larder.find(said.noun))
    is_sequel = {*split(text)[:1], *split(text)[-1:]} & {*grammar["plus"], *grammar["likewise"]}
    is_of_another_verb = any(ORDER not in each.verbs for each in past.clauses[-1:])
    return is_offered or bool(is_sequel and is_of_another_verb)


def _repeated(clause: Clause, last: Clause | None) -> Clause:
    if not (last and "again" in clause.verbs):
        return clause
    things = tuple(replace(each, count=0, quantity="a") for each in last.things)
    verbs = tuple(each for each in last.verbs if each not in ("bare", "verbless"))
    return replace(last, verbs=verbs, things=things, within=clause.within or last.within, times=())


def _is_the_users_own(text: str, home: Home) -> bool:
    """A user's activity or verb comes before Hearth's menu."""
    own = {x for x, each in activities().items() if not each.source.path.is_relative_to(BUILT_IN)}
    own.update(home.words.own_verbs)
    try:
        clauses = reader.read(text, home.nouns(text))[0].clauses if own else ()
    except UnclearError:
        return False
    return any(own & {each.activity, *each.verbs} for each in clauses)
