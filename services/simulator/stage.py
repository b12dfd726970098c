"""The simulator: takes `Open`, `Act`, `Disturb` and `Close`, and gives observations.

It logs each request before it answers, so after a crash a repeated turn gets the same answer.
"""

import sqlite3
import time
from collections import OrderedDict
from contextlib import nullcontext, suppress

from msgspec.structs import replace

from hearth.services.simulator import between_tasks
from hearth.services.simulator.apartment import built_in
from hearth.services.simulator.disturbances import disturbed
from hearth.services.simulator.event_log import HOME, EventLog
from hearth.services.simulator.loading import load_world, simulate, unity_home
from hearth.services.simulator.scene_world import SceneWorld
from hearth.services.simulator.session import Session
from hearth.services.simulator.starting_scene import starting_scene
from hearth.services.simulator.world import LiveHome, World, WorldError
from hearth.shared.errors import BadInputError
from hearth.shared.home.scene import Scene, read_scene, write_scene
from hearth.shared.runtime import store
from hearth.shared.runtime.bus.messages import (
    NOTHING,
    Act,
    Changed,
    Close,
    Disturb,
    Disturbed,
    Halt,
    Message,
    Open,
    Status,
    Tick,
)
from hearth.shared.runtime.settings import settings

WORLDS_IN_MEMORY = 256  # the rest are rebuilt from the event log when they are next needed
TICKS_PER_SWEEP = 10_000
CLOSES_PER_TRIM = 200


class Simulator:
    def __init__(self, live_home: LiveHome | None = None) -> None:
        self._live_home = live_home or unity_home()
        self.log = EventLog()
        self._sessions: OrderedDict[str, Session] = OrderedDict()
        self._under_way: dict[str, tuple[float, Act]] = {}  # paced actions, and when each ends
        self._ticks = self._closes = 0

    def handle(self, message: Message) -> list[Message]:
        if isinstance(message, Disturb) or (isinstance(message, Open) and message.in_home):
            store.finish_change()  # `hearth home load` may have been killed half way
        try:
            with self.log.db:
                return self._dispatch(message)
        except BadInputError as error:
            return [_halt(message, "rejected", str(error))]
        except WorldError as error:
            self._sessions.pop(message.task, None)  # the action may or may not have been done
            return [_halt(message, "failed", str(error))]
        except sqlite3.Error:
            self._sessions.clear()  # they may be ahead of the disk
            raise

    def tick(self) -> list[Message]:
        if self._ticks % TICKS_PER_SWEEP == 0:
            with self.log.db:
                self.log.sweep()
        self._ticks += 1
        out: list[Message] = [Tick(task="", number=self._ticks, at=time.time())]
        for end, act in list(self._under_way.values()):
            if end <= time.monotonic():
                out += self.handle(act)
        if self._live_home and (occupant := self.log.occupant()):
            out += self._news(occupant)
        return out

    def warm_up(self) -> None:
        """Look up the home's things now, so that its first task doesn't wait for that."""
        if not self._live_home:
            with suppress(Exception):  # each task in the home will report the error
                self._home()

    def home_now(self) -> Scene:
        """The home, with what a task that is acting there has done so far."""
        if self._live_home:
            try:
                return self._live_home.connect().scene()
            except WorldError as error:
                raise BadInputError(str(error)) from None
        session = self._session(task) if (task := self.log.occupant()) else None
        return (session and session.world.scene()) or self._home()

    def _dispatch(self, message: Message) -> list[Message]:
        match message:
            case Act() if self._still_under_way(message):
                return []
            case Open() | Act():
                return [self._answer(message)]
            case Disturb():
                return self._disturb(message)
            case Close():
                self._close(message.task)
        return []

    def _still_under_way(self, act: Act) -> bool:
        """Hold an action back for as long as `pace` or `speed` says that it takes."""
        speed = settings().simulator.speed
        seconds = max(settings().simulator.pace, act.seconds / speed if speed else 0)
        if act.interrupt or not (seconds and (act.action or act.line)):
            self._under_way.pop(act.task, None)
            return False
        if act.task not in self._under_way or self._under_way[act.task][1].turn < act.turn:
            self._under_way[act.task] = time.monotonic() + seconds, act
        if time.monotonic() < self._under_way[act.task][0]:
            return True
        del self._under_way[act.task]
        return False

    def _answer(self, request: Open | Act) -> Message:
        session = self._session(request.task)
        if session is None:
            if isinstance(request, Act) or self.log.is_closed(request.task):
                return _halt(request, "failed", "the simulator has no world for this task")
            if request.after:  # logged with the scene, so that it outlasts the earlier task's log
                request = replace(request, scene=self._left_by(request.after), after="")
            if request.in_home:  # logged with the world, in which a replay must then run
                request = replace(request, world=request.world or self.log.world())
            session = self._open(request)
        answer = session.earlier_answer(request)
        if answer is None:
            at = time.time()
            if session.world.live:  # an action there can't be taken back, even after a power cut
                self.log.db.commit()
            with store.durable(self.log.db) if session.world.live else nullcontext():
                self.log.append(replace(request, case=NOTHING), at)
            answer = session.answer(request, at)
        return replace(answer, case=request.case)

    def _open(self, opening: Open) -> Session:
        if opening.in_home:
            if (occupant := self.log.occupant()) is not None:
                self._close(occupant)  # its own Close was lost
            if not self._live_home:
                self.log.keep_home(write_scene(self._home()))
            self.log.enter_home(opening.task)
        if opening.id:
            self.log.hand_over(opening.id, opening.task)
        return self._replay(opening)

    def _left_by(self, task: str) -> bytes:
        """The scene that an earlier task ended with."""
        session = self._sessions.get(task) or self._rebuilt(task)
        self._sessions.pop(task, None)
        if session is None:
            raise WorldError("the task that this one follows had no world, or it is no longer kept")
        if (scene := session.world.scene()) is None:
            raise BadInputError("only a scene or the home can be taken up by a later task")
        return write_scene(scene)

    def _session(self, task: str) -> Session | None:
        if task in self._sessions:
            self._sessions.move_to_end(task)
            return self._sessions[task]
        return None if self.log.is_closed(task) else self._rebuilt(task)

    def _rebuilt(self, task: str) -> Session | None:
        openings = (event for event, _ in self.log.events(task) if isinstance(event, Open))
        opening = next(openings, None)
        return self._replay(opening) if opening else None

    def _replay(self, opening: Open) -> Session:
        session = Session(self._world(opening), opening.id)
        for event, at in self.log.events(opening.task):
            if isinstance(event, Disturb):
                with suppress(BadInputError):  # it was logged before there was a world to check it
                    session.disturb(event)
            else:
                session.answer(event, at, only_look=session.world.live)
        self._sessions[opening.task] = session
        if len(self._sessions) > WORLDS_IN_MEMORY:
            self._sessions.popitem(last=False)
        return session

    def _world(self, opening: Open) -> World:
        if not opening.in_home:
            return load_world(opening)
        if self._live_home and self._live_home.open:
            return self._live_home.open(opening)
        if self._live_home:
            return SceneWorld(self._live_home.connect(), opening, self._live_home.numbering)
        return simulate(self._kept(), opening, self.log.numbering().name)

    def _kept(self) -> Scene:
        """The stored home. While a task acts there, this is the home from before that task."""
        kept = self.log.home()
        return read_scene(kept) if kept else built_in(self.log.world())

    def _home(self) -> Scene:
        """The home as the next task would find it."""
        scene = starting_scene(self._kept(), self.log.world(), "")
        return between_tasks.later(scene, self.log.idle_seconds(), settings().simulator.speed)

    def _close(self, task: str) -> None:
        if task == self.log.occupant():
            session = None if self._live_home else self._session(task)
            if session and (scene := session.world.final_scene()):
                self.log.keep_home(write_scene(between_tasks.after_a_task(self._kept(), scene)))
            self.log.leave_home()
            self.log.forget(task)
        self.log.close(task)
        self._closes += 1
        if self._closes % CLOSES_PER_TRIM == 0:
            self.log.trim()
        self._sessions.pop(task, None)
        self._under_way.pop(task, None)

    def _disturb(self, disturb: Disturb) -> list[Message]:
        key = f"{disturb.task}/{disturb.key}"
        if disturb.key and (answer := self.log.earlier_answer(key)):
            return [answer]
        task = self._key_of(disturb.task) if disturb.task else self.log.occupant() or HOME
        answer = Disturbed(task=disturb.task, key=disturb.key)
        try:
            answer.waiting = self._change(task, disturb)
        except (BadInputError, WorldError) as error:
            answer.refusal = str(error)
        if disturb.key:
            self.log.note_answer(key, answer)
        return [answer, *self._news(task)]

    def _key_of(self, name: str) -> str:
        """A disturbance may name its task by key or by id."""
        named = (key for key, session in self._sessions.items() if session.id == name)
        return name if name in self._sessions else next(named, name)

    def _news(self, task: str) -> list[Message]:
        with suppress(WorldError):  # the task hears of that at its next action
            if task in self._sessions and self._sessions[task].has_news():
                return [Changed(task=task)]
        return []

    def _change(self, task: str, disturb: Disturb) -> bool:
        """Make a disturbance now, or keep it for later. Gives whether it was kept."""
        if task == HOME and disturb.change != "fail" and self._live_home:
            raise BadInputError(f"this home can be changed only in {self._live_home.called}")
        if disturb.change == "reset":
            if task != HOME:
                raise BadInputError("only the home can be reset, while no task acts in it")
            self.log.reset_home()
            return False
        if task == HOME:
            if disturb.change != "fail" and not disturb.after:
                self.log.keep_home(write_scene(disturbed(self._home(), disturb)))
                return False
            self._world(Open(task=HOME)).disturb(disturb, trial=True)
        elif self.log.is_closed(task):
            raise BadInputError("that task is over")
        session = self._session(task)
        waiting = session.disturb(disturb) if session else True
        self.log.append(replace(disturb, task=task), time.time())
        return waiting


def _halt(request: Message, status: Status, reason: str) -> Halt:
    return Halt(task=request.task, turn=request.turn, status=status, reason=reason)
