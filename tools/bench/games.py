"""ALFWorld's unseen games with each layer of learning, and the scorer's calibration."""

import os
import random
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from unittest import mock

from hearth.shared.home.beliefs import unpack
from hearth.shared.home.files import BUILT_IN
from hearth.shared.home.kinds import graph
from hearth.shared.planning.model.plans import Assumption
from hearth.shared.runtime.bus.messages import Decision, Percept
from hearth.tools.bench.chart import line_chart
from hearth.tools.bench.harness import Outcome, Rig, agent_in, recorded
from hearth.tools.bench.report import Cell, Table, against
from hearth.tools.bench.suites import Suites

STEP_LIMIT = 50  # ALFWorld's own; a lost game counts as this many steps
CHECKPOINTS = (10, 25, 50, 100)  # training games, after which the curve has a point
BINS, MOST_ERROR = 10, 0.05
DRAWS = 200  # of outcomes from the chances themselves, to see how large an error luck gives


def games(suites: Suites, picture: Path | None, reliability: Path | None = None) -> list[Table]:
    """`picture` gets the learning curve, and `reliability` the scorer's calibration."""
    training = suites.games("alfworld-train", "valid_train")
    unseen = suites.games("alfworld-unseen", "valid_unseen")
    marks = [0, *(n for n in CHECKPOINTS if picture and n < len(training)), len(training)]

    def test(rig: Rig, title: str) -> list[Outcome]:
        return rig.batch(f"unseen, {title}", unseen, "--frozen", "--jobs", "2")

    with tempfile.TemporaryDirectory(prefix="hearth-bench-") as home:
        agent = partial(agent_in, Path(home), suites.progress)
        with agent() as rig:
            curve, practice = {0: test(rig, "untrained")}, []
            for begin, end in pairwise(marks):
                practice += rig.batch(f"training, to {end}", training[begin:end])
                curve[end] = test(rig, f"after {end}")
            rows = {"Logic alone": curve[0], "With both": curve[len(training)]}
            looks = [look for outcome in rows["With both"] for look in _looks(outcome)]
        with agent(learning_scorer=False) as rig:
            rows["With memory"] = test(rig, "memory only")
        with agent(learning_memory=False) as rig:
            rows["With the scorer"] = test(rig, "scorer only")
        with _without_usual_places(suites.scratch), agent() as rig:
            rows["With both, and no usual places"] = test(rig, "no usual places")
    rows["(The training games, exploring)"] = practice
    note = (
        f"Logic alone has an empty memory. One agent learns from {len(training)} training games "
        "with both layers on, and is restarted with each switched off. It learns nothing from the "
        f"unseen games. A lost game counts as {STEP_LIMIT} steps."
    )
    layers = [{"agent": name} | _score(outcomes) for name, outcomes in rows.items()]
    tables = [Table("ALFWorld's unseen games", layers, [note]), calibration(looks, reliability)]
    if picture:
        points = {count: _mean_steps(outcomes) for count, outcomes in curve.items()}
        title = f"Mean steps on {len(unseen)} unseen games"
        picture.write_text(line_chart({"Hearth": points}, title, "Training games"))
        scores = [{"training games": count} | _score(each) for count, each in curve.items()]
        tables.append(Table("The learning curve", scores))
    return tables


def calibration(looks: list[tuple[float, bool]], picture: Path | None) -> Table:
    """The expected calibration error of chances, each with what then happened."""
    means, draw = _bins(looks), random.Random(0)
    ideal = ([(chance, draw.random() < chance) for chance, _ in looks] for _ in range(DRAWS))
    if picture:
        lines = {
            "Found": {round(100 * said): 100 * seen for _, said, seen in means},
            "If calibrated": {0: 0.0, 100: 100.0},
        }
        title = f"What {len(looks)} looks found, in percent"
        picture.write_text(line_chart(lines, title, "The scorer's chance, in percent"))
    rows: list[dict[str, Cell]] = [
        {"looks": count, "chance": said, "found": seen} for count, said, seen in means
    ]
    rows.append({"looks": len(looks)} | against("error", _error(looks), MOST_ERROR))
    note = f"Were the chances exact, so few looks would show {fmean(map(_error, ideal)):.3f}."
    return Table("Calibration", rows, [note])


def _bins(looks: list[tuple[float, bool]]) -> list[tuple[int, float, float]]:
    """Each one's number of looks, their mean chance, and the part of them that found the thing."""
    bins: defaultdict[int, list[tuple[float, bool]]] = defaultdict(list)
    for chance, found in sorted(looks):
        bins[min(int(chance * BINS), BINS - 1)].append((chance, found))
    return [
        (len(each), fmean(chance for chance, _ in each), fmean(found for _, found in each))
        for each in bins.values()
    ]


def _error(looks: list[tuple[float, bool]]) -> float:
    return sum(count * abs(said - seen) for count, said, seen in _bins(looks)) / max(len(looks), 1)


def _looks(outcome: Outcome) -> Iterator[tuple[float, bool]]:
    """The chance of each chosen guess, and whether the thing was there when the agent looked."""
    pending: tuple[float, Assumption] | None = None
    for message in (record.open() for record in recorded(outcome)):
        if isinstance(message, Decision) and message.plans:
            plan = message.plans[0]
            chosen = plan.assumption if len(message.plans) > 1 else None
            pending = (plan.chance, chosen) if chosen else None
        elif isinstance(message, Percept) and pending:
            (chance, guess), beliefs = pending, unpack(message.beliefs)
            if guess.place in beliefs.searched:
                there = (beliefs.things[x].type for x in beliefs.sources("inside", guess.place))
                kinds = {kind for each in there for kind in graph().lineage(each)}
                yield chance, not kinds.isdisjoint(guess.sought)
                pending = None


@contextmanager
def _without_usual_places(scratch: Path) -> Iterator[None]:
    """Agents started within this run a copy of Hearth whose kinds have no `usually`."""
    copy = shutil.copytree(BUILT_IN.parent, scratch / "bare" / "hearth")
    for path in copy.glob("kb/kinds/*.toml"):
        path.write_bytes(re.sub(rb"usually = \[.*\]", b"usually = []", path.read_bytes()))
    with mock.patch.dict(os.environ, PYTHONPATH=str(copy.parent)):
        yield


def _score(outcomes: list[Outcome]) -> dict[str, Cell]:
    won = sum(map(_won, outcomes))
    return {"games": len(outcomes), "won": won, "mean steps": _mean_steps(outcomes)}


def _mean_steps(outcomes: list[Outcome]) -> float:
    return fmean(len(each.steps) if _won(each) else STEP_LIMIT for each in outcomes)


def _won(outcome: Outcome) -> bool:
    return outcome.status == "done" and len(outcome.steps) <= STEP_LIMIT
