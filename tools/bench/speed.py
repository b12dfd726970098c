"""Hearth's times, each as a ratio to Fast Downward's median in the same run."""

import math
import re
import subprocess
import sys
import time
from collections import defaultdict
from statistics import mean, median

from hearth.shared.errors import SetupError
from hearth.tasks import TaskLine
from hearth.tools.bench.peer import Peer, Run
from hearth.tools.bench.report import Cell, Table, against, done, planning_times
from hearth.tools.bench.rig import Outcome, Rig, fresh_agent, since
from hearth.tools.bench.suites import Suites

TURNS = 6  # the small suites are run again, frozen so that nothing is remembered
IDLE_SECONDS = 10
SCALE_ID = re.compile(r"(?P<large>-x10)?-\d+-(?P<moves>\d+)$")
TWO_CALLS = """
import sys, time
for _ in range(2):
    began = time.perf_counter()
    import hearth
    hearth.plan(scene=sys.argv[1], goal=sys.argv[2:])
    print(1000 * (time.perf_counter() - began))
"""


def speed(suites: Suites) -> list[Table]:
    eai, paper, scale = suites.eai(), suites.paper(), suites.scale()
    peer = Peer(suites.scratch)
    problems, track = suites.sample(peer.problems), suites.progress.track
    runs: list[Run | None] = []
    papers, scales, eais, commands, batch_ms = [], [], [], [], 0.0
    libraries: list[tuple[float, float]] = []
    with fresh_agent(suites.progress) as rig:
        # The two take turns, so that a change in the machine's load meets both.
        for turn in range(TURNS):
            runs += map(peer.solve, track(problems[turn::TURNS], description="Fast Downward"))
            papers += rig.batch("paper", paper, "--frozen")
            scales += rig.batch("scale", scale, "--frozen") if scale and not turn % 2 else []
            libraries += [_library_ms(task) for task in eai[turn::TURNS][:2]]
            commands += [_do_ms(rig, task) for task in eai[turn::TURNS][:2]]
            began = time.perf_counter()
            eais += rig.batch("eai", eai[turn::TURNS])
            batch_ms += since(began)
        cpu, megabytes = rig.idle(IDLE_SECONDS)
    if not (solved := [run for run in runs if run]):
        raise SetupError("Fast Downward solved none of the problems, so it can't run here")
    unit = median(run.whole_ms for run in solved)

    def timed(measure: str, ms: float, bound: float | None = None) -> dict[str, Cell]:
        return {"measure": measure, "ms": ms, **against("ratio", ms / unit, bound)}

    times, by_size = sorted(planning_times(eais)), _by_size(scales)
    rows = [
        timed("Fast Downward, whole process, median", unit),
        timed("Fast Downward, search alone, median", median(run.search_ms for run in solved)),
        timed("plan_ms, eai, median", median(times), 0.06),
        timed("plan_ms, eai, 99th percentile", times[math.ceil(0.99 * len(times)) - 1], 0.3),
        timed("plan_ms, paper, mean", mean(planning_times(papers)), 0.2),
        timed("A whole batch of eai, per task", batch_ms / len(eai), 0.3),
        *(
            timed(f"plan_ms, 40 moves, {'ten apartments' if large else 'one apartment'}", ms, 2)
            for (large, moves), ms in by_size.items()
            if moves == 40
        ),
        timed("From start to ready", rig.start_ms, 50),
        timed("import hearth and a first plan, median", median(a for a, _ in libraries), 5),
        timed("A later hearth.plan, median", median(b for _, b in libraries)),
        timed("hearth do, whole process, median", median(commands), 3),
    ]
    counts = (
        f"Fast Downward solved {len(solved)} of {len(runs)}. Hearth said done to "
        f"{done(eais)} of {len(eais)} eai runs, {done(papers)} of {len(papers)} paper runs "
        f"and {done(scales)} of {len(scales)} scale runs."
    )
    growth = [
        *_growth(by_size),
        {"measure": "Idle, % of a core"} | against("value", cpu, 2),
        {"measure": "Idle, resident MB of all processes"} | against("value", megabytes, 660),
    ]
    notes = [] if scale else ["Growth is measured on scale.jsonl, which --suites must supply."]
    return [Table("Speed", rows, [counts]), Table("Growth and rest", growth, notes)]


def _do_ms(rig: Rig, task: TaskLine) -> float:
    goal = [word for literal in task.goal or () for word in ("--goal", literal)]
    return rig.command_ms("do", "--frozen", "--scene", str(task.scene), *goal)


def _library_ms(task: TaskLine) -> tuple[float, float]:
    """In a new process: to the end of a first call, and then a second."""
    command = [sys.executable, "-c", TWO_CALLS, str(task.scene), *(task.goal or ())]
    first, second = subprocess.check_output(command, text=True).split()
    return float(first), float(second)


def _by_size(outcomes: list[Outcome]) -> dict[tuple[bool, int], float]:
    """Median `plan_ms`, by whether the scene is the large one and by the number of moves."""
    times = defaultdict(list)
    for outcome in outcomes:
        if (size := SCALE_ID.search(str(outcome.id))) and outcome.plan_ms is not None:
            times[bool(size["large"]), int(size["moves"])].append(outcome.plan_ms)
    return {size: median(each) for size, each in times.items()}


def _growth(ms: dict[tuple[bool, int], float]) -> list[dict[str, Cell]]:
    scene = [ms[True, n] / ms[False, n] for large, n in ms if large and (False, n) in ms]
    moves = [ms[large, 10 * n] / ms[large, n] for large, n in ms if (large, 10 * n) in ms]
    return [
        {"measure": f"Ten times the {what}, worst factor"} | against("value", max(factors), bound)
        for what, factors, bound in (("scene", scene, 5), ("moves", moves, 15))
        if factors
    ]
