"""The home's Bayesian network in pgmpy, for questions that the agent's closed form doesn't answer.

thing ──> kind ──> moved <── recency
  └──────> place <───┘
             └──> room
"""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from pgmpy.factors.discrete import TabularCPD
from pgmpy.inference import VariableElimination
from pgmpy.models import DiscreteBayesianNetwork

from hearth.shared.errors import BadInputError
from hearth.shared.home.kinds import graph
from hearth.shared.home.whereabouts import Pace, Whereabouts

ELSEWHERE = -1


def likely(home: Whereabouts, kind: str, hours: float, variable: str) -> list[tuple[str, float]]:
    """P(`room` or `place` | kind, recency), the likeliest first."""
    things = [
        x
        for x, track in home.tracks.items()
        if "grabbable" in track.thing.attributes and kind in graph().lineage(track.thing.type)
    ]
    if not things:
        raise BadInputError(f"no {kind} that can be moved has been seen in the home")
    answer = VariableElimination(network(home, things, [hours])).query([variable])
    names = (
        graph().called(home.tracks[x].thing.type) if x in home.tracks else "elsewhere"
        for x in answer.state_names[variable]
    )
    return sorted(zip(names, map(float, answer.values), strict=True), key=lambda each: -each[1])


def network(home: Whereabouts, things: Sequence[int], hours: Sequence[float]) -> Any:
    kinds = {x: home.tracks[x].thing.type for x in things}
    habits = {x: home.habit(x) for x in things}
    rooms = {y: _room(y, home) for habit in habits.values() for y in [*habit, ELSEWHERE]}
    states: dict[str, list[Any]] = {
        "thing": list(things),
        "recency": list(hours),
        "kind": sorted(set(kinds.values())),
        "moved": [False, True],
        "place": sorted(rooms),
        "room": sorted(set(rooms.values())),
    }

    def moved(kind: str, recency: float) -> Mapping[Any, float]:
        unmoved = home.paces.get(kind, Pace()).chance_unmoved(3600 * recency)
        return {False: unmoved, True: 1 - unmoved}

    def place(x: int, moved: bool) -> Mapping[Any, float]:
        if moved or home.tracks[x].place is None:
            return habits[x] | {ELSEWHERE: 1 - sum(habits[x].values())}
        return {home.tracks[x].place: 1}

    tables: dict[str, tuple[list[str], Any]] = {
        "thing": ([], lambda: dict.fromkeys(things, 1 / len(things))),
        "recency": ([], lambda: dict.fromkeys(hours, 1 / len(hours))),
        "kind": (["thing"], lambda x: {kinds[x]: 1}),
        "moved": (["kind", "recency"], moved),
        "place": (["thing", "moved"], place),
        "room": (["place"], lambda y: {rooms[y]: 1}),
    }
    model = DiscreteBayesianNetwork([(p, v) for v, (parents, _) in tables.items() for p in parents])
    for variable, (parents, row) in tables.items():
        rows = [row(*given) for given in product(*(states[parent] for parent in parents))]
        values = [[each.get(state, 0) for each in rows] for state in states[variable]]
        sizes = [len(states[parent]) for parent in parents]
        names = {name: states[name] for name in (variable, *parents)}
        model.add_cpds(TabularCPD(variable, len(values), values, parents, sizes, names))
    return model


def _room(place: int, home: Whereabouts) -> int:
    around = [place, *home.tracks[place].links.get("inside", [])] if place in home.tracks else []
    rooms = (y for y in around if y in home.tracks and home.tracks[y].thing.category == "rooms")
    return next(rooms, ELSEWHERE)
