"""The stage runtime, with handlers that misbehave."""

import contextlib
import itertools
import os
import sqlite3
import subprocess
import sys

import pytest

from hearth.shared.errors import BadInputError
from hearth.shared.runtime.bus import wire
from hearth.shared.runtime.bus.messages import Changed, Close, Disturb
from hearth.shared.runtime.process import runtime
from tests.agents import is_alive, wait_until


@pytest.mark.parametrize(
    ("stage", "message", "error", "topic", "status"),
    [
        ("simulator", Close(task="k", turn=3), BadInputError, "halt", "rejected"),
        ("simulator", Close(task="k", turn=3), KeyError, "halt", "failed"),
        ("simulator", Disturb(task="k", change="fail"), KeyError, "trouble", None),
        ("executor", Changed(task="k"), OSError, "trouble", None),
    ],
)
def test_an_exception_replaces_the_whole_answer(stage, message, error, topic, status):
    def handle(_):
        yield Close(task="half an answer")
        raise error("the cause")

    [reply] = runtime.answer(stage, handle, sent := wire.seal(message))
    assert reply.topic == topic and getattr(reply.open(), "status", None) == status
    assert (reply.header.task, reply.header.turn) == ("k", message.turn)
    assert reply.header.parent == sent.header.id and "the cause" in reply.open().reason


def test_a_full_store_leaves_the_task_waiting():
    with contextlib.closing(sqlite3.connect(":memory:")) as db:
        db.execute("PRAGMA max_page_count = 1")
        sent = wire.seal(Close(task="k"))
        [reply] = runtime.answer("simulator", lambda _: db.execute("CREATE TABLE t (x)"), sent)
    assert reply.topic == "trouble" and "disk is full" in reply.open().reason


def kept(agent, name, code, folder):
    """Run `code` under a real keeper, in place of the stage `name`."""
    (folder / "sitecustomize.py").write_text(
        "from hearth.shared.runtime.process import stages\nstages.module = lambda name: 'stand_in'"
    )
    (folder / "stand_in.py").write_text(
        f"from hearth.shared.runtime.process.runtime import *\n{code}"
    )
    paths = str(folder), agent.env.get("PYTHONPATH")
    agent.env["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    agent.spawn(sys.executable, "-m", "hearth.shared.runtime.process.keeper", name)
    return wait_until(lambda: agent.pids(name))[0]


def test_a_stage_that_hangs_on_a_message_is_replaced(new_agent, peer, tmp_path):
    agent = new_agent(bus_silence=2, bus_patience=0.1).start_only("bus")
    first = kept(agent, "simulator", "serve('simulator', lambda _: time.sleep(999))", tmp_path)
    peer(agent).send("close", "k")
    wait_until(lambda: agent.pids("simulator") not in ([], [first]))
    assert not is_alive(first)


def test_a_reasoner_that_grows_hands_over_without_losing_a_message(new_agent, peer, tmp_path):
    agent = new_agent().start_only("bus")
    code = """
import hearth.shared.runtime.process.runtime as runtime
leak = []
def answer(name, handle, envelope):
    leak.append(b"x" * 50_000)
    return [envelope._replace(topic="halt")]
runtime.answer = answer
serve("reasoner", None)
"""
    first, executor = kept(agent, "reasoner", code, tmp_path), peer(agent, "executor")
    for turn in itertools.count():
        executor.send("program", "k", turn=turn)
        assert executor.receive()[1].get("turn", 0) == turn
        executor.finish()
        if turn % 20 == 0 and not is_alive(first):
            break
        assert turn < 20_000
    assert "died" not in agent.log() and agent.pids("reasoner")


def test_easy_work_passes_a_long_job_whose_worker_then_leaves(new_agent, peer, tmp_path):
    agent = new_agent().start_only("bus")
    code = f"""
import hearth.shared.runtime.process.runtime as runtime
def answer(name, handle, envelope):
    while envelope.header.task == "hard" and not os.path.exists({str(tmp_path / "solved")!r}):
        time.sleep(0.05)
    return [envelope._replace(topic="halt")]
runtime.answer = answer
serve("reasoner", None)
"""
    first, executor = kept(agent, "reasoner", code, tmp_path), peer(agent, "executor")
    for task in "hard", "easy":
        executor.send("program", task)
    assert executor.receive()[1]["task"] == "easy"
    executor.finish()
    (tmp_path / "solved").touch()
    assert executor.receive()[1]["task"] == "hard"
    wait_until(lambda: not is_alive(first))
    assert len(agent.pids("reasoner")) == 1 and "died" not in agent.log()


def test_ticks_go_on_while_the_queue_is_never_empty(new_agent, peer, tmp_path):
    agent = new_agent().start_only("bus")
    code = """
from hearth.shared.runtime.bus.messages import Changed
serve("simulator", lambda message: [message], lambda: [Changed(task="tick")], period=0.01)
"""
    kept(agent, "simulator", code, tmp_path)
    client = peer(agent)
    for key in "abc":
        client.send("close", key)
    before = client.sync()["queued"]["executor"]
    wait_until(lambda: client.sync()["queued"]["executor"] > before + 20)
    assert client.sync()["queued"]["simulator"] >= 2


def test_an_event_is_one_line_whatever_its_fields_hold():
    code = """if True:
        from hearth.shared.log import *
        start_logging("bus", "info")
        task_in_hand.set("k")
        log.debug("unseen")
        log.warning("100% odd", reason='a "b"\\nlevel=error \\x1b', id=None)
    """
    [line] = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    fields = (
        r'level=warning stage=bus event="100% odd" reason="a \"b\"\nlevel=error \u001b" id= task=k'
    )
    assert line.partition(" ")[2] == fields
