"""A small home's rules, written afresh from the manual, and a search through all its states.

It shares no code with the planner. Each of its things has a class of its own, which is its name.
"""

from collections import deque
from itertools import product
from typing import NamedTuple

AGENT = "agent"
OPENABLE, SWITCHED = {"fridge", "microwave", "cabinet"}, {"microwave", "faucet"}
FILLABLE = {"mug", "bowl"}
PEOPLE = {"anna", "toddler"}


class State(NamedTuple):
    at: str | None
    supports: frozenset  # (thing, "on" | "inside" | "holds", what bears it)
    facts: frozenset  # (thing, state) and (thing, substance)

    def stack(self, x):
        """Each link from a thing down to the furniture, person or agent under it."""
        for thing, relation, y in self.supports:
            if thing == x:
                return [(relation, y), *self.stack(y)]
        return []

    def base(self, x):
        return [x, *(y for _, y in self.stack(x))][-1]

    def within(self, x, y):
        return ("inside", y) in self.stack(x)

    def hands(self):
        return {x for x, _, y in self.supports if y == AGENT}

    def is_shut(self, x):
        return x in OPENABLE and (x, "open") not in self.facts

    def reaches(self, x):
        boxes = (y for relation, y in self.stack(x) if relation == "inside")
        return self.base(x) in (AGENT, self.at) and not any(map(self.is_shut, boxes))

    def contents(self, x):
        return {y for thing, y in self.facts if thing == x and y in ("water", "juice", "wine")}

    def moved(self, x, relation, y):
        others = {each for each in self.supports if each[0] != x}
        return self._replace(supports=frozenset({*others, (x, relation, y)}))

    def changed(self, gains=(), losses=()):
        return self._replace(facts=self.facts.difference(losses).union(gains))

    def holds(self, name, x, y):
        if name == "inside":
            return self.within(x, y)
        if name == "on":
            return (x, "on", y) in self.supports
        return (y, "holds", x) in self.supports if name == "holds" else (x, y) in self.facts


def after(state, verb, x=None, y=None):
    """The next state, or None if the step can't be taken or gives a child wine."""
    new = _one(state, verb, x) if y is None else _two(state, verb, x, y)
    theirs = (x for x, _, _ in new.supports if new.base(x) == "toddler") if new else ()
    return None if any("wine" in new.contents(x) for x in theirs) else new


def _one(state, verb, x):
    small, is_free = {each[0] for each in state.supports}, len(state.hands()) < 2
    is_on, is_open = (x, "on") in state.facts, (x, "open") in state.facts
    if verb == "wait":
        is_running = ("microwave", "on") in state.facts and state.is_shut("microwave")
        hot = {x for x in small if is_running and state.within(x, "microwave")}
        cold = {x for x in small if state.within(x, "fridge")}
        gains = [*product(hot, ["hot"]), *product(cold, ["cold"])]
        return state.changed(gains, [*product(hot, ["cold"]), *product(cold, ["hot"])])
    if verb == "walk":
        return None if state.base(x) == AGENT else state._replace(at=state.base(x))
    if not state.reaches(x):
        return None
    if verb == "grab" and x in small - state.hands() and is_free:
        return state.moved(x, "holds", AGENT)
    if verb == "open" and state.is_shut(x) and is_free and not is_on:
        return state.changed([(x, "open")])
    if verb == "switchon" and x in SWITCHED and not (is_on or is_open):
        return state.changed([(x, "on")])
    if (verb == "close" and is_open) or (verb == "switchoff" and is_on):
        return state.changed(losses=[(x, "open" if verb == "close" else "on")])
    return None


def _two(state, verb, x, y):
    if x == y or x not in state.hands() or not state.reaches(y):
        return None
    if verb == "give":
        return state.moved(x, "holds", y) if y in PEOPLE else None
    if verb == "fill":
        is_running = (y, "on") in state.facts and y == "faucet"
        return state.changed([(x, "water")], [(x, "hot")]) if is_running and x in FILLABLE else None
    if verb == "pour":
        if y not in FILLABLE or not state.contents(x):
            return None
        poured = [(y, each) for each in state.contents(x)]
        if (x, "hot") in state.facts:
            return state.changed([*poured, (y, "hot")], [(y, "cold")])
        if state.contents(y):
            return state.changed(poured)
        return state.changed(poured + [(y, "cold")] * ((x, "cold") in state.facts), [(y, "hot")])
    if y in PEOPLE or any(x == below for _, below in state.stack(y)):
        return None
    if verb == "putin":
        fits = y in OPENABLE | FILLABLE and not state.is_shut(y)
        return state.moved(x, "inside", y) if fits else None
    return state.moved(x, "on", y) if verb == "putback" else None


def can_reach(start, fixed, goal):
    """A walk is always allowed, so each step here comes with its own."""
    small = sorted(each[0] for each in start.supports)
    steps = [("wait",), *product(["grab"], small)]
    steps += product(["open", "close"], OPENABLE.intersection(fixed))
    steps += product(["switchon", "switchoff"], SWITCHED.intersection(fixed))

    def successors(state):
        verbs = ["putback", "putin", "give", "pour", "fill"]
        for step in [*steps, *product(verbs, state.hands(), [*fixed, *small])]:
            if new := after(state._replace(at=state.base(step[-1])), *step):
                yield new._replace(at=None)

    seen, waiting = {start}, deque([start])
    while waiting:
        state = waiting.popleft()
        if all(state.holds(*literal) for literal in goal):
            return True
        new = set(successors(state)) - seen
        seen |= new
        waiting += new
    return False
