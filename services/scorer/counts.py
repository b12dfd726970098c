"""The scorer's store: trials of looks and actions go in, and their counts by context come out."""

from collections.abc import Sequence
from functools import lru_cache

from hearth.shared.home.experience import Trial
from hearth.shared.home.networks.derived import Count, Level, network
from hearth.shared.runtime.bus.messages import Lesson
from hearth.shared.runtime.store import connect

SCHEMA = """
CREATE TABLE counts (context TEXT PRIMARY KEY, successes REAL, trials REAL) WITHOUT ROWID;
CREATE TABLE lessons (task TEXT PRIMARY KEY) WITHOUT ROWID
"""


Context = dict[str, tuple[str, ...]]  # the value of each variable that is known


def context_of(trial: Trial, task_type: str) -> Context:
    """The variables that the networks' levels may name."""
    verb, *kinds = trial.action
    context: Context = {"": ("",), "verb": (verb,), "kinds": tuple(kinds)}
    context |= {"task_type": (task_type,), "region": (str(trial.region),)}
    if verb == "look":
        context |= {"thing": tuple(kinds[:1]), "place": tuple(kinds[1:])}
    if trial.phase:
        context["phase"] = (trial.phase,)
    if target := trial.target:
        context["target"] = target.kind, target.room, str(target.ordinal)
    return context


@lru_cache(maxsize=1024)
def _keys(world: str, task_type: str, trial: Trial) -> list[tuple[Level, str]]:
    """The levels whose variables are all known, each with the key of its count."""
    context, is_look = context_of(trial, task_type), trial.action[0] == "look"
    levels = network("search").levels["holds"] if is_look else network("risk").levels["allowed"]
    return [
        (level, "|".join([world, *[part for name in level.context for part in context[name]]]))
        for level in levels
        if all(map(context.__contains__, level.context))
    ]


class Counts:
    def __init__(self) -> None:
        self._db = connect("scorer", 1, SCHEMA)

    def __getitem__(self, key: str) -> Count:
        query = "SELECT successes, trials FROM counts WHERE context = ?"
        return Count(*self._db.execute(query, (key,)).fetchone() or ())

    def in_context(self, world: str, task_type: str, trial: Trial) -> list[tuple[Level, Count]]:
        """The counts of trials like this one, at each level from the broadest."""
        return [(level, self[key]) for level, key in _keys(world, task_type, trial)]

    def learn(self, lesson: Lesson) -> None:
        rows = [
            (key, trial.success, trial.share)
            for trial in lesson.trials
            for _, key in _keys(lesson.world, lesson.task_type, trial)
        ]
        with self._db as db:
            if db.execute("INSERT OR IGNORE INTO lessons VALUES (?)", (lesson.task,)).rowcount:
                db.executemany(
                    """INSERT INTO counts VALUES (?1, ?2, ?3) ON CONFLICT DO
                    UPDATE SET successes = successes + ?2, trials = trials + ?3""",
                    rows,
                )

    def forget(self, world: str, action: Sequence[str]) -> None:
        """Drop the counts of actions that begin with these words, from broader counts too."""
        start = "|".join((world, *action, ""))
        delete = "DELETE FROM counts WHERE instr(context || '|', ?) = 1"
        with self._db as db:
            if action[0] == "look":
                db.execute(
                    """UPDATE counts SET successes = counts.successes - own.successes,
                    trials = max(counts.trials - own.trials, 0) FROM counts AS own
                    WHERE instr(own.context, ?1) = 1
                    AND counts.context = ?2 || substr(own.context, length(?1) + 1)""",
                    (start, f"{world}|look||"),
                )
            else:
                db.execute(delete, (f"{world}|{action[0]}||{action[-1]}|",))
            db.execute(delete, (start,))

    def clear(self) -> None:
        with self._db as db:
            db.execute("DELETE FROM counts")
            db.execute("DELETE FROM lessons")
