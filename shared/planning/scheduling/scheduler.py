"""The scheduler: constraints between time points go in, and a time for each point comes out.

It knows nothing of actions. PDDL plans, a team's steps and a home's chores are each stated as
points, least gaps between them, and intervals that may not overlap. Where there is an order to
choose, clingo-dl chooses it. Each point then gets its earliest time, in exact arithmetic.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations, count, pairwise
from typing import NamedTuple, TypeAlias

from hearth.shared.planning.effort import Effort
from hearth.shared.planning.encoding.program import GroundProgram
from hearth.shared.planning.grounding.graph import FALSE, TRUE

Time: TypeAlias = Fraction | int

ORIGIN = 0  # the point whose time is 0. No other point comes before it
TICKS = 10_000  # in a unit of time. clingo-dl is given whole numbers of them
CONFLICTS = 2_000  # that clingo may meet in one try at a shorter schedule
TRIES = 40


class Interval(NamedTuple):
    start: int
    end: int


class _Gap(NamedTuple):
    earlier: int
    later: int
    least: Time
    condition: int  # a literal of the program, or TRUE


class Scheduler:
    def __init__(self, program: GroundProgram | None = None) -> None:
        """With a program, each constraint goes into it too, and may depend on its literals."""
        self._program = program
        self._points = count(ORIGIN + 1)
        self._gaps: list[_Gap] = []
        self._exclusive: list[tuple[Interval, Interval]] = []
        self._separated: tuple[Sequence[int], Time] = (), 0

    def point(self) -> int:
        return next(self._points)

    def interval(self, duration: Time) -> Interval:
        """Two new points, exactly so far apart."""
        interval = Interval(self.point(), self.point())
        self.exactly(*interval, duration)
        return interval

    def at_least(self, earlier: int, later: int, gap: Time = 0, condition: int = TRUE) -> None:
        """Require that `later - earlier >= gap`. A negative gap is an upper bound the other way."""
        if condition == FALSE:
            return
        if self._program:
            self._program.apart(condition, earlier, later, _ticks(gap))
        else:
            self._gaps.append(_Gap(earlier, later, gap, condition))

    def exactly(self, earlier: int, later: int, gap: Time = 0, condition: int = TRUE) -> None:
        self.at_least(earlier, later, gap, condition)
        self.at_least(later, earlier, -gap, condition)

    def one_at_a_time(self, intervals: Sequence[Interval]) -> None:
        """No two of these overlap. They keep the order given, unless another ends sooner."""
        self._exclusive += combinations(intervals, 2)

    def separate(self, points: Sequence[int], gap: Time) -> None:
        """Any two of these points have the same time, or times that are at least so far apart."""
        self._separated = points, gap

    def solve(self, effort: Effort | None = None) -> dict[int, Time] | None:
        """The earliest time of each point, or None if the constraints can't all be met."""
        points = range(self.point())
        as_given = [_Gap(first.end, second.start, 0, TRUE) for first, second in self._exclusive]
        times = self._times(points, as_given)
        return self._reordered(points, times, effort or Effort()) if self._exclusive else times

    def _times(self, points: range, order: Iterable[_Gap]) -> dict[int, Time] | None:
        """The earliest times. Two points that come too close are moved apart, or else together."""
        gaps, (separated, least) = [*self._gaps, *order], self._separated
        times = _earliest(points, gaps)
        while times:
            neighbours = pairwise(sorted(separated, key=times.__getitem__))
            close = [(x, y) for x, y in neighbours if 0 < times[y] - times[x] < least]
            if not close:
                break
            first, second = close[0]
            gaps.append(_Gap(first, second, least, TRUE))
            if (times := _earliest(points, gaps)) is None:
                gaps[-1:] = _Gap(first, second, 0, TRUE), _Gap(second, first, 0, TRUE)
                times = _earliest(points, gaps)
        return times

    def _reordered(
        self, points: range, best: dict[int, Time] | None, effort: Effort
    ) -> dict[int, Time] | None:
        """Ask for an order with a shorter makespan than the best so far, until there is none."""
        program, finish = GroundProgram(effort, timed=True), len(points)
        choices: list[_Gap] = []
        for first, second in self._exclusive:
            program.try_first(kept := program.choice())
            choices += (
                _Gap(first.end, second.start, 0, kept),
                _Gap(second.end, first.start, 0, -kept),
            )
        for earlier, later, least, condition in (*self._gaps, *choices):
            program.apart(condition, earlier, later, _ticks(least))
        for point in points[1:]:
            program.apart(TRUE, ORIGIN, point, 0)
            program.apart(TRUE, point, finish, 0)
        for _ in range(TRIES):
            if best:
                program.apart(TRUE, finish, ORIGIN, 1 - _ticks(max(best.values())))
            true = program.solve([], [gap.condition for gap in choices], CONFLICTS)
            if true is None:
                break
            program.forbid(sorted(true))  # rounding to ticks could make it seem to beat itself
            times = self._times(points, (gap for gap in choices if gap.condition in true))
            if times and not (best and max(best.values()) <= max(times.values())):
                best = times
        return best


def _ticks(time: Time) -> int:
    """The nearest whole number of ticks. A positive gap stays positive, however small."""
    return round(time * TICKS) or int(time > 0)


def _earliest(points: range, gaps: Sequence[_Gap]) -> dict[int, Time] | None:
    """Longest paths from the origin, by Bellman-Ford. None if a cycle has a positive length."""
    following: defaultdict[int, list[_Gap]] = defaultdict(list)
    for gap in gaps:
        following[gap.earlier].append(gap)
    times: dict[int, Time] = dict.fromkeys(points, 0)
    path_lengths = dict.fromkeys(points, 0)
    waiting, queued = deque(points), set(points)
    while waiting:
        queued.remove(point := waiting.popleft())
        for _, later, least, _ in following[point]:
            if times[point] + least > times[later]:
                times[later], path_lengths[later] = times[point] + least, path_lengths[point] + 1
                if later == ORIGIN or path_lengths[later] > len(points):
                    return None
                if later not in queued:
                    queued.add(later)
                    waiting.append(later)
    return times
