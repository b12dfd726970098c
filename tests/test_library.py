"""`hearth.plan`, in a user's own process."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import hearth
from hearth.services.simulator.apartment import apartment
from hearth.shared.home.scene import write_scene
from hearth.tasks import result_line
from tests.ring import Ring
from tests.worlds.test_pddl import DOMAIN, PROBLEM

SCENE = write_scene(apartment())
GOALS = [["on(apple, bed)"], ["inside(mug, fridge)", "state(tv, on)"], ["on(stove, bed)"]]


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path / "home"))


def test_plans_from_several_threads_are_those_of_the_agent(tmp_path):
    (path := tmp_path / "flat.json").write_bytes(SCENE)
    tasks = [{"goal": goal, "scene": s} for goal in GOALS for s in (path, SCENE, json.loads(SCENE))]
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda fields: hearth.plan(**fields), tasks))
    ring = Ring()
    for task, result in zip(tasks, results, strict=True):
        expected = ring.run(scene=SCENE, goal=task["goal"], frozen=True)
        assert (result.status, result.steps) == (expected.status, expected.steps)
        assert all(hasattr(result, field) for field in json.loads(result_line(expected)))


def test_a_search_is_played_out_to_its_end():
    result = hearth.plan(text="put the salmon on the kitchen table", observe="partial")
    assert result.status == "done" and result.steps[-1].startswith("[PUTBACK] <salmon>")


def test_the_lasting_home_is_read_and_not_changed():
    Ring().run(goal=["state(tv, on)"])
    assert hearth.plan(goal="state(tv, on)").steps == []
    assert (
        hearth.plan(goal="state(tv, off)").steps == hearth.plan(goal="state(tv, off)").steps != []
    )


def test_pddl():
    result = hearth.plan(domain=DOMAIN, problem=PROBLEM)
    assert result.steps == ["(send box shop depot)", "(send box depot home)"]


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"goal": ["on("]},
        {"text": 3},
        {"text": "hi", "scene": "absent"},
        {"text": "a", "scen": "b"},
    ],
)
def test_bad_input_is_rejected(fields):
    result = hearth.plan(id=7, **fields)
    assert (result.id, result.status) == (7, "rejected") and result.reason


def test_it_leaves_no_file_and_opens_no_bus(tmp_path):
    code = """import hearth, sys
assert hearth.plan(text="feed me").status == hearth.plan(goal=["on(mug, bed)"]).status == "done"
assert hearth.check("[WALK] <tv>").valid
assert "zmq" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=os.environ, check=True)
    assert list(tmp_path.iterdir()) == []
