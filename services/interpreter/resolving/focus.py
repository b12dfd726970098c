"""A turn's words in, and out comes what the next turn's pronouns may mean.

The resolver keeps track of what it acts on. This adds who was only named, and what a turn was
about that was not understood.
"""

from contextlib import suppress

from msgspec.structs import replace

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import Question, UnclearError, descriptions
from hearth.services.interpreter.reading import reader
from hearth.services.interpreter.reading.spelling import singular, split
from hearth.services.interpreter.resolving.referents import Group, Referent, being, things_of


def with_who_is_named(
    focus: list[Group], earlier: list[Group], text: str, home: Home
) -> list[Group]:
    """After "run a bath for Mia", "her" is Mia until another person or a pet is named."""
    said = [word if word == "his" else singular(word) for word in split(text)]
    beings = (x for x in home.of_kinds(["being"]) if x != home.speaker)
    names = {x: singular(home.things[x].name.lower() or home.noun(x)) for x in beings}
    named = [being(x, home) for x, name in names.items() if name in said]
    if not named:
        is_kept = any(_is_of_others(group, home) for group in focus)
        return focus if is_kept else focus + [g for g in earlier if _is_of_others(g, home)][:1]
    # No world says who is "he" and who is "she". In "her shoes and Tom's coat" there are two.
    first = min(at for at, word in enumerate(said) if word in names.values())
    if named[1:] or {"he", "she", "him", "his", "her"}.intersection(said[:first]):
        return [tuple(map(_unowned, group)) for group in focus if not _is_of_others(group, home)]
    meant = {*things_of(named[0])}
    kept = [g for g in focus if not _is_of_others(g, home) or meant.intersection(things_of(g))]
    return kept + [group for group in named if things_of(group) not in map(things_of, kept)]


def after_a_failure(earlier: list[Group], text: str, home: Home) -> list[Group]:
    """A later "it" is the one thing that the words named, and nothing from before them."""
    with suppress(UnclearError, RecursionError):
        phrases = reader.noun_phrases(text, home.nouns(text))
        things = [x for x in phrases if x.kinds and not home.are(x.kinds, "person", "room")]
        if len(things) == 1 and things[0].quantity == "the":
            return [(Referent(things[0]),)]
        if not things and (rooms := [x for x in phrases if home.are(x.kinds, "room")]):
            return [(Referent(rooms[0]),)]
        if not things and {"it", "them"}.intersection(split(text)):  # "turn it down a bit"
            return earlier
    return []


def is_needed_by(question: Question) -> bool:
    """Whether the words that wait for a reply lean on earlier turns, which must then be kept."""
    phrases = (each for clause in question.clauses for each in descriptions(clause))
    return any(x.points_back or x.pronoun == "one" or x.his or x.other for x in phrases)


def _unowned(thing: Referent) -> Referent:
    """A known thing without its owner's name, which a later "him" would be taken for."""
    bare = replace(thing.description, owner="")
    return replace(thing, description=bare) if thing.things else thing


def _is_of_others(group: Group, home: Home) -> bool:
    """Whether it is one person or pet, other than the speaker."""
    return [home.is_a(x, "being") and x != home.speaker for x in things_of(group)] == [True]
