"""Reads the TOML file that maps skills to ROS 2 servers. docs/ros.md has its format.

Nothing here needs ROS, so a mistake in the file is found before anything is started.
"""

import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from hearth.shared.errors import BadInputError
from hearth.shared.text import listed, read_text

Seconds = Annotated[float, Meta(gt=0, le=3600)]
Metres = Annotated[float, Meta(ge=-1e6, le=1e6)]

SLOTS = ("thing", "target")  # a step's first and second things
POSE_PARTS = ("x", "y", "yaw", "position", "pose")
PARTS = ("kind", "id", *POSE_PARTS)
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
ROS_NAME = re.compile(r"(~?/)?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", re.ASCII)
KNOWN = ("skill", "to_say", *SLOTS, *(f"{slot}.{part}" for slot in SLOTS for part in PARTS))


class Pose(Struct, forbid_unknown_fields=True):
    """Where the robot stands to work at a place, in the map's frame."""

    x: Metres
    y: Metres
    yaw: Annotated[float, Meta(ge=-2 * math.pi, le=2 * math.pi)] = 0.0
    at: tuple[Metres, Metres] | None = None  # where the place itself is, if not just there

    def distance(self, x: float, y: float) -> float:
        return math.dist(self.at or (self.x, self.y), (x, y))

    def parts(self) -> dict[str, Any]:
        """What each of POSE_PARTS stands for. `pose` has the fields of geometry_msgs/Pose."""
        position = {"x": self.x, "y": self.y, "z": 0.0}
        turn = {"x": 0.0, "y": 0.0, "z": math.sin(self.yaw / 2), "w": math.cos(self.yaw / 2)}
        pose = {"position": position, "orientation": turn}
        return {"x": self.x, "y": self.y, "yaw": self.yaw, "position": position, "pose": pose}


class Skill(Struct, forbid_unknown_fields=True):
    type: str
    action: str = ""
    service: str = ""
    goal: dict[str, Any] = {}  # the fields of the goal or the request
    progress: str = ""  # words, with fields of the feedback in braces
    succeeded: str = ""  # the field of the result that is true on success, if there is one
    error: str = ""  # the field that says what went wrong
    silence: Seconds = 60.0  # with neither feedback nor a result, before the server is given up


class Detections(Struct, forbid_unknown_fields=True):
    """The topic, and the path of each field. A std_msgs/String holds JSON, and needs no paths."""

    topic: str
    type: str = "std_msgs/msg/String"
    each: str = "detections"
    kind: str = "results.0.hypothesis.class_id"
    confidence: str = "results.0.hypothesis.score"
    position: str = "bbox.center.position"
    id: str = "id"
    sight: Literal["room", "furniture"] = "furniture"  # how far the detector sees small things
    reach: Annotated[float, Meta(gt=0)] = 1.5  # metres from a place, within which a thing is at it


class RobotFile(Struct, forbid_unknown_fields=True):
    skills: dict[str, Skill]
    detections: Detections
    poses: dict[str, Pose] = {}
    patience: Seconds = 10.0  # for a server to appear, to answer a goal, or to stop


def read(path: Path) -> RobotFile:
    try:
        file = msgspec.toml.decode(read_text(path), type=RobotFile)
    except msgspec.MsgspecError as error:
        raise BadInputError(f"{path}: {error}") from None
    servers = (each.action or each.service for each in file.skills.values())
    for name in file.detections.topic, *filter(None, servers):
        if not ROS_NAME.fullmatch(name):
            raise BadInputError(f"{path}: {name!r} is not a ROS name")
    for name, skill in file.skills.items():
        if bool(skill.action) == bool(skill.service):
            raise BadInputError(f"{path}: the skill {name} needs either an action or a service")
        if unknown := [f"{{{each}}}" for each in placeholders(skill.goal) if each not in KNOWN]:
            raise BadInputError(
                f"{path}: the skill {name} has {listed(unknown)}. A goal may use {{skill}},"
                " {to_say}, and"
                f" {{thing}} or {{target}} with {listed([f'.{part}' for part in PARTS], 'or')}"
            )
    return file


def placeholders(template: object) -> Iterator[str]:
    match template:
        case str():
            yield from PLACEHOLDER.findall(template)
        case dict():
            yield from placeholders(list(template.values()))
        case list():
            yield from (name for each in template for name in placeholders(each))


def filled(template: Any, values: Mapping[str, Any]) -> Any:
    """A template with its values put in, once. A lone placeholder keeps its value's type."""
    match template:
        case str() if whole := PLACEHOLDER.fullmatch(template):
            return values[whole[1]]
        case str():
            return PLACEHOLDER.sub(lambda found: str(values[found[1]]), template)
        case dict():
            return {name: filled(each, values) for name, each in template.items()}
        case list():
            return [filled(each, values) for each in template]
    return template
