"""Which things a leg's program knows of: the partial grounding pass and the rooms pass."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from hearth.services.compiler.demands import CHOICES, Demand
from hearth.services.compiler.home import PLACING, Home
from hearth.shared.model.plans import Assumption


@dataclass
class Scope:
    """A leg, and the things that it may use."""

    demands: list[Demand]
    stage: list[Demand]  # all of its stage's
    kept: list[Demand] = field(default_factory=list)  # met before, and to be met after
    things: set[int] = field(default_factory=set)
    shelves: list[int] = field(default_factory=list)
    clutter: set[int] = field(default_factory=set)
    bystanders: set[int] = field(default_factory=set)  # portable, but not to be picked up
    uses: set[int] = field(default_factory=set)  # what it is sure to open, fill or switch
    tidies: bool = False  # something may have been left on or open
    assumptions: list[Assumption] = field(default_factory=list)
    guesses: dict[int, int] = field(default_factory=dict)  # where other unseen things may be


class Grounder:
    """Partial grounding: binds each leg to the few things that it needs, in the legs' order."""

    def __init__(self, home: Home, house_kinds: list[set[str]], whole: bool = False) -> None:
        self._home = home
        self._house_kinds = house_kinds
        self._kept = len(home.things) if whole else CHOICES[home.width]
        self._roomy = whole or home.width > 0
        self._in_hand = set(home.held)
        self._put: dict[int, set[int]] = {}
        self._used: list[int] = []
        self.untidy = {x for name, x, *_ in home.notes if name != "state" and x in home.things}

    def ground(self, scope: Scope) -> None:
        home = self._home
        things = scope.things
        things.update(x for demand in scope.demands for x in demand.picks)
        fetched = things.difference(self._put, self._in_hand)
        scope.uses = things | {y for x in fetched for y in home.beliefs.targets("inside", x)}
        visited = {*(each.place for each in scope.assumptions), *scope.guesses.values()}
        visited = visited.union(x for x in self.untidy if isinstance(x, int)) - things
        things |= visited
        scope.tidies, self.untidy = bool(self.untidy), set()
        in_hand = self._in_hand.copy()
        self._add_tools(scope)
        handled = things - visited
        self._add_holders(things)
        self._add_clutter(scope)
        if not self._roomy:
            scope.bystanders = set(
                filter(home.portable, things - handled - scope.clutter - in_hand)
            )
        things |= in_hand
        if in_hand or scope.clutter or self._roomy:
            self._add_shelves(scope)
        self._add_landings(scope)
        self._add_house_rule_things(things)
        self._add_holders(things)
        things.update(self._closed_doors())
        things.discard(home.agent)
        self._remember(scope)

    def keep(self, scope: Scope, done: list[Demand]) -> None:
        """What is met already, and could be undone with the things in scope, must hold again."""
        scope.kept = [demand for demand in done if self._at_risk(demand, scope.things)]
        if self._roomy:
            scope.things.update(x for d in scope.kept for x in d.picks if x != self._home.agent)

    def _add_tools(self, scope: Scope) -> None:
        home = self._home
        for demand in scope.demands:
            if demand.literal.negated and demand.literal.words != ("dirty",):
                continue
            for kinds in self._requirements(demand):
                able = [x for x in home.tools(kinds) if x not in demand.places]
                if demand.literal.name == "did":
                    able = [x for x in able if x not in demand.movers or not home.portable(x)]
                if scope.things.intersection(able) and not self._roomy:
                    continue
                company = [*(scope.things - {home.agent}), *self._used]
                tools = home.nearest_first(able, company)[: self._kept]
                scope.things.update(tools)
                scope.uses.update(tools)
                if demand.literal.name == "holds_lh":
                    scope.clutter.update(tools)
                else:
                    self._in_hand.update(filter(home.portable, tools))

    def _requirements(self, demand: Demand) -> list[str]:
        world, home = self._home.world, self._home
        keys = list(demand.keys)
        for key in demand.keys:
            for kind, implied in world.implies.get(key, {}).items():
                served = (y for x in demand.movers for y in (x, *home.beliefs.sources("on", x)))
                keys += [implied] * any(home.is_a(x, kind) for x in served)
        return list(dict.fromkeys(kinds for key in keys for kinds in world.requires.get(key, [])))

    def _add_clutter(self, scope: Scope) -> None:
        """What must be got out of the way: off a seat, or from where the goal doesn't want it."""
        home = self._home
        resting = any(
            set(d.keys) & set(home.world.resting)
            or (d.keys == ("on",) and d.movers == [home.agent])
            for d in scope.demands
        )
        seats = filter(home.is_seat, scope.things if resting else ())
        scope.clutter.update(y for seat in seats for y in home.beliefs.sources("on", seat))
        for demand in scope.demands:
            if demand.literal.negated and demand.literal.name in PLACING:
                scope.clutter.update(demand.movers)
        scope.things |= scope.clutter
        scope.clutter = set(filter(home.portable, scope.clutter - _to_hold(scope)))

    def _add_shelves(self, scope: Scope) -> None:
        home = self._home
        barred = {y for d in scope.stage if d.literal.negated for y in d.objects}
        shelves = home.tools("|".join(home.world.shelves))
        company = sorted(scope.things - self._in_hand - {home.agent})
        able = [x for x in shelves if x not in barred | scope.clutter and not home.is_seat(x)]
        scope.shelves = home.nearest_first(able, company or self._used[-1:])[: 1 + self._roomy]
        # Best of all, a thing goes back where it came from.
        origins = (y for x in self._in_hand & scope.things for y in home.beliefs.targets("on", x))
        scope.shelves += sorted(set(origins).intersection(able).difference(scope.shelves))
        scope.things.update(scope.shelves)

    def _add_landings(self, scope: Scope) -> None:
        """What is brought to a room is put down there."""
        home = self._home
        for demand in scope.demands:
            brought = set(filter(home.portable, demand.movers)) - _to_hold(scope)
            rooms = set(filter(home.beliefs.is_room, demand.places))
            if demand.literal.name == "inside" and brought and rooms and not demand.literal.negated:
                shelves = (x for kind in home.world.shelves for x in home.of_kind(kind))
                able = [x for x in shelves if home.room(x) in rooms and not home.portable(x)]
                scope.shelves += able[:1]
                scope.things.update(able[:1])
                scope.clutter.update(brought if able else ())

    def _add_house_rule_things(self, things: set[int]) -> None:
        """A rule about one thing in play may turn on any other that it speaks of."""
        home = self._home
        for kinds in self._house_kinds:
            in_play = {kind for kind in kinds if any(home.is_a(x, kind) for x in things)}
            if in_play and (others := kinds if len(in_play) > 1 else kinds - in_play):
                things.update(x for kind in others for x in home.of_kind(kind))

    def _add_holders(self, things: set[int]) -> None:
        """Containers, and the surfaces from which two things, or one from here, can be reached."""
        home = self._home
        beliefs = home.beliefs
        waiting = list(things)
        surfaces = set(beliefs.targets("close", home.agent))
        for x in waiting:
            under = [y for y in beliefs.targets("on", x) if not home.is_a(y, "ground")]
            reached = [y for y in under if y in surfaces or home.room(x) is None]
            surfaces.update(under)
            for y in (*beliefs.targets("inside", x), *reached, *self._put.get(x, ())):
                if y not in things and not beliefs.is_room(y):
                    things.add(y)
                    waiting.append(y)

    def _at_risk(self, demand: Demand, things: set[int]) -> bool:
        if demand.literal.negated:
            return not things.isdisjoint(demand.subjects)
        unloadable = filter(self._home.portable, demand.places)
        return not things.isdisjoint([*demand.movers, *unloadable])

    def _closed_doors(self) -> list[int]:
        home = self._home
        return [x for x in home.doors if "closed" in home.things[x].states or x in self._used]

    def _remember(self, scope: Scope) -> None:
        for demand in scope.demands:
            literal = demand.literal
            self._used += demand.picks
            roomwards = any(map(self._home.beliefs.is_room, demand.places))
            if literal.name in PLACING and not literal.negated and not roomwards:
                self._in_hand.difference_update(demand.movers[: len(demand.movers) == 1])
                for x in demand.movers:
                    self._put.setdefault(x, set()).update(demand.places)
            elif literal.name != "state" or set(literal.words) & self._home.world.requires.keys():
                self._in_hand.update(filter(self._home.portable, demand.picks))
        for x in scope.clutter if scope.shelves else ():
            self._in_hand.discard(x)
            self._put.setdefault(x, set()).update(scope.shelves)
        self._used = [x for x in self._used if x != self._home.agent]


def _to_hold(scope: Scope) -> set[int]:
    holding = (d for d in scope.stage if d.literal.name.startswith("holds"))
    return {x for demand in holding if not demand.literal.negated for x in demand.objects}


def in_rooms(needed: Iterable[int], home: Home) -> set[int]:
    """The rooms pass: all that is in the agent's room, or in a room with something needed."""
    rooms = {home.room(x) for x in (*needed, home.agent)}
    return {x for x in home.things if home.room(x) in rooms and x != home.agent}
