"""A scene and a task's `world` and `speaker` in, and the scene that the task starts from out."""

from msgspec.structs import replace

from hearth.services.simulator.home_engine import HOME, into_home
from hearth.shared.errors import BadInputError
from hearth.shared.home.scene import VIRTUALHOME, Scene, with_speaker


def staged(scene: Scene, world: str, speaker: str) -> Scene:
    world = world or scene.world
    if world not in (HOME, VIRTUALHOME):
        raise BadInputError(f"there is no world {world!r}: it may be {HOME} or {VIRTUALHOME}")
    scene = into_home(scene) if world == HOME else replace(scene, world=world)
    return with_speaker(scene, speaker) if speaker else scene
