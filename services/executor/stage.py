"""The executor: accepts tasks, keeps each moving, and gives each exactly one result.

All that matters is in the journal, and is written before anything is sent.
"""

import math
import time
from collections import deque
from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from hearth.services.executor import waiting
from hearth.services.executor.deciding import decided
from hearth.services.executor.journal import TIMERS, Journal, Lap
from hearth.services.executor.requests import halted, new_run, opening, worlds_of
from hearth.services.executor.run import Run
from hearth.services.executor.schedule import Schedule, Ticket
from hearth.services.executor.stepping import perceived
from hearth.services.executor.timers import Timers
from hearth.shared.errors import BadInputError
from hearth.shared.home import battery
from hearth.shared.planning.model.plans import Problem
from hearth.shared.runtime.bus import messages as m
from hearth.shared.runtime.bus.messages import Message
from hearth.shared.runtime.settings import settings

AT_A_TICK = 200  # tasks that are ended or announced together, so that others are not held up
SILENCE = 5.0  # seconds without an answer, after which a message is sent again
CANCELLED = "it was cancelled"

_problem = msgspec.msgpack.Decoder(Problem).decode


class Executor:
    def __init__(self) -> None:
        self._journal = Journal()
        self._timers = Timers(self._journal)
        self._schedule = Schedule()
        self._unannounced: deque[m.Result] = deque()
        self._to_sweep = True
        self._last_in_home = self._journal.latest_in_home()
        for run, ticket in self._journal.unfinished():
            self._schedule.add(ticket)
            if run.awaiting != "start":
                self._schedule.start(ticket)

    def handle(self, message: Message) -> list[Message]:
        others = self._cancel_all(message.others) if isinstance(message, m.Cancel) else []
        return [*others, *self._answer(message), *self._start_waiting()]

    def tick(self) -> list[Message]:
        if self._timers.follow_the_clock():
            return self.resend()
        now, out = time.time(), self._take_turns()
        tickets = [*self._schedule.running.values(), *self._schedule.waiting.values()]
        for ticket in [each for each in tickets if now > each.deadline][:AT_A_TICK]:
            if run := self._journal.run(ticket.key):
                out += self._commit(run, self._stop(run, "failed", "the deadline passed"))
        for ticket in self._schedule.running.values():
            if now - ticket.sent_at > SILENCE and (run := self._journal.run(ticket.key)):
                ticket.sent_at = now
                out.append(self._outstanding(run))
        for _ in range(min(AT_A_TICK, len(self._unannounced))):
            out.append(self._unannounced.popleft())
        self._to_sweep = self._to_sweep and self._journal.sweep()
        return out + self._start_waiting()

    def resend(self) -> list[Message]:
        """A new bus has none of what was on its way."""
        for ticket in self._schedule.running.values():
            ticket.sent_at = 0.0
        return self.tick()

    def _take_turns(self) -> list[Message]:
        if not self._timers.any_due():
            return []
        with self._journal.promising():
            turns = list(self._timers.take_turns())
        for run in turns:
            if isinstance(run, Run):
                self._schedule.add(Ticket(run.key, TIMERS, True, "", math.inf))
        return [each for each in turns if isinstance(each, m.Result)]

    def _answer(self, message: Message) -> list[Message]:
        key = message.task
        run = self._journal.run(key)
        if run is None:
            if not isinstance(message, m.Task | m.Fetch | m.Cancel):
                return []
            if result := self._journal.result(key):
                if isinstance(message, m.Cancel):
                    with self._journal.db:
                        self._timers.cancel(key)
                return [result]
            if isinstance(message, m.Task):
                return self._accept(message)
            return [m.Unknown(task=key, reason=f"no task has the key {key!r}")]
        if isinstance(message, m.Task | m.Fetch):
            return [m.Accepted(task=key)]
        return self._commit(run, self._react(run, message))

    def _cancel_all(self, keys: list[str]) -> list[Message]:
        """Those that have not started end in one transaction, and are announced by and by."""
        runs = [run for key in dict.fromkeys(keys) if (run := self._journal.run(key))]
        unstarted = [run.result for run in runs if run.awaiting == "start"]
        for result in unstarted:
            result.status, result.reason = "cancelled", CANCELLED
        with self._journal.db:
            self._journal.conclude_unstarted(unstarted)
        self._to_sweep |= bool(unstarted)
        for result in unstarted:
            self._schedule.end(result.task)
        self._unannounced += unstarted
        started = (run for run in runs if run.awaiting != "start")
        return [each for run in started for each in self._answer(m.Cancel(task=run.key))]

    def _accept(self, task: m.Task) -> list[Message]:
        run = new_run(task)
        self._schedule.check_room(task.client)
        run.case.in_home = self._acts_in_home(task)
        with self._journal.promising():
            self._journal.enter(task, run)
        deadline = run.deadline or math.inf
        self._schedule.add(Ticket(run.key, task.client, run.case.in_home, task.after, deadline))
        return [m.Accepted(task=run.key)]

    def _acts_in_home(self, task: m.Task) -> bool:
        if not task.after:
            return not worlds_of(task)
        in_home = self._journal.in_home(task.after)
        if in_home is None:
            raise BadInputError(f"it is to follow a task that was not accepted: {task.after!r}")
        return in_home

    def _react(self, run: Run, message: Message) -> Iterable[Message]:
        match message:
            case m.Cancel():
                yield from self._stop(run, "cancelled", CANCELLED)
            case m.Changed() if run.awaiting == "decision" and run.opened:
                yield run.look()
            case m.Changed() if run.clock.wait and run.awaiting == "percept":
                yield run.outstanding()
            case _ if message.turn != run.turn:
                return
            case m.Decision() if run.awaiting == "decision":
                run.time(message)
                bare = replace(message, case=replace(message.case, beliefs=m.NOTHING))
                self._journal.add_lap(Lap(bare, len(run.result.steps), run.cause, run.refused_at))
                yield from decided(run, message, _problem(message.problem))
            case m.Percept() if run.awaiting == "percept":
                yield from perceived(run, message)
            case m.Learned() | m.Halt() if run.awaiting == "learned":
                run.awaiting = "nothing"
            case m.Halt():
                for name in () if run.result.dry_run else message.cancels:
                    self._timers.cancel(name)
                yield from halted(run, message)

    def _stop(self, run: Run, status: m.Status, reason: str) -> Iterable[Message]:
        """A task that was only waiting to be learned from keeps its outcome."""
        if run.awaiting == "learned":
            run.awaiting = "nothing"
        else:
            yield from run.finish(status, reason, learn=False)

    def _commit(self, run: Run, reaction: Iterable[Message]) -> list[Message]:
        turn = run.turn
        with self._journal.db:
            out = list(reaction)
            if run.awaiting == "nothing":
                self._conclude(run)
            elif run.turn != turn:
                self._journal.save(run)
        if run.awaiting == "nothing":
            if ticket := self._schedule.end(run.key):
                out.append(m.Close(task=run.key))
                if ticket.in_home and not run.case.look and ticket.client != TIMERS:
                    self._last_in_home = run.result
            return [*out, run.result]
        if run.turn != turn and (ticket := self._schedule.running.get(run.key)):
            wakes_at = waiting.wakes_at(run)  # a look that is held back goes as if sent again
            ticket.sent_at = wakes_at - SILENCE if wakes_at and run.clock.speed else time.time()
            ticket.deadline = run.deadline or math.inf
        return out

    def _conclude(self, run: Run) -> None:
        self._journal.conclude(run.result)
        if run.case.in_home and run.result.battery is not None:
            self._journal.keep_battery(run.result.battery)
        for timer in run.timetable.timers if run.result.status == "done" else ():
            self._timers.add(timer, run.key)
        if run.timetable.can_set_timers and run.opened:
            self._timers.keep_processes(waiting.left_behind(run))

    def _start_waiting(self) -> list[Message]:
        out: list[Message] = []
        while (ticket := self._schedule.next()) and (run := self._journal.run(ticket.key)):
            run.awaiting, run.turn = "decision", 1
            run.timetable.is_patient = run.deadline is None
            run.deadline = run.deadline or time.time() + settings().executor.deadline
            run.case.deadline, run.case.in_home = run.deadline, ticket.in_home
            if ticket.after:
                run.case.earlier = self._journal.result(ticket.after)
            elif ticket.in_home and ticket.client != TIMERS:
                run.case.earlier = self._last_in_home
            earlier = run.case.earlier.battery if run.case.earlier else None
            if (level := self._journal.battery() if ticket.in_home else earlier) is not None:
                run.case.notes, run.result.battery = [*run.case.notes, battery.noted(level)], level
            waiting.start(run, self._timers.processes() if ticket.in_home else [])
            if ticket.in_home:
                run.case.timers = self._timers.listed()
                run.timetable.can_set_timers = not run.result.dry_run
            with self._journal.db:
                self._journal.save(run)
            ticket.deadline, ticket.sent_at = run.deadline, time.time()
            self._schedule.start(ticket)
            out.append(self._outstanding(run))
        return out

    def _outstanding(self, run: Run) -> Message:
        if run.opened:
            return run.outstanding()
        return opening(self._journal.request(run.key), run)
