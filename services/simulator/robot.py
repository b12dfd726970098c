"""An engine on a user's `hearth.world.World`: its named things become a scene with ids."""

import sqlite3
import time
from collections import Counter
from functools import partial

from msgspec.structs import replace

from hearth.services.simulator import robot_interface as api
from hearth.services.simulator.catalogue import Catalogue, at_rest, checked, class_name
from hearth.services.simulator.dead_reckoning import DeadReckoning
from hearth.services.simulator.world import LiveHome, Refusal, WorldError
from hearth.shared.errors import BadInputError
from hearth.shared.home import battery
from hearth.shared.home.beliefs import Links, Thing
from hearth.shared.home.kinds import graph
from hearth.shared.home.scene import CHARACTER, HANDS, ROOMS, Scene
from hearth.shared.planning.model.plans import Action
from hearth.shared.runtime import store

AGENT = 1
FRESH = 1.0  # seconds for which the world is not observed again, unless the agent acts
SCHEMA = f"""
CREATE TABLE names (id INTEGER PRIMARY KEY, name TEXT UNIQUE);
INSERT INTO names VALUES ({AGENT}, '')
"""


def open_names() -> sqlite3.Connection:
    """The store of each name's id, so that a thing keeps its id when the robot is restarted."""
    return store.connect("world", 1, SCHEMA)


def robot_home(robot: api.RobotWorld) -> LiveHome:
    return LiveHome(partial(RobotEngine, robot, open_names()), "robot", "its own world")


class RobotEngine:
    name = "virtualhome"
    live = True

    def __init__(self, robot: api.RobotWorld, names: sqlite3.Connection) -> None:
        self._robot, self._db = robot, names
        self._ids = dict(self._db.execute("SELECT name, id FROM names"))
        self._catalogue, self._reckoning = Catalogue(), DeadReckoning()
        self._held: dict[str, str] = {}
        self._scene = self._read()

    def scene(self) -> Scene:
        if time.monotonic() - self._read_at > FRESH and (now := self._read()) != self._scene:
            self._scene = now
        return self._scene

    def step(self, action: Action, character: int | None = None) -> str:
        names = {x: name for name, x in self._ids.items()}
        if absent := [x for x in action.things if x not in self._scene.things]:
            return f"the world has no thing {absent[0]}"
        refusal = ""
        try:
            self._robot.act(action.verb, *(names[x] for x in action.things))
        except api.TryAgain as failure:
            refusal = Refusal(str(failure) or "it failed this time", self._robot.tries)
        except api.Never as failure:
            refusal = Refusal(str(failure) or "it can't be done", 1)
        seen = self._observed()
        self._reckoning.note(action, seen, done=not refusal and not self._robot.cancelled.is_set())
        self._scene = self._reckoning.added_to(seen)
        return refusal

    def final_scene(self) -> Scene:
        return self.scene()

    def load(self, scene: Scene) -> None:
        raise BadInputError("this home is a world of its own, and can be changed only there")

    def _read(self) -> Scene:
        return self._reckoning.added_to(self._observed())

    def _observed(self) -> Scene:
        seen = list(self._robot.observe())
        self._read_at = time.monotonic()
        robots = [each for each in seen if isinstance(each, api.Robot)]
        parts = [each for each in seen if not isinstance(each, api.Robot)]
        named = {each.name: each for each in parts}
        if len(robots) != 1 or len(named) != len(parts) or "" in named:
            raise WorldError("observe() must give one Robot, and no two things with one name")
        [robot] = robots
        with self._db:
            for name in [name for name in named if name not in self._ids]:
                added = self._db.execute("INSERT INTO names VALUES (NULL, ?)", (name,))
                self._ids[name] = added.lastrowid
        things = {self._ids[each.name]: self._thing(each, named) for each in parts}
        reading = () if robot.battery is None else (battery.as_a_state(robot.battery),)
        things[AGENT] = Thing(CHARACTER, "Characters", (), reading)
        return Scene(AGENT, things, self._links(named, robot))

    def _thing(self, each: api.Room | api.Thing, named: dict[str, api.Room | api.Thing]) -> Thing:
        if isinstance(each, api.Room):
            words = each.kind or each.name
            return Thing(self._catalogue.known(words) or class_name(words), ROOMS)
        small = not isinstance(named.get(each.inside or ""), api.Room) or bool(each.on)
        thing = self._catalogue.thing(each.kind or each.name, small)
        properties = thing.attributes if each.can is None else checked(each.can)
        adjectives = set(thing.states) - set(at_rest(thing.attributes, []))
        states = at_rest(properties, [*adjectives, *each.states])
        return replace(thing, attributes=properties, states=states)

    def _links(self, named: dict[str, api.Room | api.Thing], robot: api.Robot) -> Links:
        def room_of(name: str, passed: tuple[str, ...] = ()) -> str:
            if name not in named or name in passed:
                raise WorldError(f"observe() puts {(passed or ['the robot'])[-1]} in no known room")
            if isinstance(each := named[name], api.Room):
                return name
            outer = robot.room if name in robot.holds else each.on or each.inside
            return room_of(outer or "", (*passed, name))

        ids = self._ids
        links: Links = {"ON": {}, "INSIDE": {AGENT: [ids[room_of(robot.room)]]}}
        if len(robot.holds) > len(HANDS) or not named.keys() >= set(robot.holds):
            raise WorldError("the robot can hold two things at most, and observe() must give them")
        for hand, name in self._hands(robot.holds).items():
            links[hand] = {AGENT: [ids[name]]}
        for name, each in named.items():
            if isinstance(each, api.Thing):
                room, free = room_of(name), name not in robot.holds
                links["INSIDE"][ids[name]] = [ids[room]]
                if free and each.on:
                    links["ON"][ids[name]] = [ids[each.on]]
                elif free and each.inside not in (None, room):
                    links["INSIDE"][ids[name]].append(ids[each.inside])
        return links

    def _hands(self, held: list[str]) -> dict[str, str]:
        """A thing stays in the hand that took it, and the right one fills first."""
        self._held = {hand: name for hand, name in self._held.items() if name in held}
        for name in held:
            if name not in self._held.values():
                self._held[next(hand for hand in HANDS if hand not in self._held)] = name
        return self._held


def described(scene: Scene) -> tuple[list[api.Room], dict[str, api.Thing], api.Robot]:
    """A scene as `observe` would give it. Things that would share a name get their ids added."""
    called = {x: graph().called(thing.type) for x, thing in scene.things.items()}
    counts, rooms = Counter(called.values()), scene.rooms()
    names = {x: name if counts[name] == 1 else f"{name} {x}" for x, name in called.items()}
    things = {}
    for x, thing in scene.things.items():
        if x not in rooms and x != scene.agent:
            outer = sorted(scene.targets(x, "INSIDE"), key=rooms.__contains__)
            on = next((names[y] for y in scene.targets(x, "ON") if y != scene.agent), None)
            inside = None if on or not outer else names[outer[0]]
            states, can = {state.lower() for state in thing.states}, " ".join(thing.attributes)
            things[names[x]] = api.Thing(names[x], thing.type, on, inside, states, can.lower())
    [room, *_] = (names[y] for y in scene.targets(scene.agent, "INSIDE") if y in rooms)
    robot = api.Robot(room, [names[y] for y in scene.targets(scene.agent, *HANDS)])
    return [api.Room(names[x], scene.things[x].type) for x in sorted(rooms)], things, robot
