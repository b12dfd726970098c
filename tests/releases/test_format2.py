"""What commit 4ffc878 stored opens whole. format2/make.py tells how the archive was made."""

import json
import tarfile
from pathlib import Path

import pytest

from tests.agents import Agent, wait_until

ARCHIVE = Path(__file__).parent / "format2" / "home.tar.xz"


def unpacked(folder):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return unpacked(tmp_path_factory.mktemp("old"))


@pytest.fixture(scope="module")
def printed(folder):
    return json.loads((folder / "printed.json").read_text())


@pytest.fixture(scope="module")
def stopped(folder):
    """The old home, with no agent in it."""
    return Agent(folder / "home")


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    """The old home under today's agent, once the overdue timers have had their turns."""
    with Agent(unpacked(tmp_path_factory.mktemp("upgraded")) / "home") as agent:
        agent.start()
        wait_until(lambda: len(ended_timers(agent)) == 2)
        yield agent


def output(agent, *arguments):
    done = agent.run(*arguments)
    assert done.stdout and not done.stderr, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def ended_timers(agent):
    [shown] = output(agent, "timers", "--json")
    routines = {each["name"] for each in shown["timers"] if each["kind"] == "routine"}
    return [result for result in shown["latest"] if result["id"] not in routines]


def test_why_lists_the_steps_that_it_listed(stopped, printed):
    for name, then in printed["why"].items():
        [now] = output(stopped, "why", name, "--json")
        assert now["status"] == then["status"]
        assert [step["text"] for step in now["steps"]] == [step["text"] for step in then["steps"]]
        assert all("no reasons" in step["children"][-1]["text"] for step in now["steps"])


def test_the_recording_and_the_export_play(stopped, folder, printed):
    assert [line["topic"] for line in output(stopped, "replay", "--json")] == printed["topics"]
    exported = output(stopped, "replay", folder / "impossible.hearth", "--json")
    assert exported == output(stopped, "replay", "--task", "impossible", "--json")
    assert exported[-1]["body"]["status"] == "impossible"


def test_all_that_was_told_and_learned_is_kept(stopped, printed):
    [shown] = output(stopped, "memory", "--json")
    assert shown["episodes"] == printed["memory"]["episodes"]
    now = {part["name"]: part["words"] for part in shown["learned"]}
    for part in printed["memory"]["learned"]:
        assert now[part["name"]] == part["words"]


def test_its_export_of_episodes_is_read(folder, tmp_path):
    imported = Agent(tmp_path).run("memory", "import", folder / "episodes.jsonl")
    assert "Imported 10 episodes" in imported.stdout


def test_timers_routines_and_kept_rules_stand(stopped, printed):
    def described(shown):
        return {(each["name"], each["kind"], each["words"]) for each in shown["timers"]}

    assert described(*output(stopped, "timers", "--json")) == described(printed["timers"])


def test_the_home_has_every_thing_place_and_state(stopped, folder, tmp_path):
    def facts(path):
        graph = json.loads(path.read_text())
        things = {(node["id"], node["class_name"]) for node in graph["nodes"]}
        states = {(node["id"], state) for node in graph["nodes"] for state in node["states"]}
        places = {
            (edge["from_id"], edge["relation_type"], edge["to_id"])
            for edge in graph["edges"]
            if edge["relation_type"] in ("ON", "INSIDE")
        }
        return things | states | places

    assert stopped.run("home", "save", tmp_path / "now.json").returncode == 0
    assert facts(tmp_path / "now.json") >= facts(folder / "saved.json")


def test_results_are_fetched(upgraded, printed):
    for then in printed["results"]:
        if then["id"] in ("finished", "impossible", "allergy", "lasting"):
            [now] = output(upgraded, "fetch", then["id"], "--json")
            assert {field: now[field] for field in then} == then


def test_unfinished_tasks_and_overdue_timers_finish(upgraded):
    [unfinished] = output(upgraded, "fetch", "unfinished", "--json")
    assert unfinished["status"] == "done"
    assert sum(step.startswith("[GRAB]") for step in unfinished["steps"]) == 1
    assert [result["status"] for result in ended_timers(upgraded)] == ["done", "done"]
    left = ["on(plate, coffeetable)", "state(tv, on)", "state(tablelamp, on)", "state(stove, off)"]
    [result] = upgraded.batch([{"goal": left}])
    assert (result["status"], result["steps"]) == ("done", [])


def test_the_home_has_a_speaker_and_substances(upgraded):
    [result] = upgraded.batch([{"goal": ["contains(bowl, milk)", "holds(me, bowl)"]}])
    assert result["status"] == "done" and any("[GIVE]" in step for step in result["steps"])


def test_its_rules_still_bind(upgraded):
    forbidden = {
        "on(milk, sofa)": "no milk on the sofa",
        "on(apple, bed)": "no fruit on the bed",
        "inside(knife, dishwasher)": "dishwasher",
        "on(15, coffeetable)": "never touch the blue mug",
        "state(dishwasher, open)": "keep the dishwasher",
    }
    results = upgraded.batch([{"goal": [literal]} for literal in forbidden])
    for result, rule in zip(results, forbidden.values(), strict=True):
        assert result["status"] == "impossible" and rule in result["reason"], result


def test_its_names_places_and_knowledge_still_serve(upgraded):
    assert upgraded.run("kb", "check").returncode == 0
    texts = "put my doll on the sofa", "put the book away", "unwind a bit", "mist the fern"
    doll, book, unwind, mist = upgraded.batch([{"text": text} for text in texts])
    assert doll["steps"][-1].startswith("[PUTBACK] <doll>")
    assert "<book>" in book["steps"][-1] and "<nightstand>" in book["steps"][-1]
    assert unwind["status"] == "done" and "radio" in unwind["understood"]
    assert any(step.startswith("[MIST] <fern>") for step in mist["steps"])
