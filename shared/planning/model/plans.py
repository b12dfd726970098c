"""What the planner is given (a `Problem`) and what it gives back (a `Plan` or a `Conflict`)."""

from collections.abc import Iterable, Sequence

from msgspec import Raw, Struct

from hearth.shared.planning.model.actors import name_for_actor
from hearth.shared.planning.model.formulas import Atom


class Action(Struct, frozen=True, array_like=True):
    """A ground action, as the stages pass it round."""

    verb: str  # in lower case: `putin`
    things: tuple[int, ...] = ()


class Rule(Struct, frozen=True, array_like=True, gc=False):
    """The name of a rule or a habit, and where it is written."""

    text: str
    file: str
    line: int

    @property
    def cited(self) -> str:
        """What follows `the rule`: `that doors stay shut`, or for an order, `"never run"`."""
        is_order = self.text.lower().startswith(("never ", "don't ", "do not ", "always "))
        return f'"{self.text}"' if is_order else f"that {self.text}"


class Assumption(Struct, frozen=True, omit_defaults=True):
    """A guess, in a search, that a thing is at a place that has not been looked into."""

    sought: tuple[str, ...]
    place: int
    kind: str  # of the place
    share: float  # this place's share of the probability of all places of its kind
    prior: float  # the probability by the knowledge graph alone
    support: float = 0.0  # the share of the remembered episodes' weight that points here
    evidence: float = 0.0  # the total weight of those episodes
    destination: bool = False  # the goal is to put the thing there, so it is unlikely to be there
    unseen: float = 1.0  # the chance that earlier looks there would have overlooked the thing
    detour: float = 0.0  # the cost of getting there, beyond that of the plan's steps

    @property
    def searched(self) -> Atom:
        """The fact that holds once the place has been looked into."""
        return "searched", self.place


class Conflict(Struct, omit_defaults=True):
    """Why there is no plan. The proof needs every one of these goals, facts and rules."""

    reason: str
    goals: list[str] = []
    facts: list[str] = []
    rules: list[Rule] = []
    remedy: str = ""  # what the user could do about it, if anything
    is_by_rule: bool = False  # its rules forbid the goal, and don't only say why it can't be


class Problem(Struct, omit_defaults=True):
    """A model, and what the reasoner and the executor need to know beside it."""

    names: dict[int, str] = {}  # things in words; none in a world of PDDL
    model: Raw = Raw()  # packed, and left out where there is nothing to solve
    assumptions: list[Assumption] = []  # in a search, each gives a candidate plan
    banned: list[Action] = []
    doubted: list[Action] = []  # refused in earlier tasks; only the last thing of each is kept
    favoured: list[Action] = []  # they have worked before, so they win ties
    goal: str = ""  # the model's goal in words
    absence: Conflict | None = None  # the goal names a thing that is not there
    obstacle: Conflict | None = None  # no route leads to a thing of the goal, or to any guess
    whole: bool = True  # the model covers all that is left of the goal
    hidden: bool = False  # there are places that have not been looked into
    definite: bool = True  # no thing that is still unseen could serve the goal instead
    narrowed: bool = False  # other things could fill the goal's roles, so a proof is not final
    only_to_prove: bool = False  # each role stands for every thing that could fill it
    mistakes: list[str] = []  # house rules and actions that could not be read


class Recast(Struct):
    """The same goal, with other things in place of those that actions have failed on before."""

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
    actor: int = 0  # the member of a team who takes it
    beside: bool = False  # it is taken at the same moment as the one before

    @property
    def own_action(self) -> Action:
        """The action under the name that its actor's copy has in a team's model."""
        return Action(name_for_actor(self.action.verb, self.actor), self.action.things)


def moments(steps: Iterable[Step]) -> list[list[Step]]:
    """Group steps that are taken at the same moment. Each group is one line of a result."""
    found: list[list[Step]] = []
    for step in (each for each in steps if not each.awaited):
        if not (found and step.beside):
            found.append([])
        found[-1].append(step)
    return found


def as_one(steps: Sequence[Step]) -> Step | None:
    """Merge simultaneous steps into one, with all of their things, gains and losses."""
    if len(steps) < 2:
        return steps[0] if steps else None
    things = tuple(x for step in steps for x in step.action.things)
    gains = [fact for step in steps for fact in step.gains]
    return Step(Action("", things), gains, [fact for step in steps for fact in step.losses])


class Share(Struct):
    """The subgoals that one member of a team is given."""

    actor: int
    parts: list[str]  # in words


class Plan(Struct, omit_defaults=True):
    steps: list[Step]
    assumption: Assumption | None = None
    given: list[Atom] = []  # facts that events make true before the first step
    probe: int = 0  # the number of steps until the assumption is tested
    chance: float = 1.0
    cost: float = 0.0  # expected, by the scorer
    recast: bool = False  # it is a plan for the recast goal
    shares: list[Share] = []  # empty if a team's goal was planned in one piece
