"""`hearth plan`: a plan for a problem in PDDL or BDDL, with no agent."""

import gc
import time
from pathlib import Path
from typing import Annotated

import typer

from hearth.shared.home.pddl_problems import read_problem
from hearth.shared.planning.effort import Effort, LimitError
from hearth.shared.planning.grounding.happenings import plan_line
from hearth.shared.planning.model.plans import Conflict, Problem
from hearth.shared.planning.pddl.expressions import read_text
from hearth.shared.planning.search.candidates import candidates
from hearth.shared.runtime.settings import chosen_passes
from hearth.tools.terminal import echo

FAILED, IMPOSSIBLE = 1, 3


def plan(
    domain: Annotated[Path, typer.Argument(help="A domain's PDDL file, or an activity's BDDL.")],
    problem: Annotated[Path | None, typer.Argument(help="The PDDL problem's file.")] = None,
    deadline: Annotated[float, typer.Option(min=0, help="Seconds before giving up.")] = 300.0,
    times: Annotated[bool, typer.Option("--times", help="Show each pass's time.")] = False,
    programs: Annotated[
        Path | None, typer.Option(help="A folder to write each program to, for plain clingo.")
    ] = None,
) -> None:
    """Print a plan, one action a line. Exits 3 with a proof that there is none, 1 on giving up."""
    gc.disable()  # nearly all that planning makes is needed until the process ends
    effort = Effort(chosen_passes(), time.time() + deadline)
    texts: list[str] = []
    if programs:
        effort.on_program = texts.append
    with effort.timing("read"):
        model = read_problem(*(read_text(path) for path in (domain, problem) if path))
    status = 0
    try:
        found = candidates(Problem(), model, effort)
        if isinstance(found, Conflict):
            echo(f"impossible: {found.reason}", err=True)
            status = IMPOSSIBLE
        else:
            for step in (each for each in found[0].steps if not each.awaited):
                line = f"({' '.join(map(str, model.atom(step.action)))})"
                echo(plan_line(line, step.at, step.lasts))
    except LimitError as limit:
        echo(f"failed: no plan was found: {limit}", err=True)
        status = FAILED
    for name, seconds in effort.seconds.items() if times else ():
        echo(f"{name}: {1000 * seconds:.0f} ms", err=True)
    for number, text in enumerate(texts, 1):
        assert programs
        programs.mkdir(parents=True, exist_ok=True)
        (programs / f"part-{number}.lp").write_text(text, "utf-8")
    raise typer.Exit(status)
