"""A small game in ALFWorld's own domain and grammar, both of which ship in its package."""

import json
from importlib.resources import files

GOAL_SENTENCE = "put a clean soapbar in countertop"
# As in real games, the sink is a thing that lies on the counter, and only its basin washes.
BATHROOM = """(define (problem bathroom) (:domain alfred)
  (:objects agent1 - agent
    SoapBar_bar_a Cloth_bar_a Sink_bar_a - object
    SoapBarType ClothType SinkType - otype
    CounterTop_bar_a Drawer_bar_a Sink_bar_a_bar_SinkBasin - receptacle
    CounterTopType DrawerType SinkBasinType - rtype
    loc_bar_door loc_bar_counter loc_bar_drawer loc_bar_basin - location)
  (:init (atLocation agent1 loc_bar_door)
    (objectType SoapBar_bar_a SoapBarType) (objectType Cloth_bar_a ClothType)
    (objectType Sink_bar_a SinkType)
    (receptacleType CounterTop_bar_a CounterTopType) (receptacleType Drawer_bar_a DrawerType)
    (receptacleType Sink_bar_a_bar_SinkBasin SinkBasinType)
    (receptacleAtLocation CounterTop_bar_a loc_bar_counter)
    (receptacleAtLocation Drawer_bar_a loc_bar_drawer)
    (receptacleAtLocation Sink_bar_a_bar_SinkBasin loc_bar_basin)
    (canContain CounterTopType SoapBarType) (canContain DrawerType SoapBarType)
    (canContain CounterTopType ClothType) (canContain SinkBasinType SoapBarType)
    (openable Drawer_bar_a) (pickupable SoapBar_bar_a) (pickupable Cloth_bar_a)
    (cleanable SoapBar_bar_a) (cleanable Cloth_bar_a)
    (inReceptacle SoapBar_bar_a Drawer_bar_a) (objectAtLocation SoapBar_bar_a loc_bar_drawer)
    (inReceptacle Cloth_bar_a CounterTop_bar_a) (objectAtLocation Cloth_bar_a loc_bar_counter)
    (inReceptacle Sink_bar_a CounterTop_bar_a) (objectAtLocation Sink_bar_a loc_bar_basin))
  (:goal (and (isClean SoapBar_bar_a) (inReceptacle SoapBar_bar_a CounterTop_bar_a))))"""
OLDER_WORDING = {
    "You arrive at {r.name}": "You arrive at {lend.name}",
    "move {o} to {r}": "put {o} in/on {r}",
    "You move the {o.name} to the": "You put the {o.name} in/on the",
}


def bathroom(older_grammar=False):
    data = files("alfworld") / "data"
    grammar = (data / "alfred.twl2").read_text().replace("UNKNOWN GOAL", GOAL_SENTENCE)
    for newer, older in OLDER_WORDING.items() if older_grammar else ():
        grammar = grammar.replace(newer, older)
    domain = (data / "alfred.pddl").read_text()
    return json.dumps(
        {"pddl_domain": domain, "pddl_problem": BATHROOM, "grammar": grammar}
    ).encode()
