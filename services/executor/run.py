"""`Run`: the state of one unfinished task, as the journal stores it between messages."""

import math
import time
import typing
from collections.abc import Sequence

import msgspec
from msgspec import Struct, field

from hearth.services.executor.episode import EpisodeDraft
from hearth.shared.home import dates
from hearth.shared.home.beliefs import Beliefs, BeliefsCache
from hearth.shared.home.case import Case, Progress, Request
from hearth.shared.home.conditions import expanded
from hearth.shared.home.goals import Goal, Literal
from hearth.shared.home.processes import Process, started_by
from hearth.shared.home.time_constraints import Timing
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.domains import Constraint
from hearth.shared.planning.model.plans import Action, Step
from hearth.shared.runtime.bus import messages as m

ASKED = "asked"  # ("asked", thing, state): the goal wants that, so no habit may undo it

Awaiting = typing.Literal["start", "decision", "percept", "learned", "nothing"]
kept_beliefs = BeliefsCache()


class Change(Struct, frozen=True):
    """A state that a task has put a thing in, and that its safe stop may have to undo."""

    thing: int
    state: str
    kind: str  # the thing's class, and the numbering of its id, by which it is known again
    numbering: str


class Ending(Struct, omit_defaults=True):
    """A task's status is settled, and only its safe stop is left. See ending.py."""

    learn: bool = False  # the task's episode is sent to memory
    tidy: bool = False  # the agent's habits are to be satisfied too, as by putting things down
    keep: list[Literal] = []  # what the task has achieved, which must stay so
    is_ready: bool = True  # false until the world has answered, so that the beliefs are current
    tried: list[Change] = []  # those that it has set out to undo
    trouble: str = ""  # why the last of them could not be undone


class Clock(Struct, omit_defaults=True):
    """A task's time, in seconds since it began, and the appliances that are running."""

    now: float = 0.0
    speed: float = 0.0  # this clock's seconds in one real second; 0 if it never really waits
    read_at: float = 0.0  # the real time at which `now` was read
    processes: list[Process] = []
    under_way: float = 0.0  # the seconds that the current action should take
    wait: m.Span | None = None  # the current wait, if there is no action
    ends_a_run: bool = False  # the wait lasts until an appliance ends, and is not in the plan

    def running(self) -> list[Process]:
        return [each for each in self.processes if each.due > self.now]

    def real(self, seconds: float) -> float:
        return seconds / self.speed if self.speed else 0.0

    def advance(self) -> None:
        """Move past the action or the wait in hand. A real robot may be slower than estimated."""
        passed, self.read_at = max(0.0, time.time() - self.read_at), time.time()
        if not self.speed:
            self.now = self.wait.end if self.wait else self.now + self.under_way
        elif self.wait:
            self.now = max(self.now + passed, min(self.wait.end, self.now + passed * self.speed))
        else:
            self.now += max(self.under_way, passed)
        self.under_way = 0.0

    def blocking_process(self, steps: Sequence[Step], beliefs: Beliefs) -> Process | None:
        """Of the running processes that these steps would disturb, the one that ends last."""
        approaches = world(beliefs.world).approaches
        met = (p for p in self.running() if any(p.is_disturbed_by(s, approaches) for s in steps))
        return max(met, key=lambda each: each.due, default=None)

    def begin(self, step: Step, beliefs: Beliefs, wanted: Sequence[Literal]) -> list[Process]:
        """Note the processes that a step has started, and give them."""
        started = started_by(step, beliefs, wanted, {}, self.now)
        restarted = {process.appliance for process in started}
        kept = (p for p in self.processes if p.appliance not in restarted or p.due > self.now)
        self.processes = [*kept, *started]
        return started


class Timer(Struct, omit_defaults=True):
    """A task that is to run later or again and again, or a rule that is kept for a time."""

    name: str
    kind: typing.Literal["timer", "routine", "rule"]
    words: str
    due: float = math.inf  # when it next runs; or for a rule, when it lapses
    is_span: bool = False  # its time was counted from a moment, and not read off the clock
    case: Case | None = None  # what its task starts with
    by: str = ""  # when that task must be done
    undoes: bool = False  # as in `Timetable`
    observe: m.Observe = "full"
    every: str = ""
    hour: str = ""  # of a routine that runs on certain days
    appliances: list[int] = []  # it is due when these have finished
    rules: tuple[Constraint, ...] = ()
    turns: int = 0  # how many times it has been due
    last: str = ""  # the key of the latest turn's task
    missed: str = ""  # the latest turns that were not run, in words
    things: dict[int, str] = {}  # the class of each id that it names
    numbering: str = ""  # of those ids
    changes: list[Change] = []  # what the task that set it left on or open
    to_undo: list[Change] = []  # those of them that the timer's goal undoes
    is_cancelled: bool = False  # so its only remaining job is to undo all the changes

    def when(self, now: float) -> str:
        if self.due == math.inf:
            return "until it is cancelled"
        due = dates.moment_in_words(self.due, now)
        if self.kind == "rule":
            return f"until {due.removeprefix('at ').removeprefix('on ')}"
        return f"every {self.every}, next {due}" if self.every else due


class Timetable(Struct, omit_defaults=True):
    """What a task has yet to do about time, and the timers that it will leave in the home."""

    asked: Timing | None = None  # by the task's fields, until they are merged into its goal
    lasting: str = ""  # how long the goal's states are to last, by its fields
    observe: m.Observe = "full"
    is_due: bool = False  # a timer started this task, so its starting time has come
    is_patient: bool = False  # it has the default deadline, which waiting extends
    can_set_timers: bool = False
    began: float = 0.0  # seconds since the epoch
    by: float | None = None  # when it must be done, on the task's clock
    is_revised: bool = False  # the current goal is a part or a reordering of the one asked for
    interleaved: bool = False
    to_beat: float | None = None  # the seconds that the chores would take one after another
    rest: Goal | None = None  # what follows the current goal; it begins with a pause
    undoes: bool = False  # the rest only undoes states that the current goal brought about
    until: float | None = None  # when that pause ends, once it has begun
    timers: list[Timer] = []  # to be set if the task ends done
    things: dict[int, str] = {}  # as in the `Timer` that started this task
    numbering: str = ""
    to_undo: list[Change] = []  # the harmful changes that the timer was due to undo


class Run(Struct):
    key: str
    result: m.Result  # as far as it is known
    case: Case
    turn: int = 0
    awaiting: Awaiting = "start"
    opened: bool = False  # its first lap is over, so its case has beliefs and a goal
    rereading: bool = False  # the lap under way starts at the interpreter
    cause: str = ""  # of the lap under way

    plan: list[Step] = []  # the steps that are left
    plan_length: int = 0  # the steps that it began with
    whole: bool = False  # the plan reaches the goal, and is not just its first part
    is_as_planned: bool = False  # nothing has happened that the plan did not predict
    searching: bool = False
    is_looking_again: bool = False  # its steps only lead to a thing that is in doubt
    bindings: dict[str, list[int]] = {}  # of the goal's roles, in this plan
    names: dict[int, str] = {}  # of the things that the plan acts on

    line: str = ""  # the action under way, in the world's script
    effects: m.Effects | None = None  # its effects, if a user has added the action
    parts: list[m.MemberAction] = []  # each character's action, in a team

    refused: list[Action] = []  # each time that the world refused one
    refusal: str = ""  # the last, in words
    refused_at: int | None = None  # its place in the plan, until there is a new plan
    setbacks: int = 0

    changes: list[Change] = []  # oldest first
    ending: Ending | None = None
    overdue: list[Change] = []  # to be undone for a timer that is due; see preemption.py
    suspended: Progress | None = None  # where to take up the chore after doing that
    stops: str = ""  # if this task only says "stop": the key of the chore that it stops
    real_time: bool = False  # its world is not simulated, so an action can't be taken back
    task_type: str = ""
    episode: EpisodeDraft = field(default_factory=EpisodeDraft)
    clock: Clock = field(default_factory=Clock)
    timetable: Timetable = field(default_factory=Timetable)
    remarks: list[str] = []  # for the result's answer

    @property
    def deadline(self) -> float:
        return self.case.request.deadline or math.inf

    @property
    def is_making_safe(self) -> bool:
        """Whether the current goal is to turn things off, and is not the one that was asked for."""
        return self.ending is not None or self.suspended is not None

    def outstanding(self) -> m.Message:
        """The message whose answer is awaited. It may be sent any number of times."""
        case, key, turn = self.case, self.key, self.turn
        if self.awaiting == "decision":
            return (m.Perceived if self.rereading else m.Situation)(task=key, turn=turn, case=case)
        if self.awaiting == "learned":
            done = self.result.status == "done"
            return self.episode.finished(key, turn, self.task_type, done, case)
        action = case.progress.last
        to_perceive = Case(Request(case.request.text), case.beliefs, progress=Progress(last=action))
        act = m.Act(task=key, turn=turn, action=action, line=self.line)
        act.case, act.seconds = (
            msgspec.Raw(msgspec.msgpack.encode(to_perceive)),
            self.clock.under_way,
        )
        act.waited = self.clock.wait is not None and self.clock.ends_a_run
        if action:
            act.effects, act.parts, act.to_say = self.effects, self.parts, self._to_say(action)
            act.interrupt = self.ending is not None and not self.ending.is_ready
        return act

    def _to_say(self, action: Action) -> str:
        """The message that the current stage wants this action to pass on to its person."""
        goal = self.case.goal
        messages = [each for each in goal.stages[self.case.progress.stage] if each.message]
        return " ".join(
            each.message
            for each in expanded(messages, goal.roles, self.bindings)
            if action.verb in each.words and action.things[0] in each.subject
        )

    def wait_for(self, awaiting: Awaiting) -> m.Message:
        """Start the next turn, and give its message."""
        self.turn += 1
        self.awaiting = awaiting
        return self.outstanding()

    def look(self) -> m.Message:
        """Observe the world without acting."""
        self.case.progress.last, self.line = None, ""
        return self.wait_for("percept")

    def lap(self, cause: str = "") -> m.Message:
        """Drop the plan, and ask for a new one."""
        progress = self.case.progress
        self.plan, self.cause, progress.last = [], cause, None
        progress.notes = [fact for fact in progress.notes if fact[0] != ASKED]
        if self.timetable.interleaved:  # keep a search from switching off another chore's appliance
            stage = self.case.goal.stages[progress.stage]
            on = (x.subject for x in stage if x.words == ("on",) and not x.negated)
            things = (x for term in on for c in term for x in self.bindings.get(str(c), [c]))
            progress.notes += ((ASKED, x, "on") for x in things if isinstance(x, int))
        return self.wait_for("decision")

    def read_again(self) -> m.Message:
        """The agent has looked where it had to, so the words may now be understood."""
        self.case.take_up([], {})
        self.rereading = True
        return self.lap()

    def revise(self, goal: Goal) -> None:
        """Replace the current goal, and keep the progress towards it."""
        self.case.progress.goals = [goal, *self.case.goals[1:]]

    def real_now(self) -> float:
        """The date and time that the task has reached. In the home, that is the actual time."""
        table = self.timetable
        return time.time() if table.can_set_timers else table.began + self.clock.now

    def remark(self, sentence: str) -> None:
        if sentence not in self.remarks:
            self.remarks.append(sentence)
