"""`hearth batch`: a result line for each task line."""

import codecs
import contextlib
import gzip
import sys
import zlib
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
from hearth.tasks import Id, read_line, rejected, result_line
from hearth.tools.agent import agent
from hearth.tools.commands.do import Frozen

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
            print(result_line(result), flush=True)
            counts[result.status] += 1
            progress.advance(bar)
            if progress.disable and counts.total() % 100 == 0:
                print(f"{counts.total()}/{len(lines)}", file=sys.stderr)
    summary = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    print(f"{counts.total()}/{len(lines)} tasks: {summary or 'none'}", file=sys.stderr)


def read_lines(path: Path) -> list[tuple[int, bytes]]:
    """The lines that aren't blank, with their numbers; or the items of one JSON array."""
    try:
        content = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
        content = gzip.decompress(content) if path.suffix == ".gz" else content
    except (OSError, EOFError, zlib.error) as error:
        raise BadInputError(f"the tasks can't be read: {error}") from None
    if b"\0" in content[:4]:
        raise BadInputError(f"{path} must be UTF-8, and this looks like UTF-16")
    with contextlib.suppress(msgspec.DecodeError, RecursionError):
        whole = content.removeprefix(codecs.BOM_UTF8)
        if whole.lstrip().startswith(b"["):
            items = msgspec.json.decode(whole, type=list[msgspec.Raw])
            return list(enumerate(map(bytes, items), 1))
        if b"\n" in whole.strip():  # one task, spread over several lines
            return [(1, bytes(msgspec.json.decode(whole, type=msgspec.Raw)))]
    lines = (line.removeprefix(codecs.BOM_UTF8) for line in content.splitlines())
    return [(number, line) for number, line in enumerate(lines, 1) if line.strip()]


def parse_lines(
    lines: Iterable[tuple[int, bytes]], folder: Path, frozen: bool = False
) -> Iterator[Task | Result]:
    """Each line's task, or else its rejection."""
    earlier: dict[str, tuple[str, Observe]] = {}  # by id: its key, and how much it saw
    for number, text in lines:
        name = None
        try:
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
                print(f"hearth: {event.reason}", file=sys.stderr)
    except KeyboardInterrupt:
        with contextlib.suppress(NoAgentError):
            client.cancel_all()
        raise
