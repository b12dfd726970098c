"""Small homes as scene graphs, and a look at what a task has left of one."""

import json

PROPERTIES = {
    "small": ["GRABBABLE"],
    "surface": ["SURFACES"],
    "cupboard": ["CAN_OPEN", "CONTAINERS"],
    "machine": ["CAN_OPEN", "CONTAINERS", "HAS_SWITCH"],
    "switch": ["HAS_SWITCH"],
    "gadget": ["GRABBABLE", "HAS_SWITCH"],
    "door": ["CAN_OPEN"],
    "fixed": [],
}


class Graph:
    """Each thing has a label, which is its class unless that is given."""

    def __init__(self, *rooms):
        self.ids, self.nodes, self.edges = {}, [], []
        for room in rooms:
            self.node(room, category="Rooms")
        self.add("character", "fixed", "INSIDE", rooms[0], category="Characters")

    def node(self, label, **fields):
        self.ids[label] = len(self.nodes) + 1
        self.nodes.append({"id": self.ids[label], "class_name": label} | fields)

    def add(self, label, sort, relation, place, **fields):
        self.node(label, properties=PROPERTIES[sort], **fields)
        self.link(label, relation, place)

    def person(self, name, room, **fields):
        fields = {"class_name": "person", "category": "People", "name": name} | fields
        self.add(name.lower(), "fixed", "INSIDE", room, **fields)

    def link(self, x, relation, y):
        self.edges.append({"from_id": self.ids[x], "relation_type": relation, "to_id": self.ids[y]})

    def encoded(self):
        return json.dumps({"nodes": self.nodes, "edges": self.edges}).encode()


def flat():
    home = Graph("livingroom", "kitchen", "bedroom")
    for label, sort, relation, place in [
        ("door", "door", "INSIDE", "bedroom"),
        ("desk", "surface", "INSIDE", "livingroom"),
        ("nightstand", "surface", "INSIDE", "bedroom"),
        ("kitchencounter", "surface", "INSIDE", "kitchen"),
        ("fridge", "cupboard", "INSIDE", "kitchen"),
        ("cabinet", "cupboard", "INSIDE", "kitchen"),
        ("microwave", "machine", "INSIDE", "kitchen"),
        ("washingmachine", "machine", "INSIDE", "kitchen"),
        ("hob", "switch", "INSIDE", "kitchen"),
        ("sink", "fixed", "INSIDE", "kitchen"),
        ("faucet", "switch", "INSIDE", "kitchen"),
        ("plate", "small", "ON", "kitchencounter"),
        ("apple", "small", "ON", "plate"),
        ("fryingpan", "small", "ON", "kitchencounter"),
        ("knife", "small", "ON", "kitchencounter"),
        ("mug", "small", "INSIDE", "cabinet"),
        ("tea_bag", "small", "INSIDE", "cabinet"),
        ("bleach", "small", "INSIDE", "cabinet"),
        ("vacuum", "gadget", "INSIDE", "cabinet"),
        ("milk", "small", "INSIDE", "fridge"),
        ("wine", "small", "INSIDE", "fridge"),
        ("salmon", "small", "INSIDE", "fridge"),
    ]:
        home.add(label, sort, relation, place)
    home.link("door", "BETWEEN", "bedroom")
    home.link("door", "BETWEEN", "livingroom")
    home.add("arch", "door", "INSIDE", "kitchen", class_name="door", states=["OPEN"])
    home.link("arch", "BETWEEN", "kitchen")
    home.link("arch", "BETWEEN", "livingroom")
    home.link("faucet", "CLOSE", "sink")
    home.add("floor", "fixed", "INSIDE", "livingroom", covered=["dust"])
    home.add("shirt", "small", "ON", "desk", states=["DIRTY"])
    home.person("Anna", "livingroom", going=home.ids["kitchencounter"])
    home.person("Tom", "livingroom", class_name="toddler")
    return home
