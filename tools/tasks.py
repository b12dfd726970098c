"""Tasks and results as users write and read them."""

from pathlib import Path
from typing import Annotated

import msgspec
import typer

from hearth.client import Result, Task, new_key
from hearth.shared.bus import recording, wire
from hearth.shared.bus.messages import Observe
from hearth.shared.config import limits
from hearth.shared.errors import BadInputError

Id = str | Annotated[int, msgspec.Meta(ge=-(2**63), le=2**63 - 1)] | None
TaskName = Annotated[str, typer.Argument(metavar="ID", help="The task's id or key.")]
EXIT_STATUS = {"done": 0, "failed": 1, "rejected": 2, "impossible": 3, "unclear": 4, "cancelled": 5}


class TaskLine(msgspec.Struct):
    """Other fields are skipped unread. A null is as good as no field."""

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

    def task(self, folder: Path, frozen: bool = False, dry_run: bool = False) -> Task:
        """Its `after` is still as the user wrote it."""
        if self.deadline is not None and not self.deadline > 0:
            raise BadInputError("a deadline is a number of seconds above zero")
        return Task(
            task=new_key(),
            id=self.id,
            text=self.text or "",
            goal=self.goal or [],
            scene=_content("scene", folder, self.scene),
            game=_content("game", folder, self.game),
            domain=_content("domain", folder, self.domain),
            problem=_content("problem", folder, self.problem),
            file_names=(self.domain or "domain", self.problem or "problem"),
            observe=self.observe or "full",
            deadline=self.deadline,
            after="" if self.after is None else str(self.after),
            frozen=frozen,
            dry_run=dry_run,
        )


def key_of(name: str) -> str:
    try:
        return recording.find(name)
    except BadInputError:
        return name  # the journal may know a key that the recording doesn't


def rejected(name: str | int | None, reason: object) -> Result:
    return Result(task="", id=name, status="rejected", reason=str(reason))


def result_line(result: Result) -> str:
    fields = msgspec.structs.asdict(result)
    del fields["turn"]
    fields["key"] = fields.pop("task")
    return msgspec.json.encode(fields).decode()


def _content(what: str, folder: Path, name: str | None) -> bytes | None:
    if name is None:
        return None
    try:
        with (path := folder / Path(name).expanduser()).open("rb") as file:
            content = file.read(limits.MESSAGE_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", error)
        raise BadInputError(f"the {what} {name!r} can't be read: {cause}") from None
    if len(content) > limits.MESSAGE_BYTES:
        size = max(len(content), path.stat().st_size)
        raise BadInputError(f"the {what} {name!r} is too big: {wire.too_big(size)}")
    return content
