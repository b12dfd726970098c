"""The clock of a task under way: its reading, and the appliances that are running."""

import time
from collections.abc import Mapping, Sequence

from msgspec import Struct

from hearth.shared.home.beliefs import Beliefs, Fact
from hearth.shared.home.goals import Literal
from hearth.shared.home.processes import Process, started_by
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.plans import Step
from hearth.shared.runtime.bus.messages import Span


class Clock(Struct, omit_defaults=True):
    """Times are seconds since the task began."""

    now: float = 0.0
    speed: float = 0.0  # this clock's seconds in one real second; 0 if it never really waits
    read_at: float = 0.0  # the real time at which `now` was read
    processes: list[Process] = []
    under_way: float = 0.0  # the seconds that the action in hand should take
    wait: Span | None = None  # the wait in hand, if there is no action

    def running(self) -> list[Process]:
        return [each for each in self.processes if each.due > self.now]

    def real(self, seconds: float) -> float:
        return seconds / self.speed if self.speed else 0.0

    def advance(self) -> None:
        """Move past the action or the wait in hand. A real robot may be slower than estimated."""
        passed, self.read_at = max(0.0, time.time() - self.read_at), time.time()
        if not self.speed:
            self.now = self.wait.end if self.wait else self.now + self.under_way
        elif self.wait:
            self.now = max(self.now + passed, min(self.wait.end, self.now + passed * self.speed))
        else:
            self.now += max(self.under_way, passed)
        self.under_way = 0.0

    def holding_up(self, steps: Sequence[Step], beliefs: Beliefs) -> Process | None:
        """Of the running processes that these steps would disturb, the one that ends last."""
        approaches = world(beliefs.world).approaches
        met = (p for p in self.running() if any(p.is_disturbed_by(s, approaches) for s in steps))
        return max(met, key=lambda each: each.due, default=None)

    def begin(
        self,
        step: Step,
        beliefs: Beliefs,
        wanted: Sequence[Literal],
        moved: Mapping[int, Fact | None],
    ) -> list[Process]:
        """Note the processes that a step has started, and give them."""
        started = started_by(step, beliefs, wanted, moved, self.now)
        restarted = {process.appliance for process in started}
        kept = (p for p in self.processes if p.appliance not in restarted or p.due > self.now)
        self.processes = [*kept, *started]
        return started
