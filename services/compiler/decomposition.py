"""Decides what to plan now: the goal, as far as its things are known, or else a search."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from hearth.services.compiler import search
from hearth.services.compiler.absence import absence, kinds_of, nothing_to_do
from hearth.services.compiler.binding import Cast
from hearth.services.compiler.ground_goal import GroundLiteral
from hearth.services.compiler.inventory import PLACING, Inventory
from hearth.shared.home.experience import Recollection
from hearth.shared.home.goals import AGENT, Goal, Literal, Term, is_role
from hearth.shared.home.truth import deeds_left, resolve, spelled_out, witnesses
from hearth.shared.planning.model.plans import Assumption, Conflict
from hearth.shared.runtime.bus.messages import Case


@dataclass
class Part:
    stages: list[list[GroundLiteral]] = field(default_factory=list)
    whole: bool = True  # it is all that is left of the goal
    assumptions: list[Assumption] = field(default_factory=list)
    absence: Conflict | None = None
    sought: tuple[str, ...] = ()


def part_to_plan(case: Case, cast: Cast, recollection: Recollection, home: Inventory) -> Part:
    goal = case.goal
    if case.explore and home.hideouts:
        counted = (each.subject for each in goal.literals() if each.count > 1)
        sought = tuple({kind: 0 for term in counted for kind in kinds_of(term, goal, home)}) or (
            "",
        )
        return Part([[]], False, search.assumptions(sought, recollection, home), sought=sought)
    stages = [[ground(each, cast, home) for each in stage] for stage in _left(case, cast, home)]
    gaps = ((each, _lack(each, goal, cast, home)) for stage in stages for each in stage)
    lacking = [(each, term) for each, term in gaps if term]
    if not lacking:
        vacuous = None if case.history or any(stages) else nothing_to_do(goal, home)
        return Part(stages, absence=vacuous)
    for each, term in lacking:
        if conflict := absence(each.literal, term, goal, cast, home):
            return Part(absence=conflict)
    unknown = [each for each, _ in lacking]
    if ready := _ready(stages[0], unknown, home):
        return Part([ready], whole=False)
    terms = [term for _, term in lacking][: 1 if home.world.game else None]
    sought = tuple(dict.fromkeys(kind for term in terms for kind in kinds_of(term, goal, home)))
    # In a game, nobody asks for a thing to be put where it is already.
    mere_move = home.world.game and all(each.literal.name in PLACING for each in stages[0])
    destinations = {home.things[y].type for each in unknown for y in each.objects if mere_move}
    assumptions = search.assumptions(sought, recollection, home, destinations)
    return Part([_take_along(unknown, home)], False, assumptions, sought=sought)


def ground(literal: Literal, cast: Cast, home: Inventory) -> GroundLiteral:
    subjects, objects = (resolve(t, home.beliefs, cast) for t in (literal.subject, literal.object))
    if literal.name == "did" and not literal.subject:
        takes_things = all(map(home.world.arities.get, literal.words))
        others = [x for x in home.things if x != home.agent]
        subjects = others
        if not takes_things:
            subjects = [*home.beliefs.members(), *(others if literal.negated else ())]
    company = [xs[0] for xs in (subjects, objects, *cast.values()) if len(xs) == 1]

    def ranked(things: list[int], acted_on: bool) -> list[int]:
        if len(things) < 2:
            return things
        handiest = home.nearest_first(things, company)
        return sorted(handiest, key=lambda x: acted_on and not home.suits(x, literal))

    held = literal.name.startswith("holds")
    return GroundLiteral(literal, ranked(subjects, True), ranked(objects, held))


def _left(case: Case, cast: Cast, home: Inventory) -> list[list[Literal]]:
    """The stages still to come, without the deeds that are done or that are not to be done."""
    goal, stages = case.goal, []
    for stage in goal.stages[case.stage :]:
        wanted = (each for each in stage if not (each.name == "did" and each.negated))
        stages.append([part for each in wanted for part in spelled_out(each, goal.roles, cast)])
    stages[0] = deeds_left(stages[0], home.beliefs, cast, case.history[case.since :])
    return stages


def _lack(each: GroundLiteral, goal: Goal, cast: Cast, home: Inventory) -> Term:
    """A term for which too few things are known, or of which an unseen one may break a `not`."""
    literal = each.literal
    for term, found, count in (
        (literal.subject, each.subjects, literal.count),
        (literal.object, each.objects, 1),
    ):
        if literal.negated:
            could_matter = literal.name != "did" and not literal.name.startswith("holds")
            if could_matter and home.hideouts and not _is_known(term, goal, cast, home):
                is_place = term == literal.object and _is_known(literal.subject, goal, cast, home)
                if not is_place:  # where a known thing is has been seen
                    return term
        elif term and len(found) < count:
            return term
    return ()


def _is_known(term: Term, goal: Goal, cast: Cast, home: Inventory) -> bool:
    def is_known(choice: int | str) -> bool:
        if isinstance(choice, int):
            return choice in home.things or choice not in home.beliefs.unseen
        if is_role(choice):
            return goal.roles[choice].quantity == "one" and bool(cast[choice])
        return choice == AGENT

    return all(map(is_known, term))


def _ready(
    stage: list[GroundLiteral], unknown: list[GroundLiteral], home: Inventory
) -> list[GroundLiteral]:
    """What can be done before the missing things are found, and won't need doing again."""
    waiting = {
        x for each in unknown if each.literal.count == 1 for x in each.subjects + each.objects
    }
    ready = []
    for each in stage:
        literal = each.literal
        if each in unknown and literal.count > 1 and each.subjects and each.objects:
            rivals = [other for other in stage if other.subjects == each.subjects]
            if not literal.negated and len(rivals) == 1:
                ready.append(
                    GroundLiteral(replace(literal, count=len(each.subjects)), *_terms(each))
                )
        elif each not in unknown and literal.name != "did":
            team = home.beliefs.members()
            is_fleeting = any(x in team for x in each.subjects) and not home.world.game
            if not is_fleeting and waiting.difference(team).isdisjoint(each.subjects):
                ready.append(each)
    return [] if all(_holds(each, home) for each in ready) else ready


def _terms(each: GroundLiteral) -> tuple[list[int], list[int]]:
    return each.subjects, each.objects


def _holds(each: GroundLiteral, home: Inventory) -> bool:
    true = witnesses(each.literal, each.subjects, each.objects, home.beliefs, home.notes)
    return (len(true) >= each.literal.count) != each.literal.negated


def _take_along(unknown: list[GroundLiteral], home: Inventory) -> list[GroundLiteral]:
    """A thing that is at hand, and whose place is still to be found, is picked up now."""
    near = home.beliefs.targets("close", home.agent)
    moves = (each for each in unknown if each.literal.name in PLACING and not each.literal.negated)
    movers = (
        x for each in moves if len(each.subjects) == each.literal.count == 1 for x in each.subjects
    )
    handy = [x for x in movers if x in near and home.portable(x)]
    if home.held or home.unsearchable or not handy:
        return []
    return [GroundLiteral(Literal("holds", (AGENT,), (handy[0],)), [home.agent], handy[:1])]
