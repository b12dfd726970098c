"""kb/scripts.toml."""

import tomllib
from functools import cache

import msgspec
from msgspec import Struct

from hearth.shared.home.files import BUILT_IN


class Wording(Struct, forbid_unknown_fields=True):
    talk: str
    statements: str
    clauses: str
    parts: str
    orders: str
    connectives: str
    articles: str
    actors: str
    ends: str
    pronouns: str
    same: list[str]
    claims: dict[str, str]
    verbs: dict[str, str]
    phrases: dict[str, list[str]]

    def same_as(self, name: str) -> list[str]:
        return next((names for group in self.same if name in (names := group.split())), [])


@cache
def wording() -> Wording:
    return msgspec.convert(tomllib.loads((BUILT_IN / "scripts.toml").read_text("utf-8")), Wording)
