"""The compiler: beliefs, goal and knowledge to a model for the reasoner."""

from collections.abc import Collection, Iterable, Iterator

from hearth.services.compiler.absence import unknown_action
from hearth.services.compiler.binding import Cast, bind_roles
from hearth.services.compiler.decomposition import Part, ground, part_to_plan
from hearth.services.compiler.ground_goal import GoalWriter
from hearth.services.compiler.inventory import Inventory
from hearth.shared.errors import BadInputError
from hearth.shared.home.amendments import amended
from hearth.shared.home.beliefs import unpack
from hearth.shared.home.experience import Move, Recollection
from hearth.shared.home.files import BUILT_IN
from hearth.shared.home.goals import AGENT
from hearth.shared.home.house_rules import house_rules
from hearth.shared.home.kinds import graph
from hearth.shared.home.robot import Robot
from hearth.shared.home.situations import situation, situation_of
from hearth.shared.home.worlds import additions, robot, world
from hearth.shared.planning.model.formulas import Atom
from hearth.shared.planning.model.models import Model
from hearth.shared.planning.model.plans import Action, Problem, Recast
from hearth.shared.runtime.bus.messages import Case, Message, Program, Recalled
from hearth.shared.text import listed

PROVING = 1  # the width at which each role stands for all that could play it


def handle(message: Message) -> Iterator[Message]:
    assert isinstance(message, Recalled)
    cast, problem = compile_case(message.case, message.recollection)
    yield Program(
        task=message.task,
        turn=message.turn,
        case=message.case,
        recollection=message.recollection,
        cast=cast,
        problem=problem,
        recast=_recast(message, cast, problem),
    )


def _recast(message: Recalled, cast: Cast, problem: Problem) -> Recast | None:
    """Where a doubted thing was chosen for a role, the scorer is offered the next best too."""
    doubted = {x for action in problem.doubted for x in action.things}
    roles = message.case.goal.roles
    chosen = (x for name, xs in cast.items() if roles[name].quantity == "one" for x in xs)
    if doubted.isdisjoint(chosen) or not problem.whole or problem.only_to_prove:
        return None
    other = Recast(*compile_case(message.case, message.recollection, shunned=doubted))
    return other if other.cast != cast and other.problem.whole and other.problem.model else None


def warm_up() -> None:
    """Read the knowledge now, so that the first task doesn't wait for it."""
    graph()
    for path in BUILT_IN.glob("worlds/*.toml"):
        world(path.stem)


def compile_case(
    case: Case, recollection: Recollection, shunned: Collection[int] = ()
) -> tuple[Cast, Problem]:
    beliefs, goal = unpack(case.beliefs), case.goal
    if beliefs.pddl:
        model = amended(situation(beliefs), case.amendments)
        return {}, Problem(model=model.pack(), banned=case.banned, goal="the goal holds")
    home = Inventory(beliefs, case, shunned)
    cast, able = bind_roles(goal, case.cast, max(case.width - PROVING, 0), home)
    proving = case.width == PROVING
    part = part_to_plan(case, able if proving else cast, recollection, home)
    problem = Problem(
        {x: home.name(x) for x in home.things},
        assumptions=part.assumptions,
        banned=case.banned,
        doubted=list(_doubted(recollection.refused, home)),
        favoured=_actions(
            (m for each in recollection.memories[:1] for m in each.continuation), home
        ),
        absence=unknown_action(goal, home) or part.absence,
        whole=part.whole,
        hidden=bool(home.hideouts) and not part.sought,
        definite=all(_is_definite(each.subject + each.object) for each in goal.literals()),
        narrowed=not (proving or part.sought or part.absence) and cast != able,
        only_to_prove=proving,
        mistakes=list(map(str, house_rules().mistakes)),
    )
    problem.mistakes += map(str, additions.mistakes())
    if part.sought:
        what = listed([home.graph.called(kind) for kind in part.sought if kind], "or")
        problem.goal = f"{f'the {what}' if what else 'something of use'} is found"
    if not problem.absence and (part.assumptions or not part.sought):
        model = goal_model(case, part, able, home)
        subgoals = (each for stage in model.stages for each in stage.subgoals)
        problem.goal = problem.goal or listed([each.words for each in subgoals])
        problem.model = amended(model, case.amendments).pack()
    return cast, problem


def goal_model(case: Case, part: Part, able: Cast, home: Inventory) -> Model:
    if not (home.world.game or isinstance(body := robot(), Robot)):  # its limits must not lapse
        raise BadInputError(f"the robot's file has a mistake: {body[0]}")
    literals = [each for stage in part.stages for each in stage]
    spatial = (each for each in literals if each.literal.name in ("close", "facing"))
    named = {x for each in spatial for x in each.subjects}
    model = situation_of(case, home.beliefs, named)
    model.open_world = bool(home.hideouts) and not home.world.game
    model.facts["belongs"] = list(_belonging(home))
    writer = GoalWriter(model, home)
    for stage in part.stages:
        writer.add_stage(stage)
    for literal in case.goal.literals():
        if literal.name == "did" and literal.negated:
            writer.forbid(ground(literal, able, home))
    return model


def _belonging(home: Inventory) -> Iterator[Atom]:
    """Where each thing that is held would be put down, if its hand were needed."""
    for x in home.beliefs.carried():
        usual = home.graph.inherited(home.things[x].type, "usually")
        places = (y for kind in usual for y in home.nearest_first(home.of_kind(kind)))
        fixed = (y for y in places if not (home.beliefs.is_room(y) or home.portable(y)))
        for place in fixed:
            if "closed" not in home.things[place].states:  # both hands may be full
                yield "belongs", x, place
                break


def _is_definite(term: Iterable[int | str]) -> bool:
    return all(isinstance(choice, int) or choice == AGENT for choice in term)


def _doubted(refused: Iterable[Move], home: Inventory) -> Iterator[Action]:
    """Where the very thing is not to be found, for it has moved, any of its kind may be it."""
    for move in refused:
        for spot in move.spots[-1:]:
            found = home.atlas.find(spot)
            things = home.atlas.alike(spot.kind) if found is None else [found]
            yield from (Action(move.verb, (x,)) for x in things)


def _actions(moves: Iterable[Move], home: Inventory) -> list[Action]:
    return [action for action in map(home.atlas.action, moves) if action]
