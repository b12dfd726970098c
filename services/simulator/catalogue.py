"""From what someone calls a thing, such as "Anna's dirty blue mug", to its class and properties."""

import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import cache, partial
from importlib.resources import files
from typing import Any, NamedTuple

from msgspec.structs import replace
from rapidfuzz import fuzz, process

from hearth.shared.errors import BadInputError
from hearth.shared.home import household, vocabulary
from hearth.shared.home.beliefs import Thing
from hearth.shared.home.identification import (
    DANGEROUS,
    FOOD,
    PREPOSITIONS,
    UNIDENTIFIED,
    UNKNOWN,
    Identity,
    only_describes,
)
from hearth.shared.home.kinds import class_name, graph
from hearth.shared.home.vocabulary import spellings
from hearth.shared.home.words import words as word_tables

# The state that a property implies, unless a thing is said to be in the other one.
RESTING = {
    "CAN_OPEN": ("CLOSED", "OPEN"),
    "HAS_SWITCH": ("OFF", "ON"),
    "HAS_PLUG": ("PLUGGED_IN", "PLUGGED_OUT"),
}
EMPTY = "EMPTY"  # said of a packet, which then contains nothing
CHANGEABLE = {
    *("CLEAN", "DIRTY", "WASHED", "WET", "HOT", "COLD", "FROZEN", "COOKED", "SLICED", EMPTY),
    *("CONTAMINATED", "LOCKED", "SITTING", "LYING"),
    *(state for two in RESTING.values() for state in two),
}
BUILT_IN_HOME = files("hearth") / "config" / "apartment.toml"
PROPERTIES = {
    *("BODY_PART", "CAN_OPEN", "CLOTHES", "CONTAINERS", "COVER_OBJECT", "CREAM", "CUTTABLE"),
    *("DRINKABLE", "EATABLE", "GRABBABLE", "HANGABLE", "HAS_PAPER", "HAS_PLUG", "HAS_SWITCH"),
    *("LIEABLE", "LOOKABLE", "MOVABLE", "PERSON", "POURABLE", "READABLE", "RECIPIENT"),
    *("SITTABLE", "SURFACES"),
}
# The property that each of the vocabulary's abilities gives, and that each of some kinds does.
ABILITIES = {"openable": "CAN_OPEN", "toggleable": "HAS_SWITCH", "fillable": "CONTAINERS"}
IMPLIED = {
    "surface": "SURFACES",
    **dict.fromkeys(("machine", "electrical"), "HAS_SWITCH"),
    **dict.fromkeys(("storage", "steriliser"), "CONTAINERS"),
    **dict.fromkeys(("belongings", "footstool"), "GRABBABLE"),
}
TOO_BROAD = {"appliance", "container", "device", "fixture", "machine", "electrical", "enclosure"}
# A guess that a small thing is one of these is a wrong one.
NEVER_SMALL = {"person", "child", "light", "wall", "floor", "room"}
LONGEST_NAME = 100

Classes = Mapping[str, Mapping[str, str]]  # category, then properties, then the classes


class Traits(NamedTuple):
    category: str
    properties: tuple[str, ...]


SMALL, LARGE = Traits("Props", ("GRABBABLE", "MOVABLE")), Traits("Furniture", ("SURFACES",))


@cache
def built_in() -> dict[str, Any]:
    return tomllib.loads(BUILT_IN_HOME.read_text("utf-8"))


class Catalogue:
    """The built-in apartment's classes, and a home's own. It notes what new classes seem to be."""

    def __init__(self) -> None:
        self._traits = _traits(built_in()["classes"])
        self._graph = graph()
        self.kinds: dict[str, str] = {}  # as the home's description gives them
        self.identities: dict[str, Identity] = {}  # of the other classes that no file knows
        self.strangers: list[str] = []  # the names of people whose age was not given

    def add_classes(self, names: list[str], category: str, properties: str) -> None:
        self._traits |= dict.fromkeys(map(class_name, names), Traits(category, checked(properties)))

    def add_kind(self, name: str, kind: str) -> None:
        identity = self._graph.identifier.whole(class_name(kind).split("_"))
        if not (found := self.known(kind) or "".join(identity.kinds[:1] if identity else ())):
            hint = _hint(kind, self._graph.kinds)
            raise BadInputError(f"{name} is said to be a {kind!r}, which is no known kind{hint}")
        self.kinds[class_name(name)] = found

    def room(self, name: str) -> str:
        return self.known(name) or class_name(name)

    def substance(self, words: str) -> str:
        name, is_substance = class_name(words), partial(household.is_substance, kinds=self._graph)
        if name not in self.kinds and not is_substance(name):
            near = (
                x
                for x, *_ in process.extract(
                    name, vocabulary.all_words(), scorer=fuzz.ratio, limit=50
                )
            )
            hint = _hint(name, filter(is_substance, near))
            raise BadInputError(f"{words!r} is no known substance{hint}")
        return household.substance(name)

    def allergen(self, words: str) -> str:
        """The class that an allergy names. An unknown word is kept, unless it looks like a typo."""
        name, groups = class_name(words), word_tables().allergens
        if found := self.known(words) or next((x for x in spellings(name) if x in groups), ""):
            return found
        if name not in self.kinds and not self._graph.identity(name):
            foods = (x for x in self._graph.kinds if FOOD in self._graph.lineage(x))
            if hint := _hint(name, [*groups, *foods], cutoff=0.75):
                raise BadInputError(f"{words!r} is no known food{hint}")
        return name

    def known(self, words: str) -> str | None:
        """The class that some words spell, with or without their spaces."""
        spellings = class_name(words), class_name(words).replace("_", "")
        found = (x for names in (self._traits, self._graph.kinds) for x in spellings if x in names)
        return next(found, None)

    def thing(self, description: str, small: bool) -> Thing:
        """A `small` thing lies on or in another. Words before its class become its states."""
        words = [word for word in description.replace("\u2019", "'").split() if not word.isdigit()]
        words[:-1] = map(_as_state, words[:-1])
        if not class_name(" ".join(words[-1:])) or len(description) > LONGEST_NAME:
            raise BadInputError(f"{description[:LONGEST_NAME]!r} does not name a thing")
        adjectives, name = self._split(words)
        vessel, _, drink = name.partition("_of_")
        if drink and "dish" in self._graph.lineage(vessel):  # "a glass of water"
            thing = self.thing(" ".join([*adjectives, vessel]), small)
            return replace(thing, contains=household.usual_contents(drink, self._graph))
        category, properties = self._traits.get(name) or self._inferred(name, small)
        if DANGEROUS in self.identify(name, small) and DANGEROUS not in self._graph.lineage(name):
            category = UNIDENTIFIED.title()  # so that it is dangerous even where no file says so
        return Thing(name, category, properties, at_rest(properties, adjectives))

    def in_context(self, name: str, holder: Thing) -> str:
        """The "trash" that is in a bin is no second bin."""
        lineage = self._graph.lineage
        for phrase, meant in vocabulary.links().in_context.items():
            kind, place = phrase.split(" in ")
            is_one_word = name.isalpha() and class_name(name) not in self.kinds
            if is_one_word and kind in lineage(class_name(name)) and place in lineage(holder.type):
                return meant
        return name

    def identify(self, name: str, small: bool) -> tuple[str, ...]:
        """A class and its ancestors. A small thing of an unknown class is taken to be dangerous."""
        lineage = self._graph.lineage(self.kinds.get(name, name))
        is_stated = name in self._graph.kinds and lineage[1:] and UNIDENTIFIED not in lineage
        if name in self.kinds or is_stated or (name in self._traits and not lineage[1:]):
            return lineage
        identity = self._graph.identity(name) or Identity(is_guess=True)
        if small and identity.is_guess and NEVER_SMALL.issuperset(identity.kinds):
            identity = UNKNOWN
        self.identities[name] = identity
        return name, *(each for kind in identity.kinds for each in self._graph.lineage(kind))

    def _split(self, words: list[str]) -> tuple[list[str], str]:
        """The words that only describe a thing, and its class: "dirty blue" and "coffee_cup"."""
        for at, word in enumerate(words):
            rest = class_name(" ".join(words[at:]))
            if is_owner(word.lower()) and (own := self._named_for_its_owner(rest)):
                return words[:at], own
            if name := rest if rest in self.kinds else self.known(rest):
                return words[:at], name
            is_state = word.upper() in CHANGEABLE - {"HOT", "COLD", "WET"}  # unlike "hot dog"
            is_whole = not is_state and self._graph.identifier.whole(rest.split("_"))
            if is_whole or not (words[at + 1 :] and self._only_describes(word, words[at + 1 :])):
                break
        return words[:at], rest

    def _named_for_its_owner(self, name: str) -> str | None:
        """The dog's bowl is a dog bowl, and a shepherd's pie belongs to no shepherd."""
        is_a_pets = "pet" in self._graph.lineage(name.partition("_")[0])
        return self.known(name.replace("_s_", "_" if is_a_pets else "s_"))

    def _only_describes(self, word: str, rest: list[str]) -> bool:
        """Whether a word leaves the class unchanged, as in "travel mug" but not "almond milk"."""
        if word.upper() in CHANGEABLE or is_owner(word.lower()) or only_describes(word.lower()):
            return True
        lineage, identity = self._graph.lineage, self._graph.identity
        head = next(filter(None, (self.known(" ".join(rest[at:])) for at in range(len(rest)))), "")
        tail = class_name(" ".join(rest))
        if any(is_owner(each.lower()) for each in rest) or class_name(rest[-1]) in self.kinds:
            return True
        if not PREPOSITIONS.isdisjoint(map(str.lower, rest)):
            return False
        whole = identity(f"{class_name(word)}_{tail}")
        is_alike = (
            whole and not whole.is_doubtful and whole.kinds == (identity(tail) or whole).kinds
        )
        return bool(head and is_alike) and FOOD not in lineage(head)

    def _inferred(self, name: str, small: bool) -> Traits:
        """The most common traits among the most closely related classes, and the vocabulary's."""
        lineage, found = self.identify(name, small), SMALL if small else LARGE
        for kind in (each for each in lineage if each not in TOO_BROAD):
            kin = [each for x, each in self._traits.items() if kind in self._graph.lineage(x)]
            kin = [each for each in kin if small == ("GRABBABLE" in each.properties)] or kin
            if kind in self._traits and not (small and kind == "box"):  # a lunch box is carried
                return self._traits[kind]
            if kin:
                found = Counter(kin).most_common(1)[0][0]
                break
        if "creature" in lineage:
            return found
        abilities = vocabulary.abilities(self._graph.sense(name))
        can = {ABILITIES[x] for x in ABILITIES if x in abilities and "some" not in abilities[x]}
        can.update(x for kind, x in IMPLIED.items() if kind in lineage)
        if UNIDENTIFIED in lineage:  # a bag of who knows what is still a bag
            can.update(self._traits.get(name.split("_")[-1], SMALL).properties)
        if small and "bulky_item" not in lineage:
            can.update(SMALL.properties)
        return found._replace(properties=tuple(sorted({*found.properties, *can})))


def _as_state(word: str) -> str:
    """A damp towel is wet, and a grubby one dirty."""
    states = word_tables().states
    return next((name for name in ("wet", "dirty") if word.lower() in states[name]), word)


def is_owner(word: str) -> bool:
    return word == "my" or word.endswith(("'s", "s'"))


def _hint(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    nearest = get_close_matches(word[:LONGEST_NAME], list(known), 1, cutoff)
    return f"; is {nearest[0].replace('_', ' ')!r} meant?" if nearest else ""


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
