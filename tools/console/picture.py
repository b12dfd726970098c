"""Beliefs as the map draws them."""

import zlib

from msgspec import Struct

from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.kinds import graph

SMALL = {"grabbable", "body_part"}  # attributes of what is not furniture
ROOMY = {"surfaces", "containers"}
STRUCTURE = {"floor", "floors", "walls", "ceiling"}  # categories that a room's outline stands for


class Shown(Struct, frozen=True, omit_defaults=True):
    name: str
    is_room: bool = False
    room: int | None = None
    holder: int | None = None
    inside: bool = False  # in its holder, not on it
    small: bool = False
    roomy: bool = False  # things can be put on or in it
    states: tuple[str, ...] = ()
    believed: bool = False  # out of sight


def depict(beliefs: Beliefs) -> dict[int, Shown]:
    return _facts(beliefs) if beliefs.pddl else _things(beliefs)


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
    called, held = graph().called, beliefs.held()
    things = {x: thing for x, thing in beliefs.things.items() if thing.category not in STRUCTURE}
    visible = things if beliefs.visible is None else set(beliefs.visible)
    shown = {}
    for x, thing in things.items():
        is_seat = "sittable" in thing.attributes  # drawn in its room, not on the rug under it
        holders = (y for y in beliefs.holders(x) if y in things and not is_seat)
        holder = beliefs.agent if x in held else next(holders, None)
        shown[x] = Shown(
            name="Hearth" if x == beliefs.agent else thing.label or called(thing.type),
            is_room=beliefs.is_room(x),
            room=beliefs.room_of(x),
            holder=holder,
            inside=holder in beliefs.targets("inside", x),
            small=not (is_seat or SMALL.isdisjoint(thing.attributes)),
            roomy=not ROOMY.isdisjoint(thing.attributes),
            states=thing.states,
            believed=x not in visible,
        )
    return shown
