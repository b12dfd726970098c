"""Reads kb/times and the user's times/*.toml: how long appliances run, and named hours."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from hearth.shared.home.files import Source, raise_mistakes, watched
from hearth.shared.home.kinds import graph

OTHER = "other"  # the entry for any step or appliance that has none of its own
Seconds = Annotated[float, Meta(ge=0, le=86_400)]
Hour = Annotated[str, Meta(pattern=r"^([01]\d|2[0-3]):[0-5]\d$")]


class Cycle(Struct, forbid_unknown_fields=True):
    """One run of an appliance."""

    seconds: Seconds
    loaded: bool = False  # it has no run while it is empty
    gentle: bool = False  # it may be disturbed at any time, unless the goal needs its effect


class Times(Struct):
    steps: dict[str, float] = {}  # seconds, in place of an action's own duration
    appliances: dict[str, Cycle] = {}
    people: dict[str, float] = {}  # seconds
    lasting: dict[str, float] = {}  # seconds until a state, such as `hot`, wears off
    hours: dict[str, str] = {}  # such as "morning"

    def cycle(self, kind: str) -> Cycle | None:
        known = (each for each in graph().lineage(kind) if each in self.appliances)
        return self.appliances.get(next(known, ""))


def _read(paths: list[Path]) -> Times:
    found, sources = Times(), [Source(path) for path in paths]
    for source in sources:
        found.steps.update(source.entries(Seconds, "steps"))
        found.people.update(source.entries(Seconds, "people"))
        found.lasting.update(source.entries(Seconds, "lasting"))
        found.hours.update(source.entries(Hour, "hours"))
        found.appliances.update(source.entries(Cycle, "appliances"))
        for section in source.table.keys() - Times.__struct_fields__:
            source.blame(f"{section} is not one of {', '.join(Times.__struct_fields__)}", section)
    raise_mistakes(sources)
    return found


times = watched("times/*.toml", _read)
