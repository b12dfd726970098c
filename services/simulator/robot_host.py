"""Runs a user's `World` in the simulator's place on the bus.

The world is called on the main thread, where an action may take minutes. The bus is served on
another, with a second simulator for the tasks that bring their own scene.

A chore goes on after a crash of this process, but not after someone has stopped it.
"""

import contextlib
import queue
import signal
import subprocess
import threading
import time
from collections.abc import Iterator

from hearth.services.simulator import robot_snapshot
from hearth.services.simulator.robot import RobotEngine
from hearth.services.simulator.robot_interface import RobotWorld
from hearth.services.simulator.stage import Simulator
from hearth.services.simulator.world import WorldError
from hearth.shared.log import start_logging
from hearth.shared.runtime import folders, store
from hearth.shared.runtime.bus import wire
from hearth.shared.runtime.bus.messages import (
    Act,
    Changed,
    Close,
    Disturb,
    Halt,
    Message,
    Open,
    Progress,
)
from hearth.shared.runtime.process import runtime, stages
from hearth.shared.runtime.process.keeper import KEEPER
from hearth.shared.runtime.settings import settings

SENDING_SECONDS = 0.01
STOPPING_SECONDS = 5.0  # for the agent to give the results of the chores that a stop cancels
QUIET_SECONDS = 0.3  # after the last of those, in which no other has begun
STOPPED = "the robot was stopped"


def host(world: RobotWorld) -> None:
    start_logging("world", settings().log.level)
    if threading.current_thread() is threading.main_thread():
        for number in signal.SIGTERM, signal.SIGHUP:
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), _rest_of_the_agent():
        _Host(world).run()
    store.checkpoint()


@contextlib.contextmanager
def _rest_of_the_agent() -> Iterator[None]:
    if settings().bus.connect or folders.is_claimed("agent"):
        yield
        return
    others = [name for name in stages.PROCESSES if name != "simulator"]
    # In a session of its own, so that it outlasts a Ctrl-C until the chores have been cancelled.
    with subprocess.Popen([*KEEPER, *others], start_new_session=True) as keeper:
        try:
            yield
        finally:
            keeper.terminate()


class _Host:
    def __init__(self, world: RobotWorld) -> None:
        self._world = world
        self._inbox: queue.SimpleQueue[Message | Exception] = queue.SimpleQueue()
        self._outbox: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._pending: set[tuple[str, int]] = set()  # task and turn, which may be sent again
        self._ended: dict[str, threading.Event] = {}  # for each task in the home
        self._acting = ""  # the key of the task whose action is under way
        world.cancelled, world.progress = threading.Event(), self._report_progress

    def run(self) -> None:
        engine = RobotEngine(self._world)
        simulator = Simulator(engine.as_home())
        threading.Thread(target=self._serve_bus, daemon=True).start()
        try:
            self._work(engine, simulator)
        except KeyboardInterrupt:
            self._cancel_chores(simulator)

    def _work(self, engine: RobotEngine, simulator: Simulator) -> None:
        with contextlib.suppress(WorldError):  # the first task will say what is wrong
            engine.begin()  # so that the console has a home to show
        with robot_snapshot.publishing(engine.senses) as publish:
            while True:
                publish()
                for reply in self._next_replies(simulator):
                    self._outbox.put(reply)

    def _cancel_chores(self, simulator: Simulator) -> None:
        """End the chore under way, and those that wait for it, without moving the robot again."""
        try:
            for task, turn in self._pending.copy():
                self._outbox.put(_cancelled(task, turn))
            self._pending.clear()
            for task in self._ended.copy():  # it may be in a wait, which this ends with a look
                self._outbox.put(Changed(task=task))
            end = time.monotonic() + STOPPING_SECONDS
            while time.monotonic() < end:
                try:
                    message = self._inbox.get(timeout=QUIET_SECONDS)
                except queue.Empty:
                    if not self._ended:
                        return
                    continue
                if isinstance(message, Open | Act):
                    self._pending.discard((message.task, message.turn))
                    self._outbox.put(_cancelled(message.task, message.turn))
                elif isinstance(message, Close):
                    simulator.handle(message)
        finally:
            if occupant := simulator.log.occupant():  # so it can't go on, even if nobody heard
                simulator.handle(Close(task=occupant))

    def _next_replies(self, simulator: Simulator) -> list[Message]:
        try:
            message = self._inbox.get(timeout=settings().simulator.tick)
        except queue.Empty:
            return simulator.tick()
        if isinstance(message, Exception):
            raise message
        return self._answer(message, simulator)

    def _answer(self, message: Message, simulator: Simulator) -> list[Message]:
        if isinstance(message, Open | Act):
            if ended := self._ended.get(message.task):
                self._acting, self._world.cancelled = message.task, ended
            else:  # it was cancelled while this waited
                self._pending.discard((message.task, message.turn))
                return []
        answers = runtime.answer("simulator", simulator.handle, wire.seal(message))
        self._pending.discard((message.task, message.turn))
        return [envelope.open() for envelope in answers]

    def _report_progress(self, words: str) -> None:
        self._outbox.put(Progress(task=self._acting, words=str(words)))

    def _serve_bus(self) -> None:
        try:
            self._scenes = Simulator()
            if task := self._scenes.log.occupant():
                self._ended[task] = threading.Event()
            runtime.serve("simulator", self._route, self._send, SENDING_SECONDS)
        except Exception as error:
            self._inbox.put(error)

    def _route(self, message: Message) -> list[Message]:
        key = message.task
        if isinstance(message, Open) and message.in_home:
            self._ended.setdefault(key, threading.Event())
        if key not in self._ended and not (isinstance(message, Disturb) and not key):
            return self._scenes.handle(message)
        if isinstance(message, Close):
            self._ended.pop(key).set()
        elif isinstance(message, Open | Act):
            if (key, message.turn) in self._pending:
                if isinstance(message, Act) and message.interrupt:
                    self._ended[key].set()
                return []
            if self._ended[key].is_set():  # the actions of the safe stop are not to be cut short
                self._ended[key] = threading.Event()
            self._pending.add((key, message.turn))
        self._inbox.put(message)
        return []

    def _send(self) -> list[Message]:
        return [self._outbox.get() for _ in range(self._outbox.qsize())]


def _cancelled(task: str, turn: int) -> Halt:
    return Halt(task=task, turn=turn, status="cancelled", reason=STOPPED)
