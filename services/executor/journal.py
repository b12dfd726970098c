"""The executor's store: each accepted task's request, its `Run`, its decisions and its result."""

import time
from collections.abc import Iterator

import msgspec
import zstandard
from msgspec import Struct

from hearth.services.executor.previews import Preview
from hearth.services.executor.run import Run
from hearth.services.executor.task_queue import Ticket
from hearth.services.executor.upgrades import rules_as_formulas, split_cases
from hearth.shared.runtime.bus.messages import Decision, Result, Task
from hearth.shared.runtime.store import Upgrade, connect

TIMERS = "timers"  # the client of the tasks that timers begin
TIME_TABLES = """
CREATE TABLE timers (name TEXT PRIMARY KEY, origin TEXT, due REAL, body BLOB);
CREATE TABLE home (processes BLOB, booted REAL, battery REAL);
INSERT INTO home VALUES (NULL, NULL, NULL)
"""
PREVIEWS = "CREATE TABLE previews (key TEXT PRIMARY KEY, body BLOB, is_open INTEGER)"
SCHEMA = f"""
CREATE TABLE tasks (
    number INTEGER PRIMARY KEY, key TEXT UNIQUE, id TEXT, at REAL, in_home INTEGER, result BLOB,
    follows TEXT DEFAULT '', client TEXT DEFAULT '', is_aside INTEGER DEFAULT 0);
CREATE INDEX tasks_by_id ON tasks (id);
CREATE TABLE requests (key TEXT PRIMARY KEY, body BLOB);
CREATE TABLE runs (key TEXT PRIMARY KEY, body BLOB);
CREATE TABLE laps (task INTEGER, turn INTEGER, body BLOB, PRIMARY KEY (task, turn));
{PREVIEWS};
{TIME_TABLES}
"""
UPGRADES: list[Upgrade] = [
    """
    ALTER TABLE tasks ADD follows TEXT DEFAULT '';
    ALTER TABLE tasks ADD client TEXT DEFAULT ''
    """,
    TIME_TABLES,
    rules_as_formulas,
    split_cases,
    f"ALTER TABLE tasks ADD is_aside INTEGER DEFAULT 0; {PREVIEWS}",
]
EXPLAINED_TASKS = 5_000  # how many of the latest tasks keep their decisions, for `hearth why`
PREVIEWS_KEPT = 200
LAP_FORMAT = 3  # a lap holds the planner's own records, so no other release can read it

_encode = msgspec.msgpack.encode
_run = msgspec.msgpack.Decoder(Run).decode


class Lap(Struct):
    """One decision of a task, kept so that its reasons can be given."""

    decision: Decision  # without its beliefs
    done: int  # steps taken before it
    cause: str
    refused: int | None = None  # the step of the plan before it that the world refused
    format: int = 1


class _LapFormat(Struct):
    format: int = 1


def ticket_of(run: Run, client: str, after: str = "") -> Ticket:
    if run.stops:  # "stop" isn't queued for the home; it only waits for that chore
        return Ticket(run.key, client, False, run.stops, run.deadline)
    return Ticket(run.key, client, run.case.request.in_home, after, run.deadline)


class Journal:
    """Changes are made inside `with journal.db:`."""

    def __init__(self) -> None:
        self.db = connect("journal", 6, SCHEMA, UPGRADES)

    def enter(self, task: Task, run: Run) -> None:
        self.db.execute(
            "INSERT INTO tasks VALUES (NULL, ?, ?, ?, ?, NULL, ?, ?, 0)",
            (run.key, str(task.id), time.time(), run.case.request.in_home, task.after, task.client),
        )
        self.db.execute("INSERT INTO requests VALUES (?, ?)", (task.task, _encode(task)))
        self.save(run)

    def record(self, result: Result, client: str) -> None:
        """Add the result of a timer's turn that was never run."""
        row = result.task, str(result.id), time.time(), _encode(result), client
        self.db.execute("INSERT INTO tasks VALUES (NULL, ?, ?, ?, 1, ?, '', ?, 0)", row)

    def request(self, key: str) -> Task:
        return msgspec.msgpack.decode(
            self._one("SELECT body FROM requests WHERE key = ?", key), type=Task
        )

    def run(self, key: str) -> Run | None:
        body = self._one("SELECT body FROM runs WHERE key = ?", key)
        return _run(body) if body else None

    def save(self, run: Run) -> None:
        self.db.execute("REPLACE INTO runs VALUES (?, ?)", (run.key, _encode(run)))

    def conclude(self, result: Result) -> None:
        self.db.execute("UPDATE tasks SET result = ? WHERE key = ?", (_encode(result), result.task))
        self.db.execute("DELETE FROM requests WHERE key = ?", (result.task,))
        self.db.execute("DELETE FROM runs WHERE key = ?", (result.task,))
        newest = "(SELECT max(number) FROM tasks)"
        self.db.execute(f"DELETE FROM laps WHERE task <= {newest} - ?", (EXPLAINED_TASKS,))

    def conclude_unstarted(self, results: list[Result]) -> None:
        """End many tasks at once. Their requests are slow to delete, so `sweep` does that later."""
        rows = [(_encode(result), result.task) for result in results]
        self.db.executemany("UPDATE tasks SET result = ? WHERE key = ?", rows)
        self.db.executemany("DELETE FROM runs WHERE key = ?", [row[1:] for row in rows])

    def sweep(self) -> bool:
        """Delete a few requests of tasks that have ended, and say whether there were any."""
        left = "SELECT key FROM requests WHERE key NOT IN (SELECT key FROM runs) LIMIT 50"
        with self.db:
            return bool(self.db.execute(f"DELETE FROM requests WHERE key IN ({left})").rowcount)

    def result(self, key: str) -> Result | None:
        body = self._one("SELECT result FROM tasks WHERE key = ?", key)
        return msgspec.msgpack.decode(body, type=Result) if body else None

    def in_home(self, key: str) -> bool | None:
        """Whether a task acts in the home, if there is such a task."""
        row = self.db.execute("SELECT in_home FROM tasks WHERE key = ?", (key,)).fetchone()
        return bool(row[0]) if row else None

    def latest_in_home(self) -> Result | None:
        """The last task of the home's conversation, of which timers' tasks are no part."""
        query = (
            "SELECT key FROM tasks WHERE in_home AND result NOT NULL AND client != ?"
            " AND NOT is_aside ORDER BY number DESC LIMIT 1"
        )
        row = self.db.execute(query, (TIMERS,)).fetchone()
        return self.result(row[0]) if row else None

    def set_aside(self, key: str) -> None:
        """Leave a task out of the home's conversation."""
        self.db.execute("UPDATE tasks SET is_aside = 1 WHERE key = ?", (key,))

    def add_preview(self, key: str, preview: Preview) -> None:
        """Store a dry run's preview. Those of its later plans are ignored."""
        self.db.execute("INSERT OR IGNORE INTO previews VALUES (?, ?, 1)", (key, _encode(preview)))
        newest = "(SELECT max(rowid) FROM previews)"
        self.db.execute(f"DELETE FROM previews WHERE rowid <= {newest} - ?", (PREVIEWS_KEPT,))

    def preview(self, key: str) -> Preview | None:
        body = self._one("SELECT body FROM previews WHERE key = ?", key)
        return msgspec.msgpack.decode(body, type=Preview) if body else None

    def open_previews(self) -> set[str]:
        """The keys of those that have been neither approved nor dropped."""
        query = "SELECT key FROM previews JOIN tasks USING (key) WHERE is_open AND result NOT NULL"
        return {key for (key,) in self.db.execute(query)}

    def close_preview(self, key: str) -> None:
        self.db.execute("UPDATE previews SET is_open = 0 WHERE key = ?", (key,))

    def battery(self) -> float | None:
        """The robot's charge, as the home's tasks have left it."""
        level: float | None = self.db.execute("SELECT battery FROM home").fetchone()[0]
        return level

    def keep_battery(self, level: float) -> None:
        self.db.execute("UPDATE home SET battery = ?", (level,))

    def latest_of_timers(self, most: int) -> list[tuple[float, Result]]:
        """The results of timers' turns, the newest first, each with its time."""
        query = "SELECT at, result FROM tasks WHERE client = ? AND result NOT NULL"
        rows = self.db.execute(f"{query} ORDER BY number DESC LIMIT ?", (TIMERS, most))
        return [(at, msgspec.msgpack.decode(body, type=Result)) for at, body in rows]

    def unfinished(self) -> Iterator[tuple[Run, Ticket]]:
        """The tasks that have no result yet, the oldest first."""
        for body, client, after in self.db.execute(
            "SELECT body, client, follows FROM runs JOIN tasks USING (key) ORDER BY number"
        ):
            run = _run(body)
            yield run, ticket_of(run, client, after)

    def add_lap(self, lap: Lap) -> None:
        lap.format = LAP_FORMAT
        self.db.execute(
            "REPLACE INTO laps SELECT number, ?, ? FROM tasks WHERE key = ?",
            (lap.decision.turn, zstandard.compress(_encode(lap), 1), lap.decision.task),
        )

    def laps(self, key: str) -> list[Lap]:
        query = "SELECT body FROM laps JOIN tasks ON task = number WHERE key = ? ORDER BY turn"
        rows = (body for (body,) in self.db.execute(query, (key,)))
        bodies = (zstandard.decompress(x) for x in rows if x.startswith(zstandard.FRAME_HEADER))
        decode = msgspec.msgpack.decode
        readable = (x for x in bodies if decode(x, type=_LapFormat).format == LAP_FORMAT)
        return [decode(body, type=Lap) for body in readable]

    def find(self, id_or_key: str) -> str | None:
        """The key of the latest task that goes by this name."""
        query = "SELECT key FROM tasks WHERE key = ?1 OR id = ?1 ORDER BY number DESC"
        row = self.db.execute(query, (id_or_key,)).fetchone()
        return str(row[0]) if row else None

    def _one(self, query: str, key: str) -> bytes:
        row = self.db.execute(query, (key,)).fetchone()
        return bytes(row[0] or b"") if row else b""
