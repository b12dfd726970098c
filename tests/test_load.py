"""Many tasks, many clients, and none."""

import signal
import sqlite3
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context

import pytest

from hearth import client as clients
from hearth.services.executor import task_queue
from hearth.services.executor.journal import Journal
from hearth.services.executor.stage import Executor
from hearth.services.simulator.apartment import apartment
from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.home.scene import write_scene
from hearth.shared.runtime import store
from hearth.shared.runtime.bus import messages as m
from tests.agents import HEARTH, wait_until


@pytest.fixture
def executor(tmp_path, monkeypatch):
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path))
    return Executor()


def opened(messages):
    return [each.task for each in messages if isinstance(each, m.Open)]


def send(executor, key, **fields):
    return opened(executor.handle(m.Task(task=key, client=key[0], text="go", **fields)))


def end(executor, key):
    return opened(executor.handle(m.Halt(task=key, turn=1, status="failed", reason="")))


def test_clients_take_turns_in_the_home_through_a_restart(executor):
    order = [key for each in ("a1", "a2", "a3", "a4", "b1", "b2") for key in send(executor, each)]
    executor = Executor()
    while following := end(executor, order[-1]):
        order += following
    assert order == ["a1", "a2", "b1", "a3", "b2", "a4"]


def test_a_full_queue_refuses_its_own_client_alone(executor, monkeypatch):
    monkeypatch.setattr(task_queue, "AT_ONCE_EACH", 1)
    monkeypatch.setattr(limits, "WAITING_TASKS", 2)
    monkeypatch.setattr(limits, "WAITING_IN_ALL", 3)
    assert [send(executor, key, scene=b"") for key in ("a1", "a2", "a3")] == [["a1"], [], []]
    with pytest.raises(BadInputError, match="at most 2 tasks of one client"):
        send(executor, "a4", scene=b"")
    assert [send(executor, key, scene=b"") for key in ("b1", "b2")] == [["b1"], []]
    with pytest.raises(BadInputError, match="at most 3 tasks may wait"):
        send(executor, "c1", scene=b"")


def test_one_message_cancels_many_and_starts_none_of_them(executor):
    for key in "a1", "a2", "a3", "b1":
        send(executor, key)
    out = executor.handle(m.Cancel(task="a3", others=["a1", "a2", "a2", "unknown"]))
    assert opened(out) == ["b1"]
    results = [each for each in out + executor.tick() if isinstance(each, m.Result)]
    assert sorted(each.task for each in results) == ["a1", "a2", "a3"]
    assert {each.status for each in results} == {"cancelled"}
    assert Journal().db.execute("SELECT key FROM requests").fetchall() == [("b1",)]


def test_ctrl_c_leaves_nothing_of_a_batch(new_agent):
    agent = new_agent().start()
    (agent.home / "many.jsonl").write_text('{"text": "feed me"}\n' * 3_000)
    batch = agent.spawn(*HEARTH, "batch", "--jobs", "3000", agent.home / "many.jsonl")
    with closing(sqlite3.connect(agent.home / "journal.sqlite")) as journal:
        unfinished = "SELECT count(*) FROM runs"
        wait_until(lambda: journal.execute(unfinished).fetchone()[0] > 300)
        batch.send_signal(signal.SIGINT)
        assert batch.wait() == 130
        assert journal.execute(unfinished).fetchone() == (0,)


def test_cancelling_all_waits_for_the_safe_stop_of_an_earlier_task(new_agent):
    agent = new_agent(simulator_pace=0.3).start()
    with agent.client() as client:
        client.submit(m.Task(task="tap", text="turn on the kitchen faucet, then turn on the TV"))
        client.submit(m.Task(task="waiting", text="turn on the radio"))
        next(x for x in client.events() if isinstance(x, m.Stepped) and "SWITCHON" in x.line)
        client.cancel_all()
    with closing(sqlite3.connect(agent.home / "journal.sqlite")) as journal:
        assert journal.execute("SELECT count(*) FROM runs").fetchone() == (0,)


def test_a_disturbance_waits_for_a_task_with_that_id(agent, tmp_path):
    (scene := tmp_path / "flat.json").write_bytes(write_scene(apartment()))
    said = agent.run("disturb", "move", "apple", "bed", "--task", "early", "--after", "1").stdout
    assert "waits" in said
    [result] = agent.batch([{"id": "early", "scene": str(scene), "goal": ["holds(agent, apple)"]}])
    assert result["status"] == "done"
    assert sum(step.startswith("[WALK] <apple>") for step in result["steps"]) == 2


def open_store(name, barrier):
    barrier.wait()
    with closing(store.connect(name, 1, "CREATE TABLE t (x)")) as db:
        return db.execute("SELECT count(*) FROM t").fetchone()


def test_processes_open_a_new_store_together(executor):
    context = get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(2, context) as pool:
        barrier = manager.Barrier(2)
        names = [f"store{number // 2}" for number in range(300)]
        assert set(pool.map(open_store, names, [barrier] * len(names))) == {(0,)}


def test_a_client_with_no_agent_soon_says_so(executor, monkeypatch):
    monkeypatch.setattr(clients, "FIRST_TIMEOUT", 0.1)
    with clients.Client() as client, pytest.raises(clients.NoAgentError, match=r"0\.1 seconds"):
        client.run(m.Task(task="k", text="feed me"))
