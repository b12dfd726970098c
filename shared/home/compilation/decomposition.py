"""Chooses what to plan in this lap: the rest of the goal, a part of it, or a search.

The whole goal is planned once all its things have been seen. Until then the lap does what it can
with those that have been, or else searches for the others.
"""

from dataclasses import dataclass, field

from msgspec.structs import replace

from hearth.shared.home.case import Bindings, Case
from hearth.shared.home.compilation import search
from hearth.shared.home.compilation.absence import kinds_of, missing_kind, missing_thing
from hearth.shared.home.compilation.inventory import PLACING, Inventory
from hearth.shared.home.conditions import GroundLiteral, expanded, ground, holding, without_done
from hearth.shared.home.experience import Recollection
from hearth.shared.home.goals import AGENT, Goal, Literal, Term, is_role
from hearth.shared.home.states import states
from hearth.shared.planning.model.plans import Assumption, Conflict

OPENED = "opened"  # the agent's note of what it has opened, and has yet to shut
ONE_ARMED = ("one-armed",)
ANYTHING = ("",)  # what is sought when the agent only looks round


@dataclass
class Objective:
    """What one lap's plan must achieve."""

    stages: list[list[GroundLiteral]] = field(default_factory=list)
    whole: bool = True  # it is all that is left of the goal
    sought: tuple[str, ...] = ()  # the kinds to search for
    assumptions: list[Assumption] = field(default_factory=list)  # where they may be
    absence: Conflict | None = None  # the proof that a thing of the goal is not there


def next_objective(
    case: Case, bindings: Bindings, recollection: Recollection, home: Inventory
) -> Objective:
    goal = case.goal
    if (case.strategy.explore or case.advice.curious) and home.unsearched:
        counted = (each.subject for each in goal.literals() if each.count > 1)
        kinds = (kind for term in counted for kind in kinds_of(term, goal, home))
        sought = tuple(dict.fromkeys(kinds)) or ANYTHING
        return Objective([[]], False, sought, search.assumptions(sought, recollection, home))
    stages = remaining_stages(case, bindings, home)
    gaps = ((each, _unseen_term(each, goal, bindings, home)) for stage in stages for each in stage)
    lacking = [(each, term) for each, term in gaps if term]
    if not case.strategy.rebindings and (just_found := _taking_out(stages[0], home)):
        return Objective([just_found], whole=False)
    if not lacking:
        is_vacuous = not (case.progress.history or any(stages))
        return Objective(stages, absence=missing_kind(goal, home) if is_vacuous else None)
    for each, term in lacking:
        if conflict := missing_thing(each.literal, term, goal, bindings, home):
            return Objective(absence=conflict)
    blocked = [each for each, _ in lacking]
    if ready := _ready(stages[0], blocked, home):
        return Objective([ready], whole=False)
    terms = [term for _, term in lacking][: 1 if home.world.lists_furniture else None]
    sought = tuple(dict.fromkeys(kind for term in terms for kind in kinds_of(term, goal, home)))
    # In a game, nobody asks for a thing to be put where it is already.
    only_moves = home.world.lists_furniture and all(
        each.literal.name in PLACING for each in stages[0]
    )
    destinations = {home.things[y].type for each in blocked for y in each.objects if only_moves}
    assumptions = search.assumptions(sought, recollection, home, destinations)
    return Objective([_take_along(blocked, home)], False, sought, assumptions)


def remaining_stages(case: Case, bindings: Bindings, home: Inventory) -> list[list[GroundLiteral]]:
    """The stages still to be met, without the actions that are done or that are forbidden."""
    goal, progress = case.goal, case.progress
    stages = [
        list(expanded((x for x in stage if not x.forbids), goal.roles, bindings))
        for stage in goal.stages[progress.stage :]
    ]
    stages[0] = without_done(stages[0], home.beliefs, bindings, progress.history[progress.since :])
    return [[ranked_ground(each, bindings, home) for each in stage] for stage in stages]


def ranked_ground(literal: Literal, bindings: Bindings, home: Inventory) -> GroundLiteral:
    """A literal with the things that it may mean, the most convenient first."""
    found = ground(literal, home.beliefs, bindings)
    subjects, objects = found.subjects, found.objects
    if literal.name == "did" and not literal.subject:
        subjects = [x for x in home.things if x != home.agent]
        if not all(map(home.world.arities.get, literal.words)):  # the action takes no thing
            subjects = [*home.beliefs.members(), *(subjects if literal.negated else ())]
    company = [xs[0] for xs in (subjects, objects, *bindings.values()) if len(xs) == 1]

    def ranked(things: list[int], acted_on: bool) -> list[int]:
        if len(things) < 2:
            return things
        nearest = home.nearest_first(things, company)
        return sorted(nearest, key=lambda x: acted_on and not home.suits(x, literal))

    is_held = literal.name.startswith("holds")
    return GroundLiteral(literal, ranked(subjects, True), ranked(objects, is_held))


def _unseen_term(each: GroundLiteral, goal: Goal, bindings: Bindings, home: Inventory) -> Term:
    """A term for which too few things are known, or of which an unseen one may break a `not`."""
    literal = each.literal
    if not literal.negated:
        if literal.subject and len(each.subjects) < literal.count:
            return literal.subject
        return () if each.objects else literal.object
    if literal.name == "did" or literal.name.startswith("holds") or not home.unsearched:
        return ()
    # Where a known thing lies has been seen, so no unseen place can matter.
    return () if _is_known(literal.subject, goal, bindings, home) else literal.subject


def _is_known(term: Term, goal: Goal, bindings: Bindings, home: Inventory) -> bool:
    """Whether a term can mean nothing that is still unseen."""

    def is_known(choice: int | str) -> bool:
        if isinstance(choice, int):
            return choice in home.things or choice not in home.beliefs.unseen
        if is_role(choice):
            return goal.roles[choice].quantity == "one" and bool(bindings[choice])
        return choice == AGENT

    return all(map(is_known, term))


def _ready(
    stage: list[GroundLiteral], blocked: list[GroundLiteral], home: Inventory
) -> list[GroundLiteral]:
    """What can be done before the missing things are found, and won't need doing again."""
    team = home.beliefs.members()
    single = (each for each in blocked if each.literal.count == 1)
    needed_later = {x for each in single for x in each.subjects + each.objects}.difference(team)
    ready = []
    for each in stage:
        literal = each.literal
        if each in blocked and literal.count > 1 and each.subjects and each.objects:
            rivals = [other for other in stage if other.subjects == each.subjects]
            if not literal.negated and len(rivals) == 1:
                those_seen = replace(literal, count=len(each.subjects))
                ready.append(GroundLiteral(those_seen, each.subjects, each.objects))
        elif each not in blocked and literal.name != "did":
            # A search would undo what is asked of the agent itself, such as sitting.
            is_undone = any(x in team for x in each.subjects) and not home.world.lists_furniture
            if not (is_undone or _is_unsafe_to_leave(each, home)):
                ready += [each] * needed_later.isdisjoint(each.subjects)
    truths = holding(ready, home.beliefs, home.notes)
    left = [each for each, is_true in zip(ready, truths, strict=True) if not is_true]
    if not (handy := [each for each in left if _is_on_the_way(each, home)]):
        return []
    return [each for each in ready if each in handy or each not in left]


def _is_unsafe_to_leave(each: GroundLiteral, home: Inventory) -> bool:
    """Whether the agent would undo it before searching on, as with a running tap."""
    if each.literal.name != "state" or home.world.lists_furniture:
        return False
    word = each.literal.words[0]
    state = states().opposite(word) if each.literal.negated else word
    kinds = (home.things[x].type for x in each.subjects)
    return any((undo := states().undo_of(k, state)) and not undo.is_harmless(k) for k in kinds)


def _is_on_the_way(each: GroundLiteral, home: Inventory) -> bool:
    """Whether doing it now saves steps. If not, it is better planned with all the rest.

    It does if its thing is at hand, or if it opens a place that has yet to be searched.
    """
    if home.world.lists_furniture or home.beliefs.team or not each.subjects:
        return True
    is_put_away = each.literal.name == "inside" and any(y in home.unsearched for y in each.objects)
    return is_put_away or any(map(home.is_handy, each.subjects))


def _taking_out(stage: list[GroundLiteral], home: Inventory) -> list[GroundLiteral]:
    """What a search has just found in a cupboard is taken out before the agent goes elsewhere."""
    if home.beliefs.visible is None or home.beliefs.team or home.world.lists_furniture or home.held:
        return []
    opened = {x for name, x, *_ in home.notes if name == OPENED}
    found = [
        each
        for each in stage
        if each.literal.name in PLACING
        and not each.literal.negated
        and len(each.subjects) == each.literal.count == 1
        and home.is_handy(x := each.subjects[0])
        and (around := opened.intersection(home.beliefs.targets("inside", x)))
        and around.isdisjoint(each.objects)
        and home.portable(x)
        and x not in home.refused
    ]
    if found[1:] or ONE_ARMED in home.world.facts:
        return found if len(found) < len(stage) and all(each.objects for each in found) else []
    return [_in_hand(each.subjects[0], home) for each in found]


def _in_hand(x: int, home: Inventory) -> GroundLiteral:
    return GroundLiteral(Literal("holds", (AGENT,), (x,)), [home.agent], [x])


def _take_along(blocked: list[GroundLiteral], home: Inventory) -> list[GroundLiteral]:
    """A thing that is within reach, and whose destination is still to be found, is picked up."""
    moves = (each for each in blocked if each.literal.name in PLACING and not each.literal.negated)
    single = (each.subjects[0] for each in moves if len(each.subjects) == each.literal.count == 1)
    in_reach = [x for x in single if home.is_handy(x) and home.portable(x)]
    if ONE_ARMED in home.world.facts and any(
        "closed" in home.things[x].states for x in home.unsearched
    ):
        return []  # its one hand may be needed for a door
    in_reach.sort(key=lambda x: x not in home.held)
    if home.unsearchable or not in_reach or not set(home.held) <= {in_reach[0]}:
        return []
    return [_in_hand(in_reach[0], home)]
