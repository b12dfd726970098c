"""Beliefs in, and the one support of each thing out.

A graph may tie a thing to several others: an apple is on a plate, inside a fridge and inside a
kitchen. Its support is the innermost of these.
"""

from collections.abc import Iterable
from functools import partial
from typing import TypeAlias

from hearth.shared.home.beliefs import HANDS, PEOPLE, ROOM, Beliefs

STANDS = "stands"  # in a room, on nothing

# A fact's predicate and the other thing in it: `on`, `inside`, `holds` or `stands`.
Support: TypeAlias = tuple[str, int]


def supports(beliefs: Beliefs) -> dict[int, Support]:
    """Each thing's support. They form no cycle."""
    things, links = beliefs.things, beliefs.links
    rooms = {x for x, thing in things.items() if thing.category == ROOM}
    on, inside = links.get("on", {}), links.get("inside", {})
    found: dict[int, Support] = {}

    def depth(boxes: set[int], tie: Support) -> tuple[int, bool, int, bool]:
        """Ranks supports, the innermost highest: a cupboard outranks the floor under it."""
        y, outer = tie[1], inside.get(tie[1], ())
        is_small = "grabbable" in things[y].attributes
        is_boxed = not boxes.isdisjoint(outer)  # as is the bread under the ham in a lunch box
        return len(boxes & {y, *outer}), is_boxed, len(outer) + len(on.get(y, ())), is_small

    def leads_to(x: int, y: int) -> bool:
        while y != x and y in found:
            y = found[y][1]
        return y == x

    for hand in HANDS:
        for holder, held in links.get(hand, {}).items():
            for x in held:
                if x in things and holder in things and not leads_to(x, holder):
                    found[x] = "holds", holder
    for x in things:
        if x in found or x in rooms:
            continue
        outer = inside.get(x, ())
        ties = [("inside", y) for y in outer if y not in rooms and y in things]
        ties += (("on", y) for y in on.get(x, ()) if y not in rooms and y in things)
        if ties[1:]:
            boxes = {y for relation, y in ties if relation == "inside"}
            ties.sort(key=partial(depth, boxes), reverse=True)
        ties = [] if x == beliefs.agent else [tie for tie in ties if not leads_to(x, tie[1])]
        if ties:
            found[x] = ties[0]
        elif (room := next((y for y in outer if y in rooms), beliefs.room_of(x))) is not None:
            found[x] = STANDS, room
    return found


def borne_by(bearers: Iterable[int], beliefs: Beliefs) -> set[int]:
    """All that some movable things or people bear, through any stack."""
    moving = {x for x in bearers if x in beliefs.things and not _is_fixed(x, beliefs)}
    below = {x: y for x, (_, y) in supports(beliefs).items()}
    load: set[int] = set()
    while added := {x for x, y in below.items() if y in moving or y in load} - load:
        load |= added
    return load


def _is_fixed(x: int, beliefs: Beliefs) -> bool:
    thing = beliefs.things[x]
    return not ("grabbable" in thing.attributes or thing.category == PEOPLE or x == beliefs.agent)
