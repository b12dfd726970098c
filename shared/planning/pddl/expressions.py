"""Parses PDDL text into nested lists that remember their file and line, for error messages."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn, TypeAlias

from hearth.shared.errors import BadInputError
from hearth.shared.planning.model.formulas import ANYTHING
from hearth.shared.planning.model.models import Text
from hearth.shared.text import decode

MOST_CHARACTERS = 16 * 2**20
DEEPEST = 64

_TOKEN = re.compile(r'[()]|"[^"]*"|;.*|[?"]?[^\s()";?]+|[?"]')


class PddlError(BadInputError):
    def __init__(self, file: str, line: int, fault: str) -> None:
        super().__init__(f"{file}:{line}: {fault}")
        self.file, self.line, self.fault = file, line, fault


class Expression(list["Item"]):
    """One bracketed list. Its methods check the shape of its items, and raise `PddlError`."""

    __slots__ = ("line", "text")

    def __init__(self, text: Text, line: int) -> None:
        self.text, self.line = text, line

    @property
    def head(self) -> str:
        return self[0] if self and isinstance(self[0], str) else ""

    @property
    def source(self) -> str:
        return f"{self.text.name}:{self.line}"

    def fail(self, fault: str, item: "Item" = "") -> NoReturn:
        raise PddlError(self.text.name, self.line_of(item), fault)

    def line_of(self, item: "Item") -> int:
        if isinstance(item, Expression):
            return item.line
        if not item:
            return self.line
        lines = self.text.content.lower().splitlines()[self.line - 1 :]
        holding = (at for at, line in enumerate(lines) if item in _TOKEN.findall(line))
        return self.line + next(holding, 0)

    def word(self, item: "Item", what: str = "a name") -> str:
        if not isinstance(item, str):
            self.fail(f"{what} should stand here, and not a bracket", item)
        return item

    def bracket(self, item: "Item") -> "Expression":
        if isinstance(item, str):
            self.fail(f"a bracket should stand where '{item}' does", item)
        return item

    def arguments(self, count: int) -> list["Item"]:
        if len(self) != count + 1:
            self.fail(
                f"'{self.head}' takes {count} argument{'s' * (count != 1)}, not {len(self) - 1}"
            )
        return self[1:]

    def typed(self, start: int = 0) -> Iterator[tuple[str, list[str]]]:
        """Each name of a list such as `a b - block c`, with its type, or those of an `either`."""
        names: list[str] = []
        items = iter(self[start:])
        for item in items:
            name = self.word(item)
            if not name.startswith("-"):
                if not any(map(str.isalnum, name)):  # such as a word processor's dash
                    self.fail(f"'{name}' is not a name; is '-' meant?", name)
                names.append(name)
                continue
            kind = name[1:] or next(items, None)
            if kind is None:
                self.fail("a type should follow '-'", name)
            if isinstance(kind, Expression) and kind.head != "either":
                self.fail("a type is a name, or (either ...)", kind)
            types = [kind] if isinstance(kind, str) else [kind.word(each) for each in kind[1:]]
            yield from ((each, types) for each in names)
            names = []
        yield from ((each, [ANYTHING]) for each in names)


Item: TypeAlias = str | Expression


def as_text(name: str, content: bytes) -> Text:
    """Stray bytes, as in a comment saved in Latin-1, harm nothing."""
    return Text(name, decode(content, name, errors="replace"))


def read_text(path: Path) -> Text:
    with path.open("rb") as file:
        return as_text(str(path), file.read(4 * MOST_CHARACTERS + 1))


def sections(text: Text, kind: str) -> list[Expression]:
    """The sections inside `(define (kind name) ...)`. The `define` may be left out."""
    whole = _parse(text)
    found = [whole.bracket(item) for item in whole]
    if not any(each.head == "define" for each in found):
        return found
    if len(found) > 1:
        found[1].fail("this stands outside the file's one (define ...); is a ')' too early?")
    title, *rest = [found[0].bracket(item) for item in found[0][1:]] or [found[0]]
    if title.head != kind:
        title.fail(f"a {kind} should be defined here, and not '{title.head}'")
    return rest


def _parse(text: Text) -> Expression:
    whole = current = Expression(text, 1)
    if len(text.content) > MOST_CHARACTERS:
        whole.fail(f"a file of PDDL may have at most {MOST_CHARACTERS:,} characters")
    if "\0" in text.content:
        whole.fail("this is not UTF-8 text")
    outer: list[Expression] = []
    for number, line in enumerate(text.content.splitlines(), 1):
        for token in _TOKEN.findall(line.rstrip().removesuffix("\\")):  # it only joins lines
            if token == "(":
                outer.append(current)
                current.append(current := Expression(text, number))
                if len(outer) > DEEPEST:
                    current.fail(f"brackets may nest at most {DEEPEST} deep")
            elif token == ")":
                if not outer:
                    raise PddlError(text.name, number, "this ')' closes nothing")
                current = outer.pop()
            elif token[0] != ";":
                current.append(token if token[0] == '"' else token.lower())
    if outer:
        current.fail(f"'({current.head}' is never closed")
    return whole


def written(item: Item) -> str:
    """An item as PDDL text."""
    return item if isinstance(item, str) else f"({' '.join(map(written, item))})"
