"""Reads the knowledge graph: the kinds of things, what they afford and where they usually are."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct

from hearth.shared.home.beliefs import ROOM, Thing
from hearth.shared.home.files import BUILT_IN, Source, commas, raise_mistakes, watched
from hearth.shared.home.identification import UNIDENTIFIED, Identifier, Identity

_NAME = re.compile(r"[^\W_][\w-]*")


def class_name(words: str) -> str:
    """Some words as one, in lower case: `bedroom_2`."""
    return "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", words.lower())))


class Kind(Struct, forbid_unknown_fields=True):
    parents: list[str] = msgspec.field(default_factory=list, name="is")
    includes: str = ""  # its subkinds, between commas: the converse of `is`
    called: str = ""  # its name in English, where that differs: "kitchen counter"
    affords: list[str] = []  # what it does to other things: a microwave affords `heat`
    can: list[str] = []  # attributes that it has by default
    cannot: list[str] = []  # exceptions to those of its parents
    usually: list[str] = []  # kinds of place, the likeliest first


class Graph:
    def __init__(self, kinds: dict[str, Kind], added: Collection[str] = ()) -> None:
        self.kinds, self.added = (
            kinds,
            added,
        )  # those that only the user's files have
        parents = {parent for kind in kinds.values() for parent in kind.parents}
        stated = (name for name, kind in kinds.items() if kind.parents or name in parents)
        self._lineages = {name: self._climb(name) for name in stated}
        settled = (x for x, above in self._lineages.items() if UNIDENTIFIED not in above[1:])
        self.identifier = Identifier({x: self.called(x) for x in settled}, self.lineage)
        self.identity = lru_cache(maxsize=8192)(self.identifier.identify)
        self._inferred = lru_cache(maxsize=8192)(self._infer)

    def lineage(self, name: str) -> tuple[str, ...]:
        """A kind and all its ancestors, the nearest first. If no file gives any, its name does."""
        return self._lineages.get(name) or self._inferred(name)

    def sense(self, name: str) -> str:
        """What a class is in the vocabulary, if anything."""
        return (self.identity(name) or Identity()).sense

    def called(self, name: str) -> str:
        kind = self.kinds.get(name)
        return kind.called if kind and kind.called else name.replace("_s_", "'s ").replace("_", " ")

    def inherited(self, name: str, field: str) -> list[str]:
        """A list field of a kind, followed by its ancestors'."""
        known = (self.kinds[each] for each in self.lineage(name) if each in self.kinds)
        return list(dict.fromkeys(value for kind in known for value in getattr(kind, field)))

    def _infer(self, name: str) -> tuple[str, ...]:
        kinds = (self.identity(name) or Identity()).kinds
        above = (each for kind in kinds for each in self._lineages.get(kind, (kind,)))
        return tuple(dict.fromkeys([name, *above]))

    def _climb(self, name: str) -> tuple[str, ...]:
        lineage = [name]
        for each in lineage:
            parents = self.kinds[each].parents if each in self.kinds else []
            lineage += [parent for parent in parents if parent not in lineage]
        return tuple(lineage)


@lru_cache(maxsize=8192)
def traits(thing: Thing, kinds: Graph) -> frozenset[str]:
    """A thing's types in the model: its kinds, and others such as `can grabbable`."""
    defaults = set(kinds.inherited(thing.type, "can")) - set(kinds.inherited(thing.type, "cannot"))
    materials = (f"made_of_{state.lower()}" for state in thing.states)
    names = [thing.type, *filter(kinds.kinds.__contains__, materials)]
    return frozenset(
        {
            *(
                kind.replace(" ", "_")
                for name in (_room_names(thing.type) if thing.category == ROOM else names)
                for kind in kinds.lineage(name)
                if kind not in ("room", "thing")
            ),
            "room" if thing.category == ROOM else "thing",
            f"type {thing.type}",
            f"category {thing.category}",
            *(f"can {attribute}" for attribute in (*thing.attributes, *defaults)),
            *(f"affords {verb}" for verb in kinds.inherited(thing.type, "affords")),
        }
    )


def _room_names(name: str) -> list[str]:
    """A room is also what its last words say: `guest_bedroom_2` is a bedroom."""
    words = [word for word in name.split("_") if not word.isdecimal()]
    return [name, *(joint.join(words[at:]) for at in range(len(words)) for joint in ("_", ""))]


def _read(paths: list[Path]) -> Graph:
    """Files add to one another, so a kind may be described in several."""
    kinds: dict[str, Kind] = {}
    sources = [Source(path) for path in paths]
    built_in: set[str] = set()
    for source in sources:
        for name, new in source.entries(Kind):
            members = commas(new.includes)
            for each in (name, *new.parents, *members):
                kinds.setdefault(each, Kind())
                if not _NAME.fullmatch(each) or each != each.lower():
                    source.blame(f"{each!r} should be one word in lower case", name, each)
            kind = kinds[name]
            kind.called = new.called or kind.called
            for field in ("parents", "affords", "can", "cannot", "usually"):
                setattr(kind, field, getattr(new, field) + getattr(kind, field))
            for member in members:
                kinds[member].parents.append(name)
        if source.path.is_relative_to(BUILT_IN):
            built_in.update(kinds)
    raise_mistakes(sources)
    return Graph(kinds, kinds.keys() - built_in)


graph = watched("kinds/*.toml", _read)
