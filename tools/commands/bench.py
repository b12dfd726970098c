"""`hearth bench`."""

import os
import platform
import tempfile
from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import msgspec
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from typer import Argument, Option

from hearth.shared.errors import BadInputError
from hearth.tools.bench.games import games
from hearth.tools.bench.month import month
from hearth.tools.bench.official import official
from hearth.tools.bench.passes import passes
from hearth.tools.bench.pddl import pddl
from hearth.tools.bench.recall import recall
from hearth.tools.bench.report import Table
from hearth.tools.bench.speed import speed
from hearth.tools.bench.suites import Suites
from hearth.tools.terminal import echo


class Part(StrEnum):
    speed = "speed"
    passes = "passes"
    pddl = "pddl"
    official = "official"
    games = "games"
    recall = "recall"
    month = "month"
    rules = "rules"
    snags = "snags"
    robot = "robot"


def bench(
    parts: Annotated[list[Part] | None, Argument(help="By default, speed and passes.")] = None,
    suites: Annotated[
        Path | None,
        Option(exists=True, file_okay=False, help="A folder of suites, such as eai.jsonl."),
    ] = None,
    suite: Annotated[
        Path | None, Option(exists=True, dir_okay=False, help="The task lines for `pddl`.")
    ] = None,
    sample: Annotated[int | None, Option(min=1, help="At most this many tasks a suite.")] = None,
    limit: Annotated[float, Option(min=0.1, help="Seconds for each task of `passes`.")] = 4.0,
    curve: Annotated[
        Path | None, Option(dir_okay=False, help="Draw the curve of `games` or `month`, as SVG.")
    ] = None,
    calibration: Annotated[
        Path | None, Option(dir_okay=False, help="Draw the calibration of `games`, as SVG.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """Measure Hearth, in agents of its own.

    speed: times beside Fast Downward's. passes: the pruning passes, one by one. official: Embodied
    Agent Interface's own score. games: ALFWorld, with each layer of learning. recall: a decision's
    cost as memory grows. month: 300 chores in one home.
    rules: preconditions learned back. snags: a home where steps fail.
    robot: errands with senses that miss and imagine things.
    Without --suites, tasks come from the eai-eval wheel and $ALFWORLD_DATA.
    pddl: `hearth plan` beside Fast Downward, on the problems of --suite.
    """
    if curve and (Part.games in (parts or ())) == (Part.month in (parts or ())):
        raise BadInputError("--curve goes with either `hearth bench games` or `hearth bench month`")
    if calibration and Part.games not in (parts or ()):
        raise BadInputError("--calibration goes with `hearth bench games`")
    for picture in filter(None, [curve, calibration]):
        if not os.access(picture.parent, os.W_OK):
            raise BadInputError(f"a plot can't be written in {picture.parent}")
    measures: dict[Part, Callable[[Suites], list[Table]]] = {
        Part.speed: speed,
        Part.passes: partial(passes, seconds=limit),
        Part.pddl: partial(pddl, file=suite),
        Part.official: official,
        Part.games: partial(games, picture=curve, reliability=calibration),
        Part.month: partial(month, picture=curve),
        Part.recall: recall,
        Part.rules: _rules,
        Part.snags: _snags,
        Part.robot: _robot,
    }
    machine = f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}"
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    tables = []
    with tempfile.TemporaryDirectory(prefix="hearth-bench-") as scratch:
        for part in parts or [Part.speed, Part.passes]:
            with Progress(*columns, console=Console(stderr=True), refresh_per_second=2) as progress:
                measured = measures[part](Suites(suites, sample, Path(scratch), progress))
            tables += measured
            for table in [] if as_json else measured:
                table.show(Console())
    echo(
        msgspec.json.encode({"machine": machine, "tables": tables}).decode() if as_json else machine
    )


def _rules(suites: Suites) -> list[Table]:
    from hearth.tools.bench.ablation import ablation  # here, for it imports every stage

    return ablation(suites)


def _snags(suites: Suites) -> list[Table]:
    from hearth.tools.bench.snags import snags  # likewise

    return snags(suites)


def _robot(suites: Suites) -> list[Table]:
    from hearth.tools.bench.robot import robot  # likewise

    return robot(suites)
