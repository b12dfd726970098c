"""The simulator: holds each task's world and ticks, whether or not anyone is thinking."""

import sqlite3
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import nullcontext, suppress

from msgspec.structs import replace

from hearth.services.simulator.alfworld import TextWorld
from hearth.services.simulator.apartment import apartment
from hearth.services.simulator.disturbances import disturbed
from hearth.services.simulator.evolving import EvolvingGraph
from hearth.services.simulator.logbook import HOME, Logbook
from hearth.services.simulator.pddl import PddlWorld
from hearth.services.simulator.session import Session
from hearth.services.simulator.unity import Unity
from hearth.services.simulator.worlds import GraphEngine, GraphWorld, World, WorldError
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

WORLDS_IN_MEMORY = 256  # the rest are rebuilt from the logbook when they are next needed
TICKS_A_SWEEP = 10_000
CLOSES_A_TRIM = 200


class Simulator:
    def __init__(self, outside: Callable[[], GraphEngine] | None = None) -> None:
        """`outside` connects each task to a world that is the home in place of the lasting one."""
        self._outside = outside
        self.log = Logbook()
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
        if self._ticks % TICKS_A_SWEEP == 0:
            with self.log.db:
                self.log.sweep()
        self._ticks += 1
        out: list[Message] = [Tick(task="", number=self._ticks, at=time.time())]
        for end, act in list(self._under_way.values()):
            if end <= time.monotonic():
                out += self.handle(act)
        if self._home_is_live() and (tenant := self.log.tenant()):
            out += self._news(tenant)
        return out

    def _home_is_live(self) -> bool:
        return bool(self._outside or settings().simulator.unity)

    def home_now(self) -> Scene:
        if settings().simulator.unity:
            try:
                return Unity(settings().simulator.unity).scene()
            except WorldError as error:
                raise BadInputError(str(error)) from None
        session = self._session(tenant) if (tenant := self.log.tenant()) else None
        if session and isinstance(session.world, GraphWorld):
            return session.world.engine.scene()
        return self._home()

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
        speed = settings().simulator.speed
        seconds = max(settings().simulator.pace, act.seconds / speed if speed else 0)
        if not (seconds and (act.action or act.line)):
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
            if (tenant := self.log.tenant()) is not None:
                self._close(tenant)  # its own Close was lost
            self.log.enter_home(opening.task)
        if opening.id:
            self.log.pass_on(opening.id, opening.task)
        return self._replay(opening)

    def _left_by(self, task: str) -> bytes:
        session = self._sessions.get(task) or self._rebuilt(task)
        self._sessions.pop(task, None)
        if session is None:
            raise WorldError("the task that this one follows had no world, or it is no longer kept")
        if not isinstance(session.world, GraphWorld):
            raise BadInputError("only a scene or the home can be taken up by a later task")
        return write_scene(session.world.engine.scene())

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
                with suppress(BadInputError):  # it came before the world that could refuse it
                    session.disturb(event)
            else:
                session.answer(event, at, only_look=session.world.live)
        self._sessions[opening.task] = session
        if len(self._sessions) > WORLDS_IN_MEMORY:
            self._sessions.popitem(last=False)
        return session

    def _world(self, opening: Open) -> World:
        if not opening.in_home:
            return own_world(opening)
        if self._outside:
            return GraphWorld(self._outside(), opening, "robot")
        if settings().simulator.unity:
            return GraphWorld(
                Unity(settings().simulator.unity),
                opening,
                f"unity {settings().simulator.apartment}",
            )
        return GraphWorld(EvolvingGraph(self._home()), opening, self.log.numbering().name)

    def _home(self) -> Scene:
        kept = self.log.home()
        return read_scene(kept) if kept else apartment()

    def _close(self, task: str) -> None:
        if task == self.log.tenant():
            session = None if self._home_is_live() else self._session(task)
            engine = getattr(session and session.world, "engine", None)
            if isinstance(engine, EvolvingGraph):
                self.log.keep_home(write_scene(engine.without_what_was_eaten()))
            self.log.leave_home()
            self.log.forget(task)
        self.log.close(task)
        self._closes += 1
        if self._closes % CLOSES_A_TRIM == 0:
            self.log.trim()
        self._sessions.pop(task, None)
        self._under_way.pop(task, None)

    def _disturb(self, disturb: Disturb) -> list[Message]:
        key = f"{disturb.task}/{disturb.key}"
        if disturb.key and (answer := self.log.earlier_answer(key)):
            return [answer]
        task = self._key_of(disturb.task) if disturb.task else self.log.tenant() or HOME
        answer = Disturbed(task=disturb.task, key=disturb.key)
        try:
            answer.waiting = self._change(task, disturb)
        except (BadInputError, WorldError) as error:
            answer.refusal = str(error)
        if disturb.key:
            self.log.note_answer(key, answer)
        return [answer, *self._news(task)]

    def _key_of(self, name: str) -> str:
        named = (key for key, session in self._sessions.items() if session.id == name)
        return name if name in self._sessions else next(named, name)

    def _news(self, task: str) -> list[Message]:
        with suppress(WorldError):  # the task hears of that at its next action
            if task in self._sessions and self._sessions[task].has_news():
                return [Changed(task=task)]
        return []

    def _change(self, task: str, disturb: Disturb) -> bool:
        """Make a disturbance, or keep it for later and say so."""
        if task == HOME and disturb.change != "fail" and self._home_is_live():
            where = "its own world" if self._outside else "Unity"
            raise BadInputError(f"this home can be changed only in {where}")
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


def own_world(opening: Open) -> World:
    """Of a task that brings one."""
    if opening.domain is not None:
        return PddlWorld(opening)
    if opening.game is not None:
        return TextWorld(opening)
    return GraphWorld(EvolvingGraph(read_scene(opening.scene or b"")), opening)


def _halt(request: Message, status: Status, reason: str) -> Halt:
    return Halt(task=request.task, turn=request.turn, status=status, reason=reason)
