"""The executor: accepts tasks, keeps each moving, and gives each exactly one result.

All that matters is in the journal, and is written before anything is sent.
"""

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from hearth.services.executor.journal import Journal, Lap
from hearth.services.executor.run import Run
from hearth.shared.bus import messages as m
from hearth.shared.bus.messages import Message
from hearth.shared.config import limits
from hearth.shared.config.settings import settings
from hearth.shared.errors import BadInputError
from hearth.shared.model.goals import parse_goal
from hearth.shared.model.plans import Problem

AT_ONCE = 64  # tasks under way; the rest wait their turn
SILENCE = 5.0  # seconds without an answer, after which a message is sent again

_problem = msgspec.msgpack.Decoder(Problem).decode


@dataclass(slots=True)
class _Ticket:
    in_home: bool
    after: str
    deadline: float
    sent_at: float = 0.0


class Executor:
    def __init__(self) -> None:
        self._journal = Journal()
        self._running: dict[str, _Ticket] = {}
        self._waiting: dict[str, _Ticket] = {}
        for run, home, after in self._journal.unfinished():
            tickets = self._waiting if run.awaiting == "start" else self._running
            tickets[run.key] = _Ticket(home, after, run.deadline or math.inf)

    def handle(self, message: Message) -> list[Message]:
        key = message.task
        run = self._journal.run(key)
        if run is None:
            if not isinstance(message, m.Task | m.Fetch | m.Cancel):
                return []
            if result := self._journal.result(key):
                return [result]
            if isinstance(message, m.Task):
                return self._accept(message)
            return [m.Unknown(task=key, reason=f"no task has the key {key!r}")]
        if isinstance(message, m.Task | m.Fetch):
            return [m.Accepted(task=key)]
        return self._commit(run, self._react(run, message)) + self._start_waiting()

    def tick(self) -> list[Message]:
        now, out = time.time(), []
        for key, ticket in [*self._running.items(), *self._waiting.items()]:
            overdue = now > ticket.deadline
            silent = key in self._running and now - ticket.sent_at > SILENCE
            if (overdue or silent) and (run := self._journal.run(key)):
                ticket.sent_at = now
                if overdue:
                    out += self._commit(run, self._stop(run, "failed", "the deadline passed"))
                else:
                    out.append(self._outstanding(run))
        return out + self._start_waiting()

    def resend(self) -> list[Message]:
        """A new bus has none of what was on its way."""
        for ticket in self._running.values():
            ticket.sent_at = 0.0
        return self.tick()

    def _accept(self, task: m.Task) -> list[Message]:
        _check(task)
        if len(self._waiting) >= limits.WAITING_TASKS:
            raise BadInputError(f"at most {limits.WAITING_TASKS:,} tasks may wait")
        result = m.Result(task=task.task, id=task.id, status="failed", dry_run=task.dry_run)
        case = m.Case(task.text.strip(), task.goal, frozen=task.frozen or task.dry_run)
        case.in_home = self._acts_in_home(task)
        run = Run(task.task, result, case, task.deadline and time.time() + task.deadline)
        self._journal.accept(task, run)
        self._waiting[run.key] = _Ticket(case.in_home, task.after, run.deadline or math.inf)
        return [m.Accepted(task=run.key), *self._start_waiting()]

    def _acts_in_home(self, task: m.Task) -> bool:
        if not task.after:
            return task.scene is None and task.game is None
        in_home = self._journal.in_home(task.after)
        if in_home is None:
            raise BadInputError(f"it is to follow a task that was not accepted: {task.after!r}")
        return in_home

    def _react(self, run: Run, message: Message) -> Iterable[Message]:
        match message:
            case m.Cancel():
                yield from self._stop(run, "cancelled", "it was cancelled")
            case m.Changed() if run.awaiting == "decision" and run.opened:
                yield run.look()
            case _ if message.turn != run.turn:
                return
            case m.Decision() if run.awaiting == "decision":
                run.time(message)
                bare = replace(message, case=replace(message.case, beliefs=m.NOTHING))
                self._journal.add_lap(Lap(bare, len(run.result.steps), run.cause, run.refused_at))
                yield from run.decided(message, _problem(message.problem))
            case m.Percept() if run.awaiting == "percept":
                yield from run.perceived(message)
            case m.Learned() | m.Halt() if run.awaiting == "learned":
                run.awaiting = "nothing"
            case m.Halt():
                result = run.result
                result.answer, result.question = message.answer, message.question
                result.options = message.options
                yield from run.finish(message.status, message.reason, learn=False)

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
                self._journal.conclude(run.result)
            elif run.turn != turn:
                self._journal.save(run)
        if run.awaiting == "nothing":
            self._waiting.pop(run.key, None)
            closing = [m.Close(task=run.key)] if self._running.pop(run.key, None) else []
            return [*out, *closing, run.result]
        if run.turn != turn and run.key in self._running:
            self._running[run.key].sent_at = time.time()
        return out

    def _start_waiting(self) -> list[Message]:
        """Oldest first; the home takes one task at a time."""
        out: list[Message] = []
        while len(self._running) < AT_ONCE:
            key = self._next_to_start()
            if key is None or (run := self._journal.run(key)) is None:
                break
            ticket = self._waiting[key]
            run.awaiting, run.turn = "decision", 1
            run.deadline = run.deadline or time.time() + settings().executor.deadline
            run.case.deadline, run.case.in_home = run.deadline, ticket.in_home
            if ticket.after:
                run.case.earlier = self._journal.result(ticket.after)
            elif ticket.in_home:
                run.case.earlier = self._journal.latest_in_home(before=key)
            with self._journal.db:
                self._journal.save(run)
            ticket.deadline, ticket.sent_at = run.deadline, time.time()
            self._running[key] = self._waiting.pop(key)
            out.append(self._outstanding(run))
        return out

    def _next_to_start(self) -> str | None:
        home_busy = any(ticket.in_home for ticket in self._running.values())
        for key, ticket in self._waiting.items():
            too_soon = ticket.after in self._running or ticket.after in self._waiting
            if not too_soon and not (ticket.in_home and home_busy):
                return key
        return None

    def _outstanding(self, run: Run) -> Message:
        if run.opened:
            return run.outstanding()
        task = self._journal.request(run.key)
        literals = parse_goal(task.goal).literals()
        return m.Open(
            task=run.key,
            turn=run.turn,
            scene=task.scene,
            game=task.game,
            after="" if run.case.in_home else task.after,
            observe=task.observe,
            hide_goal=bool(run.case.text or task.goal),
            named=sorted(
                {x for each in literals for x in each.subject + each.object if isinstance(x, int)}
            ),
            case=msgspec.Raw(msgspec.msgpack.encode(run.case)),
        )


def _check(task: m.Task) -> None:
    if len(task.text) > limits.TEXT_CHARACTERS:
        raise BadInputError(f"a text may have at most {limits.TEXT_CHARACTERS:,} characters")
    if task.scene is not None and task.game is not None:
        raise BadInputError("a task has a scene or a game, not both")
    if task.after and (task.scene is not None or task.game is not None):
        raise BadInputError("a task that follows another takes up its world, and names none")
    if task.text.strip() and task.goal:
        raise BadInputError("a task has a text or a goal, not both")
    if not (task.text.strip() or task.goal or task.game is not None):
        raise BadInputError("a task needs a text or a goal")
    if task.deadline is not None and not task.deadline > 0:
        raise BadInputError("a deadline is a number of seconds above zero")
    parse_goal(task.goal)
