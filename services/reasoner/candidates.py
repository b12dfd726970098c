"""The plans that a problem asks for, as the executor takes them."""

from collections.abc import Sequence

from msgspec.structs import replace

from hearth.services.reasoner.effort import Effort, LimitError, StoppedError
from hearth.services.reasoner.planner import Planner
from hearth.services.reasoner.prove import ImpossibleError
from hearth.services.reasoner.reasons import conflict
from hearth.shared.model.domains import DID
from hearth.shared.model.formulas import Atom
from hearth.shared.model.grounding import GroundAction
from hearth.shared.model.models import Model, Stage, Subgoal
from hearth.shared.model.plans import Assumption, Conflict, Plan, Problem, Step
from hearth.shared.model.states import State

SEARCHED = "searched"


def candidates(problem: Problem, model: Model, effort: Effort) -> list[Plan] | Conflict:
    """One plan for each assumption; or else the best, and another if that risks a refusal.

    Raises `LimitError` where there is neither a plan nor a proof.
    """
    planner = Planner(model, effort, {model.atom(action) for action in problem.favoured})
    banned = [model.atom(action) for action in problem.banned]
    if problem.assumptions:
        return _searches(problem, planner, banned, effort)
    try:
        if problem.only_to_prove:
            planner.prove()
        actions = planner.plan(banned, thorough=not model.open_world)
    except ImpossibleError as proof:
        return conflict(proof, planner.start, problem.names or None)
    plans = [_plan(planner.start, actions)]
    doubted = {model.atom(action) for action in problem.doubted}
    if risky := [action.atom for action in actions if action.atom in doubted]:
        plans += _if_any(planner, banned + risky)
    return plans


def looked_into(guess: Assumption) -> Atom:
    return SEARCHED, guess.place


def _searches(problem: Problem, planner: Planner, banned: list[Atom], effort: Effort) -> list[Plan]:
    plans = []
    for guess in problem.assumptions:
        for plan in _if_any(planner, banned, looked_into(guess)):
            gains = [step.gains for step in plan.steps]
            probe = next(at for at, made in enumerate(gains, 1) if looked_into(guess) in made)
            plans.append(replace(plan, steps=plan.steps[:probe], assumption=guess, probe=probe))
    if plans:
        return plans
    guess = problem.assumptions[0]
    words = f"{problem.names[guess.place]} is searched"
    stage = Stage((Subgoal(looked_into(guess), "", words),))
    barred = Planner(replace(planner.grounding.model, stages=[stage], open_world=False), effort)
    try:
        barred.prove()
    except ImpossibleError as proof:
        raise LimitError(conflict(proof, barred.start, problem.names).reason) from None


def _if_any(planner: Planner, banned: list[Atom], also: Atom | None = None) -> list[Plan]:
    """A plan that is found without much effort."""
    try:
        return [_plan(planner.start, planner.plan(banned, also, thorough=False, proving=False))]
    except StoppedError:
        raise
    except LimitError:
        return []


def _plan(start: State, actions: Sequence[GroundAction]) -> Plan:
    """Each step has what it changes, with what the events after it do."""
    model, plan, state = start.grounding.model, Plan([]), start
    own = {DID, *(each.atom[0] for s in start.grounding.milestones for each in s.effects)}
    own.update(event.effects[0].atom[0] for event in model.events)
    for action in actions:
        before, state = state, state.after(action)
        gains, losses = ([x for x in xs if x[0] not in own] for xs in before.difference(state))
        if not action.schema.event:
            plan.steps.append(Step(model.action(action.atom), gains, losses))
        else:
            (plan.steps[-1].gains if plan.steps else plan.given).extend(gains)
    return plan
