"""A `World` whose skills are ROS 2 servers, and whose sight is a topic of detections.

Its map is the loaded home's rooms and furniture. Where the robot is, and the states that the
detections don't give, are reckoned from the skills that have succeeded.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from hearth.shared.errors import BadInputError
from hearth.shared.home.goal_checks import unknown
from hearth.shared.home.worlds import HOME, world
from hearth.shared.planning.model.formulas import ALWAYS
from hearth.shared.planning.pddl.domains import read_domain
from hearth.shared.text import listed
from hearth.tools.ros.camera import Camera, Detection
from hearth.tools.ros.mapping import POSE_PARTS, SLOTS, Pose, RobotFile, filled, placeholders
from hearth.tools.ros.messages import message
from hearth.tools.ros.servers import Action, Service
from hearth.world import Never, Person, Robot, Room, Thing, World, home

MOVES = ("walk", "guide")  # these end at their last thing


class RosWorld(World):
    partial = True

    def __init__(self, node: Any, file: RobotFile) -> None:
        rooms, things, robot = home()
        self._file, self._rooms, self._room = file, rooms, robot.room
        self._people = {x.name: x for x in things.values() if isinstance(x, Person)}
        self._furniture = {
            name: each
            for name, each in things.items()
            if isinstance(each, Thing) and "grabbable" not in (each.can or "")
        }
        self._states = {name: each.states for name, each in self._furniture.items()}
        self._detected: dict[str, Detection] = {}  # the latest of each thing that has a name
        self._camera = Camera(node, file.detections, file.patience)
        self._servers = {
            name: (Action if skill.action else Service)(node, skill, file.patience)
            for name, skill in file.skills.items()
        }
        self.skills, self.sight = list(file.skills), file.detections.sight
        self._check()

    def map(self) -> Iterator[Room | Thing | Person]:
        yield from self._rooms
        yield from self._furniture.values()
        yield from self._people.values()

    def observe(self) -> Iterator[Room | Thing | Person | Robot]:
        here = {
            name: each
            for name, each in self._furniture.items()
            if self._room in (self._room_of(name), *each.between)
        }
        others: list[Thing | Person] = []
        for each in self._camera.detections():
            name = self._name(each)
            self._detected[name] = each
            if name and each.states is not None:
                self._states[name] = each.states
            if name in here:
                here[name] = replace(here[name], contains=each.contains, covered=each.covered)
            elif name not in self._furniture:
                others.append(self._placed(name, each))
        yield from (*self._rooms, *others, Robot(self._room, holds=None))
        yield from (replace(each, states=self._states[name]) for name, each in here.items())

    def act(self, skill: str, *things: str) -> None:
        template = self._file.skills[skill].goal
        values = {name: self._value(name, skill, things) for name in placeholders(template)}
        try:
            self._servers[skill].call(filled(template, values), self.cancelled, self.progress)
        finally:
            self._camera.forget()
        if skill in MOVES and (belief := self.believed(things[-1])):
            self._room = belief.room
        elif things:
            self._states[things[0]] = _after(skill, self._states.get(things[0], set()))

    def _check(self) -> None:
        """Finds a misspelt place or field now, and not in the middle of a chore."""
        places = [*(room.name for room in self._rooms), *self._furniture]
        if strays := [name for name in self._file.poses if name not in places]:
            raise BadInputError(
                f"there is a pose for {listed(strays)}, but the loaded home's places are"
                f" {listed(places)}"
            )
        for name in self._file.skills:
            for _, mistake in unknown(name, world(HOME).verbs, "skill"):
                raise BadInputError(mistake)
        parts = Pose(0.0, 0.0).parts()
        for name, skill in self._file.skills.items():
            values = {x: parts.get(x.partition(".")[2], "") for x in placeholders(skill.goal)}
            try:
                message(self._servers[name].goal_type, filled(skill.goal, values))
            except BadInputError as error:
                raise BadInputError(f"in the goal of the skill {name}, {error}") from None

    def _value(self, placeholder: str, skill: str, things: tuple[str, ...]) -> Any:
        if placeholder == "skill":
            return skill
        if placeholder == "to_say":
            return self.to_say
        slot, _, part = placeholder.partition(".")
        if SLOTS.index(slot) >= len(things):
            raise BadInputError(f"the skill {skill} has no {{{slot}}}")
        name = things[SLOTS.index(slot)]
        belief, detected = self.believed(name), self._detected.get(name)
        if part == "position" and detected and detected.position:
            return dict(zip("xyz", detected.position, strict=True))
        if part in POSE_PARTS:
            place = self._place_of(name)
            if place not in self._file.poses:
                raise Never(f"there is no pose for the {place}")
            return self._file.poses[place].parts()[part]
        if part == "kind":
            return detected.kind if detected else belief.kind if belief else name
        return str(detected.id) if part == "id" and detected else name

    def _place_of(self, name: str) -> str:
        """The furniture or the room at which the robot can reach a thing or a person."""
        if not (belief := self.believed(name)):
            return name
        person = self._people.get(name)
        if person and person.room == belief.room:
            return next(iter(person.beside), belief.room)
        piece = self._furniture.get(belief.furniture or "")
        return piece.name if piece and piece.kind != "floor" else belief.room

    def _name(self, detection: Detection) -> str:
        name = str(detection.id)
        if not name or name in self._furniture or name in self._people:
            return name
        return "" if detection.kind == "person" else f"{detection.kind} {name}"

    def _placed(self, name: str, detection: Detection) -> Thing | Person:
        nearest, sure = self._nearest_furniture(detection), detection.confidence
        if detection.kind == "person":
            person = self._people.get(name, Person("", self._room))
            beside = [nearest] if nearest else []
            person = replace(person, room=self._room, holds=None, beside=beside, confidence=sure)
            if name:
                self._people[name] = person
            return person
        on, inside = detection.on, detection.inside
        if not (on or inside):
            can = (self._furniture[nearest].can or "") if nearest else ""
            on, inside = (nearest, None) if "surfaces" in can else (None, nearest or self._room)
        states = self._states.get(name, detection.states or set())
        thing = Thing(name, detection.kind, on, inside, states, confidence=sure)
        return replace(thing, contains=detection.contains, covered=detection.covered)

    def _nearest_furniture(self, detection: Detection) -> str | None:
        """In the robot's room, since a wall may stand between two places that are near."""
        if detection.position is None:
            return None
        distances = {
            name: pose.distance(*detection.position[:2])
            for name, pose in self._file.poses.items()
            if name in self._furniture and self._room_of(name) == self._room
        }
        near = [name for name, far in distances.items() if far <= self._file.detections.reach]
        return min(near, key=distances.__getitem__, default=None)

    def _room_of(self, name: str) -> str:
        while name in self._furniture:
            name = self._furniture[name].on or self._furniture[name].inside or ""
        return name


def _after(skill: str, states: set[str]) -> set[str]:
    """The states of a skill's first thing, by the action's unconditional effects."""
    schema = read_domain(world(HOME).domain).schemas[skill]
    about_it = ("state", schema.parameters[0])
    effects = [x for x in schema.effects if x.atom[:2] == about_it and x.condition == ALWAYS]
    ended, brought = ({str(x.atom[2]) for x in effects if x.adds == adds} for adds in (False, True))
    return states - ended | brought
