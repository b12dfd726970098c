"""Stores the home's timers, routines and kept rules in the journal, and starts their turns.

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

from hearth.services.executor import ending
from hearth.services.executor.journal import TIMERS, Journal
from hearth.services.executor.pauses import identify_things
from hearth.services.executor.run import Ending, Run, Timer, Timetable
from hearth.shared.errors import BadInputError
from hearth.shared.home import dates
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.processes import Process
from hearth.shared.home.time_constraints import Listed, Timing, gone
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
        """The active timers, the next to be due first."""
        now = time.time()
        return [
            Listed(
                x.name, x.kind, x.words, x.when(now), x.rules, self._last(x), x.things, x.numbering
            )
            for x in self._all()
            if not x.is_cancelled and (x.kind != "rule" or x.due > now)
        ]

    def add(self, timer: Timer, origin: str) -> None:
        self._db.execute(
            "REPLACE INTO timers VALUES (?, ?, ?, ?)",
            (timer.name, origin, timer.due, _encode(timer)),
        )

    def named(self, name: str) -> list[Timer]:
        """The timer with this name, or those that the task with this key has set."""
        query = "SELECT body FROM timers WHERE name = ?1 OR origin = ?1"
        return [_timer(body) for (body,) in self._db.execute(query, (name,))]

    def remove(self, name: str) -> list[Timer]:
        timers = self.named(name)
        self._db.executemany("DELETE FROM timers WHERE name = ?", [(x.name,) for x in timers])
        return timers

    def cancel(self, name: str) -> list[Timer]:
        """A timer that was to turn something off or shut it gets one last turn, to do that now."""
        timers = self.named(name)
        for timer in timers:
            if ending.harmful(timer.changes):
                timer.is_cancelled, timer.due, timer.appliances = True, 0.0, []
                self._save(timer)
            else:
                self.remove(timer.name)
        return timers

    def follow_the_home(self, beliefs: Beliefs) -> list[Result]:
        """End each timer whose thing is gone from the home, with a result that says so."""
        results = []
        for timer in self._all():
            if not (timer.numbering or timer.things):  # an earlier release set it
                identify_things(timer, beliefs)
                self._save(timer)
            elif reason := gone(timer.things, timer.numbering, beliefs):
                self.remove(timer.name)
                results.append(self._record_failure(timer, f"{timer.name}@end", reason))
        return results

    def processes(self) -> list[Process]:
        """The appliances that the home's tasks have left running, with real times."""
        body = self._db.execute("SELECT processes FROM home").fetchone()[0]
        return _processes(body) if body else []

    def keep_processes(self, processes: list[Process]) -> None:
        self._db.execute("UPDATE home SET processes = ?", (_encode(processes),))
        for timer in self._all():
            if timer.appliances:
                dues = (each.due for each in processes if each.appliance in timer.appliances)
                self._save(replace(timer, due=max(dues, default=time.time())))

    def follow_the_clock(self) -> bool:
        """Adjust the timers to a change of the clock or time zone. Says whether it was set back.

        A leap forward can't be told from a sleep, so it counts as time that has passed.
        """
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
            self.remove(timer.name)
            if timer.kind == "timer":
                yield self._accept(timer, only_turn(timer), timer.due, now)

    def _routine(self, timer: Timer, now: float) -> Iterator[Run | Result]:
        """Starts a routine's latest due turn unless it is too late, and reports the missed ones."""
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
            yield self._record_failure(timer, f"{key}/missed" if is_run else key, timer.missed)
        if is_run:
            timer.last = key
            yield self._accept(timer, key, latest, now)

    def _accept(self, timer: Timer, key: str, due: float, now: float) -> Run:
        assert timer.case
        task = Task(task=key, id=timer.name, observe=timer.observe, client=TIMERS)
        request = replace(timer.case.request, in_home=True)
        task.text, task.agents = request.text or timer.words, request.agents
        result = Result(task=key, id=timer.name, status="failed", understood=timer.words)
        run = Run(key, result, replace(timer.case, request=request), changes=timer.changes)
        asked = Timing(by=timer.by) if timer.by else None
        with suppress(BadInputError):  # the task will say what is wrong with it
            asked = asked and Timing(by=dates.stamp(dates.moment(timer.by, due)))
        run.timetable = Timetable(asked, observe=timer.observe, is_due=True, undoes=timer.undoes)
        run.timetable.things, run.timetable.numbering = timer.things, timer.numbering
        run.timetable.to_undo = ending.harmful(
            timer.changes if timer.is_cancelled else timer.to_undo
        )
        if timer.is_cancelled:
            result.status, result.reason, run.ending = "cancelled", ending.CANCELLED, Ending()
        elif now - due > ON_TIME:
            run.remark(f"This was begun {dates.span_in_words(now - due)} late.")
        self._journal.enter(task, run)
        return run

    def _record_failure(self, timer: Timer, key: str, reason: str) -> Result:
        result = Result(task=key, id=timer.name, status="failed", reason=reason)
        result.understood = timer.words
        self._journal.record(result, TIMERS)
        return result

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


def only_turn(timer: Timer) -> str:
    """The key of the task of a timer that runs once."""
    return f"{timer.name}@1"


def _key(timer: Timer, turn: float) -> str:
    return f"{timer.name}@{date.fromtimestamp(turn)}"
