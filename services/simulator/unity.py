"""An engine on VirtualHome's Unity simulator: actions go to it over HTTP, and graphs come back.

Unity keeps its graph in a cache, which it rebuilds after every script and has no request to
refresh. So the graph shows what any client's script did, but not what was moved by other means.
"""

import json
import time
import urllib.request
from contextlib import suppress
from http.client import HTTPException

import msgspec
from msgspec.structs import replace

from hearth.services.simulator.dead_reckoning import DeadReckoning
from hearth.services.simulator.world import WorldError
from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.home.scene import CHARACTER, HANDS, Scene, read_scene
from hearth.shared.planning.model.plans import Action
from hearth.shared.runtime.settings import settings

TIMEOUT = 30.0  # seconds, as in VirtualHome's own client
FRESH = 1.0  # seconds for which a graph is not read again, unless the agent acts
UNSTEADY = ("CLOSE", "FACING")  # measured from geometry, so they may flicker as the character idles
VERBS = {
    *("walk", "run", "find", "sit", "standup", "grab", "open", "close", "putback", "putin"),
    *("switchon", "switchoff", "drink", "touch", "turnto", "lookat", "watch", "pointat"),
}
STATE_AFTER = {"open": "OPEN", "close": "CLOSED", "switchon": "ON", "switchoff": "OFF"}
ORIGIN = {"x": 0, "y": 0, "z": 0}
MARK = {"camera_name": "hearth", "position": ORIGIN, "rotation": ORIGIN}
NEW_CHARACTER = {
    "character_resource": "Chars/Male1",
    "mode": "random",
    "character_position": ORIGIN,
    "initial_room": "",
}
RENDERING = {
    "randomize_execution": False,
    "random_seed": -1,
    "processing_time_limit": 10,
    "skip_execution": False,
    "find_solution": False,  # the ids in a line are the graph's own
    "skip_animation": False,
    "time_scale": 1.0,
    "recording": False,
    "output_folder": "Output/",
    "file_name_prefix": "hearth",
    "frame_rate": 5,
    "image_synthesis": [],
    "image_width": 640,
    "image_height": 480,
    "camera_mode": ["AUTO"],
    "save_pose_data": False,
    "save_scene_states": False,
}


class _Reply(msgspec.Struct):
    success: bool
    message: str | None = None


class _Node(msgspec.Struct):
    class_name: str


class _Graph(msgspec.Struct):
    nodes: list[_Node] = []


_loaded: set[str] = set()  # the addresses at which this process has loaded an apartment


class Unity:
    """Loads an apartment and adds a character, once for each start of Unity."""

    name = "unity"
    live = True

    def __init__(self, address: str) -> None:
        self._address = address
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self._reckoning = DeadReckoning()
        if (apartment := settings().simulator.apartment) >= 0 and not self._is_loaded():
            self._load(apartment)
        if CHARACTER not in self._classes():
            self._post("add_character", strings=[json.dumps(NEW_CHARACTER)])
            if CHARACTER not in self._classes():
                raise WorldError("Unity could not add a character to its apartment")
        self._scene = self._reckoning.added_to(self._read())

    def scene(self) -> Scene:
        if time.monotonic() - self._read_at > FRESH:
            now = self._reckoning.added_to(self._read())
            if now.things != self._scene.things or _steady_links(now) != _steady_links(self._scene):
                self._scene = now
        return self._scene

    def step(self, action: Action, character: int | None = None) -> str:
        things = self._scene.things
        if action.verb not in VERBS:
            return f"Unity has no action {action.verb!r}"
        if absent := [x for x in action.things if x not in things]:
            return f"the scene has no thing {absent[0]}"
        before = self._scene
        refusal = self._perform(action)
        if action.verb == "grab" and refusal:
            taken = {*self._scene.targets(before.agent, *HANDS)} - {
                *before.targets(before.agent, *HANDS)
            }
            for twin in taken - {*action.things}:
                refusal = self._put_back(twin, before)
        return refusal

    def final_scene(self) -> Scene:
        return self.scene()

    def load(self, scene: Scene) -> None:
        raise BadInputError("Unity's apartment can be changed only in Unity")

    def _perform(self, action: Action) -> str:
        named = "".join(f" <{self._scene.things[x].type}> ({x})" for x in action.things)
        script = [json.dumps(RENDERING), f"<char0> [{action.verb}]{named}"]
        reply = self._post("render_script", strings=script)
        seen, refusal = self._read(), ""
        if not reply.success:
            refusal = _complaint(reply.message or "")
        elif not _shows(seen, action):
            refusal = "Unity reported a success that it doesn't show"
        self._reckoning.note(action, seen, done=not refusal)
        self._scene = self._reckoning.added_to(seen)
        return refusal

    def _put_back(self, twin: int, before: Scene) -> str:
        """A grab may hand over another thing of the same class. Gives the refusal of that grab."""
        containers = set(before.targets(twin, "INSIDE")) - before.rooms()
        ways = [Action("putback", (twin, y)) for y in before.targets(twin, "ON")]
        ways += (Action("putin", (twin, y)) for y in containers)
        is_back = any(not self._perform(way) for way in ways)
        fate = "was put back" if is_back else "is still in the agent's hand"
        return f"Unity handed over another {self._scene.things[twin].type} ({twin}), which {fate}"

    def _is_loaded(self) -> bool:
        """Look for Hearth's marker camera: asking for the graph of no apartment crashes Unity."""
        reply = self._post("character_cameras")
        if not reply.success:
            return self._address in _loaded
        return f'"{MARK["camera_name"]}"' in (reply.message or "")

    def _load(self, apartment: int) -> None:
        self._post("clear", numbers=[apartment])
        if not self._post("environment", numbers=[apartment]).success:
            raise WorldError(f"Unity could not load its apartment {apartment}")
        self._post("add_character_camera", strings=[json.dumps(MARK)])  # loading again removes it
        _loaded.add(self._address)

    def _classes(self) -> set[str]:
        reply = self._post("environment_graph")
        try:
            graph = msgspec.json.decode(reply.message or "", type=_Graph)
        except msgspec.DecodeError:
            return set()
        return {node.class_name for node in graph.nodes}

    def _read(self) -> Scene:
        graph = self._post("environment_graph").message or ""
        self._read_at = time.monotonic()
        try:
            return _normalised(read_scene(graph.encode()))
        except BadInputError as error:
            raise WorldError(f"Unity sent a graph that can't be used: {error}") from None

    def _post(
        self, action: str, numbers: list[int] | None = None, strings: list[str] | None = None
    ) -> _Reply:
        body = {
            "id": str(time.time()),
            "action": action,
            "intParams": numbers or [],
            "stringParams": strings or [],
        }
        headers = {"Content-Type": "application/json"}
        try:
            request = urllib.request.Request(self._address, json.dumps(body).encode(), headers)
            with self._opener.open(request, timeout=TIMEOUT) as response:
                return msgspec.json.decode(response.read(limits.UNZIPPED_BYTES), type=_Reply)
        except (OSError, HTTPException, ValueError, msgspec.DecodeError) as error:
            raise WorldError(f"Unity at {self._address} did not answer {action}: {error}") from None


def _normalised(scene: Scene) -> Scene:
    """Express sitting, and the room of a thing in a container, as the Evolving Graph does."""
    things, links, rooms = dict(scene.things), dict(scene.links), scene.rooms()
    if seats := links.pop("SITTING", {}).get(scene.agent):
        sitter = things[scene.agent]
        things[scene.agent] = replace(sitter, states=tuple(sorted({*sitter.states, "SITTING"})))
        links["ON"] = links.get("ON", {}) | {scene.agent: seats}
    links["INSIDE"] = {
        x: outer + [room for y in outer for room in scene.targets(y, "INSIDE") if room in rooms][:1]
        if rooms.isdisjoint(outer)
        else outer
        for x, outer in links["INSIDE"].items()
    }
    return Scene(scene.agent, things, links)


def _steady_links(scene: Scene) -> set[tuple[str, int, int]]:
    return {
        (relation, x, y)
        for relation, sources in scene.links.items()
        if relation not in UNSTEADY
        for x, targets in sources.items()
        for y in targets
    }


def _shows(scene: Scene, action: Action) -> bool:
    """Whether the scene shows an action's effect.

    Unity may report a success and change nothing, or take another thing of the same class.
    """
    if action.verb in ("sit", "standup"):
        return ("SITTING" in scene.things[scene.agent].states) == (action.verb == "sit")
    if action.verb in ("grab", "putback", "putin"):
        return (action.things[0] in scene.targets(scene.agent, *HANDS)) == (action.verb == "grab")
    if state := STATE_AFTER.get(action.verb):
        return all(x in scene.things and state in scene.things[x].states for x in action.things)
    return True


def _complaint(message: str) -> str:
    """A script's failure comes as text, or as JSON with a message for each character."""
    with suppress(ValueError, LookupError, TypeError):
        message = json.loads(message)["0"]["message"]
    return " ".join(str(message).split()) or "Unity refused"
