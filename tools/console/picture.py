"""Takes beliefs, and gives each thing as the map draws it."""

import re
import zlib

from msgspec import Struct

from hearth.shared.home.beliefs import HANDS, PEOPLE, SPEAKER, Beliefs
from hearth.shared.home.kinds import graph
from hearth.shared.home.worlds import world

SMALL = {"grabbable", "body_part"}  # attributes of what is not furniture
ROOMY = {"surfaces", "containers"}
VESSELS = {"recipient", "containers"}  # as against packets, whose names say what is in them
STRUCTURE = {"floor", "floors", "walls", "ceiling"}  # categories that a room's outline stands for


class Shown(Struct, frozen=True, omit_defaults=True):
    name: str
    is_room: bool = False
    room: int | None = None
    holder: int | None = None  # what it is on or in, or who holds it
    inside: bool = False  # in its holder, and not on it
    small: bool = False
    roomy: bool = False  # things can be put on or in it
    states: tuple[str, ...] = ()
    contains: tuple[str, ...] = ()  # substances, in words
    covered: tuple[str, ...] = ()
    is_packet: bool = False
    is_person: bool = False
    is_speaker: bool = False
    beside: int | None = None  # the furniture that a person is at
    looks: tuple[str, ...] = ()
    allergic: tuple[str, ...] = ()
    believed: bool = False  # it is out of sight
    sure: int = 100  # the percentage chance that it is where it is drawn


def depict(beliefs: Beliefs) -> dict[int, Shown]:
    return _things(beliefs) if world(beliefs.world).has_kinds else _facts(beliefs)


def _facts(beliefs: Beliefs) -> dict[int, Shown]:
    """A PDDL world has no rooms. Each predicate is drawn as one, with its facts in it."""
    shown = {}
    for predicate, *arguments in sorted(beliefs.facts):
        room = zlib.crc32(f"{predicate}".encode())
        shown[room] = Shown(str(predicate), is_room=True)
        name = f"({' '.join(map(str, [predicate, *arguments]))})"
        shown[zlib.crc32(name.encode())] = Shown(name, room=room)
    return shown


def _things(beliefs: Beliefs) -> dict[int, Shown]:
    """Each thing as it is drawn. A floor or a wall appears only while something covers it."""
    structure = {x for x, thing in beliefs.things.items() if thing.category in STRUCTURE}
    hands = (beliefs.links.get(hand, {}) for hand in HANDS)
    held_by = {x: holder for hand in hands for holder, held in hand.items() for x in held}
    visible = beliefs.things if beliefs.visible is None else set(beliefs.visible)
    shown = {}
    for x, thing in beliefs.things.items():
        if x in structure and not thing.covered:
            continue
        is_seat = "sittable" in thing.attributes  # drawn in its room, not on the rug under it
        holders = (y for y in beliefs.holders(x) if y not in structure and not is_seat)
        holder = held_by.get(x, next(holders, None))
        is_person = thing.category == PEOPLE
        neighbours = (y for y in beliefs.targets("close", x) if y not in structure)
        shown[x] = Shown(
            name="Hearth"
            if x == beliefs.agent
            else thing.name or thing.label or _called(thing.type),
            is_room=beliefs.is_room(x),
            room=beliefs.room_of(x),
            holder=holder,
            inside=holder in beliefs.targets("inside", x),
            small=not (is_seat or is_person or SMALL.isdisjoint(thing.attributes)),
            roomy=not (x in structure or ROOMY.isdisjoint(thing.attributes)),
            states=thing.states,
            contains=tuple(map(_called, thing.contains)),
            covered=tuple(map(_called, thing.covered)),
            is_packet=bool(thing.contains) and VESSELS.isdisjoint(thing.attributes),
            is_person=is_person,
            is_speaker=SPEAKER in thing.attributes,
            beside=next(neighbours, None) if is_person else None,
            looks=thing.looks,
            allergic=tuple(map(_called, thing.allergic)),
            believed=x not in visible,
            sure=int(100 * beliefs.chance(x)),
        )
    return shown


def _called(name: str) -> str:
    return re.sub(" +", " ", graph().called(name))
