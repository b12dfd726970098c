"""A stage's waiting messages, served a client at a time."""

from collections import deque
from collections.abc import Container, Iterator
from dataclasses import dataclass

from hearth.shared.bus.wire import Envelope

Peer = bytes  # ZeroMQ's name for a connection
Lane = tuple[Peer, bool]  # a client, and whether these are its requests or its tasks' own messages


@dataclass(eq=False, slots=True)
class Job:
    envelope: Envelope
    client: Peer  # for whom it is done; empty if nobody follows its task
    asker: Peer | None  # the client whose request this is
    deaths: int = 0
    dropped: bool = False

    @property
    def lane(self) -> Lane:
        return self.client, self.asker is not None


class Queue:
    def __init__(self) -> None:
        self._lanes: dict[Lane, deque[Job]] = {}  # the next to be served first

    def __iter__(self) -> Iterator[Job]:
        return (job for lane in self._lanes.values() for job in lane if not job.dropped)

    def requests(self, client: Peer) -> int:
        return len(self._lanes.get((client, True), ()))

    def add(self, job: Job) -> None:
        self._lanes.setdefault(job.lane, deque()).append(job)

    def put_back(self, job: Job) -> None:
        self._lanes = {job.lane: deque(), **self._lanes}
        self._lanes[job.lane].appendleft(job)

    def take(self, but: Container[Peer] = ()) -> Job | None:
        while key := next((lane for lane in self._lanes if lane[0] not in but), None):
            lane = self._lanes.pop(key)
            job = lane.popleft()
            while job.dropped and lane:
                job = lane.popleft()
            if lane:
                self._lanes[key] = lane
            if not job.dropped:
                return job
        return None
