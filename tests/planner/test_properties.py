"""Drawn homes and goals, judged by the simulator alone."""

import random

import pytest

from hearth.shared.bus.messages import Planned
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


@pytest.mark.parametrize("seed", range(60))
def test_the_simulator_accepts_every_plan_and_no_pass_loses_one(ring, configure, seed):
    rng = random.Random(seed)
    flat = draw_flat(rng)
    literals = [draw_literal(rng, flat) for _ in range(rng.randint(1, 3))]
    goal = [f"{'not ' * negated}{name}({a}, {b})" for negated, name, a, b in literals]
    statuses = set()
    for passes in (
        ["rooms", "dependencies", "grounding"],
        [],
        [rng.choice(["rooms", "grounding"])],
    ):
        configure(**{f"compiler_{p}": p in passes for p in ("rooms", "dependencies", "grounding")})
        result = ring.run(goal=goal, scene=flat.scene, frozen=True)
        statuses.add(result.status)
        assert not [m.cause for m in ring.messages if isinstance(m, Planned) and m.cause], goal
        after = played(flat.scene, result.steps)
        if result.status == "done":
            assert all(is_true(after, *literal) for literal in literals), goal
            opened = (a.things[0] for a in actions(result.steps) if a.verb == "open")
            left_open = [x for x in opened if "OPEN" in after.things[x].states]
            asked = any(word in ("open", "closed") for *_, word in literals)
            assert asked or all(after.things[x].type == "door" for x in left_open), goal
        else:
            assert result.reason and not result.steps
    assert statuses in ({"done"}, {"impossible"}), (goal, result.reason)
