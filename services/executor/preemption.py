"""Interrupts a chore to turn off what a timer is due to turn off, and then resumes the chore.

The home does one task at a time, so a timer's task waits for the chore under way. But a tap that is
on "for five minutes" can't wait for the oven, so the chore itself turns it off on time.
"""

from msgspec.structs import replace

from hearth.services.executor import ending
from hearth.services.executor.run import Run
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.goals import Goal
from hearth.shared.runtime.bus.messages import Message


def begin(run: Run, beliefs: Beliefs) -> Message:
    case, due, run.overdue = run.case, run.overdue, []
    here = [each for each in due if beliefs.still_has(each.thing, each.kind, each.numbering)]
    noted = [fact for fact in case.progress.notes if ending.is_habit_note(fact)]
    run.suspended = replace(case.progress, notes=noted, history=[], attempts=[])
    goal = Goal([ending.safe_literals(here)], rules=case.goal.rules, overrides_rules=True)
    ending.drop_habit_notes(run)
    case.take_up([goal], {})
    return run.lap("a timer is due")


def end(run: Run) -> Message:
    """Resumes the chore. If the thing is still on, the timer's own task will retry and report."""
    suspended, run.suspended, progress = run.suspended, None, run.case.progress
    assert suspended
    run.case.take_up(suspended.goals, suspended.bindings)
    progress.stage, progress.since = suspended.stage, suspended.since
    progress.notes += suspended.notes
    return run.lap()
