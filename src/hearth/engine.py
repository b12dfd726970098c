"""Hearth as a one-shot planner for unified-planning.

get_environment().factory.add_engine("hearth", "hearth.engine", "HearthEngine")
with OneshotPlanner(name="hearth") as planner:
    result = planner.solve(problem, timeout=30)
"""

import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import IO, Any

from msgspec.structs import replace
from unified_planning.engines import (
    Engine,
    LogLevel,
    LogMessage,
    OptimalityGuarantee,
    PlanGenerationResult,
)
from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.engines.mixins import OneshotPlannerMixin
from unified_planning.exceptions import UPException
from unified_planning.io import PDDLWriter
from unified_planning.io.pddl_writer import ConverterToPDDLString
from unified_planning.model import ProblemKind
from unified_planning.plans import ActionInstance, SequentialPlan, TimeTriggeredPlan

from hearth.shared.errors import BadInputError
from hearth.shared.planning.effort import Effort, LimitError, StoppedError
from hearth.shared.planning.explanation.conflicts import conflict
from hearth.shared.planning.grounding.graph import Operator
from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.model.models import Model, Text, Timing
from hearth.shared.planning.pddl.problems import read_model
from hearth.shared.planning.proofs.cores import ImpossibleError
from hearth.shared.planning.search.planner import Planner
from hearth.shared.planning.search.temporal import TemporalPlanner

__all__ = ["HearthEngine"]

FEATURES = frozenset(
    {
        *("ACTION_BASED", "FLAT_TYPING", "HIERARCHICAL_TYPING"),
        *("NEGATIVE_CONDITIONS", "DISJUNCTIVE_CONDITIONS", "EQUALITIES"),
        *(
            "EXISTENTIAL_CONDITIONS",
            "UNIVERSAL_CONDITIONS",
            "CONDITIONAL_EFFECTS",
            "FORALL_EFFECTS",
        ),
        *("PLAN_LENGTH", "ACTIONS_COST", "STATIC_FLUENTS_IN_ACTIONS_COST"),
        *("INT_NUMBERS_IN_ACTIONS_COST", "REAL_NUMBERS_IN_ACTIONS_COST", "FLUENTS_IN_ACTIONS_COST"),
        *("SIMPLE_NUMERIC_PLANNING", "GENERAL_NUMERIC_PLANNING", "INT_FLUENTS", "REAL_FLUENTS"),
        *("BOUNDED_TYPES", "INCREASE_EFFECTS", "DECREASE_EFFECTS"),
        *("STATIC_FLUENTS_IN_NUMERIC_ASSIGNMENTS", "FLUENTS_IN_NUMERIC_ASSIGNMENTS"),
        *("CONTINUOUS_TIME", "DURATION_INEQUALITIES", "MAKESPAN"),
        *("STATIC_FLUENTS_IN_DURATIONS", "FLUENTS_IN_DURATIONS"),
        *("INT_TYPE_DURATIONS", "REAL_TYPE_DURATIONS"),
    }
)
FLOAT_DIGITS = 17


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
        effort = Effort(deadline=None if timeout is None else time.time() + timeout)
        if heuristic is not None or output_stream is not None:
            warnings.warn("Hearth uses no heuristic and no output stream", stacklevel=2)
        # An engine that is chosen by name is given problems of any kind.
        if unsupported := sorted(problem.kind.features - FEATURES):
            reason = f"Hearth does not support {', '.join(unsupported)}"
            return self._no_plan(Status.UNSUPPORTED_PROBLEM, reason)
        if any(goal.simplify().is_false() for goal in problem.goals):
            return self._no_plan(Status.UNSOLVABLE_PROVEN, "a goal is false in every state")
        try:
            model, writer = _translated(problem)
            plan = _plan(problem, model, writer, effort)
        except (BadInputError, UPException) as error:
            return self._no_plan(Status.UNSUPPORTED_PROBLEM, str(error))
        except ImpossibleError as proof:
            reason = conflict(proof, Replay(model).state, None).reason
            return self._no_plan(Status.UNSOLVABLE_PROVEN, reason)
        except StoppedError as limit:
            return self._no_plan(Status.TIMEOUT, str(limit))
        except LimitError as limit:
            return self._no_plan(Status.UNSOLVABLE_INCOMPLETELY, f"no plan was found: {limit}")
        return PlanGenerationResult(Status.SOLVED_SATISFICING, plan, self.name)

    def _no_plan(self, status: Status, reason: str) -> PlanGenerationResult:
        messages = [LogMessage(LogLevel.INFO, reason)]
        return PlanGenerationResult(status, None, self.name, log_messages=messages)


def _plan(problem: Any, model: Model, writer: PDDLWriter, effort: Effort) -> Any:
    def instance(action: Operator) -> ActionInstance:
        schema, *things = map(writer.get_item_named, action.atom)
        return ActionInstance(schema, things)

    if not problem.kind.has_continuous_time():
        actions = Planner(model, effort).plan()
        return SequentialPlan([instance(action) for action in actions], problem.environment)
    steps = [
        (Fraction(at or 0), instance(action), None if lasts is None else Fraction(lasts))
        for action, at, lasts in TemporalPlanner(model, effort).plan()
        if not action.schema.ends
    ]
    return TimeTriggeredPlan(steps, problem.environment)


def _translated(problem: Any) -> tuple[Model, PDDLWriter]:
    """The problem as a model, by way of PDDL, and the writer that knows the names used in it."""
    timing = Timing(exact=True, one_writer=True)
    if problem.epsilon:
        timing = replace(timing, epsilon=float(problem.epsilon), separates_all=True)
    goals = [goal for goal in problem.goals if not goal.simplify().is_true()]
    problem = problem.clone()
    problem.clear_goals()
    for goal in goals:
        problem.add_goal(goal)
    writer = PDDLWriter(problem)
    with _full_precision():
        domain, instance = writer.get_domain(), writer.get_problem()
    domain = f"{domain.rstrip().removesuffix(')')}{''.join(_bounds(problem, writer))})"
    model = read_model(Text("domain", domain), Text("problem", instance))
    return replace(model, timing=timing), writer


def _bounds(problem: Any, writer: PDDLWriter) -> Iterator[str]:
    """PDDL has no bounded numbers, so each bound becomes a rule that no step may break."""
    for fluent in problem.fluents:
        if fluent.type.is_bool_type():
            continue
        types = [writer.get_pddl_name(each.type) for each in fluent.signature]
        declared = " ".join(f"?x{at} - {name}" for at, name in enumerate(types))
        name = writer.get_pddl_name(fluent)
        number = f"({name} {' '.join(f'?x{at}' for at in range(len(types)))})"
        for beyond, bound in (("<", fluent.type.lower_bound), (">", fluent.type.upper_bound)):
            if bound is not None:
                breach = f"({beyond} {number} {float(bound)})"
                yield f'(:never "{name} stays within its bounds" ({declared}) {breach})\n'


@contextmanager
def _full_precision() -> Iterator[None]:
    """Have the writer keep all of a float's digits, from which 10/3 can be recovered exactly."""
    usual = ConverterToPDDLString.DECIMAL_PRECISION
    ConverterToPDDLString.DECIMAL_PRECISION = FLOAT_DIGITS
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The PDDL printer cannot exactly represent")
            yield
    finally:
        ConverterToPDDLString.DECIMAL_PRECISION = usual
