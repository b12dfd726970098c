"""Episodes in SQLite, and an HNSW index of their states that is rebuilt from them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import faiss
import msgspec
import numpy as np

from hearth.services.memory.embedding import SIZE, embed
from hearth.shared.bus.messages import Episode
from hearth.shared.config.store import connect
from hearth.shared.model.plans import Moment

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
CREATE TABLE clearings (at TEXT DEFAULT CURRENT_TIMESTAMP)
"""
LINKS = 16
_moment = msgspec.msgpack.Decoder(Moment).decode


class Neighbour(NamedTuple):
    episode: str
    similarity: float
    reward: float
    age: int  # in episodes
    moment: Moment


@dataclass
class _Shelf:
    """The states of one world and task type, so that filtering costs a search nothing."""

    index: Any = field(
        default_factory=lambda: faiss.IndexHNSWFlat(SIZE, LINKS, faiss.METRIC_INNER_PRODUCT)
    )
    states: list[int] = field(default_factory=list)


def _shelf_name(world: str, task_type: str) -> str:
    return f"{world} {task_type}"


class Episodes:
    def __init__(self) -> None:
        self._db = connect("memory", 1, SCHEMA)
        self._shelves: dict[str, _Shelf] = {}
        self._clearings = 0

    def add(self, episode: Episode) -> bool:
        """False if it was there already."""
        shelf = _shelf_name(episode.world, episode.task_type)
        with self._db as db:
            row = (episode.task, episode.world, episode.reward, msgspec.msgpack.encode(episode))
            added = db.execute("INSERT OR IGNORE INTO episodes VALUES (NULL, ?, ?, ?, ?)", row)
            for moment in episode.moments if added.rowcount else ():
                state = (shelf, "\n".join(moment.features))
                db.execute("INSERT OR IGNORE INTO states VALUES (NULL, ?, ?)", state)
                db.execute(
                    """INSERT INTO moments SELECT id, ?, ? FROM states
                    WHERE shelf = ? AND features = ?""",
                    (added.lastrowid, msgspec.msgpack.encode(moment), *state),
                )
        return bool(added.rowcount)

    def index(self, episode: Episode) -> None:
        self._shelf(_shelf_name(episode.world, episode.task_type))

    def nearest(self, world: str, task_type: str, features: list[str], k: int) -> list[Neighbour]:
        shelf = self._shelf(_shelf_name(world, task_type))
        if not shelf.states:
            return []
        similarities, rows = shelf.index.search(embed(features)[np.newaxis], k)
        found: list[Neighbour] = []
        for similarity, row in zip(similarities[0], rows[0], strict=True):
            if row >= 0 and len(found) < k:
                moments = self._db.execute(
                    """SELECT task, reward, (SELECT max(number) FROM episodes) - number,
                    moments.body FROM moments JOIN episodes ON number = episode
                    WHERE state = ? ORDER BY episode DESC LIMIT ?""",
                    (shelf.states[row], k - len(found)),
                )
                found += (
                    Neighbour(t, float(similarity), r, a, _moment(m)) for t, r, a, m in moments
                )
        return found

    def has_at_least(self, count: int, world: str) -> bool:
        query = "SELECT 1 FROM episodes WHERE world = ? LIMIT 1 OFFSET ?"
        return self._db.execute(query, (world, count - 1)).fetchone() is not None

    def __iter__(self) -> Iterator[Episode]:
        for (body,) in self._db.execute("SELECT body FROM episodes ORDER BY number"):
            yield msgspec.msgpack.decode(body, type=Episode)

    def clear(self) -> None:
        with self._db as db:
            for table in ("episodes", "states", "moments"):
                db.execute(f"DELETE FROM {table}")
            db.execute("INSERT INTO clearings DEFAULT VALUES")

    def _shelf(self, name: str) -> _Shelf:
        """Brought up to date with what any replica, or the command line, has done."""
        (clearings,) = self._db.execute("SELECT count(*) FROM clearings").fetchone()
        if clearings != self._clearings:
            self._shelves, self._clearings = {}, clearings
        shelf = self._shelves.get(name) or self._shelves.setdefault(name, _Shelf())
        query = "SELECT id, features FROM states WHERE shelf = ? AND id > ? ORDER BY id"
        if new := self._db.execute(
            query, (name, shelf.states[-1] if shelf.states else 0)
        ).fetchall():
            shelf.index.add(np.stack([embed(features.split("\n")) for _, features in new]))
            shelf.states += (state for state, _ in new)
        return shelf
