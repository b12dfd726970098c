"""A request that is for someone goes in. Out come a request for each, and what they are to get."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from hearth.services.interpreter.home import MINE
from hearth.services.interpreter.meaning import ME, ORDER, Clause, Description, MisfitError, Place
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.referents import Group, terms_of, things_of
from hearth.services.interpreter.wording import described
from hearth.shared.home.goals import Literal
from hearth.shared.text import listed


def is_for_someone(clause: Clause, finder: Finder) -> bool:
    """Whether its place is the person or pet for whom it is done, as in "wash a pear for Mia"."""
    place, home = clause.place, finder.home
    if not (place and place.relation == "to" and home.speaker is not None):
        return False
    return place.thing.pronoun in ("me", "him") or home.are(place.thing.kinds, "being")


def for_each_owner(clause: Clause, finder: Finder) -> list[Clause]:
    """The request for each recipient, about their own things: "give the kids their coats"."""
    home, whom = finder.home, clause.place.thing if clause.place else Description()
    is_known = whom.kinds and home.fully_seen
    if ORDER in clause.verbs or not (is_for_someone(clause, finder) and is_known):
        return [clause]
    people = [x for x in finder.matcher.match(whom).things if x != home.speaker]
    names, owners = [home.things[x].name.lower() for x in people], home.owners()

    def theirs(name: str, thing: Description) -> Description:
        whose = (
            owners.get(x, owners.get(home.room_of(x) or x)) for x in home.of_kinds(thing.kinds)
        )
        is_implied = thing.his or (names[1:] and thing.plural) or home.are(thing.kinds, "clothing")
        is_own = is_implied and not (thing.owner or thing.places) and home.owner(name) in whose
        return replace(thing, owner=name) if is_own else thing

    if not (names and all(names)) or (names[1:] and not finder.matcher.is_many(whom)):
        return [clause]
    requests = [
        replace(
            clause,
            things=tuple(theirs(name, each) for each in clause.things),
            place=Place("to", Description(name, ("person",), named=True)),
        )
        for name in names
    ]
    return [each for each in requests if each.things != clause.things] or [clause]


def for_the_speaker(clause: Clause, finder: Finder) -> Clause:
    """Whoever has their own glass or bottle filled wants to have it."""
    filled = clause.place.thing if clause.place and "load" in clause.verbs else Description()
    is_theirs = filled.owner == MINE and finder.home.are(filled.kinds, "drinkware")
    return replace(clause, beneficiary=clause.beneficiary or ME) if is_theirs else clause


def deliveries(
    clause: Clause, named: Sequence[Group], in_the_goal: Collection[int], finder: Finder
) -> list[Literal]:
    """Food that is got ready for someone, or a glass that is filled for them, is handed over.

    Of any other deed, a note says whom it was for. `named` are the things of this clause.
    """
    senses = finder.home.senses(clause.verbs)
    is_moved = any(sense.frame not in ("", "load") for sense in senses)
    whom = clause.beneficiary
    if clause.place and is_for_someone(clause, finder) and not (is_moved or clause.activity):
        whom = clause.place.thing
    if whom is None:
        return []
    if finder.home.speaker is None or not finder.home.fully_seen:
        finder.notes.append(f"for {described(whom)}")
        return []
    people = [x for x in things_of(finder.find(whom)) if x not in in_the_goal]
    filled = [clause.place.thing] if clause.place and clause.beneficiary else []
    nouns = {each.noun for each in filled or clause.things}
    kinds = "drinkware" if filled else "served_when_ready"
    own = (each for group in named for each in group if each.description.noun in nouns)
    ready = [] if is_moved else terms_of(x for x in dict.fromkeys(own) if finder.suits((x,), kinds))
    if people and not ready:
        finder.notes.append(f"for {listed([*map(finder.home.the, people)])}")
    elif people[1:]:
        raise MisfitError("say what each of them is to have")
    if people and finder.home.is_a(people[0], "pet"):
        return [Literal("close", term, (people[0],)) for term in ready]
    return [Literal("holds", (x,), term) for x in people for term in ready]
