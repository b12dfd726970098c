"""Processes are brought back, and none is left behind."""

import os
import re
import signal
import sys

import pytest

from hearth.shared.runtime.process import stages
from tests.agents import ROOT, is_alive, wait_until

FEW = dict.fromkeys(stages.PROCESSES, 0) | {"bus": 1, "perception": 1}


def test_the_procfile_names_every_process():
    lines = (ROOT / "Procfile").read_text().splitlines()
    kept = [
        re.fullmatch(r"(\w+): exec python -m hearth.shared.runtime.process.keeper \1", x)[1]
        for x in lines
    ]
    assert kept == list(stages.PROCESSES)


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP])
def test_a_killed_or_stopped_process_is_replaced_alone(new_agent, blow):
    agent = new_agent(bus_silence=2).start(honcho=True, **FEW)
    for victim, other in (("perception", "bus"), ("bus", "perception")):
        [old], others = agent.pids(victim), agent.pids(other)
        os.kill(old, blow)
        wait_until(lambda: len({s.pid for s in agent.stages()} - {old}) == 2)  # noqa: B023
        assert not is_alive(old) and agent.pids(other) == others


@pytest.mark.parametrize("honcho", [True, False])
@pytest.mark.parametrize("blow", [signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_the_agent(new_agent, honcho, blow):
    agent = new_agent(bus_silence=2).start(honcho=honcho, **FEW)
    pids = [stage.pid for stage in agent.stages()]
    assert len(pids) == 2
    agent.processes[0].send_signal(blow)
    wait_until(lambda: not any(map(is_alive, pids)))
    wait_until(lambda: agent.run("status").returncode == 1)


def test_a_stage_that_never_starts_stops_the_agent(new_agent, tmp_path):
    (tmp_path / "zmq.py").write_text("raise ImportError('a broken installation')")
    agent = new_agent()
    agent.env["PYTHONPATH"] = str(tmp_path)
    keeper = agent.spawn(sys.executable, "-m", "hearth.shared.runtime.process.keeper", "perception")
    assert keeper.wait(60) == os.EX_CONFIG
    assert "a broken installation" in agent.log() and "perception can't start" in agent.log()
