"""SQLite files in the agent's home, each with a format version."""

import fcntl
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path

from hearth.shared.errors import SetupError
from hearth.shared.runtime.folders import home, make_home

COPIED = ("told",)  # into an unsaved store: what binds a task, and not what it has learned

_unsaved = ContextVar("unsaved", default=False)


@contextmanager
def unsaved() -> Iterator[None]:
    """Within this, and on this thread, each store is a new one in memory, or else a copy."""
    token = _unsaved.set(True)
    try:
        yield
    finally:
        _unsaved.reset(token)


def connect(
    name: str, version: int, schema: str, upgrades: Sequence[str] = ()
) -> sqlite3.Connection:
    """Open `<name>.sqlite`, running `schema` if the file is new. `with db:` is a transaction.

    `upgrades` are the scripts that take a file from format 1 to 2, from 2 to 3, and so on.
    A commit survives any crash of a process. To survive a power cut too, the caller sets
    `PRAGMA synchronous = FULL`.
    """
    path = home() / f"{name}.sqlite"
    try:
        with _in_memory(path) if _unsaved.get() else _on_disk(path) as db:
            if _version(db) == 0:
                _change(db, schema, version)
            while (found := _version(db)) <= len(upgrades):
                _change(db, upgrades[found - 1], found + 1)
    except (sqlite3.Error, OSError) as error:
        raise SetupError(f"{path} can't be opened: {error}") from error
    if found != version:
        db.close()
        remedy = "upgrade Hearth" if found > version else "move the file away to start afresh"
        raise SetupError(f"{path} has format {found}, and this Hearth reads {version}: {remedy}")
    return db


def kept_open(name: str, version: int, schema: str) -> sqlite3.Connection:
    """The same, for a store that each task uses: this thread's one connection to it."""
    if _unsaved.get():
        return connect(name, version, schema)
    return _kept_open(home(), threading.get_ident(), name, version, schema)


@lru_cache(maxsize=8)
def _kept_open(
    _home: Path, _thread: int, name: str, version: int, schema: str
) -> sqlite3.Connection:
    return connect(name, version, schema)


@contextmanager
def _on_disk(path: Path) -> Iterator[sqlite3.Connection]:
    """One opener at a time, for SQLite's switch to WAL doesn't wait for a lock."""
    with (make_home() / "stores.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        db = sqlite3.connect(path, timeout=30)
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
        yield db


@contextmanager
def _in_memory(path: Path) -> Iterator[sqlite3.Connection]:
    db = sqlite3.connect(":memory:")
    if path.stem in COPIED and path.exists():
        with closing(sqlite3.connect(path, timeout=30)) as saved:
            saved.backup(db)
    yield db


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _change(db: sqlite3.Connection, script: str, version: int) -> None:
    with db:
        db.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {version}")
