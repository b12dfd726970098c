"""`hearth plan`: a plan for a problem in PDDL, with no agent."""

import gc
import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from hearth.services.reasoner.effort import Effort, LimitError, chosen_passes
from hearth.services.reasoner.planner import Planner
from hearth.services.reasoner.prove import ImpossibleError
from hearth.services.reasoner.reasons import conflict
from hearth.shared.pddl.expressions import read_text
from hearth.shared.pddl.problems import read_model

FAILED, IMPOSSIBLE = 1, 3


def plan(
    domain: Annotated[Path, typer.Argument(help="The domain's PDDL file.")],
    problem: Annotated[Path, typer.Argument(help="The problem's.")],
    deadline: Annotated[float, typer.Option(min=0, help="Seconds before giving up.")] = 300.0,
    times: Annotated[bool, typer.Option("--times", help="Show each pass's time.")] = False,
    programs: Annotated[
        Path | None, typer.Option(help="A folder to write each program to, for plain clingo.")
    ] = None,
) -> None:
    """Print a plan, one action a line. Exits 3 with a proof that there is none, 1 on giving up."""
    gc.disable()  # nearly all that planning makes is needed until the process ends
    effort = Effort(chosen_passes(), time.time() + deadline)
    written: list[str] = []
    if programs:
        effort.on_program = written.append
    with effort.timing("read"):
        planner = Planner(read_model(read_text(domain), read_text(problem)), effort)
    status = 0
    try:
        for action in planner.plan():
            print(f"({' '.join(map(str, action.atom))})")
    except ImpossibleError as proof:
        print(f"impossible: {conflict(proof, planner.start, None).reason}", file=sys.stderr)
        status = IMPOSSIBLE
    except LimitError as limit:
        print(f"failed: no plan was found: {limit}", file=sys.stderr)
        status = FAILED
    for name, seconds in effort.seconds.items() if times else ():
        print(f"{name}: {1000 * seconds:.0f} ms", file=sys.stderr)
    for number, text in enumerate(written, 1):
        assert programs
        programs.mkdir(parents=True, exist_ok=True)
        (programs / f"part-{number}.lp").write_text(text, "utf-8")
    raise typer.Exit(status)
