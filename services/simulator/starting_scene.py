"""A scene and a task's `world` and `speaker` in, and the scene that the task starts from out."""

from msgspec.structs import replace

from hearth.services.simulator.home_engine import into_home
from hearth.shared.errors import BadInputError
from hearth.shared.home.scene import VIRTUALHOME, Scene, with_speaker
from hearth.shared.home.worlds import HOME


def checked_world(name: str) -> str:
    if name not in (HOME, VIRTUALHOME):
        raise BadInputError(f"there is no world {name!r}: it may be {HOME} or {VIRTUALHOME}")
    return name


def starting_scene(scene: Scene, world: str, speaker: str) -> Scene:
    world = checked_world(world or scene.world)
    scene = into_home(scene) if world == HOME else replace(scene, world=world)
    return with_speaker(scene, speaker) if speaker else scene
