"""The agent's actions in, and its CLOSE and FACING links out.

The Evolving Graph reports both. Unity reports only some, and a robot none, so they are inferred.
"""

from msgspec.structs import replace

from hearth.shared.home.beliefs import Links
from hearth.shared.home.scene import HANDS, Scene
from hearth.shared.planning.model.plans import Action

WALKS = ("walk", "run", "find")
TURNS = ("turnto", "lookat", "watch", "pointat")


class DeadReckoning:
    def __init__(self) -> None:
        self._at: set[int] = set()
        self._faced: set[int] = set()

    def note(self, action: Action, scene: Scene, done: bool) -> None:
        """The scene is the one after the action. A walk that failed may have ended anywhere."""
        target = set(action.things[:1])
        if action.verb in WALKS:
            self._at, self._faced = set(), set()
            for x in target & scene.things.keys() if done else ():
                self._at = {x, *scene.targets(x, "ON", "INSIDE")} - scene.rooms()
        elif done and action.verb in TURNS:
            self._faced = target
        elif done and action.verb == "sit":
            self._faced = {y for x in target for y in scene.targets(x, "FACING")}
        elif done:
            self._at |= target

    def added_to(self, scene: Scene) -> Scene:
        """The scene with those links, and with each thing close to what it lies on or in."""
        links: Links = {relation: dict(sources) for relation, sources in scene.links.items()}
        rooms, agent = scene.rooms(), scene.agent

        def link(x: int, relation: str, y: int) -> None:
            sources = links.setdefault(relation, {})
            if x in scene.things and y in scene.things and y not in sources.get(x, ()):
                sources[x] = [*sources.get(x, ()), y]

        stored = [
            (x, y) for x in scene.things for y in scene.targets(x, "INSIDE") if y not in rooms
        ]
        lying = [(x, y) for x in scene.things for y in scene.targets(x, "ON")]
        at = {*self._at, *scene.targets(agent, *HANDS), *(x for x, y in stored if y in self._at)}
        for x, y in [*stored, *lying, *((agent, y) for y in sorted(at))]:
            link(x, "CLOSE", y)
            link(y, "CLOSE", x)
        for y in sorted(self._faced):
            link(agent, "FACING", y)
        return replace(scene, links=links)
