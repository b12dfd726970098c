"""Decides what to plan now: the goal's legs as far as its things are known, or else a search."""

from dataclasses import dataclass, field

from hearth.services.compiler import search
from hearth.services.compiler.casting import Cast
from hearth.services.compiler.demands import Demand, Picker
from hearth.services.compiler.home import PLACING, Home
from hearth.services.compiler.legs import split
from hearth.services.compiler.scope import Scope
from hearth.shared.bus.messages import Case
from hearth.shared.knowledge.phrases import listed
from hearth.shared.model.goals import AGENT, Goal, Literal, Term, is_role
from hearth.shared.model.plans import Conflict, Recollection
from hearth.shared.model.truth import deeds_left, resolve, spelled_out

UNSPLIT_FROM = 2  # the width from which a stage is one leg,
UNSPLIT_UP_TO = 12  # if it has no more literals than this


@dataclass
class Outline:
    stages: list[list[Scope]] = field(default_factory=list)
    whole: bool = True
    absence: Conflict | None = None


def literals_left(case: Case, cast: Cast, home: Home) -> list[list[Literal]]:
    """The stages still to come, without the deeds that are done or that are not to be done."""
    goal = case.goal
    stages = [
        [
            part
            for literal in stage
            if not (literal.name == "did" and literal.negated)
            for part in spelled_out(literal, goal.roles, cast)
        ]
        for stage in goal.stages[case.stage :]
    ]
    stages[0] = deeds_left(stages[0], home.beliefs, cast, case.history[case.since :])
    return stages


def outline(case: Case, cast: Cast, recollection: Recollection, home: Home) -> Outline:
    goal = case.goal
    if case.explore and home.hideouts:
        return Outline(
            [[Scope([], [], assumptions=search.assumptions(("",), recollection, home))]], False
        )
    picker = Picker(goal, cast, home)
    stages = literals_left(case, cast, home)
    demanded = [picker.demands(stage) for stage in stages]
    lacking = [demand for stage in demanded for demand in stage if demand.lacks]
    if absence := _absence(lacking, goal, cast, home) or _nothing_to_do(case, stages, home):
        return Outline(absence=absence)
    if not lacking:
        return Outline([_legs(stage, home) for stage in demanded])
    if ready := _ready(demanded[0], home):
        return Outline([_legs(ready, home, demanded[0])], whole=False)
    return Outline([[_search(lacking, stages[0], case, cast, recollection, home)]], whole=False)


def _legs(demands: list[Demand], home: Home, stage: list[Demand] | None = None) -> list[Scope]:
    unsplit = home.width >= UNSPLIT_FROM and len(demands) <= UNSPLIT_UP_TO
    legs = [demands] if unsplit else split(demands, home)
    return [Scope(leg, stage or demands) for leg in legs or [[]]]


def _ready(demands: list[Demand], home: Home) -> list[Demand]:
    """What can be done before the missing things are found, and won't need doing again."""
    waiting = {x for demand in demands if demand.lacks for x in demand.picks}
    known = [
        demand
        for demand in demands
        if not demand.lacks
        and demand.literal.name != "did"
        and home.agent not in demand.movers
        and waiting.isdisjoint(demand.movers)
    ]
    return known if any(not demand.met for demand in known) else []


def _search(
    lacking: list[Demand],
    literals: list[Literal],
    case: Case,
    cast: Cast,
    recollection: Recollection,
    home: Home,
) -> Scope:
    """In a game, unseen things are as their kinds say, so the plan can run on past finding them."""
    goal = case.goal
    terms = list(dict.fromkeys(demand.lacks for demand in lacking))
    if not home.world.game:
        sought = tuple(dict.fromkeys(kind for term in terms for kind in _kinds(term, goal, home)))
        grab = _take_along(lacking, home)
        return Scope(grab, grab, assumptions=search.assumptions(sought, recollection, home))
    mere_move = all(literal.name in PLACING for literal in literals)
    places = (y for demand in lacking for y in demand.objects if mere_move)
    destinations = {home.things[y].type for y in places}
    assumptions = search.assumptions(_kinds(terms[0], goal, home), recollection, home, destinations)
    scope = Scope([], [], assumptions=assumptions)
    supposed = dict(cast)
    for term in terms:
        kinds = _kinds(term, goal, home)
        ghost = home.imagine(kinds[0])
        for role in filter(is_role, term[:1]):
            supposed[role] = [*cast.get(role, []), ghost]
        if term != terms[0]:
            scope.guesses[ghost] = max(home.hideouts, key=lambda x: search.prior(kinds, x, home))
    scope.stage = Picker(goal, supposed, home).demands(literals)
    scope.demands = [
        d for d in scope.stage if not d.lacks and not (d.met and home.agent not in d.movers)
    ]
    scope.things.add(-1)
    return scope


def _take_along(lacking: list[Demand], home: Home) -> list[Demand]:
    """A thing that is at hand, and whose place is still to be found, is picked up now."""
    near = home.beliefs.targets("close", home.agent)
    moves = (d for d in lacking if d.literal.name in PLACING and not d.literal.negated)
    handy = [x for d in moves for x in d.movers[:1] if x in near and home.portable(x)]
    if home.held or home.width or not handy:
        return []
    literal = Literal("holds", (AGENT,), (handy[0],))
    return [Demand(literal, [home.agent], handy[:1], [home.agent], handy[:1])]


def _kinds(term: Term, goal: Goal, home: Home) -> tuple[str, ...]:
    choices = (kind for c in term for kind in (goal.roles[c].kinds if is_role(c) else [c]))
    known = home.beliefs.unseen
    return tuple(known.get(c, f"thing {c}") if isinstance(c, int) else c for c in choices)


def _absence(lacking: list[Demand], goal: Goal, cast: Cast, home: Home) -> Conflict | None:
    """A thing that is not there, with nowhere left that it could be."""
    for demand in lacking:
        term, literal = demand.lacks, demand.literal
        unheard_of = all(
            c == AGENT or (isinstance(c, int) and c not in home.beliefs.unseen) for c in term
        )
        furniture = home.world.game and literal.name in PLACING and term == literal.object
        if home.hideouts_for(_kinds(term, goal, home)) and not unheard_of and not furniture:
            continue
        count = len(resolve(term, home.beliefs, cast))
        what = _described(term, goal, home)
        fact = f"there is no {what} here"
        if count:
            verb = "is" if count == 1 else "are"
            fact = f"there {verb} only {count} {what} here, not {literal.count}"
        looked = list(dict.fromkeys(map(home.name, filter(home.is_roomy, home.beliefs.searched))))
        where = (
            f": the agent looked in {listed(looked)}"
            if looked and not unheard_of and not furniture
            else ""
        )
        return Conflict(
            fact + where,
            [str(literal)],
            [fact],
            remedy=f"bring {'another' if count else 'a'} {what}",
        )
    return None


def _nothing_to_do(case: Case, stages: list[list[Literal]], home: Home) -> Conflict | None:
    """`Every banana` may be none of the bananas, but not where there are no bananas at all."""
    goal = case.goal
    if case.history or any(stages) or home.hideouts:
        return None
    for name, role in goal.roles.items():
        if role.quantity == "every" and not any(map(home.of_kind, role.kinds)):
            what = listed([home.graph.called(kind) for kind in _kinds((name,), goal, home)], "or")
            fact = f"there is no {what} here"
            return Conflict(
                fact, [str(each) for each in goal.literals()], [fact], remedy=f"bring a {what}"
            )
    return None


def _described(term: Term, goal: Goal, home: Home) -> str:
    nouns = listed([home.graph.called(kind) for kind in _kinds(term, goal, home)], "or")
    if not is_role(term[0]):
        return nouns
    role = goal.roles[term[0]]
    place = f"{role.relation} the {_described(role.place, goal, home)}" if role.place else ""
    taken = (
        role.quantity == "one" and not (role.states or place) and any(map(home.of_kind, role.kinds))
    )
    return " ".join(filter(None, ["other" * taken, *role.states, nouns, place]))
