"""A task's world as its agent meets it: actions in, observations out."""

from typing import Protocol, Self

from hearth.services.simulator import sight
from hearth.services.simulator.disturbances import disturbed, matching
from hearth.services.simulator.effects import with_effects
from hearth.services.simulator.evolving import EvolvingGraph
from hearth.shared.home.scene import Scene
from hearth.shared.planning.model.plans import Action
from hearth.shared.runtime.bus.messages import Act, Disturb, Observation, Open


class WorldError(Exception):
    """A world outside this process has stopped working. The task ends `failed`."""


class Refusal(str):
    """Why an action was not done, from a world that also knows how many tries it is worth."""

    tries: int

    def __new__(cls, reason: str, tries: int) -> Self:
        refusal = super().__new__(cls, reason)
        refusal.tries = tries
        return refusal


class World(Protocol):
    live: bool  # it goes on outside this process, so its past can't be replayed

    def act(self, act: Act) -> str:
        """Carry out an action, or say why it is refused."""

    def observe(self, whole: bool) -> Observation:
        """What is in sight, or only what is new. The caller fills in the task, turn and time."""

    def changed(self) -> bool:
        """Whether the agent would now see something that its last observation lacked."""

    def disturb(self, disturb: Disturb, *, trial: bool = False) -> None:
        """Raises `BadInputError` if it can't be done. A trial only finds that out."""

    def names(self, act: Act, thing: int | str) -> bool:
        """Whether an action is done with that thing, or by that one of a team."""


class GraphEngine(Protocol):
    name: str
    live: bool

    def scene(self) -> Scene: ...

    def step(self, action: Action) -> str: ...

    def stage(self, scene: Scene) -> None: ...


def team_of(scene: Scene, agents: int) -> list[int]:
    team = scene.characters()[:agents] if agents > 1 else []
    return team if team[1:] else []


def view_of(scene: Scene, agents: int = 1) -> Observation:
    """All of a scene, as it would first be observed in the Evolving Graph."""
    seen = sight.in_order(scene)
    return Observation(
        task="",
        at=0.0,
        world="virtualhome",
        agent=scene.agent,
        team=team_of(scene, agents),
        things=seen.things,
        links=seen.links,
        whole=True,
        simulated=True,
    )


class GraphWorld:
    """Either of VirtualHome's simulators, seen in full or in part."""

    def __init__(self, engine: GraphEngine, opening: Open, numbering: str = "") -> None:
        self.engine, self._numbering = engine, numbering
        self.live = engine.live
        self._partial = opening.observe == "partial"
        self._named = sorted(opening.named)
        self._observed = self._shown = engine.scene()
        self._team = [] if engine.live else team_of(self._shown, opening.agents)
        self._seen: set[int] = set()
        if opening.scene is None:  # in the home, what can't be carried off may be remembered
            things = self._observed.things.items()
            self._seen = {x for x, thing in things if "GRABBABLE" not in thing.attributes}

    def act(self, act: Act) -> str:
        if act.action is None:
            return "a scene takes an action, not a line alone"
        if self._partial and (unseen := set(act.action.things) - self._seen):
            return f"the agent has not seen thing {min(unseen)}"
        if act.effects and not self.live:
            self.engine.stage(with_effects(self.engine.scene(), act.effects))
            return ""
        if not act.parts:
            return self.engine.step(act.action)
        [part] = act.parts  # a session tries them one by one
        if not (isinstance(self.engine, EvolvingGraph) and 0 <= part.actor < len(self._team)):
            return f"there is no character {part.actor} to command"
        return self.engine.step(act.action, self._team[part.actor])

    def observe(self, whole: bool) -> Observation:
        scene = self._observed = self.engine.scene()
        before, self._shown = self._shown, self._view(scene)
        if self._partial:
            self._seen.update(self._shown.things)
            news, whole = self._shown, True
        elif whole or self.live:
            news, whole = sight.in_order(scene), True
        else:
            news = sight.changes(before, scene)
        return Observation(
            task="",
            at=0.0,
            world=self.engine.name,
            agent=scene.agent,
            team=self._team,
            things=news.things,
            links=news.links,
            whole=whole,
            partial=self._partial,
            numbering=self._numbering,
            classes={x: scene.things[x].type for x in self._named if whole and x in scene.things},
        )

    def changed(self) -> bool:
        scene = self.engine.scene()
        if scene is self._observed:
            return False
        return sight.in_order(self._view(scene)) != sight.in_order(self._shown)

    def disturb(self, disturb: Disturb, *, trial: bool = False) -> None:
        scene = self.engine.scene()
        if disturb.change != "fail":
            scene = disturbed(scene, disturb)
            if not trial or self.live:  # a live world refuses, and should say so at once
                self.engine.stage(scene)
        elif disturb.thing is not None:
            matching(scene, disturb.thing)

    def names(self, act: Act, thing: int | str) -> bool:
        named = [*act.action.things] if act.action else []
        named += (x for part in act.parts for x in self._team[part.actor :][:1])
        return not set(named).isdisjoint(matching(self.engine.scene(), thing))

    def _view(self, scene: Scene) -> Scene:
        return sight.narrowed(scene, sight.visible(scene, self._team)) if self._partial else scene
