"""Messages as ZeroMQ frames: [topic, header, body]. docs/protocol.md is the specification."""

import contextlib
import itertools
import os
from collections.abc import Iterable
from typing import Annotated, Any, NamedTuple

import msgspec
import zmq
from msgspec import Meta, Raw, Struct

from hearth.shared.errors import BadInputError
from hearth.shared.runtime import folders
from hearth.shared.runtime.bus.messages import Message, Result, Status, Task
from hearth.shared.runtime.bus.topics import TOPICS, topic_of
from hearth.shared.runtime.settings import settings

VERSION = 1
Socket = zmq.Socket[bytes]
_Name = Annotated[str, Meta(max_length=200)]


class Header(Struct, omit_defaults=True):
    v: int
    task: _Name
    turn: Annotated[int, Meta(ge=0, le=2**63 - 1)] = 0
    id: _Name = ""
    parent: _Name = ""  # the id of the message that this one answers
    client: _Name = ""  # on a `task`, the bus's name for the connection that sent it


class Envelope(NamedTuple):
    """A message whose body is still packed."""

    topic: str
    header: Header
    body: bytes

    def frames(self) -> list[bytes]:
        return [self.topic.encode(), encode(self.header), self.body]

    def open(self) -> Message:
        """The typed message. Its task and turn are the header's, so a body may leave them out."""
        decode = _DECODERS[self.topic].decode
        try:
            try:
                message = decode(self.body)
            except msgspec.ValidationError:
                message = decode(encode(_fields(self.body) | {"task": self.header.task}))
        except (ValueError, RecursionError) as error:
            raise BadInputError(f"the {self.topic} message can't be read: {error}") from None
        message.task, message.turn = self.header.task, self.header.turn
        if isinstance(message, Task):
            message.client = self.header.client
        return message


class Hello(Struct):
    """A process offers to work as a stage."""

    name: str
    pid: int = 0
    host: str = ""
    replaces: int = 0  # the pid of a replica that may now leave


class StageHealth(Struct):
    name: str
    pid: int
    host: str
    handled: int = 0
    task: str | None = None  # that it is working on


class Health(Struct):
    ready: bool
    stages: list[StageHealth] = []
    missing: list[str] = []
    queued: dict[str, int] = {}
    address: str = ""


class _Named(Struct):
    id: str | int | None = None


encode = msgspec.msgpack.Encoder().encode
_header = msgspec.msgpack.Decoder(Header).decode
_fields = msgspec.msgpack.Decoder(dict[str, Raw]).decode
_DECODERS = {name: msgspec.msgpack.Decoder(topic.type) for name, topic in TOPICS.items()}
_ids = map(f"{os.urandom(5).hex()}-{{}}".format, itertools.count())


def new_id() -> str:
    return next(_ids)


def seal(message: Message, parent: str = "") -> Envelope:
    header = Header(VERSION, message.task, message.turn, new_id(), parent)
    return Envelope(topic_of(message), header, encode(message))


def signal(topic: str, body: object = None, task: str = "") -> Envelope:
    """A control message between the bus and one peer, which is neither routed nor recorded."""
    return Envelope(topic, Header(VERSION, task), encode({} if body is None else body))


def refuse(task: Envelope, status: Status, reason: str) -> Result:
    """The result of a task that never reached the journal."""
    try:
        name = msgspec.msgpack.decode(task.body, type=_Named).id
    except (ValueError, RecursionError):
        name = None
    return Result(task=task.header.task, id=name, status=status, reason=reason)


def parse(frames: list[bytes]) -> list[Envelope]:
    """The messages in some frames. Several may be sent as one, so that all arrive or none."""
    if not frames or len(frames) % 3:
        raise BadInputError(f"a message has 3 frames, and this has {len(frames)}")
    try:
        envelopes = [
            Envelope(frames[i].decode(), _header(frames[i + 1]), frames[i + 2])
            for i in range(0, len(frames), 3)
        ]
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"the topic or header can't be read: {error}") from None
    for envelope in envelopes:
        if envelope.header.v != VERSION:
            raise BadInputError(f"this is protocol version {VERSION}, not {envelope.header.v}")
    return envelopes


def send_frames(socket: Socket, frames: list[bytes]) -> None:
    for frame in frames[:-1]:
        socket.send(frame, zmq.SNDMORE)
    socket.send(frames[-1])


def send(socket: Socket, envelopes: Iterable[Envelope]) -> None:
    """Send messages, or drop them if the bus is away. The sender repeats them on `welcome`."""
    if frames := [frame for envelope in envelopes for frame in envelope.frames()]:
        with contextlib.suppress(zmq.Again):
            send_frames(socket, frames)


def dial(socket: zmq.Socket[Any], address: str | None = None) -> None:
    """Connect a DEALER to the bus, which says `welcome` now and whenever it has restarted."""
    socket.probe_router = socket.immediate = 1  # without `immediate`, it probes only once
    socket.sndtimeo = 1
    socket.linger = 0
    socket.sndhwm = socket.rcvhwm = 0
    socket.reconnect_ivl = 10
    socket.reconnect_ivl_max = 50
    if not address and (remote := settings().bus.connect):
        from hearth.shared.runtime.bus import curve

        curve.connect(socket, remote)
    else:
        socket.connect(address or folders.address())


def connect(address: str | None = None) -> Socket:
    socket: Socket = zmq.Context.instance().socket(zmq.DEALER)
    dial(socket, address)
    return socket
