"""Reads the recording, and gives the latest tasks of all clients as requests with their replies."""

from contextlib import suppress
from functools import lru_cache

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hearth.shared.errors import BadInputError
from hearth.shared.runtime.bus import messages as m
from hearth.shared.runtime.bus import recording
from hearth.shared.runtime.bus.recording import RecordedTask

TURNS = 60
TASKS_READ = 5 * TURNS  # for some tasks are no part of the conversation


class Turn(Struct, omit_defaults=True):
    key: str
    at: float
    status: str  # a result's, or else `waiting` or `running`
    text: str = ""
    goal: list[str] = []
    observe: m.Observe = "full"
    dry_run: bool = False
    elsewhere: str = ""  # the kind of world that it had, unless that was the home
    is_request: bool = False  # and not a look, such as `hearth home` takes, nor a stray message
    is_asked: bool = False  # by a client, and not by a timer
    understood: str = ""
    reason: str = ""
    caveat: str = ""
    answer: str = ""
    question: str = ""
    options: list[str] = []
    steps: int = 0
    awaits_reply: bool = False  # to its question
    awaits_approval: bool = False  # it is a preview that can still be carried out

    @property
    def is_preview(self) -> bool:
        return self.dry_run and self.status == "done" and not (self.elsewhere or self.answer)


def turns() -> list[Turn]:
    """Oldest first. A preview is left out once it has been carried out or dropped."""
    found: list[Turn] = []
    for task in recording.tasks(TASKS_READ):
        turn = replace(_finished_turn(task)) if task.status else _turn(task)
        turn.awaits_approval = turn.is_preview and not _was_cancelled(turn.key)
        if turn.is_request and turn.is_preview == turn.awaits_approval:
            found.append(turn)
        if len(found) == TURNS:
            break
    spoken = (turn for turn in found if turn.is_asked and not (turn.elsewhere or turn.is_preview))
    if latest := next(spoken, None):
        latest.awaits_reply = bool(latest.question)
    return found[::-1]


def _was_cancelled(key: str) -> bool:
    return any(record.topic == "cancel" for record in recording.read(key))


def _turn(task: RecordedTask) -> Turn:
    turn = Turn(task.key, task.at, task.status or "waiting")
    for record in recording.read(task.key):
        if record.topic in ("task", "open", "result"):
            with suppress(BadInputError):  # the recording also has messages that were refused
                _fill_in(turn, record.open())
        if turn.status == "running":
            break
    return turn


_finished_turn = lru_cache(maxsize=2 * TASKS_READ)(_turn)


def _fill_in(turn: Turn, message: m.Message) -> None:
    match message:
        case m.Task():
            turn.text, turn.goal = message.text.strip(), message.goal
            turn.observe, turn.dry_run = message.observe, message.dry_run
            turn.is_asked, turn.is_request = True, not message.look
            worlds = {"scene": message.scene, "game": message.game, "PDDL world": message.domain}
            turn.elsewhere = next((name for name, file in worlds.items() if file is not None), "")
        case m.Open():
            case = msgspec.msgpack.decode(message.case, type=m.Case)
            turn.text = turn.text or case.request.text  # a timer's task was sent by no client
            turn.is_request = not case.request.look
            if case.request.given and not turn.text:
                turn.goal = [*map(str, case.request.given.literals())]
            if not case.request.in_home:
                turn.elsewhere = turn.elsewhere or "scene"
            if turn.status == "waiting":
                turn.status = "running"
        case m.Result():
            for field in ("understood", "reason", "caveat", "answer", "question", "options"):
                setattr(turn, field, getattr(message, field))
            turn.steps = len(message.steps)
