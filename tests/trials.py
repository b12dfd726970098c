"""Long runs against a real agent: `python -m tests.trials --help`. The tests run short ones.

Each prints its figures as JSON, and exits 1 if it has found a fault.
"""

import contextlib
import itertools
import json
import os
import random
import re
import signal
import sqlite3
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from datetime import datetime
from pathlib import Path

import psutil
import typer

from hearth.client import Disturb, Stepped, Task, new_key
from hearth.services.simulator.apartment import apartment
from hearth.shared.home.scene import read_scene, write_scene
from hearth.shared.runtime.bus import recording
from hearth.shared.runtime.process import stages
from hearth.tasks import result_line
from hearth.tools.commands.batch import run_all
from hearth.tools.task_files import parse_lines, read_lines
from tests.agents import HEARTH, Agent, wait_until
from tests.witness import Witness, errands, mixed, movable, puzzle, surfaces

app = typer.Typer(add_completion=False)

HAZARDOUS = ["feed me", "make tea", "make toast", "wash the dishes", "heat the pizza"]


def tasks_from(suite, count, seed):
    """Errands drawn in the built-in apartment, or a suite whose goals name ids, over and over."""
    if suite is None:
        return itertools.islice(errands(random.Random(seed)), count)
    lines = itertools.islice(itertools.cycle(read_lines(suite)), count)
    return parse_lines(lines, suite.parent)


def run_chaos(agent, tasks, seed, pause):
    """Kill each process in turn, and then at random, while the tasks run."""
    witness, draw, kills = Witness(agent), random.Random(seed), Counter()
    names = ["bus", *stages.RING]
    victims = itertools.chain(draw.sample(names, len(names)), iter(lambda: draw.choice(names), 0))
    results = []
    with agent.client() as client:
        for result in run_all(client, tasks, jobs=8):
            results.append(result)
            if len(results) % pause == 0:
                name = next(victims)
                pid = draw.choice(wait_until(lambda name=name: agent.pids(name)))
                threading.Timer(draw.uniform(0, 0.03), _kill, [pid]).start()
                kills[name] += 1
        fetched = [client.fetch(task.task) for task in tasks]
    endings = defaultdict(set)
    with agent.as_home():
        for record in recording.read():
            if record.topic == "result":
                endings[record.header.task].add(result_line(record.open()))
    faults = []
    for task, result, again in zip(tasks, results, fetched, strict=True):
        if again != result or endings[task.task] - {result_line(result)}:
            faults.append(f"{task.id}: two results")
        if result.status != "done":
            faults.append(f"{task.id}: {result.status}: {result.reason}")
        faults += witness.faults(task, result)
    return results, {"tasks": len(results), "kills": kills, "faults": faults}


def run_stops(agent, count, seed):
    """End each of many hazardous chores early, in some way, and kill a process as it ends."""
    witness, draw, scene = Witness(agent), random.Random(seed), write_scene(apartment())
    names = ["bus", *stages.RING]
    victims = itertools.chain(draw.sample(names, len(names)), iter(lambda: draw.choice(names), 0))
    kills, statuses, faults, at_risk = Counter(), Counter(), [], 0
    with agent.client() as client, agent.client() as other:
        for number in range(count):
            task = Task(task=new_key(), id=number, scene=scene, text=draw.choice(HAZARDOUS))
            has_deadline, last_step = draw.random() < 0.25, draw.randint(2, 6)
            task.deadline = draw.uniform(0.3, 1.5) if has_deadline else None
            name = next(victims)
            pid = draw.choice(wait_until(lambda name=name: agent.pids(name)))
            events = client.follow(task)
            for result in events:
                if isinstance(result, Stepped) and result.number >= last_step:
                    threading.Timer(draw.uniform(0, 0.1), _kill, [pid]).start()
                    kills[name] += 1
                    if not has_deadline:
                        other.cancel(task.task)
                    break
            *_, result = result, *events
            statuses[result.status] += 1
            at_risk += any(step.startswith(("[SWITCHON]", "[OPEN]")) for step in result.steps)
            faults += witness.left_behind(task, result)
    return {"statuses": statuses, "kills": kills, "at_risk": at_risk, "faults": faults}


def _kill(pid):
    with contextlib.suppress(ProcessLookupError):  # it may have stepped aside and left
        os.kill(pid, signal.SIGKILL)


def run_routines(agent, names, seed):
    """Set a daily routine for a moment from now, and kill a process as it falls due."""
    witness, draw, turns = Witness(agent), random.Random(seed), []
    with agent.client() as client:
        for name in names:
            pid = wait_until(lambda name=name: client.status().ready and agent.pids(name))[0]
            answer = ""
            while not re.search(r":\d\d:|next at", answer):  # on a busy machine it may have passed
                due = datetime.fromtimestamp(int(time.time() + 2 + 3 * bool(answer)))
                at = f"{due:%I:%M:%S%p}"
                task = Task(task=new_key(), goal=["did(touch, tv)"], every="day", at=at)
                answer = client.run(task).answer
            time.sleep(max(0, due.timestamp() + draw.uniform(0, 0.3) - time.time()))
            os.kill(pid, signal.SIGKILL)
            key = re.search(r"routine (\w+)", answer)[1] + f"@{due.date()}"
            turns.append((name, key, wait_until(lambda key=key: _fetched(client, key))))
        client.run(Task(task=new_key(), look="words"))  # which waits for any second turn
    faults = []
    for name, key, result in turns:
        did = witness.lines(key.partition("@")[0])
        if (result.status, result.steps) != ("done", did) or "".join(did).count("[TOUCH]") != 1:
            faults.append(f"{name}: {result.status} {result.reason}, and the world did {did}")
    return {"kills": Counter(names), "faults": faults}


def _fetched(client, key):
    with contextlib.suppress(LookupError):
        return client.fetch(key)


def run_disturbed(agent, tasks, seed):
    """Give each task one disturbance, aimed at its goal, after one of its first steps."""
    witness, draw, kinds = Witness(agent), random.Random(seed), Counter()
    with agent.client() as client:
        for task in tasks:
            change = _disturbance(task, draw)
            kinds[change.change] += 1
            client.disturb(change)
        results = list(run_all(client, tasks, jobs=4))
    pairs = list(zip(tasks, results, strict=True))
    return {
        "disturbances": kinds,
        "statuses": Counter(result.status for result in results),
        "not_done": [f"{r.id}: {r.reason}" for r in results if r.status != "done"],
        "faults": [fault for pair in pairs for fault in witness.faults(*pair)],
    }


def _disturbance(task, draw):
    scene = read_scene(task.scene)
    named = sorted({int(x) for x in re.findall(r"\d+", " ".join(task.goal))})
    after = draw.randint(1, 3)
    choices = [Disturb(task=task.task, change="fail", after=after)]
    if loose := sorted(set(named) & set(movable(scene))):
        thing, place = draw.choice(loose), draw.choice(surfaces(scene))
        choices += 2 * [
            Disturb(task=task.task, change="move", thing=thing, place=place, after=after)
        ]
    doors = [x for x, thing in scene.things.items() if thing.type == "door" or x in named]
    if doors := [x for x in doors if "CAN_OPEN" in scene.things[x].attributes]:
        choices.append(
            Disturb(task=task.task, change="shut", thing=draw.choice(doors), after=after)
        )
    return draw.choice(choices)


@app.command()
def chaos(
    suite: Path | None = None,
    count: int = 1000,
    seed: int = 0,
    pause: int = typer.Option(15, help="Tasks between kills."),
    results: Path | None = typer.Option(None, help="Write the result lines here."),  # noqa: B008
):
    """Kill processes under `honcho start` during many tasks."""
    with _scratch_agent() as agent:
        tasks = list(mixed(tasks_from(suite, count, seed)))
        ended, report = run_chaos(agent.start(honcho=True), tasks, seed, pause)
    if results:
        results.write_text("".join(f"{result_line(result)}\n" for result in ended))
    _report(report)


@app.command()
def stops(count: int = 500, seed: int = 0):
    """End chores early while processes are killed, and look for anything left on or open."""
    with _scratch_agent(simulator_pace=0.05, simulator_tick=0.01) as agent:
        report = run_stops(agent.start(), count, seed)
    _report(report)


@app.command()
def routine(rounds: int = 3, seed: int = 0):
    """Kill each process as a routine falls due."""
    with _scratch_agent() as agent:
        report = run_routines(agent.start(), rounds * ["bus", *stages.RING], seed)
    _report(report)


@app.command()
def disturb(suite: Path | None = None, count: int = 90, seed: int = 0):
    """Disturb every task's world once."""
    with _scratch_agent() as agent:
        report = run_disturbed(agent.start(), list(tasks_from(suite, count, seed)), seed)
    _report(report)


@app.command()
def soak(suite: Path | None = None, count: int = 10_000, seed: int = 0):
    """Compare each process's resident MB after a tenth of the tasks with its most since."""
    first, most, statuses, reasoners = {}, Counter(), Counter(), set()
    with _scratch_agent() as agent, agent.start().client() as client:
        for result in run_all(client, tasks_from(suite, count, seed), jobs=4):
            statuses[result.status] += 1
            if statuses.total() % (count // 10) == 0:
                now = {s.name: _megabytes(psutil.Process(s.pid)) for s in agent.stages()}
                reasoners.update(agent.pids("reasoner"))
                print(statuses.total(), now, file=sys.stderr)
                first, most = now | first, most | Counter(now)
    grown = [name for name in first if most[name] > 1.1 * first[name] and name != "memory"]
    figures = {"statuses": statuses, "first": first, "most": most, "reasoners": len(reasoners)}
    _report(figures | {"faults": [f"{name} grew" for name in grown]})


@app.command()
def load(waiting: int = 10_000, easy: int = 20):
    """Time easy tasks beside one client's hard task and another's many, then press Ctrl-C."""
    with (
        _scratch_agent(bus_silence=300) as agent,
        agent.client() as client,
        agent.client() as other,
    ):
        [scorer] = agent.start().pids("scorer")
        many = agent.home / "many.jsonl"
        (agent.home / "flat.json").write_bytes(next(tasks_from(None, 1, 0)).scene)
        line = json.dumps({"scene": "flat.json", "goal": ["on(apple, bed)", "on(mug, desk)"]})
        many.write_text(f"{line}\n" * waiting)
        batch = agent.spawn(*HEARTH, "batch", "--frozen", "--jobs", str(waiting), str(many))
        with contextlib.closing(sqlite3.connect(agent.home / "journal.sqlite")) as journal:

            def count(table):
                return journal.execute(f"SELECT count(*) FROM {table}").fetchone()[0]

            def easy_seconds(number):
                tasks = tasks_from(None, number, 1)
                return [_timed(lambda t=task: results.append(client.run(t))) for task in tasks]

            results = []
            filling = easy_seconds(easy)
            os.kill(scorer, signal.SIGSTOP)  # so that no task ends while the queue fills
            wait_until(lambda: count("tasks") >= waiting + easy, seconds=280)
            os.kill(scorer, signal.SIGCONT)
            other.submit(hard_task := puzzle())
            beside, backlog = easy_seconds(easy), count("runs")
            still_hard = any(stage.task == hard_task.task for stage in agent.stages())
            other.cancel(hard_task.task)
            batch.send_signal(signal.SIGINT)
            began, cancelling = time.perf_counter(), []
            while batch.poll() is None:
                cancelling += easy_seconds(1)
            ended, left = time.perf_counter() - began, count("runs")
    times = {"filling": filling, "beside": beside, "cancelling": cancelling}
    figures = {f"slowest_s_{name}": round(max(each), 2) for name, each in times.items()}
    figures["median_s_beside"] = round(statistics.median(beside), 2)
    faults = [f"{r.id}: {r.status}" for r in results if r.status != "done"]
    if left or not still_hard:
        faults.append(f"{left} tasks were left" if left else "the hard task was over too soon")
    _report(figures | {"backlog": backlog, "ctrl_c_s": round(ended, 2), "faults": faults})


@app.command()
def footprint(honcho: bool = False, seconds: int = 30):
    """Time to ready, idle cost, and the whole process of `hearth do` against a running agent."""
    with _scratch_agent() as agent:
        start = _timed(lambda: agent.start(honcho=honcho, console=1))
        root = psutil.Process(agent.processes[0].pid)
        family = [root, *root.children(recursive=True)]
        time.sleep(2)
        before = sum(sum(each.cpu_times()[:2]) for each in family)
        time.sleep(seconds)
        used = sum(sum(each.cpu_times()[:2]) for each in family) - before
        figures = {
            "ready_s": round(start, 2),
            "processes": len(family),
            "idle_percent_of_a_core": round(100 * used / seconds, 2),
            "rss_mb": round(sum(map(_megabytes, family))),
            "pss_mb": round(sum(each.memory_full_info().pss for each in family) / 1e6),
        }
        goals = [f"state(tv, {state})" for state in ("on", "off")] * 8
        times = [_timed(lambda g=g: agent.run("do", "--goal", g, check=True)) for g in goals]
    _report(figures | {"do_median_s": round(statistics.median(times), 3), "faults": []})


@contextlib.contextmanager
def _scratch_agent(**settings):
    with tempfile.TemporaryDirectory() as folder, Agent(folder, **settings) as agent:
        yield agent


def _timed(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def _megabytes(process):
    return round(process.memory_info().rss / 1e6, 1)


def _report(figures):
    print(json.dumps(figures, indent=1))
    raise typer.Exit(bool(figures["faults"]))


if __name__ == "__main__":
    app()
