"""Runs one stage again on its recorded inputs, and compares its answers."""

import contextlib
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from importlib import import_module
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple
from unittest import mock

import msgpack

from hearth.shared.errors import BadInputError
from hearth.shared.log import start_logging
from hearth.shared.runtime import folders
from hearth.shared.runtime.bus.messages import Case, Message
from hearth.shared.runtime.bus.recording import Record
from hearth.shared.runtime.bus.topics import TOPICS
from hearth.shared.runtime.bus.wire import Envelope
from hearth.shared.runtime.process import runtime, stages
from hearth.shared.runtime.settings import settings
from hearth.tools.terminal import echo

# Fields that no rerun can match, and those that the recordings of earlier releases lack.
CLOCKS = {
    "at",
    "observed_at",
    "plan_ms",
    "deadline",
    "spent",
    "numbering",
    "simulated",
    "real_time",
}
SHOWN = 5  # differences for each input


class Difference(NamedTuple):
    where: str
    recorded: Any
    now: Any


def check_stage(stage: str, records: Iterable[Record], as_json: bool) -> bool:
    """Print what differs, and say whether nothing did."""
    compared = differing = 0
    for cause, differences in rerun(stage, records):
        compared += 1
        differing += bool(differences)
        task, turn = cause.header.task, cause.header.turn
        for each in differences:
            if as_json:
                line = {"topic": cause.topic, "task": task, "turn": turn} | each._asdict()
                echo(json.dumps(line, default=repr))
            else:
                echo(f"task {task}, turn {turn}, {each.where}")
                echo(f"  recorded: {each.recorded!r:.300}\n  now:      {each.now!r:.300}")
    if not compared:
        raise BadInputError(f"the recording has nothing that the {stage} answered")
    summary = f"{stage}: {differing} of {compared} answers differ"
    echo(summary, err=as_json)
    return not differing


def rerun(stage: str, records: Iterable[Record]) -> Iterator[tuple[Record, list[Difference]]]:
    """Each input whose answer was recorded, with how the stage's answer now differs."""
    stream = iter(records)
    first = list(islice(stream, 1))  # opens the recording before the home is swapped
    with _fresh(stage) as handle:
        answers: dict[str, tuple[Record, list[Envelope], list[Envelope]]] = {}
        answering = None
        for record in chain(first, stream):
            parent = record.header.parent if record.sender == stage else None
            if answering and answering != parent:  # the parts of one answer are recorded together
                yield _compare(*answers.pop(answering))
            answering = parent if parent in answers else None
            if answering:
                answers[answering][1].append(record.envelope)
            if TOPICS[record.topic].consumer == stage:
                with contextlib.redirect_stdout(sys.stderr):
                    now = runtime.answer(stage, partial(_unhurried, handle), record.envelope)
                answers[record.header.id] = record, [], now
        if answering:
            yield _compare(*answers[answering])


@contextlib.contextmanager
def _fresh(stage: str) -> Iterator[runtime.Handler]:
    """A stage that keeps a store starts with an empty one, and the agent's own is left alone."""
    start_logging(stage, settings().log.level)
    module = import_module(f"{stages.module(stage)}.stage")
    if stage in stages.STATELESS:
        yield module.handle
        return
    with tempfile.TemporaryDirectory() as scratch:
        with contextlib.suppress(FileNotFoundError):
            shutil.copy(folders.home() / "settings.toml", scratch)
        overrides = {
            "HEARTH_HOME": scratch,
            "HEARTH_KNOWLEDGE_FOLDER": settings().knowledge.folder,
            "HEARTH_SIMULATOR_UNITY": "",  # a rerun must never act in an outside world
            "HEARTH_SIMULATOR_PACE": "0",
            "HEARTH_SIMULATOR_SPEED": "0",
        }
        with mock.patch.dict(os.environ, overrides):
            settings.cache_clear()
            yield getattr(module, stage.capitalize())().handle
    settings.cache_clear()


def _unhurried(handle: runtime.Handler, message: Message) -> Iterable[Message]:
    """Handles a recorded message without its deadline, which has long passed."""
    if isinstance(case := getattr(message, "case", None), Case):
        case.request.deadline = None
    return handle(message)


def _compare(
    cause: Record, recorded: list[Envelope], now: list[Envelope]
) -> tuple[Record, list[Difference]]:
    old, new = ([(each.topic, _unpack(each.body)) for each in side] for side in (recorded, now))
    if [topic for topic, _ in old] != [topic for topic, _ in new]:
        gist = ([f"{t} {body.get('reason', '')}".strip() for t, body in s] for s in (old, new))
        return cause, [Difference("topics", *gist)]
    found = (d for (t, a), (_, b) in zip(old, new, strict=True) for d in _differences(t, a, b))
    return cause, list(islice(found, SHOWN))


def _unpack(body: bytes) -> Any:
    return msgpack.unpackb(body, strict_map_key=False)


def _differences(where: str, old: Any, new: Any) -> Iterator[Difference]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in [key for key in old | new if key not in CLOCKS]:
            yield from _differences(f"{where}.{key}", old.get(key), new.get(key))
    elif isinstance(old, list) and isinstance(new, list) and _nested(old + new):
        for index, pair in enumerate(zip_longest(old, new)):
            yield from _differences(f"{where}[{index}]", *pair)
    else:
        yield Difference(where, old, new)


def _nested(values: list[Any]) -> bool:
    return any(isinstance(each, dict | list) for each in values)
