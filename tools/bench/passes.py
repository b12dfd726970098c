"""VECSR's Table 2 for Hearth: its ten tasks with no pruning, each pass alone, and all three."""

from statistics import mean

from msgspec.structs import replace

from hearth.shared.runtime.bus.messages import Candidates
from hearth.tools.bench.harness import Outcome, fresh_agent, recorded
from hearth.tools.bench.report import Cell, Table, done
from hearth.tools.bench.suites import Suites

PASSES = ("rooms", "dependencies", "grounding")
VARIANTS = {"none": (), **{name: (name,) for name in PASSES}, "all": PASSES}


def passes(suites: Suites, seconds: float) -> list[Table]:
    tasks = [replace(task, deadline=seconds) for task in suites.paper()]
    times: list[dict[str, Cell]] = [{"task": task.text} for task in tasks]
    sizes: list[dict[str, Cell]] = [{"task": task.text} for task in tasks]
    counts = []
    for variant, chosen in VARIANTS.items():
        switches = {f"compiler_{name}": name in chosen for name in PASSES}
        with fresh_agent(suites.progress, **switches) as rig:
            outcomes = rig.batch(f"passes: {variant}", tasks, "--frozen")
            for outcome, timed, sized in zip(outcomes, times, sizes, strict=True):
                timed[variant] = outcome.plan_ms if outcome.status == "done" else None
                sized[variant] = _size(outcome)
        counts.append(f"{variant} {done(outcomes)}")
    legend = f"A blank is a task not done within {seconds:g} s. Done: {', '.join(counts)}."
    return [
        Table("Pruning passes: plan_ms", [*times, _means(times)], [legend]),
        Table(
            "Pruning passes: ground rules given to clingo for the first plan",
            [*sizes, _means(sizes)],
        ),
    ]


def _size(outcome: Outcome) -> int | None:
    for record in recorded(outcome):
        if record.topic == "candidates" and isinstance(found := record.open(), Candidates):
            return found.rules
    return None


def _means(rows: list[dict[str, Cell]]) -> dict[str, Cell]:
    """Of the columns that have no blank."""
    means: dict[str, Cell] = {"task": "Mean"}
    for variant in VARIANTS:
        numbers = [cell for row in rows if isinstance(cell := row[variant], int | float)]
        means[variant] = float(mean(numbers)) if len(numbers) == len(rows) else None
    return means
