"""What really happened in a task's world, from the simulator's own store."""

import itertools
import sqlite3
from contextlib import closing

import msgspec
from msgspec.structs import replace

from hearth.client import Disturb, Task, new_key
from hearth.services.simulator.apartment import apartment
from hearth.services.simulator.event_log import KINDS
from hearth.services.simulator.loading import load_world
from hearth.services.simulator.session import Session
from hearth.shared.home.goals import parse_literal
from hearth.shared.home.scene import read_scene, write_scene
from hearth.shared.runtime.bus.messages import PDDL_FILES, Act, Open
from tests.agents import ROOT
from tests.worlds.test_pddl import DOMAIN, PROBLEM

# What some words must bring about, and the seconds of waiting that they take.
SAID = {
    "put the keys on the bed": (["on(keys, bed)"], 0),
    "now put them on the desk": (["on(keys, desk)"], 0),
    "make toast": (["inside(breadslice, toaster)", "state(toaster, off)"], 150),
    "turn on the radio for five minutes": (["state(radio, off)"], 300),
}
HARMLESS = {"tv", "radio", "computer", "lightswitch", "tablelamp"}


class Witness:
    """The simulator forgets a task in time, so a trigger keeps a copy of each event."""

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
        opening, world, taken, worked = self._replayed(task.task)
        goal, waited = SAID.get(task.text, (task.goal, 600 * bool(task.at)))
        if taken != result.steps:
            yield f"{task.id}: the world did {taken}, and the result says {result.steps}"
        if task.after and read_scene(opening.scene) != self._left_by(task.after):
            yield f"{task.id}: it did not begin where the task before it ended"
        if task.domain:
            unmet = [] if world._replay.holds(world._model.stages[-1].formula) else ["its goal"]
        else:
            unmet = [text for text in goal if not holds(world.scene(), text)]
            if result.status == "done" and result.seconds != worked + waited:
                yield f"{task.id}: it took {result.seconds} s, and not {worked} + {waited}"
        if result.status == "done" and unmet:
            yield f"{task.id}: done, but not {unmet}"

    def left_behind(self, task, result):
        """What a task that ended early has left on or open in its world."""
        if result.status != "done" and (replayed := self._replayed(task.task)):
            opening, world, *_ = replayed
            for unsafe in left_unsafe(read_scene(opening.scene), world.scene()):
                yield f"{task.id}: {result.status}, and the {unsafe}"

    def lines(self, timer):
        """All that the world was told to do by a timer's tasks."""
        with closing(sqlite3.connect(self.path)) as db:
            query = "SELECT body FROM witness WHERE task LIKE ? AND kind = 'Act' ORDER BY rowid"
            rows = db.execute(query, [f"{timer}@%"]).fetchall()
        return [line for (body,) in rows if (line := msgspec.msgpack.decode(body).get("line"))]

    def _left_by(self, key):
        return read_scene(write_scene(self._replayed(key)[1].scene()))

    def _replayed(self, key):
        with closing(sqlite3.connect(self.path)) as db:
            query = "SELECT kind, body FROM witness WHERE task = ? ORDER BY rowid"
            rows = db.execute(query, [key]).fetchall()
        events = [msgspec.msgpack.decode(body, type=KINDS[kind]) for kind, body in rows]
        opening = next((event for event in events if isinstance(event, Open)), None)
        if opening is None:  # the task ended before its world was opened
            return None
        session, taken = Session(load_world(opening)), []
        for event in events:
            if isinstance(event, Disturb):
                session.disturb(event)
                continue
            seen = session.answer(event, 0.0)
            if isinstance(event, Act) and event.line and not (seen.refusal or seen.skipped):
                taken.append(event.line)
        worked = sum(event.seconds for event in events if isinstance(event, Act))
        return opening, session.world, taken, worked


def holds(scene, text):
    """For literals over single ids, or classes of which there is one thing."""
    literal = parse_literal(text.replace("agent", str(scene.agent)))
    ids = {thing.type: x for x, thing in scene.things.items()}
    thing, *place = (ids.get(each, each) for each in literal.subject + literal.object)
    if literal.name == "state":
        return literal.words[0].upper() in scene.things[thing].states
    return place[0] in scene.targets(thing, literal.name.upper())


def left_unsafe(before, after):
    """What is open that was not, and what is on that was not and is no lamp or screen."""
    return [
        f"{thing.type} is {state}"
        for x, thing in after.things.items()
        for state in ("ON", "OPEN")
        if state in thing.states
        and state not in before.things[x].states
        and not (state == "ON" and thing.type in HARMLESS)
    ]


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


def mixed(tasks):
    """Of each ten tasks, eight are made into follow-ups, words, timed tasks, teams and PDDL."""
    home, earlier = write_scene(apartment()), None
    timed = {name: (ROOT / f"examples/timed/{name}.pddl").read_bytes() for name in PDDL_FILES}
    for number, task in enumerate(tasks):
        bare = Task(task=task.task, id=task.id)
        match number % 10:
            case 1 if task.scene == earlier.scene:
                task = replace(task, scene=None, after=earlier.task)
            case 2:
                task = replace(task, scene=with_a_helper(task.scene), agents=2)
            case 3:
                task = replace(bare, domain=DOMAIN, problem=PROBLEM)
            case 4:
                task = replace(bare, scene=home, text="put the keys on the bed")
            case 5:
                task = replace(bare, after=earlier.task, text="now put them on the desk")
            case 6:
                task = replace(task, at="10 minutes", by="1 hour")
            case 7:
                task = replace(bare, scene=home, text=list(SAID)[2 + number // 10 % 2])
            case 8:
                task = replace(bare, **timed)
        yield (earlier := task)


def with_a_helper(content):
    scene = read_scene(content)
    helper = max(scene.things) + 1
    scene.things[helper] = scene.things[scene.agent]
    scene.links["INSIDE"][helper] = [min(scene.rooms())]
    return write_scene(scene)


def puzzle(side=5):
    """Sliding tiles, two of them swapped: there is no plan, and no short proof of that."""
    domain = b"""(define (domain tiles) (:predicates (at ?t ?p) (empty ?p) (beside ?p ?q))
      (:action slide :parameters (?t ?p ?q) :precondition (and (at ?t ?p) (empty ?q) (beside ?p ?q))
        :effect (and (at ?t ?q) (empty ?p) (not (at ?t ?p)) (not (empty ?q)))))"""
    places = range(side * side)
    tiles = [0, 2, 1, *places[3:]]
    pairs = [(p, p + 1) for p in places if (p + 1) % side] + [(p, p + side) for p in places[:-side]]
    problem = f"""(define (problem swapped) (:domain tiles)
      (:objects {" ".join(f"t{p} p{p}" for p in places)})
      (:init (empty p0) {" ".join(f"(at t{tiles[p]} p{p})" for p in places[1:])}
        {" ".join(f"(beside p{p} p{q}) (beside p{q} p{p})" for p, q in pairs)})
      (:goal (and {" ".join(f"(at t{p} p{p})" for p in places[1:])})))"""
    return Task(task=new_key(), id="puzzle", domain=domain, problem=problem.encode())
