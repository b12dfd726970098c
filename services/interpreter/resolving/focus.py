"""A turn's words in, and out comes what the next turn's pronouns may mean.

The resolver keeps track of what it acts on. This adds who was only named, and what a turn was
about that was not understood.
"""

from contextlib import suppress

from msgspec.structs import replace

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.home_nouns import own_nouns
from hearth.services.interpreter.meaning import UnclearError
from hearth.services.interpreter.reading import reader
from hearth.services.interpreter.reading.spelling import singular, split
from hearth.services.interpreter.resolving.referents import Group, Referent, being, things_of

PRONOUNS = {"he", "she", "him", "his", "her"}


def with_who_is_named(
    focus: list[Group], earlier: list[Group], text: str, home: Home
) -> list[Group]:
    """After "run a bath for Mia", "her" is Mia until another person or a pet is named."""
    named, is_after_a_pronoun = _who_is_named(text, home)
    if not named and home.speaker is not None and home.is_a(home.speaker, "child"):
        # A parent's "make her a drink" is about the child who has just spoken.
        at = next((n for n, g in enumerate(focus) if _is_of_others(g, home)), len(focus))
        focus = [*focus[:at], being(home.speaker, home), *focus[at:]]
    if not named:
        is_kept = any(_is_of_others(group, home) for group in focus)
        return focus if is_kept else focus + [g for g in earlier if _is_of_others(g, home)][:1]
    # No world says who is "he" and who is "she". In "her shoes and Tom's coat" there are two.
    if named[1:] or is_after_a_pronoun:
        return [tuple(map(_unowned, group)) for group in focus if not _is_of_others(group, home)]
    meant = {*things_of(named[0])}
    kept = [g for g in focus if not _is_of_others(g, home) or meant.intersection(things_of(g))]
    return kept + [group for group in named if things_of(group) not in map(things_of, kept)]


def with_who_comes_first(focus: list[Group], text: str, home: Home) -> list[Group]:
    """In "run Mia's bath and get her a towel", "her" is Mia, whoever was spoken of before."""
    named, is_after_a_pronoun = _who_is_named(text, home)
    if len(named) != 1 or is_after_a_pronoun or PRONOUNS.isdisjoint(split(text)):
        return focus
    return [*(tuple(map(_unowned, g)) for g in focus if not _is_of_others(g, home)), *named]


def _who_is_named(text: str, home: Home) -> tuple[list[Group], bool]:
    """The people and pets that a text names, and whether "he" or "she" comes before them."""
    said = [word if word == "his" else singular(word) for word in split(text)]
    beings = [x for x in home.of_kinds(["being"]) if x != home.speaker]
    found = {x: at for x in beings for at, word in enumerate(said) if _is_name_of(word, x, home)}
    is_after_a_pronoun = not PRONOUNS.isdisjoint(said[: min(found.values(), default=0)])
    return [being(x, home) for x in found], is_after_a_pronoun


def _is_name_of(word: str, x: int, home: Home) -> bool:
    if home.is_a(x, "pet") and word in home.words.traits["species"]:
        return home.is_a(x, word)
    return word == singular(home.things[x].name.lower() or home.noun(x)) or home.is_named(x, word)


def after_a_failure(earlier: list[Group], text: str, home: Home) -> list[Group]:
    """A later "it" is the one thing that the words named, and nothing from before them."""
    with suppress(UnclearError, RecursionError):
        phrases = reader.noun_phrases(text, own_nouns(text, home))
        things = [x for x in phrases if x.kinds and not home.are(x.kinds, "person", "room")]
        things = [x for x in things if not home.are(x.kinds, "freestanding")] or things
        if len(things) == 1 and things[0].quantity == "the":
            return [(Referent(things[0]),)]
        if not things and (rooms := [x for x in phrases if home.are(x.kinds, "room")]):
            return [(Referent(rooms[0]),)]
        if not things and {"it", "them"}.intersection(split(text)):  # "turn it down a bit"
            return earlier
    return []


def _unowned(thing: Referent) -> Referent:
    """A known thing without its owner's name, which a later "him" would be taken for."""
    bare = replace(thing.description, owner="")
    return replace(thing, description=bare) if thing.things else thing


def _is_of_others(group: Group, home: Home) -> bool:
    """Whether it is one person or pet, other than the speaker."""
    return [home.is_a(x, "being") and x != home.speaker for x in things_of(group)] == [True]
