"""Things and actions without ids, so that what was learned in one home carries over to another."""

from functools import cached_property

from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.experience import Move, Spot
from hearth.shared.planning.model.plans import Action

SHARED = 0.7  # n places of a kind hold more than one would, though not n times more


class Atlas:
    def __init__(self, beliefs: Beliefs) -> None:
        self._beliefs = beliefs

    def alike(self, kind: str) -> list[int]:
        return self._by_type.get(kind, [])

    def share(self, x: int) -> float:
        """Of what places of its kind hold, the part that this one does."""
        return float(len(self.alike(self._beliefs.things[x].type)) ** -SHARED)

    def spot(self, x: int) -> Spot:
        kind, room = self._beliefs.things[x].type, self._room(x)
        return Spot(kind, room, self._fellows(kind, room).index(x))

    def move(self, action: Action) -> Move:
        return Move(action.verb, tuple(map(self.spot, action.things)))

    def find(self, spot: Spot) -> int | None:
        fellows = self._fellows(spot.kind, spot.room)
        return fellows[spot.ordinal % len(fellows)] if fellows else None

    def action(self, move: Move) -> Action | None:
        things = tuple(x for x in map(self.find, move.spots) if x is not None)
        return Action(move.verb, things) if len(things) == len(move.spots) else None

    def _fellows(self, kind: str, room: str) -> list[int]:
        return [x for x in self.alike(kind) if self._room(x) == room]

    def _room(self, x: int) -> str:
        room = self._beliefs.room_of(x)
        return "" if room is None else self._beliefs.things[room].type

    @cached_property
    def _by_type(self) -> dict[str, list[int]]:
        by_type: dict[str, list[int]] = {}
        for x in sorted(self._beliefs.things):
            by_type.setdefault(self._beliefs.things[x].type, []).append(x)
        return by_type
