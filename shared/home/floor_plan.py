"""The map of a home: beliefs in, and the facts about its doors and the cheapest routes out.

A door that is a thing may be shut. A passage of the floor plan is always open, unless the robot has
found it blocked.
"""

import heapq
from collections.abc import Callable, Collection
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.house_rules import INSTANCE
from hearth.shared.home.worlds import Names
from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.model.domains import Constraint
from hearth.shared.planning.model.formulas import AGENT, EQUAL, IS, Atom, Term, signed_atoms
from hearth.shared.planning.model.models import Model, by_predicate
from hearth.shared.planning.model.plans import Conflict, Rule
from hearth.shared.planning.pddl.domains import read_domain

WALK = "walk"
BLOCKED = "blocked"  # ("blocked", room, other): the robot could not get from the one to the other
BARRED, OFF_LIMITS = "barred", "off-limits"
OF_THE_MAP = "between", BARRED, OFF_LIMITS
IN_A_ROOM = "room", "stands", "in"  # the predicates that say where the agent is


class Way(NamedTuple):
    """One direction through a door or a passage."""

    start: int
    end: int
    door: Term  # a thing, or else a word
    cost: float


class Route(NamedTuple):
    cost: float
    rooms: list[int]  # that it enters, in order


def ways(beliefs: Beliefs) -> list[Way]:
    costs = {(one, other): cost for one, other, cost in beliefs.passages}
    doors: list[tuple[Term, int, int]] = [
        (door, min(rooms), max(rooms))
        for door, rooms in beliefs.links.get("between", {}).items()
        if len(rooms) == 2
    ]
    open_ways = costs.keys() - {each[1:] for each in doors}
    doors += ((f"passage {one} {other}", one, other) for one, other in sorted(open_ways))
    return [
        Way(start, end, door, costs.get((one, other), 1.0))
        for door, one, other in doors
        for start, end in ((one, other), (other, one))
    ]


def routes(
    start: int, beliefs: Beliefs, is_usable: Callable[[Way], bool] = lambda _: True
) -> dict[int, Route]:
    """The cheapest route to each room that has one (Dijkstra)."""
    usable = [way for way in ways(beliefs) if is_usable(way)]
    found: dict[int, Route] = {}
    frontier: list[tuple[float, list[int], int]] = [(0.0, [], start)]
    while frontier:
        cost, rooms, room = heapq.heappop(frontier)
        if room not in found:
            found[room] = Route(cost, rooms)
            for way in (each for each in usable if each.start == room):
                heapq.heappush(frontier, (cost + way.cost, [*rooms, way.end], way.end))
    return found


def with_floor_plan(model: Model, beliefs: Beliefs) -> Model:
    """Add the passages to a situation, and say which rooms the agent can't get into."""
    if BARRED not in read_domain(model.domain).arities:
        return model
    barred = _barred(model, beliefs)
    facts: list[Atom] = [*model.facts.get("between", ())]
    facts += (("between", way.door, way.end) for way in ways(beliefs) if isinstance(way.door, str))
    facts += ((BARRED, room) for room in barred)
    if cut_off := _obstacles(barred, model, beliefs):
        things = beliefs.things.keys() - beliefs.links.get("between", {}).keys()  # not doors
        facts += ((OFF_LIMITS, x) for x in sorted(things) if beliefs.room_of(x) in cut_off)
    model.facts = _without_the_map(model) | by_predicate(dict.fromkeys(facts))
    return model


def obstacle(choices: Collection[int], model: Model, beliefs: Beliefs) -> Conflict | None:
    """Why the agent can get to none of these things or rooms, if that is so."""
    cut_off = {fact[1] for fact in model.facts.get(OFF_LIMITS, ())}
    rooms = [room for x in choices if x in cut_off and (room := beliefs.room_of(x)) is not None]
    if not rooms or len(rooms) < len(choices):
        return None
    barred, names = _barred(model, beliefs), Names(beliefs)
    start, end = _obstacles(barred, model, beliefs)[rooms[0]]
    if end not in barred:
        fact = f"the way from {names[start]} to {names[end]} is blocked"
        return Conflict(f"{fact}, and no other leads to {names[rooms[0]]}", facts=[fact])
    first = next(iter(choices))
    where = "" if first == end else f"{names[first]} is {'in' if end in rooms else 'beyond'} "
    reason = f"{where}{names[end]}{'' if where else ' is barred'}: a house rule says"
    return Conflict(f"{reason} {barred[end].cited}", rules=[barred[end]], is_by_rule=True)


def rules_of_place(model: Model) -> list[Constraint]:
    """The rules that speak of the room that the agent is in."""
    return [*filter(_is_of_place, (*read_domain(model.domain).rules, *model.rules))]


@lru_cache(maxsize=4096)
def _is_of_place(rule: Constraint) -> bool:
    return any(_is_place(atom) for atom, _ in signed_atoms(rule.condition))


def _barred(model: Model, beliefs: Beliefs) -> dict[int, Rule]:
    """The rooms that a rule always forbids the agent to enter, each with that rule."""

    def is_fixed(atom: Atom) -> bool:
        return _is_place(atom) or atom[0] in (IS, EQUAL) or str(atom[0]).startswith(INSTANCE)

    bans = {
        each.rule
        for each in rules_of_place(model)
        if all(is_fixed(atom) for atom, _ in signed_atoms(each.condition))
    }
    if not bans:
        return {}
    replay = Replay(replace(model, facts=_without_the_map(model)))
    rooms = filter(beliefs.is_room, beliefs.things)
    return {x: rule for x in rooms for rule in replay.broken((WALK, x)) if rule in bans}


def _obstacles(
    barred: Collection[int], model: Model, beliefs: Beliefs
) -> dict[int, tuple[int, int]]:
    """For each unreachable room, the first impassable door on the shortest route to it."""
    blocked, here = model.facts.get(BLOCKED, ()), beliefs.room_of(beliefs.agent)
    if here is None or not (barred or blocked):
        return {}

    def is_passable(start: int, end: int) -> bool:
        return end not in barred and (BLOCKED, start, end) not in blocked

    reached = routes(here, beliefs, lambda way: is_passable(way.start, way.end))
    found = {
        room: next(door for door in pairwise([here, *route.rooms]) if not is_passable(*door))
        for room, route in routes(here, beliefs).items()
        if room not in reached
    }
    return found | {room: (here, room) for room in barred}


def _without_the_map(model: Model) -> dict[str, list[Atom]]:
    return {name: rows for name, rows in model.facts.items() if name not in OF_THE_MAP}


def _is_place(atom: Atom) -> bool:
    return atom[0] in IN_A_ROOM and atom[1] == AGENT
