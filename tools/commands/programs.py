"""`hearth programs`: writes out the logic programs that a task's plans came from."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from hearth.services.executor.journal import Lap
from hearth.shared.errors import BadInputError
from hearth.shared.planning.effort import Effort, LimitError
from hearth.shared.planning.solve import solve
from hearth.shared.runtime.settings import chosen_passes
from hearth.tools.agent_connection import TaskName
from hearth.tools.recorded_decisions import problem_of, recorded
from hearth.tools.terminal import echo


def programs(
    task: TaskName, folder: Annotated[Path, typer.Argument(help="Where to write them.")]
) -> None:
    """Write out the programs that a task's plans came from, for plain clingo to run."""
    result, laps = recorded(task)
    if result.steps and not laps:
        raise BadInputError(f"{task!r} was planned by an earlier release, or too long ago")
    folder.mkdir(parents=True, exist_ok=True)
    for number, lap in enumerate(laps, 1):
        for at, text in enumerate(_programs(lap), 1):
            path = folder / f"plan-{number}-leg-{at}.lp"
            path.write_text(text, "utf-8")
            echo(path)


def _programs(lap: Lap) -> Iterable[str]:
    """Plan again and record the programs. The same model always gives the same ones."""
    problem, written = problem_of(lap), list[str]()
    if lap.decision.plans:
        effort = Effort(chosen_passes(), on_program=written.append)
        with suppress(LimitError):
            solve(problem, effort)
    return written
