"""What a robot believes, written down by its process so that the console can read it.

The console can't ask the robot, whose one thread may be in an action for minutes.
"""

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct

from hearth.services.simulator.robot_senses import Senses
from hearth.shared.home.scene import Scene
from hearth.shared.runtime import folders

NAME = "robot"


class Snapshot(Struct):
    scene: Scene
    # For each thing out of sight: the chance that it was there, and when it was last seen.
    unseen: dict[int, tuple[float, float | None]]


@contextmanager
def publishing(senses: Senses) -> Iterator[Callable[[], None]]:
    """Gives a function to call whenever the beliefs may have changed."""
    written = b""

    def publish() -> None:
        nonlocal written
        if senses.tracker.room and (content := _encoded(senses)) != written:
            folders.write(_path(), written := content)

    lock = folders.lock(NAME, fcntl.LOCK_EX)  # it tells a live snapshot from one left by a kill
    assert lock is not None  # without LOCK_NB, it waits
    _path().unlink(missing_ok=True)
    try:
        yield publish
    finally:
        os.close(lock)


def read() -> Snapshot | None:
    """None unless a robot is the home, and has looked."""
    if _path().exists() and folders.is_claimed(NAME):
        return msgspec.msgpack.decode(_path().read_bytes(), type=Snapshot)
    return None


def _encoded(senses: Senses) -> bytes:
    tracker = senses.tracker
    unseen = {
        senses.id_of(name): (track.chance, track.seen_at)
        for name, track in tracker.believed.items()
        if track not in tracker.detected and track.place.support
    }
    return msgspec.msgpack.encode(Snapshot(senses.scene(), unseen))


def _path() -> Path:
    return folders.home() / "run" / f"{NAME}.snapshot"
