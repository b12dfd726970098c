"""Reads kb/worlds/home/menu.toml: the dishes that have names, and how each food is made ready."""

import tomllib
from functools import cache, lru_cache

import msgspec
from msgspec import Struct

from hearth.shared.home.activities import Activity, Entry, activities, ways_of
from hearth.shared.home.files import BUILT_IN
from hearth.shared.home.goals import Goal


class Dish(Struct, frozen=True, forbid_unknown_fields=True):
    parts: list[str]  # foods, each with its alternatives between `|`, and after how it is done
    say: str = ""  # its other names
    filled: bool = False  # it may be named for what is added, as a ham sandwich is
    usual: str = ""  # what is added if nothing is named
    sides: list[str] = []  # parts that go beside it, and are left out if the home lacks them
    dish: str = ""  # the kinds that it is served in, if not those of its first part
    then: str = ""  # the method that finishes it


class Method(Entry, forbid_unknown_fields=True):
    """An activity that gets `It` into the `Dish`, with the foods that it is for."""

    asked: str = ""  # the ways of cooking that it answers; `none` is for when none is named
    takes: str = ""  # kinds
    named: str = ""  # words, of which the food's name must have one
    kept: str = ""  # the kind of place that the food must be in
    is_poured: bool = False
    dish: str = "plate|bowl"
    adds: str = ""  # what goes with it, unless that is declined
    then: str = ""


class Menu(Struct, frozen=True, forbid_unknown_fields=True):
    aliases: dict[str, str]
    words: dict[str, str]
    choices: dict[str, str]
    for_children: dict[str, str]
    for_babies: dict[str, str]
    as_liked: dict[str, str]
    packed: dict[str, str]
    usually_named: dict[str, str]
    cups: dict[str, str]
    cutlery: dict[str, str]
    stand_ins: dict[str, str]
    room: dict[str, int]
    dishes: dict[str, Dish]
    methods: dict[str, Method]


@cache
def menu() -> Menu:
    path = BUILT_IN / "worlds" / "home" / "menu.toml"
    return msgspec.convert(tomllib.loads(path.read_text("utf-8")), Menu)


def ways_of_method(name: str) -> list[Goal]:
    """They follow the user's activities, since they may be built from one that was replaced."""
    return _ways(tuple(activities().items()))[name][0]


@lru_cache(maxsize=1)
def _ways(known: tuple[tuple[str, Activity], ...]) -> dict[str, tuple[list[Goal], str]]:
    return ways_of(menu().methods, {name: each.entry for name, each in known})
