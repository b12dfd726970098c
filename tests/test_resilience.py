"""Whole agents that are killed, scaled, disturbed and starved."""

import os
import resource
import shutil
import signal
import subprocess
import sys

import pytest

from hearth.client import Stepped, Trouble, new_key
from hearth.shared.runtime.process import stages
from tests import trials
from tests.agents import HEARTH, ROOT, Agent, is_alive, wait_until
from tests.witness import Witness, mixed, puzzle

TICK = 0.5


def errands(count, seed=0):
    return list(trials.tasks_from(None, count, seed))


@pytest.fixture(scope="module")
def honcho(tmp_path_factory):
    with Agent(tmp_path_factory.mktemp("honcho"), simulator_tick=TICK) as agent:
        yield agent.start(honcho=True, reasoner=2, compiler=2)


@pytest.fixture(autouse=True)
def whole_again(request):
    if "honcho" in request.fixturenames:
        agent = request.getfixturevalue("honcho")
        wait_until(lambda: len(agent.stages()) == len(stages.RING) + 3)


def busy_with(agent, key):
    return [s.pid for s in agent.stages() if s.name == "reasoner" and s.task == key]


def test_a_bare_pyzmq_client_under_honcho(honcho, peer):
    client = peer(honcho)
    client.send("task", new_key(), {"goal": ["state(tv, on)"]})
    result = client.expect("result")
    assert result["status"] == "done" and result["steps"][-1].startswith("[SWITCHON] <tv>")


def test_a_long_solve_holds_up_nobody_and_ends_with_its_task(agent):
    with agent.client() as client, agent.client() as other:
        other.submit(hard := puzzle())
        [solver] = wait_until(lambda: busy_with(agent, hard.task))
        assert [client.run(task).status for task in errands(3)] == ["done"] * 3
        assert busy_with(agent, hard.task) == [solver]
        assert os.getpriority(os.PRIO_PROCESS, solver) >= min(19, os.nice(0) + 1)
        assert other.cancel(hard.task).status == "cancelled"
    wait_until(lambda: not is_alive(solver))
    assert f"task={hard.task} deaths" not in agent.log() and agent.pids("reasoner")


def test_a_disturbance_in_every_task(honcho):
    report = trials.run_disturbed(honcho, errands(20), seed=0)
    assert report["faults"] == report["not_done"] == []
    assert set(report["disturbances"]) == {"move", "shut", "fail"}


def test_chaos(honcho):
    _, report = trials.run_chaos(honcho, [*mixed(errands(70))], seed=0, pause=6)
    assert report["faults"] == [] and set(report["kills"]) == {"bus", *stages.RING}


def test_chores_that_end_early_leave_nothing_on_though_processes_are_killed(new_agent):
    agent = new_agent(simulator_pace=0.05, simulator_tick=0.01).start()
    report = trials.run_stops(agent, count=8, seed=0)
    assert report["faults"] == [] and report["at_risk"] and report["statuses"]["cancelled"]


def test_a_routine_runs_once_though_a_process_is_killed_at_its_time(honcho):
    assert trials.run_routines(honcho, ["bus", *stages.RING], seed=0)["faults"] == []


def test_a_task_outlives_the_whole_agent(new_agent):
    agent = new_agent(simulator_pace=0.05, simulator_tick=0.01).start()
    witness, [task] = Witness(agent), errands(1)
    with agent.client() as client:
        events = client.follow(task)
        next(event for event in events if isinstance(event, Stepped))
        pids = [stage.pid for stage in agent.stages()]
        for pid in [agent.processes[0].pid, *pids]:
            os.kill(pid, signal.SIGKILL)
        agent.start()
        *_, result = events
    assert result.status == "done" and list(witness.faults(task, result)) == []


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_full_disk_is_a_clear_error_and_loses_nothing(new_agent):
    """A limit on the size of its files is a full disk for one process alone."""
    agent = new_agent(simulator_pace=0.05, simulator_tick=0.01).start()
    witness, [accepted, late] = Witness(agent), errands(2)
    [executor] = agent.pids("executor")

    def limit_files(size):
        resource.prlimit(executor, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with agent.client() as client, agent.client() as other:
        events = client.follow(accepted)
        next(event for event in events if isinstance(event, Stepped))
        limit_files(1)
        assert "disk" in next(event for event in events if isinstance(event, Trouble)).reason
        refusal = other.run(late)
        assert refusal.status == "failed" and "disk" in refusal.reason
        limit_files(resource.RLIM_INFINITY)
        *_, result = events
        assert result.status == "done" and list(witness.faults(accepted, result)) == []
        assert other.run(late).status == "done"


def test_an_outside_process_takes_the_simulators_place(new_agent):
    agent = new_agent().start(simulator=0)
    agent.spawn(sys.executable, ROOT / "examples" / "world.py", agent.address)
    [result] = agent.batch([{"goal": ["state(lamp, on)"]}])
    assert result["status"] == "done" and agent.log().count("switchon [3]") == 1


@pytest.fixture
def two_hosts():
    """Command prefixes for two new network namespaces, 10.0.0.1 and 10.0.0.2, joined by a cable."""
    names = [f"hearth-{new_key()[:8]}" for _ in range(2)]
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", names[0]]).returncode:
        pytest.skip("needs iproute2, and the right to make network namespaces")
    try:
        script = f"""netns add {names[1]}
            link add cable netns {names[0]} type veth peer name cable netns {names[1]}"""
        subprocess.run(["ip", "-batch", "-"], input=script, text=True, check=True)
        for number, name in enumerate(names, 1):
            script = f"addr add 10.0.0.{number}/30 dev cable\nlink set cable up"
            subprocess.run(["ip", "-n", name, "-batch", "-"], input=script, text=True, check=True)
        yield [["ip", "netns", "exec", name] for name in names]
    finally:
        for name in names:
            subprocess.run(["ip", "netns", "delete", name])


def test_a_reasoner_on_another_host_serves_only_with_a_known_key(two_hosts, new_agent):
    here, there = two_hosts
    agent = new_agent(bus_listen="tcp://10.0.0.1:7440")
    keyless = subprocess.run([*here, *HEARTH, "stage", "bus"], env=agent.env, capture_output=True)
    assert keyless.returncode == os.EX_CONFIG and b"hearth keys" in keyless.stderr

    friend, stranger = (new_agent(bus_connect="tcp://10.0.0.1:7440") for _ in range(2))
    for name, host in (("friend", friend), ("stranger", stranger)):
        agent.run("keys", name, check=True)
        shutil.copytree(agent.home / "keys" / "issued" / name, host.home / "keys")
    agent.run("keys", "stranger", "--revoke", check=True)
    agent.spawn(*here, *HEARTH, "up", "-c", "reasoner=0,console=0")
    stranger.spawn(*there, *HEARTH, "stage", "reasoner")
    wait_until(lambda: len(agent.stages()) == len(stages.RING))
    wait_until(lambda: "unknown key" in agent.log())
    with agent.client() as client:
        client.submit(*errands(1))
        wait_until(lambda: client.status().queued["reasoner"] == 1)
        assert agent.pids("reasoner") == []
        friend.spawn(*there, *HEARTH, "stage", "reasoner")
        *_, result = client.events()
    assert result.status == "done" and len(agent.pids("reasoner")) == 1
