"""Hearth's Python client, blocking and asyncio.

    with Client() as client:
        result = client.run(Task(task=new_key(), text="feed me"))

It carries on through restarts of the agent, and gives each task's result once.
"""

import contextlib
import time
from collections import deque
from collections.abc import AsyncIterator, Iterator
from itertools import islice
from typing import Literal, Self

import msgspec

from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.runtime.bus import wire
from hearth.shared.runtime.bus.messages import (
    Accepted,
    Cancel,
    Disturb,
    Disturbed,
    Fetch,
    Message,
    Planned,
    Progress,
    Result,
    Stepped,
    Task,
    Trouble,
    Unknown,
    new_key,
)
from hearth.shared.runtime.bus.topics import TOPICS
from hearth.shared.runtime.bus.wire import Envelope, Health

__all__ = [
    "Accepted",
    "AsyncClient",
    "BadInputError",
    "Client",
    "Disturb",
    "Health",
    "NoAgentError",
    "Planned",
    "Progress",
    "Result",
    "Stepped",
    "Task",
    "Trouble",
    "new_key",
]

TIMEOUT = 60.0
FIRST_TIMEOUT = 5.0  # for a bus that has never answered
ASK_AGAIN_SECONDS = 3.0
ASKS_A_SECOND = 20  # when nothing is heard; only one while the agent is sending
MAY_HAVE_BEGUN = 128  # twice as many tasks as the agent runs at once for one client
_POLL_MS = 500


class NoAgentError(ConnectionError):
    """The bus has not answered for the client's whole timeout."""


class _Ledger:
    """The tasks that a client is waiting for, and the requests that it must send again."""

    def __init__(self, timeout: float | None) -> None:
        self._timeout = timeout
        self.requests: dict[str, Message] = {}
        self.accepted: set[str] = set()
        self.begun: set[str] = set()  # those that have reported a plan
        self.due: dict[str, float] = {}  # when to ask after each task again, soonest first
        self.outbox: list[Envelope] = []
        self.events: deque[Message] = deque()
        self.welcomed = False
        self.next_asking = 0.0
        self.heard_at = time.monotonic()

    @property
    def timeout(self) -> float:
        if self._timeout is not None:
            return self._timeout
        return TIMEOUT if self.welcomed else FIRST_TIMEOUT

    def add(self, request: Message) -> None:
        if not self.requests:
            self.heard_at = time.monotonic()
        envelope = wire.seal(request)
        if (size := len(envelope.body)) > limits.MESSAGE_BYTES:
            self.events.append(wire.refuse(envelope, "rejected", limits.too_big(size)))
            return
        wire.parse(envelope.frames())  # a key that the bus would refuse is refused here
        if not request.task and not isinstance(request, Disturb):
            raise BadInputError("a task needs a key, such as new_key() gives")
        self.requests[request.task] = request
        self.outbox.append(envelope)
        self._postpone(request.task)

    def hear(self, frames: list[bytes]) -> None:
        self.heard_at = time.monotonic()
        for envelope in wire.parse(frames):
            if envelope.topic == "welcome":
                if self.welcomed:
                    self.outbox = [wire.seal(self._again(key)) for key in self.requests]
                self.welcomed = True
            elif envelope.topic == "refused":
                raise BadInputError(msgspec.msgpack.decode(envelope.body)["reason"])
            elif envelope.topic in TOPICS and envelope.header.task in self.requests:
                self._note(envelope.open())

    def to_send(self) -> list[Envelope]:
        if not self.welcomed:
            return []
        now = time.monotonic()
        if self.due and next(iter(self.due.values())) <= now and now >= self.next_asking:
            self.next_asking = now + min(1, self.timeout / 2)
            if is_quiet := now - self.heard_at > _POLL_MS / 1000:
                self.outbox.append(wire.signal("status"))  # answered even with no executor
            longest_due = islice(self.due.items(), ASKS_A_SECOND if is_quiet else 1)
            for key in [key for key, due in longest_due if due <= now]:
                if key in self.accepted:  # until then, the bus that has the request keeps it
                    self.outbox.append(wire.seal(self._again(key)))
                self._postpone(key)
        outbox, self.outbox = self.outbox, []
        return outbox

    def hear_nothing(self) -> None:
        if time.monotonic() - self.heard_at > self.timeout:
            raise NoAgentError(f"the agent has not answered for {self.timeout:g} seconds")

    def _again(self, key: str) -> Message:
        request = self.requests[key]
        return Fetch(task=key) if key in self.accepted and isinstance(request, Task) else request

    def _note(self, event: Message) -> None:
        key, request = event.task, self.requests[event.task]
        self._postpone(key)
        if isinstance(request, Disturb):
            final = isinstance(event, Disturbed | Trouble)
        elif isinstance(event, Unknown) or (
            isinstance(event, Trouble) and key not in self.accepted
        ):
            final = True
            if isinstance(request, Task):
                event = Result(task=key, id=request.id, status="failed", reason=event.reason)
        elif isinstance(event, Accepted) and key in self.accepted:
            return
        else:
            final = isinstance(event, Result)
            self.accepted.add(key)
            if isinstance(event, Planned):
                self.begun.add(key)
            if isinstance(request, Task):  # its scene needn't be kept
                self.requests[key] = Task(task=key, id=request.id)
        self.events.append(event)
        if final:
            del self.requests[key], self.due[key]
            self.accepted.discard(key)
            self.begun.discard(key)

    def _postpone(self, key: str) -> None:
        self.due.pop(key, None)
        self.due[key] = time.monotonic() + min(ASK_AGAIN_SECONDS, self.timeout / 2)


class Client:
    """A connection to the agent of $HEARTH_HOME, or at an ipc `address`. It is for one thread."""

    def __init__(self, timeout: float | None = None, address: str | None = None) -> None:
        """`timeout` is how long the bus may be away: by default 60 s, or 5 s if it never answered.

        A task's own limit is its deadline.
        """
        self._address = address
        self._socket = wire.connect(address)
        self._ledger = _Ledger(timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._socket.close(linger=200 if self._ledger.welcomed else 0)

    def submit(self, task: Task) -> None:
        """Send a task without waiting for it. `events` tells what becomes of it."""
        self._ledger.add(task)
        while not self._ledger.welcomed:
            self._listen()
        self._flush()

    def events(self) -> Iterator[Message]:
        """The events of all submitted tasks, until each has had its `Result`."""
        ledger = self._ledger
        while ledger.events or ledger.requests:
            if ledger.events:
                yield ledger.events.popleft()
                continue
            self._flush()
            self._listen()

    def follow(self, task: Task) -> Iterator[Message]:
        """`Accepted`, then each `Planned` and `Stepped`, and last the `Result`."""
        return self._ask(task)

    def run(self, task: Task) -> Result:
        return _result(list(self._ask(task)))

    def fetch(self, key: str) -> Result:
        """An earlier task's result, once it has one. An unknown key raises `LookupError`."""
        return _result(list(self._ask(Fetch(task=key))))

    def cancel(self, key: str) -> Result:
        """Stop a task. Its result says `cancelled`, unless it had already ended."""
        return _result(list(self._ask(Cancel(task=key))))

    def cancel_all(self) -> None:
        """Stop every task that this client waits for, and return once each has stopped safely.

        `events` then has the results.
        """
        ledger = self._ledger
        if not (keys := list(ledger.requests)):
            return
        # On a connection of its own, for Ctrl-C may have stopped this one in mid-message.
        with Client(ledger.timeout, self._address) as aside:
            for key, request in ledger.requests.items():
                if key not in ledger.accepted and isinstance(request, Task):
                    aside.submit(request)  # or the cancel might overtake it
            list(aside._ask(Cancel(task=keys[-1], others=keys[:-1])))
            # Only a task that has begun has a safe stop. The oldest may have begun unheard.
            for key in ledger.begun.union(keys[:MAY_HAVE_BEGUN]):
                aside._ledger.add(Fetch(task=key))
            list(aside.events())

    def disturb(self, change: Disturb) -> bool:
        """Change a world from outside, and say whether the change waits for its time.

        A change that can't be made raises `BadInputError`.
        """
        # On a connection of its own, for this one may be following the same task.
        with Client(self._ledger.timeout, self._address) as aside:
            return _waits(list(aside._ask(_keyed(change))))

    def status(self, timeout: float = 2.0) -> Health:
        if self._ledger.welcomed:
            wire.send(self._socket, [wire.signal("status")])
        end = time.monotonic() + timeout
        while self._socket.poll(max(0, int(1000 * (end - time.monotonic())))):
            frames = self._socket.recv_multipart()
            self._ledger.hear(frames)
            if frames[0] == b"welcome":
                wire.send(self._socket, [wire.signal("status")])
            elif frames[0] == b"health":
                return msgspec.msgpack.decode(frames[2], type=Health)
        raise NoAgentError(f"the agent has not answered for {timeout:g} seconds")

    def _ask(self, request: Message) -> Iterator[Message]:
        self._ledger.add(request)
        others = []
        try:
            for event in self.events():
                if event.task != request.task:
                    others.append(event)
                    continue
                yield event
                if request.task not in self._ledger.requests:
                    return
        finally:
            self._ledger.events.extendleft(reversed(others))

    def _listen(self) -> None:
        if self._socket.poll(_POLL_MS):
            self._ledger.hear(self._socket.recv_multipart())
        else:
            self._ledger.hear_nothing()

    def _flush(self) -> None:
        for envelope in self._ledger.to_send():
            wire.send(self._socket, [envelope])


class AsyncClient:
    """The same for asyncio. Each call has its own connection, so any number may run at once."""

    def __init__(self, timeout: float | None = None, address: str | None = None) -> None:
        self._timeout, self._address = timeout, address

    def follow(self, task: Task) -> AsyncIterator[Message]:
        return self._ask(task)

    async def run(self, task: Task) -> Result:
        return _result([event async for event in self._ask(task)])

    async def fetch(self, key: str) -> Result:
        return _result([event async for event in self._ask(Fetch(task=key))])

    async def cancel(self, key: str, may: Literal["anything", "ask"] = "anything") -> Result:
        return _result([event async for event in self._ask(Cancel(task=key, may=may))])

    async def disturb(self, change: Disturb) -> bool:
        return _waits([event async for event in self._ask(_keyed(change))])

    async def _ask(self, request: Message) -> AsyncIterator[Message]:
        import zmq.asyncio  # here, for asyncio would slow every command's start

        ledger = _Ledger(self._timeout)
        ledger.add(request)
        with zmq.asyncio.Context.instance().socket(zmq.DEALER) as socket:
            wire.dial(socket, self._address)
            while ledger.events or ledger.requests:
                if ledger.events:
                    yield ledger.events.popleft()
                    continue
                for envelope in ledger.to_send():
                    with contextlib.suppress(zmq.Again):
                        await socket.send_multipart(envelope.frames())
                if await socket.poll(_POLL_MS):
                    ledger.hear(await socket.recv_multipart())
                else:
                    ledger.hear_nothing()


def _keyed(change: Disturb) -> Disturb:
    return msgspec.structs.replace(change, key=change.key or new_key())


def _result(events: list[Message]) -> Result:
    if isinstance(last := events[-1], Result):
        return last
    raise LookupError(last.reason if isinstance(last, Unknown | Trouble) else last.task)


def _waits(events: list[Message]) -> bool:
    match events[-1]:
        case Trouble(reason=reason) | Disturbed(refusal=reason) if reason:
            raise BadInputError(reason)
        case last:
            return isinstance(last, Disturbed) and last.waiting
