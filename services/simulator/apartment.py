"""The built-in apartment: from config/apartment.toml, which explains its format, to a scene."""

import tomllib
from importlib.resources import files
from typing import Any

from hearth.shared.model.beliefs import Links, Thing
from hearth.shared.model.scene import CHARACTER, ROOMS, Scene

AGENT = 1
# The state that an attribute implies, unless a thing is said to be in the other one.
RESTING = {
    "CAN_OPEN": ("CLOSED", "OPEN"),
    "HAS_SWITCH": ("OFF", "ON"),
    "HAS_PLUG": ("PLUGGED_IN", "PLUGGED_OUT"),
}


def apartment() -> Scene:
    plan = tomllib.loads((files("hearth") / "config" / "apartment.toml").read_text())
    return _Builder(plan["classes"]).build(plan)


class _Builder:
    def __init__(self, catalogue: dict[str, dict[str, str]]) -> None:
        self.classes = {
            name: (category, tuple(sorted(attributes.upper().split())))
            for category, groups in catalogue.items()
            for attributes, names in groups.items()
            for name in names.split()
        }
        self.things = {AGENT: Thing(CHARACTER, "Characters")}
        self.links: Links = {}

    def build(self, plan: dict[str, Any]) -> Scene:
        rooms = {name: self._add(Thing(name, ROOMS)) for name in plan["rooms"]}
        self._link(AGENT, "INSIDE", rooms[plan["start"]])
        for sides in plan["doors"]:
            door = self._place("open door", rooms[sides[0]])
            self._link(door, "BETWEEN", *(rooms[side] for side in sides))
        for name, furniture in plan["rooms"].items():
            self._furnish(rooms[name], furniture)
        return Scene(AGENT, self.things, self.links)

    def _furnish(self, room: int, furniture: dict[str, dict[str, Any]]) -> None:
        pieces = {name: self._place(name, room) for name in furniture}
        for name, details in furniture.items():
            self._fill(pieces[name], details, room)
        here = {self.things[x].type: x for x, ys in self.links["INSIDE"].items() if room in ys}
        for name, details in furniture.items():
            self._link(pieces[name], "FACING", *(here[y] for y in details.get("facing", ())))
            for neighbour in details.get("close", ()):
                self._link(pieces[name], "CLOSE", here[neighbour])
                self._link(here[neighbour], "CLOSE", pieces[name])

    def _fill(self, holder: int, details: dict[str, Any], room: int) -> None:
        for relation in ("on", "inside"):
            for entry in details.get(relation, ()):
                for name, load in ({entry: {}} if isinstance(entry, str) else entry).items():
                    x = self._place(name, room)
                    self._link(x, relation.upper(), holder)
                    self._fill(x, load, room)

    def _place(self, description: str, room: int) -> int:
        *adjectives, name = (word for word in description.split() if not word.isdigit())
        category, attributes = self.classes[name]
        states = {word.upper() for word in adjectives}
        for attribute, (usual, other) in RESTING.items():
            if attribute in attributes and other not in states:
                states.add(usual)
        x = self._add(Thing(name, category, attributes, tuple(sorted(states))))
        self._link(x, "INSIDE", room)
        return x

    def _add(self, thing: Thing) -> int:
        x = len(self.things) + 1
        self.things[x] = thing
        return x

    def _link(self, source: int, relation: str, *targets: int) -> None:
        for target in targets:
            self.links.setdefault(relation, {}).setdefault(source, []).append(target)
