"""What really happened in a task's world, from the simulator's own store."""

import itertools
import sqlite3
from contextlib import closing

import msgspec

from hearth.client import Disturb, Task, new_key
from hearth.services.simulator.apartment import apartment
from hearth.services.simulator.evolving import EvolvingGraph
from hearth.services.simulator.logbook import KINDS
from hearth.services.simulator.session import Session
from hearth.services.simulator.worlds import GraphWorld
from hearth.shared.bus.messages import Act, Open
from hearth.shared.model.goals import parse_literal
from hearth.shared.model.scene import read_scene, write_scene


class Witness:
    """The simulator forgets a task when it closes, so a trigger keeps a copy of each event."""

    def __init__(self, agent):
        self.path = agent.home / "simulator.sqlite"
        with closing(sqlite3.connect(self.path, timeout=30)) as db:
            db.executescript("""
                CREATE TABLE IF NOT EXISTS witness (task, kind, body);
                CREATE INDEX IF NOT EXISTS witness_by_task ON witness (task);
                CREATE TRIGGER IF NOT EXISTS witnessed AFTER INSERT ON events
                BEGIN INSERT INTO witness VALUES (new.task, new.kind, new.body); END""")

    def faults(self, task, result):
        """Where a result differs from the world: in the steps taken, or in its goal holding."""
        with closing(sqlite3.connect(self.path)) as db:
            query = "SELECT kind, body FROM witness WHERE task = ? ORDER BY rowid"
            rows = db.execute(query, [task.task]).fetchall()
        world = GraphWorld(EvolvingGraph(read_scene(task.scene)), Open(task=task.task))
        session, taken = Session(world), []
        for event in (msgspec.msgpack.decode(body, type=KINDS[kind]) for kind, body in rows):
            if isinstance(event, Disturb):
                session.disturb(event)
                continue
            seen = session.answer(event, 0.0)
            if isinstance(event, Act) and event.action and not (seen.refusal or seen.skipped):
                taken.append(event.line)
        if taken != result.steps:
            yield f"{task.id}: the world did {taken}, and the result says {result.steps}"
        unmet = [text for text in task.goal if not holds(world.engine.scene(), text)]
        if result.status == "done" and unmet:
            yield f"{task.id}: done, but not {unmet}"


def holds(scene, text):
    """For literals over single ids."""
    literal = parse_literal(text.replace("agent", str(scene.agent)))
    [thing] = literal.subject
    if literal.name == "state":
        return literal.words[0].upper() in scene.things[thing].states
    return literal.object[0] in scene.targets(thing, literal.name.upper())


def movable(scene):
    return [x for x, thing in scene.things.items() if "GRABBABLE" in thing.attributes]


def surfaces(scene):
    return [
        x
        for x, thing in scene.things.items()
        if "SURFACES" in thing.attributes
        and thing.category == "Furniture"
        and not {"GRABBABLE", "SITTABLE", "CAN_OPEN"} & set(thing.attributes)
    ]


def errands(draw):
    """Endless tasks of one to three moves, each in its own copy of the built-in apartment."""
    scene = apartment()
    content = write_scene(scene)
    for number in itertools.count():
        things = draw.sample(movable(scene), draw.randint(1, 3))
        goal = [f"on({thing}, {draw.choice(surfaces(scene))})" for thing in things]
        yield Task(task=new_key(), id=number, goal=goal, scene=content)
