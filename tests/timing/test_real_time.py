"""A real world waits for its appliances, and each action is on the disk before it is sent."""

import threading

import pytest
from msgspec.structs import replace

from hearth.services.simulator.detections import described
from hearth.services.simulator.evolving_graph import EvolvingGraph
from hearth.services.simulator.home_description import read_description
from hearth.services.simulator.robot import robot_home
from hearth.services.simulator.stage import Simulator
from hearth.shared.home.scene import write_scene
from hearth.shared.planning.model.plans import Action
from hearth.shared.runtime import store
from hearth.shared.runtime.bus.messages import Task
from hearth.shared.runtime.settings import settings
from hearth.world import World
from tests.ring import Ring
from tests.worlds.unity_server import UnityServer

KITCHEN, _ = read_description(
    b'[rooms.kitchen]\nmicrowave = {}\n"kitchen table".on = ["apple"]', "virtualhome"
)
HEAT = {"task": "heat", "goal": ["state(apple, hot)"]}


class Kitchen(World):
    def __init__(self, before_acting=lambda: None):
        self.engine, self.before_acting = EvolvingGraph(KITCHEN), before_acting
        self.cancelled = threading.Event()

    def observe(self):
        rooms, things, robot = described(self.engine.scene())
        return [*rooms, *things.values(), robot]

    def act(self, skill, *names):
        self.before_acting()
        ids = {thing.type: x for x, thing in KITCHEN.things.items()}
        things = tuple(ids[name.replace(" ", "")] for name in names)
        assert not self.engine.step(Action(skill, things))


def assert_waits_for_the_microwave(ring, wall, **fields):
    assert ring.send([Task(**HEAT | fields)]) == []
    wall.wait(100)
    assert ring.tick() == []
    wall.wait(30)
    [result] = ring.tick()
    assert result.status == "done", result.reason


def test_a_robot_waits_with_nothing_set(ring, wall):
    ring.stages["simulator"] = Simulator(robot_home(Kitchen())).handle
    assert_waits_for_the_microwave(ring, wall)


def test_unity_waits_with_nothing_set(ring, wall, monkeypatch):
    with UnityServer(KITCHEN) as unity:
        monkeypatch.setenv("HEARTH_SIMULATOR_UNITY", unity.address)
        settings.cache_clear()
        assert_waits_for_the_microwave(Ring(), wall)


def test_a_world_that_does_not_say_that_it_is_simulated_waits(ring, wall):
    simulate = ring.stages["simulator"]
    ring.stages["simulator"] = lambda m: [replace(x, simulated=False) for x in simulate(m)]
    assert_waits_for_the_microwave(
        ring, wall, goal=["state(pizza, hot)", "inside(pizza, microwave)"]
    )


def test_a_scene_beside_a_robot_still_jumps(ring, wall):
    ring.stages["simulator"] = Simulator(robot_home(Kitchen())).handle
    [result] = ring.send([Task(**HEAT, scene=write_scene(KITCHEN))])
    assert result.status == "done" and result.seconds > 120


@pytest.fixture
def synced(tmp_path, monkeypatch):
    """The names of the stores that have committed a write with `synchronous = FULL`."""
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path))
    names, open_store = [], store._open

    def traced(path, *kind):
        db, statements = open_store(path, *kind), []

        def note(statement):
            if statement.startswith("PRAGMA synchronous"):
                statements.clear()
            statements.append(statement)
            wrote = any(each.startswith(("INSERT", "REPLACE", "UPDATE")) for each in statements)
            if statement == "COMMIT" and statements[0].endswith("FULL") and wrote:
                names.append(path.stem)

        db.set_trace_callback(note)
        return db

    monkeypatch.setattr(store, "_open", traced)
    return names


def test_each_action_of_a_robot_is_on_the_disk_first_and_a_simulated_one_need_not_be(synced):
    def note_and_clear():
        before_each.append(set(synced))
        synced.clear()

    before_each, ring = [], Ring()
    ring.stages["simulator"] = Simulator(robot_home(Kitchen(note_and_clear))).handle
    steps = ring.run(goal=["inside(apple, microwave)"]).steps
    assert len(steps) > 3 and before_each == [{"journal", "simulator"}] * len(steps)
    synced.clear()
    assert ring.run(goal=["inside(apple, microwave)"], scene=write_scene(KITCHEN)).steps
    assert synced == ["journal"]  # that the task was accepted
