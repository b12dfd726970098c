"""The readings of a text go in, and out come those that a person in this home may have meant.

A reading that fails gives way to the next. These checks keep the next from being one that only
succeeds because it has taken the words apart.
"""

from itertools import pairwise

from msgspec.structs import replace

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import Meaning, descriptions
from hearth.services.interpreter.reading.spelling import split
from hearth.services.interpreter.wording import described


def plausible(meanings: list[Meaning], text: str, home: Home) -> list[Meaning]:
    words = f" {' '.join(split(text))} "
    meanings = [x for x in meanings if not _orders_what_is_stated(x, words)] or meanings
    return _keeping_lists_whole(_keeping_names_whole(meanings, words, home), home)


def _orders_what_is_stated(meaning: Meaning, words: str) -> bool:
    """ "There's a mug on the desk and a bowl on the table" doesn't ask for a bowl to go there."""
    return any(
        before.act != "do" and each.verbs == ("put",) and f" and a {x.noun} " in words
        for before, each in pairwise(meaning.clauses)
        for x in each.things[:1]
    )


def _keeping_names_whole(meanings: list[Meaning], words: str, home: Home) -> list[Meaning]:
    """In a home that has fish fingers, "fish fingers for me" is no order to fish."""
    names = map(home.graph.called, home.classes)
    said = [name for name in names if " " in name and f" {name} " in words]
    # "Give the dog food and water" names no dog food.
    said = [name for name in said if f" give the {name} and " not in words]
    return [x for x in meanings if all(_has_whole(x, name) for name in said)] or meanings


def _has_whole(meaning: Meaning, name: str) -> bool:
    """Whether a reading has a name's words in one phrase, or leaves them as they were said."""
    quoted = (x.words for clause in meaning.clauses for x in (clause, *clause.message))
    phrases = (x for clause in meaning.clauses for x in descriptions(clause))
    whole = [*quoted, *(f"{described(replace(x, states=()))} {x.portion}" for x in phrases)]
    return any({*name.split()} - {"of"} <= {*each.split()} for each in whole)


def _keeping_lists_whole(meanings: list[Meaning], home: Home) -> list[Meaning]:
    """ "Water the fern and the herbs in the garden" never comes to putting the herbs there."""

    def requests(meaning: Meaning) -> int:
        return sum(each.act == "do" for each in meaning.clauses)

    lists = (x for x in meanings[0].clauses if x.act == "do" and x.things[1:])
    if any(each.goal for x in lists for each in home.senses(x.verbs[:1])):
        return [each for each in meanings if requests(each) <= requests(meanings[0])]
    return meanings
