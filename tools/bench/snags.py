"""Chores in a home seen whole, where any step may fail and a few things fail most of the time."""

import os
import random
from collections.abc import Iterator
from itertools import count, takewhile
from statistics import fmean
from unittest import mock

from hearth.services.memory.rule_store import Rulebook
from hearth.services.simulator.apartment import apartment
from hearth.shared.home.learned_rules import Amendment
from hearth.shared.home.worlds import VIRTUALHOME
from hearth.shared.runtime.bus.messages import Disturb, Result, Stepped, Task
from hearth.tools.bench.ablation import new_agent
from hearth.tools.bench.month import SURFACES, THINGS
from hearth.tools.bench.report import Cell, Table
from hearth.tools.bench.suites import Suites

SEED, CHORES = 0, 60
SLIPS = 0.1  # how often any step fails
SNAGS = 0.7  # how often a step with a stubborn thing fails
STUBBORN_PART = 3  # one in so many things and places is stubborn
LONGEST = 8  # steps of a chore that may slip
LAYERS = {
    "Hearth": {},
    "Memory off": {"HEARTH_LEARNING_MEMORY": "false"},
    "Scorer off": {"HEARTH_LEARNING_SCORER": "false"},
}

Chore = tuple[Task, list[Disturb]]


def snags(suites: Suites) -> list[Table]:
    scene = suites.apartment().read_bytes()
    chores = list(_chores(random.Random(SEED), suites.limit or CHORES, scene))
    rows: list[dict[str, Cell]] = []
    for name, switches in LAYERS.items():
        tries, done, rules = [], 0, set[Amendment]()
        with mock.patch.dict(os.environ, switches), new_agent() as run:
            book = Rulebook()
            for task, faults in suites.progress.track(chores, description=name):
                events = run(task, *faults)
                tries.append(sum(isinstance(each, Stepped) for each in events))
                done += any(isinstance(each, Result) and each.status == "done" for each in events)
                rules.update(*book.watched(VIRTUALHOME).values())
        rows.append(
            {
                "agent": name,
                "done": done,
                "tries a chore": fmean(tries),
                "in the second half": fmean(tries[len(tries) // 2 :]),
                "false rules": len(rules),
            }
        )
    return [Table(f"{len(chores)} chores in a home with snags", rows)]


def _chores(draw: random.Random, number: int, scene: bytes) -> Iterator[Chore]:
    """Each is to put either of two things on either of two places."""
    ids = {thing.type: x for x, thing in reversed(apartment().things.items())}
    things, places = [ids[kind] for kind in THINGS], [ids[kind] for kind in SURFACES]
    stubborn = [x for xs in (things, places) for x in draw.sample(xs, len(xs) // STUBBORN_PART)]

    def run_of(chance: float) -> Iterator[int]:
        return takewhile(lambda _: draw.random() < chance, count())

    for _ in range(number):
        what, where = ("|".join(map(str, draw.sample(xs, 2))) for xs in (things, places))
        faults = [Disturb(task="", change="fail", thing=x) for x in stubborn for _ in run_of(SNAGS)]
        for step in range(LONGEST):
            faults += (Disturb(task="", change="fail", after=step) for _ in run_of(SLIPS))
        yield Task(task="", goal=[f"on({what}, {where})"], scene=scene), faults
