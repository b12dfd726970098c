"""`hearth.plan`: one task through the stages' own functions, with no bus and no stores."""

import contextlib
import os
import threading
import time
from collections import deque
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, Unpack

import msgspec

from hearth.services.compiler import stage as compiler
from hearth.services.executor import ending
from hearth.services.executor.decisions import decided, halted
from hearth.services.executor.outcomes import perceived
from hearth.services.executor.journal import Journal
from hearth.services.executor.admission import new_run, opening, worlds_of
from hearth.services.executor.timers import Timers
from hearth.services.perception import stage as perception
from hearth.services.reasoner import stage as reasoner
from hearth.services.simulator.home_description import read_home
from hearth.services.simulator.scene_world import view_of
from hearth.services.simulator.starting_scene import starting_scene
from hearth.shared.errors import BadInputError
from hearth.shared.home.goals import parse_goal
from hearth.shared.home.scene import write_scene
from hearth.shared.home.time_constraints import Listed
from hearth.shared.planning.model.plans import Problem
from hearth.shared.runtime import store
from hearth.shared.runtime.bus import messages as m
from hearth.shared.runtime.bus.messages import Observe, Result
from hearth.shared.runtime.settings import settings
from hearth.tasks import TaskLine, read_line, rejected

if TYPE_CHECKING:
    from hearth.services.simulator.session import Session

File: TypeAlias = str | os.PathLike[str] | bytes  # its path, or its content
FILES = ("scene", "game", "domain", "problem")

_problem = msgspec.msgpack.Decoder(Problem).decode
_one_game = threading.Lock()  # all games share one copy of their engine


class Fields(TypedDict, total=False):
    """The fields of a task line."""

    id: str | int | None
    text: str | None
    goal: Sequence[str] | None
    scene: File | dict[str, Any] | None  # or the graph itself
    game: File | None
    domain: File | None
    problem: File | None
    observe: Observe | None
    deadline: float | None
    agents: int | None
    at: str | None
    by: str | None
    every: str | None
    when: str | int | None
    lasting: str | None
    world: str | None
    speaker: str | int | None


def plan(**fields: Unpack[Fields]) -> Result:
    """A whole plan for a task, in a copy of its world: by default, of the lasting home.

    Nothing is done, learned or written. Bad input gives the status `rejected`.
    """
    try:
        return planned(task_of(fields))
    except BadInputError as error:
        return rejected(fields.get("id"), error)


def task_of(fields: Fields) -> m.Task:
    given: dict[str, Any] = dict(fields)
    contents = {
        name: given.pop(name) for name in FILES if isinstance(given.get(name), bytes | dict)
    }
    if isinstance(given.get("goal"), str):
        given["goal"] = [given["goal"]]
    try:
        line: TaskLine = read_line(msgspec.json.encode(given, enc_hook=os.fspath))
        for name, content in contents.items():
            contents[name] = content if isinstance(content, bytes) else msgspec.json.encode(content)
    except (ValueError, TypeError) as error:
        raise BadInputError(str(error)) from None
    if line.after is not None or line.approves is not None:
        raise BadInputError("`after` or `approves` needs the agent, which keeps what a task has left")
    return msgspec.structs.replace(line.task(Path(), frozen=True), **contents)


def planned(task: m.Task) -> Result:
    in_home = not worlds_of(task)
    if in_home:
        from hearth.services.simulator.lasting_home import current

        task.scene = write_scene(current())
    timers = standing_timers() if in_home else []
    with store.unsaved(), _one_game if task.game is not None else contextlib.nullcontext():
        return _Rehearsal(task, in_home, timers).result()


def standing_timers() -> list[Listed]:
    """The home's timers, whose rules bind a plan. It creates no store if there is none."""
    if not store.exists("journal"):
        return []
    journal = Journal()
    with contextlib.closing(journal.db):
        return Timers(journal).listed()


class _Rehearsal:
    """Passes one task's messages from stage to stage.

    A plan that reaches the goal is the result. If the agent must look first, its steps are
    carried out in a copy of the world.
    """

    def __init__(self, task: m.Task, in_home: bool, timers: list[Listed]) -> None:
        run = self._run = new_run(task)
        request, run.awaiting, run.turn = run.case.request, "decision", 1
        request.deadline = request.deadline or time.time() + settings().executor.deadline
        request.in_home, request.timers = in_home, timers
        self._opening = opening(task, run)

    def result(self) -> Result:
        run, messages = self._run, deque[m.Message]([self._opening])
        while run.awaiting != "nothing":
            if time.time() > run.deadline:
                run.changes = []  # nothing was really turned on
                messages += ending.interrupt(run, "failed", ending.OUT_OF_TIME)
            else:
                messages += self._answers(messages.popleft())
        run.result.dry_run = True
        return run.result

    def _answers(self, message: m.Message) -> Iterable[m.Message]:
        key, turn, run = message.task, message.turn, self._run
        match message:
            case m.Open(scene=bytes(scene), observe="full"):  # the simulator may not be needed
                start = starting_scene(read_home(scene, message.world), message.world, message.speaker)
                seen = view_of(start, message.agents)
                seen.at, seen.turn, seen.case = time.time(), turn, message.case
                return [seen]
            case m.Open() | m.Act():
                session = self._session
                seen = session.earlier_answer(message) or session.answer(message, time.time())
                return [msgspec.structs.replace(seen, case=message.case)]
            case m.Observation():
                return perception.handle(message)
            case m.Perceived(case=case) if case.request.literals and not case.request.in_home:
                case.readings = [parse_goal(case.request.literals)]
                return [m.Situation(task=key, turn=turn, case=case)]
            case m.Perceived():
                from hearth.services.interpreter import stage as interpreter

                return interpreter.handle(message)
            case m.Situation():
                return compiler.handle(m.Recalled(task=key, turn=turn, case=message.case))
            case m.Program():
                return reasoner.handle(message)
            case m.Candidates():
                return self._decided(m.Decision(**msgspec.structs.asdict(message)))
            case m.Percept():
                return perceived(run, message)
            case m.Halt():
                return halted(run, message)
        return ()

    def _decided(self, decision: m.Decision) -> Iterable[m.Message]:
        run, problem = self._run, _problem(decision.problem)
        if len(decision.plans) > 1:
            from hearth.services.scorer.stage import Scorer

            Scorer().score(decision)
        is_final = problem.whole and not (
            decision.case.goal.looks or run.result.steps or run.ending
        )
        run.result.dry_run = is_final and self._opening.observe == "full" and not self._opening.game
        return decided(run, decision, problem)

    @cached_property
    def _session(self) -> "Session":
        from hearth.services.simulator.loading import load_world
        from hearth.services.simulator.session import Session

        session = Session(load_world(self._opening))
        session.answer(self._opening, time.time())
        return session
