"""Sends a process's heartbeats down a pipe to its keeper, if it has one."""

import os
import time

from hearth.shared.runtime.process.stages import HEARTBEAT, REPLACE_ME, REPLACES
from hearth.shared.runtime.settings import settings

ASIDE_NICENESS = 7


class Heartbeat:
    def __init__(self) -> None:
        self.pipe = int(os.environ.pop(HEARTBEAT, 0))
        self.replaces = int(os.environ.pop(REPLACES, 0))
        self.period = min(2.0, settings().bus.silence / 4)
        self.due = 0.0
        self.has_successor = self.is_aside = False
        if self.pipe:
            os.set_inheritable(self.pipe, False)

    def beat(self) -> None:
        """Call this often. If the calls stop, the keeper replaces the process."""
        if (now := time.monotonic()) >= self.due:
            self.due = now + self.period
            self._write(b"%f" % settings().bus.silence)

    def ask_for_successor(self) -> None:
        if not self.has_successor:
            self.has_successor = True
            self._write(REPLACE_ME)

    def step_aside(self) -> None:
        """Ask for a successor, and lower this process's priority in its favour."""
        if self.pipe and not self.is_aside:
            self.is_aside = True
            niceness = os.getpriority(os.PRIO_PROCESS, os.getpid())
            os.setpriority(os.PRIO_PROCESS, os.getpid(), niceness + ASIDE_NICENESS)
        self.ask_for_successor()

    def _write(self, line: bytes) -> None:
        try:
            if self.pipe:
                os.write(self.pipe, line + b"\n")
        except BrokenPipeError:
            os._exit(1)  # the keeper has been killed, and nobody else would stop us
