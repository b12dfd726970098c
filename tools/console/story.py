"""Reads a task's recorded messages, and gives the page moments to scrub through and a timeline."""

from contextlib import suppress
from itertools import islice

from msgspec import Raw, Struct

from hearth.shared.errors import BadInputError
from hearth.shared.home import kinds
from hearth.shared.home.beliefs import Beliefs, unpack
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.formulas import AGENT
from hearth.shared.planning.model.plans import Action, Plan, moments
from hearth.shared.runtime.bus import messages as m
from hearth.shared.runtime.bus import recording
from hearth.tools.console.picture import Shown, depict

TOPICS = {"perceived", "situation", "percept", "act", "decision", "planned", "stepped", "result"}


class Guess(Struct):
    """That a thing which is not in sight is assumed to be at a place."""

    name: str
    place: int


class Moment(Struct, omit_defaults=True):
    """The start, or just after a step. Its things are those that differ from the moment before."""

    ms: float
    things: dict[int, Shown | None]
    step: m.Stepped | None = None
    spot: int | None = None  # what the agent stands at
    plan: m.Planned | None = None  # if one was made at this moment
    guess: Guess | None = None
    route: list[int | None] = []  # with a plan: the room that the robot is in after each step
    gains: list[str] = []  # the facts that the step changed, in a PDDL world
    losses: list[str] = []


class Hop(Struct):
    """A message, with the time since the one that it answers."""

    ms: float
    took: float
    sender: str
    topic: str
    size: int


class Story(Struct):
    key: str
    world: str = ""  # the numbering of its home, or the task's key if it has a world of its own
    agent: int = 0
    matters: set[int] = set()  # the things of its goal and of its plans
    moments: list[Moment] = []
    hops: list[Hop] = []
    result: m.Result | None = None


class StoryReader:
    """Reads only what the recording has gained since it last looked."""

    def __init__(self, key: str) -> None:
        self.story = Story(key)
        self.beliefs: Beliefs | None = None  # of its latest moment
        self._start = 0.0
        self._sent_at: dict[str, float] = {}
        self._shown: dict[int, Shown] = {}
        self._newer_beliefs: Raw | None = None
        self._action: Action | None = None

    def catch_up(self) -> Story:
        for record in islice(recording.read(self.story.key), len(self.story.hops), None):
            self._start = self._start or record.at
            ms = self._sent_at[record.header.id] = round(1000 * (record.at - self._start), 2)
            took = round(ms - self._sent_at.get(record.header.parent or "?", ms), 2)
            self.story.hops.append(Hop(ms, took, record.sender, record.topic, len(record.body)))
            if record.topic in TOPICS:
                with suppress(BadInputError):  # the recording also has refused messages
                    self._read(record.open(), ms)
        return self.story

    def _read(self, message: m.Message, ms: float) -> None:
        story, so_far = self.story, self.story.moments
        match message:
            case m.Result():
                story.result = message
            case m.Perceived() | m.Situation() if not so_far:
                self._newer_beliefs = message.case.beliefs
                so_far.append(Moment(ms, self._changes()))
            case _ if not so_far:
                pass
            case m.Percept():
                self._newer_beliefs = message.beliefs
            case m.Act():
                self._action = message.action or self._action
            case m.Decision():
                self._decided(message)
            case m.Planned():
                so_far[-1].things |= self._changes()
                so_far[-1].plan = message
                story.matters.update(message.things)
            case m.Stepped():
                so_far.append(self._stepped(message, ms))

    def _stepped(self, step: m.Stepped, ms: float) -> Moment:
        before = self._shown
        moment = Moment(ms, self._changes(), step, self._spot(step))
        shows_facts = self.beliefs and not world(self.beliefs.world).has_kinds
        for x, now in moment.things.items() if shows_facts else ():
            if not (fact := now or before[x]).is_room:
                (moment.gains if now else moment.losses).append(fact.name)
                self.story.matters.add(x)
        return moment

    def _decided(self, decision: m.Decision) -> None:
        self._newer_beliefs = decision.case.beliefs  # with what memory has added
        literals = decision.case.goal.literals() if decision.case.readings else []
        named = {choice for each in literals for choice in each.subject + each.object}
        named.update(*decision.bindings.values())
        beliefs = unpack(self._newer_beliefs)
        things = beliefs.things.items()
        self.story.matters.update(x for x, thing in things if x in named or thing.type in named)
        if decision.plans and world(beliefs.world).has_kinds:
            self.story.moments[-1].route = _route(decision.plans[0], beliefs)
        if decision.plans and (guess := decision.plans[0].assumption):
            sought = kinds.graph().called(next(iter(guess.sought), ""))
            self.story.moments[-1].guess = Guess(sought, guess.place)

    def _spot(self, step: m.Stepped) -> int | None:
        """The last thing that a step names and the robot doesn't hold, or else its old spot."""
        named = self._action.things if self._action and not step.refusal else ()
        places = [
            x for x in named if x in self._shown and self._shown[x].holder != self.story.agent
        ]
        return places[-1] if places else self.story.moments[-1].spot

    def _changes(self) -> dict[int, Shown | None]:
        """Take up the newest beliefs, and give the things that they change or take away."""
        if self._newer_beliefs is None:
            return {}
        beliefs, self._newer_beliefs = unpack(self._newer_beliefs), None
        before, self._shown = self._shown, depict(beliefs)
        self.beliefs, self.story.agent = beliefs, beliefs.agent
        self.story.world = beliefs.numbering or self.story.key
        gone: dict[int, Shown | None] = dict.fromkeys(before.keys() - self._shown.keys())
        return gone | {x: shown for x, shown in self._shown.items() if before.get(x) != shown}


def _route(plan: Plan, beliefs: Beliefs) -> list[int | None]:
    rooms, here = [], beliefs.room_of(beliefs.agent)
    for moment in moments(plan.steps):
        places = (
            fact[2] for step in moment for fact in step.gains if fact[1:2] == (AGENT,) and fact[2:]
        )
        entered = (
            x for x in places if isinstance(x, int) and x in beliefs.things and beliefs.is_room(x)
        )
        rooms.append(here := next(entered, here))
    return rooms
