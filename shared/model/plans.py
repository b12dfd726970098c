"""What passes from memory to the executor: recollections, programs and plans."""

from msgspec import Struct

from hearth.shared.model.beliefs import Fact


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
    same_home: bool = False
    sought: str = ""


class Recollection(Struct, omit_defaults=True):
    features: list[str] = []  # of the state, as it was embedded
    sought: list[str] = []  # kinds that the goal needs and that have not been seen
    region: int = 0
    phase: str = ""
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
    share: float  # of what places of that kind hold, the part that is in this one
    prior: float  # by the knowledge graph alone
    support: float = 0.0  # the part of memory's weight that leads there
    evidence: float = 0.0  # all of that weight
    destination: bool = False  # were the thing there, nobody would have asked


class Leg(Struct, omit_defaults=True):
    """A part of the goal, small enough to solve at once."""

    things: list[int]  # it sees the state of these, and of the agent
    bearers: list[int]  # and what lies on or in these
    rules: list[int]  # of the problem's
    facts: list[str]
    literals: dict[int, str] = {}  # by the numbers that the facts give them
    words: dict[int, str] = {}  # the same in English
    assumptions: list[Assumption] = []  # each gives a candidate plan
    stops: int = 1  # the fewest that are worth trying


class Conflict(Struct, omit_defaults=True):
    """Why there is no plan: without any one of its parts, the proof would not stand."""

    reason: str
    goals: list[str] = []
    facts: list[str] = []
    rules: list[Rule] = []
    remedy: str = ""


class Problem(Struct, omit_defaults=True):
    rules: list[Rule]
    state: list[Fact]  # at the start; each leg begins where the last one ends
    legs: list[Leg]
    names: dict[int, str]  # things in words
    proof_rules: list[Rule] = []
    proof_state: list[Fact] = []
    proofs: list[Leg] = []  # each stage, unpruned, to be proved out of reach before planning
    absence: Conflict | None = None  # the goal names a thing that is not there
    whole: bool = True  # the legs cover all that is left of the goal
    hidden: bool = False  # something not yet seen could overturn a proof
    mistakes: list[str] = []  # house rules that could not be read


class Step(Struct, omit_defaults=True):
    action: Action
    leg: int
    gains: list[Fact] = []
    losses: list[Fact] = []


class Plan(Struct, omit_defaults=True):
    steps: list[Step]
    assumption: Assumption | None = None
    given: list[Fact] = []  # true at the start, by the rules
    probe: int = 0  # steps until the assumption is put to the test
    chance: float = 1.0
    cost: float = 0.0  # expected steps, by the scorer


class Trial(Struct, frozen=True, array_like=True):
    """One step as the scorer counts it. A look is ("look", kind sought, kind of place)."""

    region: int
    phase: str  # empty for a look that chanced on what the task did not ask for
    action: tuple[str, ...]
    success: bool
    share: float = 1.0


class Moment(Struct):
    """One decision of an episode, and what came of it."""

    features: list[str]
    sought: str
    continuation: list[Move]
    refused: list[Move] = []
