"""A task's `Case`: all that the stages know of it. It travels in the task's messages.

Each part has one stage that writes it:

    request    the executor, when the task starts
    beliefs    perception
    readings   the interpreter
    advice     memory
    strategy   the reasoner
    progress   the executor

There are three exceptions. Memory adds what it remembers to the beliefs, and removes from the
progress what it has learned from or has disproved. In a game, perception reads the request's text
from the game. And taking up a new goal restarts the strategy.
"""

from collections.abc import Mapping, Sequence

from msgspec import Raw, Struct, field

from hearth.shared.home.beliefs import Fact
from hearth.shared.home.goals import Goal
from hearth.shared.home.learned_rules import Amendment, Attempt
from hearth.shared.home.news import News
from hearth.shared.home.time_constraints import Listed
from hearth.shared.planning.model.plans import Action

NOTHING = Raw(b"\xc0")  # msgpack's nil

Bindings = Mapping[str, Sequence[int]]  # the things that each role of a goal stands for


class Request(Struct, omit_defaults=True):
    """What was asked, and in what circumstances."""

    text: str = ""
    literals: list[str] = []
    given: Goal | None = None  # a timer's or a preview's goal, used in place of reading the text
    approves: str = ""  # the key of the preview that the task carries out
    news: News | None = None  # that the text begins with, once the world has been told of it
    look: str = ""  # "words" or "graph", if the task is only to say what is in sight
    agents: int = 1
    speaker: str = ""  # if the task names one
    frozen: bool = False  # nothing is learned from the task
    in_home: bool = False  # the task acts in the lasting home
    may: str = "anything"  # as in the `Task`
    deadline: float | None = None  # seconds since the epoch
    earlier: Raw = NOTHING  # the packed `Result` of the previous task in the conversation
    timers: list[Listed] = []  # the home's, when the task started


class Advice(Struct, omit_defaults=True):
    """What memory has learned that bears on this task."""

    amendments: list[Amendment] = []  # learned rules
    watched: list[str] = []  # verbs whose every attempt memory wants to hear of
    curious: bool = False  # look round before starting on the goal


class Strategy(Struct, omit_defaults=True):
    """How to plan, after laps that found no plan. See compilation/strategy.py."""

    observed_only: bool = False  # plan from observed facts: remembered locations led to no plan
    set_aside: list[Amendment] = []  # learned rules with which there was no plan
    overriding: bool = False  # the owner's rules left no way to stop safely, so they are ignored
    unsearchable: list[int] = []  # places to which no way was found
    obstacle: str = ""  # why the last of those could not be searched
    rebindings: int = 0  # how many times the goal's roles have been bound anew
    explore: bool = False  # look everywhere before giving up


class Progress(Struct, omit_defaults=True):
    """What the task has done so far."""

    goals: list[Goal] = []  # replace the readings, once one has been revised or given up
    stage: int = 0  # the first stage of the goal that has not yet been met
    since: int = 0  # where in the history that stage began
    history: list[Action] = []
    last: Action | None = None  # the action that has just been sent to the world
    bindings: dict[str, list[int]] = {}  # the roles whose things are settled
    notes: list[Fact] = []  # facts that the agent has made true, and that no observation shows
    banned: list[Action] = []  # refused too often to be planned again
    attempts: list[Attempt] = []  # steps that memory has yet to learn from


class Case(Struct, omit_defaults=True):
    request: Request = field(default_factory=Request)
    beliefs: Raw = NOTHING
    observed_at: float = 0.0  # the time of the first observation
    readings: list[Goal] = []  # the goals that the words may mean, the likeliest first
    advice: Advice = field(default_factory=Advice)
    strategy: Strategy = field(default_factory=Strategy)
    progress: Progress = field(default_factory=Progress)

    @property
    def goals(self) -> list[Goal]:
        """The goal in hand, and then those to try if it can't be reached."""
        return self.progress.goals or self.readings

    @property
    def goal(self) -> Goal:
        return self.goals[0]

    def take_up(self, goals: list[Goal], bindings: dict[str, list[int]]) -> None:
        """Start on the first of these goals. With none, start on whatever is read next."""
        progress, strategy = self.progress, self.strategy
        progress.goals, progress.bindings = goals, bindings
        progress.stage, progress.since = 0, len(progress.history)
        strategy.rebindings, strategy.explore, strategy.overriding = 0, False, False
