"""`hearth plan` beside Fast Downward on a suite of PDDL, each as a whole process."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from hearth.shared.errors import BadInputError
from hearth.tasks import EXIT_STATUS
from hearth.tools.bench.fast_downward import lama_first
from hearth.tools.bench.harness import HEARTH
from hearth.tools.bench.report import Cell, Table
from hearth.tools.bench.suites import Suites, read_suite

SECONDS = 30.0  # for a problem that has no deadline of its own
MEMORY = "MB is the peak of a run's largest process, and never less than this benchmark's own."
HEARTHS_PROOF = {EXIT_STATUS["impossible"]}
PEERS_PROOFS = {10, 11}  # its exit statuses for a problem that has no plan
MEGABYTE = 10**6 if sys.platform == "darwin" else 10**6 / 1024  # in the units of ru_maxrss


class Run(NamedTuple):
    answer: str  # `plan`, `no plan`, or empty
    seconds: float  # the whole limit, where it gave no answer
    megabytes: float


def pddl(suites: Suites, file: Path | None) -> list[Table]:
    if file is None:
        raise BadInputError("`hearth bench pddl` needs --suite FILE")
    tasks = suites.sample([task for task in read_suite(file) if task.domain and task.problem])
    if not tasks:
        raise BadInputError(f"no line of {file} has a domain and a problem")
    folder, peer = suites.scratch, lama_first(suites.scratch)
    rows: list[dict[str, Cell]] = []
    pairs = []
    for task in suites.progress.track(tasks, description=file.name):
        files, limit = [str(task.domain), str(task.problem)], task.deadline or SECONDS
        ours = measure([*HEARTH, "plan", *files], folder, limit, HEARTHS_PROOF)
        theirs = measure([*peer, *files], folder, limit, PEERS_PROOFS)
        pairs.append((ours, theirs))
        rows.append(
            {
                "problem": str(task.id),
                **{"Hearth": ours.answer, "s": ours.seconds, "MB": ours.megabytes},
                **{"FD": theirs.answer, "FD s": theirs.seconds, "FD MB": theirs.megabytes},
                "ratio": ours.seconds / theirs.seconds,
            }
        )
    summary: list[dict[str, Cell]] = [
        {
            "planner": name,
            "answered": sum(bool(run.answer) for run in runs),
            "of": len(runs),
            "median s": median(run.seconds for run in runs),
            "most MB": max(run.megabytes for run in runs),
            "median ratio": median(
                a.seconds / b.seconds for a, (_, b) in zip(runs, pairs, strict=True)
            ),
        }
        for name, runs in zip(("Hearth", "Fast Downward"), zip(*pairs, strict=True), strict=True)
    ]
    notes = ["FD is Fast Downward's lama-first. No answer counts as the whole time limit.", MEMORY]
    return [Table(file.name, rows, notes), Table(f"{file.name}, in all", summary)]


def measure(command: list[str], folder: Path, limit: float, proofs: set[int]) -> Run:
    quiet = subprocess.DEVNULL
    began = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet, process_group=0)
    peak = 0.0

    def stop() -> None:
        nonlocal peak
        with contextlib.suppress(psutil.Error):  # once killed, they would not be counted
            peak = max(p.memory_info().rss for p in _family(process.pid)) / 1e6
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)

    timer = threading.Timer(limit, stop)
    timer.start()
    try:
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
    finally:
        timer.cancel()
        stop()
    process.returncode = code = os.waitstatus_to_exitcode(status)
    answer = {0: "plan", **dict.fromkeys(proofs, "no plan")}.get(code, "")
    return Run(answer, seconds if answer else limit, max(peak, usage.ru_maxrss / MEGABYTE))


def _family(pid: int) -> list[psutil.Process]:
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]
