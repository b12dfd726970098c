"""Hearth as a one-shot planner for unified-planning.

get_environment().factory.add_engine("hearth", "hearth.engine", "HearthEngine")
with OneshotPlanner(name="hearth") as planner:
    result = planner.solve(problem, timeout=30)
"""

import math
import re
import time
import warnings
from fractions import Fraction
from typing import IO, Any

from unified_planning.engines import (
    Engine,
    LogLevel,
    LogMessage,
    OptimalityGuarantee,
    PlanGenerationResult,
)
from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.engines.mixins import OneshotPlannerMixin
from unified_planning.io import PDDLWriter
from unified_planning.model import ProblemKind
from unified_planning.plans import ActionInstance, SequentialPlan, TimeTriggeredPlan

from hearth.in_process import plan

__all__ = ["HearthEngine"]

FEATURES = (
    *("ACTION_BASED", "FLAT_TYPING", "HIERARCHICAL_TYPING"),
    *("NEGATIVE_CONDITIONS", "DISJUNCTIVE_CONDITIONS", "EQUALITIES"),
    *("EXISTENTIAL_CONDITIONS", "UNIVERSAL_CONDITIONS", "CONDITIONAL_EFFECTS", "FORALL_EFFECTS"),
    *("PLAN_LENGTH", "ACTIONS_COST", "STATIC_FLUENTS_IN_ACTIONS_COST"),
    *("INT_NUMBERS_IN_ACTIONS_COST", "REAL_NUMBERS_IN_ACTIONS_COST"),
    *("SIMPLE_NUMERIC_PLANNING", "GENERAL_NUMERIC_PLANNING", "INT_FLUENTS", "REAL_FLUENTS"),
    *("INCREASE_EFFECTS", "DECREASE_EFFECTS", "FLUENTS_IN_ACTIONS_COST"),
    *("STATIC_FLUENTS_IN_NUMERIC_ASSIGNMENTS", "FLUENTS_IN_NUMERIC_ASSIGNMENTS"),
    *("CONTINUOUS_TIME", "DURATION_INEQUALITIES", "MAKESPAN", "FINAL_VALUE"),
    *("STATIC_FLUENTS_IN_DURATIONS", "FLUENTS_IN_DURATIONS"),
    *("INT_TYPE_DURATIONS", "REAL_TYPE_DURATIONS"),
)
STATUSES = {
    "done": Status.SOLVED_SATISFICING,
    "impossible": Status.UNSOLVABLE_PROVEN,
    "rejected": Status.UNSUPPORTED_PROBLEM,
}


class HearthEngine(Engine, OneshotPlannerMixin):  # type: ignore[misc]
    """Its plans are valid, and usually short, but not proved to be the cheapest."""

    def __init__(self) -> None:
        Engine.__init__(self)
        OneshotPlannerMixin.__init__(self)

    @property
    def name(self) -> str:
        return "hearth"

    @staticmethod
    def supported_kind() -> ProblemKind:
        return ProblemKind(FEATURES, version=2)

    @staticmethod
    def supports(problem_kind: ProblemKind) -> bool:
        return bool(problem_kind <= HearthEngine.supported_kind())

    @staticmethod
    def satisfies(optimality_guarantee: OptimalityGuarantee) -> bool:
        return bool(optimality_guarantee == OptimalityGuarantee.SATISFICING)

    def _solve(
        self,
        problem: Any,
        heuristic: object = None,
        timeout: float | None = None,
        output_stream: IO[str] | None = None,
    ) -> PlanGenerationResult:
        end = math.inf if timeout is None else time.time() + timeout
        if heuristic is not None or output_stream is not None:
            warnings.warn("Hearth uses no heuristic and no output stream", stacklevel=2)
        writer = PDDLWriter(problem)
        domain, instance = writer.get_domain().encode(), writer.get_problem().encode()
        seconds = min(max(end - time.time(), 1e-6), 1e9)
        result = plan(domain=domain, problem=instance, deadline=seconds)
        gave_up = Status.TIMEOUT if time.time() >= end else Status.UNSOLVABLE_INCOMPLETELY
        status = STATUSES.get(result.status, gave_up)
        if result.status != "done":
            said = [LogMessage(LogLevel.INFO, result.reason)]
            return PlanGenerationResult(status, None, self.name, log_messages=said)
        steps = [_step(line, writer) for line in result.steps]
        if problem.kind.has_continuous_time():
            found = TimeTriggeredPlan(steps, problem.environment)
        else:
            found = SequentialPlan([action for _, action, _ in steps], problem.environment)
        return PlanGenerationResult(status, found, self.name)


def _step(line: str, writer: PDDLWriter) -> tuple[Fraction, ActionInstance, Fraction | None]:
    """From `2.001: (pick a b) [5.000]`, or as much of that as there is."""
    at, names, lasts = (part.strip(": []") for part in re.split("[()]", line))
    action, *things = map(writer.get_item_named, names.split())
    return Fraction(at or 0), ActionInstance(action, things), Fraction(lasts) if lasts else None
