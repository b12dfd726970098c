"""A goal is carried out as far as its next pause. The rest waits, or is left to a timer."""

from collections.abc import Iterator

from msgspec.structs import replace

from hearth.services.executor import deadlines, waiting
from hearth.services.executor.run import Run
from hearth.services.executor.timetable import Timer, timer_name
from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.home import dates
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.goals import Goal, Literal
from hearth.shared.home.times import times
from hearth.shared.home.timing import Pause, Timing
from hearth.shared.home.truth import resolve, witnesses
from hearth.shared.home.worlds import Names, goal_in_words
from hearth.shared.runtime.bus.messages import Case, Message, Span
from hearth.shared.text import listed


def split(run: Run, goal: Goal, pauses: list[Pause]) -> Goal:
    """Gives the goal up to its first pause, and keeps the rest."""
    at = pauses[0].before
    banned = [each for each in goal.literals() if each.name == "did" and each.negated]

    def part(first: int, last: int) -> Goal:
        stages = [stage.copy() for stage in goal.stages[first:last]] or [[]]
        stages[0] += (each for each in banned if each not in stages[0])
        chores = [(a - first, b - first) for a, b in goal.chores if first <= a and b <= last]
        return replace(goal, stages=stages, chores=chores)

    later = tuple(replace(each, before=each.before - at) for each in pauses)
    run.timetable.rest = replace(part(at, len(goal.stages)), timing=Timing(later))
    return part(0, at)


def pause(run: Run, beliefs: Beliefs, request: str = "") -> Iterator[Message]:
    """The goal in hand is reached. `request` is words to read anew in place of the rest."""
    table, clock, case = run.timetable, run.clock, run.case
    assert table.rest and table.rest.timing
    first, *later = table.rest.timing.pauses
    rest = replace(table.rest, timing=Timing(tuple(later)) if later else None)
    undoes = table.undoes and not later
    if undoes:
        rest = replace(rest, stages=[list(_narrowed(run, rest.stages[0], beliefs))])
    if table.until is None:
        table.until = _end_of(run, first, rest, beliefs)
    awaited = resolve(first.appliances, beliefs, run.cast)
    if awaited and not first.time:  # one may have been stopped meanwhile
        table.until = max([0, *(p.due for p in clock.processes if p.appliance in awaited)])
    if run.result.steps:
        case.cast |= {name: xs for name, xs in run.cast.items() if xs and _names(case.goal, name)}
    if table.until <= clock.now:
        table.rest, table.until, table.is_due = None, None, False
        case.readings, case.stage, case.since, case.width = [rest], 0, len(case.history), 0
        for process in clock.processes:
            process.stage = 0
        yield run.lap()
    elif table.can_set_timers and (first.time or clock.speed):
        yield from _leave_to_timer(run, first, rest, request, beliefs)
    else:
        names = listed([Names(beliefs)[x] for x in awaited])
        words = f"wait for {names}" if names else "wait"
        why = f"the task asks for {f'a pause ({first.time})' if first.time else 'that first'}"
        yield from waiting.wait(run, Span("wait", "", words, clock.now, table.until, why=why))


def new_timer(run: Run, timer: Timer) -> None:
    if len(run.case.timers) + len(run.timetable.timers) >= limits.TIMERS:
        raise BadInputError(f"a home may have at most {limits.TIMERS} timers, routines and rules")
    timer.name, timer.observe = (
        timer_name(run.key, len(run.timetable.timers)),
        run.timetable.observe,
    )
    run.timetable.timers.append(timer)


def case_for(run: Run, goal: Goal, request: str) -> Case:
    """That a timer's task begins with. The rules that stand then are not those of today."""
    case = run.case
    if request:
        return Case(request, frozen=case.frozen, agents=case.agents, may=case.may)
    goal = replace(goal, answer="")
    later = Case(case.text, given=goal, frozen=case.frozen, agents=case.agents)
    return replace(later, cast=case.cast, notes=case.notes) if run.result.steps else later


def _end_of(run: Run, pause: Pause, rest: Goal, beliefs: Beliefs) -> float:
    clock, end = run.clock, run.clock.now
    if pause.time:
        now = run.real_now()
        end += dates.moment(pause.time, now) - now
        stopped = deadlines.ended(run, rest.stages[:1], beliefs)
        for process in clock.running():  # the time that was named replaces the usual one
            if process.appliance in stopped:
                waiting.reschedule(run, process, end)
    awaited = resolve(pause.appliances, beliefs, run.cast)
    if pause.appliances and not awaited:
        raise BadInputError(
            f"no {listed([*map(str, pause.appliances)], 'or')} is known to wait for"
        )
    for x in awaited:
        if not (cycle := times().cycle(beliefs.things[x].type)):
            raise BadInputError(f"it is not known how long {Names(beliefs)[x]} runs")
        if "on" not in beliefs.things[x].states:
            run.remark(f"There was no need to wait for {Names(beliefs)[x]}, which was off.")
        elif all(process.appliance != x for process in clock.processes):
            waiting.presume(run, x, cycle.seconds, beliefs)
    return max([end, *(each.due for each in clock.processes if each.appliance in awaited)])


def _leave_to_timer(
    run: Run, pause: Pause, rest: Goal, request: str, beliefs: Beliefs
) -> Iterator[Message]:
    table, now = run.timetable, run.real_now()
    assert table.until is not None
    seconds = table.until - run.clock.now
    due = dates.moment(pause.time, now) if pause.time else now + run.clock.real(seconds)
    said = run.case.text or run.result.understood
    said = f"{said} (the rest)" if run.case.stage or run.result.steps else said
    only_undoes = table.undoes and not rest.timing
    words = f"see that {goal_in_words(rest, beliefs)}" if only_undoes else said
    timer = Timer("", "timer", words, due, not pause.time or dates.span(pause.time) is not None)
    timer.case, timer.undoes = case_for(run, rest, request), table.undoes
    timer.appliances = [] if pause.time else resolve(pause.appliances, beliefs, run.cast)
    if table.by is not None:
        timer.by = dates.stamp(table.began + table.by)
    new_timer(run, timer)
    what = "the rest" if run.result.steps else "that"
    run.remark(f"I will do {what} {dates.moment_in_words(due, now)} (timer {timer.name}).")
    table.rest = None
    yield from run.finish("done", learn=bool(run.result.steps))


def _names(goal: Goal, role: str) -> bool:
    return any(role in each.subject + each.object for each in goal.literals())


def _narrowed(run: Run, undoing: list[Literal], beliefs: Beliefs) -> Iterator[Literal]:
    """Of all the things of a class, only those that this task has put in the state."""
    handled = {x for action in run.case.history for x in action.things}
    for each in undoing:
        subjects = resolve(each.subject, beliefs, run.cast)
        true = witnesses(each, subjects, (), beliefs, ()) if each.negated else subjects
        own = [x for x in true if x in handled] or true[:1]
        yield from (replace(each, subject=(x,)) for x in own)
