"""A local server that speaks Unity's protocol, and can show the faults that users report.

It follows the C# of xavierpuigf/virtualhome_unity: TestDriver.cs for the requests,
ScriptExecution.cs for what each action needs, and EnvironmentGraph.cs for the edges. It has no
geometry, so the Evolving Graph says where things are.
"""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from hearth.services.simulator.evolving_graph import EvolvingGraph
from hearth.shared.home.scene import HANDS, write_scene
from hearth.shared.planning.model.plans import Action

VERBS = "walk run find sit standup grab open close put putback putin switchon switchoff drink"
WATCHES = ("turnto", "lookat", "watch", "pointat")
VERBS = [*VERBS.split(), "touch", *WATCHES]
BY_HAND = ("open", "close", "switchon", "switchoff", "touch")
NEVER_CLOSE = ("door", "curtains", "floor")
IMPOSSIBLE = "EXECUTION_GENERAL: Script is impossible to execute\n\n"


class UnityServer(HTTPServer):
    """`faults` maps a verb to what befalls its next uses: geometry, unchanged, twin or silence."""

    def __init__(self, scene):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.scene, self.faults, self.lines = scene, {}, []
        self.restart()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def restart(self):
        self.world, self.cached, self.cameras = None, None, ["FIRST_PERSON"]
        self.peopled = self.crashed = False

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answer(self, action, strings):
        if self.world is None and action in ("environment_graph", "add_character", "render_script"):
            self.crashed = True  # the house is null, and the loop that takes requests dies of it
        if self.crashed:
            return None
        if action in ("add_character", "render_script"):
            self.cached = None
        if action in ("clear", "environment"):
            self.restart()
            self.world = EvolvingGraph(self.scene) if action == "environment" else None
        if action == "character_cameras":
            return True, json.dumps(self.cameras)
        if action == "add_character_camera":
            if not self.peopled:
                self.cameras.append(json.loads(strings[0])["camera_name"])
            return not self.peopled, None
        if action == "add_character":
            self.peopled = not (self.faults.get(action) and self.faults[action].pop())
            return self.peopled, None
        if action == "environment_graph":  # it is made once, and again only after a change
            self.cached = self.cached or self.graph()
            return True, json.dumps(self.cached)
        if action == "render_script":
            config, line = strings
            assert self.peopled and json.loads(config)["find_solution"] is False
            return self.render(line)
        return action in ("clear", "environment"), None

    def graph(self):
        """As in Unity, a seat is a SITTING edge, and what is put away has no edge to its room."""
        scene = self.world.scene()
        graph, rooms = json.loads(write_scene(scene)), scene.rooms()
        kept = set(scene.things) - (set() if self.peopled else {scene.agent})
        for node in graph["nodes"]:
            node["states"] = [state for state in node["states"] if state != "SITTING"]
        edges = []
        for edge in graph["edges"]:
            x, relation, y = edge.values()
            stored = relation == "INSIDE" and y in rooms and len(scene.targets(x, "INSIDE")) > 1
            classes = scene.things[x].type, scene.things[y].type
            unmeasured = (relation, x) == ("FACING", scene.agent) or (
                relation == "CLOSE" and (scene.agent not in (x, y) or {*classes} & {*NEVER_CLOSE})
            )
            if x in kept and y in kept and not (stored or unmeasured):
                seat = {"relation_type": "SITTING"} if (x, relation) == (scene.agent, "ON") else {}
                edges.append(edge | seat)
        return {"nodes": [node for node in graph["nodes"] if node["id"] in kept], "edges": edges}

    def render(self, line):
        self.lines.append(line)
        verb = re.match(r"<char0> \[([a-z]+)\]", line)[1]
        ids, things = list(map(int, re.findall(r"\((\d+)\)", line))), self.world.scene().things
        fault = self.faults[verb].pop(0) if self.faults.get(verb) else None
        if fault == "twin":
            ids[0] = next(x for x in things if x != ids[0] and things[x] == things[ids[0]])
        if fault == "geometry":
            trouble = (
                f"Can not select object: {things[ids[0]].type}. REASON: No interaction positions"
            )
        elif verb not in VERBS:
            trouble = f"Unknown action {verb}"
        else:
            trouble = fault != "unchanged" and self.perform(verb, ids)
        if fault == "silence":
            return None
        message = f"ScriptExcutor 0: {trouble}\n{IMPOSSIBLE}" if trouble else "Success"
        return not trouble, json.dumps({"0": {"message": message}})

    def perform(self, verb, ids):
        scene = self.world.scene()
        held, seats = scene.targets(scene.agent, *HANDS), scene.targets(scene.agent, "ON")
        if verb in BY_HAND and (len(held) == 2 or (verb != "touch" and ids[0] in held)):
            return "Can not select object"
        if verb in WATCHES:
            [room] = scene.rooms().intersection(scene.targets(scene.agent, "INSIDE"))
            ahead = not seats or ids[0] in scene.targets(seats[0], "FACING")
            visible = ahead and room in scene.targets(ids[0], "INSIDE")
            return "" if visible else "PROCESS WATCH: Can not select object to watch"
        return self.world.step(Action(verb, tuple(ids)))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if answer := self.server.answer(request["action"], request["stringParams"]):
            self.send_response(200)
            self.end_headers()
            reply = {"id": request["id"], "success": answer[0], "message": answer[1], "value": 0}
            self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass
