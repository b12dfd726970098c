"""What a task leaves for later: the rest of its goal after a pause, a routine, or a kept rule.

A goal is carried out as far as its next pause. The task then waits, or in the lasting home it
leaves the rest to a timer. timers.py runs those.
"""

import zlib
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from hearth.services.executor import ending, waiting
from hearth.services.executor.run import Run, Timer
from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.home import dates
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.case import Case, Progress, Request
from hearth.shared.home.conditions import ground, resolve, states_asked, witnesses
from hearth.shared.home.goals import REQUEST, Goal, Literal
from hearth.shared.home.states import states
from hearth.shared.home.time_constraints import Pause, Timing
from hearth.shared.home.times import times
from hearth.shared.home.worlds import Names, goal_in_words
from hearth.shared.planning.model.formulas import signed_atoms
from hearth.shared.runtime.bus.messages import Message, Span
from hearth.shared.text import listed

USUAL_HOUR = "morning"  # of a routine that names only its days

# --- Pauses


def split_goal(run: Run, pauses: list[Pause]) -> None:
    """Cut the current goal at its first pause, and keep the rest in the timetable."""
    goal, at = run.case.goal, pauses[0].before
    prohibitions = [each for each in goal.literals() if each.forbids]

    def part(first: int, last: int) -> Goal:
        stages = [stage.copy() for stage in goal.stages[first:last]] or [[]]
        stages[0] += (each for each in prohibitions if each not in stages[0])
        chores = [(a - first, b - first) for a, b in goal.chores if first <= a and b <= last]
        return replace(goal, stages=stages, chores=chores)

    later = tuple(replace(each, before=each.before - at) for each in pauses)
    run.timetable.rest = replace(part(at, len(goal.stages)), timing=Timing(later))
    run.timetable.is_revised = True
    run.revise(part(0, at))


def pause_or_fail(run: Run, beliefs: Beliefs) -> Iterator[Message]:
    try:
        yield from pause(run, beliefs)
    except BadInputError as error:
        yield from ending.finish(run, "failed", str(error))


def pause(run: Run, beliefs: Beliefs, request: str = "") -> Iterator[Message]:
    """Waits or sets a timer, once the goal is reached up to a pause.

    `request` is words to interpret after the pause, in place of the rest of the goal.
    """
    table, clock, case = run.timetable, run.clock, run.case
    assert table.rest and table.rest.timing
    first, *later = table.rest.timing.pauses
    rest = replace(table.rest, timing=Timing(tuple(later)) if later else None)
    if table.undoes and not later:
        rest = replace(rest, stages=[list(_only_own_things(run, rest.stages[0], beliefs))])
    rest = replace(rest, overrides_rules=_only_makes_safe(run, rest, beliefs))
    if table.until is None:
        table.until = _end_of(run, first, rest, beliefs)
    awaited = resolve(first.appliances, beliefs, run.bindings)
    if awaited and not first.time:  # one may have been stopped meanwhile
        table.until = max([0, *(p.due for p in clock.processes if p.appliance in awaited)])
    if run.result.steps:
        named = {c for each in case.goal.literals() for c in each.subject + each.object}
        used = {name: xs for name, xs in run.bindings.items() if xs and name in named}
        case.progress.bindings |= used
    if table.until <= clock.now:
        table.rest, table.until, table.is_due = None, None, False
        case.take_up([rest], case.progress.bindings)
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


def stopped_by(run: Run, literals: Iterable[Literal], beliefs: Beliefs) -> set[int]:
    """The appliances that these literals ask to be switched off or unplugged."""
    asked = states_asked(literals, beliefs, run.bindings)
    return {x for x, state in asked if state in states().power.values()}


def _end_of(run: Run, pause: Pause, rest: Goal, beliefs: Beliefs) -> float:
    """When a pause that begins now is over, on the task's clock."""
    clock, end = run.clock, run.clock.now
    if pause.time:
        now = run.real_now()
        end += dates.moment(pause.time, now) - now
        stopped = stopped_by(run, rest.stages[0], beliefs)
        for process in clock.running():  # the time that was named replaces the usual one
            if process.appliance in stopped:
                waiting.reschedule(run, process, end)
    awaited = resolve(pause.appliances, beliefs, run.bindings)
    if pause.appliances and not awaited:
        wanted = listed([*map(str, pause.appliances)], "or")
        raise BadInputError(f"no {wanted} is known to wait for")
    for x in awaited:
        if not (cycle := times().cycle(beliefs.things[x].type)):
            raise BadInputError(f"it is not known how long {Names(beliefs)[x]} runs")
        if "on" not in beliefs.things[x].states:
            run.remark(f"There was no need to wait for {Names(beliefs)[x]}, which was off.")
        elif all(process.appliance != x for process in clock.processes):
            waiting.presume_started(run, x, cycle.seconds, beliefs)
    return max([end, *(each.due for each in clock.processes if each.appliance in awaited)])


def _only_own_things(run: Run, undoing: list[Literal], beliefs: Beliefs) -> Iterator[Literal]:
    """Narrow each literal from a whole class to the things that this task put in the state."""
    handled = {x for action in run.case.progress.history for x in action.things}
    for each in undoing:
        found = ground(each, beliefs, run.bindings)
        in_state = witnesses(found, beliefs) if each.negated else found.subjects
        own = [x for x in in_state if x in handled] or in_state[:1]
        yield from (replace(each, subject=(x,)) for x in own)


def _only_makes_safe(run: Run, rest: Goal, beliefs: Beliefs) -> bool:
    """Whether the rest only turns off or shuts what was asked to be on or open until then.

    Those things count as the task's changes, even if it found them so.
    """
    before = states_asked(run.case.goal.stages[-1], beliefs, run.bindings)
    after = states_asked(rest.literals(), beliefs, run.bindings)
    ended = [
        (x, state)
        for x, state in sorted(before)
        if state in beliefs.things[x].states
        and (entry := states().undo_of(beliefs.things[x].type, state))
        and (x, entry.safe) in after
    ]
    ending.record_changes(run, ended, beliefs)
    safe = {(x, states().opposite(state)) for x, state in ended}
    wanted = [each for each in rest.literals() if not each.forbids]
    return bool(wanted) and all(safe & states_asked([x], beliefs, run.bindings) for x in wanted)


# --- Timers


def _leave_to_timer(
    run: Run, pause: Pause, rest: Goal, request: str, beliefs: Beliefs
) -> Iterator[Message]:
    table, now = run.timetable, run.real_now()
    assert table.until is not None
    seconds = table.until - run.clock.now
    due = dates.moment(pause.time, now) if pause.time else now + run.clock.real(seconds)
    words = _words(run)
    if table.undoes and not rest.timing:
        words = f"see that {goal_in_words(rest, beliefs)}"
    elif run.case.progress.stage or run.result.steps:
        words = f"{words} (the rest)"
    is_span = not pause.time or dates.span(pause.time) is not None
    timer = Timer("", "timer", words, due, is_span, _case_for_later(run, rest, request))
    timer.undoes, timer.changes = table.undoes, run.changes.copy()
    asked = states_asked(rest.stages[0], beliefs, run.bindings)
    timer.to_undo = [x for x in run.changes if (x.thing, states().opposite(x.state)) in asked]
    timer.appliances = [] if pause.time else resolve(pause.appliances, beliefs, run.bindings)
    if table.by is not None:
        timer.by = dates.stamp(table.began + table.by)
    set_timer(run, timer, beliefs)
    what = "the rest" if run.result.steps else "that"
    run.remark(f"I will do {what} {dates.moment_in_words(due, now)} (timer {timer.name}).")
    table.rest = None
    yield from ending.succeed(run, beliefs, learn=bool(run.result.steps))


def routine(run: Run, timing: Timing) -> tuple[Timer, tuple[Pause, ...]]:
    """The timer that repeats the goal in hand, and the pauses within each of its turns."""
    if not run.case.request.in_home:
        raise BadInputError("a routine needs the lasting home, and not a scene")
    now, period = run.real_now(), dates.span(timing.every)
    hour = next((each.time for each in timing.pauses if each.time and not each.before), "")
    timer = Timer("", "routine", _words(run), every=timing.every, by=timing.by)
    if period is None:
        timer.hour = dates.in_figures(hour or USUAL_HOUR)
        timer.due = next(dates.turns(timing.every, timer.hour, now))
    elif period < 1:
        raise BadInputError("a routine may come at most once a second")
    else:
        timer.due, timer.is_span = dates.moment(hour, now) if hour else now + period, True
    later = tuple(each for each in timing.pauses if each.before or not each.time)
    goal = replace(run.case.goal, timing=replace(timing, pauses=later, every="", request=""))
    timer.case, timer.undoes = _case_for_later(run, goal, timing.request), run.timetable.undoes
    return timer, later


def keep_rules(run: Run, timing: Timing, beliefs: Beliefs) -> None:
    """Have the rules of "keep the fridge shut" bind the home's later tasks."""
    now = run.real_now()
    timer = Timer("", "rule", _words(run), rules=timing.keep)
    if timing.until:
        timer.due = dates.moment(timing.until, now)
        timer.is_span = dates.span(timing.until) is not None
    if not run.timetable.can_set_timers:
        run.remark("Only the lasting home keeps a rule for later tasks, and not on a dry run.")
    elif all(each.rules != timer.rules for each in run.timetable.timers):
        set_timer(run, timer, beliefs)
        run.remark(f"I will keep to that {timer.when(now)} (rule {timer.name}).")


def set_timer(run: Run, timer: Timer, beliefs: Beliefs) -> None:
    """Name a timer, and have it set when the task ends done."""
    table = run.timetable
    if len(run.case.request.timers) + len(table.timers) >= limits.TIMERS:
        raise BadInputError(f"a home may have at most {limits.TIMERS} timers, routines and rules")
    timer.name = f"{zlib.crc32(f'{run.key}/{len(table.timers)}'.encode()):08x}"
    timer.observe = table.observe
    identify_things(timer, beliefs)
    table.timers.append(timer)


def identify_things(timer: Timer, beliefs: Beliefs) -> None:
    """Record the class of each id that a timer names, so that it never passes to another thing."""
    named: list[int | str] = [*timer.appliances]
    named += (x for rule in timer.rules for atom, _ in signed_atoms(rule.condition) for x in atom)
    if timer.case and (goal := timer.case.request.given):
        progress = timer.case.progress
        own = (each for each in goal.rules if each.rule.file == REQUEST)
        named += (x for each in goal.literals() for x in each.subject + each.object)
        named += (x for rule in own for atom, _ in signed_atoms(rule.condition) for x in atom)
        named += (x for role in goal.roles.values() for x in role.kinds + role.place)
        named += (x for each in (goal.timing or Timing()).pauses for x in each.appliances)
        named += (x for things in progress.bindings.values() for x in things)
        named += (fact[1] for fact in progress.notes if fact[0] == "state")
    classes = beliefs.unseen | {x: thing.type for x, thing in beliefs.things.items()}
    timer.things = {x: classes[x] for x in named if isinstance(x, int) and x in classes}
    timer.numbering = beliefs.numbering


def _words(run: Run) -> str:
    return run.case.request.text or run.result.understood


def _case_for_later(run: Run, goal: Goal, words: str) -> Case:
    """What a timer's task starts with: words to read anew, or else the goal."""
    now, progress = run.case.request, run.case.progress
    later = Case(Request(words or now.text, frozen=now.frozen, agents=now.agents, may=now.may))
    later.request.speaker = now.speaker
    if words:
        return later
    later.request.given = replace(goal, answer="")
    if run.result.steps:
        later.progress = Progress(bindings=progress.bindings, notes=progress.notes)
    return later
