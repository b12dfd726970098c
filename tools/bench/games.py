"""ALFWorld's unseen games with each layer of learning, and as the training goes on."""

import tempfile
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from hearth.tools.bench.chart import line_chart
from hearth.tools.bench.report import Cell, Table
from hearth.tools.bench.rig import Outcome, Rig, agent_in
from hearth.tools.bench.suites import Suites

STEP_LIMIT = 50  # ALFWorld's own; a lost game counts as this many steps
CHECKPOINTS = (10, 25, 50, 100)  # training games, after which the curve has a point


def games(suites: Suites, picture: Path | None) -> list[Table]:
    training = suites.games("alfworld-train", "valid_train")
    unseen = suites.games("alfworld-unseen", "valid_unseen")
    marks = [0, *(n for n in CHECKPOINTS if picture and n < len(training)), len(training)]

    def test(rig: Rig, title: str) -> list[Outcome]:
        return rig.batch(f"unseen, {title}", unseen, "--frozen", "--jobs", "3")

    with tempfile.TemporaryDirectory(prefix="hearth-bench-") as home:
        agent = partial(agent_in, Path(home), suites.progress)
        with agent() as rig:
            curve, practice = {0: test(rig, "untrained")}, []
            for begin, end in pairwise(marks):
                practice += rig.batch(f"training, to {end}", training[begin:end])
                curve[end] = test(rig, f"after {end}")
        with agent(learning_scorer=False) as rig:
            memory_only = test(rig, "memory only")
        with agent(learning_memory=False) as rig:
            scorer_only = test(rig, "scorer only")
    rows = {
        "Logic alone": curve[0],
        "With memory": memory_only,
        "With the scorer": scorer_only,
        "With both": curve[len(training)],
        "(The training games, exploring)": practice,
    }
    note = (
        f"Logic alone has an empty memory. One agent learns from {len(training)} training games "
        "with both layers on, and is restarted with each switched off. It learns nothing from the "
        f"unseen games. A lost game counts as {STEP_LIMIT} steps."
    )
    layers = [{"agent": name} | _score(outcomes) for name, outcomes in rows.items()]
    tables = [Table("ALFWorld's unseen games", layers, [note])]
    if picture:
        points = {count: _mean_steps(outcomes) for count, outcomes in curve.items()}
        title = f"Mean steps on {len(unseen)} unseen games"
        picture.write_text(line_chart(points, title, "Training games"))
        scores = [{"training games": count} | _score(each) for count, each in curve.items()]
        tables.append(Table("The learning curve", scores))
    return tables


def _score(outcomes: list[Outcome]) -> dict[str, Cell]:
    won = sum(map(_won, outcomes))
    return {"games": len(outcomes), "won": won, "mean steps": _mean_steps(outcomes)}


def _mean_steps(outcomes: list[Outcome]) -> float:
    return fmean(len(each.steps) if _won(each) else STEP_LIMIT for each in outcomes)


def _won(outcome: Outcome) -> bool:
    return outcome.status == "done" and len(outcome.steps) <= STEP_LIMIT
