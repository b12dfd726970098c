"""When a task must wait for an appliance, and what each step or wait does to its clock."""

import time
from collections.abc import Iterator, Sequence

from hearth.services.executor import teamwork, wording
from hearth.services.executor.clock import Process, seconds_of
from hearth.services.executor.run import Run
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.dates import span_in_words
from hearth.shared.home.truth import holds
from hearth.shared.home.worlds import Names, world
from hearth.shared.planning.model.plans import Step, as_one
from hearth.shared.runtime.bus.messages import Message, Progress, Span
from hearth.shared.runtime.settings import settings


def is_timed(beliefs: Beliefs) -> bool:
    """The figures in kb/times are of a home."""
    return not (beliefs.pddl or world(beliefs.world).game)


def needed(run: Run, steps: Sequence[Step], beliefs: Beliefs) -> Span | None:
    """The wait that comes before these steps; or with none, before the goal is said to hold."""
    if run.given_up or not (running := run.clock.running()):
        return None
    if process := run.clock.holding_up(steps, beliefs):
        rules = world(beliefs.world)
        held_up = next(step for step in steps if process.is_disturbed_by(step, rules.approaches))
        words = rules.words(held_up.action, Names(beliefs))
        return for_process(run, process, f"the next step is to {words}")
    stages = run.case.goal.stages
    if not steps:
        behind = stages if run.whole else []
    else:  # chores that were interleaved ask for no order
        behind = [] if run.timetable.interleaved else stages[: run.case.stage]
    owed = (each for each in running if any(map(each.is_wanted_by, behind[each.stage :])))
    if process := max(owed, key=lambda each: each.due, default=None):
        return for_process(run, process, "the goal needs what it does")
    return None


def for_process(run: Run, process: Process, need: str) -> Span:
    why = f"it runs for {span_in_words(process.due - process.start)}, and {need}"
    return Span("wait", "", f"wait for {process.name}", run.clock.now, process.due, why=why)


def wait(run: Run, span: Span) -> Iterator[Message]:
    """A wait is a look, which is held back until its time if the clock runs in real time."""
    span.after, run.clock.wait = len(run.result.steps), span
    seconds = span.end - run.clock.now
    _allow(run, seconds)
    yield Progress(task=run.key, turn=run.turn, words=f"{span.words}: {span_in_words(seconds)}")
    look = run.look()
    if not run.clock.speed:
        yield look


def wakes_at(run: Run) -> float | None:
    clock = run.clock
    return clock.read_at + clock.real(clock.wait.end - clock.now) if clock.wait else None


def set_off(run: Run, steps: Sequence[Step], beliefs: Beliefs) -> None:
    if is_timed(beliefs):
        run.clock.under_way = seconds_of(steps)
        _allow(run, run.clock.under_way)


def passed(run: Run, taken: Sequence[Step], beliefs: Beliefs) -> str:
    """Move the clock past a percept. Says what has spoiled a process, if anything has."""
    clock, result, began = run.clock, run.result, run.clock.now
    if not (clock.wait or is_timed(beliefs)):
        return ""
    clock.advance()
    result.seconds = round(clock.now, 1)
    if span := clock.wait:
        span.end, clock.wait = clock.now, None
        _show(run, span)
    spoiled = _spoiled(run, began, beliefs)
    for step in taken:
        words = world(beliefs.world).words(step.action, run.names)
        who = teamwork.name(step.actor, beliefs)
        end = clock.now - (seconds_of(taken) - seconds_of([step]))
        _show(run, Span("step", who, words, began, end, len(result.steps) - 1))
    if moment := as_one(taken):
        for process in clock.begin(moment, beliefs, run.case.goal.literals(), {}):
            x = process.appliance
            process.name, process.stage = Names(beliefs)[x], run.case.stage
            states = (("state", x, state) for state in ("on", "closed"))
            process.needs = [*process.needs, *(fact for fact in states if holds(fact, beliefs))]
            _show(run, Span("run", process.name, "runs", clock.now, process.due, len(result.steps)))
    return spoiled


def presume(run: Run, x: int, seconds: float, beliefs: Beliefs) -> None:
    """An appliance that somebody else has switched on is taken to have just begun."""
    name, now = Names(beliefs)[x], run.clock.now
    process = Process(x, name, now, now + seconds, needs=[("state", x, "on")], is_own=False)
    run.clock.processes.append(process)
    run.remark(f"I didn't see {name} start, so I allow it a whole run.")


def _spoiled(run: Run, last_seen: float, beliefs: Beliefs) -> str:
    """A process that may have been stopped early has no effect, so its stage is met again."""
    case, spoiled = run.case, ""
    for process in run.clock.processes.copy():
        if need := process.broken_need(beliefs):
            run.clock.processes.remove(process)
            if process.due > last_seen and process.is_own and not run.given_up:
                reschedule(run, process, min(process.due, run.clock.now))
                case.notes = [fact for fact in case.notes if fact not in process.effects]
                if process.stage < case.stage:
                    case.stage, case.since = process.stage, len(case.history)
                change = wording.change(("no", *need), run.names, beliefs)
                spoiled = f"{process.name} was interrupted: {change}"
    return spoiled


def reschedule(run: Run, process: Process, due: float) -> None:
    process.due = due
    for span in run.result.timeline:
        if (span.kind, span.actor, span.start) == ("run", process.name, round(process.start, 1)):
            span.end = round(due, 1)


def _show(run: Run, span: Span) -> None:
    timeline = run.result.timeline
    span.start, span.end = round(span.start, 1), round(span.end, 1)
    last = timeline[-1] if timeline else None
    if last and span.kind == "wait" and (last.words, last.end) == (span.words, span.start):
        last.end = span.end  # it was broken only by a look
    else:
        timeline.append(span)


def _allow(run: Run, seconds: float) -> None:
    """The default deadline is for a task that is stuck, and not for one that takes its time."""
    if run.clock.speed and run.deadline and run.timetable.is_patient:
        run.deadline += run.clock.real(seconds) + settings().simulator.tick
        run.case.deadline = run.deadline


def start(run: Run, processes: list[Process]) -> None:
    """Set a clock going. The times of processes that an earlier task began are real ones."""
    clock, now = run.clock, time.time()
    clock.speed, clock.read_at, run.timetable.began = settings().simulator.speed, now, now
    for each in processes:
        each.start, each.due = ((x - now) * (clock.speed or 1) for x in (each.start, each.due))
        each.effects, each.is_own = [], False
    clock.processes = processes


def left_behind(run: Run) -> list[Process]:
    """The processes that the home's next task takes up, with real times."""
    clock, now = run.clock, time.time()
    for each in clock.processes:
        each.start, each.due = (
            now + (x - clock.now) / (clock.speed or 1) for x in (each.start, each.due)
        )
    return clock.processes
