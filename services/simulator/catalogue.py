"""From what someone calls a thing, such as "Anna's dirty blue mug", to its class and properties."""

import re
import tomllib
from collections import Counter
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from hearth.shared.errors import BadInputError
from hearth.shared.home import household
from hearth.shared.home.beliefs import Thing
from hearth.shared.home.kinds import graph

# The state that a property implies, unless a thing is said to be in the other one.
RESTING = {
    "CAN_OPEN": ("CLOSED", "OPEN"),
    "HAS_SWITCH": ("OFF", "ON"),
    "HAS_PLUG": ("PLUGGED_IN", "PLUGGED_OUT"),
}
EMPTY = "EMPTY"  # said of a packet, which then contains nothing
CHANGEABLE = {
    *("CLEAN", "DIRTY", "WASHED", "WET", "HOT", "COLD", "FROZEN", "COOKED", "SLICED", EMPTY),
    *("SITTING", "LYING", *(state for two in RESTING.values() for state in two)),
}
BUILT_IN_HOME = files("hearth") / "config" / "apartment.toml"
PROPERTIES = {
    *("BODY_PART", "CAN_OPEN", "CLOTHES", "CONTAINERS", "COVER_OBJECT", "CREAM", "CUTTABLE"),
    *("DRINKABLE", "EATABLE", "GRABBABLE", "HANGABLE", "HAS_PAPER", "HAS_PLUG", "HAS_SWITCH"),
    *("LIEABLE", "LOOKABLE", "MOVABLE", "PERSON", "POURABLE", "READABLE", "RECIPIENT"),
    *("SITTABLE", "SURFACES"),
}
ALIKE = 0.55  # the least cosine between two names for which one is guessed from the other
LONGEST_NAME = 100

Classes = Mapping[str, Mapping[str, str]]  # category, then properties, then the classes


class Traits(NamedTuple):
    category: str
    properties: tuple[str, ...]


class Guess(NamedTuple):
    kind: str  # may be empty
    because: str


SMALL, LARGE = Traits("Props", ("GRABBABLE", "MOVABLE")), Traits("Furniture", ("SURFACES",))


@cache
def built_in() -> dict[str, Any]:
    return tomllib.loads(BUILT_IN_HOME.read_text("utf-8"))


def class_name(words: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", words.lower()))


class Catalogue:
    """The built-in apartment's classes, and a home's own. It records the kinds that it guesses."""

    def __init__(self) -> None:
        self._traits = _traits(built_in()["classes"])
        self._graph = graph()
        self.kinds: dict[str, str] = {}
        self.guesses: dict[str, Guess] = {}

    def add_classes(self, names: list[str], category: str, properties: str) -> None:
        self._traits |= dict.fromkeys(map(class_name, names), Traits(category, checked(properties)))

    def add_kind(self, name: str, kind: str) -> None:
        if not self.known(kind):
            raise BadInputError(f"{name} is said to be a {kind!r}, which is no known kind")
        self.kinds[class_name(name)] = self.known(kind) or ""

    def room(self, name: str) -> str:
        return self.known(name) or class_name(name)

    def substance(self, name: str) -> str:
        return household.substance(class_name(name))

    def allergen(self, name: str) -> str:
        return self.known(name) or class_name(name)

    def known(self, words: str) -> str | None:
        """The class that some words spell, with or without their spaces."""
        spellings = class_name(words), class_name(words).replace("_", "")
        found = (x for names in (self._traits, self._graph.kinds) for x in spellings if x in names)
        return next(found, None)

    def thing(self, description: str, small: bool) -> Thing:
        """A `small` thing lies on or in another. Words before its class become its states."""
        words = [word for word in description.replace("\u2019", "'").split() if not word.isdigit()]
        if not class_name(" ".join(words[-1:])) or len(description) > LONGEST_NAME:
            raise BadInputError(f"{description[:LONGEST_NAME]!r} does not name a thing")
        adjectives, name = self._split(words)
        category, properties = self._traits.get(name) or self._inferred(name, small)
        return Thing(name, category, properties, at_rest(properties, adjectives))

    def guess(self, name: str, small: bool) -> Guess | None:
        """Guess an unknown class's kind, by its last word or else by the most similar name."""
        if name in self._traits or name in self.kinds or name in self._graph.kinds:
            return None
        if name not in self.guesses:
            self.guesses[name] = self._guess(name, small)
        return self.guesses[name]

    def _split(self, words: list[str]) -> tuple[list[str], str]:
        for at in range(len(words)):
            rest = " ".join(words[at:])
            if name := class_name(rest) if class_name(rest) in self.kinds else self.known(rest):
                return words[:at], name
        return words[:-1], class_name(words[-1])

    def _guess(self, name: str, small: bool) -> Guess:
        from hearth.shared.home import embeddings

        if head := self.known(name.rpartition("_")[2]):
            return Guess(head, "by its last word")
        of_its_size = {kind for each in self._of_size(small) for kind in self._graph.lineage(each)}
        called = {self._graph.called(kind): kind for kind in sorted(of_its_size)}
        for words, cosine in embeddings.nearest(name.replace("_", " "), list(called))[:1]:
            lineage = self._graph.lineage(called[words])
            is_general = any(called[words] in kind.parents for kind in self._graph.kinds.values())
            if cosine >= ALIKE and (is_general or lineage[1:]):
                return Guess(lineage[0 if is_general else 1], f"as it is like '{words}'")
        return Guess("", "as nothing known is like it")

    def _inferred(self, name: str, small: bool) -> Traits:
        """The most common traits among the most closely related classes of the same size."""
        guess = self.guess(name, small)
        for kind in self._graph.lineage(guess.kind if guess else self.kinds.get(name, name)):
            if kind in self._traits:
                return self._traits[kind]
            kin = Counter(
                self._traits[each]
                for each in self._of_size(small)
                if kind in self._graph.lineage(each)
            )
            if kin:
                return kin.most_common(1)[0][0]
        return SMALL if small else LARGE

    def _of_size(self, small: bool) -> list[str]:
        return [x for x, each in self._traits.items() if small == ("GRABBABLE" in each.properties)]


def at_rest(properties: tuple[str, ...], states: list[str]) -> tuple[str, ...]:
    """The given states, with the usual one for each property that they leave open."""
    found = {word.upper() for word in states}
    for attribute, (usual, other) in RESTING.items():
        if attribute in properties and other not in found:
            found.add(usual)
    return tuple(sorted(found))


def qualities(thing: Thing) -> list[str]:
    """The states that nothing changes. They are part of a thing's name, or say whose it is."""
    return [state.lower() for state in thing.states if state not in CHANGEABLE]


def checked(properties: str) -> tuple[str, ...]:
    found = set(properties.upper().replace(",", " ").split())
    if unknown := found - PROPERTIES:
        known = ", ".join(sorted(PROPERTIES)).lower()
        raise BadInputError(f"{min(unknown).lower()!r} is not a property; those are {known}")
    return tuple(sorted(found))


def _traits(classes: Classes) -> dict[str, Traits]:
    return {
        class_name(name): Traits(category, checked(properties))
        for category, groups in classes.items()
        for properties, names in groups.items()
        for name in names.split()
    }
