"""Reads a file of task lines, and gives each line's task or else its rejection."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from hearth.client import Result, Task
from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.runtime.bus.messages import Observe
from hearth.shared.text import decode, unzip
from hearth.tasks import Id, read_line, rejected
from hearth.tools.terminal import read_argument


class _Named(msgspec.Struct):
    id: Id = None


def read_lines(path: Path) -> list[tuple[int, bytes]]:
    """The lines that aren't blank, with their numbers; or the items of one JSON array."""
    content = unzip(read_argument(path, "the file of tasks", limits.UNZIPPED_BYTES), str(path))
    with contextlib.suppress(ValueError, RecursionError):  # if not, it is read line by line
        whole = decode(content, str(path)).strip()
        if whole.startswith("["):
            items = msgspec.json.decode(whole, type=list[msgspec.Raw])
            return list(enumerate(map(bytes, items), 1))
        if "\n" in whole:  # one task, spread over several lines
            return [(1, bytes(msgspec.json.decode(whole, type=msgspec.Raw)))]
    lines = enumerate(content.splitlines(), 1)
    return [(number, line) for number, line in lines if decode(line, "", "replace").strip()]


def parse_lines(
    lines: Iterable[tuple[int, bytes]], folder: Path, frozen: bool = False
) -> Iterator[Task | Result]:
    earlier: dict[str, tuple[str, Observe]] = {}  # by id: its key, and how much it saw
    for number, content in lines:
        name = None
        try:
            text = decode(content, "a task")
            name = msgspec.json.decode(text, type=_Named).id
            line = read_line(text)
            name = line.id
            if line.after is not None:
                if str(line.after) not in earlier:
                    raise BadInputError(f"`after` names no earlier task: {line.after!r}")
                line.after, observe = earlier[str(line.after)]
                line.observe = line.observe or observe
            task = line.task(folder, frozen)
        except (ValueError, RecursionError) as error:
            earlier.pop(str(name), None)
            yield rejected(name, f"line {number}: {error}")
        else:
            if name is not None:
                earlier[str(name)] = task.task, task.observe
            yield task
