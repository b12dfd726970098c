"""The home's timers, read and cancelled in the journal, whether or not the agent is running."""

from contextlib import closing

from hearth.services.executor.journal import Journal
from hearth.services.executor.timers import Timers
from hearth.services.executor.timetable import Timer
from hearth.shared.home.timing import Listed
from hearth.shared.runtime.bus.messages import Result

LATEST = 5


def standing() -> list[Listed]:
    """The next to be due first."""
    journal = Journal()
    with closing(journal.db):
        return Timers(journal).listed()


def latest() -> list[tuple[float, Result]]:
    journal = Journal()
    with closing(journal.db):
        return journal.latest_of_timers(LATEST)


def cancel(name: str) -> list[Timer]:
    """By a timer's own name, or by the id or key of the task that set it."""
    journal = Journal()
    with closing(journal.db), journal.db:
        timers = Timers(journal)
        return timers.cancel(name) or timers.cancel(journal.find(name) or name)
