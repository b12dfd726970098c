"""Compiles a case into the reasoner's `Problem`, with the bindings of the goal's roles."""

from collections.abc import Collection, Iterable, Iterator

from hearth.shared.home import floor_plan
from hearth.shared.home.beliefs import unpack
from hearth.shared.home.case import Case
from hearth.shared.home.compilation.absence import missing_action
from hearth.shared.home.compilation.binding import bind_roles
from hearth.shared.home.compilation.decomposition import Objective, next_objective
from hearth.shared.home.compilation.inventory import Inventory
from hearth.shared.home.compilation.models import goal_model
from hearth.shared.home.compilation.strategy import PROVING
from hearth.shared.home.conditions import holding
from hearth.shared.home.experience import AbstractAction, Recollection
from hearth.shared.home.fallback_rules import mistakes_in_rules
from hearth.shared.home.goals import AGENT
from hearth.shared.home.learned_rules import amended
from hearth.shared.home.situations import situation
from hearth.shared.home.worlds import all_names, world
from hearth.shared.planning.model.models import Model
from hearth.shared.planning.model.plans import Action, Conflict, Problem
from hearth.shared.text import listed


def compile_case(
    case: Case, recollection: Recollection, avoided: Collection[int] = ()
) -> tuple[dict[str, list[int]], Problem]:
    """A role is bound to one of the `avoided` things only if no other will do as well."""
    beliefs, goal, banned = unpack(case.beliefs), case.goal, case.progress.banned
    if not world(beliefs.world).has_kinds:  # the world has brought its own goal
        model = amended(situation(beliefs), case.advice.amendments)
        return {}, Problem(model=model.pack(), banned=banned, goal="the goal holds")
    home = Inventory(beliefs, case, avoided)
    rank = max(case.strategy.rebindings - PROVING, 0)
    chosen, candidates = bind_roles(goal, case.progress.bindings, rank, home)
    is_proving = case.strategy.rebindings == PROVING
    objective = next_objective(case, candidates if is_proving else chosen, recollection, home)
    remembered = (move for each in recollection.memories[:1] for move in each.continuation)
    problem = Problem(
        all_names(beliefs),
        assumptions=objective.assumptions,
        banned=banned,
        doubted=list(_refused_before(recollection.refused, home)),
        favoured=[action for action in map(home.abstraction.ground_action, remembered) if action],
        absence=missing_action(goal, home) or objective.absence,
        whole=objective.whole,
        hidden=bool(home.unsearched) and not objective.sought,
        definite=all(_is_definite(each.subject + each.object) for each in goal.literals()),
        narrowed=not (is_proving or objective.sought or objective.absence) and chosen != candidates,
        only_to_prove=is_proving,
        mistakes=[*map(str, mistakes_in_rules(beliefs))],
    )
    if objective.sought:
        what = listed([home.graph.called(kind) for kind in objective.sought if kind], "or")
        problem.goal = f"{f'the {what}' if what else 'something of use'} is found"
    if not problem.absence and (objective.assumptions or not objective.sought):
        model = goal_model(case, objective.stages, candidates, home)
        subgoals = (each for stage in model.stages for each in stage.subgoals)
        problem.goal = problem.goal or listed([*dict.fromkeys(each.words for each in subgoals)])
        problem.obstacle = _obstacle(objective, model, home)
        problem.model = amended(model, case.advice.amendments).pack()
    return chosen, problem


def _obstacle(objective: Objective, model: Model, home: Inventory) -> Conflict | None:
    """Why the agent can't get to any place to search, or to a thing that the goal must change."""
    if not model.facts.get(floor_plan.OFF_LIMITS):
        return None
    literals = [x for stage in objective.stages for x in stage if x.literal.name != "did"]
    met = [x for x, holds in zip(literals, holding(literals, home.beliefs), strict=True) if holds]
    left = (x for stage in objective.stages for x in stage if x not in met)
    needs = [things for each in left for things in (each.subjects, each.objects)]
    needs.append([guess.place for guess in objective.assumptions])
    return next(filter(None, (floor_plan.obstacle(xs, model, home.beliefs) for xs in needs)), None)


def _is_definite(term: Iterable[int | str]) -> bool:
    return all(isinstance(choice, int) or choice == AGENT for choice in term)


def _refused_before(refused: Iterable[AbstractAction], home: Inventory) -> Iterator[Action]:
    """Earlier tasks' refusals, on this home's things. If one has moved, any of its kind counts."""
    for move in refused:
        for thing in move.things[-1:]:
            found = home.abstraction.ground_thing(thing)
            things = home.abstraction.of_class(thing.kind) if found is None else [found]
            yield from (Action(move.verb, (x,)) for x in things)
