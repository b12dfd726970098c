"""How often each action has advanced a task, in contexts from the most exact to the least."""

from collections.abc import Sequence
from typing import NamedTuple

from hearth.shared.home.experience import Spot, Trial
from hearth.shared.runtime.bus.messages import Lesson
from hearth.shared.runtime.store import connect

SCHEMA = """
CREATE TABLE counts (context TEXT PRIMARY KEY, successes REAL, trials REAL) WITHOUT ROWID;
CREATE TABLE lessons (task TEXT PRIMARY KEY) WITHOUT ROWID
"""


class Count(NamedTuple):
    successes: float = 0.0
    trials: float = 0.0  # a look in one of many like places is only part of a trial of that kind


def contexts(world: str, task_type: str, trial: Trial) -> list[str]:
    """Everything; without the region; and the action alone."""
    action = "|".join((world, *trial.action))
    task = f"{task_type}|{trial.phase}"
    return [f"{action}|{task}|{trial.region}", f"{action}|{task}", action]


def anything(world: str, place: str) -> str:
    """The context of a look in this kind of place, whatever was sought."""
    return f"{world}|look||{place}"


def one_thing(world: str, verb: str, spot: Spot) -> str:
    """The context of an action that ends on this very thing: one door, and not all doors."""
    return f"{world}|{verb}||{spot.kind}|{spot.room}|{spot.ordinal}"


class Counts:
    def __init__(self) -> None:
        self._db = connect("scorer", 1, SCHEMA)

    def __getitem__(self, context: str) -> Count:
        query = "SELECT successes, trials FROM counts WHERE context = ?"
        return Count(*self._db.execute(query, (context,)).fetchone() or ())

    def learn(self, lesson: Lesson) -> None:
        rows: list[tuple[str, bool, float]] = []
        for trial in lesson.trials:
            keys = contexts(lesson.world, lesson.task_type, trial)
            keys = keys if trial.phase else keys[-1:]
            if trial.action[0] == "look":
                keys.append(anything(lesson.world, trial.action[-1]))
            if trial.spot:
                keys.append(one_thing(lesson.world, trial.action[0], trial.spot))
            rows += ((key, trial.success, trial.share) for key in keys)
        with self._db as db:
            if db.execute("INSERT OR IGNORE INTO lessons VALUES (?)", (lesson.task,)).rowcount:
                db.executemany(
                    """INSERT INTO counts VALUES (?1, ?2, ?3) ON CONFLICT DO
                    UPDATE SET successes = successes + ?2, trials = trials + ?3""",
                    rows,
                )

    def forget(self, world: str, action: Sequence[str]) -> None:
        """Every count of the actions that begin so, and what they added to shared contexts."""
        start = "|".join((world, *action, ""))
        delete = "DELETE FROM counts WHERE instr(context || '|', ?) = 1"
        with self._db as db:
            if action[0] == "look":
                db.execute(
                    """UPDATE counts SET successes = counts.successes - own.successes,
                    trials = max(counts.trials - own.trials, 0) FROM counts AS own
                    WHERE instr(own.context, ?1) = 1
                    AND counts.context = ?2 || substr(own.context, length(?1) + 1)""",
                    (start, anything(world, "")),
                )
            else:
                db.execute(delete, (f"{world}|{action[0]}||{action[-1]}|",))
            db.execute(delete, (start,))

    def clear(self) -> None:
        with self._db as db:
            db.execute("DELETE FROM counts")
            db.execute("DELETE FROM lessons")
