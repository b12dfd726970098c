"""Keeps a task's clock: when it must wait for an appliance, and how long each step has taken."""

import time
from collections.abc import Iterator, Sequence

from hearth.services.executor import monitor
from hearth.services.executor.run import Run
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.dates import span_in_words
from hearth.shared.home.processes import Process, awaited_by, seconds_of
from hearth.shared.home.steps import actor_in_words, is_observed
from hearth.shared.home.worlds import Names, world
from hearth.shared.planning.model.plans import Step, as_one
from hearth.shared.runtime.bus.messages import Message, Progress, Span
from hearth.shared.runtime.settings import settings

# --- Starting and stopping the clock


def start_clock(run: Run, processes: list[Process]) -> None:
    """Start at 0. `processes` were left running by earlier tasks, and have real times."""
    clock, now = run.clock, time.time()
    clock.speed, clock.read_at, run.timetable.began = settings().simulator.speed, now, now
    for each in processes:
        each.start, each.due = ((x - now) * (clock.speed or 1) for x in (each.start, each.due))
        each.effects, each.is_own = [], False
    clock.processes = processes


def adopt_world_clock(run: Run, beliefs: Beliefs) -> None:
    """Sets the clock by the first beliefs: real time or not, and which appliances exist."""
    clock, run.real_time = run.clock, beliefs.real_time
    clock.speed = clock.speed or float(beliefs.real_time)
    clock.processes = [
        each
        for each in clock.processes
        if not each.kind or beliefs.still_has(each.appliance, each.kind, each.numbering)
    ]


def left_running(run: Run) -> list[Process]:
    """The processes for the home's next task, with real times."""
    clock, now = run.clock, time.time()
    for each in clock.processes:
        each.start, each.due = (
            now + (x - clock.now) / (clock.speed or 1) for x in (each.start, each.due)
        )
    return clock.processes


# --- Waiting


def needed(run: Run, steps: Sequence[Step], beliefs: Beliefs) -> Span | None:
    """The wait that comes before these steps; or with none, before the goal is said to hold."""
    if run.is_making_safe:
        return None
    if steps and (process := _awaited(run, beliefs)):
        return _wait_for(run, process, "the plan needs what it does")
    if not (running := run.clock.running()):
        return None
    if process := run.clock.blocking_process(steps, beliefs):
        rules = world(beliefs.world)
        held_up = next(step for step in steps if process.is_disturbed_by(step, rules.approaches))
        words = rules.words(held_up.action, Names(beliefs))
        return _wait_for(run, process, f"the next step is to {words}")
    stages = run.case.goal.stages
    if not steps:
        behind = stages if run.whole else []
    else:  # interleaved chores were asked for in no order
        behind = [] if run.timetable.interleaved else stages[: run.case.progress.stage]
    wanted = (each for each in running if any(map(each.is_wanted_by, behind[each.stage :])))
    if process := max(wanted, key=lambda each: each.due, default=None):
        return _wait_for(run, process, "the goal needs what it does")
    return None


def wait(run: Run, span: Span) -> Iterator[Message]:
    """Starts a wait, which ends with a look. In real time, the stage sends the look when due."""
    span.after, run.clock.wait = len(run.result.steps), span
    seconds = span.end - run.clock.now
    is_planned = bool(run.plan) and not run.plan[0].action.things
    run.clock.ends_a_run = not is_planned and any(x.due <= span.end for x in run.clock.running())
    _postpone_deadline(run, seconds)
    yield Progress(task=run.key, turn=run.turn, words=f"{span.words}: {span_in_words(seconds)}")
    look = run.look()
    if not run.clock.speed:
        yield look


def wakes_at(run: Run) -> float | None:
    """When a wait in real time is over."""
    clock = run.clock
    if not (clock.wait and clock.speed) or run.ending:
        return None
    return clock.read_at + clock.real(clock.wait.end - clock.now)


def presume_started(run: Run, x: int, seconds: float, beliefs: Beliefs) -> None:
    """An appliance that somebody else has switched on is taken to have just begun its run."""
    now = run.clock.now
    process = Process(x, "", now, now + seconds, needs=[("state", x, "on")], is_own=False)
    _identify(process, beliefs)
    run.clock.processes.append(process)
    run.remark(f"I didn't see {process.name} start, so I allow it a whole run.")


def reschedule(run: Run, process: Process, due: float) -> None:
    process.due = due
    for span in run.result.timeline:
        if (span.kind, span.actor, span.start) == ("run", process.name, round(process.start, 1)):
            span.end = round(due, 1)


def _awaited(run: Run, beliefs: Beliefs) -> Process | None:
    """The last to end of the processes that must be over before the plan's `wait` step is taken."""
    clock = run.clock
    awaited = awaited_by(
        run.plan, beliefs, run.case.goal.literals(), {}, clock.processes, clock.now
    )
    for process in (each for each in awaited if each not in clock.processes):
        _identify(process, beliefs)
        clock.processes.append(process)
        span = Span("run", process.name, "runs", process.start, process.due, len(run.result.steps))
        _add_to_timeline(run, span)
    unfinished = (each for each in awaited if each.due > clock.now)
    return max(unfinished, key=lambda each: each.due, default=None)


def _wait_for(run: Run, process: Process, need: str) -> Span:
    why = f"it runs for {span_in_words(process.due - process.start)}, and {need}"
    return Span("wait", "", f"wait for {process.name}", run.clock.now, process.due, why=why)


# --- Steps


def begin_step(run: Run, steps: Sequence[Step], beliefs: Beliefs) -> None:
    run.clock.under_way = seconds_of(steps, beliefs)
    _postpone_deadline(run, run.clock.under_way)


def advance(run: Run, taken: Sequence[Step], beliefs: Beliefs) -> str:
    """Move the clock past a step or a wait. Says what has interrupted an appliance, if anything."""
    clock, result, began = run.clock, run.result, run.clock.now
    if not (clock.wait or world(beliefs.world).has_clock):
        return ""
    clock.advance()
    result.seconds = round(clock.now, 1)
    if span := clock.wait:
        span.end, clock.wait = clock.now, None
        _add_to_timeline(run, span)
    interruption = _interruption(run, began, beliefs)
    for step in taken:
        words = world(beliefs.world).words(step.action, run.names)
        who = actor_in_words(step.actor, beliefs)
        end = clock.now - (seconds_of(taken, beliefs) - seconds_of([step], beliefs))
        _add_to_timeline(run, Span("step", who, words, began, end, len(result.steps) - 1))
    if taken:
        clock.processes = [each for each in clock.processes if not each.is_brief]
    if moment := as_one(taken):
        for process in clock.begin(moment, beliefs, run.case.goal.literals()):
            _identify(process, beliefs)
            process.stage = run.case.progress.stage
            states = (("state", process.appliance, state) for state in ("on", "closed"))
            process.needs = [*process.needs, *(x for x in states if is_observed(x, beliefs))]
            span = Span("run", process.name, "runs", clock.now, process.due, len(result.steps))
            _add_to_timeline(run, span)
    return interruption


def _identify(process: Process, beliefs: Beliefs) -> None:
    x = process.appliance
    process.name, process.kind = Names(beliefs)[x], beliefs.things[x].type
    process.numbering = beliefs.numbering


def _interruption(run: Run, last_seen: float, beliefs: Beliefs) -> str:
    """Says which appliance was stopped early, if any, and goes back to the stage that ran it."""
    progress, interruption = run.case.progress, ""
    for process in run.clock.processes.copy():
        if need := process.broken_need(beliefs):
            run.clock.processes.remove(process)
            if process.due > last_seen and process.is_own:
                reschedule(run, process, min(process.due, run.clock.now))
                if run.ending:
                    continue
                progress.notes = [fact for fact in progress.notes if fact not in process.effects]
                chore = run.suspended or progress
                if process.stage < chore.stage:
                    chore.stage, chore.since = process.stage, len(progress.history)
                change = monitor.change_in_words((monitor.NO, *need), run.names, beliefs)
                interruption = f"{process.name} was interrupted: {change}"
    return interruption


def _add_to_timeline(run: Run, span: Span) -> None:
    timeline = run.result.timeline
    span.start, span.end = round(span.start, 1), round(span.end, 1)
    last = timeline[-1] if timeline else None
    if last and span.kind == "wait" and (last.words, last.end) == (span.words, span.start):
        last.end = span.end  # it is one wait, broken only by a look
    else:
        timeline.append(span)


def _postpone_deadline(run: Run, seconds: float) -> None:
    """Extends the default deadline by a wait: it is only meant to catch a task that is stuck."""
    request = run.case.request
    if run.clock.speed and request.deadline and run.timetable.is_patient:
        request.deadline += run.clock.real(seconds) + settings().simulator.tick
