"""What a task does with a decision: takes up its plan, or looks for another way."""

import time
from collections.abc import Iterator

from hearth.services.executor import arranging, monitor, progress, teamwork, wording
from hearth.services.executor.doubts import up_to_first_doubt
from hearth.services.executor.run import Run
from hearth.services.executor.stepping import proceed
from hearth.shared.home.beliefs import Beliefs, unpack
from hearth.shared.home.phrases import assumption_in_words
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.plans import Plan, Problem, moments
from hearth.shared.runtime.bus.messages import (
    Decision,
    Message,
    Planned,
)

WIDEST = 3  # times that a goal's roles are bound anew


def decided(run: Run, decision: Decision, problem: Problem) -> Iterator[Message]:
    run.case, run.cast, run.opened = decision.case, decision.cast, True
    run.refused_at, run.rereading = None, False
    beliefs = unpack(run.case.beliefs)
    run.diary.decided(beliefs, decision.recollection)
    if not (run.given_up or run.timetable.is_revised):
        run.task_type = run.case.goal.task_type()
        wording.describe(run.result, run.case.goal, problem, beliefs)
    if decision.plans:
        run.case.explore = False
        run.names = monitor.counted_on(decision.plans[0], beliefs)
        plan = up_to_first_doubt(decision.plans[0], beliefs, run.names)
        whole = problem.whole and not plan.probe
        instead = arranging.instead_of(run, plan, whole, beliefs)
        yield from _adopt(run, plan, whole, beliefs) if instead is None else instead
    else:
        yield from _without_a_plan(run, decision, problem, beliefs)


def _without_a_plan(
    run: Run, decision: Decision, problem: Problem, beliefs: Beliefs
) -> Iterator[Message]:
    """Try other places, other things, or a look round, before giving up."""
    case, conflict = run.case, None if problem.narrowed else decision.conflict
    # Whatever is found, words that ask for what a rule forbids are refused.
    settled = conflict and (problem.definite or (conflict.rules and case.text))
    in_doubt = problem.hidden and not (settled or problem.absence)
    if run.deadline and time.time() > run.deadline:
        yield from run.finish("failed", "the deadline passed", learn=False)
        return
    if beliefs.team and case.text and (goal := teamwork.handed_over(case.goal, beliefs)):
        case.readings = [goal, *case.readings[1:]]
    elif beliefs.remembered:  # only what was seen can prove anything
        case.doubting = True
    elif case.amendments:  # nor can a learned rule
        case.set_aside += case.amendments
    elif problem.assumptions:
        case.unsearchable += (guess.place for guess in problem.assumptions)
        run.refusal = decision.limit
    elif (problem.narrowed or problem.only_to_prove) and not conflict and case.width < WIDEST:
        case.width += 1
    elif in_doubt and not world(beliefs.world).game:
        case.explore, case.width = True, 0
    elif conflict and not in_doubt:
        yield from run.give_up("impossible", conflict.reason, beliefs)
        return
    else:
        causes = [run.refusal] if case.banned or case.unsearchable else []
        causes.append(decision.conflict.reason if decision.conflict else decision.limit)
        stuck = f"no plan was found by which {problem.goal or 'all is left tidy'}"
        yield from run.give_up("failed", f"{stuck}: {'; '.join(filter(None, causes))}", beliefs)
        return
    yield run.lap(run.cause)


def _adopt(run: Run, plan: Plan, whole: bool, beliefs: Beliefs) -> Iterator[Message]:
    guess = plan.assumption
    run.plan, run.whole, run.searching = plan.steps[: plan.probe or None], whole, bool(guess)
    run.planned = len(run.plan)
    progress.note(run.case, plan.given, [], beliefs)
    roles = run.case.goal.roles
    run.case.cast |= {name: xs for name, xs in run.cast.items() if roles[name].quantity != "one"}
    words = [teamwork.words(moment, run.names, beliefs) for moment in moments(plan.steps)]
    yield Planned(
        task=run.key,
        turn=run.turn,
        understood=run.result.understood,
        goal=run.result.goal,
        done=len(run.result.steps),
        words=words,
        things=sorted({x for step in plan.steps for x in step.action.things if x >= 0}),
        cause=run.cause,
        assumption=assumption_in_words(guess, run.names) if guess else "",
    )
    if run.result.dry_run:
        run.result.steps = [teamwork.line(moment, beliefs) for moment in moments(run.plan)]
        run.result.words = words[: len(run.result.steps)]
        arranging.foresee(run, beliefs)
        yield from run.finish("done")
    else:
        run.setbacks += not run.plan  # or a plan that changes nothing would be made for ever
        yield from proceed(run, beliefs)
