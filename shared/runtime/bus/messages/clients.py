"""What clients send, and what they receive."""

import typing

from msgspec import Struct

from hearth.shared.runtime.bus.messages.base import PDDL_FILES, Look, May, Message, Observe, Status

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
    agents: int = 1  # how many of the scene's characters are commanded, the lowest ids first
    at: str = ""  # when to begin: a span such as "10 minutes", or a time such as "07:00"
    by: str = ""  # when to have finished
    every: str = ""  # makes it a routine: "day", "monday, friday", "2 hours"
    when: str = ""  # the id or class of an appliance, which must finish before it begins
    world: str = ""  # that runs the scene: `home` or `virtualhome`
    speaker: str = ""  # the name or id of the person who asks
    lasting: str = ""  # how long the goal's states are to last, before they are undone
    approves: str = ""  # the key or id of a dry run in the home, which this task is to carry out
    may: May = "anything"  # `ask` never lifts a rule; `tell` only makes rules, and never acts


class Cancel(Message, kw_only=True):
    others: list[str] = []  # the keys of more tasks, which are stopped first
    may: typing.Literal["anything", "ask"] = "anything"  # `ask` can't end a kept rule


class Fetch(Message, kw_only=True):
    """Answered by the `Result`, by `Accepted` while it runs, or by `Unknown`."""


class Disturb(Message, kw_only=True):
    """Change a task's world from outside, or the home if `task` is empty."""

    change: typing.Literal["move", "shut", "fail", "stop", "resume", "reset"]
    thing: int | str | None = None  # an id or a class; or for a character, `char1`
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


class Span(Struct, omit_defaults=True):
    """A stretch of a task's time, in seconds from its start."""

    kind: typing.Literal["step", "wait", "run"]
    actor: str  # a character or an appliance; nobody, for a wait
    words: str
    start: float
    end: float
    after: int = 0  # steps had been taken before it
    why: str = ""  # of a wait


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
    seconds: float = 0.0  # that it took on the simulator's clock
    timeline: list[Span] = []
    battery: float | None = None  # what is left in the robot's, if it has one and has used it

    @property
    def key(self) -> str:
        """As a result line calls it."""
        return self.task
