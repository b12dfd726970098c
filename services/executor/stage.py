"""The executor: tasks, decisions and percepts in; laps, actions and one result for each task out.

A task's state is written to the journal before any message about it is sent. So the executor may
be killed at any time, and its successor sends each outstanding message again.
"""

import time
from collections import deque
from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from hearth.services.executor import decisions, ending, outcomes, previews, waiting
from hearth.services.executor.admission import asks_to_stop, new_run, opening, worlds_of
from hearth.services.executor.journal import TIMERS, Journal, Lap, ticket_of
from hearth.services.executor.run import Change, Run
from hearth.services.executor.task_queue import TaskQueue, Ticket
from hearth.services.executor.timers import Timers
from hearth.shared.errors import BadInputError
from hearth.shared.home import battery
from hearth.shared.home.beliefs import unpack
from hearth.shared.planning.model.plans import Problem
from hearth.shared.runtime import store
from hearth.shared.runtime.bus import messages as m
from hearth.shared.runtime.bus.messages import Message
from hearth.shared.runtime.settings import settings

AT_A_TICK = 200  # tasks that are ended or announced together, so that others are not held up
SILENCE = 5.0  # seconds without an answer, after which a message is sent again

_problem = msgspec.msgpack.Decoder(Problem).decode


class Executor:
    def __init__(self) -> None:
        self._journal = Journal()
        self._timers = Timers(self._journal)
        self._queue = TaskQueue()
        self._unannounced: deque[m.Result] = deque()
        self._to_sweep = True
        self._last_in_home = self._journal.latest_in_home()
        for run, ticket in self._journal.unfinished():
            self._queue.add(ticket)
            if run.awaiting == "start":
                continue
            self._queue.start(ticket)
            if run.ending and ending.harmful(run.changes):  # the agent may have been down for long
                ending.allow_time(run)
                ticket.deadline = run.deadline
                with self._journal.db:
                    self._journal.save(run)

    def handle(self, message: Message) -> list[Message]:
        others = self._cancel_all(message) if isinstance(message, m.Cancel) else []
        return [*others, *self._answer(message), *self._start_waiting()]

    def tick(self) -> list[Message]:
        if self._timers.follow_the_clock():
            return self.resend()
        now, out = time.time(), self._take_turns()
        tickets = [*self._queue.running.values(), *self._queue.waiting.values()]
        for ticket in [each for each in tickets if now > each.deadline][:AT_A_TICK]:
            if run := self._journal.run(ticket.key):
                out += self._commit(run, ending.interrupt(run, "failed", ending.OUT_OF_TIME))
        for ticket in self._queue.running.values():
            if now - ticket.sent_at > SILENCE and (run := self._journal.run(ticket.key)):
                ticket.sent_at = now
                out.append(self._outstanding(run))
        for _ in range(min(AT_A_TICK, len(self._unannounced))):
            out.append(self._unannounced.popleft())
        self._to_sweep = self._to_sweep and self._journal.sweep()
        return out + self._start_waiting()

    def resend(self) -> list[Message]:
        """Send every outstanding message again, since a new bus has none of them."""
        for ticket in self._queue.running.values():
            ticket.sent_at = 0.0
        return self.tick()

    def _answer(self, message: Message) -> list[Message]:
        key = message.task
        if run := self._journal.run(key):
            if isinstance(message, m.Task | m.Fetch):
                return [m.Accepted(task=key)]
            return self._commit(run, self._react(run, message))
        if not isinstance(message, m.Task | m.Fetch | m.Cancel):
            return []
        if result := self._journal.result(key):
            return (
                self._cancel_timers(message, result) if isinstance(message, m.Cancel) else [result]
            )
        if isinstance(message, m.Task):
            return self._accept(message)
        return [m.Unknown(task=key, reason=f"no task has the key {key!r}")]

    # --- Accepting and starting

    def _accept(self, task: m.Task) -> list[Message]:
        task, run = self._approval(task) if task.approves else (task, new_run(task))
        self._queue.check_room(task.client)
        run.case.request.in_home = self._acts_in_home(task)
        stopping = []
        if chore := self._chore_stopped_by(run):
            run.stops, stopping = chore, self._answer(m.Cancel(task=chore))
        with store.durable(self._journal.db):
            self._journal.enter(task, run)
            if task.approves and not task.dry_run:
                self._journal.close_preview(task.approves)
        self._queue.add(ticket_of(run, task.client, task.after))
        return [m.Accepted(task=run.key), *stopping]

    def _approval(self, task: m.Task) -> tuple[m.Task, Run]:
        previews.check_fields(task)
        key = self._journal.find(task.approves) or ""
        if not (preview := self._journal.preview(key)):
            raise BadInputError(
                f"{task.approves!r} is no recent dry run in the home that gave a plan"
            )
        if key not in self._journal.open_previews():
            raise BadInputError("that preview has been carried out or dropped, or gave no plan")
        return previews.carrying_out(replace(task, approves=key), preview)

    def _acts_in_home(self, task: m.Task) -> bool:
        if not task.after:
            return not worlds_of(task)
        in_home = self._journal.in_home(task.after)
        if in_home is None:
            raise BadInputError(f"it is to follow a task that was not accepted: {task.after!r}")
        return in_home

    def _chore_stopped_by(self, run: Run) -> str:
        """The key of the chore under way in the home, if this task only says to stop it."""
        request, ticket = run.case.request, self._queue.in_home()
        if not (ticket and request.in_home and request.text) or run.result.dry_run:
            return ""
        chore = self._journal.run(ticket.key)
        if not chore or chore.case.request.look or run.timetable.asked:
            return ""
        return chore.key if asks_to_stop(request.text, chore.case.request.text) else ""

    def _take_turns(self) -> list[Message]:
        if not self._timers.any_due():
            return []
        with store.durable(self._journal.db):
            turns = list(self._timers.take_turns())
            if overdue := [
                x for run in turns if isinstance(run, Run) for x in run.timetable.to_undo
            ]:
                self._ask_to_preempt(overdue)
        for run in turns:
            if isinstance(run, Run):
                self._queue.add(ticket_of(run, TIMERS))
        return [each for each in turns if isinstance(each, m.Result)]

    def _ask_to_preempt(self, overdue: list[Change]) -> None:
        ticket = self._queue.in_home()
        if ticket and (chore := self._journal.run(ticket.key)) and not chore.result.dry_run:
            chore.overdue += overdue
            self._journal.save(chore)
            if chore.clock.wait:  # send the look that ends it now
                ticket.sent_at = 0.0

    def _start_waiting(self) -> list[Message]:
        out: list[Message] = []
        while (ticket := self._queue.next()) and (run := self._journal.run(ticket.key)):
            if run.stops:
                out += self._commit(run, self._report_stop(run))
                continue
            self._prepare(run, ticket)
            with self._journal.db:
                self._journal.save(run)
            ticket.deadline, ticket.sent_at = run.deadline, time.time()
            self._queue.start(ticket)
            out.append(self._outstanding(run))
        return out

    def _prepare(self, run: Run, ticket: Ticket) -> None:
        """Give a task that is starting its deadline, and all that earlier tasks have left it."""
        request, earlier = run.case.request, None
        run.awaiting, run.turn = "decision", 1
        run.timetable.is_patient = request.deadline is None
        request.deadline = request.deadline or time.time() + settings().executor.deadline
        if run.ending:
            ending.allow_time(run)
            ending.ask_only_for_beliefs(run)
        if ticket.after:
            earlier = self._journal.result(ticket.after)
        elif ticket.in_home and ticket.client != TIMERS:
            earlier = self._last_in_home
        if earlier:
            request.earlier = msgspec.Raw(msgspec.msgpack.encode(earlier))
        level = self._journal.battery() if ticket.in_home else earlier.battery if earlier else None
        if level is not None:
            run.case.progress.notes.append(battery.noted(level))
            run.result.battery = level
        waiting.start_clock(run, self._timers.processes() if ticket.in_home else [])
        if ticket.in_home:
            request.timers = self._timers.listed()
            run.timetable.can_set_timers = not run.result.dry_run

    def _outstanding(self, run: Run) -> Message:
        if run.opened:
            return run.outstanding()
        return opening(self._journal.request(run.key), run)

    # --- Moving a task on

    def _react(self, run: Run, message: Message) -> Iterable[Message]:
        match message:
            case m.Cancel():
                yield from ending.interrupt(run, "cancelled", ending.CANCELLED)
            case m.Changed() if run.awaiting == "decision" and run.opened:
                yield run.look()
            case m.Changed() if run.clock.wait and run.awaiting == "percept":
                yield run.outstanding()
            case _ if message.turn != run.turn:
                return
            case m.Decision() if run.awaiting == "decision":
                if message.case.request.timers and not run.opened:
                    yield from self._timers.follow_the_home(unpack(message.case.beliefs))
                bare = replace(message, case=replace(message.case, beliefs=m.NOTHING))
                self._journal.add_lap(Lap(bare, len(run.result.steps), run.cause, run.refused_at))
                yield from self._decided(run, message, _problem(message.problem))
            case m.Percept() if run.awaiting == "percept":
                yield from outcomes.perceived(run, message)
            case m.Learned() | m.Halt() if run.awaiting == "learned":
                run.awaiting = "nothing"
            case m.Halt(news=news) if news and not (run.opened or run.ending):
                run.case.request.news, run.turn = news, run.turn + 1
            case m.Halt():
                for name in () if run.result.dry_run else message.cancels:
                    # What the cancelled timers would have turned off, this task turns off.
                    run.changes += (x for each in self._timers.remove(name) for x in each.changes)
                yield from decisions.halted(run, message)

    def _decided(self, run: Run, decision: m.Decision, problem: Problem) -> Iterable[Message]:
        request = run.case.request
        if run.result.dry_run and request.in_home and decision.plans:
            preview = previews.preview_of(self._journal.request(run.key), decision, problem)
            self._journal.add_preview(run.key, preview)
        approved = request.approves and not run.opened and self._journal.preview(request.approves)
        if approved and (reason := previews.mismatch(approved, decision)):
            return ending.finish(run, "failed", reason, learn=False)
        return decisions.decided(run, decision, problem)

    def _commit(self, run: Run, reaction: Iterable[Message]) -> list[Message]:
        """Runs `reaction` in a transaction, and returns its messages only once that is stored."""
        db, turn, was_ending = self._journal.db, run.turn, run.ending is not None
        out: list[Message] = []
        with db:
            out += reaction
            has_moved = run.turn != turn or was_ending != (run.ending is not None)
            if run.awaiting == "nothing":
                self._conclude(run)
            elif has_moved:
                self._journal.save(run)
        if run.awaiting == "nothing":
            return [*out, *self._release(run), run.result]
        if run.real_time and any(isinstance(each, m.Act) and each.action for each in out):
            with store.durable(db):  # a robot's action must not be repeated after a power cut
                self._journal.save(run)
        if has_moved and (ticket := self._queue.ticket(run.key)):
            wakes_at = waiting.wakes_at(run)  # the look that ends a wait goes out as a resend
            ticket.sent_at = wakes_at - SILENCE if wakes_at else time.time()
            ticket.deadline = run.deadline
        if run.turn != turn and not run.opened:
            out.append(self._outstanding(run))
        return out

    # --- Ending

    def _conclude(self, run: Run) -> None:
        self._journal.conclude(run.result)
        if run.result.dry_run and run.result.status != "done":
            self._journal.close_preview(run.key)
        if run.case.request.in_home and _is_aside(run):
            self._set_aside(run)
        if run.case.request.in_home and run.result.battery is not None:
            self._journal.keep_battery(run.result.battery)
        for timer in run.timetable.timers if run.result.status == "done" else ():
            self._timers.add(timer, run.key)
        if run.timetable.can_set_timers and run.opened:
            self._timers.keep_processes(waiting.left_running(run))

    def _set_aside(self, run: Run) -> None:
        """Leaves a task out of the conversation, with any dry run's question that it answered."""
        self._journal.set_aside(run.key)
        last = self._last_in_home
        if last and last.dry_run and last.question and not run.case.request.look:
            self._journal.set_aside(last.task)
            self._last_in_home = self._journal.latest_in_home()

    def _release(self, run: Run) -> list[Message]:
        """Take a task that has ended off the queue, and close its world if it had one."""
        ticket = self._queue.end(run.key)
        if ticket and ticket.in_home and not _is_aside(run) and ticket.client != TIMERS:
            self._last_in_home = run.result
        return [m.Close(task=run.key)] if ticket else []

    def _report_stop(self, run: Run) -> Iterable[Message]:
        """Answer "stop", once the chore has stopped."""
        chore = self._journal.result(run.stops)
        assert chore
        is_stopped = chore.status == "cancelled"
        run.result.answer = "I have stopped." if is_stopped else "That had already ended."
        run.result.caveat = chore.caveat
        return ending.finish(run, "done", learn=False)

    def _cancel_timers(self, cancel: m.Cancel, result: m.Result) -> list[Message]:
        """Cancelling a task that is over cancels the timers that it set, or drops its preview."""
        if cancel.may != "anything" and any(x.rules for x in self._timers.named(cancel.task)):
            return [replace(result, answer="Only the owner can end a rule that is being kept.")]
        with self._journal.db:
            self._timers.cancel(cancel.task)
            self._journal.close_preview(cancel.task)
        return [*self._take_turns(), result]

    def _cancel_all(self, cancel: m.Cancel) -> list[Message]:
        """Tasks that have not started end in one transaction, and are announced at later ticks."""
        runs = [run for key in dict.fromkeys(cancel.others) if (run := self._journal.run(key))]
        unstarted = {x.key: x.result for x in runs if x.awaiting == "start" and not x.changes}
        for result in unstarted.values():
            result.status, result.reason = "cancelled", ending.CANCELLED
        with self._journal.db:
            self._journal.conclude_unstarted(list(unstarted.values()))
        self._to_sweep |= bool(unstarted)
        for key in unstarted:
            self._queue.end(key)
        self._unannounced += unstarted.values()
        started = (run.key for run in runs if run.key not in unstarted)
        return [each for key in started for each in self._answer(m.Cancel(task=key))]


def _is_aside(run: Run) -> bool:
    """Whether it is only a look or a preview, to which "that" and "it" never refer."""
    return bool(run.case.request.look or (run.result.dry_run and run.result.understood))
