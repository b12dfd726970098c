"""What planning may spend, and what each pass has spent."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

POLLS_A_LOOK = 256


class LimitError(Exception):
    """There is neither a plan nor a proof. The message names the limit that was met."""


class StoppedError(LimitError):
    pass


@dataclass(frozen=True)
class Passes:
    demand: bool = True  # off, every action that could ever be done is ground
    dependencies: bool = True  # off, those that the goal doesn't depend on are kept as well
    focus: bool = True  # off, the goal is solved in one piece, with every thing
    order: bool = True  # off, one action is chosen at each time step
    widen: bool = True
    prove: bool = True


@dataclass
class Effort:
    passes: Passes = Passes()
    deadline: float | None = None  # seconds since the epoch
    should_stop: Callable[[], bool] = lambda: False
    on_program: Callable[[str], object] | None = None  # is given each program that had an answer
    seconds: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    rules: int = 0  # given to clingo
    _polls: int = 0
    _inner: float = 0.0

    def check(self) -> None:
        if self.deadline is not None and time.time() > self.deadline:
            raise StoppedError("the deadline passed")
        if self.should_stop():
            raise StoppedError("it was cancelled")

    def poll(self) -> None:
        """A check that is cheap enough for any loop."""
        self._polls += 1
        if not self._polls % POLLS_A_LOOK:
            self.check()

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        """Time spent in an inner pass counts for that one alone."""
        began, outer, self._inner = time.perf_counter(), self._inner, 0.0
        try:
            yield
        finally:
            spent = time.perf_counter() - began
            self.seconds[name] += spent - self._inner
            self._inner = outer + spent
