"""The scheduler, against a search of every order."""

import itertools
import random
from fractions import Fraction

import pytest

from hearth.shared.planning.scheduling.scheduler import ORIGIN, Scheduler


def finish_in_order(order, work, waits):
    """When the last wait ends, if one worker does the jobs in this order."""
    ends = itertools.accumulate(work[job] for job in order)
    return max(end + waits[job] for job, end in zip(order, ends, strict=True))


@pytest.mark.parametrize("seed", range(25))
def test_the_order_that_it_chooses_ends_as_soon_as_any(seed):
    rng = random.Random(seed)
    jobs = range(rng.randint(2, 5))
    work = [Fraction(rng.randint(1, 30), 3) for _ in jobs]
    waits = [rng.choice([0, rng.randint(1, 30)]) for _ in jobs]
    first, second = rng.sample(jobs, 2)
    scheduler = Scheduler()
    intervals = [scheduler.interval(each) for each in work]
    scheduler.one_at_a_time(intervals)
    scheduler.at_least(intervals[first].end, intervals[second].start)
    for interval, wait in zip(intervals, waits, strict=True):
        scheduler.at_least(interval.end, scheduler.point(), wait)
    orders = (x for x in itertools.permutations(jobs) if x.index(first) < x.index(second))
    best = min(finish_in_order(order, work, waits) for order in orders)
    assert max(scheduler.solve().values()) == best


def test_a_deadline_moves_a_start_only_as_far_as_it_must_or_gives_no_schedule():
    scheduler = Scheduler()
    start, end = scheduler.interval(Fraction(10, 3))
    scheduler.at_least(ORIGIN, end, 5)
    assert scheduler.solve()[start] == Fraction(5, 3)
    scheduler.at_least(end, ORIGIN, -4)
    assert scheduler.solve() is None
