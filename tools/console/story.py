"""A task's recorded messages, retold for the page: moments to scrub through, and a timeline."""

from contextlib import suppress
from itertools import islice

from msgspec import Raw, Struct

from hearth.shared.bus import messages as m
from hearth.shared.bus import recording
from hearth.shared.errors import BadInputError
from hearth.shared.knowledge import kinds
from hearth.shared.model.beliefs import Beliefs, unpack
from hearth.shared.model.plans import Action

TOLD = {"task", "perceived", "percept", "act", "decision", "planned", "stepped", "result"}
SMALL = {"grabbable", "body_part"}  # attributes of what is drawn only when it matters
STRUCTURE = {"floor", "floors", "walls", "ceiling"}  # categories that a room's outline stands for


class Shown(Struct, frozen=True, omit_defaults=True):
    name: str
    is_room: bool = False
    room: int | None = None
    holder: int | None = None
    inside: bool = False  # in its holder, not on it
    small: bool = False
    states: tuple[str, ...] = ()
    believed: bool = False  # out of sight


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


class Hop(Struct, array_like=True):
    """A message, with the time since the one that it answers."""

    ms: float
    took: float
    sender: str
    topic: str
    size: int


class Story(Struct):
    key: str
    text: str = ""
    agent: int = 0
    moments: list[Moment] = []
    hops: list[Hop] = []
    result: m.Result | None = None


class Teller:
    """Reads only what the recording has gained since it last looked."""

    def __init__(self, key: str) -> None:
        self.story = Story(key)
        self._start = 0.0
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
            case m.Task():
                story.text = message.text or ", ".join(message.goal)
            case m.Result():
                story.result = message
            case m.Perceived() if not moments:
                self._beliefs = message.case.beliefs
                moments.append(Moment(ms, self._changes()))
            case _ if not moments:
                pass
            case m.Percept():
                self._beliefs = message.beliefs
            case m.Act():
                self._action = message.action or self._action
            case m.Decision(plans=[plan, *_]) if guess := plan.assumption:
                moments[-1].guess = Guess(
                    kinds.graph().called(next(iter(guess.sought), "")), guess.place
                )
            case m.Planned():
                moments[-1].things |= self._changes()
                moments[-1].plan = message
            case m.Stepped():
                moments.append(Moment(ms, self._changes(), message, self._spot(message)))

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
        before, self._shown = self._shown, _depict(beliefs)
        self.story.agent = beliefs.agent
        gone: dict[int, Shown | None] = dict.fromkeys(before.keys() - self._shown.keys())
        return gone | {x: shown for x, shown in self._shown.items() if before.get(x) != shown}


def _depict(beliefs: Beliefs) -> dict[int, Shown]:
    called, held = kinds.graph().called, beliefs.held()
    things = {x: thing for x, thing in beliefs.things.items() if thing.category not in STRUCTURE}
    visible = things if beliefs.visible is None else set(beliefs.visible)
    shown = {}
    for x, thing in things.items():
        is_seat = "sittable" in thing.attributes  # drawn in its room, not on the rug under it
        holders = (y for y in beliefs.holders(x) if y in things and not is_seat)
        holder = beliefs.agent if x in held else next(holders, None)
        shown[x] = Shown(
            name=thing.label or called(thing.type),
            is_room=beliefs.is_room(x),
            room=beliefs.room_of(x),
            holder=holder,
            inside=holder in beliefs.targets("inside", x),
            small=not (is_seat or SMALL.isdisjoint(thing.attributes)),
            states=thing.states,
            believed=x not in visible,
        )
    return shown
