"""The store of episodes, and of the states that they passed through.

States are divided into partitions, each with an index of its own. The column is called `shelf`.
"""

import shutil
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from hearth.shared.home.experience import Moment
from hearth.shared.runtime.bus.messages import Episode
from hearth.shared.runtime.folders import home
from hearth.shared.runtime.store import connect

# A state that comes again is indexed once: many copies of one point would trap HNSW's search.
SCHEMA = """
CREATE TABLE episodes (
    number INTEGER PRIMARY KEY AUTOINCREMENT, task TEXT UNIQUE, world TEXT, reward REAL, body BLOB);
CREATE INDEX episodes_by_world ON episodes (world);
CREATE TABLE states (
    id INTEGER PRIMARY KEY AUTOINCREMENT, shelf TEXT, features TEXT, UNIQUE (shelf, features));
CREATE INDEX states_by_shelf ON states (shelf, id);
CREATE TABLE moments (state INTEGER, episode INTEGER, body BLOB);
CREATE INDEX moments_by_state ON moments (state, episode);
CREATE INDEX moments_by_episode ON moments (episode);
CREATE TABLE clearings (at TEXT DEFAULT CURRENT_TIMESTAMP)
"""
# Format 1 partitioned searches by task type, so the states are rebuilt from the episodes.
UPGRADES = [
    "DELETE FROM states; DELETE FROM moments; CREATE INDEX moments_by_episode ON moments (episode)"
]
_moment = msgspec.msgpack.Decoder(Moment).decode
_episode = msgspec.msgpack.Decoder(Episode).decode


class Past(NamedTuple):
    episode: str
    reward: float
    age: int  # in episodes
    moment: Moment


def refusals_partition(world: str) -> str:
    return f"{world}, refusals"


def partition_of(world: str, task_type: str, sought: str) -> str:
    """The index that a state belongs in. All searches share one, as any task can use them."""
    return world if sought else f"{world} {task_type}"


class Episodes:
    def __init__(self) -> None:
        self._db = connect("memory", 2, SCHEMA, UPGRADES)
        with self._db as db:
            db.execute("BEGIN IMMEDIATE")
            if not db.execute("SELECT 1 FROM moments").fetchone():
                for number, body in db.execute("SELECT number, body FROM episodes").fetchall():
                    self._add_states(number, _episode(body))

    def add(self, episode: Episode) -> bool:
        """Store an episode. False if it was there already."""
        body = msgspec.msgpack.encode(replace(episode, survey=None, attempts=[]))
        with self._db as db:
            row = (episode.task, episode.world, episode.reward, body)
            added = db.execute("INSERT OR IGNORE INTO episodes VALUES (NULL, ?, ?, ?, ?)", row)
            if added.rowcount and added.lastrowid:
                self._add_states(added.lastrowid, episode)
        return bool(added.rowcount)

    def in_state(self, state: int, most: int) -> list[Past]:
        """What happened in a state, the latest first."""
        rows = self._db.execute(
            """SELECT task, reward, (SELECT max(number) FROM episodes) - number, moments.body
            FROM moments JOIN episodes ON number = episode
            WHERE state = ? ORDER BY episode DESC LIMIT ?""",
            (state, most),
        )
        return [Past(task, reward, age, _moment(body)) for task, reward, age, body in rows]

    def partitions(self) -> list[str]:
        return [partition for (partition,) in self._db.execute("SELECT DISTINCT shelf FROM states")]

    def states(self, partition: str, after: int) -> dict[int, list[str]]:
        query = "SELECT id, features FROM states WHERE shelf = ? AND id > ? ORDER BY id"
        return {
            x: features.split("\n") for x, features in self._db.execute(query, (partition, after))
        }

    def first_states(self, partition: str, count: int) -> list[int]:
        query = "SELECT id FROM states WHERE shelf = ? ORDER BY id LIMIT ?"
        return [state for (state,) in self._db.execute(query, (partition, count))]

    def features(self, state: int) -> list[str]:
        query = "SELECT features FROM states WHERE id = ?"
        return str(self._db.execute(query, (state,)).fetchone()[0]).split("\n")

    def clearings(self) -> int:
        """How often the store has been cleared, which tells a replica to drop its indexes."""
        return int(self._db.execute("SELECT count(*) FROM clearings").fetchone()[0])

    def has_at_least(self, count: int, world: str) -> bool:
        query = "SELECT 1 FROM episodes WHERE world = ? LIMIT 1 OFFSET ?"
        return self._db.execute(query, (world, count - 1)).fetchone() is not None

    def __iter__(self) -> Iterator[Episode]:
        for (body,) in self._db.execute("SELECT body FROM episodes ORDER BY number"):
            yield _episode(body)

    def rewrite(self, episode: Episode) -> None:
        """Replace a stored episode, as when a part of it is to be forgotten."""
        with self._db as db:
            query = "UPDATE episodes SET body = ? WHERE task = ? RETURNING number"
            for (number,) in db.execute(query, (msgspec.msgpack.encode(episode), episode.task)):
                db.execute("DELETE FROM moments WHERE episode = ?", (number,))
                self._add_states(number, episode)

    def clear(self) -> None:
        with self._db as db:
            for table in ("episodes", "states", "moments"):
                db.execute(f"DELETE FROM {table}")
            db.execute("INSERT INTO clearings DEFAULT VALUES")
        shutil.rmtree(home() / "index", ignore_errors=True)

    def _add_states(self, number: int, episode: Episode) -> None:
        for moment in episode.moments:
            self._put(partition_of(episode.world, episode.task_type, moment.sought), number, moment)
            if moment.refused:
                self._put(refusals_partition(episode.world), number, moment)

    def _put(self, partition: str, number: int, moment: Moment) -> None:
        state = (partition, "\n".join(moment.features))
        self._db.execute("INSERT OR IGNORE INTO states VALUES (NULL, ?, ?)", state)
        self._db.execute(
            "INSERT INTO moments SELECT id, ?, ? FROM states WHERE shelf = ? AND features = ?",
            (number, msgspec.msgpack.encode(moment), *state),
        )
