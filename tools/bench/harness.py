"""A fresh agent in a home of its own, driven as a user would drive it."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from unittest import mock

import msgspec
import psutil
from msgspec import Struct
from rich.progress import Progress

from hearth.client import Client, NoAgentError
from hearth.shared.errors import SetupError
from hearth.shared.runtime.bus import recording
from hearth.shared.runtime.bus.messages import Status
from hearth.shared.runtime.bus.recording import Record
from hearth.shared.runtime.process import stages
from hearth.tasks import TaskLine

HEARTH = [sys.executable, "-m", "hearth"]
READY_SECONDS = 120
RECORDING_SECONDS = 10


class Outcome(Struct):
    id: str | int | None
    key: str
    status: Status
    steps: list[str]
    reason: str
    plan_ms: float | None


class Rig(Struct):
    home: Path
    keeper: subprocess.Popen[bytes]
    progress: Progress
    start_ms: float = 0.0

    def batch(self, title: str, tasks: Sequence[TaskLine], *options: str) -> list[Outcome]:
        """Run `hearth batch`, one task at a time unless the options say otherwise."""
        path = self.home / "tasks.jsonl"
        path.write_bytes(msgspec.json.Encoder().encode_lines(tasks))
        command = [*HEARTH, "batch", str(path), "--jobs", "1", *options]
        with (
            (self.home / "batch.log").open("w+") as log,
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log) as run,
        ):
            lines = self.progress.track(run.stdout or (), len(tasks), description=title)
            outcomes = [msgspec.json.decode(line, type=Outcome) for line in lines]
        if run.returncode:
            raise SetupError(f"hearth batch failed: {Path(log.name).read_text()[-500:]}")
        return outcomes

    def command_ms(self, *arguments: str) -> float:
        began = time.perf_counter()
        run = subprocess.run([*HEARTH, *arguments], capture_output=True, text=True)
        if run.returncode:
            raise SetupError(f"hearth {arguments[0]} failed: {run.stdout}{run.stderr}")
        return since(began)

    def idle(self, seconds: float) -> tuple[float, float, float]:
        """The percentage of a core that all the agent's processes use, and their megabytes.

        The first size adds up what is resident in each. The second counts a shared page once.
        """
        keeper = psutil.Process(self.keeper.pid)
        processes = [keeper, *keeper.children(recursive=True)]
        before = sum(sum(each.cpu_times()[:2]) for each in processes)
        time.sleep(seconds)
        used = sum(sum(each.cpu_times()[:2]) for each in processes) - before
        sizes = [each.memory_full_info() for each in processes]
        resident, shared_once = sum(x.rss for x in sizes), sum(x.pss for x in sizes)
        return 100 * used / seconds, resident / 1e6, shared_once / 1e6


@contextlib.contextmanager
def fresh_agent(progress: Progress, **settings: object) -> Iterator[Rig]:
    """`hearth up` with an empty memory. Keywords are settings, as `compiler_rooms=False`."""
    with (
        tempfile.TemporaryDirectory(prefix="hearth-bench-") as home,
        agent_in(Path(home), progress, **settings) as rig,
    ):
        yield rig


@contextlib.contextmanager
def agent_in(home: Path, progress: Progress, **settings: object) -> Iterator[Rig]:
    """`hearth up` with whatever an earlier agent in that home has learned."""
    overrides = {f"HEARTH_{key.upper()}": str(value).lower() for key, value in settings.items()}
    with (
        mock.patch.dict(os.environ, overrides, HEARTH_HOME=str(home)),
        (home / "agent.log").open("w") as log,
    ):
        began = time.perf_counter()
        with subprocess.Popen([*HEARTH, "up"], stdout=log, stderr=log) as keeper:
            try:
                while not _is_ready():
                    if keeper.poll() is not None or since(began) > 1000 * READY_SECONDS:
                        said = Path(log.name).read_text()[-500:]
                        raise SetupError(f"the agent did not start: {said}")
                    time.sleep(0.05)
                yield Rig(home, keeper, progress, since(began))
            finally:
                keeper.terminate()


def recorded(outcome: Outcome) -> list[Record]:
    """A task's messages, once the recorder has caught up with its result."""
    end = time.monotonic() + RECORDING_SECONDS
    while time.monotonic() < end:
        records = list(recording.read(outcome.key))
        if any(record.topic == "result" for record in records):
            return records
        time.sleep(0.05)
    raise SetupError(f"the recording lacks the task {outcome.id}")


def since(began: float) -> float:
    return 1000 * (time.perf_counter() - began)


def _is_ready() -> bool:
    with contextlib.suppress(NoAgentError), Client() as client:
        return {each.name for each in client.status(timeout=0.2).stages} >= set(stages.PROCESSES)
    return False
