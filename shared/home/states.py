"""Reads kb/states.toml: which states are at rest, which power an appliance, and which to undo."""

from functools import cache

import msgspec
from msgspec import Struct

from hearth.shared.home.files import BUILT_IN
from hearth.shared.home.kinds import graph


class Undo(Struct, frozen=True, forbid_unknown_fields=True):
    """A state that the safe stop does not leave a thing in."""

    state: str
    safe: str
    note: str
    kinds: tuple[str, ...] = ()
    harmless: tuple[str, ...] = ()
    obeys_rules_when_done: bool = False

    def is_harmless(self, kind: str) -> bool:
        return _is_any(kind, self.harmless)


class States(Struct, frozen=True, forbid_unknown_fields=True):
    resting: tuple[str, ...]
    power: dict[str, str]
    undo: tuple[Undo, ...]

    def undo_of(self, kind: str, state: str) -> Undo | None:
        fitting = (each for each in self.undo if each.state == state)
        return next((x for x in fitting if not x.kinds or _is_any(kind, x.kinds)), None)

    def opposite(self, state: str) -> str:
        """Empty for a state that has none."""
        pairs = [*self.power.items(), *((each.state, each.safe) for each in self.undo)]
        return next((b if a == state else a for a, b in pairs if state in (a, b)), "")


def _is_any(kind: str, kinds: tuple[str, ...]) -> bool:
    return any(each in kinds for each in graph().lineage(kind))


@cache
def states() -> States:
    return msgspec.toml.decode((BUILT_IN / "states.toml").read_bytes(), type=States)
