"""Files of activities in, and each world's chores out, as goals over kinds of things.

kb/activities has those of the world `home`. Another world's folder may have its own, under the same
names. The user's serve in every world.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import islice, product
from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.home.bodily_goals import for_the_speaker
from hearth.shared.home.files import BUILT_IN, Source, commas, raise_mistakes, watched
from hearth.shared.home.goals import (
    AVAILABLE,
    Goal,
    Literal,
    Role,
    is_role,
    parse_literal,
    parse_role,
)
from hearth.shared.home.worlds import HOME, world

NESTING = 20
MOST_WAYS = 16

T = TypeVar("T")


class Entry(Struct, forbid_unknown_fields=True):
    """An activity as written. A condition is a literal, or the name of another activity."""

    means: str
    also: str = ""  # other ways to ask for it, between commas
    roles: dict[str, str] = {}
    uses: list[str] = []  # roles that the home must have, and that go back where they were found
    stages: list[list[str]] = []
    end: list[str] = []
    otherwise: list["Entry"] = []  # for a home that lacks something; they share these roles
    cannot: str = ""  # why Hearth doesn't do it, in place of a goal
    caveat: str = ""

    def conditions(self) -> list[str]:
        return [each for stage in (*self.stages, self.end) for each in stage]


class Activity(Struct, eq=False):
    """An entry with its names and the goal that it stands for."""

    names: list[str]
    entry: Entry
    ways: list[Goal]  # the best first; there are none if it can't be done
    cannot: str
    source: Source


class _EntryError(BadInputError):
    def __init__(self, text: str, name: str, quoted: str = "") -> None:
        super().__init__(text)
        self.name = name
        self.quoted = quoted


class _Builder:
    """Turns one world's entries into goals."""

    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self._entries = entries
        self._built: dict[str, list[Goal]] = {}

    def ways(self, name: str, within: tuple[str, ...] = ()) -> list[Goal]:
        if name not in self._built:
            self._built[name] = [*self._ways(name, (*within, name))][:MOST_WAYS]
        return self._built[name]

    def cannot(self, name: str) -> str:
        """Why an activity has no way: its own reason, or that of one of its parts."""
        entry = self._entries[name]
        barred = (x for x in entry.conditions() if x in self._entries and not self.ways(x))
        return "" if self.ways(name) else entry.cannot or self.cannot(next(barred))

    def _ways(self, name: str, within: tuple[str, ...]) -> Iterator[Goal]:
        main = self._entries[name]
        for entry in () if main.cannot else (main, *main.otherwise):
            named = {x: self._part(x, within) for x in entry.conditions() if "(" not in x}
            parts = {x: ways for x, ways in named.items() if ways}
            way = self._without(
                named.keys() - parts, replace(entry, roles=main.roles | entry.roles)
            )
            if way.conditions() or not named:
                for chosen in islice(product(*parts.values()), MOST_WAYS):
                    yield _goal(name, way, dict(zip(parts, chosen, strict=True)))

    def _without(self, parts: set[str], entry: Entry) -> Entry:
        """A user's activity may name one that can't be done. Its caveat then says so."""
        *stages, end = ([x for x in each if x not in parts] for each in (*entry.stages, entry.end))
        caveats = [entry.caveat, *(f"{self.cannot(each)}." for each in sorted(parts))]
        return replace(entry, stages=stages, end=end, caveat=" ".join(filter(None, caveats)))

    def _part(self, part: str, within: tuple[str, ...]) -> list[Goal]:
        if part not in self._entries:
            raise _EntryError(f"{part!r} is neither a literal nor an activity", within[-1], part)
        if part in within:
            raise _EntryError(f"{part!r} is built from itself", within[-1], part)
        if len(within) > NESTING:
            raise _EntryError(f"activities may nest at most {NESTING} deep", within[-1], part)
        return self.ways(part, within)


def _goal(name: str, entry: Entry, parts: Mapping[str, Goal]) -> Goal:
    """An activity that a stage names is done by then, and shares its roles."""
    roles: dict[str, Role] = {}
    stages: list[list[Literal]] = []
    used = [_parsed(parse_literal, f"state({role}, {AVAILABLE})", name) for role in entry.uses]
    for conditions in (*entry.stages, entry.end):
        stage: list[Literal] = []
        for condition in conditions:
            if part := parts.get(condition):
                *earlier, last = filter(None, part.stages)
                stages += (each + used for each in earlier)
                stage += last
                # A part that only names a role leaves it as an earlier part has declared it.
                named = (x for x in part.roles.keys() & roles if part.roles[x] == _undeclared(x))
                roles = roles | part.roles | {x: roles[x] for x in named}
            else:
                stage.append(_parsed(parse_literal, condition, name))
        stages.append(stage + used)
    stages = [list(dict.fromkeys(stage)) for stage in stages]
    if not 0 < sum(map(len, stages)) <= limits.GOAL_LITERALS:
        raise _EntryError(f"{name}: it needs 1 to {limits.GOAL_LITERALS} literals", name)
    roles |= {role: _parsed(parse_role, text, name) for role, text in entry.roles.items()}
    caveats = dict.fromkeys(each.caveat for each in parts.values() if each.caveat)
    words = name if entry.means == name else f"{name}: {entry.means}"
    roles = _roles_in_use(name, stages, roles)
    return Goal(stages, roles, name, words, entry.caveat or " ".join(caveats))


def _parsed(parse: Callable[[str], T], text: str, name: str) -> T:
    try:
        return parse(text)
    except BadInputError as error:
        raise _EntryError(str(error), name, text) from None


def _undeclared(name: str) -> Role:
    """A role that is not declared, such as `RawFood`, is one thing of the kind `raw_food`."""
    return Role((re.sub(r"\B([A-Z])", r"_\1", name).lower(),))


def _roles_in_use(
    activity: str, stages: list[list[Literal]], declared: dict[str, Role]
) -> dict[str, Role]:
    """The roles that the literals name, each after the role that is its place."""
    roles: dict[str, Role] = {}

    def add(name: str, within: tuple[str, ...] = ()) -> None:
        if name in within:
            raise _EntryError(f"the role {name} is its own place", activity, name)
        role = declared.get(name) or _undeclared(name)
        for place in filter(is_role, role.place):
            add(place, (*within, name))
        roles[name] = role

    for stage in stages:
        for literal in stage:
            for name in filter(is_role, literal.subject + literal.object):
                add(name)
    return roles


def ways_of(
    entries: Mapping[str, Entry], known: Mapping[str, Entry]
) -> dict[str, tuple[list[Goal], str]]:
    """For entries that may name the `known` activities: their ways, and why there are none."""
    builder = _Builder({**known, **entries})
    return {name: (builder.ways(name), builder.cannot(name)) for name in entries}


def _read(paths: list[Path]) -> dict[str, dict[str, Activity]]:
    """The activities of each folder of a world. A user's replaces Hearth's of the same name."""
    sources = [Source(path) for path in paths]
    own = _entries([each for each in sources if each.path.is_relative_to(BUILT_IN)])
    users = _entries([each for each in sources if not each.path.is_relative_to(BUILT_IN)])
    found = {HOME: _build(own | users, {})}
    for activity in (each for name, each in found[HOME].items() if name in users):
        activity.ways = [*map(for_the_speaker, activity.ways)]
    for folder in sorted(BUILT_IN.glob("worlds/*/activities")):
        files = [Source(path) for path in sorted(folder.glob("*.toml"))]
        theirs = {
            name: (replace(entry, also=own[name][0].also), source)
            for name, (entry, source) in _entries(files).items()
        }
        lacking = {x: Entry(x, cannot=f"this world has no way to {x}") for x in own.keys() - theirs}
        found[folder.parent.name] = _build(theirs | users, lacking)
        sources += files
    for name, (entry, source) in (own | users).items():
        ways = [way for each in found.values() if name in each for way in each[name].ways]
        unused = entry.roles.keys() - {role for way in ways for role in way.roles}
        for role in sorted(unused) if ways else ():
            source.blame(f"{name}: no literal names the role {role}", name, role)
    raise_mistakes(sources)
    return found


def _entries(sources: list[Source]) -> dict[str, tuple[Entry, Source]]:
    return {name: (entry, each) for each in sources for name, entry in each.entries(Entry)}


def _build(
    found: Mapping[str, tuple[Entry, Source]], lacking: dict[str, Entry]
) -> dict[str, Activity]:
    """`lacking` are those that only another world has, which a user's activity may still name."""
    builder = _Builder(lacking | {name: entry for name, (entry, _) in found.items()})
    built = {}
    for name, (entry, source) in found.items():
        try:
            names = [name, *commas(entry.also)]
            built[name] = Activity(names, entry, builder.ways(name), builder.cannot(name), source)
        except _EntryError as error:
            found[error.name][1].blame(str(error), error.name, error.quoted)
    return built


by_folder = watched("activities/*.toml", _read)


def activities(world_name: str = HOME) -> dict[str, Activity]:
    """Those of the world `home` include every name that any world has."""
    found = by_folder()
    folders = () if world_name in found else world(world_name).folders
    return next(found[each] for each in (world_name, *folders, HOME) if each in found)
