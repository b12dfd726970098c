"""The limits on one planning call, the passes that it may use, and the time that each took."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

POLLS_PER_CHECK = 256


class LimitError(Exception):
    """There is neither a plan nor a proof. The message names the limit that was met."""


class StoppedError(LimitError):
    """The deadline passed or the task was cancelled, so no other approach should be tried."""

    pass


@dataclass(frozen=True)
class Passes:
    """Switches for the planner's passes, for measuring what each is worth."""

    relevance: bool = True  # if off, every reachable operator is ground
    dependencies: bool = True  # if off, operators that the goal doesn't need are kept too
    subgoals: bool = True  # if off, the goal is solved in one piece, with every thing
    order: bool = True  # if off, any one operator is chosen at each time step
    widen: bool = True
    prove: bool = True


@dataclass
class Effort:
    passes: Passes = Passes()
    deadline: float | None = None  # seconds since the epoch
    should_stop: Callable[[], bool] = lambda: False
    on_program: Callable[[str], object] | None = None  # receives each solved program as text
    seconds: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    rules: int = 0  # how many have been given to clingo
    _polls: int = 0
    _inner: float = 0.0

    def check(self) -> None:
        """Raise `StoppedError` if planning should stop."""
        if self.deadline is not None and time.time() > self.deadline:
            raise StoppedError("the deadline passed")
        if self.should_stop():
            raise StoppedError("it was cancelled")

    def poll(self) -> None:
        """A check that is cheap enough for any loop."""
        self._polls += 1
        if not self._polls % POLLS_PER_CHECK:
            self.check()

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        """Add the block's time to a pass. Time in a nested block counts only for the inner pass."""
        began, outer, self._inner = time.perf_counter(), self._inner, 0.0
        try:
            yield
        finally:
            spent = time.perf_counter() - began
            self.seconds[name] += spent - self._inner
            self._inner = outer + spent
