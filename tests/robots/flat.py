"""A small robot's world, as a user would write one, and a ring that runs in it."""

from threading import Event

from hearth.services.simulator.robot import robot_home
from hearth.services.simulator.stage import Simulator
from hearth.world import Never, Person, Robot, Room, Thing, TryAgain, World
from tests.ring import Ring


class Flat(World):
    """It sees one room. `alter` may change each frame, and `done` lists what `act` was asked."""

    partial = True

    def __init__(self, *more, doors=None):
        self.doors = doors or {"office": (), "kitchen": (), "bedroom": ()}
        own = [
            Thing("kitchen table", inside="kitchen"),
            Thing("desk", inside="office"),
            Thing("bed", inside="bedroom"),
            Thing("apple", on="kitchen table"),
        ]
        self.things = {each.name: each for each in (*own, *more)}
        self.robot, self.done, self.entered, self.blocked = Robot("office"), [], [], set()
        self.alter, self.cancelled, self.said = lambda frame: frame, Event(), []

    def holder(self, name):
        people = (x for x in self.things.values() if isinstance(x, Person))
        holder = next((x.name for x in people if name in (x.holds or ())), None)
        return holder or self.things[name].on or self.things[name].inside

    def room_of(self, name):
        while name in self.things and name not in self.robot.holds:
            name = self.holder(name)
        return self.robot.room if name in self.robot.holds else name

    def is_in_sight(self, name):
        box = self.things.get(self.things[name].inside)
        return self.room_of(name) == self.robot.room and not (box and "open" not in box.states)

    def observe(self):
        near = [x for name, x in self.things.items() if not self.partial or self.is_in_sight(name)]
        rooms = [Room(name, doors=doors) for name, doors in self.doors.items()]
        return [*rooms, self.robot, *self.alter(near)]

    def act(self, skill, name, place=None):
        self.done.append(" ".join(filter(None, [skill, name, place])))
        thing = self.things.get(name)
        if skill == "walk":
            belief = self.believed(name)
            self.walk(belief.room if belief else self.robot.room)
        elif skill == "grab":
            if not (thing and self.is_in_sight(name)):
                raise TryAgain("nothing is there")
            self.robot.holds, thing.on, thing.inside = [*self.robot.holds, name], None, None
        elif skill in ("putback", "putin", "give", "hand_over"):
            self.robot.holds = [x for x in self.robot.holds if x != name]
            if skill.startswith("put"):
                setattr(thing, "on" if skill == "putback" else "inside", place)
            elif self.things[place].holds is not None:
                self.things[place].holds.append(name)
            else:
                del self.things[name]
        elif skill in ("tell", "greet"):
            self.said.append((name, self.to_say))
        elif skill in ("open", "close", "switchon", "switchoff"):
            thing.states = {{"open": "open", "close": "closed"}.get(skill, skill[6:])}

    def walk(self, room):
        if {room, self.robot.room} in map(set, self.blocked):
            raise Never("a box is in the way")
        self.entered += [room] * (room != self.robot.room)
        self.robot.room = room


def ring_in(world):
    ring = Ring()
    ring.stages["simulator"] = Simulator(robot_home(world)).handle
    return ring
