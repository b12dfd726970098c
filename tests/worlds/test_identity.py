"""An id that was stored never comes to mean another thing."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from hearth.services.perception import stage as perception
from hearth.services.simulator import stable_ids
from hearth.services.simulator.home_description import read_description
from hearth.services.simulator.robot import robot_home
from hearth.services.simulator.stage import Simulator
from hearth.shared.home.beliefs import unpack
from hearth.shared.home.case import Request
from hearth.shared.runtime.bus.messages import Case, Close, Disturb, Open, new_key
from hearth.shared.runtime.bus.wire import encode
from hearth.tools.commands.home import home
from hearth.world import Robot, Room, Thing, World

BEFORE = """[rooms.kitchen]
radio = {}
stove = {}
table.on = ["Anna's mug", "red mug", "apple"]"""
AFTER = """[rooms.kitchen]
stove = {}
table.on = ["pear", "red mug", "Anna's mug"]
radio = {}"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path))

    def load(text):
        (tmp_path / "file").write_text(text)
        done = CliRunner().invoke(home, ["load", str(tmp_path / "file")], catch_exceptions=False)
        assert done.exit_code == 0
        return look()

    return load


def look(simulator=None):
    simulator, key = simulator or Simulator(), new_key()
    [seen] = simulator.handle(Open(task=key))
    simulator.handle(Close(task=key))
    seen.case = encode(Case(Request("look")))
    [perceived] = perception.handle(seen)
    return unpack(perceived.case.beliefs)


def survivors(before, after):
    things = before.things.items()
    return {x: each.type for x, each in things if after.still_has(x, each.type, before.numbering)}


def graph(*rooms_of_lamps):
    nodes = [{"id": 1, "class_name": "kitchen"}, {"id": 2, "class_name": "bedroom"}]
    nodes = [node | {"category": "Rooms"} for node in nodes]
    lamps = list(enumerate(rooms_of_lamps, 10))
    nodes += ({"id": x, "class_name": "ceilinglamp"} for x, _ in lamps)
    edges = [{"from_id": x, "relation_type": "INSIDE", "to_id": room} for x, room in lamps]
    return json.dumps({"nodes": nodes, "edges": edges})


def test_a_description_that_is_edited_keeps_the_ids_of_its_things(load):
    before, after = load(BEFORE), load(AFTER)
    kept = survivors(before, after)
    assert {each.type for x, each in before.things.items() if x not in kept} == {"apple"}
    assert all(before.things[x] == after.things[x] for x in kept)
    Simulator().handle(Disturb(task="", change="reset"))
    assert survivors(before, look()) == kept
    assert "apple" not in survivors(before, load(BEFORE)).values()  # it is another apple


def test_nothing_of_the_built_in_apartment_is_in_a_users_home(load):
    assert survivors(look(), load(BEFORE)) == {}


def test_a_graph_keeps_its_own_ids_and_a_clash_ends_the_old_ones(load):
    first, grown, swapped = load(graph(1, 2)), load(graph(1, 2, 2)), load(graph(2, 1, 2))
    assert survivors(first, grown).keys() >= {10, 11}
    assert survivors(grown, swapped) == {} and swapped.room_of(10) == 2
    load(graph(2, 1))
    assert 12 not in survivors(swapped, load(graph(2, 1, 2)))


def test_a_robots_things_keep_their_ids_and_are_not_the_simulators(load):
    class Kitchen(World):
        def __init__(self, *things):
            self.things = [Thing(name, inside="kitchen") for name in things]

        def observe(self):
            return [Room("kitchen"), *self.things, Robot("kitchen")]

        def act(self, skill, *things):
            raise AssertionError("it is only looked at")

    def started(*things):
        return look(Simulator(robot_home(Kitchen(*things))))

    simulated, first = load(BEFORE), started("red mug", "blue mug")
    again = started("green mug", "blue mug", "red mug")
    assert all(first.things[x] == again.things[x] for x in first.things)
    assert survivors(first, again).keys() == first.things.keys()
    assert survivors(simulated, first) == {}
    assert first.real_time and not simulated.real_time


NAMES = st.lists(st.sampled_from(["mug", "red mug", "Anna's mug", "apple", "book"]), max_size=4)


@given(st.lists(st.tuples(NAMES, NAMES), min_size=2, max_size=5))
def test_no_id_of_a_description_ever_means_two_things(homes):
    def scene(one, other):
        rooms = f"[rooms.hall]\ntable.on = {json.dumps(one)}\n[rooms.den]\ndesk.on = "
        return read_description(f"{rooms}{json.dumps(other)}".encode())[0]

    old = scene(*homes[0])
    numbering, meant = stable_ids.new_numbering(old), {}
    for lists in homes:
        old, numbering = stable_ids.for_description(scene(*lists), old, numbering)
        assert len(old.things) == len(scene(*lists).things)
        for x in old.things.keys() - {old.agent}:
            meaning = old.things[x], old.targets(x, "INSIDE")
            assert meant.setdefault(x, meaning) == meaning
