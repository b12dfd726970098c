"""Looks for a cheaper plan than the one in hand, in a small problem with action costs.

The search stops at the first horizon that has a plan, and looks only at the operators that seem
relevant. With unequal costs, a longer plan or a detour can be cheaper. So a problem that is small
enough is ground whole, and clingo minimises its cost at longer horizons.
"""

from collections.abc import Collection
from contextlib import suppress

from hearth.shared.planning.effort import Effort, LimitError
from hearth.shared.planning.grounding.graph import Operator
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.domains import TOTAL_COST
from hearth.shared.planning.model.formulas import Atom
from hearth.shared.planning.search.subproblems import Budget, Subproblem, solve_at

MOST_OPERATORS = 200
MOST_STEPS = 24
BUDGETS = (Budget(2, 1_000), Budget(4, 2_000), Budget(8, 4_000))


def cheaper_plan(
    start: State, plan: list[Operator], banned: Collection[Atom], effort: Effort
) -> list[Operator]:
    """The cheapest plan that is found, which may be the one given."""
    grounding, model = start.grounding, start.grounding.model
    has_metric = model.costed and TOTAL_COST in grounding.domain.functions
    is_plain = len(model.stages) == 1 and not grounding.domain.habits
    if not (has_metric and is_plain and len(plan) <= MOST_STEPS and _is_small(grounding)):
        return plan
    grounding.ground_all()
    usable = [operator for operator in grounding.operators.values() if operator.atom not in banned]
    subproblem = Subproblem(start, [grounding.literal(model.condition(0), {})], usable)
    with effort.timing("improve"), suppress(LimitError):  # any limit leaves the plan in hand
        for budget in BUDGETS:
            solution = solve_at(subproblem, budget, effort)
            if solution and solution.cost < sum(operator.cost for operator in plan):
                plan = solution.new
    return plan


def _is_small(grounding: Grounding) -> bool:
    """Ground a copy, since a grounding that is interrupted can't be used again."""

    def poll() -> None:
        if len(copy.operators) > MOST_OPERATORS:
            raise LimitError("too many operators")

    if len(grounding.operators) > MOST_OPERATORS:
        return False
    copy = Grounding(grounding.model, poll)
    try:
        copy.ground_all()
    except LimitError:
        return False
    return True
