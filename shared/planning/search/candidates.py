"""Turns a `Problem` for one agent into its candidate `Plan`s, among which the scorer chooses."""

from collections import deque
from collections.abc import Sequence

from msgspec.structs import replace

from hearth.shared.planning.effort import Effort, LimitError
from hearth.shared.planning.explanation.conflicts import conflict
from hearth.shared.planning.grounding.graph import FALSE, Operator
from hearth.shared.planning.grounding.happenings import after
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.domains import DID, flat_cost
from hearth.shared.planning.model.formulas import Atom
from hearth.shared.planning.model.models import Model, Stage, Subgoal, unpack_model
from hearth.shared.planning.model.plans import Conflict, Plan, Problem, Step
from hearth.shared.planning.proofs.cores import ImpossibleError
from hearth.shared.planning.search.planner import Planner
from hearth.shared.planning.search.temporal import TemporalPlanner, has_times

MOST_ALTERNATIVES = 4  # tries at a plan that avoids a doubted step
ALTERNATIVE_STEPS = 100  # the tries are fewer if they would come to more steps than this

Actions = list[Operator]


def candidates(problem: Problem, model: Model, effort: Effort) -> list[Plan] | Conflict:
    """The best plan, or one for each assumption, with alternatives that avoid doubted steps.

    Gives a `Conflict` if there is a proof that no plan exists. Raises `LimitError` if there is
    neither a plan nor a proof.
    """
    if has_times(model):
        return _scheduled(problem, model, effort)
    planner = _planner(problem, model, effort)
    if problem.assumptions:
        return _searches(problem, planner, effort)
    try:
        if problem.only_to_prove:
            planner.prove()
        best = planner.plan(_banned(problem, planner), thorough=not model.open_world)
    except ImpossibleError as proof:
        return conflict(proof, planner.start, problem.names or None)
    return _with_alternatives(best, problem, planner)


def recast_candidates(problem: Problem, effort: Effort) -> list[Plan]:
    """A plan that uses other things for the goal, if one is found quickly."""
    planner = _planner(problem, unpack_model(problem.model), effort)
    best = planner.try_plan(_banned(problem, planner))
    if best is None or _habits_broken(best, planner.start):
        return []
    return [replace(as_plan(planner.start, best), recast=True)]


def _scheduled(problem: Problem, model: Model, effort: Effort) -> list[Plan] | Conflict:
    scheduler = TemporalPlanner(model, effort)
    try:
        happenings = scheduler.plan([model.atom(action) for action in problem.banned])
    except ImpossibleError as proof:
        return conflict(proof, scheduler.start, None)
    plan, state = Plan([]), scheduler.start
    for happening in happenings:
        before, state = state, after(state, happening)
        action, at, lasts = happening
        awaited = bool(action.schema.ends) or action.schema.due is not None
        gains, losses = before.difference(state)
        step = Step(model.action(action.atom), gains, losses, action.cost, awaited=awaited)
        step.at, step.lasts = float(at or 0), None if lasts is None else float(lasts)
        plan.steps.append(step)
    return [plan]


def _planner(problem: Problem, model: Model, effort: Effort) -> Planner:
    return Planner(model, effort, {model.atom(action) for action in problem.favoured})


def _banned(problem: Problem, planner: Planner) -> list[Atom]:
    return [planner.grounding.model.atom(action) for action in problem.banned]


def _searches(problem: Problem, planner: Planner, effort: Effort) -> list[Plan]:
    """For each assumption, a plan that goes as far as looking into its place."""
    plans = []
    for assumption in problem.assumptions:
        look = assumption.searched
        best = planner.try_plan(_banned(problem, planner), look)
        for plan in [] if best is None else _with_alternatives(best, problem, planner, look):
            probe = next(at for at, step in enumerate(plan.steps, 1) if look in step.gains)
            plans.append(
                replace(plan, steps=plan.steps[:probe], assumption=assumption, probe=probe)
            )
    if plans:
        return plans
    assumption = problem.assumptions[0]
    words = f"{problem.names[assumption.place]} is searched"
    stage = Stage((Subgoal(assumption.searched, "", words),))
    barred = Planner(replace(planner.grounding.model, stages=[stage], open_world=False), effort)
    try:
        barred.prove()
    except ImpossibleError as proof:
        raise LimitError(conflict(proof, barred.start, problem.names).reason) from None


def _with_alternatives(
    best: Actions, problem: Problem, planner: Planner, also: Atom | None = None
) -> list[Plan]:
    """A plan, and others that avoid its doubted steps by other things, places or routes.

    An alternative may not break more habits or use an action that is unusual or dearer. Leaving a
    stiff door open, or running in place of walking, avoids nothing.
    """
    doubted = {(action.verb, *action.things) for action in problem.doubted}

    def bans(actions: Actions, banned: list[Atom]) -> list[list[Atom]]:
        """All of its doubted steps, and then each alone."""
        risky = list(dict.fromkeys(x.atom for x in actions if (x.atom[0], x.atom[-1]) in doubted))
        choices = [risky, *([atom] for atom in risky)] if len(risky) > 1 else [risky]
        return [banned + choice for choice in choices if choice]

    found, waiting = [best], deque(bans(best, _banned(problem, planner)))
    tries = min(1 + ALTERNATIVE_STEPS // (len(best) + 1), MOST_ALTERNATIVES)
    while waiting and tries:
        banned, tries = waiting.popleft(), tries - 1
        other = planner.try_plan(banned, also)
        if other is None or other in found:
            continue
        if unusual := [x.atom for x in other if x not in best and _is_worse(x, best, planner)]:
            waiting.appendleft(banned + unusual)
        elif _habits_broken(other, planner.start) <= _habits_broken(best, planner.start):
            found.append(other)
            waiting += bans(other, banned)
    return [as_plan(planner.start, actions) for actions in found]


def _is_worse(action: Operator, plan: Actions, planner: Planner) -> bool:
    is_dearer = flat_cost(action.schema) > max(flat_cost(each.schema) for each in plan)
    return is_dearer or planner.grounding.literal(action.schema.usually, action.binding) == FALSE


def _habits_broken(actions: Actions, start: State) -> int:
    return len(start.after_all(actions).broken_habits())


def as_plan(start: State, actions: Sequence[Operator]) -> Plan:
    """Each step of the `Plan` lists its changes, with those of the events that follow it."""
    model, plan, state = start.grounding.model, Plan([]), start
    own = {DID, *(each.atom[0] for s in start.grounding.milestones for each in s.effects)}
    own.update(event.effects[0].atom[0] for event in model.events)
    for action in actions:
        before, state = state, state.after(action)
        gains, losses = ([x for x in xs if x[0] not in own] for xs in before.difference(state))
        if not action.schema.event:
            plan.steps.append(Step(model.action(action.atom), gains, losses, action.cost))
        else:
            (plan.steps[-1].gains if plan.steps else plan.given).extend(gains)
    return plan
