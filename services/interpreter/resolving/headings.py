"""A meaning in, and out it comes without an activity that its other words spell out.

In "Set the table. Put a plate and a fork on it", one thing is asked for, and not two. Where people
live, both are done, since the table is for all of them and the list may only add to it.
"""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import THEM, Clause, Description, Meaning, Place
from hearth.shared.home.files import commas

# After a heading comes a stop, and no word that adds a second task.
_STOP = r"((?!\band\b)[^.,:;!?\n])*[.,:;!?\n](?!\W*(and|also|plus|then)\b)"


def without_heading(meaning: Meaning, text: str, home: Home) -> Meaning:
    """The meaning with any heading made a remark, which `understood` then reports."""
    asking = [each for each in meaning.clauses if each.act == "do"]
    if len(asking) < 2 or home.has_people:
        return meaning
    first, second = asking[:2]
    there = next((each.place for each in asking if each.place and each is not first), None)
    changed: dict[Clause, Clause] = {}
    if second.activity and _only_fetches(first, home):  # "get a cup and a fork and set the table"
        for place in _places(second, first, home):
            changed = {second: Clause(verbs=("put",), things=(THEM,), place=Place("to", place))}
    elif second.correcting or _is_heading(first, second, text):
        remark = Clause("remark", words=_words(first))
        for place in _places(first, second, home):
            if there and home.are(there.thing.kinds, *place.kinds):
                changed = {first: remark}
            elif first.activity and (there.thing.points_back if there else _moves(second, home)):
                placed = Clause(verbs=("put",), things=second.things, place=Place("to", place))
                changed = {first: remark, second: placed}
    return replace(meaning, clauses=tuple(changed.get(each, each) for each in meaning.clauses))


def _words(heading: Clause) -> str:
    return heading.words or " ".join(each.noun for each in heading.things)


def _is_heading(clause: Clause, detail: Clause, text: str) -> bool:
    last_word = re.escape(_words(clause).rpartition(" ")[-1])
    is_listed = len(detail.things) > 1 or any(each.count for each in detail.things)
    is_apart = re.search(rf"\b{last_word}{_STOP}", text, re.IGNORECASE)
    return bool(is_apart) and is_listed and not detail.order


def _moves(clause: Clause, home: Home) -> bool:
    return any(sense.frame in ("put", "bring", "load") for sense in home.senses(clause.verbs))


def _only_fetches(clause: Clause, home: Home) -> bool:
    is_taken = any(sense.frame in ("take", "bring") for sense in home.senses(clause.verbs))
    return is_taken and not clause.place


def _places(heading: Clause, detail: Clause, home: Home) -> Iterator[Description]:
    """The places where putting the things of `detail` would be all that the heading asks for."""
    if any(x.times or x.condition or x.branch or x.but or x.count for x in (heading, detail)):
        return
    is_sent = heading.place and not home.are(heading.place.thing.kinds, "room")
    name = heading.activity or ("" if is_sent else _words(heading))
    for errand, headings in home.words.headings.items():
        kinds, _, place = errand.rpartition(" to ")
        are_fit = detail.things and all(home.are(x.kinds, *commas(kinds)) for x in detail.things)
        if are_fit and name in headings:
            yield Description(home.graph.called(place), (place,), quantity="the")
