"""What to try when a lap finds no plan. In go the case and the failure; out comes a `Strategy`.

The reasoner chooses the next strategy, and the compiler follows it in the next lap.
"""

import time

from msgspec.structs import replace

from hearth.shared.home.beliefs import unpack
from hearth.shared.home.case import Case, Strategy
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.plans import Conflict, Problem

# After the first failure, each role stands for all its candidates at once, in search of a proof.
# After each later one, the roles are bound to their next best candidates.
PROVING = 1
MOST_REBINDINGS = 3
SHARE_OF_TIME = 0.25  # for one lap, if the task has more to try after it
QUICK_SECONDS = 2.0  # for a safe stop's plan that may well not exist, so that it holds nothing up


def next_strategy(
    case: Case, problem: Problem, conflict: Conflict | None, limit: str
) -> Strategy | None:
    """None if there is nothing more to try. `limit` is what stopped a search that has no proof."""
    strategy, beliefs = case.strategy, unpack(case.beliefs)
    if _may_yet_override(case):
        return replace(strategy, overriding=True)
    if beliefs.remembered:  # only what was observed can prove anything
        return replace(strategy, observed_only=True)
    if case.advice.amendments:  # nor can a learned rule
        return replace(strategy, set_aside=[*strategy.set_aside, *case.advice.amendments])
    if problem.assumptions:
        places = [*strategy.unsearchable, *(guess.place for guess in problem.assumptions)]
        return replace(strategy, unsearchable=places, obstacle=limit)
    has_other_bindings = problem.narrowed or (problem.only_to_prove and not conflict)
    if has_other_bindings and strategy.rebindings < MOST_REBINDINGS:
        return replace(strategy, rebindings=strategy.rebindings + 1)
    may_explore = not (world(beliefs.world).lists_furniture or case.goal.overrides_rules)
    if may_explore and _unseen_may_help(case, problem, conflict):
        return replace(strategy, explore=True, rebindings=0)
    return None


def is_proof(case: Case, problem: Problem, conflict: Conflict | None) -> bool:
    """Whether a conflict rules out the goal itself, and not only these bindings or beliefs."""
    return bool(conflict) and not (problem.narrowed or _unseen_may_help(case, problem, conflict))


def planning_deadline(case: Case) -> float | None:
    """When this lap's search must stop, so that there is time for what may follow it."""
    deadline, now = case.request.deadline, time.time()
    is_safe_stop = case.goal.overrides_rules
    if deadline and is_safe_stop and (case.progress.banned or not case.strategy.overriding):
        return min(deadline, now + QUICK_SECONDS)
    if deadline and (is_safe_stop or case.advice.amendments or case.goals[1:]):
        return now + SHARE_OF_TIME * (deadline - now)
    return deadline


def _may_yet_override(case: Case) -> bool:
    return case.goal.overrides_rules and not case.strategy.overriding


def _unseen_may_help(case: Case, problem: Problem, conflict: Conflict | None) -> bool:
    if not problem.hidden or problem.absence:
        return False
    if problem.narrowed or not conflict:
        return True
    # Words that ask for what a rule forbids are refused, whatever else may be found.
    return not (problem.definite or (conflict.rules and case.request.text))
