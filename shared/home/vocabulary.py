"""The open vocabulary: a word in, and out come its sense, its kinds and its abilities.

A sense is a WordNet synset such as `mug.n.04`. The tables are in kb/vocabulary, and each is read
when it is first needed.
"""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Literal, TypeAlias

import msgspec
from msgspec import Struct

from hearth.shared.home.files import BUILT_IN

FOLDER = BUILT_IN / "vocabulary"
PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"))

Abilities: TypeAlias = Mapping[str, tuple[str, ...]]  # each with its parameters


class Recipe(Struct, frozen=True, forbid_unknown_fields=True):
    makes: str
    method: Literal["heat", "machine", "stir", "steep"]
    takes: dict[str, int]  # substances, and so many things of each kind
    count: int = 1  # of the things that it makes
    vessel: str = ""  # kinds between `|`; without any, whatever can be filled
    source: str = ""  # the kind of thing that heats or chills the vessel
    states: tuple[str, ...] = ()  # of the product
    raw: tuple[str, ...] = ()  # inputs that must not be cooked
    cooked: tuple[str, ...] = ()  # and those that must
    covered: tuple[tuple[str, str], ...] = ()  # an input, and the substance that must cover it
    ontop: tuple[tuple[str, str], ...] = ()  # an input, and the one that it must lie on


class Processes(Struct, frozen=True):
    """What becomes of what. All names are senses."""

    removers: list[dict[str, list[str]]]  # what a tool needs, to take up a substance or a sort
    washing: dict[str, list[str] | None]  # the solvents of a substance; None if nothing will do
    slicing: dict[str, str]
    dicing: dict[str, str]
    dicing_cooked: dict[str, str]
    melting: dict[str, str]
    cooking: dict[str, str]
    boiling: dict[str, str]
    recipes: list[Recipe]


class Links(Struct, frozen=True, forbid_unknown_fields=True):
    """kb/vocabulary/links.toml, which says what each table is for."""

    qualities: str
    packets: str
    packed: str
    inedible: str
    not_always_food: str
    holders: str
    rarely_mistaken: str
    prefixes: dict[str, str]
    marks: dict[str, str]
    in_context: dict[str, str]
    names: dict[str, str]
    doubtful: dict[str, str]
    senses: dict[str, str]
    kinds: dict[str, list[str]]
    abilities: dict[str, list[str]]


@cache
def processes() -> Processes:
    return msgspec.json.decode((FOLDER / "processes.json").read_bytes(), type=Processes)


@cache
def links() -> Links:
    return msgspec.convert(tomllib.loads((FOLDER / "links.toml").read_text("utf-8")), Links)


def is_sense(name: str) -> bool:
    return _row("kinds", name) is not None


@lru_cache(maxsize=8192)
def senses(name: str) -> tuple[str, ...]:
    """What a name, read whole, may mean in a home: the likeliest sense first."""
    if is_sense(name):
        return (name,)
    for word in spellings("_".join(name.lower().split())):
        usual = [links().senses[word]] if word in links().senses else []
        if found := [*usual, *(_row("words", word) or "").split()]:
            return tuple(dict.fromkeys(found))
    return ()


def sense(name: str) -> str:
    """The likeliest sense of a name, or nothing."""
    return next(iter(senses(name)), "")


@lru_cache(maxsize=8192)
def is_common(word: str) -> bool:
    """Whether a word, in any of its forms, is ordinary English."""
    return _row("common", word) is not None


def all_words() -> list[str]:
    return [line.partition("\t")[0] for line in _text("words").decode().splitlines()]


@lru_cache(maxsize=8192)
def plain_name(synset: str) -> str:
    """The word that means just this sense, such as `water`, or else the sense's own name."""
    if not is_sense(synset):
        return synset
    chosen = (word for word, each in links().senses.items() if each == synset)
    word = next(chosen, synset.partition(".n.")[0])
    return word if sense(word) == synset else synset


@lru_cache(maxsize=8192)
def lineage(synset: str) -> tuple[str, ...]:
    """A sense and all that it is, the nearest first."""
    found = [synset]
    for each in found:
        parents = (_row("kinds", each) or "").partition("\t")[0].split()
        found += (parent for parent in parents if parent not in found)
    return tuple(found)


@lru_cache(maxsize=8192)
def kinds_of(synset: str) -> tuple[str, ...]:
    """Those of Hearth's own kinds that a sense falls under, the nearest first."""
    kinds = links().kinds.items()
    return tuple(dict.fromkeys(x for each in lineage(synset) for x, some in kinds if each in some))


@lru_cache(maxsize=8192)
def abilities(synset: str) -> Abilities:
    """Those of a sense. One for which the tables state none has its nearest ancestor's."""
    rows = ((_row("kinds", each) or "").partition("\t")[2] for each in lineage(synset))
    added = {name: () for name, some in links().abilities.items() if synset in some}
    return {**read_abilities(next(filter(None, rows), "")), **added}


def read_abilities(text: str) -> Abilities:
    """Reads `openable heatSource=250,on,closed,inside`."""
    stated = (each.partition("=") for each in text.split())
    return {name: tuple(filter(None, values.split(","))) for name, _, values in stated}


def is_usual(synset: str) -> bool:
    """Whether a sense is known to be found in homes: it has abilities of its own, or was chosen."""
    return (
        bool((_row("kinds", synset) or "").partition("\t")[2]) or synset in links().senses.values()
    )


def is_substance(synset: str) -> bool:
    return "substance" in abilities(synset)


def spellings(word: str) -> Iterator[str]:
    """A word, and then what it may be the plural of; each also without its underscores."""
    singulars = (word.removesuffix(end) + stem for end, stem in PLURALS if word.endswith(end))
    for each in (word, *singulars):
        yield from (each, each.replace("__", "_"), each.replace("_", ""), each.replace("_", "-"))


def _row(table: str, key: str) -> str | None:
    """The rest of a key's line. The lines are sorted, so none has to be parsed to find it."""
    text, wanted = _text(table), key.encode(errors="replace")
    low, high = 0, len(text)
    while low < high:
        start = text.rfind(b"\n", 0, (low + high) // 2) + 1
        end = text.index(b"\n", start)
        name, _, rest = text[start:end].partition(b"\t")
        if name == wanted:
            return rest.decode()
        low, high = (end + 1, high) if name < wanted else (low, start)
    return None


@cache
def _text(table: str) -> bytes:
    return (FOLDER / f"{table}.txt").read_bytes()
