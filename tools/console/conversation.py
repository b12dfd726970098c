"""Reads the recording, and gives the latest tasks of all clients as requests with their replies."""

import re
from contextlib import closing, suppress
from functools import lru_cache

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hearth.services.executor.journal import Journal
from hearth.shared.errors import BadInputError
from hearth.shared.runtime.bus import messages as m
from hearth.shared.runtime.bus import recording
from hearth.shared.runtime.bus.recording import RecordedTask

TURNS = 60
TASKS_READ = 5 * TURNS  # for some tasks are no part of the conversation
TIMER_NAME = re.compile(r" \((timer|routine|rule) [0-9a-f]{8}\)")  # of use only to `hearth cancel`


class Turn(Struct, omit_defaults=True):
    key: str
    at: float
    status: str  # a result's, or else `waiting` or `running`
    text: str = ""
    goal: list[str] = []
    observe: m.Observe = "full"
    dry_run: bool = False
    speaker: str = ""  # if the task named one
    elsewhere: str = ""  # the kind of world that it had, unless that was the home
    is_request: bool = False  # and not a look, such as `hearth home` takes, nor a stray message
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
        return (
            self.dry_run and self.status == "done" and bool(self.understood) and not self.elsewhere
        )


def turns() -> list[Turn]:
    """Oldest first. A preview is left out once it has been carried out or dropped."""
    tasks = recording.tasks(TASKS_READ)
    read = (replace(_finished_turn(task)) if task.status else _turn(task) for task in tasks)
    newest_first = [turn for turn in read if turn.is_request]
    journal = Journal()
    with closing(journal.db):
        open_previews, latest = journal.open_previews(), journal.latest_in_home()
    for turn in newest_first:
        turn.awaits_approval = turn.key in open_previews
        turn.awaits_reply = bool(turn.question and latest and latest.task == turn.key)
    shown = [turn for turn in newest_first if turn.awaits_approval or not turn.is_preview]
    return shown[:TURNS][::-1]


def _turn(task: RecordedTask) -> Turn:
    turn = Turn(task.key, task.at, task.status or "waiting")
    for record in recording.read(task.key):
        if record.topic in ("task", "open", "result"):
            with suppress(BadInputError):  # the recording also has messages that were refused
                _fill_in(turn, record.open())
        if turn.status == "running":
            break
    return turn


def _words_of(name: str) -> str:
    records = recording.read(recording.find(name))
    tasks = (record.open() for record in records if record.topic == "task")
    return next((task.text.strip() for task in tasks if isinstance(task, m.Task)), "")


_finished_turn = lru_cache(maxsize=2 * TASKS_READ)(_turn)


def _fill_in(turn: Turn, message: m.Message) -> None:
    match message:
        case m.Task():
            turn.text, turn.goal = message.text.strip(), message.goal
            turn.observe, turn.dry_run = message.observe, message.dry_run
            turn.is_request, turn.speaker = not message.look, message.speaker
            if message.approves:
                turn.text = _words_of(message.approves)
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
            turn.answer = TIMER_NAME.sub("", turn.answer)
            turn.steps = len(message.steps)
