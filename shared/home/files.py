"""Finds knowledge files, Hearth's and the user's, and reads them again when they change."""

import contextlib
import os
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec

from hearth.shared.home import knowledge_folder
from hearth.shared.log import log
from hearth.shared.text import read_text

BUILT_IN = Path(str(files("hearth"))) / "kb"

T = TypeVar("T")


class Mistake(NamedTuple):
    path: Path
    line: int
    text: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.text}"


class MistakesError(ValueError):
    def __init__(self, *mistakes: Mistake) -> None:
        super().__init__("\n".join(map(str, mistakes)))
        self.mistakes = mistakes


class Source:
    """A TOML file, with the mistakes that have been found in it and their lines."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.mistakes: list[Mistake] = []
        self.table: dict[str, Any] = {}
        self._text = ""
        try:
            self._text = read_text(path)
            self.table = tomllib.loads(self._text)
        except (ValueError, RecursionError) as error:
            at = re.search(r"at line (\d+)|at end", str(error))
            line = int(at[1] or len(self._text.splitlines())) if at else 1
            self.mistakes.append(Mistake(path, line, str(error)))

    def entries(self, shape: type[T], section: str = "") -> Iterator[tuple[str, T]]:
        """The well-formed entries of the file, or of one of its sections."""
        table = self.table.get(section, {}) if section else self.table
        if not isinstance(table, dict):
            self.blame(f"{section} should be a table", section)
            return
        for name, value in table.items():
            try:
                yield name, msgspec.convert(value, shape)
            except msgspec.ValidationError as error:
                field = re.search(r"unknown field `(.*)`|`\$\.(\w+)", str(error))
                self.blame(f"{name}: {error}", name, field[1] or field[2] if field else "")

    def blame(self, text: str, key: str, quoted: str = "") -> None:
        self.mistakes.append(self.mistake(text, key, quoted))

    def mistake(self, text: str, key: str, quoted: str = "") -> Mistake:
        """A mistake at a key, or at the first line from there on that quotes some text."""
        lines = [line.split("#")[0] for line in self._text.split("\n")]
        defines = re.compile(rf"""[\s\[]*(\w+\.)?["']?{re.escape(key)}["']?\s*[\].=]""")
        start = next((n for n, line in enumerate(lines) if defines.match(line)), 0)
        spelling = re.escape(quoted).replace("_", "_?")  # `raw_food` may be written `RawFood`
        has_text = re.compile(rf"(?<!\w){spelling}(?!\w)" if quoted else "", re.IGNORECASE)
        # A heading, or a description in prose, may have the same word by chance.
        bare = [re.sub(r"^\[.*|(?<=^means).*|(?<=^also).*|(?<=^caveat).*", "", x) for x in lines]
        line = next((n for n in range(start, len(lines)) if has_text.search(bare[n])), start)
        return Mistake(self.path, line + 1, text)


def raise_mistakes(sources: Sequence[Source]) -> None:
    if mistakes := [mistake for source in sources for mistake in source.mistakes]:
        raise MistakesError(*dict.fromkeys(mistakes))


def commas(text: str) -> list[str]:
    """The items of a list that is written as one string."""
    return [" ".join(item.split()) for item in text.split(",") if item.strip()]


def user_folder() -> Path:
    return Path(knowledge_folder.find())


def has_user_folder() -> bool:
    """This is asked several times a lap, so it avoids the cost of making a `Path`."""
    return os.access(knowledge_folder.find(), os.F_OK)


def has_changed_since(moment: float) -> bool:
    """Whether any of the user's knowledge files has been written, added or removed since then."""
    paths = [user_folder(), *user_files("*"), *user_files("*/*")] if has_user_folder() else []
    try:
        return any(path.stat().st_ctime >= moment for path in paths)
    except FileNotFoundError:  # it is being replaced
        return True


def user_files(pattern: str) -> list[Path]:
    """The user's files that match a pattern, without hidden ones such as editors' drafts."""
    return sorted(path for path in user_folder().glob(pattern) if not path.name.startswith("."))


class Watched(Generic[T]):
    """Gives what `read` makes of Hearth's files and the user's, cached until they change.

    A user's file in which `read` finds mistakes is left out whole, and the others are still used.
    """

    def __init__(self, pattern: str, read: Callable[[list[Path]], T]) -> None:
        self._pattern = pattern
        self._read = read
        self._load = lru_cache(maxsize=1)(self._read_sound_files)

    def __call__(self) -> T:
        return self._load(self._stamps())[0]

    def mistakes(self) -> list[Mistake]:
        return self._load(self._stamps())[1]

    def _stamps(self) -> tuple[tuple[Path, int, int], ...]:
        stamps = []
        for path in user_files(self._pattern) if has_user_folder() else ():
            with contextlib.suppress(FileNotFoundError):  # it is being replaced
                status = path.stat()
                stamps.append((path, status.st_mtime_ns, status.st_size))
        return tuple(stamps)

    def _read_sound_files(
        self, stamps: tuple[tuple[Path, int, int], ...]
    ) -> tuple[T, list[Mistake]]:
        own = [path for path, *_ in stamps]
        mistakes: list[Mistake] = []
        while True:
            try:
                return self._read([*sorted(BUILT_IN.glob(self._pattern)), *own]), mistakes
            except MistakesError as error:
                if not own:
                    raise
                # If the mistake shows only in a file of Hearth's, suspect the user's last file.
                broken = {mistake.path for mistake in error.mistakes} & set(own) or {own[-1]}
                own = [path for path in own if path not in broken]
                mistakes += error.mistakes
                if log.logger.handlers:  # a command tells of them in its own way
                    log.warning("knowledge left out", mistakes=str(error))


watched = Watched
