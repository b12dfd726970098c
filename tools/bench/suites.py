"""Where the benchmarks' tasks come from: a folder of suites, or else what anyone can install."""

import json
import os
from collections.abc import Sequence
from importlib.resources import files
from itertools import product
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct
from rich.progress import Progress

from hearth.services.simulator.apartment import apartment
from hearth.shared.errors import BadInputError
from hearth.shared.home.scene import write_scene
from hearth.tasks import TaskLine
from hearth.tools.bench import eai
from hearth.tools.task_files import read_lines

T = TypeVar("T")


class Suites(Struct):
    folder: Path | None
    limit: int | None  # on the size of a large suite
    scratch: Path
    progress: Progress

    def sample(self, items: Sequence[T]) -> list[T]:
        """As many as the limit allows, evenly spread."""
        size = min(self.limit or len(items), len(items))
        return [items[i * len(items) // size] for i in range(size)]

    def eai(self) -> list[TaskLine]:
        return self.sample(self._read("eai")) or self.eai_from_wheel()

    def eai_from_wheel(self) -> list[TaskLine]:
        goals = self.progress.track(self.sample([*eai.goals().items()]), description="EAI's scenes")
        return [eai.task(key, goal, self.scratch) for key, goal in goals]

    def paper(self) -> list[TaskLine]:
        """VECSR's ten tasks: in its own scene, or else each in a new built-in apartment."""
        if tasks := self._read("paper"):
            return self.sample(tasks)
        scene = self.apartment()
        names = (files(__package__) / "paper.txt").read_text().splitlines()
        return [TaskLine(id=name, text=name, scene=str(scene)) for name in self.sample(names)]

    def apartment(self) -> Path:
        scene = self.scratch / "apartment.json"
        scene.write_bytes(write_scene(apartment()))
        return scene

    def scale(self) -> list[TaskLine]:
        return self._read("scale")

    def people(self) -> list[TaskLine]:
        return self.sample(self._read("people"))

    def behavior(self) -> list[TaskLine]:
        """The BEHAVIOR tasks, with 30 s each: a few would use up the default five minutes."""
        tasks = self.sample(self._read("behavior"))
        return [msgspec.structs.replace(task, deadline=task.deadline or 30) for task in tasks]

    def games(self, suite: str, split: str) -> list[TaskLine]:
        if tasks := self._read(suite):
            return self.sample(tasks)
        data = Path(os.environ.get("ALFWORLD_DATA", "~/.cache/alfworld")).expanduser().resolve()
        paths = sorted(data.glob(f"json_2.1.1/{split}/*/*/game.tw-pddl"))
        playable = [path for path in paths if json.loads(path.read_bytes()).get("solvable")]
        if not playable:
            raise BadInputError(
                f"{data} has no {split} games: run alfworld-download, and set ALFWORLD_DATA"
            )
        return [TaskLine(id=path.parent.name, game=str(path)) for path in self.sample(playable)]

    def _read(self, name: str) -> list[TaskLine]:
        if self.folder is None or not (path := self.folder / f"{name}.jsonl").exists():
            return []
        return read_suite(path)


def read_suite(path: Path) -> list[TaskLine]:
    try:
        tasks = [msgspec.json.decode(line, type=TaskLine) for _, line in read_lines(path)]
    except msgspec.DecodeError as error:
        raise BadInputError(f"{path}: {error}") from None
    for task, field in product(tasks, ("scene", "game", "domain", "problem")):
        if file := getattr(task, field):
            setattr(task, field, str(path.parent.resolve() / file))
    return tasks
