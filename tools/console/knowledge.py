"""Lists and removes what Hearth knows, for the console."""

import re
import zlib
from codecs import BOM_UTF8
from pathlib import Path

from clingo import ast

from hearth.shared.errors import BadInputError
from hearth.shared.home.files import user_folder
from hearth.shared.home.house_rules import house_rules
from hearth.shared.home.time_constraints import Listed
from hearth.shared.home.worlds import HOME, world
from hearth.shared.planning.pddl.domains import read_domain
from hearth.shared.runtime import folders
from hearth.shared.text import read_text
from hearth.tools import learned_items, timers
from hearth.tools.learned_items import Item

_NEVER = re.compile(r'never\("((?:[^"\\]|\\.)*)"')


def parts() -> list[Item]:
    return [*_timers(), *_house_rules(), *learned_items.items(learned_items.totals())]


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
        learned_items.forget(name)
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
    byte_order_mark = BOM_UTF8 if path.read_bytes().startswith(BOM_UTF8) else b""
    folders.write(path, byte_order_mark + b"\n".join(lines))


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
