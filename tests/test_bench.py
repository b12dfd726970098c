import json
import sys

import pytest
from rich.progress import Progress

from hearth.shared.errors import BadInputError
from hearth.tools.bench import speed
from hearth.tools.bench.harness import Outcome
from hearth.tools.bench.official import answer
from hearth.tools.bench.passes import passes
from hearth.tools.bench.pddl import measure
from hearth.tools.bench.suites import Suites


@pytest.fixture
def suites(tmp_path):
    return Suites(tmp_path, 1, tmp_path, Progress(disable=True))


def test_an_answer_keeps_every_step_in_order():
    steps = ["[STANDUP]", "[WALK] <cup> (7)", "[WALK] <sink> (9)", "[PUTIN] <cup> (7) <sink> (9)"]
    assert json.loads(answer(steps), object_pairs_hook=list) == [
        ("STANDUP", []),
        ("WALK", ["cup", "7"]),
        ("WALK", ["sink", "9"]),
        ("PUTIN", ["cup", "7", "sink", "9"]),
    ]


def test_growth_is_the_worst_factor_between_like_tasks():
    times = {"s-0-4": 10, "s-1-4": 30, "s-2-40": 200, "s-x10-0-4": 120, "s-x10-2-40": 400}
    outcomes = [Outcome(name, "", "done", [], "", ms) for name, ms in times.items()]
    scene, moves = speed._growth(speed._by_size(outcomes))
    assert (scene["value"], scene["met"], moves["value"], moves["met"]) == (6, False, 10, True)


def test_games_come_from_alfworlds_own_folder(suites, tmp_path, monkeypatch):
    monkeypatch.setenv("ALFWORLD_DATA", str(tmp_path))
    with pytest.raises(BadInputError, match="alfworld-download"):
        suites.games("alfworld-unseen", "valid_unseen")
    for trial, solvable in ("a", False), ("b", True):
        path = tmp_path / "json_2.1.1" / "valid_unseen" / "kind" / trial / "game.tw-pddl"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps({"solvable": solvable}))
    assert [task.game for task in suites.games("alfworld-unseen", "valid_unseen")] == [str(path)]


def test_the_passes_shrink_a_real_agents_program(suites, monkeypatch):
    all_or_none = {"none": (), "all": ("rooms", "dependencies", "grounding")}
    monkeypatch.setattr("hearth.tools.bench.passes.VARIANTS", all_or_none)
    times, sizes = passes(suites, seconds=15)
    assert times.rows[0]["all"] > 0
    assert 0 < sizes.rows[0]["all"] < (sizes.rows[0]["none"] or float("inf"))  # it may not finish


def test_a_whole_process_is_measured_with_its_children(tmp_path):
    def run(code, limit=60):
        child = (
            f"import subprocess, sys; sys.exit(subprocess.call([sys.executable, '-c', {code!r}]))"
        )
        return measure([sys.executable, "-c", child], tmp_path, limit, proofs={3})

    megabytes = run("").megabytes + 100
    greedy = run(f"kept = b'x' * {round(megabytes * 1e6)}")
    assert greedy.answer == "plan" and greedy.megabytes > megabytes
    assert [run(f"exit({code})").answer for code in (3, 1)] == ["no plan", ""]
    assert run("while True: pass", limit=0.2)[:2] == ("", 0.2)
