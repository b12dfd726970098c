"""`hearth batch`: a result line for each task line."""

import contextlib
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from hearth.client import Client, NoAgentError, Result, Task, Trouble
from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.runtime.bus.messages import Observe
from hearth.shared.text import decode, unzip
from hearth.tasks import Id, read_line, rejected, result_line
from hearth.tools.agent import agent
from hearth.tools.commands.do import Frozen
from hearth.tools.terminal import echo, read_argument

AHEAD = 32  # tasks that are sent and not yet accepted, behind which a cancel must wait


class _Named(msgspec.Struct):
    id: Id = None


def batch(
    tasks: Annotated[Path, typer.Argument(help="A file of JSON task lines, or - for stdin.")],
    jobs: Annotated[int, typer.Option("--jobs", "-j", min=1, help="Tasks at a time.")] = 4,
    frozen: Frozen = False,
) -> None:
    """Do every task in a file, and print a JSON result line for each, in the file's order."""
    lines = read_lines(tasks)
    counts: Counter[str] = Counter()
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    progress = Progress(*columns, console=console, redirect_stdout=False, refresh_per_second=4)
    progress.disable = not console.is_terminal or sys.stdout.isatty()
    with agent() as client, progress:
        work = parse_lines(lines, tasks.parent, frozen)
        bar = progress.add_task(tasks.name, total=len(lines))
        for result in run_all(client, work, min(jobs, limits.WAITING_TASKS)):
            echo(result_line(result))
            counts[result.status] += 1
            progress.advance(bar)
            if progress.disable and counts.total() % 100 == 0:
                echo(f"{counts.total()}/{len(lines)}", err=True)
    summary = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    echo(f"{counts.total()}/{len(lines)} tasks: {summary or 'none'}", err=True)


def read_lines(path: Path) -> list[tuple[int, bytes]]:
    """The lines that aren't blank, with their numbers; or the items of one JSON array."""
    content = unzip(read_argument(path, "the file of tasks", limits.UNZIPPED_BYTES), str(path))
    with contextlib.suppress(ValueError, RecursionError):  # then each line speaks for itself
        whole = decode(content, str(path)).strip()
        if whole.startswith("["):
            items = msgspec.json.decode(whole, type=list[msgspec.Raw])
            return list(enumerate(map(bytes, items), 1))
        if "\n" in whole:  # one task, spread over several lines
            return [(1, bytes(msgspec.json.decode(whole, type=msgspec.Raw)))]
    lines = enumerate(content.splitlines(), 1)
    return [(number, line) for number, line in lines if decode(line, "", "replace").strip()]


def parse_lines(
    lines: Iterable[tuple[int, bytes]], folder: Path, frozen: bool = False
) -> Iterator[Task | Result]:
    """Each line's task, or else its rejection."""
    earlier: dict[str, tuple[str, Observe]] = {}  # by id: its key, and how much it saw
    for number, content in lines:
        name = None
        try:
            text = decode(content, "a task")
            name = msgspec.json.decode(text, type=_Named).id
            line = read_line(text)
            name = line.id
            if line.after is not None:
                if str(line.after) not in earlier:
                    raise BadInputError(f"`after` names no earlier task: {line.after!r}")
                line.after, observe = earlier[str(line.after)]
                line.observe = line.observe or observe
            task = line.task(folder, frozen)
        except (ValueError, RecursionError) as error:
            earlier.pop(str(name), None)
            yield rejected(name, f"line {number}: {error}")
        else:
            if name is not None:
                earlier[str(name)] = task.task, task.observe
            yield task


def run_all(client: Client, work: Iterable[Task | Result], jobs: int) -> Iterator[Result]:
    """Results in the order of the work, with `jobs` tasks under way whichever is slow."""
    running: dict[str, int] = {}
    unaccepted: set[str] = set()
    finished: dict[int, Result] = {}
    todo, given = enumerate(work), 0
    try:
        while True:
            while len(running) < jobs and len(unaccepted) < AHEAD and (item := next(todo, None)):
                place, task = item
                if isinstance(task, Result):
                    finished[place] = task
                else:
                    running[task.task] = place
                    unaccepted.add(task.task)
                    client.submit(task)
            while given in finished:
                yield finished.pop(given)
                given += 1
            if not running:
                return
            event = next(client.events())
            unaccepted.discard(event.task)
            if isinstance(event, Result):
                finished[running.pop(event.task)] = event
            elif isinstance(event, Trouble):
                echo(f"hearth: {event.reason}", err=True)
    except KeyboardInterrupt:
        with contextlib.suppress(NoAgentError):
            client.cancel_all()
        raise
