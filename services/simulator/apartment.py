"""A home's description in, and its scene out. config/apartment.toml explains the format."""

import tomllib

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hearth.services.simulator.catalogue import Catalogue, built_in, class_name
from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.home.beliefs import Links, Thing
from hearth.shared.home.scene import CHARACTER, ROOMS, Scene
from hearth.shared.text import decode

AGENT = 1
LARGEST = 2**20  # bytes


class Piece(Struct, forbid_unknown_fields=True):
    on: list["str | dict[str, Piece]"] = []
    inside: list["str | dict[str, Piece]"] = []
    close: list[str] = []
    facing: list[str] = []


class Description(Struct, forbid_unknown_fields=True):
    rooms: dict[str, dict[str, Piece]]
    start: str = ""
    doors: list[tuple[str, str]] = []
    classes: dict[str, dict[str, str]] = {}
    kinds: dict[str, str] = {}


def apartment() -> Scene:
    return _Builder(Catalogue()).build(msgspec.convert(built_in(), Description))


def read_description(content: bytes) -> tuple[Scene, Catalogue]:
    if len(content) > LARGEST:
        raise BadInputError(f"a home's description may have at most {LARGEST:,} bytes")
    text = decode(content, "a home's description")
    try:
        plan = msgspec.convert(tomllib.loads(text), Description)
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"the home's description can't be read: {error}") from None
    catalogue = Catalogue(plan.classes, plan.kinds)
    return _Builder(catalogue).build(plan), catalogue


class _Builder:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.things = {AGENT: Thing(CHARACTER, "Characters")}
        self.links: Links = {}

    def build(self, plan: Description) -> Scene:
        rooms = {
            self._class(name): self._add(Thing(self._class(name), ROOMS)) for name in plan.rooms
        }
        if len(rooms) != len(plan.rooms) or not all(rooms) or not rooms:
            raise BadInputError("a home needs rooms, each with a name of its own")
        start = plan.start or next(iter(rooms))
        self._link(AGENT, "INSIDE", self._among(rooms, start, "room"))
        for names in plan.doors:
            sides = [self._among(rooms, name, "room") for name in names]
            self._link(self._place("open door", sides[0]), "BETWEEN", *sides)
        for room, furniture in zip(rooms.values(), plan.rooms.values(), strict=True):
            self._furnish(room, furniture)
        return Scene(AGENT, self.things, self.links)

    def _furnish(self, room: int, furniture: dict[str, Piece]) -> None:
        pieces = {name: self._place(name, room) for name in furniture}
        for name, details in furniture.items():
            self._fill(pieces[name], details, room)
        here = {self.things[x].type: x for x, ys in self.links["INSIDE"].items() if room in ys}
        here |= {
            self._class(name): x for name, x in pieces.items() if self._class(name) not in here
        }
        what = f"thing in the {self.things[room].type}"
        for name, details in furniture.items():
            self._link(
                pieces[name], "FACING", *(self._among(here, y, what) for y in details.facing)
            )
            for neighbour in details.close:
                self._link(pieces[name], "CLOSE", self._among(here, neighbour, what))
                self._link(self._among(here, neighbour, what), "CLOSE", pieces[name])

    def _fill(self, holder: int, details: Piece, room: int) -> None:
        for relation, entries in ("ON", details.on), ("INSIDE", details.inside):
            for entry in entries:
                for name, load in ({entry: Piece()} if isinstance(entry, str) else entry).items():
                    x = self._place(name, room, small=True)
                    self._link(x, relation, holder)
                    self._fill(x, load, room)
        thing = self.things[holder]
        if details.inside and "CONTAINERS" not in thing.attributes:
            attributes = tuple(sorted([*thing.attributes, "CONTAINERS"]))
            self.things[holder] = replace(thing, attributes=attributes)

    def _place(self, description: str, room: int, small: bool = False) -> int:
        x = self._add(self.catalogue.thing(description, small))
        self._link(x, "INSIDE", room)
        return x

    def _class(self, name: str) -> str:
        return self.catalogue.known(name) or class_name(name)

    def _among(self, things: dict[str, int], name: str, what: str) -> int:
        if self._class(name) not in things:
            raise BadInputError(f"{name!r} is no {what}; there are {', '.join(things)}")
        return things[self._class(name)]

    def _add(self, thing: Thing) -> int:
        x = len(self.things) + 1
        if x > limits.SCENE_NODES:
            raise BadInputError(f"a home may have at most {limits.SCENE_NODES:,} things")
        self.things[x] = thing
        return x

    def _link(self, source: int, relation: str, *targets: int) -> None:
        for target in targets:
            self.links.setdefault(relation, {}).setdefault(source, []).append(target)
