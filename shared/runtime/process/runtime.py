"""Runs a stage as a process: messages from the bus go to its handler, and its replies go back."""

import contextlib
import gc
import math
import os
import resource
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable

import msgspec
import zmq

from hearth.shared.errors import BadInputError, SetupError
from hearth.shared.log import log, start_logging, task_in_hand
from hearth.shared.runtime.bus import wire
from hearth.shared.runtime.bus.messages import Halt, Message, Result, Status, Trouble
from hearth.shared.runtime.bus.topics import TOPICS
from hearth.shared.runtime.bus.wire import Envelope
from hearth.shared.runtime.process import stages
from hearth.shared.runtime.process.heartbeat import Heartbeat
from hearth.shared.runtime.settings import settings

Handler = Callable[[Message], Iterable[Message]]
Periodic = Callable[[], Iterable[Message]]

WARM_AFTER = 100  # messages, after which a stage's use of memory should have settled
MOST_GROWTH = 1.06  # of a leaking stage's memory from then on, before it is replaced
WATCH_SECONDS = 0.2
HARD_SECONDS = 0.3  # of processor time on one message, after which a stage steps aside if asked
RESTING_SECONDS = 2.0  # without a message, after which a stage releases memory
STALLED_SECONDS = 1.5  # or by the clock, as when it waits for a language model
YOUNG_OBJECTS = 200_000  # that one message may make before it has to wait for a collection
COLLECT_AFTER = 2_000  # new objects that are worth a collection, once the answer has been sent
DISK_FAULTS = ("SQLITE_FULL", "SQLITE_IOERR")  # these don't end a task: the executor asks again


def serve(
    name: str,
    handle: Handler,
    tick: Periodic | None = None,
    period: float = 1.0,
    reconnected: Periodic | None = None,
) -> None:
    """Work as the stage `name` until stopped.

    What `handle` gives is sent all at once when it has returned, or not at all. `tick` is called
    every `period` seconds, between messages, and `reconnected` on joining each new bus.
    """
    start_logging(name, settings().log.level)
    gc.freeze()  # or a task would sometimes wait for a collection of everything that is loaded
    gc.set_threshold(YOUNG_OBJECTS)
    _Worker(name, handle, tick, period, reconnected).run()


def attend(name: str) -> None:
    """For a process with a loop of its own: show in `hearth status`, and answer the keeper."""
    threading.Thread(target=serve, args=(name, lambda _: ()), daemon=True).start()


def answer(name: str, handle: Handler, envelope: Envelope) -> list[Envelope]:
    """A stage's replies to one message. An exception becomes a reply that reports it."""
    header = envelope.header
    try:
        return [wire.seal(reply, header.id) for reply in handle(envelope.open())]
    except BadInputError as error:
        log.info("bad input", topic=envelope.topic, reason=str(error))
        rejected, is_transient, reason = True, False, str(error)
    except SetupError as error:
        log.error("failed", topic=envelope.topic, reason=str(error))
        rejected, is_transient, reason = False, False, str(error)
    except Exception as error:
        log.exception("failed", topic=envelope.topic)
        rejected, reason = False, f"the {name} failed: {type(error).__name__}: {error}"
        is_transient = getattr(error, "sqlite_errorname", "").startswith(DISK_FAULTS)
    reason = reason.encode(errors="replace").decode()
    reply: Message
    if rejected and envelope.topic == "task":
        reply = wire.refuse(envelope, "rejected", reason)
    elif is_transient or name == "executor" or TOPICS[envelope.topic].request:
        reply = Trouble(task=header.task, reason=reason)
    else:
        status: Status = "rejected" if rejected else "failed"
        reply = Halt(task=header.task, turn=header.turn, status=status, reason=reason)
    return [wire.seal(reply, header.id)]


def release_memory() -> None:
    """Give back to the system what the last tasks have left free."""
    import ctypes

    gc.collect()
    with contextlib.suppress(AttributeError):  # only glibc has this
        ctypes.CDLL(None).malloc_trim(0)


def collect_garbage() -> None:
    """Collect garbage on Python's usual schedule, but between messages, when no task waits."""
    young, middle, old = gc.get_count()
    if young > COLLECT_AFTER:
        gc.collect(2 if old >= 10 else 1 if middle >= 10 else 0)


class _Worker:
    def __init__(
        self,
        name: str,
        handle: Handler,
        tick: Periodic | None,
        period: float,
        reconnected: Periodic | None,
    ) -> None:
        self.name, self.handle, self.reconnected = name, handle, reconnected
        self.tick, self.period = tick, period
        self.socket = wire.connect()
        self.heartbeat = Heartbeat()
        self.inbox: deque[Envelope] = deque()
        self.socket_lock = threading.Lock()  # the watchdog has the socket only during `handle`
        self.task: str | None = None
        self.awake_at = time.monotonic()
        self.timeout = math.inf
        self.handled = 0
        self.rests_at = math.inf
        self.worked_before = 0.0  # the processor time at which the current message was begun
        self.memory_limit = math.inf

    def run(self) -> None:
        self.socket_lock.acquire()
        threading.Thread(target=self._watch, daemon=True).start()
        next_tick = time.monotonic() + self.period if self.tick else math.inf
        while True:
            now = self.awake_at = time.monotonic()
            self.heartbeat.beat()
            if now >= next_tick:
                next_tick += self.period * (1 + (now - next_tick) // self.period)
                self._send_from(self.tick)
            if now >= self.rests_at:
                self.rests_at = math.inf
                release_memory()
            pause = min(self.heartbeat.period, max(0, next_tick - time.monotonic()))
            if not self.inbox:
                self._listen(pause)
            if self.inbox and not self._receive(self.inbox.popleft()):
                return

    def _listen(self, seconds: float) -> None:
        """Receive one message, which is three frames. A timeout costs less than a poll."""
        if seconds != self.timeout:
            self.socket.set(zmq.RCVTIMEO, math.ceil(seconds * 1000))
            self.timeout = seconds
        with contextlib.suppress(zmq.Again):
            self.inbox += wire.parse([self.socket.recv() for _ in range(3)])

    def _receive(self, envelope: Envelope) -> bool:
        match envelope.topic:
            case topic if topic in TOPICS:
                self._work(envelope)
            case "welcome":
                hello = wire.Hello(
                    self.name, os.getpid(), os.uname().nodename, self.heartbeat.replaces
                )
                wire.send(self.socket, [wire.signal("hello", hello)])
                self._send_from(self.reconnected)
                log.info("ready", pid=os.getpid())
            case "refused":
                raise SetupError(msgspec.msgpack.decode(envelope.body)["reason"])
        return envelope.topic != "leave"

    def _work(self, envelope: Envelope) -> None:
        began = self.awake_at = time.monotonic()
        self.task, self.worked_before = envelope.header.task, time.process_time()
        task_in_hand.set(self.task)
        self.socket_lock.release()
        replies = answer(self.name, self.handle, envelope)
        self.socket_lock.acquire()
        wire.send(self.socket, [wire.signal("done"), *replies])
        log.debug("handled", topic=envelope.topic, ms=round(1000 * (time.monotonic() - began), 2))
        task_in_hand.set("")
        self._log_results(replies)
        collect_garbage()
        self.rests_at = time.monotonic() + RESTING_SECONDS
        if self.name in stages.LEAKY:
            self._check_memory()

    def _send_from(self, produce: Periodic | None) -> None:
        try:
            envelopes = [wire.seal(message) for message in produce()] if produce else []
        except Exception:
            log.exception("failed")
        else:
            wire.send(self.socket, envelopes)
            self._log_results(envelopes)

    def _log_results(self, envelopes: list[Envelope]) -> None:
        for envelope in envelopes:
            if envelope.topic == "result" and isinstance(end := envelope.open(), Result):
                log.info(end.status, task=end.task, id=end.id, reason=end.reason)

    def _check_memory(self) -> None:
        """If memory has grown too much, have a successor started while this process works on."""
        self.handled += 1
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        if self.handled == WARM_AFTER:
            self.memory_limit = memory * MOST_GROWTH
        elif memory > self.memory_limit:
            self.heartbeat.ask_for_successor()

    def _is_slow(self) -> bool:
        """Whether the job is slow, mainly by CPU time: a new process can't help a busy host."""
        is_hard = time.process_time() - self.worked_before > HARD_SECONDS
        return is_hard or time.monotonic() - self.awake_at > STALLED_SECONDS

    def _watch(self) -> None:
        """While the main thread is busy, send heartbeats and act on `aside` and `abandon`."""
        solver, replicable = self.name in stages.SOLVERS, self.name in stages.STATELESS
        patience = math.inf if solver else settings().bus.patience
        while True:
            time.sleep(WATCH_SECONDS if replicable else self.heartbeat.period)
            if time.monotonic() - self.awake_at < patience:
                self.heartbeat.beat()
            if replicable and self.socket_lock.acquire(blocking=False):
                while self.socket.poll(0):
                    self._listen(0)
                heard = {(each.topic, each.header.task) for each in self.inbox}
                if ("aside", "") in heard and self._is_slow():
                    self.heartbeat.step_aside()
                if solver and ("abandon", self.task) in heard:
                    log.info("abandoned", task=self.task)
                    os._exit(0)
                self.socket_lock.release()
