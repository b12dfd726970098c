"""Lists and cancels the home's timers in the journal, whether or not the agent is running."""

from contextlib import closing

from hearth.services.executor.journal import Journal
from hearth.services.executor.run import Timer
from hearth.services.executor.timers import Timers
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.processes import Process
from hearth.shared.home.time_constraints import Listed
from hearth.shared.runtime.bus.messages import Result

LATEST = 5


def standing() -> list[Listed]:
    """The timers, routines and kept rules, the next to be due first."""
    journal = Journal()
    with closing(journal.db):
        return Timers(journal).listed()


def running() -> list[Process]:
    """The appliances that tasks have left running, each with the real time at which it is due."""
    journal = Journal()
    with closing(journal.db):
        return Timers(journal).processes()


def latest() -> list[tuple[float, Result]]:
    """The results of their last few turns, each with its time."""
    journal = Journal()
    with closing(journal.db):
        return journal.latest_of_timers(LATEST)


def follow_the_home(beliefs: Beliefs) -> list[Result]:
    """End the timers whose things this home lacks. Each result says why."""
    journal = Journal()
    with closing(journal.db), journal.db:
        return Timers(journal).follow_the_home(beliefs)


def cancel(name: str) -> list[Timer]:
    """Cancel a timer by its own name, or by the id or key of the task that set it."""
    journal = Journal()
    with closing(journal.db), journal.db:
        timers = Timers(journal)
        return timers.cancel(name) or timers.cancel(journal.find(name) or name)
