"""Handles the end of a lap: a `Decision` or a `Halt` in, and the task's next messages out."""

import time
from collections.abc import Iterator

from msgspec.structs import replace

from hearth.services.executor import (
    dispatch,
    ending,
    monitor,
    preemption,
    routing,
    schedule,
    step_checks,
    waiting,
)
from hearth.services.executor.progress import count_refusal, update_notes
from hearth.services.executor.run import Run, kept_beliefs
from hearth.shared.home import steps
from hearth.shared.home.beliefs import Beliefs, unpack
from hearth.shared.home.goals import AGENT, TOLD, Goal, Literal, Term
from hearth.shared.home.phrases import assumption_in_words
from hearth.shared.home.time_constraints import gone
from hearth.shared.home.worlds import goal_in_words
from hearth.shared.planning.model.plans import Conflict, Plan, Problem, moments
from hearth.shared.runtime.bus import messages as m
from hearth.shared.runtime.bus.messages import Message

UNUSUAL = "that is unusual, and may do damage"


def decided(run: Run, decision: m.Decision, problem: Problem) -> Iterator[Message]:
    is_first, beliefs = not run.opened, unpack(decision.case.beliefs)
    run.case, run.bindings, run.opened = decision.case, decision.bindings, True
    kept_beliefs.keep(run.key, run.case.beliefs, beliefs)
    run.refused_at, run.rereading = None, False
    if run.result.plan_ms is None and (decision.plans or decision.conflict):
        run.result.plan_ms = round(1000 * (time.time() - run.case.observed_at), 2)
    run.episode.decided(beliefs, decision.recollection)
    if is_first:
        waiting.adopt_world_clock(run, beliefs)
        ending.inherit_changes(run, beliefs)
    if run.ending and not run.ending.is_ready:
        yield from ending.carry_on(run)
    elif is_first and (reason := gone(run.timetable.things, run.timetable.numbering, beliefs)):
        yield from ending.finish(run, "failed", reason, learn=False)
    elif decision.plans and run.case.goal.doubt and not run.timetable.is_due:
        run.result.question, run.result.options = run.case.goal.doubt, ["yes", "no"]
        yield from ending.finish(run, "unclear", UNUSUAL, learn=False)
    else:
        if not (run.is_making_safe or run.timetable.is_revised):
            _describe(run, problem, beliefs)
        act_on = _with_a_plan if decision.plans else _without_a_plan
        yield from act_on(run, decision, problem, beliefs)


def halted(run: Run, halt: m.Halt) -> Iterator[Message]:
    result = run.result
    if not run.ending:
        result.answer, result.question, result.options = halt.answer, halt.question, halt.options
    if halt.status == "done" and run.timetable.asked:
        result.caveat = "The words asked for no chore, so the times that were given went unused."
    return ending.abort(run, halt.status, halt.reason)


def _describe(run: Run, problem: Problem, beliefs: Beliefs) -> None:
    """Put what was understood in the result."""
    result, goal = run.result, run.case.goal
    run.task_type = goal.task_type()
    roles = (f"{name} = {role}" for name, role in goal.roles.items())
    result.goal = [*map(str, goal.literals()), *roles]
    result.understood = goal.words or result.understood or goal_in_words(goal, beliefs)
    result.answer = goal.answer
    skipped = (f"a house rule was not read: {mistake}" for mistake in problem.mistakes)
    result.caveat = "; ".join(filter(None, [goal.caveat, *skipped]))


def _with_a_plan(
    run: Run, decision: m.Decision, problem: Problem, beliefs: Beliefs
) -> Iterator[Message]:
    run.names = monitor.things_used(decision.plans[0], beliefs)
    plan = monitor.with_memory_check(decision.plans[0], beliefs, run.names)
    whole = problem.whole and not plan.probe
    instead = schedule.fit_to_times(run, plan, whole, beliefs)
    yield from _adopt(run, plan, whole, beliefs) if instead is None else instead


def _without_a_plan(
    run: Run, decision: m.Decision, problem: Problem, beliefs: Beliefs
) -> Iterator[Message]:
    case, conflict = run.case, decision.conflict
    if time.time() > run.deadline:
        yield from ending.interrupt(run, "failed", ending.OUT_OF_TIME)
    elif case.request.text and (goal := _handed_over(case.goal, beliefs)):
        run.revise(goal)
        yield run.lap(run.cause)
    elif decision.retry:
        yield run.lap(run.cause)
    elif run.suspended:
        yield preemption.end(run)
    elif conflict and decision.is_proof:
        yield from ending.give_up(run, "impossible", conflict.reason + _how_to_take_back(conflict))
    else:
        refusal = run.refusal if case.progress.banned else ""
        causes = refusal, case.strategy.obstacle, conflict.reason if conflict else decision.limit
        stuck = f"no plan was found by which {problem.goal or 'all is left tidy'}"
        yield from ending.give_up(run, "failed", f"{stuck}: {'; '.join(filter(None, causes))}")


def _handed_over(goal: Goal, beliefs: Beliefs) -> Goal | None:
    """The goal with a working member in place of each that has stopped; None if unchanged."""
    team = beliefs.members()
    stopped = [team[actor] for actor in beliefs.stopped()]
    absent: list[Term] = [(AGENT,) if x == beliefs.agent else (x,) for x in stopped]
    heirs = {term: (x,) for x in reversed(team) if x not in stopped for term in absent}

    def passed_on(literal: Literal) -> Literal:
        terms = [literal.subject, literal.object]
        if literal.name == "close" and literal.object in heirs:
            terms.reverse()  # it is the character that comes near
        subject, place = (heirs.get(term, term) for term in terms)
        return replace(literal, subject=subject, object=place)

    stages = [[*map(passed_on, stage)] for stage in goal.stages]
    return None if stages == goal.stages else replace(goal, stages=stages)


def _adopt(run: Run, plan: Plan, whole: bool, beliefs: Beliefs) -> Iterator[Message]:
    guess, result, roles = plan.assumption, run.result, run.case.goal.roles
    try:
        run.plan = routing.with_routes(plan.steps[: plan.probe or None], run, beliefs)
    except routing.NoRouteError as error:
        run.refusal = str(error)
        count_refusal(run, error.action, 1)
        yield from dispatch.setback(run, run.refusal)
        return
    run.whole, run.searching, run.is_looking_again = whole, bool(guess), False
    run.plan_length, run.is_as_planned = len(run.plan), step_checks.can_be_predicted(beliefs)
    shown = [*run.plan, *plan.steps[plan.probe or len(plan.steps) :]]
    update_notes(run, plan.given, [], beliefs)
    groups = {name: xs for name, xs in run.bindings.items() if roles[name].quantity != "one"}
    run.case.progress.bindings |= groups
    words = [steps.in_words(moment, run.names, beliefs) for moment in moments(shown)]
    yield m.Planned(
        task=run.key,
        turn=run.turn,
        understood=result.understood,
        goal=result.goal,
        done=len(result.steps),
        words=words,
        things=sorted({x for step in plan.steps for x in step.action.things if x >= 0}),
        cause=run.cause,
        assumption=assumption_in_words(guess, run.names) if guess else "",
    )
    if result.dry_run:
        result.steps = [steps.script_line(moment, beliefs) for moment in moments(run.plan)]
        result.words = words[: len(result.steps)]
        schedule.estimate(run, beliefs)
        yield from ending.finish(run, "done")
    else:
        run.setbacks += not run.plan  # so that empty plans can't repeat for ever
        yield from dispatch.proceed(run, beliefs)


def _how_to_take_back(conflict: Conflict) -> str:
    told = [rule.text.replace(",", "") for rule in conflict.rules if rule.file == TOLD]
    return f'; to take it back, say "forget the rule {told[0]}"' if told else ""
