"""Writes every message to the recording, on a thread of its own so that the bus never waits."""

import contextlib
import queue
import sqlite3
import threading

import zstandard

from hearth.shared.errors import BadInputError
from hearth.shared.log import log
from hearth.shared.runtime.bus import recording
from hearth.shared.runtime.bus.messages import Result, Task
from hearth.shared.runtime.bus.recording import Record
from hearth.shared.runtime.settings import settings

GATHER_SECONDS = 0.05
BACKLOG = 20_000  # messages; a disk that falls further behind misses some


class Recorder:
    def __init__(self) -> None:
        self.limit = settings().recording.megabytes * 2**20
        self.queue: queue.SimpleQueue[Record | None] = queue.SimpleQueue()
        self.closing = threading.Event()
        self.compress = zstandard.ZstdCompressor(level=1).compress
        self.thread = threading.Thread(target=self._run, daemon=True)
        if self.limit:
            recording.connect().close()  # a damaged recording stops the start, as any store does
            self.thread.start()

    def add(self, record: Record) -> None:
        if self.thread.is_alive() and self.queue.qsize() < BACKLOG:
            self.queue.put(record)

    def close(self) -> None:
        if self.thread.is_alive():
            self.queue.put(None)
            self.closing.set()
            self.thread.join()

    def _run(self) -> None:
        db = recording.connect()
        db.execute("PRAGMA cache_size = -256")  # KiB: what is written here is not read here
        failing = False
        while True:
            batch = [self.queue.get()]
            self.closing.wait(GATHER_SECONDS)
            batch += [self.queue.get() for _ in range(self.queue.qsize())]
            try:
                with db:
                    self._write(db, [record for record in batch if record])
                    self._trim(db)
                failing = False
            except sqlite3.Error as error:
                if not failing:
                    log.error("messages are not being recorded", reason=str(error))
                failing = True
            if None in batch:
                db.close()
                return

    def _write(self, db: sqlite3.Connection, records: list[Record]) -> None:
        firsts = {record.header.task: record.at for record in reversed(records)}
        db.executemany(
            "INSERT OR IGNORE INTO tasks (key, at) VALUES (?, ?)",
            sorted(firsts.items(), key=lambda pair: pair[1]),
        )
        for at, sender, topic, header, body in records:
            names = (header.task, header.turn, header.id, header.parent)
            row = (at, sender, topic, *names, self.compress(body))
            db.execute("INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        for record in records:
            if record.topic in ("task", "result"):
                with contextlib.suppress(BadInputError):
                    self._index(db, record)

    def _index(self, db: sqlite3.Connection, record: Record) -> None:
        match record.open():
            case Task() as task:
                column, value, name = "text", task.text or ", ".join(task.goal), task.id
            case Result() as result:
                column, value, name = "status", result.status, result.id
        row = (value[:500], None if name is None else str(name), record.header.task)
        db.execute(f"UPDATE tasks SET {column} = ?, id = coalesce(?, id) WHERE key = ?", row)

    def _trim(self, db: sqlite3.Connection) -> None:
        """Drop the oldest tasks, whole, but never the newest. SQLite reuses their pages."""
        used = """SELECT (page_count - freelist_count) * page_size
                  FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
        while db.execute(used).fetchone()[0] > self.limit:
            oldest = db.execute("SELECT key FROM tasks ORDER BY rowid LIMIT 2").fetchall()
            if len(oldest) < 2:
                return
            db.execute("DELETE FROM messages WHERE task = ?", oldest[0])
            db.execute("DELETE FROM tasks WHERE key = ?", oldest[0])
