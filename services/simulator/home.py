"""The lasting home, for commands that read or replace it whether or not the agent is running."""

from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from pathlib import Path

from hearth.services.simulator.apartment import apartment
from hearth.services.simulator.stage import Simulator
from hearth.shared.errors import BadInputError
from hearth.shared.home.scene import Scene, write_scene
from hearth.shared.runtime import folders
from hearth.shared.runtime.bus.messages import Close
from hearth.shared.runtime.settings import settings


def current() -> Scene:
    """As it is now, even in the middle of a task."""
    if not ((folders.home() / "simulator.sqlite").exists() or settings().simulator.unity):
        return apartment()  # and no store is made
    simulator = Simulator()
    with closing(simulator.log.db):
        return simulator.home_now()


def replace(scene: Scene | None, is_over: Callable[[str], bool]) -> Path:
    """Put a scene, or else the built-in apartment, in its place. Gives the file of the old one."""
    simulator = Simulator()
    log = simulator.log
    with closing(log.db):
        if (tenant := log.tenant()) and is_over(tenant):  # the agent stopped before it had left
            simulator.handle(Close(task=tenant))
        with log.db:
            log.db.execute("BEGIN IMMEDIATE")
            if tenant := log.tenant():
                raise BadInputError(
                    f"a task is acting in the home: wait, or `hearth cancel {tenant}`"
                )
            kept = (
                folders.private(folders.home() / "homes")
                / f"{datetime.now():%Y%m%d-%H%M%S-%f}.json"
            )
            kept.write_bytes(write_scene(simulator.home_now()))
            log.move_house(write_scene(scene) if scene else None)
    return kept
