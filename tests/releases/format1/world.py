"""A world outside Hearth, as a robot would be: one room with a lamp.

hearth up -c simulator=0
python examples/world.py ADDRESS
hearth do --goal "state(lamp, on)"
"""

import sys
import time

import msgpack
import zmq

ROOM, ROBOT, LAMP = 1, 2, 3
lamp, near_lamp = "OFF", False
answered = {}  # a real robot keeps this on disk, so that no action is done twice


def act(verb, things):
    """Do an action, or say why not."""
    global lamp, near_lamp
    if verb in ("walk", "find"):
        near_lamp = things == [LAMP]
    elif verb in ("switchon", "switchoff") and near_lamp:
        lamp = verb.removeprefix("switch").upper()
    else:
        return f"this robot can't {verb}"
    print(verb, things, flush=True)
    return ""


def observe():
    things = {
        ROOM: ["livingroom", "Rooms", [], []],
        ROBOT: ["character", "Characters", [], []],
        LAMP: ["lamp", "Lamps", ["HAS_SWITCH"], [lamp]],
    }
    links = {"INSIDE": {ROBOT: [ROOM], LAMP: [ROOM]}}
    if near_lamp:
        links["CLOSE"] = {ROBOT: [LAMP], LAMP: [ROBOT]}
    view = {"things": things, "links": links, "whole": True}
    return view | {"world": "virtualhome", "agent": ROBOT, "at": time.time()}


def message(topic, body, task="", turn=0):
    return [topic, msgpack.packb({"v": 1, "task": task, "turn": turn}), msgpack.packb(body)]


bus = zmq.Context().socket(zmq.DEALER)
bus.probe_router = bus.immediate = 1  # so that the bus says `welcome` after each restart
bus.connect(sys.argv[1])
while True:
    topic, *frames = bus.recv_multipart()
    header, body = (msgpack.unpackb(frame, strict_map_key=False) for frame in frames)
    task, turn = header["task"], header.get("turn", 0)
    done = message(b"done", {})
    if topic == b"welcome":
        bus.send_multipart(message(b"hello", {"name": "simulator"}))
    elif topic == b"refused":
        sys.exit(body["reason"])
    elif topic in (b"open", b"act"):
        turns = answered.setdefault(task, {})
        if turn not in turns:
            refusal = act(*body["action"]) if body.get("action") else ""
            turns[turn] = observe() | {"refusal": refusal}
        seen = turns[turn] | {"case": body.get("case")}
        bus.send_multipart(done + message(b"observation", seen, task, turn))
    elif topic == b"close":
        answered.pop(task, None)
        bus.send_multipart(done)
    elif topic == b"disturb":
        answer = {"key": body.get("key", ""), "refusal": "this world is real"}
        bus.send_multipart(done + message(b"disturbed", answer, task))
