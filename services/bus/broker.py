"""Routes messages: frames from a peer go in, and each goes out to a free worker or to clients.

The sockets are in server.py. A message is routed by its header, so no body is decoded.
"""

import os
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from hearth.services.bus.queues import Job, Peer, Queue
from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.log import log
from hearth.shared.runtime.bus import wire
from hearth.shared.runtime.bus.messages import Halt, Message, Trouble
from hearth.shared.runtime.bus.topics import CLIENTS, NOBODY, TOPICS
from hearth.shared.runtime.bus.wire import Envelope, Health, Hello, StageHealth
from hearth.shared.runtime.process import stages

MOST_DEATHS = 3  # a task fails once this many workers have died on one of its messages
# A worker whose job holds others up steps aside: it finishes the job, and a new worker takes over.
LONG_SECONDS = 0.3  # how long a job may hold up other clients
OWN_LONG_SECONDS = 2.0  # and its own client's other tasks; a new worker takes 0.5 s to start
LONG_JOBS = 8  # the most workers of one stage that may have stepped aside
LONG_JOBS_EACH = 4  # the most of those for one client


@dataclass(eq=False, slots=True)
class Worker:
    peer: Peer
    hello: Hello
    job: Job | None = None
    since: float = 0.0  # when it took the job
    handled: int = 0
    aside: bool = False  # it was asked to have a successor started, and to finish its long job
    leaving: bool = False


class Broker:
    def __init__(
        self,
        send: Callable[[Peer, Envelope], bool],
        record: Callable[[Envelope, str], None],
        address: str = "",
    ) -> None:
        """`send` gives whether the peer is still there. `record` gets each message and sender."""
        self.send, self.record, self.address = send, record, address
        self.workers: dict[Peer, Worker] = {}
        self.queues: dict[str, Queue] = {name: Queue() for name in stages.PROCESSES[1:]}
        self.free: dict[str, list[Worker]] = {name: [] for name in self.queues}
        self.jobs: dict[str, dict[tuple[str, int], Job]] = {}  # by task, then topic and turn
        self.followers: dict[str, set[Peer]] = {}

    def receive(self, peer: Peer, frames: list[bytes]) -> None:
        if frames == [b""]:  # ZeroMQ's probe, on each new connection
            self.send(peer, wire.signal("welcome"))
            return
        worker = self.workers.get(peer)
        finished = None
        try:
            for envelope in wire.parse(frames):
                if envelope.topic in TOPICS:
                    self._admit(envelope, peer, finished.asker if finished else None)
                elif envelope.topic == "done":
                    finished = self._finish(worker) if worker else None
                elif envelope.topic == "hello":
                    self._register(peer, envelope)
                elif envelope.topic == "status":
                    self.send(peer, wire.signal("health", self.health()))
                else:
                    raise BadInputError(f"there is no topic {envelope.topic[:50]!r}")
        except BadInputError as error:
            log.warning("malformed message", reason=str(error))
            self.send(peer, wire.signal("refused", {"reason": str(error)}))
        if worker and finished:
            self._offer(worker)

    def busy(self) -> list[Worker]:
        return [worker for worker in self.workers.values() if worker.job]

    def ping(self, workers: list[Worker]) -> None:
        """Find dead workers: ZeroMQ reports a dead peer only when something is sent to it."""
        for worker in workers:
            if worker.peer in self.workers and not self.send(worker.peer, wire.signal("ping")):
                self._remove(worker)

    def replace_slow_workers(self) -> None:
        """Where a long job holds others up, have its worker step aside for a new one."""
        for worker in self.busy():
            stage, seconds = worker.hello.name, time.monotonic() - worker.since
            if worker.aside or stage not in stages.STATELESS or seconds < LONG_SECONDS:
                continue
            can_wait = self._clients_at_limit(stage)
            if worker.job and seconds < OWN_LONG_SECONDS:
                can_wait.add(worker.job.client)
            held_up = any(job.client not in can_wait for job in self.queues[stage])
            if held_up and len(self._long_jobs(stage)) < LONG_JOBS:
                worker.aside = self.send(worker.peer, wire.signal("aside"))

    def _long_jobs(self, stage: str) -> list[Job]:
        return [w.job for w in self.workers.values() if w.aside and w.job and w.hello.name == stage]

    def _clients_at_limit(self, stage: str) -> set[Peer]:
        jobs = self._long_jobs(stage)
        if len(jobs) < LONG_JOBS_EACH:
            return set()
        counts = Counter(job.client for job in jobs)
        return {client for client, count in counts.items() if count >= LONG_JOBS_EACH}

    def health(self) -> Health:
        self.ping(list(self.workers.values()))
        present = [StageHealth("bus", os.getpid(), os.uname().nodename)]
        for w in self.workers.values():
            task = w.job.envelope.header.task if w.job else None
            present.append(StageHealth(w.hello.name, w.hello.pid, w.hello.host, w.handled, task))
        present.sort(key=lambda stage: stages.PROCESSES.index(stage.name))
        missing = [name for name in stages.RING if all(name != each.name for each in present)]
        queued = {name: sum(1 for _ in self.queues[name]) for name in stages.RING}
        return Health(not missing, present, missing, queued, self.address)

    def _admit(self, envelope: Envelope, peer: Peer, asker: Peer | None) -> None:
        """Route a message, unless it is a client's request that is past a limit."""
        topic, task = TOPICS[envelope.topic], envelope.header.task
        envelope.header.id = envelope.header.id or wire.new_id()
        if not topic.request:
            sender = self.workers.get(peer)
            self._route(envelope, sender.hello.name if sender else "client", asker)
        elif not task and envelope.topic != "disturb":
            raise BadInputError(f"a {envelope.topic} message needs a task key in its header")
        elif len(envelope.body) > limits.MESSAGE_BYTES:
            reason = limits.too_big(len(envelope.body))
            self._tell(peer, wire.refuse(envelope, "rejected", reason), envelope)
        elif self.queues[topic.consumer].requests(peer) >= 2 * limits.WAITING_TASKS:
            reason = f"at most {limits.WAITING_TASKS:,} tasks of one client may wait"
            self._tell(peer, Trouble(task=task, reason=reason), envelope)
        else:
            if envelope.topic in ("task", "fetch", "cancel"):
                self.followers.setdefault(task, set()).add(peer)
            if envelope.topic == "task":
                envelope.header.client = peer.hex()
            self._route(envelope, "client", peer)

    def _tell(self, peer: Peer, message: Message, cause: Envelope) -> None:
        envelope = wire.seal(message, cause.header.id)
        self.send(peer, envelope)
        self.record(envelope, "bus")

    def _route(self, envelope: Envelope, sender: str, asker: Peer | None) -> None:
        topic, header = TOPICS[envelope.topic], envelope.header
        if topic.consumer == CLIENTS:
            self._deliver(envelope, asker)
        elif topic.consumer != NOBODY:
            if topic.request and asker:
                job = Job(envelope, asker, asker)
            else:
                job = Job(envelope, min(self.followers.get(header.task, ()), default=b""), None)
            if topic.once:
                live = self.jobs.setdefault(header.task, {})
                if live.setdefault((envelope.topic, header.turn), job) is not job:
                    return
            self.queues[topic.consumer].add(job)
            self._dispatch(topic.consumer)
        self.record(envelope, sender)

    def _deliver(self, envelope: Envelope, asker: Peer | None) -> None:
        task = envelope.header.task
        followers = self.followers.get(task, set())
        for peer in followers | {asker} if asker else list(followers):
            if not self.send(peer, envelope):
                followers.discard(peer)
        if envelope.topic in ("result", "unknown") or not followers:
            self.followers.pop(task, None)
        if envelope.topic == "result":
            self._abandon(task)

    def _abandon(self, task: str) -> None:
        """Drop the jobs of a task that has its result."""
        for job in list(self.jobs.get(task, {}).values()):
            if TOPICS[job.envelope.topic].perishable:
                self._forget(job)
                job.dropped = True
                for worker in self.busy():
                    if worker.job is job:
                        self.send(worker.peer, wire.signal("abandon", task=task))

    def _dispatch(self, stage: str) -> None:
        queue, free = self.queues[stage], self.free[stage]
        while free and (job := queue.take(but=self._clients_at_limit(stage))):
            worker = free.pop()  # the one that worked last has the warmest caches
            if self.send(worker.peer, job.envelope):
                worker.job, worker.since = job, time.monotonic()
            else:
                queue.put_back(job)
                del self.workers[worker.peer]

    def _offer(self, worker: Worker) -> None:
        """Give an idle worker the next job, or let it leave if it has been replaced."""
        if worker.peer not in self.workers:
            return
        if worker.leaving:
            self.send(worker.peer, wire.signal("leave"))
            self._remove(worker)
        else:
            self.free[worker.hello.name].append(worker)
            self._dispatch(worker.hello.name)

    def _finish(self, worker: Worker) -> Job | None:
        job, worker.job, worker.aside = worker.job, None, False
        if job:
            worker.handled += 1
            self._forget(job)
        return job

    def _forget(self, job: Job) -> None:
        header = job.envelope.header
        live, key = self.jobs.get(header.task, {}), (job.envelope.topic, header.turn)
        if live.get(key) is job:
            del live[key]
            if not live:
                del self.jobs[header.task]

    def _register(self, peer: Peer, envelope: Envelope) -> None:
        try:
            hello = msgspec.msgpack.decode(envelope.body, type=Hello)
        except (ValueError, RecursionError) as error:
            raise BadInputError(f"the hello message can't be read: {error}") from None
        if hello.name not in self.queues:
            raise BadInputError(f"there is no stage {hello.name[:50]!r}")
        if peer in self.workers:
            return
        self.ping(list(self.workers.values()))
        for other in [w for w in self.workers.values() if w.hello.name == hello.name]:
            if hello.name in stages.SINGLE:
                raise BadInputError(f"another {hello.name} is on the bus; there can be only one")
            if hello.replaces and (other.hello.pid, other.hello.host) == (
                hello.replaces,
                hello.host,
            ):
                other.leaving = True
                if not other.job:
                    self._offer(other)
        self.workers[peer] = Worker(peer, hello)
        self._offer(self.workers[peer])

    def _remove(self, worker: Worker) -> None:
        """Remove a worker that has died or left, and queue its job again."""
        stage, job = worker.hello.name, worker.job
        del self.workers[worker.peer]
        if worker in self.free[stage]:
            self.free[stage].remove(worker)
        if job and not job.dropped:
            job.deaths += 1
            task = job.envelope.header.task
            log.warning("worker died", worker=stage, task=task, deaths=job.deaths)
            if job.deaths < MOST_DEATHS:
                self.queues[stage].put_back(job)
            else:
                self._give_up(job, f"the {stage} died {MOST_DEATHS} times on this task")
        self._dispatch(stage)

    def _give_up(self, job: Job, reason: str) -> None:
        self._forget(job)
        header = job.envelope.header
        reply: Message
        if job.asker or job.envelope.topic == "halt":
            reply = Trouble(task=header.task, reason=reason)
        else:
            reply = Halt(task=header.task, turn=header.turn, status="failed", reason=reason)
        self._route(wire.seal(reply, header.id), "bus", job.asker)
