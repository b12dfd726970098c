"""Answers the compiler's questions about one set of beliefs: what is where, near or unsearched."""

from collections.abc import Collection, Iterable
from functools import cache, cached_property

from hearth.shared.home.beliefs import ME, PEOPLE, ROOM, Beliefs, Thing
from hearth.shared.home.case import Case
from hearth.shared.home.floor_plan import Route, routes
from hearth.shared.home.goals import AGENT, SPARE, UNUSED, Literal
from hearth.shared.home.kinds import graph
from hearth.shared.home.lifting import Abstraction
from hearth.shared.home.supports import Support, supports
from hearth.shared.home.worlds import name_of, world

PLACING = ("on", "inside")
RECEPTACLE = "receptacle"
BULKY = "bulky_item"
WASTE, UNFIT_FOR_FOOD = "waste_place", "unfit_for_food"
EMPTY = "empty"


class Inventory:
    def __init__(self, beliefs: Beliefs, case: Case, avoided: Collection[int] = ()) -> None:
        self.beliefs = beliefs
        self.things = beliefs.things
        self.agent = beliefs.agent
        self.world = world(beliefs.world)
        self.graph = graph()
        self.abstraction = Abstraction(beliefs)
        self.notes = case.progress.notes
        self.unsearchable = set(case.strategy.unsearchable)
        self.held = beliefs.held()
        self.room = cache(beliefs.room_of)
        self.of_kind = cache(self._of_kind)
        self.refused = {action.things[-1] for action in case.progress.banned if action.things}
        disliked = case.goal.avoided if case.goals else ()
        disliked += tuple(kind for thing in self.things.values() for kind in thing.allergic)
        # A role is bound to one of these only if no other thing will do as well.
        self.avoided = {*avoided, *(x for kind in disliked for x in self.of_kind(kind))}

    def name(self, x: int) -> str:
        return name_of(x, self.beliefs, self.graph)

    def is_a(self, x: int, kind: int | str) -> bool:
        return x == kind or self._fits(self.things[x], kind)

    def portable(self, x: int) -> bool:
        thing = self.things[x]
        if self.world.portable:
            return self.world.portable in thing.attributes
        return thing.category != RECEPTACLE and x != self.agent

    def suits(self, x: int, literal: Literal) -> bool:
        """Whether a thing has what the literal would need of it, such as a switch."""
        if literal.name in PLACING:
            return self.portable(x)
        wanted = [self.world.suits.get(word, "") for word in literal.words or [literal.name]]
        return any(not kind or self.is_a(x, kind) for each in wanted for kind in each.split("|"))

    def is_in_state(self, x: int, state: str) -> bool:
        thing = self.things[x]
        if state == SPARE:
            return self._is_spare(x)
        if state == UNUSED:
            return self.is_in_state(x, EMPTY) and "dirty" not in thing.states
        if state == EMPTY:
            return not (thing.contains or any(self.beliefs.sources(each, x) for each in PLACING))
        if state in self.world.unless:
            return self.world.unless[state] not in thing.states
        return state in thing.states or ("state", x, state) in self.notes

    def bearers(self, x: int) -> list[int]:
        """All that a thing is on, in or held by, the nearest first."""
        found = []
        while x in self._supports:
            found.append(x := self._supports[x][1])
        return found

    def owner(self, x: int) -> int | None:
        """The person who has a thing."""
        return next((y for y in self.bearers(x) if self.things[y].category == PEOPLE), None)

    def is_speakers_or_nobodys(self, x: int) -> bool:
        owner = self.owner(x)
        return owner is None or self.things[owner].is_called(ME)

    def is_seat(self, x: int) -> bool:
        return any(kind in self.things[x].attributes for kind in self.world.seats)

    def holds_things(self, x: int) -> bool:
        """Whether it is the sort of place where things are kept."""
        thing = self.things[x]
        is_roomy = any(attribute in thing.attributes for attribute in self.world.roomy)
        return is_roomy or thing.category in (ROOM, RECEPTACLE)

    def distance(self, x: int) -> float:
        """The cost of the route to a thing's room. Without a map, every other room is one away."""
        room = self.room(x)
        if room in self._routes:
            return self._routes[room].cost
        return float(room != self.room(self.agent))

    def is_handy(self, x: int) -> bool:
        """Whether a thing takes fewer steps to use now than it would after going elsewhere."""
        near = {*self.beliefs.targets("close", self.agent), *self.held}
        if x in near or (self.world.has_supports and not near.isdisjoint(self.bearers(x))):
            return True
        is_in_sight = self.beliefs.visible is None or x in self.beliefs.visible
        return is_in_sight and len(self._routes) > 1 and not self.distance(x)

    def nearest_first(self, things: Iterable[int], company: Collection[int] = ()) -> list[int]:
        """Things by the trouble of using each. `company` are things that will be used anyway."""
        rooms = {self.room(x) for x in company}
        near = self.beliefs.targets("close", self.agent)
        beside = {y for x in company for y in self.beliefs.targets("close", x)}
        return sorted(
            things,
            key=lambda x: (
                x in self.refused,
                x not in company,
                x not in self.held,
                self._is_shut_away(x),
                self.room(x) is None,
                self.room(x) not in rooms,
                self.distance(x),
                self.world.lists_furniture and not self._stands_open(x),
                x not in beside,
                x not in near,
                x,
            ),
        )

    @cached_property
    def unsearched(self) -> list[int]:
        """The places where something not yet seen could be."""
        if self.beliefs.visible is None:
            return []
        searched = set(self.beliefs.searched)
        return [x for x in sorted(self.things) if x not in searched and self._hides_things(x)]

    def could_hide(self, kinds: Iterable[str]) -> list[int]:
        """The unsearched places that are big enough for one of these kinds."""
        bulky = all(BULKY in self.graph.lineage(kind) for kind in kinds)
        return [x for x in self.unsearched if not (bulky and self.portable(x))]

    def to_search(self, kinds: Iterable[str]) -> list[int]:
        """Where to look next. What is shut, but is not known to hold things, is searched last."""
        places = [x for x in self.could_hide(kinds) if x not in self.unsearchable]
        return [x for x in places if self.holds_things(x)] or places

    def _of_kind(self, kind: int | str) -> list[int]:
        if kind == AGENT:
            return [self.agent]
        if isinstance(kind, int):
            return [kind] * (kind in self.things)
        return sorted(x for thing, xs in self._alike.items() if self._fits(thing, kind) for x in xs)

    def _is_spare(self, x: int) -> bool:
        below, is_food = self.bearers(x), self.is_a(x, "groceries")
        if is_food and ("dirty" in self.things[x].states or self._is_on_the_ground(x)):
            return False
        unfit = UNFIT_FOR_FOOD if is_food else WASTE
        return self.owner(x) is None and not any(self.is_a(y, unfit) for y in below)

    def _is_on_the_ground(self, x: int) -> bool:
        return any(self.is_a(y, "ground") for y in self.bearers(x)[:1])

    @cached_property
    def _supports(self) -> dict[int, Support]:
        return supports(self.beliefs)

    @cached_property
    def _routes(self) -> dict[int, Route]:
        here = self.room(self.agent)
        return {} if here is None or not self.world.travels else routes(here, self.beliefs)

    def _hides_things(self, x: int) -> bool:
        thing = self.things[x]
        if thing.category in (ROOM, RECEPTACLE):
            return True
        if self.beliefs.near_sighted and self.holds_things(x) and not self.portable(x):
            return True
        is_shut = "closed" in thing.states and self.world.suits.get("open") in thing.attributes
        return is_shut and not any(self.is_a(x, kind) for kind in self.world.solid)

    def _is_shut_away(self, x: int) -> bool:
        return any("closed" in self.things[y].states for y in self.beliefs.targets("inside", x))

    def _stands_open(self, x: int) -> bool:
        return x in self.beliefs.searched and "closed" not in self.things[x].states

    def _fits(self, thing: Thing, kind: int | str) -> bool:
        if (
            kind in self.graph.lineage(thing.type)
            or kind in thing.attributes
            or thing.is_called(kind)
        ):
            return True
        return thing.category == RECEPTACLE and (
            kind == RECEPTACLE or kind in self.graph.inherited(thing.type, "affords")
        )

    @cached_property
    def _alike(self) -> dict[Thing, list[int]]:
        """The ids of identical things, so that a kind is tested once for all of them."""
        alike: dict[Thing, list[int]] = {}
        for x, thing in self.things.items():
            if x != self.agent:
                alike.setdefault(thing, []).append(x)
        return alike
