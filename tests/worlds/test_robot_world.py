"""A world as a Python class, in a process of its own, under a real agent."""

import signal
import sys
import textwrap

import pytest

from hearth.client import Accepted, Progress, Stepped, Task, new_key
from hearth.services.simulator.apartment import apartment
from hearth.shared.home.scene import write_scene
from tests.agents import Agent, wait_until

WORLD = """
import pathlib, sys
from hearth.world import Never, Robot, Room, Thing, TryAgain, World

folder = pathlib.Path(sys.argv[1])

class Hall(World):
    def observe(self):
        yield Room("hall")
        for name in "table lamp", "radio", "winch":
            lit = {"on"} if (folder / name).exists() else set()
            yield Thing(name, inside="hall", states=lit, can="has_switch")
        yield Robot("hall")

    def act(self, skill, thing):
        with (folder / "done").open("a") as done:
            print(skill, thing, file=done)
        slow = folder / "slow", folder / f"slow at the {thing}"
        while any(each.exists() for each in slow) and not self.cancelled.wait(0.05):
            self.progress(f"nearly at the {thing}")
        if skill == "switchon" and thing == "radio":
            raise Never("the knob is off")
        if skill == "switchon" and 0 < (folder / "done").read_text().count("switchon winch") < 6:
            raise TryAgain("it is stiff")
        if skill != "walk":
            (folder / thing).touch() if skill == "switchon" else (folder / thing).unlink()

Hall().serve()
"""


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    with Agent(tmp_path_factory.mktemp("hall")) as agent:
        (agent.home / "hall.py").write_text(textwrap.dedent(WORLD))
        agent.start(simulator=0)
        connect(agent)
        yield agent


def connect(agent):
    world = agent.spawn(sys.executable, agent.home / "hall.py", agent.home)
    wait_until(lambda: agent.pids("simulator") == [world.pid])


@pytest.fixture
def done(hall):
    (hall.home / "done").write_text("")
    return lambda: (hall.home / "done").read_text().splitlines()


def test_a_chore_is_done_there_and_a_scene_is_not(hall, done):
    with hall.client() as client:
        own = Task(task=new_key(), scene=write_scene(apartment()), goal=["state(tv, on)"])
        assert client.run(own).status == "done" and done() == []
    assert hall.batch([{"text": "turn on the table lamp"}])[0]["status"] == "done"
    assert done() == ["walk table lamp", "switchon table lamp"]
    assert "on tablelamp (3)" in hall.run("home").stdout


def test_a_failure_is_tried_again_or_never(hall, done):
    winch, radio = hall.batch([{"goal": ["state(winch, on)"]}, {"goal": ["state(radio, on)"]}])
    assert winch["status"] == "done" and done().count("switchon winch") == 6
    assert radio["status"] == "failed" and "the knob is off" in radio["reason"]
    assert done().count("switchon radio") == 1


def test_a_long_action_reports_and_is_cancelled(hall, done):
    (hall.home / "slow").touch()
    with hall.client() as client, hall.client() as other:
        events = client.follow(task := Task(task=new_key(), goal=["state(radio, on)"]))
        assert next(e for e in events if isinstance(e, Progress)).words == "nearly at the radio"
        assert other.cancel(task.task).status == "cancelled"
        assert other.run(Task(task=new_key(), look="words")).status == "done"  # so it has stopped
    (hall.home / "slow").unlink()
    assert done() == ["walk radio"]


def test_a_cancel_cuts_a_long_action_short_and_turns_off_what_was_turned_on(hall, done):
    (hall.home / "winch").unlink(missing_ok=True)
    (hall.home / "done").write_text("switchon winch\n" * 6)  # so that it is no longer stiff
    (hall.home / "slow at the radio").touch()
    task = Task(task=new_key(), goal=["did(switchon, winch)", "did(touch, radio)"])
    with hall.client() as client, hall.client() as other:
        next(event for event in client.follow(task) if isinstance(event, Progress))
        assert (hall.home / "winch").exists()
        result = other.cancel(task.task)
    (hall.home / "slow at the radio").unlink()
    assert result.status == "cancelled" and not (hall.home / "winch").exists()
    assert done()[-3:] == ["walk radio", "walk winch", "switchoff winch"]


def test_an_action_is_not_repeated_when_the_world_dies_in_it(hall, done):
    (hall.home / "slow").touch()
    (hall.home / "table lamp").unlink(missing_ok=True)
    with hall.client() as client:
        events = client.follow(Task(task=new_key(), goal=["state(tablelamp, on)"]))
        next(event for event in events if isinstance(event, Progress))
        hall.processes[-1].send_signal(signal.SIGKILL)
        (hall.home / "slow").unlink()
        connect(hall)
        *between, result = events
    assert result.status == "done" and any(isinstance(event, Stepped) for event in between)
    assert done() == ["walk table lamp", "switchon table lamp"]


def test_chores_end_when_the_world_is_interrupted_and_do_not_resume(hall, done):
    (hall.home / "winch").unlink(missing_ok=True)
    (hall.home / "done").write_text("switchon winch\n" * 6)
    (hall.home / "slow at the radio").touch()
    chore = Task(task=new_key(), goal=["did(switchon, winch)", "did(touch, radio)"])
    waiting = Task(task=new_key(), goal=["did(touch, winch)"])
    with hall.client() as client, hall.client() as other:
        next(event for event in client.follow(chore) if isinstance(event, Progress))
        assert isinstance(next(other.follow(waiting)), Accepted)
        hall.processes[-1].send_signal(signal.SIGINT)
        assert hall.processes[-1].wait(60) == 0
        (hall.home / "slow at the radio").unlink()
        before = done()
        connect(hall)
        first, second = client.fetch(chore.task), other.fetch(waiting.task)
        assert client.run(Task(task=new_key(), look="words")).status == "done"
    assert (first.status, second.status) == ("cancelled", "cancelled")
    assert "winch may have been left on" in first.caveat
    assert before[-1] == "walk radio" and done() == before
