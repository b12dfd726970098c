"""Every message on the bus. docs/protocol.md describes them for other languages."""

import os
import typing

from msgspec import Raw, Struct, field

from hearth.shared.model.amendments import Amendment, Attempt
from hearth.shared.model.beliefs import Fact, Links, Survey, Thing
from hearth.shared.model.goals import Goal
from hearth.shared.model.plans import (
    Action,
    Conflict,
    Moment,
    Plan,
    Problem,
    Recollection,
    Trial,
)

Status = typing.Literal["done", "impossible", "failed", "unclear", "rejected", "cancelled"]
Observe = typing.Literal["full", "partial"]
Look = typing.Literal["", "words", "graph"]
NOTHING = Raw(b"\xc0")  # msgpack's nil
PDDL_FILES = ("domain", "problem")


def new_key() -> str:
    """A key for `Task.task`. Sending the same key again never starts a second task."""
    return os.urandom(12).hex()


class Message(Struct, kw_only=True, omit_defaults=True):
    task: str  # the key that the client made up for the task
    turn: int = 0  # set by the executor and echoed round the ring, so a stale answer is known


# --- From clients


class Task(Message, kw_only=True):
    """Sending the same key again starts nothing: the answer is `Accepted` or the `Result`."""

    id: str | int | None = None  # the user's own name for it, which comes back in the result
    text: str = ""
    goal: list[str] = []
    scene: bytes | None = None  # a VirtualHome graph as JSON, gzipped or not
    game: bytes | None = None  # an ALFWorld game file; with neither, the task acts in the home
    observe: Observe = "full"
    dry_run: bool = False
    frozen: bool = False
    deadline: float | None = None  # seconds from acceptance
    domain: bytes | None = None  # with `problem`, a world and its goal in PDDL
    problem: bytes | None = None
    file_names: tuple[str, str] = PDDL_FILES  # of those two, for messages about their lines
    after: str = ""  # the key of the task whose world and conversation this one takes up
    look: Look = ""  # in place of a text: answer with what is in sight
    client: str = ""  # the connection that sent it, as the bus names it


class Cancel(Message, kw_only=True):
    others: list[str] = []  # the keys of more tasks, which are stopped first


class Fetch(Message, kw_only=True):
    """Answered by the `Result`, by `Accepted` while it runs, or by `Unknown`."""


class Disturb(Message, kw_only=True):
    """Change a task's world from outside, or the home if `task` is empty."""

    change: typing.Literal["move", "shut", "fail", "reset"]  # only the home can be reset
    thing: int | str | None = None  # an id or a class
    place: int | str | None = None
    after: int = 0  # wait until the task has taken this many steps
    key: str = ""  # a repeat with the same key changes nothing


# --- To clients


class Accepted(Message, kw_only=True):
    """The task is on disk, and will have a result."""


class Unknown(Message, kw_only=True):
    reason: str


class Disturbed(Message, kw_only=True):
    """The simulator's answer to `Disturb`."""

    key: str = ""
    waiting: bool = False  # kept until its time comes
    refusal: str = ""


class Trouble(Message, kw_only=True):
    """A request or a step could not be carried out. A task that was accepted goes on."""

    reason: str


class Planned(Message, kw_only=True):
    """The plan from here on, which replaces what was left of any earlier one."""

    understood: str
    goal: list[str]
    done: int  # steps already taken
    words: list[str]
    things: list[int] = []  # that the plan names
    cause: str = ""  # why the earlier plan was dropped
    assumption: str = ""


class Stepped(Message, kw_only=True):
    number: int  # counted from 1, among the steps taken
    line: str
    words: str
    refusal: str = ""  # if set, the step was not taken


class Progress(Message, kw_only=True):
    """A world's word on how a long action is going."""

    words: str


class Result(Message, kw_only=True, omit_defaults=False):
    id: str | int | None
    status: Status
    steps: list[str] = []
    reason: str = ""
    plan_ms: float | None = None
    words: list[str] = []  # the steps in words
    understood: str = ""
    goal: list[str] = []
    caveat: str = ""
    dry_run: bool = False  # if so, `done` means only that the steps are a plan
    answer: str = ""  # the reply to a question
    question: str = ""  # what Hearth asks back
    options: list[str] = []

    @property
    def key(self) -> str:
        """As a result line calls it."""
        return self.task


# --- Between the executor and a world


class Open(Message, kw_only=True):
    """Start a task's world, and observe all that is in sight."""

    scene: bytes | None = None
    game: bytes | None = None
    domain: bytes | None = None
    problem: bytes | None = None
    file_names: tuple[str, str] = PDDL_FILES
    observe: Observe = "full"
    hide_goal: bool = False  # cut a game's own goal sentence from its text
    named: list[int] = []  # ids in the goal, whose classes the agent is told
    after: str = ""  # in place of a scene: the key of the task whose world this one takes up
    id: str = ""  # the user's name for the task, which a disturbance may have used
    case: Raw = NOTHING  # echoed unread in the observation

    @property
    def in_home(self) -> bool:
        return self.scene is None and self.game is None and self.domain is None


class Effects(Struct):
    gains: list[Fact]
    losses: list[Fact]


class Act(Message, kw_only=True):
    """Do one action, or with none just look. A turn that comes again gets the same answer."""

    action: Action | None = None
    line: str = ""  # the action in the world's own script
    effects: Effects | None = None  # of an action that a user has added, for a simulator to show
    case: Raw = NOTHING


class Close(Message, kw_only=True):
    """The task is over. Nothing answers this."""


class Observation(Message, kw_only=True):
    """A graph world gives things and links, in its own spelling; a text world gives text.

    The first observation is whole, as is every partial one. Other ones have only the things that
    changed, and the new targets of each source whose links changed.
    """

    world: str  # `virtualhome`, `unity`, `alfworld` or `pddl`
    at: float  # seconds since the epoch
    agent: int = 0
    things: dict[int, Thing] = {}
    links: Links = {}
    whole: bool = False  # what is in sight and not listed is not there
    partial: bool = False
    classes: dict[int, str] = {}  # of the ids that `Open` named
    pddl: tuple[tuple[str, str], ...] = ()  # the name and text of its domain and its problem
    gains: list[Fact] = []  # of a PDDL world; at first, all that is true
    losses: list[Fact] = []
    text: str = ""
    won: bool | None = None  # a game's own verdict
    refusal: str = ""  # why the action was not done
    tries: int = 0  # that a refused action is worth in all, if the world knows
    skipped: bool = False  # the action was not tried, for the agent's view had changed
    case: Raw = NOTHING


class Changed(Message, kw_only=True):
    """Something in the agent's sight has changed since its last observation."""


class Tick(Message, kw_only=True):
    """The simulator's clock, for whoever taps the bus. Its `task` is empty."""

    number: int
    at: float


# --- Round the ring


class Case(Struct, omit_defaults=True):
    """All that a stage needs to know of a task, so that any replica can serve it."""

    text: str = ""
    literals: list[str] = []
    readings: list[Goal] = []  # the goal, then what else the words may have meant
    beliefs: Raw = NOTHING
    observed_at: float = 0.0  # of the first observation
    frozen: bool = False
    last: Action | None = None  # just sent to the world
    history: list[Action] = []
    stage: int = 0
    since: int = 0  # where in the history this stage began
    cast: dict[str, list[int]] = {}  # roles that are settled
    notes: list[Fact] = []  # true by the agent's own doing, though no world shows them
    banned: list[Action] = []  # refused too often
    width: int = 0  # how many times the roles have been bound anew
    unsearchable: list[int] = []  # places to which no way was found
    explore: bool = False  # look everywhere before giving up
    doubting: bool = False  # what is only remembered gave no plan, so it is left out
    look: Look = ""  # the task is only to say what is in sight
    attempts: list[Attempt] = []  # that memory has yet to learn from
    watched: list[str] = []  # actions whose every attempt is of interest
    amendments: list[Amendment] = []  # learned rules
    set_aside: list[Amendment] = []  # those with which there was no plan
    in_home: bool = False  # the task acts in the lasting home
    earlier: Result | None = None  # of the task before this one in its conversation
    deadline: float | None = None  # seconds since the epoch

    @property
    def goal(self) -> Goal:
        return self.readings[0]


class Perceived(Message, kw_only=True):
    """The first beliefs of a task, for the interpreter."""

    case: Case


class Percept(Message, kw_only=True):
    """Beliefs after an action, for the executor."""

    beliefs: Raw
    won: bool | None = None
    refusal: str = ""
    tries: int = 0
    skipped: bool = False


class Situation(Message, kw_only=True):
    case: Case


class Recalled(Message, kw_only=True):
    case: Case
    recollection: Recollection = field(default_factory=Recollection)


class Program(Message, kw_only=True):
    case: Case
    recollection: Recollection
    cast: dict[str, list[int]]
    problem: Problem


class Candidates(Message, kw_only=True):
    """Valid plans, or none: then `conflict` is a proof, or else the search gave up."""

    case: Case
    recollection: Recollection
    cast: dict[str, list[int]]
    problem: Raw
    plans: list[Plan] = []
    conflict: Conflict | None = None
    limit: str = ""  # that it met
    spent: dict[str, float] = {}  # milliseconds, in each pass
    rules: int = 0  # given to clingo


class Decision(Candidates, kw_only=True):
    """The same, scored, with the chosen plan first."""


class Halt(Message, kw_only=True):
    """Any stage's word to the executor that a task can go no further."""

    status: Status
    reason: str
    answer: str = ""
    question: str = ""
    options: list[str] = []


# --- Learning, before the result is given


class Episode(Message, kw_only=True):
    world: str
    task_type: str
    reward: float
    at: float
    moments: list[Moment] = []
    trials: list[Trial] = []
    sightings: list[tuple[str, str]] = []  # kinds of thing, and of the place each was found at
    survey: Survey | None = None  # of the lasting home
    attempts: list[Attempt] = []


class Lesson(Message, kw_only=True):
    world: str
    task_type: str
    trials: list[Trial]


class Learned(Message, kw_only=True):
    pass
