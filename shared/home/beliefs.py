"""The agent's beliefs about its world: its things, their links, and what has been seen."""

from collections import OrderedDict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import msgspec
from msgspec import Raw, Struct

from hearth.shared.planning.model.domains import DID

ROOM = "rooms"  # the category of a room
PEOPLE = "people"  # and of a person
SPEAKER, ME = "speaker", "me"  # the attribute of the person who speaks, and the word for them
HANDS = ("holds_rh", "holds_lh")
STOPPED = "stopped"  # the state of a character that has broken down
KEPT_TASKS = 8  # whose beliefs a stage keeps decoded
SURE = 0.95  # the least chance of a thing's place for which a task may be called done

# Relation, then source, then targets: links["on"][328] == [231].
Links = dict[str, dict[int, list[int]]]
# A predicate and its arguments: ("on", 328, 231), ("state", 265, "off").
Fact = tuple[str | int, ...]


class Thing(Struct, array_like=True, frozen=True, gc=False, omit_defaults=True, cache_hash=True):
    type: str
    category: str = ""
    attributes: tuple[str, ...] = ()
    states: tuple[str, ...] = ()
    label: str = ""  # the world's own name for it, where that is not its type
    contains: tuple[str, ...] = ()  # substances
    covered: tuple[str, ...] = ()
    name: str = ""  # a person's
    looks: tuple[str, ...] = ()  # what tells it apart, such as `red` or `waving`
    size: float | None = None
    weight: float | None = None
    allergic: tuple[str, ...] = ()  # the kinds that a person can't have

    def is_called(self, word: int | str) -> bool:
        """Whether a word, in lower case, is this person's name, or is `me` and they speak."""
        return word == self.name.lower() or (word == ME and SPEAKER in self.attributes)


@lru_cache(maxsize=8192)
def in_lower_case(thing: Thing) -> Thing:
    """A thing of a scene, as beliefs spell it."""
    return msgspec.structs.replace(
        thing,
        type=thing.type.lower(),
        category=thing.category.lower(),
        attributes=tuple(attribute.lower() for attribute in thing.attributes),
        states=tuple(state.lower() for state in thing.states),
        label="" if thing.type.islower() else thing.type.lower().replace(" ", "_"),
    )


class Passage(NamedTuple):
    """A way between two rooms, by the floor plan."""

    one: int
    other: int
    cost: float = 1.0


class Uncertainty(Struct, omit_defaults=True):
    """How far an observation can be trusted, from senses that may be wrong."""

    miss: float = 0.0  # the chance that it has overlooked a thing in view
    near_sighted: bool = False  # small things are seen only at the furniture that bears them
    chances: dict[int, float] = {}  # of each thing that is not surely where it is said to be
    imagined: list[int] = []  # things of earlier observations that were never there


class Beliefs(Struct, omit_defaults=True):
    """What the agent believes of its world. All names but labels are in lower case."""

    world: str  # the name of its description in kb/worlds
    agent: int
    things: dict[int, Thing]
    links: Links
    visible: list[int] | None = None  # None where everything is in sight
    searched: list[int] = []  # rooms and containers whose contents have been seen
    unseen: dict[int, str] = {}  # the class of each id that is known of, but not where it is
    phase: str = "searching"
    quirks: list[str] = []  # observed ways in which this world differs, such as an older grammar
    remembered: dict[int, float] = {}  # things not seen in this task, and when each last was
    last_seen: dict[str, str] = {}  # for each class, that of the place where memory last saw it
    pddl: tuple[tuple[str, str], ...] = ()  # the name and text of a PDDL world's domain and problem
    facts: list[Fact] = []  # all that is true in that world, by names
    team: list[int] = []  # the characters that Hearth commands, if several; the first is the agent
    numbering: str = ""  # names the home's ids: within one numbering, an id means one thing
    real_time: bool = False  # the world is not simulated, so its clock can't jump ahead
    passages: list[Passage] = []  # with none, every room is taken to open into every other
    lacks: list[str] = []  # the actions that this world's robot doesn't have
    # The rest are for senses that may be wrong, or that see only a part of the home.
    chances: dict[int, float] = {}  # of each thing that is not surely at its place
    glimpsed: dict[int, float] = {}  # places looked into, and the chance of a miss there
    lost_people: dict[int, Thing] = {}  # known people who were not found where they were expected
    restarts: int = 0  # how often the search has begun again, because something had gone
    near_sighted: bool = False  # as in `Uncertainty`
    visited: dict[int, float] = {}  # each room that this task has been in, and when it last was

    def chance(self, x: int) -> float:
        """How sure the agent is that a thing is at its place."""
        return self.chances.get(x, 1.0)

    def seen_at(self, x: int) -> float | None:
        """When a thing that is out of sight was last seen. None if only a map tells of it."""
        room = self.room_of(x)
        return self.remembered.get(x, None if room is None else self.visited.get(room)) or None

    def lasting_facts(self) -> set[Fact]:
        """A PDDL world's facts without `did`, which only notes the step that was last taken."""
        return {fact for fact in self.facts if fact[0] != DID}

    def looked_into(self) -> set[int]:
        return {*self.searched, *self.glimpsed}

    def still_has(self, x: int, kind: str, numbering: str) -> bool:
        """Whether an id that was stored, with its class and numbering, still means that thing.

        A thing that is out of sight may still be there. Records of earlier releases have no
        numbering, nor has the copy of a home that a plan is checked in, so there only the class
        can be checked.
        """
        if self.numbering and numbering not in ("", self.numbering):
            return False
        if x in self.things:
            return self.things[x].type == kind
        return self.visible is not None and self.unseen.get(x, kind) == kind

    def targets(self, relation: str, source: int) -> Sequence[int]:
        return self.links.get(relation, {}).get(source, ())

    def sources(self, relation: str, target: int) -> list[int]:
        return [x for x, targets in self.links.get(relation, {}).items() if target in targets]

    def held(self) -> list[int]:
        return [x for hand in HANDS for x in self.targets(hand, self.agent)]

    def members(self) -> list[int]:
        return self.team or [self.agent]

    def carried(self) -> list[int]:
        """What any member of the team holds."""
        return [
            x for member in self.members() for hand in HANDS for x in self.targets(hand, member)
        ]

    def stopped(self) -> list[int]:
        """The positions in the team of the members that have broken down."""
        members = enumerate(map(self.things.get, self.members()))
        return [actor for actor, member in members if member and STOPPED in member.states]

    def is_room(self, x: int) -> bool:
        return self.things[x].category == ROOM

    def holders(self, x: int) -> Iterator[int]:
        """What a thing lies on or in, other than rooms."""
        yield from (y for y in self.targets("inside", x) if not self.is_room(y))
        yield from (y for y in self.targets("on", x) if not self.is_room(y))

    def room_of(self, x: int) -> int | None:
        """The room that a thing is in: its own, or its one container's."""
        if x not in self.things:  # as the agent of a PDDL world is not
            return None
        passed = set()
        while x not in passed and not self.is_room(x):
            passed.add(x)
            outer = self.targets("inside", x)
            if len(outer) != 1:
                return next(filter(self.is_room, outer), None)
            x = outer[0]
        return x if self.is_room(x) else None

    def rooms(self) -> dict[int, int | None]:
        """The room of every thing. Most are linked to one directly, so they need no search."""
        rooms = {x for x, thing in self.things.items() if thing.category == ROOM}
        outer = self.links.get("inside", {}).items()
        direct = {x: ys[0] for x, ys in outer if ys and ys[0] in rooms and x not in rooms}
        return {x: direct[x] if x in direct else self.room_of(x) for x in self.things}

    def fixture_of(self, x: int) -> int | None:
        """The fixed thing that bears a thing, or else its room. A fixed thing is its own."""
        passed = set()
        while "grabbable" in self.things[x].attributes and x not in passed:
            passed.add(x)
            holder = next(self.holders(x), None)
            if holder is None:
                return self.room_of(x)
            x = holder
        return x

    def drop(self, gone: Collection[int]) -> None:
        """Remove some things, and every link to them. People are still known of."""
        lost = (x for x in gone if x in self.things and self.things[x].category == PEOPLE)
        self.lost_people = self.lost_people | {x: self.things[x] for x in lost}
        self.things = {x: thing for x, thing in self.things.items() if x not in gone}
        self.remembered = {x: at for x, at in self.remembered.items() if x not in gone}
        self.chances = {x: chance for x, chance in self.chances.items() if x not in gone}
        self.links = {
            relation: {x: [y for y in ys if y not in gone] for x, ys in to.items() if x not in gone}
            for relation, to in self.links.items()
        }

    def pack(self) -> Raw:
        """Beliefs travel packed, so a stage that only passes them on never decodes them."""
        return Raw(msgspec.msgpack.encode(self))


class Survey(Struct):
    """What one task saw of the lasting home."""

    beliefs: Beliefs  # as the task left it
    fetched: dict[int, int] = {}  # where the agent found each thing that it took


class _WithPackedThings(Beliefs):
    things: dict[int, Raw]  # type: ignore[assignment]


_unpack_all_but_things = msgspec.msgpack.Decoder(_WithPackedThings).decode
_unpack_thing = lru_cache(maxsize=2048)(msgspec.msgpack.Decoder(Thing).decode)


def unpack(packed: Raw | bytes) -> Beliefs:
    """Decodes beliefs. Things are interned, since few change between two messages."""
    fields = msgspec.structs.asdict(_unpack_all_but_things(packed))
    things = fields["things"]
    fields["things"] = dict(
        zip(things, map(_unpack_thing, map(bytes, things.values())), strict=True)
    )
    return Beliefs(**fields)


class BeliefsCache:
    """A cache of a few tasks' decoded beliefs, since they come back in the task's next message."""

    def __init__(self) -> None:
        self._by_task: OrderedDict[str, tuple[bytes, Beliefs]] = OrderedDict()

    def keep(self, task: str, packed: Raw, beliefs: Beliefs) -> None:
        """Caches a task's beliefs. The caller must not change them after this."""
        self._by_task[task] = bytes(packed), beliefs
        if len(self._by_task) > KEPT_TASKS:
            self._by_task.popitem(last=False)

    def take(self, task: str, packed: Raw) -> Beliefs:
        """The same as `unpack`, and at no cost if these are the beliefs that were kept."""
        kept = self._by_task.pop(task, None)
        return kept[1] if kept and kept[0] == bytes(packed) else unpack(packed)
