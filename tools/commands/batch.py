"""`hearth batch`: a result line for each task line."""

import contextlib
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from hearth.client import Client, NoAgentError, Result, Task, Trouble
from hearth.shared import limits
from hearth.tasks import result_line
from hearth.tools.agent_connection import agent
from hearth.tools.commands.do import Frozen
from hearth.tools.task_files import parse_lines, read_lines
from hearth.tools.terminal import echo

AHEAD = 32  # tasks that are sent and not yet accepted, behind which a cancel must wait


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


def run_all(client: Client, work: Iterable[Task | Result], jobs: int) -> Iterator[Result]:
    """Yields results in the tasks' order, and keeps `jobs` tasks running even if one is slow."""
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
