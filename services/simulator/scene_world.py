"""The world of a scene, in any engine: actions in, and a full or partial view out."""

from functools import reduce

from hearth.services.simulator import news, visibility
from hearth.services.simulator.disturbances import disturbed, matching
from hearth.services.simulator.world import World
from hearth.shared.home.news import Change
from hearth.shared.home.scene import Engine, Scene
from hearth.shared.home.scene_effects import with_effects
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.plans import Action
from hearth.shared.runtime.bus.messages import Act, Disturb, Observation, Open


def team_of(scene: Scene, agents: int) -> list[int]:
    """The characters that are commanded, or none if the agent acts alone."""
    team = scene.characters()[:agents] if agents > 1 else []
    return team if team[1:] else []


def view_of(scene: Scene, agents: int = 1) -> Observation:
    """The first full observation of a scene, made without starting an engine."""
    seen = visibility.in_order(scene)
    return Observation(
        task="",
        at=0.0,
        world=scene.world,
        agent=scene.agent,
        team=team_of(scene, agents),
        things=seen.things,
        links=seen.links,
        whole=True,
        simulated=True,
    )


class SceneWorld(World):
    def __init__(self, engine: Engine, opening: Open, numbering: str = "") -> None:
        self._engine, self._numbering = engine, numbering
        self.live = engine.live
        self._partial = opening.observe == "partial"
        self._named = sorted(opening.named)
        self._observed = self._shown = engine.scene()
        self._team = [] if engine.live else team_of(self._shown, opening.agents)
        self._seen: set[int] = set()
        if opening.scene is None:  # in the home, the agent may remember its furniture from earlier
            things = self._observed.things.items()
            self._seen = {x for x, thing in things if "GRABBABLE" not in thing.attributes}

    def act(self, act: Act) -> str:
        if act.action is None:
            return "a scene takes an action, not a line alone"
        if self._partial and (unseen := set(act.action.things) - self._seen):
            return f"the agent has not seen thing {min(unseen)}"
        if act.effects and not self.live:
            self._engine.load(
                with_effects(self._engine.scene(), act.effects.gains, act.effects.losses)
            )
            return ""
        if not act.parts:
            return self._engine.step(act.action)
        [part] = act.parts  # a session tries them one by one
        if not 0 <= part.actor < len(self._team):
            return f"there is no character {part.actor} to command"
        return self._engine.step(act.action, self._team[part.actor])

    def hear(self, changes: list[Change]) -> None:
        if not self.live:
            self._engine.load(reduce(news.changed, changes, self._engine.scene()))

    def let_time_pass(self) -> None:
        if not self.live and (verb := world(self._engine.name).waits):
            self._engine.step(Action(verb, ()))

    def observe(self, whole: bool) -> Observation:
        scene = self._observed = self._engine.scene()
        before, self._shown = self._shown, self._view(scene)
        if self._partial:
            self._seen.update(self._shown.things)
            news, whole = self._shown, True
        elif whole or self.live or before.things.keys() - scene.things.keys():
            news, whole = visibility.in_order(scene), True
        else:
            news = visibility.changes(before, scene)
        return Observation(
            task="",
            at=0.0,
            world=self._engine.name,
            agent=scene.agent,
            team=self._team,
            things=news.things,
            links=news.links,
            whole=whole,
            partial=self._partial,
            numbering=self._numbering,
            passages=visibility.floor_plan(scene) if self._partial else [],
            classes={x: scene.things[x].type for x in self._named if whole and x in scene.things},
        )

    def changed(self) -> bool:
        scene = self._engine.scene()
        if scene is self._observed:
            return False
        return visibility.in_order(self._view(scene)) != visibility.in_order(self._shown)

    def disturb(self, disturb: Disturb, *, trial: bool = False) -> None:
        scene = self._engine.scene()
        if disturb.change != "fail":
            scene = disturbed(scene, disturb)
            if not trial or self.live:  # a live world refuses, and should say so at once
                self._engine.load(scene)
        elif disturb.thing is not None:
            matching(scene, disturb.thing)

    def involves(self, act: Act, thing: int | str) -> bool:
        named = [*act.action.things] if act.action else []
        named += (x for part in act.parts for x in self._team[part.actor :][:1])
        return not set(named).isdisjoint(matching(self._engine.scene(), thing))

    def scene(self) -> Scene:
        return self._engine.scene()

    def final_scene(self) -> Scene:
        return self._engine.final_scene()

    def _view(self, scene: Scene) -> Scene:
        return (
            visibility.narrowed(scene, visibility.visible(scene, self._team))
            if self._partial
            else scene
        )
