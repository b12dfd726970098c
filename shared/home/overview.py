"""Beliefs in, and the home in words out: room by room, with the ids that goals use."""

from collections import defaultdict

from hearth.shared.home.beliefs import SPEAKER, Beliefs
from hearth.shared.home.supports import supports

UNREMARKABLE = {"off", "plugged_in"}


def by_room(beliefs: Beliefs) -> str:
    held = set(beliefs.held())
    supported = supports(beliefs)
    loads: defaultdict[int | None, list[tuple[str, int]]] = defaultdict(list)
    for x in beliefs.things.keys() - held - {beliefs.agent}:
        if not beliefs.is_room(x):
            relation, holder = supported.get(x, ("on", beliefs.room_of(x)))
            loads[holder].append(("in" if relation == "inside" else relation, x))
    shown: set[int] = set()

    def name(x: int) -> str:
        thing = beliefs.things[x]
        states = sorted(set(thing.states) - UNREMARKABLE, key=lambda s: ("'" not in s, s))
        called = " ".join([*states, thing.name or thing.label or thing.type, f"({x})"])
        details = {
            "": [thing.type] if thing.name else [],
            "speaking": [""] if SPEAKER in thing.attributes else [],
            "looks": thing.looks,
            "allergic to": thing.allergic,
            "contains": thing.contains,
            "covered with": thing.covered,
        }
        told = (f"{what} {' and '.join(which)}" for what, which in details.items() if which)
        return ", ".join([called, *map(str.strip, told)])

    def lines(holder: int | None, depth: int) -> list[str]:
        found = []
        for relation, x in sorted(loads[holder], key=lambda pair: pair[1]):
            if x not in shown and depth < 20:
                shown.add(x)
                prefix = f"{relation}: " if depth > 1 else ""
                found += [f"{'  ' * depth}{prefix}{name(x)}", *lines(x, depth + 1)]
        return found

    text = []
    for room in sorted(filter(beliefs.is_room, beliefs.things)):
        unseen = beliefs.visible is not None and room not in beliefs.looked_into()
        text += [f"{name(room)}{': not seen' if unseen else ''}", *lines(room, 1)]
    if rest := sorted({x for load in loads.values() for _, x in load} - shown):
        text += ["elsewhere", *(f"  {name(x)}" for x in rest)]
    where = beliefs.room_of(beliefs.agent)
    holding = ", ".join(map(name, sorted(held))) or "nothing"
    place = "" if where is None else f"is in the {beliefs.things[where].type}, and "
    return "\n".join([*text, f"The agent {place}holds {holding}."])
