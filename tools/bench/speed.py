"""Hearth's times, each as a ratio to Fast Downward's median in the same run."""

import math
import re
import subprocess
import sys
import time
from collections import defaultdict
from statistics import mean, median
from typing import NamedTuple

from msgspec.structs import replace

from hearth.shared.errors import SetupError
from hearth.shared.home.goals import AGENT
from hearth.shared.home.worlds import HOME, VIRTUALHOME
from hearth.tasks import TaskLine
from hearth.tools.bench.fast_downward import Peer, Run
from hearth.tools.bench.harness import Outcome, Rig, fresh_agent, since
from hearth.tools.bench.report import Cell, Table, against, done, planning_times
from hearth.tools.bench.suites import Suites

TURNS = 6  # the small suites are run again, frozen so that nothing is remembered
IDLE_SECONDS = 10
FEW_MOVES = 4
SCALE_ID = re.compile(r"(?P<large>-x10)?-\d+-(?P<moves>\d+)$")
TWO_CALLS = """
import resource, sys, time
for _ in range(2):
    began = time.perf_counter()
    import hearth
    result = hearth.plan(scene=sys.argv[1], world=sys.argv[2], goal=sys.argv[3:])
    print(1000 * (time.perf_counter() - began))
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, result.status)
"""


class Calls(NamedTuple):
    """Two calls of `hearth.plan` in a new process."""

    first_ms: float  # with the import
    second_ms: float
    memory: float  # the process's peak, in the system's own unit
    status: str


def speed(suites: Suites) -> list[Table]:
    eai, paper, scale = suites.eai(), suites.paper(), suites.scale()
    peer = Peer(suites.scratch)
    problems, track = suites.sample(peer.problems), suites.progress.track
    runs: list[Run | None] = []
    papers, scales, eais, commands, batch_ms = [], [], [], [], 0.0
    libraries: list[Calls] = []
    at_home = {"people": (suites.people(), 0.15), "behavior": (suites.behavior(), 2.0)}
    homes: dict[str, list[Outcome]] = {name: [] for name, (tasks, _) in at_home.items() if tasks}
    with fresh_agent(suites.progress) as rig:
        # The two take turns, so that a change in the machine's load meets both.
        for turn in range(TURNS):
            runs += map(peer.solve, track(problems[turn::TURNS], description="Fast Downward"))
            papers += rig.batch("paper", paper, "--frozen")
            scales += rig.batch("scale", scale, "--frozen") if scale and not turn % 2 else []
            libraries += [_calls(task, VIRTUALHOME) for task in eai[turn::TURNS][:2]]
            commands += [_do_ms(rig, task) for task in eai[turn::TURNS][:2]]
            began = time.perf_counter()
            eais += rig.batch("eai", eai[turn::TURNS])
            batch_ms += since(began)
            for name, outcomes in homes.items():
                tasks = at_home[name][0][turn::TURNS]
                outcomes += rig.batch(name, tasks, "--frozen") if tasks else []
        cpu, megabytes, shared_once = rig.idle(IDLE_SECONDS)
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
        *(
            timed(f"plan_ms, {name}, median", median(planned), at_home[name][1])
            for name, outcomes in homes.items()
            if (planned := planning_times(outcomes))
        ),
        timed("From start to ready", rig.start_ms, 50),
        timed("import hearth and a first plan, median", median(x.first_ms for x in libraries), 5),
        timed("A later hearth.plan, median", median(x.second_ms for x in libraries)),
        timed("hearth do, whole process, median", median(commands), 3),
    ]
    counts = (
        f"Fast Downward solved {len(solved)} of {len(runs)}. Hearth said done to "
        f"{done(eais)} of {len(eais)} eai runs, {done(papers)} of {len(papers)} paper runs "
        f"and {done(scales)} of {len(scales)} scale runs."
    )
    growth = [
        *_growth(by_size),
        *_growth_at_home(scale),
        {"measure": "Idle, % of a core"} | against("value", cpu, 2),
        {"measure": "Idle, resident MB of all processes"} | against("value", megabytes, 400),
        {"measure": "The same, a shared page counted once"} | against("value", shared_once, 400),
    ]
    notes = [] if scale else ["Growth is measured on scale.jsonl, which --suites must supply."]
    return [Table("Speed", rows, [counts]), Table("Growth and rest", growth, notes)]


def _do_ms(rig: Rig, task: TaskLine) -> float:
    goal = [word for literal in task.goal or () for word in ("--goal", literal)]
    return rig.command_ms("do", "--frozen", "--scene", str(task.scene), *goal)


def _calls(task: TaskLine, world: str) -> Calls:
    command = [sys.executable, "-c", TWO_CALLS, str(task.scene), world, *(task.goal or ())]
    first, second, memory, status = subprocess.check_output(command, text=True).split()
    return Calls(float(first), float(second), float(memory), status)


def _growth_at_home(scale: list[TaskLine]) -> list[dict[str, Cell]]:
    """The time and memory of the shortest errands in the world `home`, at ten times its size."""
    calls: dict[bool, list[Calls]] = {False: [], True: []}
    for task in scale:
        if (size := SCALE_ID.search(str(task.id))) and int(size["moves"]) == FEW_MOVES:
            # Here the agent doesn't sit, and refuses to put many things into appliances.
            goal = [x for x in task.goal or () if AGENT not in x and not x.startswith("inside")]
            if (call := _calls(replace(task, goal=goal), HOME)).status == "done":
                calls[bool(size["large"])].append(call)
    if not all(calls.values()):
        return []
    small, large = (
        {"time": median(x.second_ms for x in each), "memory": median(x.memory for x in each)}
        for each in calls.values()
    )
    return [
        {"measure": f"Ten times the home, factor of {what}"}
        | against("value", large[what] / small[what], 10)
        for what in small
    ]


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
