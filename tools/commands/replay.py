"""`hearth replay`: play a recording back, export a task, or rerun a stage on its inputs."""

import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from hearth.shared.errors import BadInputError
from hearth.shared.runtime.bus import recording
from hearth.shared.runtime.bus.recording import Record
from hearth.shared.runtime.bus.topics import TOPICS
from hearth.shared.runtime.process.stages import RING
from hearth.tools import recorded_messages
from hearth.tools.commands.tap import JsonLines, OneTask, Topics
from hearth.tools.terminal import echo

LONGEST_PAUSE = 5.0  # seconds; an agent may have been idle for days


def replay(
    file: Annotated[
        Path | None, typer.Argument(help="An exported task, instead of the agent's recording.")
    ] = None,
    task: OneTask = None,
    topics: Topics = None,
    as_json: JsonLines = False,
    speed: Annotated[float, Option(min=0, help="1 is as it happened; 0 is at once.")] = 0,
    step: Annotated[bool, Option("--step", help="Wait for Enter after each message.")] = False,
    export: Annotated[Path | None, Option(help="Write the task to this one file.")] = None,
    stage: Annotated[str | None, Option(help="Only what this stage took and gave.")] = None,
    check: Annotated[
        bool, Option("--check", help="Rerun the stage, and exit 1 if it answers differently.")
    ] = False,
) -> None:
    """Print recorded messages, or rerun one stage on them."""
    recorded_messages.check_topics(topics or [])
    if (check or stage) and stage not in RING:
        raise BadInputError(f"--stage is one of {', '.join(RING)}")
    if export and not task:
        raise BadInputError("say which task to export, with --task")
    if file and task:
        raise BadInputError("an exported file holds one task, so leave --task out")
    key = recording.find(task) if task else None

    def source() -> Iterable[Record]:
        return recorded_messages.load(file) if file else recording.read(key)

    if export:
        recorded_messages.export(source(), export)
    elif check and stage:
        from hearth.tools.rerun import check_stage

        raise typer.Exit(0 if check_stage(stage, source(), as_json) else 1)
    else:
        wanted = (
            record
            for record in source()
            if (not topics or record.topic in topics)
            and stage in (None, record.sender, TOPICS[record.topic].consumer)
        )
        for record in _paced(wanted, speed):
            echo(
                recorded_messages.as_json(record) if as_json else recorded_messages.as_text(record)
            )
            if step and not sys.stdin.readline():
                return


def _paced(wanted: Iterable[Record], speed: float) -> Iterator[Record]:
    last = None
    for record in wanted:
        if speed > 0 and last:
            time.sleep(min(LONGEST_PAUSE, max(0, record.at - last.at) / speed))
        last = record
        yield record
