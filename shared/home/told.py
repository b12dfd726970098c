"""What Hearth has been told in the lasting home: rules, facts and beliefs."""

import typing
from contextlib import closing
from sqlite3 import Connection

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hearth.shared.runtime import store

_SCHEMA = """
CREATE TABLE told (number INTEGER PRIMARY KEY AUTOINCREMENT, words TEXT UNIQUE, body BLOB)
"""


class Told(Struct, frozen=True, omit_defaults=True):
    """Things and places have their classes, since in another home an id is another thing."""

    sort: typing.Literal["rule", "fact", "belief"]
    words: str  # as it is read back
    kinds: tuple[str, ...] = ()  # that it is about
    things: dict[int, str] = {}
    place: dict[int, str] = {}  # where a rule says that they belong, or a belief that they are
    rules: tuple[str, ...] = ()  # house rules
    owner: str = ""
    name: str = ""
    avoided: bool = False  # never to be chosen where another would do
    number: int = 0


def remembered() -> list[Told]:
    """Oldest first."""
    with closing(_open()) as db:
        rows = db.execute("SELECT number, body FROM told ORDER BY number").fetchall()
    return [replace(msgspec.json.decode(body, type=Told), number=number) for number, body in rows]


def remember(told: Told) -> None:
    """What is told again becomes the latest."""
    with closing(_open()) as db, db:
        row = told.words, msgspec.json.encode(told)
        db.execute("INSERT OR REPLACE INTO told (words, body) VALUES (?, ?)", row)


def forget(number: int) -> bool:
    """Whether there was anything of that number."""
    with closing(_open()) as db, db:
        return bool(db.execute("DELETE FROM told WHERE number = ?", (number,)).rowcount)


def _open() -> Connection:
    return store.connect("told", 1, _SCHEMA)
