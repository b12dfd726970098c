"""A stage's waiting messages, given out fairly: each client in turn has one served."""

from collections import deque
from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from hearth.shared.runtime.bus.wire import Envelope

Peer = bytes  # ZeroMQ's name for a connection
REQUESTS_IN_A_ROW = 8  # requests are quick, so this many may go before a client's other messages


@dataclass(eq=False, slots=True)
class Job:
    envelope: Envelope
    client: Peer  # for whom it is done; empty if nobody follows its task
    asker: Peer | None  # the client whose request this is
    deaths: int = 0
    dropped: bool = False


@dataclass(slots=True)
class _ClientQueue:
    requests: deque[Job] = field(default_factory=deque)
    others: deque[Job] = field(default_factory=deque)
    in_a_row: int = 0

    def __bool__(self) -> bool:
        return bool(self.requests or self.others)

    def queue_for(self, job: Job) -> deque[Job]:
        return self.others if job.asker is None else self.requests

    def take(self) -> Job | None:
        while self.others and self.others[0].dropped:
            self.others.popleft()
        if self.requests and (self.in_a_row < REQUESTS_IN_A_ROW or not self.others):
            self.in_a_row += 1
            return self.requests.popleft()
        self.in_a_row = 0
        return self.others.popleft() if self.others else None


class Queue:
    def __init__(self) -> None:
        self._by_client: dict[Peer, _ClientQueue] = {}  # the next to be served first

    def __iter__(self) -> Iterator[Job]:
        for waiting in self._by_client.values():
            yield from (job for job in (*waiting.requests, *waiting.others) if not job.dropped)

    def requests(self, client: Peer) -> int:
        return len(self._by_client[client].requests) if client in self._by_client else 0

    def add(self, job: Job) -> None:
        self._by_client.setdefault(job.client, _ClientQueue()).queue_for(job).append(job)

    def put_back(self, job: Job) -> None:
        self._by_client = {job.client: _ClientQueue(), **self._by_client}
        self._by_client[job.client].queue_for(job).appendleft(job)

    def take(self, but: Container[Peer] = ()) -> Job | None:
        while (
            client := next((each for each in self._by_client if each not in but), None)
        ) is not None:
            waiting = self._by_client.pop(client)
            job = waiting.take()
            if waiting:
                self._by_client[client] = waiting
            if job:
                return job
        return None
