"""Fits a plan to what was asked of time: the chores' order, a deadline, pauses and routines."""

from collections.abc import Iterator

from msgspec.structs import replace

from hearth.services.executor import deadlines, pauses, waiting
from hearth.services.executor.clock import forecast
from hearth.services.executor.interleaving import interleaved
from hearth.services.executor.run import Run
from hearth.services.executor.timetable import Timer
from hearth.shared.errors import BadInputError
from hearth.shared.home import dates
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.goals import Goal
from hearth.shared.home.timing import Pause, Timing
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.plans import Plan
from hearth.shared.runtime.bus.messages import Message

USUAL_HOUR = "morning"  # of a routine that names only its days


def instead_of(run: Run, plan: Plan, whole: bool, beliefs: Beliefs) -> list[Message] | None:
    """What to send in place of taking up a plan, if it is not to be taken up as it is."""
    goal, table = run.case.goal, run.timetable
    if run.given_up or goal.looks:
        return None
    if run.clock.processes:
        _take_up_processes(run, beliefs)
    if not (goal.timing or goal.chores or table.asked or table.by is not None or table.to_beat):
        return None
    try:
        return _arranged(run, plan, whole, beliefs)
    except BadInputError as error:
        return list(run.finish("rejected", str(error), learn=False))


def conclude(run: Run, beliefs: Beliefs) -> Iterator[Message]:
    """The goal in hand is seen to hold."""
    if run.given_up:
        yield from run.finish("done")
    elif run.timetable.rest:
        try:
            yield from pauses.pause(run, beliefs)
        except BadInputError as error:
            yield from run.finish("failed", str(error))
    elif late := deadlines.lateness(run):
        yield from run.finish("failed", late)
    else:
        yield from run.finish("done")


def foresee(run: Run, beliefs: Beliefs) -> None:
    """Of a plan that is not to be carried out."""
    if waiting.is_timed(beliefs):
        run.result.seconds = forecast(run.clock, run.plan, beliefs, run.case.goal.literals()).now


def _arranged(run: Run, plan: Plan, whole: bool, beliefs: Beliefs) -> list[Message] | None:
    table = run.timetable
    if table.asked:
        run.case.readings = [_with_fields(run, goal, beliefs) for goal in run.case.readings]
        table.asked = None
    goal = run.case.goal
    timing = goal.timing or Timing()
    if timing != Timing() and not waiting.is_timed(beliefs):
        raise BadInputError("only a task in a scene or the home can be given times")
    stops = sorted(timing.pauses, key=lambda each: each.before)
    if table.is_due:  # words that are read anew may still name the time that has come
        stops = [each for each in stops if each.before or run.case.given or not each.time]
    elif timing.every:
        return list(_set_routine(run, timing, plan, whole, beliefs))
    for each in stops:
        if each.time and dates.moment(each.time, run.real_now()) < run.real_now():
            raise BadInputError(f"{each.time!r} has passed")
    if not stops and _is_reordered(run, plan, whole, beliefs):
        return [run.lap()]
    if timing.by and table.by is None:
        table.by = dates.moment(timing.by, table.began) - table.began
    if refusal := deadlines.refusal(run, plan, whole, beliefs, stops):
        if not run.result.steps:
            return list(run.finish(*refusal, learn=False))
        run.case.readings = [goal]
        return list(run.give_up(*refusal, beliefs))
    _revise(run, replace(goal, timing=None, rules=[*goal.rules, *timing.keep]))
    if timing.keep:
        _keep(run, timing)
    if not stops:
        return None
    if run.result.dry_run:
        run.remark(f"It would pause: {'; '.join(x.time or 'for an appliance' for x in stops)}.")
        return None
    _revise(run, pauses.split(run, run.case.goal, stops))
    table.is_revised = True
    if stops[0].before:
        return [run.lap()]
    run.plan, run.whole = [], True
    return list(pauses.pause(run, beliefs, timing.request))


def _revise(run: Run, goal: Goal) -> None:
    run.case.readings = [goal, *run.case.readings[1:]]


def _with_fields(run: Run, goal: Goal, beliefs: Beliefs) -> Goal:
    """A task's fields add to what its words say of time."""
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


def _is_reordered(run: Run, plan: Plan, whole: bool, beliefs: Beliefs) -> bool:
    """Chores are interleaved once. The order as asked is kept in case that is no better."""
    table, case, goal = run.timetable, run.case, run.case.goal
    if not (goal.chores or table.to_beat):
        return False
    expected = forecast(run.clock, plan.steps, beliefs, goal.literals())
    if table.to_beat:
        to_beat, table.to_beat = table.to_beat, None
        if table.interleaved and whole and expected.now >= to_beat:
            case.readings, table.interleaved = case.readings[1:], False
            return True
        return False
    as_asked = replace(goal, chores=[])
    can_mix = len(goal.chores) > 1 and not case.stage
    mixed = interleaved(goal, run.cast, beliefs, expected.processes) if can_mix else None
    case.readings = [*filter(None, [mixed]), as_asked, *case.readings[1:]]
    table.interleaved, table.to_beat = bool(mixed), expected.now if mixed and whole else None
    table.is_revised |= bool(mixed)
    return bool(mixed)


def _take_up_processes(run: Run, beliefs: Beliefs) -> None:
    """What an earlier task started may have been stopped since, or is now asked to be."""
    stopped = deadlines.ended(run, run.case.goal.stages, beliefs)
    awaited = run.case.goal.timing or run.timetable.asked or run.timetable.rest
    run.clock.processes = [
        each
        for each in run.clock.processes
        if each.is_own
        or not (each.broken_need(beliefs) or (each.appliance in stopped and not awaited))
    ]


def _set_routine(
    run: Run, timing: Timing, plan: Plan, whole: bool, beliefs: Beliefs
) -> Iterator[Message]:
    if not run.case.in_home:
        raise BadInputError("a routine needs the lasting home, and not a scene")
    table, now, period = run.timetable, run.real_now(), dates.span(timing.every)
    hour = next((each.time for each in timing.pauses if each.time and not each.before), "")
    timer = Timer("", "routine", run.case.text or run.result.understood, every=timing.every)
    if period is None:
        timer.hour = dates.in_figures(hour or USUAL_HOUR)
        timer.due = next(dates.turns(timing.every, timer.hour, now))
    elif period < 1:
        raise BadInputError("a routine may come at most once a second")
    else:
        timer.due, timer.is_span = dates.moment(hour, now) if hour else now + period, True
    later = tuple(each for each in timing.pauses if each.before or not each.time)
    goal = replace(run.case.goal, timing=replace(timing, pauses=later, every="", request=""))
    timer.case, timer.undoes = pauses.case_for(run, goal, timing.request), run.timetable.undoes
    if timing.by:
        timer.by, table.began = timing.by, timer.due
        table.by = dates.moment(timing.by, timer.due) - timer.due
        if refusal := deadlines.refusal(run, plan, whole, beliefs, later):
            return run.finish("failed", refusal[1], learn=False)  # another day, it may be quicker
    if run.timetable.can_set_timers:
        pauses.new_timer(run, timer)
        run.remark(f"I will do that {timer.when(now)} (routine {timer.name}).")
    else:
        run.remark(f"It would be done {timer.when(now)}.")
    return run.finish("done", learn=False)


def _keep(run: Run, timing: Timing) -> None:
    now = run.real_now()
    timer = Timer("", "rule", run.case.text or run.result.understood, rules=timing.keep)
    if timing.until:
        timer.due = dates.moment(timing.until, now)
        timer.is_span = dates.span(timing.until) is not None
    if not run.timetable.can_set_timers:
        run.remark("Only the lasting home keeps a rule for later tasks, and not on a dry run.")
    elif all(each.rules != timer.rules for each in run.timetable.timers):
        pauses.new_timer(run, timer)
        run.remark(f"I will keep to that {timer.when(now)} (rule {timer.name}).")
