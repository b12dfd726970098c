"""A process's line to its keeper, if it has one."""

import os
import time

from hearth.shared.runtime.process.keeper import HEARTBEAT, REPLACES, WORN
from hearth.shared.runtime.settings import settings

ASIDE_NICENESS = 7


class Heartbeat:
    def __init__(self) -> None:
        self.line = int(os.environ.pop(HEARTBEAT, 0))
        self.replaces = int(os.environ.pop(REPLACES, 0))
        self.period = min(2.0, settings().bus.silence / 4)
        self.due = 0.0
        self.succeeded = self.is_aside = False
        if self.line:
            os.set_inheritable(self.line, False)

    def beat(self) -> None:
        """Call this often. If the calls stop, the keeper replaces the process."""
        if (now := time.monotonic()) >= self.due:
            self.due = now + self.period
            self._write(b"%f" % settings().bus.silence)

    def ask_for_successor(self) -> None:
        if not self.succeeded:
            self.succeeded = True
            self._write(WORN)

    def step_aside(self) -> None:
        """The successor, and the tasks that wait for it, get the greater share of the processor."""
        if self.line and not self.is_aside:
            self.is_aside = True
            niceness = os.getpriority(os.PRIO_PROCESS, os.getpid())
            os.setpriority(os.PRIO_PROCESS, os.getpid(), niceness + ASIDE_NICENESS)
        self.ask_for_successor()

    def _write(self, word: bytes) -> None:
        try:
            if self.line:
                os.write(self.line, word + b"\n")
        except BrokenPipeError:
            os._exit(1)  # the keeper has been killed, and nobody else would stop us
