"""Translates between a robot's reports and Hearth's things.

What one call of `observe` or `map` gave goes in, and a checked `Frame` comes out. `described`
goes the other way, from a scene to what a robot would report of it.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from hearth.services.simulator import robot_interface as api
from hearth.services.simulator.catalogue import Catalogue, at_rest, checked
from hearth.services.simulator.world import WorldError
from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.home.beliefs import Thing
from hearth.shared.home.kinds import class_name, graph
from hearth.shared.home.scene import HANDS, ROOMS, SPEAKER, Scene

PEOPLE = "People"
ON, INSIDE, HELD = "ON", "INSIDE", HANDS[0]


class Place(NamedTuple):
    relation: str
    support: str  # a name; empty for the robot


IN_THE_GRIPPER = Place(HELD, "")


class Detection(Struct, frozen=True):
    name: str  # empty if it has none of its own
    thing: Thing
    place: Place | None  # None if the report doesn't say
    confidence: float | None = None
    unsensed: tuple[str, ...] = ()  # of `contains`, `covered` and `holds`, those not reported
    beside: tuple[str, ...] = ()
    between: tuple[str, ...] = ()


class Frame(Struct, frozen=True):
    rooms: dict[str, Thing]
    doors: dict[str, dict[str, float]]  # for each room, the cost of going to each neighbour
    detections: list[Detection]
    held: list[tuple[str, Place]]  # each name or kind that a person is said to hold
    robot: api.Robot | None


def read_frame(reports: Iterable[object], catalogue: Catalogue, rooms: Collection[str]) -> Frame:
    """Check one report, given the `rooms` already known. A wrong one raises `WorldError`."""
    parts, robots = [], []
    for each in reports:
        if isinstance(each, api.Robot):
            holds = None if each.holds is None else list(_words(each.holds, "the robot's `holds`"))
            robots.append(api.Robot(each.room, holds, each.battery))
        elif isinstance(each, api.Room | api.Thing | api.Person):
            parts.append(each)
        else:
            raise WorldError(f"{each!r:.60} is not a Room, a Thing, a Person or a Robot")
        if len(parts) + len(robots) > limits.SCENE_NODES:
            raise WorldError(f"there are more than {limits.SCENE_NODES:,} things")
    if robots[1:]:
        raise WorldError(f"there must be one Robot, and there are {len(robots)}")
    for name, count in Counter(each.name for each in parts if each.name).items():
        if count > 1:
            raise WorldError(f"{count} things have the name {name!r}")
    own = [each for each in parts if isinstance(each, api.Room)]
    robot = robots[0] if robots else None
    reader = _Reader(catalogue, {*rooms, *(each.name for each in own)}, parts, robot)
    return Frame(
        {each.name: reader.room(each) for each in own},
        {each.name: _doors(each) for each in own},
        list(reader.detections()),
        reader.held,
        robot,
    )


class _Reader:
    def __init__(
        self,
        catalogue: Catalogue,
        rooms: set[str],
        parts: list[api.Room | api.Thing | api.Person],
        robot: api.Robot | None,
    ) -> None:
        self._catalogue, self._rooms, self._parts = catalogue, rooms, parts
        self.held = [
            (name, Place(HELD, each.name or "person"))
            for each in parts
            if isinstance(each, api.Person)
            for name in _words(each.holds or (), f"what {each.name!r} holds")
        ]
        self._holders = dict(self.held) | dict.fromkeys(
            (robot and robot.holds) or (), IN_THE_GRIPPER
        )

    def room(self, room: api.Room) -> Thing:
        if not isinstance(room.name, str) or not class_name(room.kind or room.name):
            raise WorldError(f"{room.name!r} is no name for a room")
        return Thing(self._catalogue.room(room.kind or room.name), ROOMS)

    def detections(self) -> Iterator[Detection]:
        for each in self._parts:
            try:
                if isinstance(each, api.Thing):
                    yield self._thing(each)
                elif isinstance(each, api.Person):
                    yield self._person(each)
            except (BadInputError, TypeError, AttributeError) as error:
                raise WorldError(f"{each!r:.80} can't be read: {error}") from None

    def _thing(self, each: api.Thing) -> Detection:
        between = _words(each.between, "`between`")
        if len(set(between)) not in (0, 2):
            raise BadInputError("a door is between two rooms")
        place = self._holders.get(each.name)
        if not place and (support := each.on or each.inside or next(iter(between), None)):
            place = Place(ON if each.on else INSIDE, *_words([support], "its place"))
        is_small = not (place and place.relation == INSIDE and place.support in self._rooms)
        thing = self._catalogue.thing(each.kind or each.name, is_small)
        properties = thing.attributes if each.can is None else checked(each.can)
        adjectives = set(thing.states) - set(at_rest(thing.attributes, []))
        substances = {
            key: tuple(sorted(map(self._catalogue.substance, _words(names, f"`{key}`"))))
            for key, names in (("contains", each.contains), ("covered", each.covered))
            if names is not None
        }
        states = at_rest(properties, [*adjectives, *_words(each.states, "`states`")])
        thing = replace(thing, attributes=properties, states=states, **substances)
        unsensed = tuple(key for key in ("contains", "covered") if key not in substances)
        beside = _words(each.beside, "`beside`")
        return Detection(each.name, thing, place, _confidence(each), unsensed, beside, between)

    def _person(self, each: api.Person) -> Detection:
        name, room = _words([each.name, each.room], "a name and a room")
        allergic = tuple(map(self._catalogue.allergen, _words(each.allergic, "`allergic`")))
        kind, looks = "child" if each.child else "person", _words(each.looks, "`looks`")
        attributes = ("PERSON", SPEAKER) if each.speaks else ("PERSON",)
        thing = Thing(kind, PEOPLE, attributes, name=name, looks=looks, allergic=allergic)
        unsensed, beside = ("holds",) * (each.holds is None), _words(each.beside, "`beside`")
        return Detection(name, thing, Place(INSIDE, room), _confidence(each), unsensed, beside)


def _words(words: Any, what: str) -> tuple[str, ...]:
    """A report's field as a tuple of words. A single string counts as one word."""
    found = tuple(words) if isinstance(words, Iterable) and not isinstance(words, str) else (words,)
    if not all(isinstance(word, str) for word in found):
        raise WorldError(f"{what} must be given in strings, not as {words!r:.60}")
    return tuple(sorted(found)) if isinstance(words, set | frozenset) else found


def _confidence(each: api.Thing | api.Person) -> float | None:
    if each.confidence is not None and not 0 <= each.confidence <= 1:
        raise BadInputError(f"a confidence is from 0 to 1, not {each.confidence}")
    return None if each.confidence is None else float(each.confidence)


def _doors(room: api.Room) -> dict[str, float]:
    names = _words(room.doors, f"the doors of {room.name!r}")
    costs = room.doors if isinstance(room.doors, Mapping) else dict.fromkeys(names, 1.0)
    if not all(isinstance(cost, int | float) and 0 < cost < math.inf for cost in costs.values()):
        raise WorldError(f"each door of {room.name!r} needs a cost that is a number above 0")
    return {name: float(cost) for name, cost in costs.items()}


def described(scene: Scene) -> tuple[list[api.Room], dict[str, api.Thing | api.Person], api.Robot]:
    """A scene as `observe` would give it. Things that would share a name get their ids added."""
    called = {x: thing.name or graph().called(thing.type) for x, thing in scene.things.items()}
    counts, rooms = Counter(called.values()), scene.rooms()
    names = {x: name if counts[name] == 1 else f"{name} {x}" for x, name in called.items()}

    def named(x: int, *relations: str) -> list[str]:
        return [names[y] for y in scene.targets(x, *relations) if y != scene.agent]

    def report(x: int, thing: Thing) -> api.Thing | api.Person:
        # The innermost container is the one that is itself inside the most.
        outer = sorted(scene.targets(x, INSIDE), key=lambda y: -len(scene.targets(y, INSIDE)))
        beside = named(x, "CLOSE") if "GRABBABLE" not in thing.attributes else []
        if thing.category == PEOPLE:
            person = api.Person(names[x], names[outer[-1]], named(x, *HANDS), beside=beside)
            person.looks, person.allergic = thing.looks, thing.allergic
            person.child = "child" in graph().lineage(thing.type)
            person.speaks = SPEAKER in thing.attributes
            return person
        on = next(iter(named(x, ON)), None)
        inside = None if on or not outer else names[outer[0]]
        states, can = {state.lower() for state in thing.states}, " ".join(thing.attributes)
        found = api.Thing(names[x], thing.type, on, inside, states, can.lower(), beside=beside)
        found.contains, found.covered = list(thing.contains) or None, list(thing.covered) or None
        found.between = sides if len(sides := named(x, "BETWEEN")) == 2 else ()
        return found

    others = {x: thing for x, thing in scene.things.items() if x not in rooms and x != scene.agent}
    [room, *_] = (names[y] for y in scene.targets(scene.agent, INSIDE) if y in rooms)
    return (
        [api.Room(names[x], scene.things[x].type) for x in sorted(rooms)],
        {names[x]: report(x, thing) for x, thing in others.items()},
        api.Robot(room, named(scene.agent, *HANDS)),
    )
