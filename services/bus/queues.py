"""A stage's waiting messages, served a client at a time."""

from collections import deque
from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from hearth.shared.runtime.bus.wire import Envelope

Peer = bytes  # ZeroMQ's name for a connection
REQUESTS_IN_A_ROW = 8  # they are quick, so they mostly go before their client's other messages


@dataclass(eq=False, slots=True)
class Job:
    envelope: Envelope
    client: Peer  # for whom it is done; empty if nobody follows its task
    asker: Peer | None  # the client whose request this is
    deaths: int = 0
    dropped: bool = False


@dataclass(slots=True)
class _Lane:
    """One client's."""

    requests: deque[Job] = field(default_factory=deque)
    others: deque[Job] = field(default_factory=deque)
    in_a_row: int = 0

    def __bool__(self) -> bool:
        return bool(self.requests or self.others)

    def place_of(self, job: Job) -> deque[Job]:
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
        self._lanes: dict[Peer, _Lane] = {}  # the next to be served first

    def __iter__(self) -> Iterator[Job]:
        for lane in self._lanes.values():
            yield from (job for job in (*lane.requests, *lane.others) if not job.dropped)

    def requests(self, client: Peer) -> int:
        return len(self._lanes[client].requests) if client in self._lanes else 0

    def add(self, job: Job) -> None:
        self._lanes.setdefault(job.client, _Lane()).place_of(job).append(job)

    def put_back(self, job: Job) -> None:
        self._lanes = {job.client: _Lane(), **self._lanes}
        self._lanes[job.client].place_of(job).appendleft(job)

    def take(self, but: Container[Peer] = ()) -> Job | None:
        while (client := next((each for each in self._lanes if each not in but), None)) is not None:
            lane = self._lanes.pop(client)
            job = lane.take()
            if lane:
                self._lanes[client] = lane
            if job:
                return job
        return None
