"""Reads kb/worlds/home/requests.toml: the goals that verbs have where there are substances."""

from functools import lru_cache
from typing import NamedTuple

from hearth.shared.home.activities import Activity, Entry, activities, ways_of
from hearth.shared.home.files import BUILT_IN, Source, commas, raise_mistakes
from hearth.shared.home.goals import Goal
from hearth.shared.home.menu import menu


class RequestEntry(Entry, forbid_unknown_fields=True):
    """An activity with the requests that it fits. The file explains each key."""

    verbs: str = ""
    takes: str = ""
    whom: str = ""
    using: str = ""
    portion: str = ""
    state: str = ""

    def has_verb(self, senses: tuple[str, ...]) -> bool:
        return any({*each.split("+")} <= {*senses} for each in commas(self.verbs))


class Request(NamedTuple):
    entry: RequestEntry
    ways: list[Goal]  # there are none if it can't be done
    cannot: str


def requests() -> list[Request]:
    """They follow the user's activities, since they may be built from one that was replaced."""
    return _read(tuple(activities().items()))


@lru_cache(maxsize=1)
def _read(known: tuple[tuple[str, Activity], ...]) -> list[Request]:
    source = Source(BUILT_IN / "worlds" / "home" / "requests.toml")
    entries = dict(source.entries(RequestEntry))
    raise_mistakes([source])
    ways = ways_of(entries, {name: each.entry for name, each in known} | menu().methods)
    return [Request(entry, *ways[name]) for name, entry in entries.items()]
