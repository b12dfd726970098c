"""A task's recorded messages, retold for the page: moments to scrub through, and a timeline."""

from contextlib import suppress
from itertools import islice

from msgspec import Raw, Struct

from hearth.shared.errors import BadInputError
from hearth.shared.home import kinds
from hearth.shared.home.beliefs import unpack
from hearth.shared.planning.model.plans import Action
from hearth.shared.runtime.bus import messages as m
from hearth.shared.runtime.bus import recording
from hearth.tools.console.picture import Shown, depict

TOLD = {"perceived", "situation", "percept", "act", "decision", "planned", "stepped", "result"}


class Guess(Struct):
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
    gains: list[str] = []  # the facts that the step changed, in a PDDL world
    losses: list[str] = []


class Hop(Struct, array_like=True):
    """A message, with the time since the one that it answers."""

    ms: float
    took: float
    sender: str
    topic: str
    size: int


class Story(Struct):
    key: str
    agent: int = 0
    matters: set[int] = set()  # the things of its goal and of its plans
    moments: list[Moment] = []
    hops: list[Hop] = []
    result: m.Result | None = None


class Teller:
    """Reads only what the recording has gained since it last looked."""

    def __init__(self, key: str) -> None:
        self.story = Story(key)
        self._start, self._pddl = 0.0, False
        self._sent_at: dict[str, float] = {}
        self._shown: dict[int, Shown] = {}
        self._beliefs: Raw | None = None  # newer than what is shown
        self._action: Action | None = None

    def catch_up(self) -> Story:
        for record in islice(recording.read(self.story.key), len(self.story.hops), None):
            self._start = self._start or record.at
            ms = self._sent_at[record.header.id] = round(1000 * (record.at - self._start), 2)
            took = round(ms - self._sent_at.get(record.header.parent or "?", ms), 2)
            self.story.hops.append(Hop(ms, took, record.sender, record.topic, len(record.body)))
            if record.topic in TOLD:
                with suppress(BadInputError):  # the recording has what was refused, too
                    self._tell(record.open(), ms)
        return self.story

    def _tell(self, message: m.Message, ms: float) -> None:
        story, moments = self.story, self.story.moments
        match message:
            case m.Result():
                story.result = message
            case m.Perceived() | m.Situation() if not moments:
                self._beliefs = message.case.beliefs
                moments.append(Moment(ms, self._changes()))
            case _ if not moments:
                pass
            case m.Percept():
                self._beliefs = message.beliefs
            case m.Act():
                self._action = message.action or self._action
            case m.Decision():
                self._decided(message)
            case m.Planned():
                moments[-1].things |= self._changes()
                moments[-1].plan = message
                story.matters.update(message.things)
            case m.Stepped():
                moments.append(self._stepped(message, ms))

    def _stepped(self, step: m.Stepped, ms: float) -> Moment:
        before = self._shown
        moment = Moment(ms, self._changes(), step, self._spot(step))
        for x, now in moment.things.items() if self._pddl else ():
            if not (fact := now or before[x]).is_room:
                (moment.gains if now else moment.losses).append(fact.name)
                self.story.matters.add(x)
        return moment

    def _decided(self, decision: m.Decision) -> None:
        self._beliefs = decision.case.beliefs  # with what memory has added
        literals = decision.case.goal.literals() if decision.case.readings else []
        named = {choice for each in literals for choice in each.subject + each.object}
        named.update(*decision.cast.values())
        things = unpack(self._beliefs).things.items()
        self.story.matters.update(x for x, thing in things if x in named or thing.type in named)
        if decision.plans and (guess := decision.plans[0].assumption):
            sought = kinds.graph().called(next(iter(guess.sought), ""))
            self.story.moments[-1].guess = Guess(sought, guess.place)

    def _spot(self, step: m.Stepped) -> int | None:
        named = self._action.things if self._action and not step.refusal else ()
        places = [
            x for x in named if x in self._shown and self._shown[x].holder != self.story.agent
        ]
        return places[-1] if places else self.story.moments[-1].spot

    def _changes(self) -> dict[int, Shown | None]:
        if self._beliefs is None:
            return {}
        beliefs, self._beliefs = unpack(self._beliefs), None
        before, self._shown = self._shown, depict(beliefs)
        self.story.agent, self._pddl = beliefs.agent, bool(beliefs.pddl)
        gone: dict[int, Shown | None] = dict.fromkeys(before.keys() - self._shown.keys())
        return gone | {x: shown for x, shown in self._shown.items() if before.get(x) != shown}
