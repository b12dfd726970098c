"""The latest tasks, from any client, each as a request and its reply."""

from contextlib import suppress
from functools import lru_cache

import msgspec
from msgspec import Struct

from hearth.shared.errors import BadInputError
from hearth.shared.runtime.bus import messages as m
from hearth.shared.runtime.bus import recording
from hearth.shared.runtime.bus.recording import RecordedTask

TURNS = 60


class Turn(Struct, omit_defaults=True):
    key: str
    at: float
    status: str  # a result's, or else `waiting` or `running`
    text: str = ""
    goal: list[str] = []
    observe: m.Observe = "full"
    dry_run: bool = False
    elsewhere: str = ""  # its world, unless that is the home
    understood: str = ""
    reason: str = ""
    caveat: str = ""
    answer: str = ""
    question: str = ""
    options: list[str] = []
    steps: int = 0


def turns() -> list[Turn]:
    """Oldest first."""
    return [_ended(task) if task.status else _turn(task) for task in recording.tasks(TURNS)[::-1]]


def _turn(task: RecordedTask) -> Turn:
    turn = Turn(task.key, task.at, task.status or "waiting")
    for record in recording.read(task.key):
        if record.topic in ("task", "open", "result"):
            with suppress(BadInputError):  # the recording has what was refused, too
                _note(turn, record.open())
        if turn.status == "running":
            break
    return turn


_ended = lru_cache(maxsize=2 * TURNS)(_turn)


def _note(turn: Turn, message: m.Message) -> None:
    match message:
        case m.Task():
            turn.text, turn.goal = message.text.strip(), message.goal
            turn.observe, turn.dry_run = message.observe, message.dry_run
            worlds = {"scene": message.scene, "game": message.game, "PDDL world": message.domain}
            turn.elsewhere = next((name for name, file in worlds.items() if file is not None), "")
        case m.Open():
            case = msgspec.msgpack.decode(message.case, type=m.Case)
            turn.text = turn.text or case.text  # a timer's task was sent by no client
            if case.given and not turn.text:
                turn.goal = [*map(str, case.given.literals())]
            if not case.in_home:
                turn.elsewhere = turn.elsewhere or "scene"
            if turn.status == "waiting":
                turn.status = "running"
        case m.Result():
            for field in ("understood", "reason", "caveat", "answer", "question", "options"):
                setattr(turn, field, getattr(message, field))
            turn.steps = len(message.steps)
