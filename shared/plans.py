"""What passes from memory to the executor: recollections, programs and plans."""

from msgspec import Struct

from hearth.shared.beliefs import Fact


class Action(Struct, frozen=True, array_like=True):
    verb: str  # in lower case: `putin`
    things: tuple[int, ...] = ()


class Spot(Struct, frozen=True, array_like=True):
    """A thing without its id, so that it can be found in another home."""

    kind: str
    room: str = ""
    ordinal: int = 0  # among the things of its kind in that room


class Move(Struct, frozen=True, array_like=True):
    """An action without ids."""

    verb: str
    spots: tuple[Spot, ...] = ()


class Memory(Struct):
    episode: str
    weight: float
    continuation: list[Move]


class Recollection(Struct, omit_defaults=True):
    region: int = 0
    memories: list[Memory] = []
    consensus: Move | None = None
    refused: list[Move] = []  # what the world would not do in those episodes


class Rule(Struct, frozen=True, array_like=True, gc=False):
    text: str
    file: str
    line: int


class Assumption(Struct, frozen=True, omit_defaults=True):
    """That what is sought lies at a place not yet looked at."""

    sought: tuple[str, ...]
    place: int
    kind: str  # of the place
    alike: int  # places of that kind in the home
    prior: float  # by the knowledge graph alone
    support: float = 0.0  # the share of memory's weight that leads there


class Leg(Struct, omit_defaults=True):
    """A part of the goal, small enough to solve at once."""

    things: list[int]
    facts: list[Fact]
    literals: list[str] = []  # in the order of the facts' goal numbers
    assumptions: list[Assumption] = []  # each gives a candidate plan


class Problem(Struct, omit_defaults=True):
    rules: list[Rule]
    state: list[Fact]
    legs: list[Leg]
    names: dict[int, str]  # things in words
    proofs: list[Leg] = []  # each stage, unpruned, to be proved out of reach before planning


class Step(Struct, omit_defaults=True):
    action: Action
    term: str  # the action as the rules name it
    leg: int
    gains: list[Fact] = []
    losses: list[Fact] = []


class Plan(Struct, omit_defaults=True):
    steps: list[Step]
    assumption: Assumption | None = None
    probe: int = 0  # steps until the assumption is put to the test
    chance: float = 1.0
    cost: float = 0.0  # expected steps, by the scorer


class Conflict(Struct, omit_defaults=True):
    """Why there is no plan: without any one of its parts, the proof would not stand."""

    reason: str
    goals: list[str] = []
    facts: list[str] = []
    rules: list[Rule] = []
    remedy: str = ""
    final: bool = True  # false where something not yet seen could overturn it


class Trial(Struct, frozen=True, array_like=True):
    """One step as the scorer counts it."""

    region: int
    phase: str
    action: tuple[str, ...]
    success: bool


class Moment(Struct):
    """One decision of an episode, and what came of it."""

    features: list[str]
    continuation: list[Move]
    refused: list[Move] = []
