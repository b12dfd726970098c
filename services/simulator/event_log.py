"""The simulator's store: the lasting home, and each task's events, which replay to its world."""

import time

import msgspec

from hearth.services.simulator.stable_ids import Numbering
from hearth.services.simulator.upgrades import add_people
from hearth.shared.runtime import store
from hearth.shared.runtime.bus.messages import Act, Disturb, Disturbed, Open

Event = Open | Act | Disturb
KINDS: dict[str, type[Event]] = {"Open": Open, "Act": Act, "Disturb": Disturb}
HOME = ""  # stands for the next task in the home, for disturbances that wait for it
KEPT_DAYS = 30
KEPT_BYTES = 128 * 2**20  # of the logs of tasks that are over, whose worlds others may take up
SCHEMA = """
CREATE TABLE events (id INTEGER PRIMARY KEY, task TEXT, at REAL, kind TEXT, body BLOB);
CREATE INDEX events_by_task ON events (task);
CREATE TABLE closed (task TEXT PRIMARY KEY, at REAL);
CREATE TABLE answers (key TEXT PRIMARY KEY, at REAL, body BLOB);
CREATE TABLE home (
    scene BLOB, tenant TEXT, loaded BLOB, numbering TEXT, highest INTEGER, world TEXT, changed REAL
);
INSERT INTO home VALUES (NULL, NULL, NULL, 'first', 0, 'home', 0)
"""
UPGRADES: list[store.Upgrade] = [
    "ALTER TABLE home ADD loaded BLOB",
    "ALTER TABLE home ADD numbering TEXT DEFAULT 'first'; ALTER TABLE home ADD highest DEFAULT 0",
    add_people,
]


class EventLog:
    """Call its methods inside `with log.db:`, which commits them."""

    def __init__(self) -> None:
        self.db = store.connect("simulator", 4, SCHEMA, UPGRADES)

    def append(self, event: Event, at: float) -> None:
        row = event.task, at, type(event).__name__, msgspec.msgpack.encode(event)
        self.db.execute("INSERT INTO events VALUES (NULL, ?, ?, ?, ?)", row)

    def events(self, task: str) -> list[tuple[Event, float]]:
        query = "SELECT kind, body, at FROM events WHERE task = ? ORDER BY id"
        return [
            (msgspec.msgpack.decode(body, type=KINDS[kind]), at)
            for kind, body, at in self.db.execute(query, (task,))
        ]

    def close(self, task: str) -> None:
        self.db.execute("INSERT OR IGNORE INTO closed VALUES (?, ?)", (task, time.time()))

    def forget(self, task: str) -> None:
        self.db.execute("DELETE FROM events WHERE task = ?", (task,))

    def trim(self) -> None:
        """Drop the oldest logs of tasks that are over."""
        self.db.execute(
            "DELETE FROM events WHERE task IN (SELECT task FROM ("
            " SELECT task, sum(sum(length(body))) OVER (ORDER BY max(id) DESC) AS newer"
            " FROM events JOIN closed USING (task) GROUP BY task) WHERE newer > ?)",
            (KEPT_BYTES,),
        )

    def is_closed(self, task: str) -> bool:
        return bool(self.db.execute("SELECT 1 FROM closed WHERE task = ?", (task,)).fetchone())

    def earlier_answer(self, key: str) -> Disturbed | None:
        row = self.db.execute("SELECT body FROM answers WHERE key = ?", (key,)).fetchone()
        return msgspec.msgpack.decode(row[0], type=Disturbed) if row else None

    def note_answer(self, key: str, answer: Disturbed) -> None:
        row = key, time.time(), msgspec.msgpack.encode(answer)
        self.db.execute("INSERT INTO answers VALUES (?, ?, ?)", row)

    def home(self) -> bytes | None:
        """The home as its last task left it, if any has been there."""
        scene: bytes | None = self.db.execute("SELECT scene FROM home").fetchone()[0]
        return scene

    def world(self) -> str:
        """The name of the world that the home runs in."""
        return str(self.db.execute("SELECT world FROM home").fetchone()[0])

    def idle_seconds(self) -> float:
        """For how long the home has been as it is."""
        return time.time() - float(self.db.execute("SELECT changed FROM home").fetchone()[0])

    def occupant(self) -> str | None:
        """The task that is acting in the home."""
        task: str | None = self.db.execute("SELECT tenant FROM home").fetchone()[0]
        return task

    def enter_home(self, task: str) -> None:
        self.db.execute("UPDATE home SET tenant = ?", (task,))
        self.hand_over(HOME, task)

    def hand_over(self, name: str, task: str) -> None:
        """Give a task the disturbances that have waited under another name."""
        self.db.execute(
            "UPDATE events SET task = ?1 WHERE task = ?2"
            " AND NOT EXISTS (SELECT 1 FROM events WHERE task = ?2 AND kind = 'Open')",
            (task, name),
        )

    def leave_home(self) -> None:
        self.db.execute("UPDATE home SET tenant = NULL")

    def keep_home(self, scene: bytes) -> None:
        query = "UPDATE home SET scene = ?1, changed = ?2 WHERE scene IS NOT ?1"
        self.db.execute(query, (scene, time.time()))

    def reset_home(self) -> None:
        self.db.execute("UPDATE home SET scene = loaded, changed = ?", (time.time(),))
        self.forget(HOME)

    def loaded(self) -> bytes | None:
        """The home as it was loaded, unless it is the built-in apartment."""
        scene: bytes | None = self.db.execute("SELECT loaded FROM home").fetchone()[0]
        return scene

    def numbering(self) -> Numbering:
        return Numbering(*self.db.execute("SELECT numbering, highest FROM home").fetchone())

    def load_home(self, scene: bytes | None, numbering: Numbering, world: str) -> None:
        """Replace the home. No scene means the built-in apartment."""
        self.db.execute(
            "UPDATE home SET loaded = ?, numbering = ?, highest = ?, world = ?",
            (scene, *numbering, world),
        )
        self.reset_home()

    def sweep(self) -> None:
        """Drop everything older than KEPT_DAYS, except the events of the task in the home."""
        cutoff = (time.time() - KEPT_DAYS * 86_400,)
        self.db.execute(
            "DELETE FROM events WHERE task IN (SELECT task FROM events"
            " WHERE task IS NOT (SELECT tenant FROM home) GROUP BY task HAVING max(at) < ?)",
            cutoff,
        )
        self.db.execute("DELETE FROM closed WHERE at < ?", cutoff)
        self.db.execute("DELETE FROM answers WHERE at < ?", cutoff)
