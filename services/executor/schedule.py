"""Fits a new plan to what was asked about time: the chores' order, a deadline and pauses."""

import math
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from hearth.services.executor import ending, pauses
from hearth.services.executor.run import Run
from hearth.shared.errors import BadInputError
from hearth.shared.home import dates
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.conditions import resolve
from hearth.shared.home.goals import Goal
from hearth.shared.home.interleaving import interleaved
from hearth.shared.home.processes import forecast
from hearth.shared.home.time_constraints import Pause, Timing
from hearth.shared.home.times import OTHER, times
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.plans import Plan
from hearth.shared.runtime.bus.messages import Message, Status


def fit_to_times(run: Run, plan: Plan, whole: bool, beliefs: Beliefs) -> list[Message] | None:
    """The messages that postpone, replan or end the task; None if the plan can start now."""
    goal, table = run.case.goal, run.timetable
    if run.is_making_safe or goal.looks:
        return None
    if run.clock.processes:
        _drop_stopped_processes(run, beliefs)
    if not (goal.timing or goal.chores or table.asked or table.by is not None or table.to_beat):
        return None
    try:
        return _fitted(run, plan, whole, beliefs)
    except BadInputError as error:
        return list(ending.finish(run, "rejected", str(error), learn=False))


def estimate(run: Run, beliefs: Beliefs) -> None:
    """Give a dry run's result the time that its plan would take."""
    if world(beliefs.world).has_clock:
        run.result.seconds = forecast(
            run.plan, beliefs, run.case.goal.literals(), run.clock.now, run.clock.processes
        ).now


def lateness(run: Run) -> str:
    """How a task that reached its goal missed the time asked for. Empty if it didn't."""
    table = run.timetable
    if table.by is None or run.clock.now <= table.by:
        return ""
    late = dates.span_in_words(run.clock.now - table.by)
    return f"it was to be done {_by(table.began + table.by, table.began)}, and was {late} late"


def _fitted(run: Run, plan: Plan, whole: bool, beliefs: Beliefs) -> list[Message] | None:
    table, case = run.timetable, run.case
    if table.asked:
        case.progress.goals = [_with_fields(run, goal, beliefs) for goal in case.goals]
        table.asked = None
    goal = case.goal
    timing = goal.timing or Timing()
    if timing != Timing() and not world(beliefs.world).has_clock:
        raise BadInputError("only a task in a scene or the home can be given times")
    stops = sorted(timing.pauses, key=lambda each: each.before)
    if table.is_due:  # words that are read anew still name the time, which has now come
        stops = [each for each in stops if each.before or case.request.given or not each.time]
    elif timing.every:
        return list(_set_routine(run, timing, plan, whole, beliefs))
    for each in stops:
        if each.time and dates.moment(each.time, run.real_now()) < run.real_now():
            raise BadInputError(f"{each.time!r} has passed")
    if not stops and _reorder(run, plan, whole, beliefs):
        return [run.lap()]
    if timing.by and table.by is None:
        table.by = dates.moment(timing.by, table.began) - table.began
    if refusal := _missed_deadline(run, plan, whole, beliefs, stops):
        if not run.result.steps:
            return list(ending.finish(run, *refusal, learn=False))
        case.progress.goals = [goal]
        return list(ending.give_up(run, *refusal))
    run.revise(replace(goal, timing=None, rules=[*goal.rules, *timing.keep]))
    if timing.keep:
        pauses.keep_rules(run, timing, beliefs)
    if not stops:
        return None
    if run.result.dry_run:
        run.remark(f"It would pause: {'; '.join(x.time or 'for an appliance' for x in stops)}.")
        return None
    pauses.split_goal(run, stops)
    if stops[0].before:
        return [run.lap()]
    run.plan, run.whole = [], True
    return list(pauses.pause(run, beliefs, timing.request))


def _with_fields(run: Run, goal: Goal, beliefs: Beliefs) -> Goal:
    """The goal, with the times in the task's fields added to those in its words."""
    table, own = run.timetable, goal.timing or Timing()
    assert table.asked
    stops = (*table.asked.pauses, *own.pauses)
    if table.lasting:
        noted = world(beliefs.world).notes
        states = [x for x in goal.stages[-1] if x.name == "state" and x.words[0] not in noted]
        if not states:
            raise BadInputError("only a goal that ends in a state, such as `on`, can last a time")
        stops, table.undoes = (*stops, Pause(len(goal.stages), table.lasting)), True
        undoing = [replace(each, negated=not each.negated) for each in states]
        goal = replace(goal, stages=[*goal.stages, undoing])
    by, every = table.asked.by or own.by, table.asked.every or own.every
    request = own.request or ("" if table.lasting else table.asked.request)
    return replace(goal, timing=replace(own, pauses=stops, by=by, every=every, request=request))


def _reorder(run: Run, plan: Plan, whole: bool, beliefs: Beliefs) -> bool:
    """Interleave the goal's chores, once; or if that proves no quicker, go back to their order.

    Says whether the goal has changed.
    """
    table, case, goal = run.timetable, run.case, run.case.goal
    if not (goal.chores or table.to_beat):
        return False
    expected = forecast(plan.steps, beliefs, goal.literals(), run.clock.now, run.clock.processes)
    if table.to_beat:
        to_beat, table.to_beat = table.to_beat, None
        if table.interleaved and whole and expected.now >= to_beat:
            case.progress.goals, table.interleaved = case.goals[1:], False
            return True
        return False
    as_asked = replace(goal, chores=[])
    can_mix = len(goal.chores) > 1 and not case.progress.stage
    mixed = interleaved(goal, run.bindings, beliefs, expected.processes) if can_mix else None
    case.progress.goals = [*filter(None, [mixed]), as_asked, *case.goals[1:]]
    table.interleaved, table.to_beat = bool(mixed), expected.now if mixed and whole else None
    table.is_revised |= bool(mixed)
    return bool(mixed)


def _drop_stopped_processes(run: Run, beliefs: Beliefs) -> None:
    """Forgets earlier tasks' appliance runs that have stopped, or that this goal stops."""
    to_stop = pauses.stopped_by(run, run.case.goal.literals(), beliefs)
    may_wait = run.case.goal.timing or run.timetable.asked or run.timetable.rest
    run.clock.processes = [
        each
        for each in run.clock.processes
        if each.is_own
        or not (each.broken_need(beliefs) or (each.appliance in to_stop and not may_wait))
    ]


def _set_routine(
    run: Run, timing: Timing, plan: Plan, whole: bool, beliefs: Beliefs
) -> Iterator[Message]:
    table, now = run.timetable, run.real_now()
    routine, later = pauses.routine(run, timing)
    if timing.by:
        table.began, table.by = routine.due, dates.moment(timing.by, routine.due) - routine.due
        if refusal := _missed_deadline(run, plan, whole, beliefs, later):
            # This is not `impossible`, since another day's plan may be quicker.
            return ending.finish(run, "failed", refusal[1], learn=False)
    if table.can_set_timers:
        pauses.set_timer(run, routine, beliefs)
        run.remark(f"I will do that {routine.when(now)} (routine {routine.name}).")
    else:
        run.remark(f"It would be done {routine.when(now)}.")
    return ending.finish(run, "done", learn=False)


# --- Deadlines


def _missed_deadline(
    run: Run, plan: Plan, whole: bool, beliefs: Beliefs, stops: Collection[Pause]
) -> tuple[Status, str] | None:
    """If the plan would end after the time asked: a status, and a reason with the earliest time.

    There may be a quicker plan, so it is `impossible` only if pauses or an appliance alone take
    too long.
    """
    table, clock, goal = run.timetable, run.clock, run.case.goal
    if table.by is None:
        return None
    after_pauses = [
        x for p in stops if p.time for stage in goal.stages[p.before :][:1] for x in stage
    ]
    cut_short = pauses.stopped_by(run, after_pauses, beliefs)
    after = forecast(plan.steps, beliefs, goal.literals(), clock.now, clock.processes, cut_short)
    now = resumed = table.began + clock.now
    for pause in stops:
        resumed = max(resumed, dates.moment(pause.time, resumed)) if pause.time else resumed
    paused = resumed - now
    awaited = {x for pause in stops for x in resolve(pause.appliances, beliefs, run.bindings)}
    runs_on = max([0, *(p.due - after.now for p in after.processes if p.appliance in awaited)])
    end = after.now + paused + runs_on
    if end <= table.by:
        return None
    least = paused if stops else _least_running_time(run, plan, beliefs)
    is_proved = clock.now + least > table.by and not run.result.steps
    earliest = math.ceil((table.began + end) / 60) * 60
    reason = (
        f"it can't be done {_by(table.began + table.by, now)}: it takes"
        f" {'' if whole else 'at least '}{dates.span_in_words(end - clock.now)},"
        f" so the earliest is {dates.moment_in_words(earliest, now).removeprefix('at ')}"
    )
    return "impossible" if is_proved else "failed", reason


def _least_running_time(run: Run, plan: Plan, beliefs: Beliefs) -> float:
    """The shortest run of any appliance, if the goal needs an effect that nothing has yet."""
    had = {fact[2] for fact in (*run.case.progress.notes, *plan.given) if fact[0] == "state"}
    lacking = set(world(beliefs.world).notes) - had
    wanted = (x for x in run.case.goal.literals() if x.name == "state" and not x.negated)
    if not any(each.words[0] in lacking for each in wanted):
        return 0.0
    figures = times()
    if beliefs.visible is not None:  # there may be any appliance out of sight
        return min(each.seconds for each in figures.appliances.values())
    cycles = (figures.cycle(kind) for kind in {thing.type for thing in beliefs.things.values()})
    return min(each.seconds for each in (*cycles, figures.appliances[OTHER]) if each)


def _by(at: float, now: float) -> str:
    return f"by {dates.moment_in_words(at, now).removeprefix('at ').removeprefix('on ')}"
