"""A request in, and out comes the same with what its verb and the home imply spelt out."""

from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE, Home
from hearth.services.interpreter.meaning import THEM, Clause, Description, Place
from hearth.services.interpreter.resolving.choice import Use
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.fitting_places import is_lying_about
from hearth.services.interpreter.resolving.idioms import IDIOMS
from hearth.services.interpreter.resolving.pets import for_each_pet
from hearth.services.interpreter.resolving.recipients import for_each_owner
from hearth.services.interpreter.resolving.referents import things_of
from hearth.shared.home.files import commas
from hearth.shared.home.words import Sense


def rephrased(clause: Clause, finder: Finder) -> list[Clause]:
    clause = _with_a_fit_tool(_with_kinds(_with_its_source(clause, finder), finder), finder)
    if finder.home.speaker is not None and finder.home.fully_seen:
        clause = _as_a_verb(clause, finder)
        for rephrase in (_with_its_whereabouts, *IDIOMS) if clause.things else ():
            clause = rephrase(clause, finder)
    requests = (x for each in for_each_owner(clause, finder) for x in _for_each_place(each, finder))
    requests = (x for each in requests for x in for_each_pet(each, finder))
    return [x for each in requests for x in _in_their_own(each, finder)]


def _as_a_verb(clause: Clause, finder: Finder) -> Clause:
    """An activity has one wardrobe for all the laundry, where a verb finds each thing's own.

    And "clear the dishes" is not only about those on the dining table.
    """
    home, words = finder.home, clause.words.split()
    if clause.within or clause.place:
        return clause
    things, verbs = [], home.words.laundry_verbs.get(clause.activity, ["stow"])
    if clause.activity in home.words.laundry_verbs:
        things = _washed_laundry(words, home)
    elif clause.activity in home.words.groups["clearing"] and "table" not in words:
        things = [x for x in home.of_kinds(["tableware"]) if is_lying_about(x, home)]
    if not things:
        return clause
    return replace(
        clause, activity="", words="", verbs=(*verbs,), things=(finder.phrase_for(things),)
    )


def _washed_laundry(words: list[str], home: Home) -> list[int]:
    """What is clean in the machine or on the airer that the words name, or else in any."""
    places = home.of_kinds(["laundry_place"])
    named = {y for y in places if home.noun(y).split()[-1] in words} or {*places}
    cloth = (x for x in home.of_kinds(["clothing", "linen"]) if named & {*home.holders(x)})
    return [x for x in cloth if "dirty" not in home.things[x].states]


def _in_their_own(clause: Clause, finder: Finder) -> list[Clause]:
    """Splits "put the lunch boxes in their bags" into a request for each owner."""
    home, place, match = finder.home, clause.place, finder.matcher.match
    things = [*clause.things]
    if clause.things == (THEM,) and finder.focus:
        things = [each.description for each in finder.focus[0]]
    if not (place and place.thing.plural and [x.plural for x in things] == [True]):
        return [clause]
    [said], owners = things, home.owners()
    whose = [owners.get(x, "") for x in match(said).things]
    have_one = {owners.get(y) for y in match(place.thing).things}
    if not (whose[1:] and all(whose) and have_one.issuperset(whose)):
        return [clause]
    return [
        replace(
            clause,
            things=(replace(said, owner=name, quantity="the"),),
            place=Place(place.relation, replace(place.thing, owner=name)),
        )
        for name in dict.fromkeys(whose)
    ]


def _for_each_place(clause: Clause, finder: Finder) -> list[Clause]:
    """Splits "put an apple in each bag" into a request for each bag."""
    place = clause.place
    if not (place and place.thing.quantity == "all" and place.relation in ("in", "on")):
        return [clause]
    match clause.things:
        case [said] if said.quantity == "a" and not (said.plural or clause.but):
            places = things_of(finder.find(place.thing, Use(is_place=True)))
            things = things_of(finder.find(replace(said, count=len(places)), Use(PORTABLE)))
            return [
                replace(
                    clause,
                    things=(replace(said, id=x),),
                    place=replace(place, thing=replace(place.thing, id=y)),
                )
                for x, y in zip(things, places, strict=True)
            ]
    return [clause]


def _with_its_source(clause: Clause, finder: Finder) -> Clause:
    """Takes the room in "throw away the rubbish in the hall" for where the rubbish is.

    So it is in "put the toys away in the hall", if toys are lying about there.
    """
    place, senses = clause.place, finder.home.senses(clause.verbs)
    has_own_place = senses and all(sense.frame and sense.default for sense in senses)
    if not (place and finder.matcher.is_room(place.thing)):
        return clause
    is_tidying = "stow" in clause.verbs and place.relation == "in" and finder.home.has_people
    there = (replace(x, places=(*x.places, place)) for x in clause.things if x.kinds)
    lying = (y for x in there if is_tidying for y in finder.matcher.match(x).things)
    if has_own_place or any(is_lying_about(x, finder.home) for x in lying):
        return replace(clause, place=None, within=(*clause.within, place))
    return clause


def _with_its_whereabouts(clause: Clause, finder: Finder) -> Clause:
    """In "fold the clothes in the dryer", the dryer is where they are, and is no tool."""
    home, tool = finder.home, clause.tool
    usable = [kind for sense in home.senses(clause.verbs) for kind in commas(sense.using)]
    if not (tool and tool.relation in ("in", "on")) or home.are(tool.thing.kinds, "room", *usable):
        return clause
    placed = tuple(replace(each, places=(*each.places, tool)) for each in clause.things)
    is_there = all(each.kinds and finder.matcher.match(each).things for each in placed)
    return replace(clause, things=placed, tool=None) if is_there else clause


def _with_kinds(clause: Clause, finder: Finder) -> Clause:
    """Names the kinds of "what is in the dryer", since a verb's sense is chosen by them."""
    home, senses = finder.home, finder.home.senses(clause.verbs)
    if clause.but or not (senses and home.fully_seen) or any(sense.frame for sense in senses):
        return clause
    match clause.things:
        case [said] if said.is_anything and (said.places or (said.states and senses[0].takes)):
            found = finder.matcher.match(said)
            if not said.places:  # what is dirty and is to be washed up is no sock
                found.keep(lambda x: home.is_a(x, *commas(senses[0].takes)))
            if found.things and all(home.is_a(x, PORTABLE) for x in found.things):
                return replace(clause, things=(finder.phrase_for(found.things),))
    return clause


def _with_a_fit_tool(clause: Clause, finder: Finder) -> Clause:
    """The wash that things are put through is the machine, and not the basket."""
    home, tool = finder.home, clause.tool
    fit = [kind for sense in home.senses(clause.verbs) for kind in commas(sense.using)]
    if not (tool and (kinds := tuple(x for x in tool.thing.kinds if home.are([x], *fit)))):
        return clause
    narrowed = Place(tool.relation, replace(tool.thing, kinds=kinds))
    return clause if tool.thing in finder.settled else replace(clause, tool=narrowed)


def as_taken(wanted: Description, sense: Sense, finder: Finder) -> Description:
    """Keeps the senses of a noun that the verb takes: the rubbish that is emptied is a bin."""
    kinds = tuple(x for x in wanted.kinds if finder.home.are([x], *commas(sense.takes)))
    return replace(wanted, kinds=kinds) if kinds and wanted not in finder.settled else wanted
