"""What has passed on the bus: live from its tap, or afterwards from the recording."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import msgspec
import zmq
import zstandard

from hearth.shared.errors import BadInputError
from hearth.shared.runtime import folders, store
from hearth.shared.runtime.bus import wire
from hearth.shared.runtime.bus.messages import Message
from hearth.shared.runtime.bus.upgrades import upgraded_body
from hearth.shared.runtime.bus.wire import Envelope, Header

VERSION = 1
SCHEMA = """
CREATE TABLE tasks (
    key TEXT PRIMARY KEY, id TEXT, at REAL, text TEXT DEFAULT '', status TEXT DEFAULT '');
CREATE INDEX tasks_by_id ON tasks (id);
CREATE TABLE messages (
    at REAL, sender TEXT, topic TEXT, task TEXT, turn INTEGER, id TEXT, parent TEXT, body BLOB);
CREATE INDEX messages_by_task ON messages (task);
"""


class Record(NamedTuple):
    at: float  # when the bus got it, in seconds since the epoch
    sender: str  # a stage, `client` or `bus`
    topic: str
    header: Header
    body: bytes

    @property
    def envelope(self) -> Envelope:
        return Envelope(self.topic, self.header, self.body)

    def open(self) -> Message:
        return self.envelope.open()

    def frames(self) -> list[bytes]:
        return [*self.envelope.frames(), wire.encode({"at": self.at, "sender": self.sender})]


class RecordedTask(NamedTuple):
    key: str
    id: str | None
    at: float
    text: str  # its words, or its literals
    status: str  # empty until it has a result


def connect() -> sqlite3.Connection:
    return store.connect("recording", VERSION, SCHEMA)


def tap() -> Iterator[Record]:
    """Every message from now on, across restarts of the bus. A slow reader misses some."""
    socket: wire.Socket = zmq.Context.instance().socket(zmq.SUB)
    with socket:
        socket.linger = 0
        socket.subscribe(b"")
        socket.connect(folders.address("tap"))
        while True:
            *frames, stamp = socket.recv_multipart()
            seen = msgspec.msgpack.decode(stamp)
            yield Record(seen["at"], seen["sender"], *wire.parse(frames)[0])


def tasks(limit: int = 100) -> list[RecordedTask]:
    """The latest tasks, newest first."""
    with closing(connect()) as db:
        rows = db.execute(
            "SELECT * FROM tasks WHERE key != '' ORDER BY rowid DESC LIMIT ?", [limit]
        )
        return [RecordedTask(*row) for row in rows]


def find(name: str) -> str:
    """The key of the latest task that has this id or key."""
    with closing(connect()) as db:
        query = "SELECT key FROM tasks WHERE key = :name OR id = :name ORDER BY rowid DESC"
        if row := db.execute(query, {"name": name}).fetchone():
            return str(row[0])
    raise BadInputError(f"the recording has no task {name!r}")


def read(key: str | None = None) -> Iterator[Record]:
    """One task's messages, or all, in the order that the bus got them."""
    where, values = ("", []) if key is None else ("WHERE task = ?", [key])
    decompress = zstandard.ZstdDecompressor().decompress
    with closing(connect()) as db:
        rows = db.execute(f"SELECT * FROM messages {where} ORDER BY rowid", values)
        for at, sender, topic, *header, body in rows:
            yield Record(
                at, sender, topic, Header(wire.VERSION, *header), upgraded_body(decompress(body))
            )
