"""What Hearth knows, as parts that can be removed, and the sources that its reasons cite."""

import re
import zlib
from contextlib import suppress
from pathlib import Path

from clingo import ast
from msgspec import Struct

from hearth.shared.errors import BadInputError
from hearth.shared.home.files import BUILT_IN, user_files, user_folder
from hearth.shared.home.timing import Listed
from hearth.shared.home.worlds import HOME, world
from hearth.shared.planning.pddl.domains import read_domain
from hearth.shared.runtime import folders
from hearth.tools import learned, timers
from hearth.tools.learned import Item

AROUND = 6  # lines shown each side of a rule's first
_NEVER = re.compile(r'never\("((?:[^"\\]|\\.)*)"')


class Excerpt(Struct):
    first: int  # the number of its first line
    cited: int
    lines: list[str]


def parts() -> list[Item]:
    return [*_timers(), *_house_rules(), *learned.items(learned.totals())]


def remove(name: str) -> None:
    """A house rule is lifted, or made a comment in its file, so the user can have it back."""
    if name.startswith("timer:"):
        if not timers.cancel(name.removeprefix("timer:")):
            raise BadInputError("there is no such timer")
        return
    if lifted := next((part for part in _rules_in_pddl() if part.name == name), None):
        path = user_folder() / "rules" / f"lifted-{zlib.crc32(name.encode()):08x}.pddl"
        path.parent.mkdir(exist_ok=True)
        folders.write(path, f'(:lift "{lifted.words}")\n'.encode())
        return
    if not name.startswith("rule:"):
        learned.forget(name)
        return
    for path in user_files("rules/*.lp"):
        if spans := [span for part, span in _rules_in(path) if part.name == name]:
            lines = path.read_bytes().splitlines(keepends=True)
            for span in reversed(spans):  # clingo counts bytes, from 1
                for (_, row, column), mark in (span.end, b" *%"), (span.begin, b"%* "):
                    line = lines[row - 1]
                    lines[row - 1] = line[: column - 1] + mark + line[column - 1 :]
            folders.write(path, b"".join(lines))
            return
    raise BadInputError("there is no such house rule")


def excerpt(source: str) -> Excerpt:
    """The lines round `FILE:LINE`. Only knowledge files are read."""
    name, _, number = source.rpartition(":")
    if not number.isdecimal():
        name, number = source, "1"
    folders = BUILT_IN.resolve(), user_folder().resolve()
    for base in BUILT_IN.parent, user_folder():
        path = (base / name).resolve()
        if any(map(path.is_relative_to, folders)) and path.is_file():
            lines = path.read_text("utf-8-sig", errors="replace").split("\n")
            first = max(int(number) - AROUND, 1)
            return Excerpt(first, int(number), lines[first - 1 : int(number) + AROUND])
    raise BadInputError(f"this rule is at {source}, which is not one of Hearth's knowledge files")


def _timers() -> list[Item]:
    def words(each: Listed) -> str:
        return f"{each.words}: {each.when}{f' (last: {each.last})' if each.last else ''}"

    return [Item(f"timer:{x.name}", "Timers and routines", words(x)) for x in timers.standing()]


def _house_rules() -> list[Item]:
    found = {part.name: part for path in user_files("rules/*.lp") for part, _ in _rules_in(path)}
    return [*found.values(), *_rules_in_pddl()]


def _rules_in_pddl() -> list[Item]:
    """The user's own. Hearth's are those against harm."""
    rules = (each.rule for each in read_domain(world(HOME).domain).rules)
    own = (rule for rule in rules if Path(rule.file).is_relative_to(user_folder()))
    return [Item(f"never:{rule.text}", "House rules", rule.text) for rule in own]


def _rules_in(path: Path) -> list[tuple[Item, ast.Location]]:
    statements: list[ast.AST] = []
    # A byte order mark becomes spaces, so that columns stay those of the file.
    text = path.read_bytes().decode(errors="replace").replace("\ufeff", "   ")
    with suppress(RuntimeError):  # `hearth kb check` reports it, and the sound rules still bind
        ast.parse_string(text.replace("#include", "%include"), statements.append, logger=_hush)
    rules = []
    for statement in statements:
        if named := _NEVER.match(str(statement)):
            words = re.sub(r"\\(.)", r"\1", named[1])
            part = Item(f"rule:{path.name}:{words}", "House rules", words)
            rules.append((part, statement.location))
    return rules


def _hush(*_: object) -> None:
    pass
