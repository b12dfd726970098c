"""Whether a goal can be reached by the time that was asked, and if not, by when."""

import math
from collections.abc import Collection

from hearth.services.executor.clock import forecast
from hearth.services.executor.run import Run
from hearth.shared.home import dates
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.goals import Literal
from hearth.shared.home.times import OTHER, times
from hearth.shared.home.timing import Pause
from hearth.shared.home.truth import resolve
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.plans import Plan
from hearth.shared.runtime.bus.messages import Status


def refusal(
    run: Run, plan: Plan, whole: bool, beliefs: Beliefs, pauses: Collection[Pause]
) -> tuple[Status, str] | None:
    """Only pauses and appliances prove anything, for there may be a quicker plan."""
    table, clock, goal = run.timetable, run.clock, run.case.goal
    if table.by is None:
        return None
    timed = {x for p in pauses if p.time for x in ended(run, goal.stages[p.before :][:1], beliefs)}
    after = forecast(clock, plan.steps, beliefs, goal.literals(), timed)
    paused = table.began + clock.now
    for pause in pauses:
        paused = max(paused, dates.moment(pause.time, paused)) if pause.time else paused
    paused -= table.began + clock.now
    awaited = {x for pause in pauses for x in resolve(pause.appliances, beliefs, run.cast)}
    runs_on = max((p.due - after.now for p in after.running() if p.appliance in awaited), default=0)
    end = after.now + paused + runs_on
    if end <= table.by:
        return None
    now, least = table.began + clock.now, 0.0 if pauses else _least(run, plan, beliefs)
    is_proved = clock.now + max(paused, least) > table.by and not run.result.steps
    earliest = math.ceil((table.began + end) / 60) * 60
    reason = (
        f"it can't be done {_by(table.began + table.by, now)}: it takes"
        f" {'' if whole else 'at least '}{dates.span_in_words(end - clock.now)},"
        f" so the earliest is {dates.moment_in_words(earliest, now).removeprefix('at ')}"
    )
    return "impossible" if is_proved else "failed", reason


def lateness(run: Run) -> str:
    table = run.timetable
    if table.by is None or run.clock.now <= table.by:
        return ""
    late = dates.span_in_words(run.clock.now - table.by)
    return f"it was to be done {_by(table.began + table.by, table.began)}, and was {late} late"


def ended(run: Run, stages: list[list[Literal]], beliefs: Beliefs) -> set[int]:
    """The appliances that some stages ask outright to stop."""
    states = (each for stage in stages for each in stage if each.name == "state")
    stopping = {False: ("off", "plugged_out"), True: ("on", "plugged_in")}
    stops = (each for each in states if each.words[0] in stopping[each.negated])
    return {x for each in stops for x in resolve(each.subject, beliefs, run.cast)}


def _least(run: Run, plan: Plan, beliefs: Beliefs) -> float:
    """If the goal needs an effect that nothing has yet, some appliance must run."""
    had = {fact[2] for fact in (*run.case.notes, *plan.given) if fact[0] == "state"}
    owed = set(world(beliefs.world).notes) - had
    wanted = (
        each for each in run.case.goal.literals() if each.name == "state" and not each.negated
    )
    if not any(each.words[0] in owed for each in wanted):
        return 0.0
    figures = times()
    if beliefs.visible is not None:
        return min(each.seconds for each in figures.appliances.values())
    cycles = (figures.cycle(kind) for kind in {thing.type for thing in beliefs.things.values()})
    return min(each.seconds for each in (*cycles, figures.appliances[OTHER]) if each)


def _by(at: float, now: float) -> str:
    return f"by {dates.moment_in_words(at, now).removeprefix('at ').removeprefix('on ')}"
