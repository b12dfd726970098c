"""Finds knowledge files, Hearth's and the user's, and reads them again when they change."""

from collections.abc import Callable
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from hearth.shared.settings import home, settings

BUILT_IN = Path(str(files("hearth"))) / "kb"

T = TypeVar("T")


def user_folder() -> Path:
    return home() / Path(settings().knowledge.folder).expanduser()


def watched(pattern: str, read: Callable[[list[Path]], T]) -> Callable[[], T]:
    """A getter of `read` over Hearth's files and then the user's, run again when theirs change."""

    @lru_cache(maxsize=1)
    def load(stamps: tuple[tuple[Path, int, int], ...]) -> T:
        return read([*sorted(BUILT_IN.glob(pattern)), *(path for path, *_ in stamps)])

    def current() -> T:
        paths = sorted(user_folder().glob(pattern))
        return load(tuple((p, p.stat().st_mtime_ns, p.stat().st_size) for p in paths))

    return current
