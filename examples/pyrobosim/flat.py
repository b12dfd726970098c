"""Hearth drives pyrobosim's robot: one gripper, a path planner, a grasp that slips, and a detector
that sees only what is on the piece of furniture in front of it.

pip install pyrobosim
mkdir -p $HEARTH_HOME/kb && cp examples/pyrobosim/robot.toml $HEARTH_HOME/kb
python examples/pyrobosim/flat.py
hearth do "put a banana on the desk"
"""

import os
from concurrent.futures import ThreadPoolExecutor, wait

from pyrobosim.core import WorldYamlLoader
from pyrobosim.planning.actions import ExecutionOptions, ExecutionStatus
from pyrobosim.utils.general import get_data_folder

from hearth.world import Never, Robot, Room, Thing, TryAgain, World

KINDS = {"table": "kitchentable", "counter": "bathroomcounter", "trash_can": "garbagecan"}
KINDS |= {"water": "water_bottle", "coke": "juice"}
PASSING = (ExecutionStatus.EXECUTION_FAILURE, ExecutionStatus.PLANNING_FAILURE)


class Flat(World):
    partial, sight = True, "furniture"

    def __init__(self, speed=1.0, seed=None):
        """A `speed` of -1 is as fast as can be."""
        self.sim = WorldYamlLoader().from_file(get_data_folder() / "test_world.yaml")
        self.robot, self.speed = self.sim.robots[0], speed
        self.robot.partial_obs_objects = True
        slipping = ExecutionOptions(success_probability=0.8, rng_seed=seed)
        self.robot.action_execution_options = {"pick": slipping}
        self.room = self.robot.location.get_room_name()

    def map(self):
        for room in self.sim.rooms:
            halls = (each for each in self.sim.hallways if each.room_start is room)
            yield Room(room.name, doors=[each.room_end.name for each in halls])
        for place in self.sim.locations:
            kind, room = KINDS.get(place.category, place.category), place.parent.name
            if place.is_open and place.category != "trash_can":
                yield Thing(place.name, kind, inside=room, can="surfaces")
            else:
                door = {"open" if place.is_open else "closed"}
                yield Thing(place.name, kind, inside=room, states=door, can="containers can_open")

    def observe(self):
        self.room = self.robot.location.get_room_name() or self.room  # a hallway is no room
        held = self.robot.manipulated_object
        yield Robot(self.room, [held.name] if held else [])
        yield from (x for x in self.map() if isinstance(x, Thing) and x.inside == self.room)
        if not (self.robot.at_object_spawn() and self.robot.location.is_open):
            return
        self.robot.detect_objects()
        place = self.robot.location.parent
        for each in self.robot.get_known_objects():
            if each is not held and each.parent.parent is place:
                thing = Thing(each.name, KINDS.get(each.category, each.category), can="grabbable")
                setattr(thing, "inside" if place.category == "trash_can" else "on", place.name)
                yield thing

    def act(self, skill, *things):
        match skill:
            case "walk":
                self.go(self.believed(things[0]).furniture or things[0])
            case "grab":
                if self.sim.get_entity_by_name(things[0]).parent is not self.robot.location:
                    self.drive(things[0])  # a counter has two ends
                check(self.robot.pick_object(things[0]))
            case "putback" | "putin":
                check(self.robot.place_object())
            case "open":
                check(self.robot.open_location())
            case "close":
                check(self.robot.close_location())
            case _:
                raise Never(f"this robot can't {skill}")

    def go(self, name):
        """To a room, or along a piece of furniture, since a counter has two ends to look at."""
        place = next((each for each in self.sim.locations if each.name == name), None)
        for end in place.children[1:] if place else ():
            self.drive(end.name)
            self.robot.detect_objects()
        self.drive(place.children[0].name if place else name)

    def drive(self, goal):
        with ThreadPoolExecutor(1) as pool:
            trip = pool.submit(self.robot.navigate, goal=goal, realtime_factor=self.speed)
            while wait([trip], timeout=1).not_done:
                pose = self.robot.get_pose()
                self.progress(f"at ({pose.x:.1f}, {pose.y:.1f}), on the way to {goal}")
                self.robot.path_executor.cancel_execution = self.cancelled.is_set()
        check(trip.result())


def check(result):
    if not result.is_success():
        raise (TryAgain if result.status in PASSING else Never)(result.message)


if __name__ == "__main__":
    Flat().serve()
    os._exit(0)  # pyrobosim 5.0.1 hangs at exit
