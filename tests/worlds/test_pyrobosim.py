"""The pyrobosim example, judged by that simulator's own state."""

import json
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from hearth.client import Task, new_key
from tests.agents import ROOT, wait_until

EXAMPLE = ROOT / "examples" / "pyrobosim"
# The example's world, which after each action writes down where the simulator has everything.
WITNESSED = """
import itertools, json, os, sys
import numpy
sys.path.insert(0, sys.argv[1])
from flat import Flat

seeds = itertools.count(0)

class Witnessed(Flat):
    def act(self, skill, *things):
        numpy.random.seed(next(seeds))  # where a thing is put down may leave no room for the next
        try:
            super().act(skill, *things)
        finally:
            places = {o.name: getattr(o.parent.parent, "name", None) for o in self.sim.objects}
            with open(sys.argv[2], "a") as file:
                print(json.dumps({"skill": skill, "places": places}), file=file)

numpy.random.seed(next(seeds))
Witnessed(speed=-1, seed=1).serve()
os._exit(0)
"""
TOURS = {  # each ends where it began, so that no surface fills up
    "banana0": "counter0 trash my_desk table0",
    "apple0": "table0 trash counter0 my_desk",
    "gala": "trash my_desk counter0 table0",
    "fuji": "my_desk table0 counter0 trash",
    "water0": "table0 my_desk trash counter0",
}


@pytest.mark.extra("pyrobosim")
def test_twenty_errands_with_near_sight_and_a_grasp_that_slips(new_agent):
    agent = new_agent()
    (agent.home / "kb").mkdir()
    shutil.copy(EXAMPLE / "robot.toml", agent.home / "kb")
    record = agent.home / "record.jsonl"
    agent.spawn(sys.executable, "-c", WITNESSED, EXAMPLE, record)  # which starts the agent
    wait_until(lambda: agent.run("status").returncode == 0)
    errands = [(thing, place) for thing, tour in TOURS.items() for place in tour.split()]
    with agent.client() as client:
        counted = client.run(Task(task=new_key(), text="how many apples are there?"))
        assert counted.answer == "There are 3 apples.", counted.reason
        with closing(sqlite3.connect(agent.home / "world.sqlite")) as db:
            ids = dict(db.execute("SELECT name, id FROM names"))
        for thing, place in errands:
            goal = f"{'inside' if place == 'trash' else 'on'}({ids[thing]}, {ids[place]})"
            result = client.run(Task(task=new_key(), goal=[goal]))
            assert result.status == "done", result.reason
            assert json.loads(record.read_text().splitlines()[-1])["places"][thing] == place
    skills = [json.loads(line)["skill"] for line in record.read_text().splitlines()]
    put_down = skills.count("putback") + skills.count("putin")  # also to free the gripper for a lid
    assert skills.count("grab") > put_down and len(errands) == 20 <= put_down <= 22
