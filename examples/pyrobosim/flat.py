"""Hearth drives pyrobosim's robot: one gripper, a path planner, and a grasp that slips.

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
    def __init__(self, speed=1.0, seed=None):
        """A `speed` of -1 is as fast as can be."""
        self.sim = WorldYamlLoader().from_file(get_data_folder() / "test_world.yaml")
        self.robot, self.speed = self.sim.robots[0], speed
        slipping = ExecutionOptions(success_probability=0.8, rng_seed=seed)
        self.robot.action_execution_options = {"pick": slipping}
        self.room = self.robot.location.get_room_name()

    def observe(self):
        yield from (Room(room.name) for room in self.sim.rooms)
        for place in self.sim.locations:
            kind, room = KINDS.get(place.category, place.category), place.parent.name
            if place.is_open and place.category != "trash_can":
                yield Thing(place.name, kind, inside=room, can="surfaces")
            else:
                door = {"open" if place.is_open else "closed"}
                yield Thing(place.name, kind, inside=room, states=door, can="containers can_open")
        held = self.robot.manipulated_object
        for each in self.sim.objects:
            thing = Thing(each.name, KINDS.get(each.category, each.category), can="grabbable")
            if each is not held:
                place = each.parent.parent
                setattr(thing, "inside" if place.category == "trash_can" else "on", place.name)
            yield thing
        self.room = self.robot.location.get_room_name() or self.room  # a hallway is no room
        yield Robot(self.room, [held.name] if held else [])

    def act(self, skill, *things):
        match skill:
            case "walk":
                self.drive(things[0])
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
