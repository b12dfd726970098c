"""SQLite files in the agent's home, each with a format version."""

import fcntl
import sqlite3
from collections.abc import Sequence

from hearth.shared.config.folders import make_home
from hearth.shared.errors import SetupError


def connect(
    name: str, version: int, schema: str, upgrades: Sequence[str] = ()
) -> sqlite3.Connection:
    """Open `<name>.sqlite`, running `schema` if the file is new. `with db:` is a transaction.

    `upgrades` are the scripts that take a file from format 1 to 2, from 2 to 3, and so on.
    A commit survives any crash of a process. To survive a power cut too, the caller sets
    `PRAGMA synchronous = FULL`.
    """
    path = make_home() / f"{name}.sqlite"
    try:
        # One opener at a time, for SQLite's switch to WAL doesn't wait for a lock.
        with (path.parent / "stores.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            db = sqlite3.connect(path, timeout=30)
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = NORMAL")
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


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _change(db: sqlite3.Connection, script: str, version: int) -> None:
    with db:
        db.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {version}")
