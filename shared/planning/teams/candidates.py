"""Turns a team's `Problem` into a parallel plan, or a proof that the whole team has none.

It first tries to share the goal out. Failing that it plans for one member alone, and at last for
all members in one model. Only that last model can give a proof.
"""

import dataclasses
import time
from collections.abc import Sequence
from itertools import chain

from msgspec.structs import replace

from hearth.shared.planning.effort import Effort, LimitError
from hearth.shared.planning.explanation.conflicts import conflict
from hearth.shared.planning.explanation.phrases import phrase
from hearth.shared.planning.grounding.graph import Operator
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.actors import actor_name, split_actor
from hearth.shared.planning.model.formulas import Atom, Formula, all_of
from hearth.shared.planning.model.models import Model, Subgoal
from hearth.shared.planning.model.plans import Action, Conflict, Plan, Problem, Step, moments
from hearth.shared.planning.proofs.cores import ImpossibleError
from hearth.shared.planning.search.candidates import as_plan, candidates
from hearth.shared.planning.search.planner import Planner
from hearth.shared.planning.teams.parallel import parallelise
from hearth.shared.planning.teams.turns import TurnPlanner
from hearth.shared.text import listed


def joint_candidates(problem: Problem, model: Model, effort: Effort) -> list[Plan] | Conflict:
    """Like `candidates`, for a team. Raises `LimitError` if there is no plan and no proof."""
    assert model.team
    found = _plans(problem, model, effort)
    if isinstance(found, Conflict) and model.team.stopped:
        # A stopped member may start again, so this is no proof.
        whole = replace(model, team=replace(model.team, stopped=()))
        if isinstance(proof := _plans(problem, whole, effort), Conflict):
            return proof
        stopped = [actor_name(actor) for actor in model.team.stopped]
        raise LimitError(f"{listed(stopped)} {'have' if stopped[1:] else 'has'} stopped")
    return found


def _plans(problem: Problem, model: Model, effort: Effort) -> list[Plan] | Conflict:
    assert model.team
    banned = [model.atom(action) for action in problem.banned]
    goal = model.condition(len(model.stages) - 1)
    if model.team.working and not problem.only_to_prove:
        turns = TurnPlanner(model, banned, effort)
        if problem.assumptions and (plan := _search(problem, turns, effort)):
            return [plan]
        if not problem.assumptions and turns.reach_goal():
            plan = _in_parallel(turns.start, turns.actions, goal, effort)
            return [replace(plan, shares=turns.shares)]
    if problem.assumptions or problem.only_to_prove:
        found = candidates(problem, model, effort)
        return found if isinstance(found, Conflict) else [_with_actors(plan) for plan in found]
    if plan := _alone(model, banned, goal, effort):
        return [plan]
    team = model.team
    if any(
        split_actor(str(action[0]))[1] in team.stopped for action in banned
    ):  # a stopped member has failed to let go
        model = replace(model, team=replace(team, when_stopped=()))
    planner = Planner(model, effort)
    try:
        actions = planner.plan(banned, thorough=not model.open_world)
    except ImpossibleError as proof:
        return conflict(proof, planner.start, problem.names)
    return [_in_parallel(planner.start, actions, goal, effort)]


def _alone(model: Model, banned: list[Atom], goal: Formula, effort: Effort) -> Plan | None:
    """A plan for the first member alone, which is easier to find than one for all."""
    assert model.team
    if not model.team.working[1:]:
        return None
    deadline = effort.deadline and (effort.deadline + time.time()) / 2
    first = replace(model, team=model.team.only(model.team.working[0]))
    try:
        planner = Planner(first, dataclasses.replace(effort, deadline=deadline))
        actions = planner.plan(banned, thorough=not model.open_world)
    except (ImpossibleError, LimitError):
        effort.check()
        return None
    return _in_parallel(planner.start, actions, goal, effort)


def _search(problem: Problem, turns: TurnPlanner, effort: Effort) -> Plan | None:
    """Send each member to one of the likeliest places. The plan ends when the first has looked."""
    assumptions = {assumption.searched: assumption for assumption in problem.assumptions}
    looks = turns.reach_some(
        [Subgoal(look, "", phrase(look, problem.names)) for look in assumptions]
    )
    if not looks:
        return None
    plan = _in_parallel(turns.start, turns.actions, all_of(x.formula for x in looks), effort)
    steps: list[Step] = []
    for moment in moments(plan.steps):
        steps += moment
        if seen := [
            assumptions[fact] for step in moment for fact in step.gains if fact in assumptions
        ]:
            return Plan(steps, seen[0], plan.given, len(steps), shares=turns.shares)
    return None


def _in_parallel(start: State, actions: Sequence[Operator], goal: Formula, effort: Effort) -> Plan:
    parallel = parallelise(start, actions, start.grounding.literal(goal, {}), effort)
    plan = _with_actors(as_plan(start, [*chain(*parallel)]))
    steps = iter(plan.steps)
    for moment in parallel:
        for at in range(sum(not action.schema.event for action in moment)):
            next(steps).beside = at > 0
    return plan


def _with_actors(plan: Plan) -> Plan:
    for step in plan.steps:
        verb, step.actor = split_actor(step.action.verb)
        step.action = Action(verb, step.action.things)
    return plan
