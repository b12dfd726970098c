"""Small homes for tests, and the real simulator's word on what steps do in them."""

import json
import re

from hearth.services.simulator.evolving_graph import EvolvingGraph
from hearth.shared.home.scene import read_scene
from hearth.shared.planning.model.plans import Action
from hearth.shared.runtime.bus.messages import Disturb

CUPBOARD = "CAN_OPEN CONTAINERS", "CLOSED"
APPLIANCE = "CAN_OPEN CONTAINERS HAS_SWITCH HAS_PLUG", "CLOSED OFF PLUGGED_IN"
CLASSES = {
    "apple": ("GRABBABLE EATABLE CUTTABLE", ""),
    "bathroomcabinet": CUPBOARD,
    "bed": ("SURFACES SITTABLE LIEABLE", ""),
    "book": ("GRABBABLE READABLE", ""),
    "box": ("GRABBABLE CAN_OPEN CONTAINERS", "CLOSED"),
    "cabinet": CUPBOARD,
    "chair": ("GRABBABLE SITTABLE SURFACES", ""),
    "character": ("", ""),
    "closet": CUPBOARD,
    "dishwasher": APPLIANCE,
    "door": ("CAN_OPEN", "CLOSED"),
    "faucet": ("HAS_SWITCH", "OFF"),
    "fridge": CUPBOARD,
    "kitchencabinet": CUPBOARD,
    "knife": ("GRABBABLE", ""),
    "microwave": APPLIANCE,
    "milk": ("GRABBABLE DRINKABLE POURABLE", ""),
    "mug": ("GRABBABLE RECIPIENT", ""),
    "pillow": ("GRABBABLE", ""),
    "plate": ("GRABBABLE SURFACES", "DIRTY"),
    "rag": ("GRABBABLE", ""),
    "salmon": ("GRABBABLE EATABLE", ""),
    "shirt": ("GRABBABLE CLOTHES", ""),
    "sink": ("CONTAINERS RECIPIENT", ""),
    "sofa": ("SURFACES SITTABLE LIEABLE", ""),
    "table": ("SURFACES", ""),
    "tv": ("HAS_SWITCH HAS_PLUG LOOKABLE", "OFF PLUGGED_OUT"),
    "vacuum": ("GRABBABLE HAS_SWITCH", "OFF"),
}


class Flat:
    """`flat.add("mug", on=flat.add("table", "kitchen"))`. The agent starts in the first room."""

    def __init__(self, *rooms, first_id=1):
        self.nodes, self.edges, self.room_of, self.first_id = [], [], {}, first_id
        self.rooms = {name: self._node(name, "Rooms") for name in rooms}
        self.agent = self.add("character", rooms[0])

    def add(self, kind, room=None, on=None, inside=None, states=None):
        properties, usual = CLASSES[kind]
        x = self._node(kind, "Props", properties, usual if states is None else states)
        self.room_of[x] = self.rooms[room] if room else self.room_of[on or inside]
        for relation, y in (("INSIDE", self.room_of[x]), ("ON", on), ("INSIDE", inside)):
            if y:
                self.link(x, relation, y)
        return x

    def link(self, x, relation, y):
        self.edges.append({"from_id": x, "relation_type": relation, "to_id": y})

    def ids(self, *kinds):
        return [node["id"] for node in self.nodes if node["class_name"] in kinds]

    @property
    def scene(self):
        return json.dumps({"nodes": self.nodes, "edges": self.edges}).encode()

    def _node(self, name, category, properties="", states=""):
        x = self.first_id + len(self.nodes)
        words = {"properties": properties.split(), "states": states.split()}
        self.nodes.append({"id": x, "class_name": name, "category": category} | words)
        return x


def failing(times, **fields):
    """For `Ring.run`: the world refuses so many actions."""
    return [
        lambda key, n=n: Disturb(task=key, change="fail", key=str(n), **fields)
        for n in range(times)
    ]


def actions(steps):
    found = ((re.match(r"\[(\w+)", line)[1], re.findall(r"\((\d+)\)", line)) for line in steps)
    return [Action(verb.lower(), tuple(map(int, ids))) for verb, ids in found]


def verbs(result):
    return [action.verb for action in actions(result.steps)]


def played(scene, steps):
    """The scene after the steps, each of which the simulator must accept."""
    engine = EvolvingGraph(read_scene(scene))
    for line, action in zip(steps, actions(steps), strict=True):
        assert not engine.step(action), line
    return engine.scene()
