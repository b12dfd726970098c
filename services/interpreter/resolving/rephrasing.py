"""A request in, and out comes the same with what its verb and the home imply spelt out."""

from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE
from hearth.services.interpreter.meaning import Clause, Description
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.recipients import for_each_owner
from hearth.shared.home.files import commas
from hearth.shared.home.words import Sense


def rephrased(clause: Clause, finder: Finder) -> list[Clause]:
    return for_each_owner(_with_kinds(_with_its_source(clause, finder), finder), finder)


def _with_its_source(clause: Clause, finder: Finder) -> Clause:
    """In "throw away the rubbish in the hall", the room is where the rubbish is now."""
    place, senses = clause.place, finder.home.senses(clause.verbs)
    has_own_place = senses and all(sense.frame and sense.default for sense in senses)
    if place and has_own_place and finder.matcher.is_room(place.thing):
        return replace(clause, place=None, within=(*clause.within, place))
    return clause


def _with_kinds(clause: Clause, finder: Finder) -> Clause:
    """Names the kinds of "what is in the dryer", since a verb's sense is chosen by them."""
    match clause.things:
        case [said] if said.is_anything and said.places and not clause.but:
            found = finder.matcher.match(said).things
            is_moved = any(sense.frame for sense in finder.home.senses(clause.verbs))
            if found and not is_moved and all(finder.home.is_a(x, PORTABLE) for x in found):
                kinds = tuple(dict.fromkeys(finder.home.classes_of(found).values()))
                named = replace(said, noun="things", kinds=kinds, quantity="all", plural=True)
                finder.settled[named] = tuple(found)
                return replace(clause, things=(named,))
    return clause


def as_taken(wanted: Description, sense: Sense, finder: Finder) -> Description:
    """Keeps the senses of a noun that the verb takes: the rubbish that is emptied is a bin."""
    kinds = tuple(x for x in wanted.kinds if finder.home.are([x], *commas(sense.takes)))
    return replace(wanted, kinds=kinds) if kinds and wanted not in finder.settled else wanted
