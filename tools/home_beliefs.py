"""Reads the lasting home, or a robot's latest snapshot, and gives it as `Beliefs`."""

import time

from hearth.services.memory import whereabouts
from hearth.services.memory.whereabouts import MoveRate
from hearth.services.perception.graphs import perceive
from hearth.services.simulator import lasting_home, robot_snapshot
from hearth.services.simulator.loading import unity_home
from hearth.services.simulator.robot import NUMBERING
from hearth.services.simulator.scene_world import view_of
from hearth.shared.home.beliefs import PEOPLE, Beliefs


def beliefs() -> Beliefs:
    """The whole simulated home as beliefs; or if a robot is the home, the robot's beliefs."""
    if snapshot := robot_snapshot.read():
        return _of_the_robot(snapshot)
    now, unity = perceive(None, view_of(lasting_home.current())), unity_home()
    now.numbering = unity.numbering if unity else lasting_home.numbering()
    return now


def _of_the_robot(snapshot: robot_snapshot.Snapshot) -> Beliefs:
    """The robot's beliefs. Things out of sight grow less sure, faster if their kind often moves."""
    now, rates = perceive(None, view_of(snapshot.scene)), whereabouts.load().paces
    now.numbering, now.visible = NUMBERING, sorted(now.things.keys() - snapshot.unseen.keys())
    for x, (chance, seen_at) in snapshot.unseen.items():
        thing = now.things[x]
        if seen_at and ("grabbable" in thing.attributes or thing.category == PEOPLE):
            chance *= rates.get(thing.type, MoveRate()).chance_unmoved(time.time() - seen_at)
        now.chances[x], now.remembered[x] = chance, seen_at or 0.0
    return now
