"""Errands through `World`, for a robot that sees one room at a time, with true and faulty senses.

The flat keeps its own state and its own rules, and judges each result by them.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from threading import Event

from hearth.services.memory.rule_store import Rulebook
from hearth.services.simulator.robot import robot_home
from hearth.shared.home.learned_rules import Amendment
from hearth.shared.home.worlds import HOME
from hearth.shared.runtime.bus.messages import Result, Task
from hearth.tools.bench.ablation import new_agent
from hearth.tools.bench.report import Cell, Table
from hearth.tools.bench.suites import Suites
from hearth.world import Never, Person, Robot, Room, Thing, TryAgain, World

SEED, ERRANDS = 0, 100
MOVED = 0.25  # the chance that someone moves a thing between two errands
DOORS = {
    "hall": ["kitchen", "living room", "office", "bedroom"],
    "kitchen": ["hall", "living room"],
    "living room": ["hall", "kitchen"],
    "office": ["hall"],
    "bedroom": ["hall"],
}
SURFACES = {
    "kitchen table": "kitchen",
    "kitchen counter": "kitchen",
    "coffee table": "living room",
    "sofa": "living room",
    "desk": "office",
    "bookshelf": "office",
    "nightstand": "bedroom",
    "bench": "hall",
}
CUPBOARDS = {"fridge": "kitchen", "cabinet": "living room"}
SWITCHES = {"radio": "kitchen", "tv": "living room", "table lamp": "bedroom"}
PEOPLE = {"Anna": "living room", "Ben": "office"}
ROOM_OF = SURFACES | CUPBOARDS | SWITCHES | PEOPLE
NAMED = ["mug", "book", "plate", "cupcake", "candy bar", "magazine", "notes", "crackers"]
ALIKE = ["apple", "apple", "apple", "peach", "peach"]  # the detector can't tell these apart


@dataclass(frozen=True)
class Faults:
    missed: float = 0.0  # of the things in view
    spurious: float = 0.0  # false detections for each thing in view
    slips: float = 0.0  # of grasps
    is_stale: bool = False  # `observe` repeats its mistakes until the robot next acts


TRIALS = {
    "true": Faults(),
    "faulty": Faults(0.2, 0.02, 0.2),
    "faulty, and stale between steps": Faults(0.2, 0.02, 0.2, is_stale=True),
}


@dataclass(eq=False)
class Item:
    kind: str
    place: str  # a piece of furniture or a person; empty in the gripper


class Flat(World):
    partial = True
    skills = ("walk", "grab", "putback", "putin", "open", "close", "switchon", "switchoff", "give")

    def __init__(self, faults: Faults, seed: int = SEED) -> None:
        self.faults, self.cancelled = faults, Event()
        self._noise, draw = random.Random(f"noise {seed}"), random.Random(seed)
        self.items = [Item(kind, draw.choice([*SURFACES, *CUPBOARDS])) for kind in NAMED + ALIKE]
        self.room, self.at, self.steps = "hall", "", 0
        self.active: set[str] = set()  # what is open or on
        self._frame: list[Thing | Person] | None = None

    def observe(self) -> list[Room | Thing | Person | Robot]:
        if self._frame is None or not self.faults.is_stale:
            self._frame = list(self._detections())
        rooms = [Room(name, doors=doors) for name, doors in DOORS.items()]
        return [*rooms, *self._frame, Robot(self.room, [x.kind for x in self._at("")])]

    def act(self, skill: str, *things: str) -> None:
        self.steps, self._frame = self.steps + 1, None
        name, target = things[0], things[-1]
        if skill == "walk":
            self._walk(name)
        elif skill == "grab":
            self._grab(name)
        elif target != self.at:
            raise TryAgain(f"the {target} is out of reach")
        elif skill in ("open", "switchon"):
            self.active.add(name)
        elif skill in ("close", "switchoff"):
            self.active.discard(name)
        elif self._is_shut(target) or not (item := self._find(name, "")):
            raise TryAgain(f"the {name} can't be put there")
        else:
            item.place = target

    def _walk(self, name: str) -> None:
        belief = self.believed(name)
        goal = name if name in DOORS or name in ROOM_OF else belief and belief.furniture
        if not goal:
            raise Never(f"there is no pose for {name}")
        self.room, self.at = ROOM_OF.get(goal, goal), goal

    def _grab(self, name: str) -> None:
        item = self._find(name, self.at)
        if not item or self._is_shut(self.at) or self._at("")[1:]:
            raise TryAgain(f"the gripper closed on no {name}")
        if self._noise.random() < self.faults.slips:
            raise TryAgain("the grasp slipped")
        item.place = ""

    def _find(self, name: str, place: str) -> Item | None:
        kind = name.partition(" #")[0]
        return next((item for item in self._at(place) if item.kind == kind), None)

    def _at(self, place: str) -> list[Item]:
        return [item for item in self.items if item.place == place]

    def _is_shut(self, place: str) -> bool:
        return place in CUPBOARDS and place not in self.active

    def _detections(self) -> Iterator[Thing | Person]:
        chance, faults = self._noise.random, self.faults
        here = [name for name, room in ROOM_OF.items() if room == self.room]
        holders = [x for x in here if x not in SWITCHES and not self._is_shut(x)]
        real = [item for item in self.items if item.place in holders]
        seen = [item for item in real if chance() >= faults.missed]
        for _ in (*here, *real):
            ghost = Item(self._noise.choice(NAMED + ALIKE), self._noise.choice(holders))
            is_free = ghost.kind in ALIKE or all(x.kind != ghost.kind for x in seen + self._at(""))
            if chance() < faults.spurious and is_free:
                seen.append(ghost)
        for name in (x for x in here if chance() >= faults.missed):
            if name in PEOPLE:
                yield Person(name, self.room, [x.kind for x in seen if x.place == name])
            else:
                states = {"open" if name in CUPBOARDS else "on"} if name in self.active else set()
                can = "surfaces" if name in SURFACES else None
                yield Thing(name, inside=self.room, states=states, can=can)
        for item in (x for x in seen if x.place not in PEOPLE):
            thing = Thing("" if item.kind in ALIKE else item.kind, item.kind)
            setattr(thing, "inside" if item.place in CUPBOARDS else "on", item.place)
            yield thing

    def has(self, subject: str, outcome: str) -> bool:
        """Whether an errand is done: a thing is at a place, or a switch is `on` or `off`."""
        if subject in SWITCHES:
            return (subject in self.active) == (outcome == "on")
        return any(item.kind == subject for item in self._at(outcome))

    def meanwhile(self, draw: random.Random) -> None:
        """People put down what they were given, and now and then move something else."""
        other, is_moved = draw.choice(self.items), draw.random() < MOVED
        spot, self._frame = draw.choice([*SURFACES]), None
        for item in self.items:
            if item.place in PEOPLE or (item is other and is_moved and item.place):
                item.place = spot


def robot(suites: Suites) -> list[Table]:
    count = suites.limit or ERRANDS
    rows = [{"senses": name} | trial(TRIALS[name], count) for name in suites.progress.track(TRIALS)]
    for row in rows:
        row["times the steps"] = float(row["steps"] or 0) / float(rows[0]["steps"] or 1)
    note = "Faulty: 20% of detections are missed, 2% are spurious, and one grasp in five fails."
    return [Table(f"{count} errands for a robot that sees one room at a time", rows, [note])]


def trial(faults: Faults, errands: int, seed: int = SEED) -> dict[str, Cell]:
    """Errands in a row, for a new agent. Every action that is tried counts as a step."""
    flat, draw = Flat(faults, seed), random.Random(f"errands {seed}")
    done, false, rules = 0, 0, set[Amendment]()
    with new_agent(home=lambda: robot_home(flat)) as run:
        book = Rulebook()
        for _ in range(errands):
            words, subject, outcome = errand(draw)
            [result] = (x for x in run(Task(task="", text=words)) if isinstance(x, Result))
            done += result.status == "done" and flat.has(subject, outcome)
            false += result.status == "done" and not flat.has(subject, outcome)
            rules.update(*book.watched(HOME).values())
            flat.meanwhile(draw)
    return {"done": done, "falsely done": false, "false rules": len(rules), "steps": flat.steps}


def errand(draw: random.Random) -> tuple[str, str, str]:
    """Its words, and what `Flat.has` is asked afterwards."""
    kind, sort = draw.choice(NAMED + ALIKE), draw.random()
    if sort < 0.15:
        switch, state = draw.choice([*SWITCHES]), draw.choice(["on", "off"])
        return f"turn {state} the {switch}", switch, state
    thing = f"the {kind}" if kind in NAMED else f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}"
    if sort < 0.35:
        person = draw.choice([*PEOPLE])
        return f"give {person} {thing}", kind, person
    place = draw.choice([*SURFACES, *CUPBOARDS])
    return f"put {thing} {'in' if place in CUPBOARDS else 'on'} the {place}", kind, place
