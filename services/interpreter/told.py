"""What Hearth has been told in the lasting home: rules, facts and beliefs, in `told.sqlite`."""

import time
import typing
from contextlib import closing
from datetime import datetime
from functools import partial
from sqlite3 import Connection

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.kinds import graph
from hearth.shared.home.upgrades import upgrade_rules
from hearth.shared.planning.model.domains import Constraint
from hearth.shared.planning.model.formulas import EQUAL, signed_atoms
from hearth.shared.runtime import store

_SCHEMA = """
CREATE TABLE told (number INTEGER PRIMARY KEY AUTOINCREMENT, words TEXT UNIQUE, body BLOB)
"""
_UPGRADES = [partial(upgrade_rules, table="told", codec=msgspec.json)]
FROM_THE_FILE = ", by the home's file"  # marks what a description of the home has told
UNSEEN = -1  # stands for the id of a place that has not been seen yet


class Told(Struct, frozen=True, omit_defaults=True):
    """One thing that was told. Each id comes with its class, to check that it is the same thing."""

    sort: typing.Literal["rule", "fact", "belief"]
    words: str  # as it is read back to the user
    kinds: tuple[str, ...] = ()  # the kinds that it is about
    things: dict[int, str] = {}  # the particular things that it is about
    place: dict[int, str] = {}  # where a rule says that they belong, or a belief that they are
    rules: tuple[Constraint, ...] = ()
    restores: str = ""  # a state: things of its kinds that are so before a task are so after it
    owner: str = ""
    name: str = ""
    avoided: bool = False  # its kinds are not chosen where another thing would do
    hours: tuple[str, ...] = ()  # at which a rule begins and ends each day, such as "20:00"
    until: float = 0  # the time at which a rule ends for good
    to_buy: str = ""  # an item of the shopping list
    number: int = 0  # in the store
    numbering: str = ""  # of the home whose ids these are

    @property
    def has_ended(self) -> bool:
        return 0 < self.until < time.time()

    def binds_now(self) -> bool:
        if not self.hours:
            return True
        (start, end), now = self.hours, f"{datetime.now():%H:%M}"
        return start <= now < end if start < end else not end <= now < start

    def missing(self, beliefs: Beliefs) -> list[str]:
        """The classes of the things without which this has ended. Empty if it still stands."""

        def gone(things: dict[int, str]) -> list[str]:
            seen = ((x, kind) for x, kind in things.items() if x != UNSEEN)
            return [kind for x, kind in seen if not beliefs.still_has(x, kind, self.numbering)]

        lost = gone(self.things)
        binds_the_rest = self.rules and self.numbering and len(lost) < len(self.things)
        return gone(self.place) if binds_the_rest else lost + gone(self.place)


def remembered() -> list[Told]:
    """Oldest first."""
    with closing(_open()) as db:
        rows = db.execute("SELECT number, body FROM told ORDER BY number").fetchall()
    found = (replace(msgspec.json.decode(body, type=Told), number=number) for number, body in rows)
    return [each for each in found if not each.has_ended]


def remember(told: Told) -> None:
    """What is told again becomes the latest."""
    with closing(_open()) as db, db:
        row = told.words, msgspec.json.encode(told)
        db.execute("INSERT OR REPLACE INTO told (words, body) VALUES (?, ?)", row)


def forget(number: int) -> bool:
    """Whether there was anything of that number."""
    with closing(_open()) as db, db:
        return bool(db.execute("DELETE FROM told WHERE number = ?", (number,)).rowcount)


def move_home(old: Beliefs, new: Beliefs) -> list[str]:
    """Forgets what was told of things that a newly loaded home lacks, and says so for each."""
    ended = []
    for told in remembered():
        if not told.numbering:  # an earlier release stored neither this nor a rule's things
            atoms = (atom for rule in told.rules for atom, _ in signed_atoms(rule.condition))
            ids = (int(atom[2]) for atom in atoms if atom[0] == EQUAL)
            things = {x: old.things[x].type for x in ids if x in old.things} | told.things
            told = replace(told, things=things, numbering=old.numbering)
        if missing := told.missing(new):
            forget(told.number)
            noun = graph().called(missing[0])
            ended.append(f'"{told.words}" has ended: its {noun} is not in this home.')
    return ended


def _open() -> Connection:
    return store.connect("told", 2, _SCHEMA, _UPGRADES)
