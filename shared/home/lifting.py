"""Converts things and actions to and from a form without ids, which is valid in any home.

Memory and the scorer store that form, so that what is learned in one home carries over to another.
"""

from functools import cached_property

from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.experience import AbstractAction, AbstractThing
from hearth.shared.planning.model.plans import Action

SHARING = 0.7  # each of n places of a kind holds n ** -SHARING of what a single one would


class Abstraction:
    def __init__(self, beliefs: Beliefs) -> None:
        self._beliefs = beliefs

    def of_class(self, kind: str) -> list[int]:
        return self._by_class.get(kind, [])

    def share(self, x: int) -> float:
        """How much this place holds, relative to a place that is the only one of its class."""
        return float(len(self.of_class(self._beliefs.things[x].type)) ** -SHARING)

    def thing(self, x: int) -> AbstractThing:
        kind, room = self._beliefs.things[x].type, self._room(x)
        return AbstractThing(kind, room, self._in_room(kind, room).index(x))

    def action(self, action: Action) -> AbstractAction:
        return AbstractAction(action.verb, tuple(map(self.thing, action.things)))

    def ground_thing(self, thing: AbstractThing) -> int | None:
        alike = self._in_room(thing.kind, thing.room)
        return alike[thing.ordinal % len(alike)] if alike else None

    def ground_action(self, action: AbstractAction) -> Action | None:
        things = tuple(x for x in map(self.ground_thing, action.things) if x is not None)
        return Action(action.verb, things) if len(things) == len(action.things) else None

    def _in_room(self, kind: str, room: str) -> list[int]:
        return [x for x in self.of_class(kind) if self._room(x) == room]

    def _room(self, x: int) -> str:
        room = self._beliefs.room_of(x)
        return "" if room is None else self._beliefs.things[room].type

    @cached_property
    def _by_class(self) -> dict[str, list[int]]:
        by_class: dict[str, list[int]] = {}
        for x in sorted(self._beliefs.things):
            by_class.setdefault(self._beliefs.things[x].type, []).append(x)
        return by_class
