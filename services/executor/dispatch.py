"""Chooses what a task does next. Its run and beliefs go in; out comes a step, a lap or its end."""

from collections.abc import Iterator

from hearth.services.executor import (
    active_perception,
    ending,
    pauses,
    preemption,
    routing,
    schedule,
    step_checks,
    waiting,
)
from hearth.services.executor.progress import pass_stages, still_unmet
from hearth.services.executor.run import Run
from hearth.shared.home import steps
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.plans import Step
from hearth.shared.runtime.bus import messages as m
from hearth.shared.runtime.bus.messages import Message
from hearth.shared.text import listed

MOST_SETBACKS = 30
MOST_LOOKS = 8  # in a row, at one doubtful thing


def proceed(run: Run, beliefs: Beliefs) -> Iterator[Message]:
    pass_stages(run, beliefs)
    moment = next_moment(run)
    if run.overdue and not run.is_making_safe:
        yield preemption.begin(run, beliefs)
    elif moment and len(beliefs.stopped()) == len(beliefs.members()) == 1:
        yield from ending.finish(run, "failed", "the agent has stopped")
    elif look := active_perception.look_needed(run, moment, beliefs):
        yield from _look_again(run, look, beliefs)
    elif moment and (objection := step_checks.objection(run, moment, beliefs)):
        yield from setback(run, objection)
    elif wait := waiting.needed(run, moment, beliefs):
        yield from waiting.wait(run, wait)
    elif moment:
        yield _send(run, moment, beliefs)
    elif not run.whole and run.setbacks <= MOST_SETBACKS:
        yield run.lap()
    elif (left := still_unmet(run, beliefs)) or not run.whole:
        yield from setback(run, f"{listed([str(each) for each in left[:3]])} was not seen to hold")
    elif run.ending:
        yield from ending.carry_on(run)
    elif run.suspended:
        yield preemption.end(run)
    elif world(beliefs.world).judges_goal:
        reason = "the goal as understood holds, but the game is not won"
        yield from ending.give_up(run, "failed", reason)
    elif run.case.goal.looks:
        yield run.read_again()
    elif run.timetable.rest:
        yield from pauses.pause_or_fail(run, beliefs)
    elif late := schedule.lateness(run):
        yield from ending.finish(run, "failed", late)
    else:
        yield from ending.succeed(run, beliefs)


def _look_again(run: Run, look: Step, beliefs: Beliefs) -> Iterator[Message]:
    """Replaces the plan with a step that looks. A new plan is made from what that shows."""
    doubt = f"the senses left a doubt about {run.names[look.action.things[0]]}"
    progress = run.case.progress
    is_in_vain = progress.history[-MOST_LOOKS:].count(look.action) == MOST_LOOKS
    if is_in_vain or look.action in progress.banned or run.setbacks >= MOST_SETBACKS:
        yield from ending.finish(run, "failed", doubt)
        return
    try:
        run.plan = routing.with_routes([look], run, beliefs)
    except routing.NoRouteError as error:
        yield from ending.finish(run, "failed", f"{doubt}, and {error}")
        return
    run.whole, run.is_looking_again, run.setbacks = False, True, run.setbacks + 1
    run.plan_length, run.is_as_planned = len(run.plan), False  # the planner has not seen this step
    yield from proceed(run, beliefs)


def next_moment(run: Run) -> list[Step]:
    plan = run.plan
    return plan[: next((at for at in range(1, len(plan)) if not plan[at].beside), len(plan))]


def _send(run: Run, moment: list[Step], beliefs: Beliefs) -> Message:
    if world(beliefs.world).has_clock:
        waiting.begin_step(run, moment, beliefs)
        gains = (fact for step in moment for fact in step.gains if fact[0] == "state")
        made = [(x, str(state)) for _, x, state in gains if isinstance(x, int)]
        ending.record_changes(run, made, beliefs)
    run.case.progress.last, run.line = moment[0].action, steps.script_line(moment, beliefs)
    parts = [m.MemberAction(x.actor, x.action, steps.own_effects(x, beliefs)) for x in moment]
    run.effects, run.parts = parts[0].effects, parts if beliefs.team else []
    return run.wait_for("percept")


def setback(run: Run, cause: str) -> Iterator[Message]:
    """Plan again, unless that has been needed too often."""
    run.setbacks += 1
    if run.setbacks > MOST_SETBACKS:
        reason = f"gave up after {MOST_SETBACKS} setbacks, the last that {cause}"
        yield from ending.finish(run, "failed", reason)
    else:
        yield run.lap(cause)
