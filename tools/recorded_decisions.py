"""Reads a task's result and its decisions from the journal, for `hearth why` and `programs`."""

import msgspec

from hearth.services.executor.journal import Journal, Lap
from hearth.shared.errors import BadInputError
from hearth.shared.planning.model.plans import Problem
from hearth.shared.runtime.bus.messages import Result


def recorded(id_or_key: str) -> tuple[Result, list[Lap]]:
    journal = Journal()
    if (key := journal.find(id_or_key)) is None:
        raise BadInputError(f"no task is called {id_or_key!r}")
    with journal.db:
        journal.db.execute("BEGIN")  # one view of a task that may still be running
        run, laps = journal.run(key), journal.laps(key)
        result = run.result if run else journal.result(key)
    assert result is not None
    return (msgspec.structs.replace(result, status="running") if run else result), laps


def problem_of(lap: Lap) -> Problem:
    return msgspec.msgpack.decode(lap.decision.problem, type=Problem)
