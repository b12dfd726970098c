"""A small scene, and a stand-in for the executor that plays one task."""

import json

from hearth.shared.planning.model.plans import Action
from hearth.shared.runtime.bus.messages import Act, Open

NAMES = "character kitchen bedroom fridge table bed milk apple shirt water mug tv"
AGENT, KITCHEN, BEDROOM, FRIDGE, TABLE, BED, MILK, APPLE, SHIRT, WATER, MUG, TV = range(1, 13)
PROPERTIES = {
    FRIDGE: "CAN_OPEN CONTAINERS",
    TABLE: "SURFACES",
    BED: "SURFACES SITTABLE LIEABLE",
    MILK: "GRABBABLE DRINKABLE",
    APPLE: "GRABBABLE EATABLE",
    SHIRT: "GRABBABLE CLOTHES",
    WATER: "POURABLE DRINKABLE",
    MUG: "GRABBABLE RECIPIENT",
    TV: "HAS_SWITCH LOOKABLE",
}
EDGES = [
    *((x, "INSIDE", KITCHEN) for x in (AGENT, FRIDGE, TABLE, MILK, APPLE, WATER, MUG)),
    *((x, "INSIDE", BEDROOM) for x in (BED, SHIRT, TV)),
    *((x, "ON", TABLE) for x in (APPLE, WATER, MUG)),
    (MILK, "INSIDE", FRIDGE),
    (SHIRT, "ON", BED),
]


def graph(edges=EDGES):
    nodes = [
        {
            "id": x,
            "class_name": name,
            "category": "Rooms" if x in (KITCHEN, BEDROOM) else "Props",
            "properties": PROPERTIES.get(x, "").split(),
            "states": {FRIDGE: ["CLOSED"], TV: ["OFF"]}.get(x, []),
        }
        for x, name in enumerate(NAMES.split(), 1)
    ]
    return {
        "nodes": nodes,
        "edges": [{"from_id": x, "relation_type": r, "to_id": y} for x, r, y in edges],
    }


FLAT = json.dumps(graph()).encode()


class Player:
    """Keeps `things` and `edges` up to date from the observations alone."""

    def __init__(self, simulator, task="t", scene=FLAT, **opening):
        self.simulator, self.task, self.turn = simulator, task, 0
        self.things, self.links = {}, {}
        self.first = self.send(Open(task=task, scene=scene, **opening))

    def send(self, request):
        self.request = request
        (seen,) = self.simulator.handle(request)
        if seen.whole:
            self.things, self.links = {}, {}
        self.things |= seen.things
        self.links |= {(x, r): ys for r, of in seen.links.items() for x, ys in of.items()}
        return seen

    def act(self, verb=None, *things, line=""):
        self.turn += 1
        action = verb and Action(verb, things)
        return self.send(Act(task=self.task, turn=self.turn, action=action, line=line))

    def does(self, *actions):
        for action in actions:
            seen = self.act(*action)
            assert not (seen.refusal or seen.skipped), (action, seen)

    def named(self, name):
        return min(x for x, thing in self.things.items() if thing.type == name)

    @property
    def edges(self):
        return {(x, r, y) for (x, r), targets in self.links.items() for y in targets}
