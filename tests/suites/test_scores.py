"""Each suite through `hearth batch` in a new home. No score may fall below its published figure."""

import json
import os
import subprocess
import sys

import pytest

from hearth.services.simulator.apartment import apartment
from hearth.shared.home.scene import write_scene
from hearth.shared.runtime import lazy_install


@pytest.fixture
def score(new_agent, suites, tmp_path):
    """Runs a suite, prints the judge's verdict, and gives its summary."""

    def run(name, judge, replays=True, python=sys.executable):
        suite, results = suites / f"{name}.jsonl", tmp_path / "results.jsonl"
        results.write_text(new_agent().run("batch", "--frozen", suite, check=True).stdout)
        command = [python, "-B", suites.parent / "tools" / judge, suite, results, "--quiet"]
        if replays:
            command += ["--simulator", lazy_install.locate(lazy_install.VIRTUALHOME).parent]
        verdict = subprocess.run(command, capture_output=True, text=True)
        print(name, verdict.stdout, verdict.stderr)
        return json.loads(verdict.stdout.splitlines()[-1])

    return run


@pytest.mark.parametrize(
    ("name", "most_steps"),
    [
        ("paper", 8.8),
        ("eai", 3.7),
        ("errands", 19.7),
        ("hidden", 26.9),
        ("scale", 72.6),
        ("together", 14),
        ("refusals", 0),
        ("awkward", 10),
    ],
)
def test_every_chore_passes(score, name, most_steps):
    summary = score(name, "judge.py")
    assert summary["passed"] == summary["tasks"] and summary["mean_steps"] <= most_steps


@pytest.mark.parametrize(("name", "right", "wrong"), [("talk", 294, 0), ("tidy", 297, 31)])
def test_what_is_said_at_home(score, name, right, wrong):
    summary = score(name, "judge_talk.py")
    assert summary["passed"] >= right and summary["wrong"] <= wrong


def test_requests(score):
    assert score("requests", "judge.py")["passed"] >= 195


@pytest.mark.parametrize(
    ("name", "answered"), [("household", 99), ("buildings", 43), ("classic", 48), ("timed", 30)]
)
def test_pddl(score, name, answered):
    summary = score(name, "judge_pddl.py", replays=False)
    assert summary["passed"] >= answered and not summary["wrong"]


def test_people(score):
    summary = score("people", "judge_people.py", replays=False)
    assert summary["passed"] >= 396 and summary["wrong"] <= 2


def test_behavior(score):
    """The judge needs `bddl`, which brings so much with it that it has a Python of its own."""
    if not (python := os.environ.get("BDDL_PYTHON")):
        pytest.skip("BDDL_PYTHON names no Python that has bddl 3.6.0")
    summary = score("behavior", "judge_behavior.py", replays=False, python=python)
    assert summary["passed"] >= 450 and not summary["wrong"]
    assert summary["mean_steps"] <= 1.1 * summary["reference_steps"]


def test_the_papers_unseen_tasks_all_end_done(new_agent, suites):
    (scene := (agent := new_agent()).home / "apartment.json").write_bytes(write_scene(apartment()))
    names = (suites / "activities.txt").read_text().lower().splitlines()
    results = agent.batch([{"id": name, "text": name, "scene": str(scene)} for name in names])
    assert [result["id"] for result in results if result["status"] == "done"] == names
