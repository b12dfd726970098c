"""Lists and removes what Hearth knows, for the console, and shows the lines that a reason cites."""

import re
import zlib
from pathlib import Path

from clingo import ast
from msgspec import Struct

from hearth.shared.errors import BadInputError
from hearth.shared.home.files import BUILT_IN, user_folder
from hearth.shared.home.house_rules import house_rules
from hearth.shared.home.timing import Listed
from hearth.shared.home.worlds import HOME, world
from hearth.shared.planning.pddl.domains import read_domain
from hearth.shared.runtime import folders
from hearth.shared.text import read_text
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
    """A house rule is only lifted, or commented out in its file, so that it can be restored."""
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
    found = [(path, span) for item, path, span in _rules_in_clingo() if item.name == name]
    if not found:
        raise BadInputError("there is no such house rule")
    path = found[0][0]
    lines = read_text(path).encode().split(b"\n")
    for _, span in reversed(found):  # clingo counts bytes, from 1
        for (_, row, column), mark in (span.end, b" *%"), (span.begin, b"%* "):
            line = lines[row - 1]
            lines[row - 1] = line[: column - 1] + mark + line[column - 1 :]
    folders.write(path, b"\n".join(lines))


def excerpt(source: str) -> Excerpt:
    """The lines around `FILE:LINE`. Only knowledge files may be read."""
    name, _, number = source.rpartition(":")
    if not number.isdecimal():
        name, number = source, "1"
    allowed = BUILT_IN.resolve(), user_folder().resolve()
    for base in BUILT_IN.parent, user_folder():
        path = (base / name).resolve()
        if any(map(path.is_relative_to, allowed)) and path.is_file():
            lines = read_text(path).split("\n")
            first = max(int(number) - AROUND, 1)
            return Excerpt(first, int(number), lines[first - 1 : int(number) + AROUND])
    raise BadInputError(f"this rule is at {source}, which is not one of Hearth's knowledge files")


def _timers() -> list[Item]:
    def words(each: Listed) -> str:
        return f"{each.words}: {each.when}{f' (last: {each.last})' if each.last else ''}"

    return [Item(f"timer:{x.name}", "Timers and routines", words(x)) for x in timers.standing()]


def _house_rules() -> list[Item]:
    found = {item.name: item for item, _, _ in _rules_in_clingo()}
    return [*found.values(), *_rules_in_pddl()]


def _rules_in_pddl() -> list[Item]:
    """The user's own rules in PDDL. Hearth's rules against harm can't be removed here."""
    rules = (each.rule for each in read_domain(world(HOME).domain).rules)
    own = (rule for rule in rules if Path(rule.file).is_relative_to(user_folder()))
    return [Item(f"never:{rule.text}", "House rules", rule.text) for rule in own]


def _rules_in_clingo() -> list[tuple[Item, Path, ast.Location]]:
    """Each `never` statement of the user's `.lp` files, and where it stands."""
    rules = []
    for statement, file in house_rules().statements:
        if named := _NEVER.match(str(statement)):
            path, words = Path(file), re.sub(r"\\(.)", r"\1", named[1])
            item = Item(f"rule:{path.name}:{words}", "House rules", words)
            rules.append((item, path, statement.location))
    return rules
