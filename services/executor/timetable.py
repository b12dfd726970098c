"""What a task has yet to do about time, and the timers that it leaves in the home."""

import hashlib
import math
import typing

from msgspec import Struct

from hearth.shared.home import dates
from hearth.shared.home.goals import Goal
from hearth.shared.home.timing import Timing
from hearth.shared.planning.model.domains import Constraint
from hearth.shared.runtime.bus.messages import Case, Observe


class Timer(Struct, omit_defaults=True):
    name: str
    kind: typing.Literal["timer", "routine", "rule"]
    words: str
    due: float = math.inf  # when it next runs; or for a rule, lapses
    is_span: bool = False  # its time was counted from a moment, and not read off the clock
    case: Case | None = None  # that its task begins with
    by: str = ""  # when that task must be done
    undoes: bool = False  # as in its timetable
    observe: Observe = "full"
    every: str = ""
    hour: str = ""  # of a routine that has days
    appliances: list[int] = []  # whose finishing makes it due
    rules: tuple[Constraint, ...] = ()
    turns: int = 0  # that have come
    last: str = ""  # the key of the latest turn's task
    missed: str = ""  # the latest turns that were not run, in words

    def when(self, now: float) -> str:
        if self.due == math.inf:
            return "until it is cancelled"
        due = dates.moment_in_words(self.due, now)
        if self.kind == "rule":
            return f"until {due.removeprefix('at ').removeprefix('on ')}"
        return f"every {self.every}, next {due}" if self.every else due


class Timetable(Struct, omit_defaults=True):
    asked: Timing | None = None  # by the task's fields
    lasting: str = ""  # how long the goal's states are to last, by its fields
    observe: Observe = "full"
    is_due: bool = False  # a timer began this task, so the time to begin it has come
    is_patient: bool = False  # it has the default deadline, which waiting puts off
    can_set_timers: bool = False
    began: float = 0.0  # seconds since the epoch
    by: float | None = None  # on the task's clock
    is_revised: bool = False  # the goal in hand is a part of the one asked for, or a new order
    interleaved: bool = False
    to_beat: float | None = None  # the seconds that the chores would take one after another
    rest: Goal | None = None  # what follows the goal in hand. It begins with a pause
    undoes: bool = False  # and it only ends states that the goal in hand brought about
    until: float | None = None  # when that pause ends, once it has begun
    timers: list[Timer] = []  # to be set if the task ends done


def timer_name(key: str, number: int) -> str:
    return hashlib.sha256(f"{key}/{number}".encode()).hexdigest()[:8]
