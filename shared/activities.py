"""Activities: chores as goals over kinds of things, built from one another."""

import re
from pathlib import Path

import msgspec
from msgspec import Struct

from hearth.shared.errors import BadInputError
from hearth.shared.goals import Goal, Literal, Role, is_role, parse_literal, parse_role
from hearth.shared.kb import watched


class Entry(Struct, forbid_unknown_fields=True):
    """An activity as written. A condition is a literal, or the name of another activity."""

    means: str
    also: list[str] = []
    roles: dict[str, str] = {}
    stages: list[list[str]] = []
    end: list[str] = []
    caveat: str = ""


class Activity(Struct):
    names: list[str]
    goal: Goal


def build(name: str, entries: dict[str, Entry], within: tuple[str, ...] = ()) -> Goal:
    """An activity's goal. One that a stage names is done by then, and shares its roles."""
    if name in within:
        raise BadInputError(f"{name!r} is built from itself")
    if name not in entries:
        raise BadInputError(f"{name!r} is neither a literal nor an activity")
    entry = entries[name]
    roles: dict[str, Role] = {}
    stages: list[list[Literal]] = []
    caveats = [entry.caveat]
    for conditions in (*entry.stages, entry.end):
        stage: list[Literal] = []
        for condition in conditions:
            if "(" in condition:
                stage.append(parse_literal(condition))
                continue
            part = build(condition, entries, (*within, name))
            *earlier, last = filter(None, part.stages)
            stages += earlier
            stage += last
            roles |= part.roles
            caveats.append(part.caveat)
        stages.append(list(dict.fromkeys(stage)))
    roles |= {role: parse_role(text) for role, text in entry.roles.items()}
    caveat = entry.caveat or " ".join(dict.fromkeys(filter(None, caveats)))
    return Goal(stages, _cast_list(stages, roles), name, f"{name}: {entry.means}", caveat)


def _cast_list(stages: list[list[Literal]], declared: dict[str, Role]) -> dict[str, Role]:
    """The roles in use, each after its place's. An undeclared `RawFood` is one `raw_food`."""
    roles: dict[str, Role] = {}

    def add(name: str) -> None:
        role = declared.get(name) or Role((re.sub(r"\B([A-Z])", r"_\1", name).lower(),))
        for place in filter(is_role, role.place):
            add(place)
        roles[name] = role

    for stage in stages:
        for literal in stage:
            for name in filter(is_role, literal.subject + literal.object):
                add(name)
    return roles


def _read(paths: list[Path]) -> dict[str, Activity]:
    entries: dict[str, Entry] = {}
    for path in paths:
        entries |= msgspec.toml.decode(path.read_bytes(), type=dict[str, Entry])
    return {name: Activity([name, *e.also], build(name, entries)) for name, e in entries.items()}


activities = watched("activities/*.toml", _read)
