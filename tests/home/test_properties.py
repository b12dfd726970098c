"""The planner against an exhaustive search, on small drawn homes with people and substances."""

import random
import re

import pytest

import hearth
from tests.home import oracle
from tests.home.homes import Graph

SORTS = {"fridge": "cupboard", "cabinet": "cupboard", "microwave": "machine", "faucet": "switch"}


def drawn(seed):
    draw = random.Random(seed)
    fixed = ["desk", *draw.sample(sorted(SORTS), 2), draw.choice(sorted(oracle.PEOPLE))]
    vessel, drink = draw.choice(sorted(oracle.FILLABLE)), draw.choice(["juice", "wine"])
    person, boxes = fixed[-1], [x for x in fixed if x in oracle.OPENABLE]
    home = Graph("kitchen", "livingroom")
    for x in fixed[:-1]:
        home.add(x, SORTS.get(x, "surface"), "INSIDE", draw.choice(["kitchen", "livingroom"]))
    home.person(person, "livingroom", class_name="toddler" if person == "toddler" else "person")
    supports = set()
    for x in vessel, drink:
        place = draw.choice(["desk", *boxes])
        relation = "on" if place == "desk" else "inside"
        home.add(x, "small", relation.upper(), place)
        supports.add((x, relation, place))
    # Most goals are drawn from what the home has the means for, so that most have a plan.
    means = {"hot": "microwave", "cold": "fridge", "water": "faucet"}
    lacking = {word for word, x in means.items() if x not in fixed and draw.random() < 0.8}
    literals = [
        *(("contains", vessel, each) for each in (drink, "water")),
        *(("holds", person, x) for x in (vessel, drink)),
        *(("state", x, each) for x in (vessel, drink) for each in ("hot", "cold")),
        *(("inside", x, box) for x in (vessel, drink) for box in boxes),
        *(("on", vessel, "desk"), ("inside", drink, vessel)),
    ]
    literals = [each for each in literals if each[2] not in lacking]
    start = oracle.State(None, frozenset(supports), frozenset({(drink, drink)}))
    return home, start, fixed, draw.sample(literals, draw.choice([1, 2, 2, 3]))


def verdict(seed):
    """The oracle's answer and Hearth's status, once any plan has been played in the oracle."""
    home, state, fixed, goal = drawn(seed)
    is_possible = oracle.can_reach(state, fixed, goal)
    literals = [f"{name}({x}, {y})" for name, x, y in goal]
    result = hearth.plan(scene=home.encoded(), world="home", goal=literals, deadline=60)
    labels = {str(x): label for label, x in home.ids.items()}
    for step in result.steps:
        verb, things = step[1 : step.index("]")].lower(), re.findall(r"\((\d+)\)", step)
        state = oracle.after(state, verb, *map(labels.get, things))
        assert state, f"{step} is refused, in {result.steps}"
    if result.status == "done":
        assert all(state.holds(*literal) for literal in goal), result.steps
        assert not state.hands() and not {"on", "open"} & {fact for _, fact in state.facts}
    return is_possible, result.status


@pytest.mark.parametrize("seed", range(24))
def test_the_planner_agrees_with_an_exhaustive_search(seed):
    assert verdict(seed) in [(True, "done"), (False, "impossible")]
