"""Drawn worlds, judged by an exhaustive search; and drawn homes, by the simulator alone."""

import itertools
import random
from collections import Counter

import pytest

from hearth.shared.runtime.bus.messages import Planned
from tests.planner import drawn_worlds
from tests.planner.flats import Flat, actions, played

FIXED = ["table", "sofa", "bed", "cabinet", "fridge", "dishwasher", "sink", "faucet", "tv"]
LOOSE = ["apple", "mug", "plate", "book", "box", "pillow", "vacuum", "chair"]


def draw_flat(rng):
    flat = Flat("kitchen", "bedroom")
    holders = [
        flat.add(kind, rng.choice(list(flat.rooms))) for kind in ["table", *rng.sample(FIXED, 4)]
    ]
    for kind in rng.choices(LOOSE, k=4):
        holder = rng.choice(holders)
        hollow = "CONTAINERS" in flat.nodes[holder - 1]["properties"]
        holders.append(flat.add(kind, **{"inside" if hollow else "on": holder}))
    if rng.random() < 0.3:
        door = flat.add("door", rng.choice(list(flat.rooms)))
        for room in flat.rooms.values():
            flat.link(door, "BETWEEN", room)
    return flat


def draw_literal(rng, flat):
    def thing(*properties):
        able = [n for n in flat.nodes[3:] if set(properties) <= set(n["properties"])]
        node = rng.choice(able if able and rng.random() < 0.9 else flat.nodes[3:])
        return str(rng.choice([node["id"], node["class_name"]]))

    forms = [
        ("on", thing("GRABBABLE"), thing("SURFACES")),
        ("inside", thing("GRABBABLE"), thing("CONTAINERS")),
        ("state", thing("HAS_SWITCH"), rng.choice(["on", "off"])),
        ("state", thing("CAN_OPEN"), rng.choice(["open", "closed"])),
        ("state", thing("GRABBABLE"), "clean"),
        (rng.choice(["holds", "holds_lh", "holds_rh"]), "agent", thing("GRABBABLE")),
        ("on", "agent", thing("SITTABLE")),
        ("facing", "agent", thing()),
    ]
    return rng.random() < 0.15, *rng.choice(forms)


def is_true(scene, negated, name, first, second):
    def ids(term):
        if term == "agent":
            return {scene.agent}
        return {x for x, thing in scene.things.items() if term in (str(x), thing.type)}

    if name == "state":
        return negated != any(second.upper() in scene.things[x].states for x in ids(first))
    relations = ("HOLDS_LH", "HOLDS_RH") if name == "holds" else (name.upper(),)
    return negated != any(ids(second) & set(scene.targets(x, *relations)) for x in ids(first))


def test_an_exhaustive_search_agrees_with_the_planner():
    outcomes = Counter(map(drawn_worlds.outcome, [*range(300), 603, 9864]))
    assert outcomes["done"] > 100 and outcomes["impossible"] > 20


@pytest.mark.parametrize("seed", range(60))
def test_the_simulator_accepts_every_plan_and_no_step_breaks_a_rule(ring, seed, tmp_path):
    rng = random.Random(seed)
    flat = draw_flat(rng)
    literals = [draw_literal(rng, flat) for _ in range(rng.randint(1, 3))]
    goal = [f"{'not ' * negated}{name}({a}, {b})" for negated, name, a, b in literals]
    _, *barred = draw_literal(rng, flat)
    things = [("X", barred[1]), ("Y", barred[2])][: 1 + (barred[0] != "state")]
    body = (f"{x}={y}" if y.isdigit() or y == "agent" else f"type({x},{y})" for x, y in things)
    rule = f'never("no", {barred[0]}(X,{barred[2] if barred[0] == "state" else "Y"})) :- '
    (tmp_path / "kb/rules").mkdir(parents=True)
    (tmp_path / "kb/rules/drawn.lp").write_text(f"{rule}{', '.join(body)}.")
    statuses = set()
    for observe in ("full", "partial"):
        result = ring.run(goal=goal, scene=flat.scene, frozen=True, observe=observe)
        statuses.add(result.status)
        scenes = [played(flat.scene, result.steps[:at]) for at in range(len(result.steps) + 1)]
        may_shut = result.status != "done" and barred[2] == "closed"  # as its safe stop does
        for before, after in () if may_shut else itertools.pairwise(scenes):
            assert is_true(before, False, *barred) or is_true(after, True, *barred), (goal, rule)
        if result.status == "done":
            assert all(is_true(scenes[-1], *literal) for literal in literals), goal
        if observe == "partial":
            continue
        assert not [m.cause for m in ring.messages if isinstance(m, Planned) and m.cause], goal
        opened = (a.things[0] for a in actions(result.steps) if a.verb == "open")
        left_open = [x for x in opened if "OPEN" in scenes[-1].things[x].states]
        asked = any(word in ("open", "closed") for *_, word in [*literals, barred])
        assert asked or all(scenes[-1].things[x].type == "door" for x in left_open), goal
        assert result.status == "done" or (result.reason and not result.steps)
    assert statuses != {"done", "impossible"}, (goal, rule, result.reason)
