"""Improves a plan that has been found: a plan goes in, and one that is no worse comes out.

The search stops at the first horizon that has a plan, and looks only at the operators that seem
relevant. With unequal costs, a longer plan or a detour can be cheaper. So a problem that is small
enough is ground whole, and clingo minimises its cost at longer horizons.
"""

from collections.abc import Collection
from contextlib import suppress
from itertools import pairwise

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


def with_direct_approaches(
    start: State, plan: list[Operator], goal: int, banned: Collection[Atom]
) -> list[Operator]:
    """The plan, with each approach made to the thing that is used next, where that does as well.

    Walking to a pan costs the same as walking to the kettle beside it, but makes no sense to a
    reader if it is the kettle that is then picked up.
    """
    grounding = start.grounding
    for at, (approach, use) in enumerate(pairwise(plan)):
        if approach.atom[0] not in grounding.model.approaches or not use.atom[1:]:
            continue
        if approach.atom[-1] in use.atom[1:] or (approach.atom[0], use.atom[-1]) in banned:
            continue
        direct = grounding.operator(approach.schema, {approach.schema.parameters[0]: use.atom[-1]})
        grounding.table.propagate()
        if direct and direct.cost <= approach.cost:
            other = [*plan[:at], direct, *plan[at + 1 :]]
            if start.accepts(other, [goal]) and _has_same_habits(start, plan, other):
                plan = other
    return plan


def _has_same_habits(start: State, plan: list[Operator], other: list[Operator]) -> bool:
    return start.after_all(plan).broken_habits() == start.after_all(other).broken_habits()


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
