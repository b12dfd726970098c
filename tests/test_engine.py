"""The engine, judged by unified-planning's own validator on that library's example problems."""

import pytest

pytest.importorskip("unified_planning")

from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.engines import ValidationResultStatus
from unified_planning.shortcuts import Not, OneshotPlanner, PlanValidator, get_environment
from unified_planning.test.examples import get_example_problems

from hearth.engine import HearthEngine

EXAMPLES = get_example_problems()
SUPPORTED = [name for name, each in EXAMPLES.items() if HearthEngine.supports(each.problem.kind)]


@pytest.fixture(scope="module")
def planner():
    get_environment().factory.add_engine("hearth", "hearth.engine", "HearthEngine")
    with OneshotPlanner(name="hearth") as engine:
        yield engine


@pytest.mark.parametrize("name", SUPPORTED)
def test_each_example_that_it_supports(planner, name):
    problem = EXAMPLES[name].problem
    result = planner.solve(problem)
    if not EXAMPLES[name].solvable:
        assert result.status == Status.UNSOLVABLE_PROVEN
        return
    assert result.status == Status.SOLVED_SATISFICING, result.log_messages
    with PlanValidator(problem_kind=problem.kind, plan_kind=result.plan.kind) as validator:
        assert validator.validate(problem, result.plan).status == ValidationResultStatus.VALID


def test_it_claims_durations_and_not_bounded_numbers_which_pddl_cannot_state():
    assert {"basic", "robot_loader_adv", "matchcellar"} <= {*SUPPORTED}
    assert "robot" not in SUPPORTED


def test_a_proof_and_a_time_out_are_told_apart(planner):
    problem = EXAMPLES["robot_loader_adv"].problem.clone()
    assert planner.solve(problem, timeout=1e-9).status == Status.TIMEOUT
    problem.add_goal(Not(problem.goals[0]))
    assert planner.solve(problem).status == Status.UNSOLVABLE_PROVEN
