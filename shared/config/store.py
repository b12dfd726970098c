"""SQLite files in the agent's home, each with a format version."""

import sqlite3

from hearth.shared.config.folders import make_home
from hearth.shared.errors import SetupError


def connect(name: str, version: int, schema: str) -> sqlite3.Connection:
    """Open `<name>.sqlite`, running `schema` if the file is new. `with db:` is a transaction.

    A commit survives any crash of a process. To survive a power cut too, the caller sets
    `PRAGMA synchronous = FULL`.
    """
    path = make_home() / f"{name}.sqlite"
    try:
        db = sqlite3.connect(path, timeout=30)
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
        if _version(db) == 0:
            _create(db, version, schema)
    except sqlite3.Error as error:
        raise SetupError(f"{path} can't be opened: {error}") from error
    if (found := _version(db)) != version:
        db.close()
        remedy = "upgrade Hearth" if found > version else "move the file away to start afresh"
        raise SetupError(f"{path} has format {found}, and this Hearth reads {version}: {remedy}")
    return db


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _create(db: sqlite3.Connection, version: int, schema: str) -> None:
    try:
        db.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {version}; COMMIT")
    except sqlite3.OperationalError:
        db.rollback()
        if _version(db) == 0:  # or else another replica has just made it
            raise
