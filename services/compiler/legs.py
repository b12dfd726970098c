"""Splits a stage into legs, since the cost of solving grows steeply with the things in play."""

from itertools import chain

from hearth.services.compiler.demands import Demand
from hearth.services.compiler.home import PLACING, Home

AT_ONCE = 2  # moves in a leg: one for each hand
ERRANDS = 3  # other things to see to in a leg
DEEDS = 5


def split(demands: list[Demand], home: Home) -> list[list[Demand]]:
    """Clearing comes first, then moves, states, deeds, and last how the agent is to stand."""
    moved = {x for d in demands if _is_move(d, home) and not d.met for x in d.movers[:1]}
    deeds = [d for d in demands if d.literal.name == "did"]
    pose = [d for d in demands if home.agent in d.movers and d not in deeds]
    # Picking a thing up unloads it, so what is on it already must be put there again.
    rest = [d for d in demands if d not in deeds + pose and (not d.met or moved & set(d.places))]
    moves = [d for d in rest if _is_move(d, home)]
    legs = _pair(moves, home)
    loose: list[Demand] = []
    for demand in rest:
        if demand not in moves:
            hosts = [leg for leg in legs if any(set(d.picks) & set(demand.picks) for d in leg)]
            if hosts and demand.literal.words == ("on",) and hosts[-1] is not legs[-1]:
                hosts = []  # a stove is lit once the pan on it is full
            (hosts[-1] if hosts else loose).append(demand)
    loose.sort(key=lambda d: [home.room(x) or 0 for x in d.movers[:1]])
    by_thing: dict[tuple[int, ...], list[Demand]] = {}
    for demand in loose:
        by_thing.setdefault(tuple(demand.movers[:1]), []).append(demand)
    groups = list(by_thing.values())
    legs += [list(chain(*groups[i : i + ERRANDS])) for i in range(0, len(groups), ERRANDS)]
    doing = [deeds[i : i + DEEDS] for i in range(0, len(deeds), DEEDS)]
    if any(moved.intersection(deed.movers) for deed in deeds) and len(moves) > 1:
        legs, doing = doing + legs, []  # a carrot is cut before it goes in the pot
    ending = [*(doing.pop() if doing else []), *pose]
    legs += doing
    if ending and legs and not doing and _is_light(legs[-1], moves, moved, deeds):
        legs[-1] = legs[-1] + ending
    elif ending:
        legs.append(ending)
    return legs


def fewest_stops(leg: list[Demand], home: Home) -> int:
    """One where each thing lies, and one where it goes. A wrong guess costs only time."""
    places: set[int] = set()
    for demand in leg:
        if _is_move(demand, home) and not (demand.met or demand.literal.negated):
            fetched = (x for x in demand.movers[:1] if x not in home.held)
            places.update(demand.places[:1], (min(_supports(x, home), default=x) for x in fetched))
    return min(max(len(places), 1), 2 * AT_ONCE)


def _supports(x: int, home: Home) -> set[int]:
    return {y for y in home.beliefs.holders(x) if not home.is_a(y, "ground")}


def _is_move(demand: Demand, home: Home) -> bool:
    linked = demand.literal.name in (*PLACING, "close")
    return linked and home.agent not in demand.movers


def _is_light(leg: list[Demand], moves: list[Demand], moved: set[int], deeds: list[Demand]) -> bool:
    """Whether a leg can take on the deeds and the pose too, and so do them in a sensible order."""
    carries = sum(demand in moves for demand in leg)
    return not carries or (len(moves) == 1 and any(moved.intersection(d.movers) for d in deeds))


def _pair(moves: list[Demand], home: Home) -> list[list[Demand]]:
    """Two moves share a leg where that saves a walk. A tray is moved before it is loaded."""
    onto = {x: demand.places[:1] for demand in moves for x in demand.movers[:1]}

    def depth(demand: Demand) -> int:
        below = demand.places[:1]
        for place in below:
            below += [y for y in onto.get(place, []) if y not in below]
        return 0 if demand.literal.negated else len(below)

    def source(demand: Demand) -> set[int]:
        return {y for x in demand.movers[:1] for y in _supports(x, home)}

    waiting = sorted(moves, key=lambda d: (depth(d), not set(d.movers) & set(home.held)))
    hands = 1 if home.world.game else AT_ONCE
    legs: list[list[Demand]] = []
    while waiting:
        going_on = [d for d in waiting if legs and d.places[:1] == legs[-1][0].places[:1]]
        first = next((d for d in going_on if depth(d) == depth(waiting[0])), waiting[0])
        peers = [d for d in waiting if d is not first and depth(d) == depth(first)]
        same_place = [d for d in peers if d.places[:1] == first.places[:1]]
        same_source = [d for d in peers if source(d) & source(first)]
        mates = sorted(same_place, key=lambda d: d not in same_source) or same_source
        legs.append([first, *mates[: hands - 1]])
        waiting = [d for d in waiting if d not in legs[-1]]
    return legs
