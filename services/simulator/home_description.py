"""A home's description in, and its scene out. docs/bring-your-own.md explains the format."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hearth.services.simulator.catalogue import EMPTY, Catalogue
from hearth.services.simulator.home_engine import into_home
from hearth.services.simulator.implied_things import (
    with_a_resident,
    with_fixtures,
    with_tools_on_the_floor,
)
from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.home import household, static_facts, vocabulary
from hearth.shared.home.beliefs import Links, Thing
from hearth.shared.home.files import commas
from hearth.shared.home.kinds import class_name, graph
from hearth.shared.home.scene import CALLED, CHARACTER, ROOMS, SPEAKER, Scene, read_scene
from hearth.shared.home.worlds import HOME
from hearth.shared.text import decode, listed

AGENT = 1
# What a person may be said to be, with their class and their looks.
PEOPLE = {
    "adult": ("person",),
    "man": ("person", "male"),
    "woman": ("person", "female"),
    "child": ("child",),
    "boy": ("child", "male"),
    "girl": ("child", "female"),
    "toddler": ("toddler",),
    "baby": ("baby",),
}
LARGEST = 2**20  # bytes
# How TOML begins, and JSON can't: with a comment, a heading or a key.
_TOML = re.compile(rb"""(\xef\xbb\xbf)?\s*(#|\[\s*["']?[a-z]+["']?\s*[.\]]|[\w."' -]+=)""")

T = TypeVar("T")


class Piece(Struct, forbid_unknown_fields=True):
    on: list["str | dict[str, Piece]"] = []
    inside: list["str | dict[str, Piece]"] = []
    close: list[str] = []
    facing: list[str] = []
    contains: list[str] | None = None  # by default, what such a thing is a packet of
    covered: list[str] = []


class Person(Struct, forbid_unknown_fields=True):
    at: str
    age: str = msgspec.field(default="adult", name="is")
    called: list[str] | str = []
    allergic: list[str] = []


class HomeFile(Struct, forbid_unknown_fields=True):
    """Rooms and people are converted one by one, so that a mistake can be given its line."""

    rooms: dict[str, dict[str, Any]]
    start: str = ""
    doors: list[tuple[str, str]] = []
    speaker: str = ""
    people: dict[str, Any] = {}
    classes: dict[str, dict[str, str]] = {}
    kinds: dict[str, str] = {}


FIELDS = [name for shape in (Piece, Person, HomeFile) for name in shape.__struct_encode_fields__]


def read_home(content: bytes, world: str = "") -> Scene:
    """The scene of a task, whose file may be a description or a graph."""
    if _TOML.match(content):
        return read_description(content, world or HOME)[0]
    return read_scene(content)


def read_description(content: bytes, world: str = HOME) -> tuple[Scene, Catalogue]:
    """The scene, and the catalogue that has noted what was guessed of its classes."""
    if len(content) > LARGEST:
        raise BadInputError(f"a home's description may have at most {LARGEST:,} bytes")
    text = decode(content, "a home's description")
    try:
        builder = _Builder(text, tomllib.loads(text), world)
        return builder.scene(), builder.catalogue
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInputError(f"the home's description can't be read: {error}") from None


class _Builder:
    def __init__(self, text: str, table: dict[str, Any], world: str) -> None:
        self._text, self._world = text, world
        self._trail: list[str] = []  # the keys and names that lead to what is being read
        self._things = {AGENT: Thing(CHARACTER, "Characters")}
        self._links: Links = {}
        self._named: list[tuple[str, int, int]] = []  # each piece's name, its room and its id
        try:
            self._plan = self._converted(table, HomeFile)
            self.catalogue = Catalogue()
            self._read_classes()
        except BadInputError as error:
            raise self._with_line(error) from None

    def scene(self) -> Scene:
        try:
            self._build()
        except BadInputError as error:
            raise self._with_line(error) from None
        scene = Scene(AGENT, self._things, self._links, self._world)
        if self._world != HOME:
            return scene
        scene = with_tools_on_the_floor(with_fixtures(scene))
        return into_home(scene if self._plan.people else with_a_resident(scene))

    def _read_classes(self) -> None:
        for category, groups in self._plan.classes.items():
            for properties, names in groups.items():
                with self._reading("classes", properties):
                    self.catalogue.add_classes(names.split(), category, properties)
        for name, kind in self._plan.kinds.items():
            with self._reading("kinds", name):
                self.catalogue.add_kind(name, kind)

    def _build(self) -> None:
        plan = self._plan
        rooms: dict[str, int] = {}
        for name in plan.rooms:
            with self._reading("rooms", name):
                if not (room := self.catalogue.room(name)) or room in rooms:
                    raise BadInputError("each room needs a name of its own")
                rooms[room] = self._add(Thing(room, ROOMS))
        if not rooms:
            raise BadInputError("a home needs rooms")
        with self._reading("start"):
            self._link(AGENT, "INSIDE", self._among(rooms, plan.start or next(iter(rooms)), "room"))
        for names in plan.doors:
            with self._reading("doors"):
                sides = [self._among(rooms, name, "room") for name in names]
            self._link(self._place("open door", sides[0]), "BETWEEN", *sides)
        for (name, furniture), x in zip(plan.rooms.items(), rooms.values(), strict=True):
            with self._reading("rooms", name):
                self._furnish(x, furniture)
        for name, details in plan.people.items():
            with self._reading("people", name):
                self._add_person(name, self._converted(details, Person), rooms)
        if plan.speaker:
            with self._reading("speaker"):
                self._choose_speaker(plan.speaker)

    def _furnish(self, room: int, furniture: dict[str, Any]) -> None:
        pieces: dict[str, tuple[int, Piece]] = {}
        for name, details in furniture.items():
            with self._reading(name):
                piece = self._converted(details, Piece)
                meant = self.catalogue.in_context(name, self._things[room]) if piece.on else name
                pieces[name] = self._place(meant, room, piece), piece
                self._named.append((name, room, pieces[name][0]))
        for name, (x, piece) in pieces.items():
            with self._reading(name):
                self._fill(x, piece, room)
        here = {self._things[x].type: x for x in self._in_room(room)}
        here = {self.catalogue.room(name): x for name, (x, _) in pieces.items()} | here
        what = f"thing in the {self._things[room].type}"
        for name, (x, piece) in pieces.items():
            with self._reading(name):
                self._link(x, "FACING", *(self._among(here, y, what) for y in piece.facing))
                for neighbour in piece.close:
                    self._set_beside(x, self._among(here, neighbour, what))

    def _fill(self, holder: int, details: Piece, room: int) -> None:
        for relation, entries in ("ON", details.on), ("INSIDE", details.inside):
            for entry in entries:
                for name, load in ({entry: Piece()} if isinstance(entry, str) else entry).items():
                    with self._reading(name):
                        meant = self.catalogue.in_context(name, self._things[holder])
                        x = self._place(meant, room, load, small=True)
                        self._link(x, relation, holder)
                        if relation == "INSIDE" and self._world == HOME:
                            self._chill(x, self._things[holder])
                        self._fill(x, load, room)

    def _place(
        self, name: str, room: int, details: Piece | None = None, small: bool = False
    ) -> int:
        details = details or Piece()
        thing = self._person(name, details, small) or self.catalogue.thing(name, small)
        if details.inside:
            thing = replace(thing, attributes=tuple(sorted({*thing.attributes, "CONTAINERS"})))
        if self._world == HOME:
            thing = self._with_substances(_as_found_in_a_home(thing, name), details)
        x = self._add(thing)
        self._link(x, "INSIDE", room)
        return x

    def _person(self, name: str, details: Piece, small: bool) -> Thing | None:
        """Someone who is listed among a room's furniture, by a name such as `Anna` or `Grandma`."""
        catalogue, word = self.catalogue, class_name(name)
        if self._world != HOME or not (name.istitle() and name.isalpha()):
            return None
        lineage = graph().lineage(catalogue.kinds.get(word, word))
        if "person" not in lineage:
            if lineage[1:] or word in catalogue.kinds or catalogue.known(name):
                return None
            if small or details.on or details.inside:
                return None
            catalogue.strangers.append(name)
        kind = "child" if "child" in lineage or name in catalogue.strangers else "person"
        catalogue.kinds.pop(word, None)
        return Thing(kind, "People", ("PERSON",), name=name)

    def _with_substances(self, thing: Thing, details: Piece) -> Thing:
        kind = self.catalogue.kinds.get(thing.type, "")
        contains = thing.contains or household.packed_in(thing, kind)
        if EMPTY in thing.states or details.contains is not None:
            is_packet, contains = bool(contains), self._substances("contains", details.contains)
            if contains and not is_packet and "fillable" not in household.abilities(thing):
                raise BadInputError(
                    f"the {graph().called(thing.type)} can't hold {contains[0]}; "
                    "what lies on a thing is under `covered`"
                )
        states = tuple(state for state in thing.states if state != EMPTY)
        covered = self._substances("covered", details.covered)
        return replace(thing, states=states, contains=contains, covered=covered)

    def _substances(self, key: str, names: list[str] | None) -> tuple[str, ...]:
        found = set()
        for name in names or ():
            with self._reading(key, name):
                found.add(self.catalogue.substance(name))
        return tuple(sorted(found))

    def _chill(self, x: int, holder: Thing) -> None:
        """What is kept in a fridge is cold from the start."""
        can, thing = static_facts.attributes(household.abilities(holder)), self._things[x]
        if "chills" in can and "PLUGGED_OUT" not in holder.states and "HOT" not in thing.states:
            states = {*thing.states, "COLD", *["FROZEN"] * ("freezes" in can)}
            self._things[x] = replace(thing, states=tuple(sorted(states)))

    def _add_person(self, name: str, person: Person, rooms: dict[str, int]) -> None:
        if not class_name(name) or name.isdecimal() or name.lower() in self._people():
            raise BadInputError("each person needs a name of their own")
        with self._reading("at"):
            room, piece = self._whereabouts(person.at, rooms)
        allergic = []
        for food in person.allergic:
            with self._reading("allergic", food):
                allergic.append(self.catalogue.allergen(food))
        with self._reading("is"):
            if person.age not in PEOPLE:
                raise BadInputError(f"a person `is` {listed([*PEOPLE], 'or')}, not {person.age!r}")
        kind, *looks = PEOPLE[person.age]
        others = [person.called] if isinstance(person.called, str) else person.called
        looks += (CALLED + each.lower() for each in others)
        known = Thing(kind, "People", ("PERSON",), name=name, allergic=tuple(allergic))
        x = self._add(replace(known, looks=tuple(looks)))
        self._link(x, "INSIDE", room)
        if piece:
            self._set_beside(x, piece)

    def _whereabouts(self, place: str, rooms: dict[str, int]) -> tuple[int, int | None]:
        """The room that some words name, or the room and the piece: "kitchen chair" will do."""
        spelt = self.catalogue.room
        if spelt(place) in rooms:
            return rooms[spelt(place)], None
        wanted = class_name(place).replace("_", "")
        found = [(room, x) for name, room, x in self._named if spelt(name) == spelt(place)] or [
            (room, x)
            for name, room, x in self._named
            for each in (class_name(name), self._things[x].type)
            if wanted in (y.replace("_", "") for y in (each, self._things[room].type + each))
        ]
        if len(set(found)) > 1:
            example = f"{graph().called(self._things[found[0][0]].type)} {place}"
            raise BadInputError(f"{place!r} fits several things; say which, as in {example!r}")
        if not found:
            known = [*self._plan.rooms, *(name for name, _, _ in self._named)]
            raise BadInputError(f"{place!r} is no room or piece of furniture{_hint(place, known)}")
        return found[0]

    def _choose_speaker(self, name: str) -> None:
        people = self._people()
        if name.lower() not in people:
            names = [self._things[x].name for x in people.values()]
            raise BadInputError(f"the speaker {name!r} is not under [people]{_hint(name, names)}")
        person = self._things[people[name.lower()]]
        attributes = tuple(sorted([*person.attributes, SPEAKER]))
        self._things[people[name.lower()]] = replace(person, attributes=attributes)

    def _people(self) -> dict[str, int]:
        return {thing.name.lower(): x for x, thing in self._things.items() if thing.name}

    def _in_room(self, room: int) -> list[int]:
        return [x for x, around in self._links["INSIDE"].items() if room in around]

    def _among(self, things: dict[str, int], name: str, what: str) -> int:
        for spelling in self.catalogue.room(name), class_name(name):
            if spelling in things:
                return things[spelling]
        self._trail.append(name)
        raise BadInputError(f"{name!r} is no {what}{_hint(class_name(name), things)}")

    def _add(self, thing: Thing) -> int:
        x = len(self._things) + 1
        if x > limits.SCENE_NODES:
            raise BadInputError(f"a home may have at most {limits.SCENE_NODES:,} things")
        self._things[x] = thing
        return x

    def _link(self, source: int, relation: str, *targets: int) -> None:
        for target in targets:
            self._links.setdefault(relation, {}).setdefault(source, []).append(target)

    def _set_beside(self, x: int, y: int) -> None:
        self._link(x, "CLOSE", y)
        self._link(y, "CLOSE", x)

    def _converted(self, value: Any, shape: type[T]) -> T:
        try:
            return msgspec.convert(value, shape)
        except msgspec.ValidationError as error:
            fault, _, path = str(error).partition(" - at ")
            self._trail += re.findall(r"\.(\w+)", path)
            if unknown := re.search(r"unknown field `(.*)`", fault):
                self._trail.append(unknown[1])
                fault += _hint(unknown[1], FIELDS, or_list=False)
            elif self._trail:
                fault = f"{self._trail[-1]}: {fault}"
            raise BadInputError(fault) from None

    @contextmanager
    def _reading(self, *names: str) -> Iterator[None]:
        """Tracks the keys being read. An exception leaves them in `_trail`, to find its line by."""
        self._trail += names
        yield
        del self._trail[-len(names) :]

    def _with_line(self, error: BadInputError) -> BadInputError:
        text = re.sub(r"(?m)(^|\s)#[^\n]*", lambda found: found[1], self._text)
        at = 0
        for name in self._trail:
            word = re.escape(name)
            # A name that is a whole key or string is preferred to one that is part of another.
            for pattern in rf"""(["']){word}\1|(?<![\w"' -]) *{word}(?= *[.=\]])""", word:
                if found := re.compile(pattern).search(text, at):
                    at = found.end()
                    break
        return BadInputError(f"line {text.count(chr(10), 0, at) + 1}: {error}")


def _hint(word: str, known: Iterable[str], or_list: bool = True) -> str:
    known = list(known)
    if nearest := get_close_matches(word[:100], known, n=1):
        return f"; is {nearest[0]!r} meant?"
    return f"; there are {', '.join(known[:30])}" if or_list and known else ""


def _as_found_in_a_home(thing: Thing, name: str) -> Thing:
    """A phone is not charging unless it is said to be, and an empty packet is rubbish."""
    attributes, states, kinds = {*thing.attributes}, {*thing.states}, household.kinds_of(thing)
    if "cordless" in kinds and "GRABBABLE" in attributes:
        attributes.add("HAS_PLUG")
        if "PLUGGED_IN" not in name.upper():
            states = states - {"PLUGGED_IN"} | {"PLUGGED_OUT"}
    is_packet = thing.type.split("_")[-1] in commas(vocabulary.links().packets)
    if EMPTY in states and is_packet and "GRABBABLE" in attributes and "kitchenware" not in kinds:
        attributes.add("RUBBISH")
    if (attributes, states) == ({*thing.attributes}, {*thing.states}):
        return thing
    return replace(thing, attributes=tuple(sorted(attributes)), states=tuple(sorted(states)))
