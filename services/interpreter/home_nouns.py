"""A home and a text in, and out come the nouns that only this home has, for the lexicon."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from hearth.services.interpreter.home import MINE, Home
from hearth.services.interpreter.reading.chart import Fields
from hearth.services.interpreter.reading.lexicon import lexicon
from hearth.services.interpreter.reading.spelling import noun_keys, split
from hearth.shared.home import vocabulary
from hearth.shared.home.kinds import Graph

_A_NAME: Fields = (("kinds", "person"), ("named", "true"), ("is", "human"), ("is", "being"))


def own_nouns(text: str, home: Home) -> dict[str, Fields]:
    """The nouns that only this home has, for the lexicon, by their keys.

    They include words of the text that the vocabulary knows as names for its things.
    """
    found: dict[str, Fields] = {}
    said = split(text)
    named = (*_names_in(home), *_told_names(home), *_relatives(said, home))
    for phrase, fields in (*named, *_synonyms(said, home)):
        for key in noun_keys(phrase):
            found[key] = tuple(dict.fromkeys(found.get(key, ()) + fields))
    return found


def _as_noun(name: str, home: Home) -> Fields:
    own = home.kinds_of(home.classes[name][0])
    traits = (name for name, kinds in home.words.traits.items() if {*kinds}.intersection(own))
    return ("kinds", name), *(("is", trait) for trait in traits)


def _synonyms(said: list[str], home: Home) -> Iterator[tuple[list[str], Fields]]:
    """Other words for a class that no file knows: "tuna" for `tuna_fish`."""
    known = lexicon()
    meanings = {
        name: {name, *known.kinds(split(name)), *vocabulary.senses(name)}
        for name in home.unknown_classes
    }
    foods = {  # a coke is also a soda
        name: {*vocabulary.lineage(home.graph.sense(name))}
        for name in meanings
        if home.are([name], "groceries")
    }
    for phrase in (*([word] for word in said), *map(list, pairwise(said))) if meanings else ():
        text, kinds = " ".join(phrase), known.kinds(phrase)
        is_foreign = len(text) > 2 and (phrase[1:] or known.is_unknown(text))
        if home.of_kinds(kinds) or not (kinds or is_foreign):
            continue
        meant = {*kinds, *vocabulary.senses(text)}
        for name in (x for x in meanings if meant & meanings[x] or meant & foods.get(x, set())):
            is_room = home.beliefs.is_room(home.classes[name][0])
            if not (is_room and text in kinds):  # a dining room is no kitchen
                yield phrase, _as_noun(name, home)


@lru_cache(maxsize=1)
def _names_in(home: Home) -> list[tuple[list[str], Fields]]:
    return [*_class_names(home), *_peoples_names(home), *_qualified_names(home)]


def _qualified_names(home: Home) -> Iterator[tuple[list[str], Fields]]:
    """A "junk drawer" is stored as a drawer that is `junk`, but is read as one noun."""
    known = {*home.words.states, *home.words.grammar["quality"]}
    for x, thing in home.things.items() if home.speaker is not None else ():
        for word in (x for x in thing.states if x.isalpha() and x not in known and x != MINE):
            phrase = [word, *split(home.noun(x))]
            if not (lexicon().kinds(phrase) or home.are(lexicon().kinds([word]), "room")):
                fields = (*_as_noun(thing.type, home), ("qualities", word))
                yield from ((x, fields) for x in (phrase, *_short_for(phrase, home)))


def _class_names(home: Home) -> Iterator[tuple[list[str], Fields]]:
    for name in home.unknown_classes:  # such a class goes by its name, or the end of it
        parts = [word for word in split(name) if not word.isdecimal()]
        fields = _as_noun(name, home)
        ends = (parts[start:] for start in range(len(parts)))
        yield from ((x, fields) for x in ends if " ".join(x) not in home.words.grammar["idle"])
        yield from ((x, fields) for x in (split(name), *_short_for(parts, home)))
    # In a home with a plain pot, "the cooking pot" is that one.
    for kind, modifiers, head in _compounds(home.graph):
        is_plain = head in home.classes and not home.of_kinds([kind])
        if is_plain and not home.are(modifiers, "room"):
            others = (phrase.split() for phrase in home.words.things.get(kind, ()))
            for phrase in ([*modifiers, head], *(each for each in others if head in each)):
                yield phrase, (("kinds", head),)


def _short_for(name: list[str], home: Home) -> Iterator[list[str]]:
    """A name's first word, if that means nothing else: "the tulsi" is the tulsi plant."""
    if home.speaker is None or not name[1:] or name[0].endswith("s"):  # as in "Elmer's glue"
        return
    if lexicon().is_unknown(name[0]) and not vocabulary.is_common(name[0]):
        yield name[:1]


def _peoples_names(home: Home) -> Iterator[tuple[list[str], Fields]]:
    names = (name for x in home.of_kinds(["person"]) for name in home.names_of(x))
    return ((phrase, _A_NAME) for phrase in filter(None, map(split, names)))


def _relatives(said: list[str], home: Home) -> Iterator[tuple[list[str], Fields]]:
    """In a family's home, a bare "Mum" is a name, even before Hearth is told whose it is."""
    is_family = home.speaker is not None and home.things[home.speaker].name
    for before, word in pairwise(["", *said]) if is_family else ():
        is_bare = before not in home.words.grammar["determiner"]
        if is_bare and word in home.words.grammar["relative"]:
            yield [word], _A_NAME


def _told_names(home: Home) -> Iterator[tuple[list[str], Fields]]:
    for told in home.told:
        if told.name and any(home.is_a(x, "person") for x in told.things):
            yield told.name.split(), _A_NAME
        elif told.name:
            kinds = (("kinds", kind) for kind in told.kinds)
            yield told.name.split(), (*kinds, ("qualities", told.name))


@lru_cache(maxsize=4)
def _compounds(kinds: Graph) -> list[tuple[str, list[str], str]]:
    """Each kind that is named for a broader one, with the words before that name, and the name."""
    names = ((kind, kinds.called(kind).split()) for kind in kinds.kinds)
    return [
        (x, name[:-1], name[-1])
        for x, name in names
        if name[1:] and name[-1] in kinds.lineage(x)[1:]
    ]
