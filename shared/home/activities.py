"""Reads activities: chores written as goals over kinds of things, which may include each other."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.home.files import Source, commas, raise_mistakes, watched
from hearth.shared.home.goals import Goal, Literal, Role, is_role, parse_literal, parse_role

NESTING = 20

T = TypeVar("T")


class Entry(Struct, forbid_unknown_fields=True):
    """An activity as written. A condition is a literal, or the name of another activity."""

    means: str
    also: str = ""  # other ways to ask for it, between commas
    roles: dict[str, str] = {}
    stages: list[list[str]] = []
    end: list[str] = []
    caveat: str = ""


class Activity(Struct, eq=False):
    """An entry with its names and the goal that it stands for."""

    names: list[str]
    entry: Entry
    goal: Goal
    source: Source


class _EntryError(BadInputError):
    def __init__(self, text: str, name: str, quoted: str = "") -> None:
        super().__init__(text)
        self.name = name
        self.quoted = quoted


class _Builder:
    def __init__(self, entries: dict[str, Entry]) -> None:
        self._entries = entries
        self._built: dict[str, Goal] = {}

    def goal(self, name: str, within: tuple[str, ...] = ()) -> Goal:
        if name not in self._built:
            self._built[name] = self._build(name, (*within, name))
        return self._built[name]

    def _build(self, name: str, within: tuple[str, ...]) -> Goal:
        """An activity that a stage names must be done by that stage, and shares its roles."""
        entry = self._entries[name]
        roles: dict[str, Role] = {}
        stages: list[list[Literal]] = []
        caveats = []
        for conditions in (*entry.stages, entry.end):
            stage: list[Literal] = []
            for condition in conditions:
                if "(" in condition:
                    stage.append(_parsed(parse_literal, condition, name))
                    continue
                part = self._part(condition, within)
                *earlier, last = filter(None, part.stages)
                stages += earlier
                stage += last
                roles |= part.roles
                caveats.append(part.caveat)
            stages.append(list(dict.fromkeys(stage)))
        if not 0 < sum(map(len, stages)) <= limits.GOAL_LITERALS:
            raise _EntryError(f"{name}: it needs 1 to {limits.GOAL_LITERALS} literals", name)
        roles |= {role: _parsed(parse_role, text, name) for role, text in entry.roles.items()}
        used = _roles_in_use(name, stages, roles)
        if unused := sorted(entry.roles.keys() - used.keys()):
            raise _EntryError(f"{name}: no literal names the role {unused[0]}", name, unused[0])
        caveat = entry.caveat or " ".join(dict.fromkeys(filter(None, caveats)))
        words = name if entry.means == name else f"{name}: {entry.means}"
        return Goal(stages, used, name, words, caveat)

    def _part(self, part: str, within: tuple[str, ...]) -> Goal:
        if part not in self._entries:
            raise _EntryError(f"{part!r} is neither a literal nor an activity", within[-1], part)
        if part in within:
            raise _EntryError(f"{part!r} is built from itself", within[-1], part)
        if len(within) > NESTING:
            raise _EntryError(f"activities may nest at most {NESTING} deep", within[-1], part)
        return self.goal(part, within)


def _parsed(parse: Callable[[str], T], text: str, name: str) -> T:
    try:
        return parse(text)
    except BadInputError as error:
        raise _EntryError(str(error), name, text) from None


def _roles_in_use(
    activity: str, stages: list[list[Literal]], declared: dict[str, Role]
) -> dict[str, Role]:
    """The roles that the literals name, each after the role that is its place.

    A role that is not declared, such as `RawFood`, is one thing of the kind `raw_food`.
    """
    roles: dict[str, Role] = {}

    def add(name: str, within: tuple[str, ...] = ()) -> None:
        if name in within:
            raise _EntryError(f"the role {name} is its own place", activity, name)
        role = declared.get(name) or Role((re.sub(r"\B([A-Z])", r"_\1", name).lower(),))
        for place in filter(is_role, role.place):
            add(place, (*within, name))
        roles[name] = role

    for stage in stages:
        for literal in stage:
            for name in filter(is_role, literal.subject + literal.object):
                add(name)
    return roles


def build(entry: Entry) -> Goal:
    """The goal of an entry that is not in a file. It may name the activities that are."""
    entries = {name: each.entry for name, each in activities().items()}
    return _Builder(entries | {"the goal": entry}).goal("the goal")


def _read(paths: list[Path]) -> dict[str, Activity]:
    """A later file's activity replaces an earlier one of the same name."""
    sources = [Source(path) for path in paths]
    found = {name: (entry, each) for each in sources for name, entry in each.entries(Entry)}
    builder = _Builder({name: entry for name, (entry, _) in found.items()})
    built = {}
    for name, (entry, source) in found.items():
        try:
            goal = builder.goal(name)
            built[name] = Activity([name, *commas(entry.also)], entry, goal, source)
        except _EntryError as error:
            found[error.name][1].blame(str(error), error.name, error.quoted)
    raise_mistakes(sources)
    return built


activities = watched("activities/*.toml", _read)
