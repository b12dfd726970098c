"""One task's state, and the ways in which it waits, starts a lap or ends.

deciding.py takes it on from a decision, and stepping.py from a percept. Each gives what to send.
"""

import time
import typing
from collections.abc import Iterator

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from hearth.services.executor import monitor
from hearth.services.executor.clock import Clock
from hearth.services.executor.episode import EpisodeDraft
from hearth.services.executor.timetable import Timetable
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.goals import Goal
from hearth.shared.planning.model.plans import Action, Step
from hearth.shared.runtime.bus.messages import (
    Act,
    Case,
    Decision,
    Effects,
    Message,
    Part,
    Perceived,
    Result,
    Situation,
    Status,
)

MOST_SETBACKS = 30
ASKED = "asked"  # what the stage in hand says of a thing, which a habit then leaves alone

Awaiting = typing.Literal["start", "decision", "percept", "learned", "nothing"]


class Run(Struct):
    key: str
    result: Result
    case: Case
    deadline: float | None = None
    turn: int = 0
    awaiting: Awaiting = "start"
    opened: bool = False  # its first lap is over
    line: str = ""  # of the action under way
    effects: Effects | None = None  # that it should be seen to have, if it is a user's own
    parts: list[Part] = []  # that a team has under way
    plan: list[Step] = []  # what is left of it
    whole: bool = False  # it reaches the goal
    searching: bool = False
    cast: dict[str, list[int]] = {}
    names: dict[int, str] = {}  # of the things that the plan counts on
    strikes: list[Action] = []
    refusal: str = ""  # the last, in words
    refused_at: int | None = None  # its place in the plan, until there is a new one
    planned: int = 0  # the steps that the plan began with
    setbacks: int = 0
    cause: str = ""  # of the lap under way
    task_type: str = ""
    given_up: bool = False  # and only tidying
    rereading: bool = False  # the lap under way starts at the interpreter
    diary: EpisodeDraft = field(default_factory=EpisodeDraft)
    clock: Clock = field(default_factory=Clock)
    timetable: Timetable = field(default_factory=Timetable)
    remarks: list[str] = []  # for the result's answer

    def outstanding(self) -> Message:
        """The message whose answer is awaited. It may be sent any number of times."""
        if self.awaiting == "decision":
            start = Perceived if self.rereading else Situation
            return start(task=self.key, turn=self.turn, case=self.case)
        if self.awaiting == "learned":
            done = self.result.status == "done"
            episode = self.diary.episode(self.key, self.turn, self.task_type, done)
            return replace(
                episode, survey=self.diary.survey(self.case), attempts=self.case.attempts
            )
        sight = Case(beliefs=self.case.beliefs, last=self.case.last, text=self.case.text)
        packed = msgspec.Raw(msgspec.msgpack.encode(sight))
        act = Act(task=self.key, turn=self.turn, action=self.case.last, line=self.line, case=packed)
        act.seconds = self.clock.under_way
        return replace(act, effects=self.effects, parts=self.parts) if self.case.last else act

    def time(self, decision: Decision) -> None:
        if self.result.plan_ms is None and (decision.plans or decision.conflict):
            self.result.plan_ms = round(1000 * (time.time() - decision.case.observed_at), 2)

    def real_now(self) -> float:
        """The date and time that the task has reached: in the home, the one that people go by."""
        table = self.timetable
        return time.time() if table.can_set_timers else table.began + self.clock.now

    def remark(self, sentence: str) -> None:
        if sentence not in self.remarks:
            self.remarks.append(sentence)

    def look(self) -> Message:
        """The world has changed under a plan that is still being made."""
        self.case.last, self.line = None, ""
        return self.wait_for("percept")

    def finish(self, status: Status, reason: str = "", learn: bool = True) -> Iterator[Message]:
        if not self.given_up or status == "cancelled":
            self.result.status, self.result.reason = status, reason
        if status != "done" and not self.given_up:
            names = {each.name for each in self.clock.running() if each.is_own}
            left = (f"{name[:1].upper()}{name[1:]} was left running." for name in sorted(names))
            self.result.caveat = " ".join(filter(None, [self.result.caveat, *left]))
        if self.remarks and self.result.status == "done":
            self.result.answer = " ".join(filter(None, [self.result.answer, *self.remarks]))
        if (
            learn
            and self.opened
            and (self.result.steps or self.case.in_home)
            and not (self.case.frozen or self.result.dry_run)
        ):
            yield self.wait_for("learned")
        else:
            self.awaiting = "nothing"

    def read_again(self) -> Message:
        """A look is over, so the words may now be understood."""
        self.case = replace(self.case, stage=0, since=len(self.case.history), cast={}, width=0)
        self.rereading = True
        return self.lap()

    def setback(self, cause: str, beliefs: Beliefs) -> Iterator[Message]:
        self.setbacks += 1
        if self.setbacks > MOST_SETBACKS:
            yield from self.finish(
                "failed", f"gave up after {MOST_SETBACKS} setbacks, the last that {cause}"
            )
        else:
            yield self.lap(cause)

    def give_up(self, status: Status, reason: str, beliefs: Beliefs) -> Iterator[Message]:
        """Try the next reading of the words; or with none, close what was opened, and stop."""
        if self.case.goal.looks and status == "impossible":  # what was looked for is not there
            yield self.read_again()
            return
        readings = self.case.readings[1:]
        untidy = monitor.is_untidy(beliefs, self.case)
        if self.given_up or not (readings or untidy):
            yield from self.finish(status, reason)
            return
        if not readings:
            self.result.status, self.result.reason, self.given_up = status, reason, True
        since = len(self.case.history)
        if self.timetable.interleaved:  # the next reading is the same, in the order as asked
            self.timetable.interleaved, self.timetable.to_beat = False, None
        else:
            self.timetable.rest, self.timetable.is_revised = None, False
        self.case = replace(
            self.case,
            readings=readings or [Goal([[]], rules=self.case.goal.rules)],
            stage=0,
            since=since,
            cast={},
            width=0,
            explore=False,
        )
        yield self.lap(reason)

    def lap(self, cause: str = "") -> Message:
        self.plan, self.cause, self.case.last = [], cause, None
        self.case.notes = [fact for fact in self.case.notes if fact[0] != ASKED]
        if self.timetable.interleaved:  # or a search would tidy a paused chore's appliance off
            stage = self.case.goal.stages[self.case.stage]
            on = (x.subject for x in stage if x.words == ("on",) and not x.negated)
            things = (x for term in on for c in term for x in self.cast.get(str(c), [c]))
            self.case.notes += ((ASKED, x, "on") for x in things if isinstance(x, int))
        return self.wait_for("decision")

    def wait_for(self, awaiting: Awaiting) -> Message:
        self.turn += 1
        self.awaiting = awaiting
        return self.outstanding()
