"""What release 0.1 stored opens whole. format1/make.py tells how the archive was made."""

import json
import sys
import tarfile
from pathlib import Path

import pytest

from hearth.services.scorer.counts import Counts
from hearth.services.simulator.apartment import apartment
from hearth.services.simulator.lasting_home import current
from hearth.shared.runtime.bus import recording
from tests.agents import Agent

HERE = Path(__file__).parent / "format1"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    with tarfile.open(HERE / "home.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def printed(folder):
    return json.loads((folder / "printed.json").read_text())


@pytest.fixture
def stopped(folder, tmp_path):
    """The old home, with no agent in it."""
    with tarfile.open(HERE / "home.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return Agent(tmp_path / "home")


@pytest.fixture(scope="module")
def upgraded(folder):
    with Agent(folder / "home") as agent:
        yield agent.start()


def output(agent, *arguments):
    done = agent.run(*arguments)
    assert done.stdout and not done.stderr, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_why_lists_the_steps_and_says_that_it_has_no_reasons(stopped, printed, tmp_path):
    for name, then in printed["why"].items():
        [now] = output(stopped, "why", name, "--json")
        assert [step["text"] for step in now["steps"]] == [step["text"] for step in then["steps"]]
        assert all("no reasons" in step["children"][-1]["text"] for step in now["steps"])
    assert "earlier release" in stopped.run("programs", "finished", tmp_path / "now").stderr


def test_the_recording_and_the_export_play(stopped, folder, printed):
    assert [line["topic"] for line in output(stopped, "replay", "--json")] == printed["topics"]
    exported = output(stopped, "replay", folder / "impossible.hearth", "--json")
    assert exported == output(stopped, "replay", "--task", "impossible", "--json")
    assert exported[-1]["body"]["status"] == "impossible"
    with stopped.as_home():
        assert len([record.open() for record in recording.read()]) == len(printed["topics"])


def test_episodes_and_scores_are_kept_and_its_export_is_read(stopped, folder, printed, tmp_path):
    def knows_it_all(agent):
        [shown] = output(agent, "memory", "--json")
        return {name: shown[name] for name in printed["memory"]} == printed["memory"]

    assert knows_it_all(stopped)
    other = Agent(tmp_path / "other")
    assert "Imported 2 episodes" in other.run("memory", "import", folder / "episodes.jsonl").stdout
    assert knows_it_all(other)
    with stopped.as_home():
        kept = Counts()["virtualhome|walk|fridge"]
    with other.as_home():
        assert kept.trials and kept == Counts()["virtualhome|walk|fridge"]


def test_results_are_fetched(upgraded, printed):
    for then in printed["results"]:
        [now] = output(upgraded, "fetch", then["id"], "--json")
        assert {field: now[field] for field in then} == then


def test_unfinished_tasks_finish_in_the_home_that_was_left(upgraded):
    [unfinished] = output(upgraded, "fetch", "unfinished", "--json")
    assert unfinished["status"] == "done"
    assert sum(step.startswith("[GRAB]") for step in unfinished["steps"]) == 1
    assert output(upgraded, "fetch", "waiting", "--json")[0]["status"] == "done"
    [why] = output(upgraded, "why", "unfinished", "--json")
    assert len(why["steps"]) == len(unfinished["steps"])
    left = ["on(apple, coffeetable)", "on(salmon, kitchentable)", "on(mug, desk)", "state(tv, on)"]
    [result] = upgraded.batch([{"goal": left}])
    assert (result["status"], result["steps"]) == ("done", [])


def test_its_knowledge_still_serves(upgraded):
    assert upgraded.run("kb", "check").returncode == 0
    texts = "put the milk on the snuggery", "boop the fridge", "unwind a bit"
    milk, boop, unwind = upgraded.batch([{"text": text} for text in texts])
    assert milk["status"] == "impossible" and "no milk on the sofa" in milk["reason"]
    assert boop["steps"][-1].startswith("[TOUCH] <fridge>")
    assert unwind["status"] == "done" and "close(me, Sofa)" in unwind["goal"]


def test_the_home_has_every_thing_that_it_had_and_a_speaker(upgraded):
    with upgraded.as_home():
        scene = current()
    assert all(scene.things[x].type == each.type for x, each in apartment().things.items())
    [result] = upgraded.batch([{"text": "bring me the magazine"}])
    assert (result["status"], result["words"][-1]) == ("done", "give the magazine to Sam")


def test_its_example_world_still_works(new_agent):
    agent = new_agent().start(simulator=0)
    agent.spawn(sys.executable, HERE / "world.py", agent.address)
    [result] = agent.batch([{"goal": ["state(lamp, on)"]}])
    assert result["status"] == "done" and agent.log().count("switchon [3]") == 1
