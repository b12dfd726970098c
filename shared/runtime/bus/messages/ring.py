"""The messages between the stages: those of a lap, and those by which a task is learned from."""

from msgspec import Raw, field

from hearth.shared.home.beliefs import Survey
from hearth.shared.home.case import Case
from hearth.shared.home.experience import Moment, Recollection, Trial
from hearth.shared.home.learned_rules import Attempt
from hearth.shared.home.news import News
from hearth.shared.planning.model.plans import Conflict, Plan, Problem, Recast
from hearth.shared.runtime.bus.messages.base import Message, Status


class Perceived(Message, kw_only=True):
    """To the interpreter: a task's first beliefs."""

    case: Case


class PartlyPerceived(Perceived, kw_only=True):
    """To memory: the first beliefs of a partly seen home. Memory adds `last_seen` to them."""


class Percept(Message, kw_only=True):
    """To the executor: the beliefs after an action. The other fields are the `Observation`'s."""

    beliefs: Raw
    won: bool | None = None
    refusal: str = ""
    refusals: list[str] = []
    tries: int = 0
    skipped: bool = False


class Situation(Message, kw_only=True):
    """To memory: a case with beliefs and a goal. This starts a lap."""

    case: Case


class Recalled(Message, kw_only=True):
    """To the compiler: the case, with what memory recalls of others like it."""

    case: Case
    recollection: Recollection = field(default_factory=Recollection)


class Program(Message, kw_only=True):
    """To the reasoner: the problem to solve, for these bindings of the goal's roles."""

    case: Case
    recollection: Recollection
    bindings: dict[str, list[int]]
    problem: Problem
    recast: Recast | None = None


class Candidates(Message, kw_only=True):
    """To the scorer: valid plans, or else why there are none."""

    case: Case
    recollection: Recollection
    bindings: dict[str, list[int]]
    problem: Raw
    plans: list[Plan] = []
    conflict: Conflict | None = None  # proves that this lap's problem has no plan
    limit: str = ""  # or else, what stopped the search
    is_proof: bool = False  # the conflict rules out the goal itself
    retry: bool = False  # the case has a new strategy, which is worth another lap
    spent: dict[str, float] = {}  # milliseconds, in each pass
    rules: int = 0  # how many were given to clingo
    recast: Recast | None = None  # replaces `bindings` and `problem`, if its plan is chosen


class Decision(Candidates, kw_only=True):
    """To the executor: the candidates, scored, with the chosen plan first."""


class Halt(Message, kw_only=True):
    """To the executor, from any stage: the task can go no further."""

    status: Status
    reason: str
    answer: str = ""
    question: str = ""
    options: list[str] = []
    cancels: list[str] = []  # the names of the timers that its words cancel
    news: News | None = None  # if set, the task goes on: its world is reopened with this


# --- Learning


class Episode(Message, kw_only=True):
    """To memory: what a task has shown, before its result is given."""

    world: str
    task_type: str
    reward: float
    at: float
    moments: list[Moment] = []
    trials: list[Trial] = []
    sightings: list[tuple[str, str]] = []  # each kind that was found, with its kind of place
    survey: Survey | None = None  # of the lasting home
    attempts: list[Attempt] = []


class Lesson(Message, kw_only=True):
    """To the scorer: the episode's steps, to be counted."""

    world: str
    task_type: str
    trials: list[Trial]


class Learned(Message, kw_only=True):
    """To the executor: all is stored, so the result may be given."""
