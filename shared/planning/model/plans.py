"""What the planner is given (a `Problem`) and what it gives back (a `Plan` or a `Conflict`)."""

from collections.abc import Iterable, Sequence

from msgspec import Raw, Struct

from hearth.shared.planning.model.actors import name_for_actor
from hearth.shared.planning.model.formulas import Atom


class Action(Struct, frozen=True, array_like=True):
    verb: str  # in lower case: `putin`
    things: tuple[int, ...] = ()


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

    @property
    def searched(self) -> Atom:
        """The fact that holds once the place has been looked into."""
        return "searched", self.place


class Conflict(Struct, omit_defaults=True):
    """Why there is no plan: without any one of its parts, the proof would not stand."""

    reason: str
    goals: list[str] = []
    facts: list[str] = []
    rules: list[Rule] = []
    remedy: str = ""


class Problem(Struct, omit_defaults=True):
    """A model, and what the reasoner and the executor need to know beside it."""

    names: dict[int, str] = {}  # things in words; none in a world of PDDL
    model: Raw = Raw()  # packed, and left out where there is nothing to solve
    assumptions: list[Assumption] = []  # in a search, each gives a candidate plan
    banned: list[Action] = []
    doubted: list[Action] = []  # refused in earlier tasks, each with its last thing alone
    favoured: list[Action] = []  # what has worked before wins among plans of one cost
    goal: str = ""  # the model's, in words
    absence: Conflict | None = None  # the goal names a thing that is not there
    whole: bool = True  # the model covers all that is left of the goal
    hidden: bool = False  # there are places that have not been looked into
    definite: bool = True  # no thing that is found there could serve the goal in place of these
    narrowed: bool = False  # other things could play the goal's roles, so a proof is not final
    only_to_prove: bool = False  # each role stands for all that could play it
    mistakes: list[str] = []  # house rules and actions that could not be read


class Recast(Struct):
    """The same goal, with other things in the roles that doubted ones had."""

    cast: dict[str, list[int]]
    problem: Problem


class Step(Struct, omit_defaults=True):
    action: Action
    gains: list[Atom] = []
    losses: list[Atom] = []
    cost: float = 1.0
    at: float | None = None  # its time, in a world of PDDL that has times
    lasts: float | None = None  # if it is the start of a durative action
    awaited: bool = False  # it is an end or a timed literal, which the agent only waits for
    actor: int = 0  # which of a team takes it
    beside: bool = False  # it is taken at the same moment as the one before

    @property
    def own_action(self) -> Action:
        """As a team's model names it."""
        return Action(name_for_actor(self.action.verb, self.actor), self.action.things)


def moments(steps: Iterable[Step]) -> list[list[Step]]:
    """The steps that are taken at once: those of each line of a result."""
    found: list[list[Step]] = []
    for step in (each for each in steps if not each.awaited):
        if not (found and step.beside):
            found.append([])
        found[-1].append(step)
    return found


def as_one(steps: Sequence[Step]) -> Step | None:
    """All that the steps of a moment name and change."""
    if len(steps) < 2:
        return steps[0] if steps else None
    things = tuple(x for step in steps for x in step.action.things)
    gains = [fact for step in steps for fact in step.gains]
    return Step(Action("", things), gains, [fact for step in steps for fact in step.losses])


class Share(Struct):
    """The parts of a goal that one of a team is given."""

    actor: int
    parts: list[str]  # in words


class Plan(Struct, omit_defaults=True):
    steps: list[Step]
    assumption: Assumption | None = None
    given: list[Atom] = []  # true at the start, by the rules
    probe: int = 0  # steps until the assumption is put to the test
    chance: float = 1.0
    cost: float = 0.0  # expected, by the scorer
    recast: bool = False  # it is a plan for the recast goal
    shares: list[Share] = []  # none, if a team's goal was planned in one piece
