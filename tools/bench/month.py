"""A month of chores in the built-in apartment, whose residents leave things about by habit."""

import random
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from hearth.client import Client, Disturb, Result, Task, new_key
from hearth.services.simulator.apartment import apartment
from hearth.shared.runtime.bus.messages import Observe
from hearth.tools.bench.chart import line_chart
from hearth.tools.bench.harness import fresh_agent
from hearth.tools.bench.report import Cell, Table, against
from hearth.tools.bench.suites import Suites

SEED = 0
DAYS, CHORES_A_DAY, LAST_DAYS = 30, 10, 7
THINGS = (
    "keys", "cellphone", "remotecontrol", "magazine", "purse", "creditcard",
    "hairbrush", "crackers", "deck_of_cards", "controller", "doll", "mail",
)  # fmt: skip
SURFACES = ("kitchentable", "kitchencounter", "coffeetable", "desk", "bed", "bathroomcounter")
CUPBOARDS = ("kitchencabinet", "cabinet", "dresser", "closet", "bathroomcabinet")
USES_A_DAY = (0.2, 2.0)  # the range of how often residents use a thing
FAITHFUL = 0.8  # how often they leave it at its first place, and not at its second
MOST_RATIO = {"Hearth": 1.15}
PLOTTED = 3  # of the agents


class Chore(NamedTuple):
    left: list[tuple[int, int]]  # what the residents have moved since the last, and where to
    goal: str


def month(suites: Suites, picture: Path | None) -> list[Table]:
    chores = list(_chores(random.Random(SEED), suites.limit or DAYS * CHORES_A_DAY))
    runs = {
        "Seeing everything": _live(suites, chores, "full"),
        "Hearth": _live(suites, chores, "partial"),
        "Learning off": _live(suites, chores, "partial", memory=False, scorer=False),
        "Memory off": _live(suites, chores, "partial", memory=False),
        "Scorer off": _live(suites, chores, "partial", scorer=False),
    }
    steps = {name: [len(each.steps) for each in results] for name, results in runs.items()}
    last = {name: fmean(each[-LAST_DAYS * CHORES_A_DAY :]) for name, each in steps.items()}
    rows = []
    for name, results in runs.items():
        row: dict[str, Cell] = {
            "agent": name,
            "done": sum(result.status == "done" for result in results),
            "steps a chore": fmean(steps[name]),
            "in the last week": last[name],
        }
        ratio = last[name] / last["Seeing everything"]
        rows.append(row | against("times", ratio, MOST_RATIO.get(name)))
    if picture:
        span = 3 * CHORES_A_DAY
        lines = {
            name: {
                (at + span) // CHORES_A_DAY: fmean(each[at : at + span])
                for at in range(0, len(each), span)
            }
            for name, each in list(steps.items())[:PLOTTED]
        }
        picture.write_text(line_chart(lines, "Mean steps a chore", "Day; habits change half way"))
    return [Table(f"{len(chores)} chores in one home", rows)]


def _chores(draw: random.Random, count: int) -> Iterator[Chore]:
    ids = {thing.type: x for x, thing in reversed(apartment().things.items())}
    things, surfaces = [ids[kind] for kind in THINGS], [ids[kind] for kind in SURFACES]
    places = surfaces + [ids[kind] for kind in CUPBOARDS]
    use = {x: draw.uniform(*USES_A_DAY) / CHORES_A_DAY for x in things}
    habits: dict[int, list[int]] = {}
    at: dict[int, int] = {}
    for number in range(count):
        if number in (0, count // 2):
            habits = {x: draw.sample(places, 2) for x in things}
        used = [x for x in things if not number or draw.random() < use[x]]
        left = [(x, habits[x][draw.random() > FAITHFUL]) for x in used]
        at.update(left)
        x = draw.choice(things)
        at[x] = draw.choice([y for y in surfaces if y != at[x]])
        yield Chore(left, f"on({x}, {at[x]})")


def _live(
    suites: Suites, chores: list[Chore], observe: Observe, memory: bool = True, scorer: bool = True
) -> list[Result]:
    results = []
    with (
        fresh_agent(suites.progress, learning_memory=memory, learning_scorer=scorer),
        Client() as client,
    ):
        for chore in suites.progress.track(chores, description="chores"):
            for thing, place in chore.left:
                client.disturb(Disturb(task="", change="move", thing=thing, place=place))
            results.append(client.run(Task(task=new_key(), goal=[chore.goal], observe=observe)))
    return results
