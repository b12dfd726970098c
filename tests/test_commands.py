"""The command line and the clients, against a running agent."""

import asyncio
import json
import os
import shutil
import subprocess
import sys

import pytest

from hearth.client import Accepted, AsyncClient, Result, Stepped, Task, new_key
from hearth.services.simulator.apartment import apartment
from hearth.shared import limits
from hearth.shared.home.scene import write_scene
from tests.agents import HEARTH, ROOT, is_alive, wait_until

GOAL = ["on(apple, coffeetable)"]
CHANGED_RULE = 'never("no apples in the fridge", inside(A,F)) :- is(A,apple), is(F,fridge).'


@pytest.fixture
def scene(tmp_path):
    path = tmp_path / "flat.json"
    path.write_bytes(write_scene(apartment()))
    return path


def task_in(scene, **fields):
    return Task(task=new_key(), scene=scene.read_bytes(), **{"goal": GOAL} | fields)


def test_do_shows_each_step_and_its_result_can_be_fetched(agent, scene):
    done = agent.run("do", "--scene", scene, "--goal", *GOAL, "state(tv, on)")
    assert done.returncode == 0
    result = json.loads(agent.run("fetch", done.stdout.split()[-1], "--json").stdout)
    assert len(result["goal"]) == 2 and result["words"]
    assert all(f"{n:3}. {words}\n" in done.stdout for n, words in enumerate(result["words"], 1))


@pytest.mark.parametrize(
    ("arguments", "status", "code"),
    [
        (["--goal", "on(apple,"], "rejected", 2),
        (["--goal", "holds(agent, fridge)"], "impossible", 3),
        (["colourless green ideas"], "unclear", 4),
    ],
)
def test_do_has_an_exit_status_for_each_outcome(agent, scene, arguments, status, code):
    done = agent.run("do", "--scene", scene, "--json", *arguments)
    assert (json.loads(done.stdout)["status"], done.returncode) == (status, code)


def test_results_are_utf8_in_any_locale(agent, monkeypatch):
    monkeypatch.setitem(agent.env, "PYTHONIOENCODING", "ascii")
    [result] = agent.batch([{"id": "café", "text": "qwerty"}])
    assert result["id"] == "café"


def test_batch_gives_every_line_one_result_in_order(agent, scene, tmp_path):
    with (tmp_path / "huge.json").open("wb") as huge:
        huge.truncate(limits.MESSAGE_BYTES + 1)
    good = {"id": "good", "scene": scene.name, "goal": GOAL, "expect": {"status": "impossible"}}
    faults = {
        "goal": {"goal": "one string"},
        "absent.json": {"scene": "absent.json"},
        "32 MiB": {"scene": "huge.json"},
        "200": {"goal": GOAL * 201},
        "4,000": {"goal": [], "text": "a" * 4001},
    }
    lines = [good, *(good | {"id": cause} | fault for cause, fault in faults.items()), good]
    (tmp_path / "tasks.jsonl").write_text("\n".join([*map(json.dumps, lines), "{oops"]))
    done = agent.run("batch", tmp_path / "tasks.jsonl")
    first, *refused, again, broken = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 0 and first["status"] == again["status"] == "done"
    assert [(r["id"], r["status"]) for r in refused] == [(cause, "rejected") for cause in faults]
    assert all(result["id"] in result["reason"] for result in refused)
    assert broken["status"] == "rejected" and "line 8" in broken["reason"]


def test_a_task_body_that_cannot_be_read_is_rejected_by_its_cause(agent, peer):
    client = peer(agent)
    client.send("task", new_key(), {"id": "mine", "goal": 7})
    result = client.expect("result")
    assert (result["id"], result["status"]) == ("mine", "rejected") and "goal" in result["reason"]


def test_a_key_starts_one_task(agent, scene):
    task = task_in(scene)
    with agent.client() as client:
        first, *middle, result = client.follow(task)
        assert isinstance(first, Accepted) and result.status == "done"
        assert [event.line for event in middle if isinstance(event, Stepped)] == result.steps
        assert list(client.follow(task)) == [result]
        assert client.fetch(task.task) == client.cancel(task.task) == result
        with pytest.raises(LookupError):
            client.fetch(new_key())


@pytest.mark.asyncio
async def test_the_asyncio_client_runs_tasks_side_by_side(agent, scene):
    client = AsyncClient(address=agent.address)
    tasks = [task_in(scene, id=number) for number in range(5)]
    results = await asyncio.gather(*map(client.run, tasks))
    assert [(each.id, each.status) for each in results] == [(n, "done") for n in range(5)]
    assert isinstance(await client.cancel(tasks[0].task), Result)
    assert await client.fetch(tasks[0].task) == results[0]


def test_the_javascript_client(agent):
    if not (shutil.which("node") and (ROOT / "examples" / "node_modules").exists()):
        pytest.skip("needs Node.js, and `make examples/node_modules`")
    command = ["node", ROOT / "examples" / "client.mjs", agent.address, "open the fridge"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0 and "open the fridge" in done.stdout.lower(), done


def test_an_exported_task_replays_and_finds_a_changed_rule(agent, new_agent, scene, tmp_path):
    agent.batch([{"id": "bug", "scene": str(scene), "goal": ["inside(apple, fridge)"]}])

    def recorded():
        lines = agent.run("replay", "--task", "bug", "--json").stdout
        return '"topic":"result"' in lines and lines

    lines, file = wait_until(recorded), tmp_path / "bug.hearth"
    assert json.loads(lines.splitlines()[0])["topic"] == "task"
    agent.run("replay", "--task", "bug", "--export", file, check=True)
    elsewhere = new_agent()
    assert elsewhere.run("replay", file, "--json").stdout == lines
    assert elsewhere.run("replay", file, "--step", input="\n").stdout.count("\n") == 2
    for stage in ("simulator", "perception", "interpreter", "compiler", "reasoner"):
        same = elsewhere.run("replay", file, "--stage", stage, "--check")
        assert same.returncode == 0, same.stdout + same.stderr
    (rules := elsewhere.home / "kb" / "rules").mkdir(parents=True)
    (rules / "mine.lp").write_text(CHANGED_RULE)
    changed = elsewhere.run("replay", file, "--stage", "compiler", "--check")
    assert changed.returncode == 1 and "1 of 1 answers differ" in changed.stdout


def test_commands_share_an_agent_of_their_own_and_the_last_stops_it(new_agent, scene):
    agent = new_agent()
    command = [*HEARTH, "do", "--scene", str(scene), "--goal", *GOAL]
    both = [agent.spawn(*command) for _ in range(2)]
    pids = wait_until(lambda: [stage.pid for stage in agent.stages()])
    assert [process.wait(120) for process in both] == [0, 0], agent.log()
    wait_until(lambda: not any(map(is_alive, pids)))
    assert agent.run("cancel", "anything").returncode == os.EX_UNAVAILABLE


def test_do_imports_nothing_heavy():
    code = "import sys, hearth.tools.cli, hearth.tools.commands.do; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"asyncio", "clingo", "numpy", "rich"} & set(loaded)
