"""Subscribes to a robot's detections, and gives the latest as `Detection` records."""

import time
from typing import Any

import msgspec
from msgspec import Struct
from rclpy.qos import qos_profile_sensor_data

from hearth.shared.errors import BadInputError
from hearth.tools.ros.mapping import Detections
from hearth.tools.ros.messages import field, interface
from hearth.tools.ros.servers import SilentError, wait_for


class Detection(Struct, forbid_unknown_fields=True):
    """The JSON form. One that has neither `on` nor `inside` is placed by its position."""

    kind: str
    id: str | int = ""  # a tracker's, or a person's name
    confidence: float | None = None
    position: tuple[float, float, float] | None = None
    on: str | None = None
    inside: str | None = None
    states: set[str] | None = None
    contains: list[str] | None = None
    covered: list[str] | None = None


class Camera:
    def __init__(self, node: Any, paths: Detections, patience: float) -> None:
        sort = interface(paths.type, "msg")
        self._is_json = sort.get_fields_and_field_types() == {"data": "string"}
        if not self._is_json:
            field(sort(), paths.each)
        self._paths, self._patience = paths, patience
        self._latest: Any = None
        self._heard_at = 0.0
        self._awaited = 1  # messages, before the latest can be believed
        node.create_subscription(sort, paths.topic, self._hear, qos_profile_sensor_data)

    def forget(self) -> None:
        """Call this after an action. The next message may still be of a picture from before."""
        self._awaited = 2

    def detections(self) -> list[Detection]:
        topic, patience = self._paths.topic, self._patience
        if time.monotonic() - self._heard_at > patience:
            self._awaited = max(self._awaited, 1)
        if not wait_for(lambda: not self._awaited, patience):
            raise SilentError(f"nothing has come on the ROS topic {topic} for {patience:g} seconds")
        try:
            if self._is_json:
                return msgspec.json.decode(self._latest.data, type=list[Detection])
            found = map(self._fields, field(self._latest, self._paths.each))
            return msgspec.convert([each for each in found if each["kind"]], list[Detection])
        except msgspec.MsgspecError as error:
            raise BadInputError(f"the detections on {topic} can't be read: {error}") from None

    def _hear(self, message: Any) -> None:
        self._latest, self._heard_at = message, time.monotonic()
        self._awaited = max(self._awaited - 1, 0)

    def _fields(self, each: Any) -> dict[str, Any]:
        paths = {name: getattr(self._paths, name) for name in ("kind", "id", "confidence")}
        point = field(each, self._paths.position)
        found = {name: field(each, path) for name, path in paths.items() if path}
        return found | {"position": [field(point, axis) for axis in "xyz"]}
