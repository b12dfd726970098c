"""Keeps processes running: `python -m hearth.shared.runtime.process.keeper [--while-used] NAME...`.

honcho stops everything when one process ends, and leaves orphans when it is killed. So each
Procfile line is a keeper of one process, and `hearth up` is one keeper of them all.
"""

import contextlib
import gc
import os
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

from hearth.shared.errors import SetupError
from hearth.shared.runtime import folders
from hearth.shared.runtime.process import stages
from hearth.shared.runtime.process.launch import launch, preload
from hearth.shared.runtime.process.stages import HEARTBEAT, REPLACE_ME, REPLACES

KEEPER = [sys.executable, "-P", "-m", "hearth.shared.runtime.process.keeper"]
START_SECONDS = 300
STOP_SECONDS = 3
MOST_FAILED_STARTS = 4
YOUNG_OBJECTS = 20_000  # between collections; nearly all that a start makes is kept
HAS_ENDED = os.WEXITED | os.WNOHANG | os.WNOWAIT  # asks without waiting or reaping


class Child:
    def __init__(self, name: str, failed_starts: int = 0, replaces: int = 0) -> None:
        self.name, self.failed_starts = name, failed_starts
        self.heartbeat, theirs = os.pipe()
        threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
        variables = threads | {HEARTBEAT: str(theirs), REPLACES: str(replaces)}
        self.pid = launch(name, variables, theirs)
        os.close(theirs)
        self.due = time.monotonic() + START_SECONDS
        self.started = self.has_successor = False

    def signal(self, number: int) -> None:
        """Signal the child and whatever it has started."""
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, number)

    def reap(self, grace: float) -> int:
        """Give it a while to end by itself, kill its group, and return its exit status."""
        end = time.monotonic() + grace
        while time.monotonic() < end and not os.waitid(os.P_PID, self.pid, HAS_ENDED):
            time.sleep(0.002)
        self.signal(signal.SIGKILL)
        os.close(self.heartbeat)
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])


class Keeper:
    def __init__(self, names: list[str], while_used: bool) -> None:
        self.children: list[Child] = []
        in_order = sorted(names, key=stages.START_ORDER.index)
        self.waiting = [(0.0, name, 0) for name in in_order]  # start time, name, failed starts
        self.shares = len(names) > 1  # the keeper of one process, as under honcho, stays small
        self.while_used = while_used
        self.ancestors = _ancestors()
        self.stopping = False

    def run(self) -> None:
        wakeup, wakeup_writer = os.pipe()
        os.set_blocking(wakeup_writer, False)
        signal.set_wakeup_fd(wakeup_writer)
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, lambda *_: setattr(self, "stopping", True))
        try:
            while not self.stopping and self._wanted():
                now = time.monotonic()
                for name, failed_starts in [x[1:] for x in self.waiting if x[0] <= now]:
                    self._start(name, failed_starts)
                self.waiting = [each for each in self.waiting if each[0] > now]
                pause = min([1.0, *(at - now for at, _, _ in self.waiting)])
                heard = select.select(
                    [wakeup, *(c.heartbeat for c in self.children)], [], [], pause
                )[0]
                for child in list(self.children):
                    self._check(child, child.heartbeat in heard)
        finally:
            for child in self.children:
                child.signal(signal.SIGTERM)
                child.signal(signal.SIGCONT)
            end = time.monotonic() + STOP_SECONDS
            for child in self.children:
                child.reap(max(0, end - time.monotonic()))
            from hearth.shared.runtime import store  # only now, so that a keeper stays small

            store.checkpoint()

    def _start(self, name: str, failed_starts: int) -> None:
        if self.shares:
            preload(name)
        self.children.append(Child(name, failed_starts))

    def _wanted(self) -> bool:
        """Whether a command still uses the agent, or honcho is still there."""
        if self.while_used:
            # Once the keeper has this lock, new users must wait until it has stopped.
            return folders.lock("users") is None
        return _ancestors() == self.ancestors

    def _check(self, child: Child, heard: bool) -> None:
        """Read a child's heartbeats, and replace it if it has ended or hung."""
        lines = os.read(child.heartbeat, 2**16).split() if heard else []
        for line in lines:
            if line == REPLACE_ME:
                child.has_successor = True
                self.children.append(Child(child.name, replaces=child.pid))
            else:
                child.started, child.due = True, time.monotonic() + float(line)
        if heard and not lines:
            self._restart(child, grace=1)
        elif time.monotonic() > child.due:
            _say(f"{child.name} has hung")
            self._restart(child, grace=0)

    def _restart(self, child: Child, grace: float) -> None:
        self.children.remove(child)
        code = child.reap(grace)
        if child.has_successor or self.stopping:
            return
        failed_starts = 0 if child.started else child.failed_starts + (code != -signal.SIGKILL)
        if code == os.EX_CONFIG or failed_starts >= MOST_FAILED_STARTS:
            raise SetupError(f"{child.name} can't start")
        if code:
            _say(f"{child.name} ended with status {code}, and is restarted")
        pause = 0.1 * 2**failed_starts if code else 0
        self.waiting.append((time.monotonic() + pause, child.name, failed_starts))


def _ancestors() -> list[int]:
    """Under honcho, the ids of our parent and of its own, which change when either is killed."""
    if "HONCHO_PROCESS_NAME" not in os.environ:
        return []
    parent = os.getppid()
    try:
        grandparent = Path(f"/proc/{parent}/stat").read_text().rpartition(")")[2].split()[1]
    except OSError:
        grandparent = subprocess.getoutput(f"ps -o ppid= -p {parent}")
    return [parent, int(grandparent) if grandparent.strip().isdigit() else 0]


def _say(text: str) -> None:
    with contextlib.suppress(OSError):
        print(f"hearth: {text}", file=sys.stderr, flush=True)


def main(arguments: list[str]) -> int:
    names = [each for each in arguments if each != "--while-used"]
    gc.set_threshold(YOUNG_OBJECTS)
    try:
        if not names or set(names) - set(stages.PROCESSES):
            raise SetupError(f"a process is one of {', '.join(stages.PROCESSES)}")
        if "bus" in names:
            folders.claim("agent")
        Keeper(names, "--while-used" in arguments).run()
    except SetupError as error:
        _say(str(error))
        return os.EX_CONFIG
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
