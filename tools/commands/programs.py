"""`hearth programs`: a task's programs, for plain clingo."""

from pathlib import Path
from typing import Annotated

import typer

from hearth.services.reasoner.planning import HORIZONS, starts
from hearth.services.reasoner.programs import standalone
from hearth.tools.commands.why import TaskName, _problem, _recorded


def programs(
    task: TaskName, folder: Annotated[Path, typer.Argument(help="Where to write them.")]
) -> None:
    """Write out the programs that a task's plans came from, for plain clingo to run."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, lap in enumerate(_recorded(task)[1], 1):
        problem = _problem(lap)
        plans = lap.decision.plans
        states = starts(problem, plans[0]) if plans else [problem.state]
        for at, (leg, state) in enumerate(zip(problem.legs, states, strict=False), 1):
            path = folder / f"plan-{number}-leg-{at}.lp"
            steps = [step for plan in plans[:1] for step in plan.steps if step.leg == at - 1]
            stops = len(steps) if plans else HORIZONS[-1]
            path.write_text(standalone(problem.rules, leg, state, stops), "utf-8")
            print(path)
