"""Plans leg after leg, each with as few stops as will do."""

import re
from collections.abc import Iterator, Sequence

import clingo
from clingo import Function, Number, Symbol

from hearth.services.reasoner.programs import beginning, parts
from hearth.services.reasoner.solvers import solvers
from hearth.shared.model.beliefs import Fact
from hearth.shared.model.plans import Action, Assumption, Leg, Plan, Problem, Step

HORIZONS = (1, 2, 3, 4, 6, 8, 11, 15)
CONFLICTS = 200  # for each horizon, and more with each widening; a count, so that runs repeat
_WORD = re.compile(r"-?\w+")

Trace = dict[int, dict[str, list[Fact]]]  # at each instant, what occurs, is made and is lost
Supposition = list[tuple[Symbol, bool]]


class StuckError(Exception):
    def __init__(self, leg: Leg) -> None:
        self.leg = leg


def candidates(problem: Problem, width: int) -> list[Plan]:
    """One plan for each assumption; or else the best plan, and another if that risks refusal."""
    if problem.legs[0].assumptions:
        return list(_searches(problem, width))
    plans = [_plan(problem, width, wary=False)]
    refused = {fact for leg in problem.legs for fact in leg.facts if fact.startswith("refused(")}
    if refused:
        try:
            wary = _plan(problem, width, wary=True)
        except StuckError:
            return plans
        plans += [wary] * (wary != plans[0])
    return plans


def starts(problem: Problem, plan: Plan) -> Iterator[list[Fact]]:
    """The state in which each leg of a plan begins."""
    state = dict.fromkeys([*problem.state, *plan.given])
    for number in range(len(problem.legs)):
        yield list(state)
        for step in (step for step in plan.steps if step.leg == number):
            state = {fact: None for fact in state if fact not in step.losses}
            state |= dict.fromkeys(step.gains)


def _plan(problem: Problem, width: int, wary: bool) -> Plan:
    plan = Plan([])
    state = dict.fromkeys(problem.state)
    for number, (leg, solver) in enumerate(zip(problem.legs, solvers(problem), strict=True)):
        shuns = any(fact.startswith("refused(") for fact in leg.facts)
        traces = _solve(solver, leg, list(state), [[(Function("wary"), wary)] * shuns], width)
        if not traces:
            raise StuckError(leg)
        _follow(traces[0], number, state, plan)
    return plan


def _searches(problem: Problem, width: int) -> Iterator[Plan]:
    leg = problem.legs[0]
    suppositions = [[(Function("suppose", [Number(a.place)]), True)] for a in leg.assumptions]
    for solver in solvers(problem):  # of its one leg
        traces = _solve(solver, leg, problem.state, suppositions, width)
    if not traces:
        raise StuckError(leg)
    for at in sorted(traces):
        plan = Plan([], leg.assumptions[at])
        _follow(traces[at], 0, dict.fromkeys(problem.state), plan)
        plan.probe = _probe(plan.steps, leg.assumptions[at])
        yield plan


def _solve(
    solver: clingo.Control,
    leg: Leg,
    state: list[Fact],
    suppositions: Sequence[Supposition],
    width: int,
) -> dict[int, Trace]:
    """The best plan found under each supposition that has one."""
    solver.configuration.solve.solve_limit = str(CONFLICTS * 4**width)  # type: ignore[union-attr]
    solver.add(beginning(leg, state))
    traces: dict[int, Trace] = {}
    grounded, patience = -1, len(HORIZONS)
    for horizon in (each for each in HORIZONS if each >= leg.stops):
        solver.ground([part for stop in range(grounded + 1, horizon + 1) for part in parts(stop)])
        grounded, query = horizon, Function("query", [Number(horizon)])
        solver.assign_external(query, True)
        for at, supposition in enumerate(suppositions):
            if at not in traces and (shown := _best(solver, supposition)) is not None:
                traces[at] = _trace(shown)
        # Candidates that take many more stops than the first are not worth the wait.
        patience = min(patience, 3) - 1 if traces else patience
        if len(traces) == len(suppositions) or not patience:
            break
        solver.release_external(query)
    return traces


def _best(solver: clingo.Control, supposition: Supposition) -> Sequence[Symbol] | None:
    if any(true and atom not in solver.symbolic_atoms for atom, true in supposition):
        return None  # the rules have retracted it
    models: list[Sequence[Symbol]] = []
    solver.solve(supposition, on_model=lambda model: models.append(model.symbols(shown=True)))
    return models[-1] if models else None


def _trace(shown: Sequence[Symbol]) -> Trace:
    """Fluents and actions are flat, and reading them as text is many times faster."""
    trace: Trace = {}
    for symbol in shown:
        name, *fact, instant = _WORD.findall(str(symbol))
        value = tuple(
            int(part) if part[-1].isdigit() and not part[0].isalpha() else part for part in fact
        )
        trace.setdefault(int(instant), {}).setdefault(name, []).append(value)
    return trace


def _follow(trace: Trace, leg: int, state: dict[Fact, None], plan: Plan) -> None:
    """Add a leg's steps to a plan, each with what it really changes."""
    for instant in sorted(trace):
        events = trace[instant]
        made = [fact for fact in events.get("made", []) if fact[0] != "met"]
        gains = sorted({fact for fact in made if fact not in state}, key=str)
        losses = sorted(
            (f for f in events.get("lost", []) if f in state and f not in made), key=str
        )
        for fact in losses:
            del state[fact]
        state |= dict.fromkeys(gains)
        if "occurs" in events:
            _, verb, *things = events["occurs"][0]
            plan.steps.append(Step(Action(str(verb), tuple(map(int, things))), leg, gains, losses))
        else:
            (plan.steps[-1].gains if plan.steps else plan.given).extend(gains)


def _probe(steps: list[Step], assumption: Assumption) -> int:
    return next(
        at for at, step in enumerate(steps, 1) if ("searched", assumption.place) in step.gains
    )
