"""What goes round the ring, and what is learned before a result is given."""

from msgspec import Raw, Struct, field

from hearth.shared.home.amendments import Amendment, Attempt
from hearth.shared.home.beliefs import Fact, Survey
from hearth.shared.home.experience import Moment, Recollection, Trial
from hearth.shared.home.goals import Goal
from hearth.shared.home.timing import Listed
from hearth.shared.planning.model.plans import Action, Conflict, Plan, Problem, Recast
from hearth.shared.runtime.bus.messages.base import NOTHING, Look, May, Message, Status
from hearth.shared.runtime.bus.messages.clients import Result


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
    agents: int = 1
    timers: list[Listed] = []  # that stand in the home, as the task began
    given: Goal | None = None  # by a timer, in place of reading the text
    may: May = "anything"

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
    refusals: list[str] = []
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
    recast: Recast | None = None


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
    recast: Recast | None = None  # takes the place of `cast` and `problem`, if its plan is chosen


class Decision(Candidates, kw_only=True):
    """The same, scored, with the chosen plan first."""


class Halt(Message, kw_only=True):
    """Any stage's word to the executor that a task can go no further."""

    status: Status
    reason: str
    answer: str = ""
    question: str = ""
    options: list[str] = []
    cancels: list[str] = []  # the names of timers


# --- Learning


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
