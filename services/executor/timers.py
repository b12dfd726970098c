"""The home's timers, routines and rules that lapse, kept in the journal.

A turn's task is accepted in the transaction that moves its timer on, under a key that names the
turn. So no crash, and no change of the clocks, runs a turn twice or loses one.
"""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import takewhile

import msgspec
from msgspec.structs import replace

from hearth.services.executor.clock import Process
from hearth.services.executor.journal import TIMERS, Journal
from hearth.services.executor.run import Run
from hearth.services.executor.timetable import Timer, Timetable
from hearth.shared.errors import BadInputError
from hearth.shared.home import dates
from hearth.shared.home.timing import Listed, Timing
from hearth.shared.runtime.bus.messages import Result, Task
from hearth.shared.runtime.settings import settings

SET_BACK = 2.0  # seconds that the clock must lose before it counts as having been set back
REVIEW = 60.0  # seconds between looks for a change of time zone
ON_TIME = 60.0  # seconds of lateness that are not worth a remark

_encode = msgspec.msgpack.encode
_timer = msgspec.msgpack.Decoder(Timer).decode
_processes = msgspec.msgpack.Decoder(list[Process]).decode


class Timers:
    """Changes are made inside `with journal.db:`."""

    def __init__(self, journal: Journal) -> None:
        self._journal, self._db = journal, journal.db
        self._reviewed = -math.inf
        self._booted: float | None = self._db.execute("SELECT booted FROM home").fetchone()[0]

    def listed(self) -> list[Listed]:
        now = time.time()
        standing = (each for each in self._all() if each.kind != "rule" or each.due > now)
        return [
            Listed(each.name, each.kind, each.words, each.when(now), each.rules, self._last(each))
            for each in standing
        ]

    def add(self, timer: Timer, origin: str) -> None:
        self._db.execute(
            "REPLACE INTO timers VALUES (?, ?, ?, ?)",
            (timer.name, origin, timer.due, _encode(timer)),
        )

    def cancel(self, name: str) -> list[Timer]:
        """By its own name, or the key of the task that set it."""
        query = "DELETE FROM timers WHERE name = ?1 OR origin = ?1 RETURNING body"
        return [_timer(body) for (body,) in self._db.execute(query, (name,)).fetchall()]

    def processes(self) -> list[Process]:
        """That the home's tasks have left, with real times."""
        body = self._db.execute("SELECT processes FROM home").fetchone()[0]
        return _processes(body) if body else []

    def keep_processes(self, processes: list[Process]) -> None:
        self._db.execute("UPDATE home SET processes = ?", (_encode(processes),))
        for timer in self._all():
            if timer.appliances:
                dues = (each.due for each in processes if each.appliance in timer.appliances)
                self._save(replace(timer, due=max(dues, default=time.time())))

    def follow_the_clock(self) -> bool:
        """Says whether it has been set back. A leap forward can't be told from a sleep."""
        now = time.time()
        booted = now - time.monotonic()
        lost = 0.0 if self._booted is None else self._booted - booted
        has_moved = self._booted is None or abs(lost) > SET_BACK
        if not has_moved and time.monotonic() < self._reviewed + REVIEW:
            return False
        time.tzset()
        is_set_back = lost > SET_BACK
        with self._db:
            if has_moved:
                self._db.execute("UPDATE home SET booted = ?", (booted,))
            if is_set_back:
                earlier = (
                    replace(p, start=p.start - lost, due=p.due - lost) for p in self.processes()
                )
                self._db.execute("UPDATE home SET processes = ?", (_encode(list(earlier)),))
            for timer in self._all():
                if timer.is_span and is_set_back:
                    self._save(replace(timer, due=timer.due - lost))
                elif timer.hour and timer.due > now:
                    self._save(replace(timer, due=self._next_day(timer, now)))
        self._booted, self._reviewed = booted if has_moved else self._booted, time.monotonic()
        return is_set_back

    def any_due(self) -> bool:
        query = "SELECT 1 FROM timers WHERE due <= ?"
        return bool(self._db.execute(query, (time.time(),)).fetchone())

    def take_turns(self) -> Iterator[Run | Result]:
        """Accept the task of each timer that is due, and record each turn that was missed."""
        now = time.time()
        for timer in self._all():
            if timer.due > now:
                continue
            if timer.kind == "routine":
                yield from self._routine(timer, now)
                self._save(timer)
                continue
            self.cancel(timer.name)
            if timer.kind == "timer":
                yield self._accept(timer, f"{timer.name}@1", timer.due, now)

    def _routine(self, timer: Timer, now: float) -> Iterator[Run | Result]:
        """Of the turns that have come, only the latest is run, and only if it isn't too late."""
        first = timer.due
        if period := dates.span(timer.every):
            count = 1 + int((now - first) // period)
            latest = first + (count - 1) * period
            timer.due, key = latest + period, f"{timer.name}@{timer.turns + count}"
        else:
            later = takewhile(lambda x: x <= now, dates.turns(timer.every, timer.hour, first))
            come = [x for x in (first, *later) if not self._has_come(timer, x)]
            timer.due = self._next_day(timer, now)
            if not come:
                return
            first, latest, count = come[0], come[-1], len(come)
            key = _key(timer, latest)
        timer.turns += count
        is_busy = self._journal.run(timer.last) is not None
        is_run = not is_busy and now - latest <= settings().executor.lateness
        if missed := count - is_run:
            cause = "the turn before was not over" if is_busy else "the agent was not running"
            turns = "a turn was missed" if missed == 1 else f"{missed} turns were missed, the first"
            timer.missed = f"{turns} {dates.moment_in_words(first, now, dated=True)}: {cause}"
            lost = f"{key}/missed" if is_run else key
            result = Result(task=lost, id=timer.name, status="failed", reason=timer.missed)
            result.understood = timer.words
            self._journal.record(result, TIMERS)
            yield result
        if is_run:
            timer.last = key
            yield self._accept(timer, key, latest, now)

    def _accept(self, timer: Timer, key: str, due: float, now: float) -> Run:
        assert timer.case
        task = Task(task=key, id=timer.name, observe=timer.observe, client=TIMERS)
        task.text, task.agents = timer.case.text or timer.words, timer.case.agents
        result = Result(task=key, id=timer.name, status="failed", understood=timer.words)
        run = Run(key, result, replace(timer.case, in_home=True))
        asked = Timing(by=timer.by) if timer.by else None
        with suppress(BadInputError):  # the task will say what is wrong with it
            asked = asked and Timing(by=dates.stamp(dates.moment(timer.by, due)))
        run.timetable = Timetable(asked, observe=timer.observe, is_due=True)
        run.timetable.undoes = timer.undoes
        if now - due > ON_TIME:
            run.remark(f"This was begun {dates.span_in_words(now - due)} late.")
        self._journal.enter(task, run)
        return run

    def _next_day(self, timer: Timer, now: float) -> float:
        turns = dates.turns(timer.every, timer.hour, now)
        return next(each for each in turns if not self._has_come(timer, each))

    def _has_come(self, timer: Timer, turn: float) -> bool:
        return self._journal.in_home(_key(timer, turn)) is not None

    def _last(self, timer: Timer) -> str:
        result = self._journal.result(timer.last) if timer.last else None
        outcome = ": ".join(filter(None, [result.status, result.reason])) if result else ""
        return "; ".join(filter(None, [outcome, timer.missed]))

    def _all(self) -> list[Timer]:
        return [
            _timer(body) for (body,) in self._db.execute("SELECT body FROM timers ORDER BY due")
        ]

    def _save(self, timer: Timer) -> None:
        query = "UPDATE timers SET due = ?, body = ? WHERE name = ?"
        self._db.execute(query, (timer.due, _encode(timer), timer.name))


def _key(timer: Timer, turn: float) -> str:
    return f"{timer.name}@{date.fromtimestamp(turn)}"
