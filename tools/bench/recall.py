"""What recall and scoring cost a decision in a running agent, as its memory grows."""

import itertools
import random
from collections.abc import Iterator
from statistics import fmean

import msgspec
from msgspec.structs import replace

from hearth.shared.errors import SetupError
from hearth.shared.runtime.bus.messages import Candidates, Episode
from hearth.shared.runtime.bus.recording import Record
from hearth.tasks import TaskLine
from hearth.tools.bench.harness import Outcome, Rig, agent_in, recorded
from hearth.tools.bench.report import Cell, Table, against
from hearth.tools.bench.suites import Suites

SIZES = (10_000, 100_000)  # remembered steps
SOUGHT = ("salmon", "milk", "cereal", "vacuum", "broom", "wine", "ice", "crackers", "mop", "keys")
REPEATS = 5
KEPT = 0.7  # of a real state's facts, in each copy of it
MOST_MS, MOST_GROWTH = 10, 2


def recall(suites: Suites) -> list[Table]:
    scene = str(suites.apartment())
    searches = [
        TaskLine(id=kind, goal=[f"on({kind}, coffeetable)"], scene=scene, observe="partial")
        for kind in suites.sample(SOUGHT)
    ]
    rows: list[dict[str, Cell]] = []
    totals, steps = [], 0
    home = suites.scratch / "recall"
    home.mkdir()
    with agent_in(home, suites.progress) as rig:
        lived = [
            episode
            for outcome in rig.batch("searches", searches)
            for record in recorded(outcome)
            if isinstance(episode := record.open(), Episode)
        ]
        copies = _varied(lived, random.Random(0))
        for size in suites.progress.track(SIZES, description="memories"):
            steps += _teach(rig, copies, size - steps)
            rig.batch("catching up", searches[:1], "--frozen")
            timed = _decisions(rig.batch("searches", searches * REPEATS, "--frozen"))
            totals.append(fmean(map(sum, timed)))
            row: dict[str, Cell] = {
                "steps": steps,
                "decisions": len(timed),
                "recall, ms": fmean(recalling for recalling, _ in timed),
                "scoring, ms": fmean(scoring for _, scoring in timed),
            }
            rows.append(row | against("both, ms", totals[-1], MOST_MS))
    with agent_in(home, suites.progress) as rig:
        first, second = map(_whole_ms, rig.batch("after a start", searches[:1] * 2, "--frozen"))
    start: dict[str, Cell] = {"start, ms": rig.start_ms, "first, ms": first, "second, ms": second}
    note = (
        "Means, from the bus's recording, over the decisions that had several plans to score. The "
        "steps are varied copies of real searches, all of one task type, each in a state of its "
        "own. The first decision after an import also indexes the new steps, and is left out."
    )
    measure = f"A decision with {SIZES[-1]:,} steps, against {SIZES[0]:,}"
    growth = {"measure": measure} | against("factor", totals[-1] / totals[0], MOST_GROWTH)
    return [
        Table("Recall and scoring", rows, [note]),
        Table("Growth with memory", [growth]),
        Table("One task, twice after a start", [start | against("factor", first / second, 2)]),
    ]


def _whole_ms(outcome: Outcome) -> float:
    records = recorded(outcome)
    return _ms(records[0], records[-1])


def _varied(lived: list[Episode], draw: random.Random) -> Iterator[Episode]:
    """Endless copies, each as if from another home: some facts are lost, and one is new."""
    for number, episode in enumerate(itertools.cycle(lived)):
        moments = []
        for place, moment in enumerate(episode.moments):
            kept = [f for f in moment.features if f.startswith("want") or draw.random() < KEPT]
            moments.append(replace(moment, features=[*kept, f"home:#{number}-{place}"]))
        yield replace(episode, task=f"copy-{number}", moments=moments)


def _teach(rig: Rig, episodes: Iterator[Episode], wanted: int) -> int:
    """Import episodes that hold at least this many steps, and say how many they hold."""
    path, steps = rig.home / "episodes.jsonl", 0
    with path.open("wb") as file:
        while steps < wanted:
            episode = next(episodes)
            steps += len(episode.moments)
            file.write(msgspec.json.encode({"format": 1, "episode": episode}) + b"\n")
    rig.command_ms("memory", "import", str(path))
    return steps


def _decisions(outcomes: list[Outcome]) -> list[tuple[float, float]]:
    """The milliseconds that memory and the scorer took, on each lap with a choice to make."""
    laps: dict[tuple[str, int], dict[str, Record]] = {}
    for record in itertools.chain.from_iterable(map(recorded, outcomes)):
        laps.setdefault((record.header.task, record.header.turn), {}).setdefault(
            record.topic, record
        )
    choices = [
        (_ms(lap["situation"], lap["recalled"]), _ms(lap["candidates"], lap["decision"]))
        for lap in laps.values()
        if "decision" in lap
        and isinstance(offer := lap["candidates"].open(), Candidates)
        and len(offer.plans) > 1
    ]
    if not choices:
        raise SetupError("no search had a choice to make, so there is nothing to time")
    return choices


def _ms(question: Record, answer: Record) -> float:
    return 1000 * (answer.at - question.at)
