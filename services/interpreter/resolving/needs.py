"""Proposes requests that would meet a need, for words such as "I'm cold" that ask for nothing."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE
from hearth.services.interpreter.meaning import Clause, Description, Place, descriptions
from hearth.services.interpreter.reading import reader
from hearth.services.interpreter.reading.lexicon import lexicon
from hearth.services.interpreter.reading.negation import is_negated
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.referents import Referent
from hearth.shared.home import embeddings
from hearth.shared.home.files import commas
from hearth.shared.home.vocabulary import is_common
from hearth.shared.home.words import Need

HERE = Description(pronoun="here")
LIKELY, SURE = 0.4, 0.52  # least cosines of a remark to a need: to offer it, and to act on it


def remedies(
    said: Sequence[Clause], alarms: Sequence[str], finder: Finder
) -> Iterator[tuple[str, Clause, bool]]:
    """Each remedy in words and as a clause, the likeliest first, and whether to do it unasked."""
    home, remarks = finder.home, [each for each in said if each.act == "remark"]
    things = [thing for each in remarks for thing in descriptions(each) if thing.kinds]
    rooms = tuple(Place("in", each) for each in things if finder.matcher.is_room(each))
    subjects = [each for remark in remarks[:1] for each in remark.subjects if each.kinds]
    is_of_a_place = any(home.are(t.kinds, "holder") for t in subjects)
    person = next((Place("to", t) for t in subjects if home.are(t.kinds, "being")), None)
    is_of_a_thing = any(
        not home.are(t.kinds, "body", "room", "furniture", "ground", "being") for t in subjects
    )
    is_handled = any(finder.suits((Referent(t),), PORTABLE) for t in things)
    for need, is_sure in _voiced(
        remarks, home.words.needs, by_sense=not (is_of_a_place or is_handled)
    ):
        about = [t for t in things if finder.suits((Referent(t),), *commas(need.about))]
        for words in need.remedies if about or not need.about else ():
            [request] = reader.read(words, {})[0].clauses
            if need.about:
                words = words.replace(" it", f" the {about[0].noun}")
                request = replace(request, things=(about[0],))
            if "bring" in request.verbs:
                request = replace(request, place=person)
            elif not any(each.places for each in request.things):
                is_local = home.speaker and any(
                    home.are(x.kinds, "lighting") for x in request.things
                )
                here = (Place("in", HERE),) if is_local and "switch_on" in request.verbs else ()
                request = replace(request, within=rooms[:1] or here)
            is_own = request.place is None or request.place != person
            is_plain = is_own and (
                len({t.kinds for t in about}) == 1 or not (about or is_of_a_thing)
            )
            yield words, request, bool(is_sure and is_plain and "contentment" not in alarms)


def _voiced(
    remarks: list[Clause], needs: dict[str, Need], by_sense: bool
) -> Iterator[tuple[Need, bool]]:
    """The needs whose own words were said, then the nearest by embedding; and if each is sure."""
    named = {name for each in remarks for name in each.needs}
    yield from ((need, not need.offer) for name, need in needs.items() if name in named)
    if not (remarks and by_sense) or any(is_negated(each.words) for each in remarks):
        return
    general = [need for need in needs.values() if need.remedies and not need.about]
    centres = embeddings.centroids([[*commas(need.say), *need.remedies] for need in general])
    said = embeddings.embed([", ".join(each.words for each in remarks).replace(" '", "'")])
    if centres is not None and said is not None and (cosines := centres @ said[0]).max() > LIKELY:
        nearest = general[cosines.argmax()]
        is_sentence = any(len(each.words.split()) > 2 for each in remarks)  # unlike "louder"
        rare = (x for each in remarks for x in each.words.split() if not is_common(x))
        is_sentence &= not any(map(lexicon().is_unknown, rare))  # "a coldie" is no chill
        yield nearest, is_sentence and cosines.max() > SURE and not nearest.offer
