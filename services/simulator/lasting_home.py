"""The lasting home, for commands that read or replace it whether or not the agent is running."""

from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from pathlib import Path

from hearth.services.simulator import stable_ids
from hearth.services.simulator.apartment import built_in
from hearth.services.simulator.event_log import EventLog
from hearth.services.simulator.loading import unity_home
from hearth.services.simulator.stage import Simulator
from hearth.shared.errors import BadInputError
from hearth.shared.home.scene import Scene, read_scene, write_scene
from hearth.shared.home.worlds import HOME
from hearth.shared.runtime import folders, store
from hearth.shared.runtime.bus.messages import Close


def current() -> Scene:
    """The home as it is now, even in the middle of a task. It creates no store."""
    if not (store.exists("simulator") or unity_home()):
        return built_in(HOME)
    simulator = Simulator()
    with closing(simulator.log.db):
        return simulator.home_now()


def world() -> str:
    """The name of the world that the home runs in."""
    if not store.exists("simulator"):
        return HOME
    log = EventLog()
    with closing(log.db):
        return log.world()


def numbering() -> str:
    """The name of the set of ids that the home's things have."""
    log = Simulator().log
    with closing(log.db):
        return log.numbering().name


def release(is_over: Callable[[str], bool]) -> None:
    """Free the home of a task that ended just as the agent stopped."""
    simulator = Simulator()
    with closing(simulator.log.db):
        if (task := simulator.log.occupant()) and is_over(task):
            simulator.handle(Close(task=task))


def replace(scene: Scene | None, has_own_ids: bool, world: str = HOME) -> tuple[Scene, Path]:
    """Make a scene the home, or with none the built-in apartment. Call it in `store.together`.

    Gives the scene with its final ids, and the file in which the old home is kept.
    """
    simulator = Simulator()
    log = simulator.log
    log.db.execute("BEGIN IMMEDIATE")
    if task := log.occupant():
        raise BadInputError(f"a task is acting in the home: wait, or `hearth cancel {task}`")
    now, loaded = simulator.home_now(), log.loaded()
    old, numbering = read_scene(loaded) if loaded else built_in(log.world()), log.numbering()
    numbering = numbering._replace(highest=max(numbering.highest, stable_ids.highest_in(old, now)))
    new = scene or built_in(world)
    if has_own_ids or not scene:
        numbering = stable_ids.for_graph(new, [old, now], numbering)
    elif loaded:
        new, numbering = stable_ids.for_description(new, old, numbering)
    else:  # a user's home has no thing in common with the built-in one
        numbering = stable_ids.new_numbering(new)
    kept = folders.private(folders.home() / "homes") / f"{datetime.now():%Y%m%d-%H%M%S-%f}.json"
    folders.write(kept, write_scene(now))
    log.load_home(write_scene(new) if scene else None, numbering, world)
    return new, kept
