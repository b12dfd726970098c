"""The engine, judged by unified-planning's own validator on that library's example problems."""

from fractions import Fraction

import pytest

pytest.importorskip("unified_planning")

from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.engines import ValidationResultStatus
from unified_planning.shortcuts import (
    BoolType,
    DurativeAction,
    EndTiming,
    InstantaneousAction,
    IntType,
    MinimizeExpressionOnFinalState,
    Not,
    OneshotPlanner,
    PlanValidator,
    Problem,
    RealType,
    StartTiming,
    get_environment,
)
from unified_planning.test.examples import get_example_problems

from hearth.engine import HearthEngine

EXAMPLES = get_example_problems()
SUPPORTED = [name for name, each in EXAMPLES.items() if HearthEngine.supports(each.problem.kind)]


@pytest.fixture(scope="module")
def planner():
    get_environment().factory.add_engine("hearth", "hearth.engine", "HearthEngine")
    with OneshotPlanner(name="hearth") as engine:
        yield engine


def valid_plan(planner, problem):
    result = planner.solve(problem, timeout=60)
    assert result.status == Status.SOLVED_SATISFICING, result.log_messages
    with PlanValidator(problem_kind=problem.kind, plan_kind=result.plan.kind) as validator:
        assert validator.validate(problem, result.plan).status == ValidationResultStatus.VALID
    return result.plan


@pytest.mark.parametrize("name", SUPPORTED)
def test_each_example_that_it_supports(planner, name):
    if EXAMPLES[name].solvable:
        valid_plan(planner, EXAMPLES[name].problem)
    else:
        assert planner.solve(EXAMPLES[name].problem).status == Status.UNSOLVABLE_PROVEN


def chores(*durations):
    """Durative actions that each make a fact of their own true. The second needs the first."""
    problem = Problem()
    for at, duration in enumerate(durations):
        done = problem.add_fluent(f"done{at}", BoolType(), default_initial_value=False)
        action = DurativeAction(f"chore{at}")
        action.set_fixed_duration(duration)
        action.add_effect(EndTiming(), done, True)
        if at == 1:
            action.add_condition(StartTiming(), problem.fluent("done0"))
        problem.add_action(action)
        problem.add_goal(done)
    return problem


def counter(kind, start, goal, **changes):
    """One number, and an action for each of some functions that give its next value."""
    problem = Problem()
    number = problem.add_fluent("n", kind, default_initial_value=start)
    for name, change in changes.items():
        action = InstantaneousAction(name)
        action.add_effect(number, change(number))
        problem.add_action(action)
    problem.add_goal(goal(number))
    return problem


def test_it_claims_durations_and_bounded_numbers():
    assert {"basic", "robot_loader_adv", "matchcellar", "robot"} <= {*SUPPORTED}


@pytest.mark.parametrize("duration", [Fraction(10, 3), Fraction(1000, 7), Fraction(1, 30_000)])
def test_a_duration_is_exact(planner, duration):
    plan = valid_plan(planner, chores(duration, Fraction(2, 3)))
    assert [lasts for _, _, lasts in plan.timed_actions] == [duration, Fraction(2, 3)]


@pytest.mark.parametrize("epsilon", [Fraction(1, 2), Fraction(1, 3), Fraction(1, 10**6)])
def test_no_two_events_are_closer_than_the_problems_epsilon(planner, epsilon):
    problem = chores(2, 1, Fraction(21, 10), Fraction(29, 10))
    problem.epsilon = epsilon
    assert valid_plan(planner, problem).extract_epsilon(problem) >= epsilon


def test_an_open_bound_on_a_duration_is_not_touched(planner):
    problem = chores(1)
    problem.actions[0].set_open_duration_interval(2, 3)
    valid_plan(planner, problem)


def test_two_actions_do_not_set_one_fact_at_once(planner):
    problem = chores(1, 1, 1)
    problem.actions[2].add_effect(EndTiming(), problem.fluent("done0"), True)
    valid_plan(planner, problem)


def test_a_bounded_integer_stays_within_its_bounds(planner):
    steps = {"up": lambda n: n + 4, "down": lambda n: n - 3}
    assert (
        len(valid_plan(planner, counter(IntType(0, 6), 0, lambda n: n.Equals(2), **steps)).actions)
        == 4
    )
    beyond = counter(IntType(0, 6), 0, lambda n: n >= 8, **steps)
    assert planner.solve(beyond, timeout=0.5).plan is None


def test_it_divides_by_a_number_that_changes(planner):
    steps = {"invert": lambda n: 12 / n, "up": lambda n: n + 1}
    valid_plan(planner, counter(RealType(), 0, lambda n: n.Equals(7), **steps))


def test_a_metric_that_it_does_not_follow_is_refused(planner):
    problem = counter(IntType(), 0, lambda n: n >= 1, up=lambda n: n + 1)
    problem.add_quality_metric(MinimizeExpressionOnFinalState(problem.fluent("n")))
    with pytest.warns(UserWarning, match="cannot establish"):
        result = planner.solve(problem)
    assert result.status == Status.UNSUPPORTED_PROBLEM
    assert "FINAL_VALUE" in result.log_messages[0].message


def test_a_proof_and_a_time_out_are_told_apart(planner):
    problem = EXAMPLES["robot_loader_adv"].problem.clone()
    assert planner.solve(problem, timeout=1e-9).status == Status.TIMEOUT
    problem.add_goal(Not(problem.goals[0]))
    assert planner.solve(problem).status == Status.UNSOLVABLE_PROVEN
