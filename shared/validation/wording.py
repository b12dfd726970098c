"""Reads kb/scripts.toml: how other people word their plans."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache

import msgspec
from msgspec import Struct

from hearth.shared.home.files import BUILT_IN, commas


class Wording(Struct, forbid_unknown_fields=True):
    talk: str
    statements: str
    clauses: str
    parts: str
    orders: str
    connectives: str
    subjects: str
    auxiliaries: str
    stative: str
    articles: str
    actors: str
    ends: str
    pronouns: str
    same: list[str]
    claims: dict[str, str]
    irregular: dict[str, str]
    verbs: dict[str, str]
    phrases: dict[str, list[str]]

    def same_as(self, name: str) -> list[str]:
        return next((names for group in self.same if name in (names := group.split())), [])

    def pronouns_in(self, words: Iterable[str]) -> bool:
        return not set(self.pronouns.split()).isdisjoint(words)

    def without_connectives(self, words: str) -> str:
        return re.sub(rf"^(?:{_any_of(self.connectives)},? )+", "", words)

    def as_an_order(self, words: str) -> str:
        """Turns `then the robot should open the fridge` into `open the fridge`."""
        words = self.without_connectives(words)
        fillers = _any_of(f"{self.auxiliaries}, {self.connectives}")
        subject = rf"^(?:{_any_of(self.subjects)} )?(?:{fillers} )*"
        order = re.sub(subject, "", words)
        verb, space, rest = order.partition(" ")
        if order != words and verb not in self.stative.split():
            verb = re.sub(r"(?<=[ho])es$|(?<!s)s$", "", verb)  # "the robot switches"
        return verb + space + rest

    def gives_an_order(self, words: str) -> bool:
        """Whether it says that somebody does something, whatever the verb."""
        order = self.as_an_order(words)
        has_subject = order != self.without_connectives(words)
        return has_subject and order.partition(" ")[0] not in self.stative.split()


def _any_of(phrases: str) -> str:
    longest_first = sorted(commas(phrases), key=len, reverse=True)
    return f"(?:{'|'.join(map(re.escape, longest_first))})"


@cache
def wording() -> Wording:
    return msgspec.convert(tomllib.loads((BUILT_IN / "scripts.toml").read_text("utf-8")), Wording)
