"""Takes the source that a reason cites, and gives the rule as it is written there."""

from pathlib import Path

from msgspec import Struct

from hearth.shared.home import goals, learned_rules
from hearth.shared.home.files import BUILT_IN, user_folder
from hearth.shared.planning.model.models import unpack_model
from hearth.shared.text import read_text
from hearth.tools.recorded_decisions import problem_of, recorded

LINES_AROUND = 6
ORIGINS = {
    goals.TOLD: "You told Hearth this. It is listed under “What it knows”.",
    goals.REQUEST: "This was part of the request, and bound only that task.",
    learned_rules.SOURCE: "Hearth learned this from steps that went otherwise than it expected.",
}


class Excerpt(Struct):
    origin: str  # in words, or a file and its line
    lines: list[str] = []
    first: int = 1  # the number of the first of those
    cited: int = 0


def excerpt(source: str, task: str) -> Excerpt:
    """`source` is `FILE:LINE`, or the name of an origin that has no file."""
    name, _, number = source.rpartition(":")
    if not number.isdecimal():
        name, number = source, "0"
    origin = ORIGINS.get(name, source)
    text = _in_model(name, task) or _knowledge_file(name)
    if text is None:
        return Excerpt(origin)
    first = max(int(number) - LINES_AROUND, 1)
    lines = text.split("\n")[first - 1 : first + 2 * LINES_AROUND]
    return Excerpt(origin, lines, first, int(number))


def _in_model(name: str, task: str) -> str | None:
    """PDDL as the task had it, which may since have changed, or have been in no file here."""
    if name.endswith(".toml"):  # the model has only the PDDL that was made from it
        return None
    problems = (problem_of(lap) for lap in reversed(recorded(task)[1]))
    texts = (text for each in problems if each.model for text in unpack_model(each.model).domain)
    return next((text.content for text in texts if text.name == name), None)


def _knowledge_file(name: str) -> str | None:
    """No file is read from outside the two folders of knowledge."""
    folders = BUILT_IN.resolve(), user_folder().resolve()
    for path in (Path(base, name).resolve() for base in (BUILT_IN.parent, user_folder())):
        if any(map(path.is_relative_to, folders)) and path.is_file():
            return read_text(path)
    return None
