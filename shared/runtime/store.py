"""The SQLite files in the agent's home: a store's name and schema in, a checked connection out.

A store is private to its user and has a format version. It is made whole or not at all, so a file
that is empty or lacks a table has been damaged, and opening it is an error that names it.
"""

import fcntl
import json
import os
import re
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal

from hearth.shared.errors import SetupError
from hearth.shared.runtime import folders

# Each store, and the one stage that opens it.
OWNERS = {
    "conversations": "interpreter",
    "journal": "executor",
    "memory": "memory",
    "recording": "bus",
    "rules": "memory",
    "scorer": "scorer",
    "simulator": "simulator",
    "told": "interpreter",
    "whereabouts": "memory",
    "world": "simulator",
}
OTHER_FILES = ("agent.log", "stores.lock", "index/*.faiss", "homes/[0-9]*-*-*.json")
COPIED = ("told",)  # into an unsaved store, because what was told binds a rehearsal too
LEAST_SQLITE = (3, 35)  # for RETURNING, and ON CONFLICT without a target
LARGEST_CHECKED = 8 * 2**20  # bytes; damage in a larger store is reported when it is read
REDO_LOG = "unfinished-change.json"
LOCK_SECONDS = 30

Upgrade = str | Callable[[sqlite3.Connection], None]


class Connection(sqlite3.Connection):
    """Names its file when SQLite finds it damaged."""

    path: Path

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        try:
            return super().execute(sql, parameters)
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorname", "") in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
                raise _damaged(self.path, str(error)) from error
            raise


class _Uncommitted(Connection):
    """A connection inside `together`, which alone may commit or close it."""

    def __exit__(self, *_: object) -> Literal[False]:
        return False

    def close(self) -> None:
        pass


@dataclass
class PendingWrites:
    """What `together` is to write."""

    files: dict[Path, str] = field(default_factory=dict)
    stores: dict[str, Connection] = field(default_factory=dict)
    statements: dict[str, list[str]] = field(default_factory=dict)


_unsaved = ContextVar("unsaved", default=False)
_change = ContextVar[PendingWrites | None]("change", default=None)


def connect(
    name: str, version: int, schema: str, upgrades: Sequence[Upgrade] = ()
) -> sqlite3.Connection:
    """Open `<name>.sqlite`, running `schema` if there is none. `with db:` is a transaction.

    `upgrades` are the scripts or functions that take a file from format 1 to 2, 2 to 3, and so on.
    A commit survives the crash of any process. One made in `durable` survives a power cut too.
    """
    if sqlite3.sqlite_version_info < LEAST_SQLITE:
        raise SetupError(
            f"Hearth needs SQLite {'.'.join(map(str, LEAST_SQLITE))} or later, and this Python "
            f"has {sqlite3.sqlite_version}: use a newer Python, or upgrade the system's SQLite"
        )
    change, path = _change.get(), _path(name)
    if change and name in change.stores:
        return change.stores[name]
    try:
        if _unsaved.get():
            db = _in_memory(path, version, schema)
            _upgrade(db, version, schema, upgrades)
            return db
        finish_change()
        with _locked():  # SQLite's switch to WAL doesn't wait for other openers
            _make_private(path.parent)
            if not exists(name):
                _create(path, version, schema)
            db = _open(path, _Uncommitted if change else Connection)
            _upgrade(db, version, schema, upgrades)
    except (sqlite3.Error, OSError) as error:
        raise SetupError(f"{path} can't be opened: {error}") from error
    if change:
        change.stores[name] = db
        db.execute("PRAGMA synchronous = FULL")
        db.set_trace_callback(change.statements.setdefault(name, []).append)
    return db


def kept_open(
    name: str, version: int, schema: str, upgrades: tuple[Upgrade, ...] = ()
) -> sqlite3.Connection:
    """Like `connect`, for a store that every task uses: this thread's one connection to it."""
    if _unsaved.get():
        return connect(name, version, schema, upgrades)
    return _kept_open(folders.home(), threading.get_ident(), name, version, schema, upgrades)


def exists(name: str) -> bool:
    """Whether there is a store of this name, or a part of one."""
    wal = Path(f"{_path(name)}-wal")
    return _path(name).exists() or (wal.exists() and wal.stat().st_size > 0)


@contextmanager
def durable(db: sqlite3.Connection) -> Iterator[None]:
    """A transaction that is on the disk itself when it ends, with all that came before it."""
    db.execute("PRAGMA synchronous = FULL")
    try:
        with db:
            db.execute("BEGIN IMMEDIATE")
            yield
    finally:
        db.execute("PRAGMA synchronous = NORMAL")


@contextmanager
def unsaved() -> Iterator[None]:
    """Within this, on this thread, stores are in memory: empty, or copies if they are in COPIED."""
    token = _unsaved.set(True)
    try:
        yield
    finally:
        _unsaved.reset(token)


@contextmanager
def together() -> Iterator[PendingWrites]:
    """One transaction over every store that is opened within it, and over the change's `files`.

    SQLite can't commit to several WAL files at once, so the statements go to a redo log first.
    If this process is killed after that, the next one to open a store runs them again. They must
    therefore be safe to run twice.
    """
    change, log = PendingWrites(), folders.make_home() / REDO_LOG
    token = _change.set(change)
    try:
        yield change
        writes = {
            name: [each for each in statements if re.match(r"\s*(INS|UPD|DEL|REP)", each)]
            for name, statements in change.statements.items()
        }
        files = {str(path): text for path, text in change.files.items()}
        for path in change.files:  # a folder that can't be written must stop it before the log
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not os.access(path.parent, os.W_OK):
                raise SetupError(f"{path} can't be written")
        with _locked():
            folders.write(log, json.dumps({"files": files, "statements": writes}).encode())
            for path, text in change.files.items():
                folders.write(path, text.encode())
            for db in reversed(change.stores.values()):  # the first one's lock is held longest
                db.commit()
            _discard(log)
    finally:
        _change.reset(token)
        for db in change.stores.values():
            Connection.close(db)


def finish_change() -> None:
    """Complete a change that `together` had logged when its process was killed."""
    if (log := folders.home() / REDO_LOG).exists():
        with _locked():
            if log.exists():
                _redo(log)


def checkpoint() -> None:
    """Move the latest writes from each `-wal` file into its store, which is then whole alone."""
    for path in map(_path, OWNERS):
        with suppress(OSError, sqlite3.Error):  # the next to open a damaged store reports it
            if path.stat().st_size and Path(f"{path}-wal").exists():
                with closing(sqlite3.connect(path, timeout=2)) as db:
                    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _path(name: str) -> Path:
    return folders.home() / f"{name}.sqlite"


@lru_cache(maxsize=8)
def _kept_open(
    _home: Path, _thread: int, name: str, version: int, schema: str, upgrades: tuple[Upgrade, ...]
) -> sqlite3.Connection:
    return connect(name, version, schema, upgrades)


@contextmanager
def _locked() -> Iterator[None]:
    descriptor = os.open(folders.make_home() / "stores.lock", os.O_CREAT | os.O_WRONLY, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@cache
def _make_private(home: Path) -> None:
    """Makes the stores private, as earlier releases did not. The user's files are left alone."""
    for pattern in (*(f"{name}.sqlite*" for name in OWNERS), *OTHER_FILES):
        for path in home.glob(pattern):
            with suppress(FileNotFoundError):
                if path.stat().st_mode & 0o077:
                    path.chmod(0o600)


def _create(path: Path, version: int, schema: str) -> None:
    """Creates a store atomically, and private. SQLite gives `-wal` and `-shm` the same mode."""
    draft = path.with_suffix(".draft")
    draft.unlink(missing_ok=True)
    draft.touch(0o600)
    with closing(sqlite3.connect(draft)) as db:
        db.execute("PRAGMA journal_mode = OFF")
        _run(db, schema, version)
    draft.rename(path)
    folders.sync(path.parent)


def _open(path: Path, kind: type[Connection] = Connection) -> Connection:
    if not path.exists():
        raise _damaged(Path(f"{path}-wal"), f"it is only a part of {path.name}, which is missing")
    size = path.stat().st_size
    if not size:  # SQLite would take it for a new database, and delete its `-wal` file
        raise _damaged(path, "it is empty")
    db = sqlite3.connect(path, timeout=LOCK_SECONDS, factory=kind)
    db.path = path
    if _version(db) < 1:
        raise _damaged(path, "it has no format number")
    if size % db.execute("PRAGMA page_size").fetchone()[0]:
        raise _damaged(path, "it is cut short")
    if (
        size <= LARGEST_CHECKED
        and (fault := db.execute("PRAGMA quick_check").fetchone()[0]) != "ok"
    ):
        raise _damaged(path, fault.splitlines()[-1])
    db.execute("PRAGMA journal_mode = WAL")
    db.execute("PRAGMA synchronous = NORMAL")
    return db


def _in_memory(path: Path, version: int, schema: str) -> Connection:
    db = sqlite3.connect(":memory:", factory=Connection)
    db.path = path
    if path.stem in COPIED and exists(path.stem):
        finish_change()
        with closing(_open(path)) as saved:
            saved.backup(db)
    else:
        _run(db, schema, version)
    return db


def _upgrade(db: Connection, version: int, schema: str, upgrades: Sequence[Upgrade]) -> None:
    while (found := _version(db)) <= len(upgrades):
        _run(db, upgrades[found - 1], found + 1)
    if found != version:
        remedy = "upgrade Hearth" if found > version else "move the file away to start afresh"
        raise SetupError(f"{db.path} has format {found}, and this Hearth reads {version}: {remedy}")
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    if missing := set(re.findall(r"CREATE TABLE (\w+)", schema)) - tables:
        raise _damaged(db.path, f"it lacks the table {min(missing)}")


def _redo(log: Path) -> None:
    try:
        change = json.loads(log.read_bytes())
    except ValueError as error:
        raise _damaged(log, str(error)) from None
    for name, text in change["files"].items():
        folders.write(Path(name), text.encode())
    for name, statements in change["statements"].items():
        with closing(_open(_path(name))) as db, durable(db):
            for statement in statements:
                db.execute(statement)
    _discard(log)


def _discard(log: Path) -> None:
    log.unlink()
    folders.sync(log.parent)


def _damaged(path: Path, fault: str) -> SetupError:
    remedy = "Restore it from a backup, or move it away to start afresh"
    return SetupError(f"{path} is damaged: {fault}. {remedy}")


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _run(db: sqlite3.Connection, upgrade: Upgrade, version: int) -> None:
    """Run a script or a function, and set the format's version, in one transaction."""
    if isinstance(upgrade, str):
        db.executescript(f"BEGIN IMMEDIATE; {upgrade}; PRAGMA user_version = {version}; COMMIT")
    else:
        db.execute("BEGIN IMMEDIATE")
        upgrade(db)
        db.execute(f"PRAGMA user_version = {version}")
        db.commit()
