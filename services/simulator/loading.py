"""Makes a task's world from what the task brings: PDDL, a game or a scene."""

from collections.abc import Callable
from functools import partial

from hearth.services.simulator.alfworld import TextWorld
from hearth.services.simulator.evolving_graph import EvolvingGraph
from hearth.services.simulator.home_description import read_home
from hearth.services.simulator.home_engine import HomeEngine
from hearth.services.simulator.pddl import PddlWorld
from hearth.services.simulator.scene_world import SceneWorld
from hearth.services.simulator.starting_scene import starting_scene
from hearth.services.simulator.world import LiveHome, World
from hearth.shared.home.scene import VIRTUALHOME, Engine, Scene
from hearth.shared.home.worlds import HOME
from hearth.shared.runtime.bus.messages import Open
from hearth.shared.runtime.settings import settings

# The engines that simulate a scene, by the names of their descriptions in kb/worlds.
ENGINES: dict[str, Callable[[Scene], Engine]] = {VIRTUALHOME: EvolvingGraph, HOME: HomeEngine}


def load_world(opening: Open) -> World:
    if opening.problem is not None:
        return PddlWorld(opening)
    if opening.game is not None:
        return TextWorld(opening)
    return simulate(read_home(opening.scene or b"", opening.world), opening)


def simulate(scene: Scene, opening: Open, numbering: str = "") -> World:
    scene = starting_scene(scene, opening.world, opening.speaker)
    return SceneWorld(ENGINES[scene.world](scene), opening, numbering)


def unity_home() -> LiveHome | None:
    """Unity as the home, if the settings give its address."""
    chosen = settings().simulator
    if not chosen.unity:
        return None
    from hearth.services.simulator.unity import Unity  # it loads an HTTP client

    return LiveHome(partial(Unity, chosen.unity), f"unity {chosen.apartment}", "Unity")
