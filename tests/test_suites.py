"""The task suites through `hearth batch`, by a judge that replays each result in the simulator."""

import json
import subprocess
import sys

import pytest

from hearth.shared.runtime import wheels
from tests.planner.flats import SUITES, needs_suites


@needs_suites
@pytest.mark.parametrize(
    ("name", "most_steps"),
    [("paper", 12), ("eai", 6), ("errands", 23), ("hidden", 38), ("refusals", 0)],
)
def test_the_judge_passes_every_task(agent, tmp_path, name, most_steps):
    suite, results = SUITES / f"{name}.jsonl", tmp_path / "results.jsonl"
    results.write_text(agent.run("batch", "--frozen", suite, check=True).stdout)
    simulator = wheels.locate(wheels.VIRTUALHOME).parent
    judge = [SUITES.parent / "tools" / "judge.py", suite, results, "--simulator", simulator]
    verdict = subprocess.run([sys.executable, *judge], capture_output=True, text=True)
    assert verdict.returncode == 0, verdict.stdout + verdict.stderr
    assert json.loads(verdict.stdout)["mean_steps"] <= most_steps
