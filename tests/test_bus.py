"""The real bus process, with bare peers for stages and clients."""

import os
import signal
import stat
from pathlib import Path

import pytest
import zmq

from hearth.services.bus.broker import LONG_JOBS_EACH
from hearth.shared import limits
from hearth.shared.runtime.bus import recording
from tests.agents import HEARTH, Agent, wait_until
from tests.peers import frames


@pytest.fixture
def bus(new_agent):
    return new_agent().start_only("bus")


def test_a_task_sent_before_the_bus_is_up_waits_for_the_executor(new_agent, peer):
    agent = new_agent()
    client, stranger = peer(agent), peer(agent)
    client.send("task", "k", {"text": "hello"})
    executor = peer(agent.start_only("bus"), "executor")
    assert executor.expect("task") == {"text": "hello"}
    executor.finish(frames("result", "k", {"status": "done"}))
    assert client.expect("result") == {"status": "done"}
    assert stranger.pending() == []


def test_work_goes_to_whoever_is_free_and_a_repeat_is_dropped(bus, peer):
    client, slow = peer(bus), peer(bus, "reasoner")
    for task in ("hard", "hard", "easy", "easy", "last"):
        client.send("program", task, turn=1)
    assert slow.receive()[1]["task"] == "hard"
    quick = peer(bus, "reasoner")
    for task in ("easy", "last"):
        assert quick.receive()[1]["task"] == task
        quick.finish()
    assert quick.pending() == slow.pending() == []
    client.send("program", "easy", turn=1)
    assert quick.receive()[1]["task"] == "easy"


def test_clients_are_served_in_turn_and_named_to_the_executor(bus, peer):
    greedy, modest = peer(bus), peer(bus)
    for number in range(50):
        greedy.send("task", f"greedy {number}")
    greedy.sync()
    modest.send("task", "modest", client="a name of its own choosing")
    modest.sync()
    executor, headers = peer(bus, "executor"), []
    for _ in range(3):
        headers.append(executor.receive()[1])
        executor.finish()
    assert [each["task"] for each in headers] == ["greedy 0", "modest", "greedy 1"]
    assert headers[0]["client"] == headers[2]["client"] != headers[1]["client"]
    assert "choosing" not in headers[1]["client"]


def test_one_client_cannot_take_every_worker_aside(bus, peer):
    greedy, modest = peer(bus), peer(bus)
    for number in range(LONG_JOBS_EACH + 1):
        greedy.send("fetch", f"hard {number}")
        greedy.send("program", f"hard {number}")
    workers = [peer(bus, "reasoner") for _ in range(LONG_JOBS_EACH)]
    for worker in workers:
        worker.expect("aside")
    spare = peer(bus, "reasoner")
    modest.send("fetch", "easy")
    modest.send("program", "easy")
    assert spare.receive()[1]["task"] == "easy"
    spare.finish()
    workers[0].close()
    assert spare.receive()[1]["task"].startswith("hard")


def test_a_message_that_kills_three_workers_fails_its_task_alone(bus, peer):
    executor = peer(bus, "executor")
    executor.send("program", "poison", turn=7)
    executor.send("program", "harmless")
    for deaths in (1, 2, 3):
        reasoner = peer(bus, "reasoner")
        assert reasoner.receive()[1]["task"] == "poison"
        reasoner.close()
        wait_until(lambda: f"deaths={deaths}" in bus.log())  # noqa: B023
    topic, header, body = executor.receive()
    assert (topic, header["task"], header["turn"], body["status"]) == (
        "halt",
        "poison",
        7,
        "failed",
    )
    assert peer(bus, "reasoner").receive()[1]["task"] == "harmless"


def test_a_result_ends_the_work_on_its_task_but_not_the_tidying(bus, peer):
    executor, reasoner = peer(bus, "executor"), peer(bus, "reasoner")
    for topic in ("program", "recalled", "close", "result"):
        executor.send(topic, "k")
    assert [reasoner.receive()[0] for _ in range(2)] == ["program", "abandon"]
    reasoner.close()
    queued = executor.sync()["queued"]
    assert {stage for stage, count in queued.items() if count} == {"simulator"}


def test_a_second_executor_or_agent_is_refused(bus, peer):
    first = peer(bus, "executor")
    assert "only one" in peer(bus, "executor").expect("refused")["reason"]
    second = bus.run("stage", "bus")
    assert second.returncode == os.EX_CONFIG and "only one" in second.stderr
    assert [stage["name"] for stage in first.sync()["stages"]] == ["bus", "executor"]


def test_a_malformed_message_costs_one_log_line(bus, peer):
    client = peer(bus)
    good = frames("task", "k")
    malformed = [
        [b"task"],
        [b"task", b"\xc1", b""],
        [b"\xff", *good[1:]],
        frames("gossip"),
        frames("task", "k", v=2),
        frames("task", ""),
        frames("task", "k" * 201),
        frames("hello", body={"name": "cook"}),
    ]
    for message in malformed:
        client.socket.send_multipart(message)
    assert client.pending() == ["refused"] * len(malformed)
    assert bus.log().count("malformed message") == len(malformed)
    assert "Traceback" not in bus.log()


def test_an_oversize_task_is_rejected_by_name(bus, peer):
    client = peer(bus)
    client.send("task", "k", {"id": 7, "scene": bytes(limits.MESSAGE_BYTES)})
    result = client.expect("result")
    assert (result["id"], result["status"]) == (7, "rejected") and "32 MiB" in result["reason"]


def test_a_tap_that_reads_nothing_holds_nothing_up(bus, peer):
    with zmq.Context.instance().socket(zmq.SUB) as tap:
        tap.rcvhwm = 1
        tap.subscribe(b"")
        tap.connect(bus.address.removesuffix("bus") + "tap")
        client = peer(bus)
        wait_until(lambda: client.send("tick") or tap.poll(10))
        for _ in range(5_000):
            client.send("tick", body=bytes(2_000))
        client.send("program", "k")
        assert client.sync()["queued"]["reasoner"] == 1


def test_the_recording_drops_its_oldest_tasks_whole(new_agent, peer):
    agent = new_agent(recording_megabytes=1).start_only("bus")
    client = peer(agent)
    for number in range(20):
        client.send("task", f"key{number}", {"id": number, "scene": os.urandom(100_000)})
        client.send("cancel", f"key{number}")
    client.sync()
    agent.stop()
    with agent.as_home():
        kept = [task.key for task in recording.tasks()]
        assert 5 < len(kept) < 11 and kept == [f"key{19 - n}" for n in range(len(kept))]
        assert [each.topic for each in recording.read()] == ["task", "cancel"] * len(kept)
        assert recording.find("19") == "key19"


def test_a_deep_home_has_a_private_socket_of_its_own(tmp_path):
    deep = tmp_path / ("deep" * 40)
    with Agent(deep / "one") as one, Agent(deep / "two") as two:
        one.start_only("bus")
        assert two.stages() == []
        for agent in (one, two):
            folder = Path(agent.address.removeprefix("ipc://")).parent
            assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_tap_follows_a_task_by_its_id(bus, peer):
    client = peer(bus)
    tap = bus.spawn(*HEARTH, "tap", "--task", "mine", "--topic", "cancel", "--json")

    def heard():
        for key, name in (("a", "theirs"), ("b", "mine")):
            client.send("task", key, {"id": name})
            client.send("cancel", key)
        return [line for line in bus.log().splitlines() if line.startswith("{")]

    lines = wait_until(heard)
    tap.send_signal(signal.SIGINT)
    assert all('"topic":"cancel"' in line and '"task":"b"' in line for line in lines)
