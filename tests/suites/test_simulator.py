"""Hearth's mended VirtualHome against the judge's, which shares no code with it."""

import json
import random
import subprocess
import sys

import pytest

from hearth.services.simulator.evolving_graph import EvolvingGraph
from hearth.services.simulator.visibility import visible
from hearth.shared.home.scene import read_scene
from hearth.shared.planning.model.plans import Action
from hearth.shared.runtime import lazy_install
from tests.worlds.flat import Player

REPLAY = """
import json, sys, judge
judge.load_simulator(None)
world = judge.World(judge.read_scene(judge.Path(sys.argv[1])))
steps = [[not world.step(line), sorted(world.visible())] for line in json.load(sys.stdin)]
print(json.dumps([steps, world.state.to_dict()]))
"""
VERBS = "grab grab open close switchon switchoff sit lie wash turnto drop plugin touch"


@pytest.mark.parametrize("name", ["paper", "eai/27_2", "apartments/unity2019-2"])
def test_a_random_walk_agrees_with_the_judge(suites, simulator, name):
    path = suites / "scenes" / f"{name}.json.gz"
    player, choose = Player(simulator, scene=path.read_bytes()), random.Random(name).choice
    world = EvolvingGraph(read_scene(path.read_bytes()))
    usable = [x for x, thing in player.things.items() if thing.attributes]
    lines, steps = [], []
    for _ in range(40):
        x, agent = choose(usable), player.first.agent
        held = player.links.get((agent, "HOLDS_RH")) or [x]
        tries = [(choose(VERBS.split()), x) for _ in range(4)]
        put = (choose(["putin", "putback"]), held[0], x)
        for verb, *things in [("standup",), ("walk", x), *[put] * (held[0] != x), *tries]:
            names = "".join(f" <{player.things[y].type}> ({y})" for y in things)
            lines.append(f"[{verb.upper()}]{names}")
            world.step(Action(verb, tuple(things)))
            steps.append([not player.act(verb, *things).refusal, sorted(visible(world.scene()))])
    folders = [suites.parent / "tools", lazy_install.locate(lazy_install.VIRTUALHOME).parent]
    judged = subprocess.check_output(
        [sys.executable, "-B", "-c", REPLAY, path],
        input=json.dumps(lines).encode(),
        env={"PYTHONPATH": ":".join(map(str, folders))},
    )
    their_steps, end = json.loads(judged)
    assert steps == their_steps
    assert player.edges == {(e["from_id"], e["relation_type"], e["to_id"]) for e in end["edges"]}
    assert all(set(n["states"]) == set(player.things[n["id"]].states) for n in end["nodes"])
