"""Tasks and results as users write and read them."""

import os
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated

import msgspec

from hearth.shared.text import read_bytes
from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.runtime.bus.messages import Observe, Result, Task, new_key

Id = str | Annotated[int, msgspec.Meta(ge=-(2**63), le=2**63 - 1)] | None
WORLD_FIELDS = ("scene", "game", "domain", "problem", "after")
EXIT_STATUS = {"done": 0, "failed": 1, "rejected": 2, "impossible": 3, "unclear": 4, "cancelled": 5}


class TaskLine(msgspec.Struct):
    """One line of a file of tasks. Unknown fields are ignored, and a null counts as absent."""

    id: Id = None
    text: str | None = None
    goal: list[str] | None = None
    scene: str | None = None
    game: str | None = None
    observe: Observe | None = None
    deadline: float | None = None
    after: Id = None
    domain: str | None = None
    problem: str | None = None
    agents: Annotated[int, msgspec.Meta(ge=1, le=limits.LARGEST_ID)] | None = None
    at: str | None = None
    by: str | None = None
    every: str | None = None
    when: str | int | None = None
    lasting: str | None = None
    world: str | None = None
    speaker: str | int | None = None
    approves: Id = None

    def task(self, folder: Path, frozen: bool = False, dry_run: bool = False) -> Task:
        """The task for this line. `after` is still the user's id, and not yet a key."""
        if self.deadline is not None and not self.deadline > 0:
            raise BadInputError("a deadline is a number of seconds above zero")
        return Task(
            task=new_key(),
            id=self.id,
            text=self.text or "",
            goal=self.goal or [],
            scene=file_content("scene", folder, self.scene),
            game=file_content("game", folder, self.game),
            domain=file_content("domain", folder, self.domain),
            problem=file_content("problem", folder, self.problem),
            file_names=(self.domain or "domain", self.problem or "problem"),
            observe=self.observe or "full",
            deadline=self.deadline,
            after="" if self.after is None else str(self.after),
            agents=self.agents or 1,
            at=self.at or "",
            by=self.by or "",
            every=self.every or "",
            when="" if self.when is None else str(self.when),
            lasting=self.lasting or "",
            world=self.world or "",
            speaker="" if self.speaker is None else str(self.speaker),
            approves="" if self.approves is None else str(self.approves),
            frozen=frozen,
            dry_run=dry_run,
        )


def read_line(text: str | bytes) -> TaskLine:
    """Decodes a task line, whose field names may be in any letter case.

    A misspelt field such as `scene` is an error, since the task would otherwise act in the real
    home.
    """
    given = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
    fields: dict[str, msgspec.Raw] = {}
    for name, value in given.items():
        field = name if name in TaskLine.__struct_fields__ else name.strip().lower()
        if field == name or field not in given:
            fields[field] = value
    line = msgspec.json.decode(msgspec.json.encode(fields), type=TaskLine)
    if all(getattr(line, field) is None for field in WORLD_FIELDS):
        for name in fields.keys() - TaskLine.__struct_fields__:
            for meant in get_close_matches(name[:50], WORLD_FIELDS, n=1, cutoff=0.8):
                raise BadInputError(f"there is no field `{name}`; is `{meant}` meant?")
    return line


def rejected(name: str | int | None, reason: object) -> Result:
    return Result(task="", id=name, status="rejected", reason=str(reason))


def result_line(result: Result) -> str:
    fields = msgspec.structs.asdict(result)
    del fields["turn"]
    fields["key"] = fields.pop("task")
    return msgspec.json.encode(fields).decode()


def file_content(what: str, folder: Path, name: str | None) -> bytes | None:
    if name is None:
        return None
    if "\0" in name:
        raise BadInputError(f"the {what} {name!r} is not a file's name")
    path = folder / os.path.expanduser(name)  # noqa: PTH111  (Path's raises for an unknown user)
    return read_bytes(path, f"the {what} {name!r}", limits.MESSAGE_BYTES)
