"""A stage's literals as demands on particular things."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from hearth.services.compiler.casting import Cast
from hearth.services.compiler.home import PLACING, Home
from hearth.shared.model.goals import Goal, Literal, Term, is_role
from hearth.shared.model.truth import relations, resolve, witnesses

CHOICES = (1, 3, 3, 8)  # things kept for each term, as pruning is loosened


@dataclass(eq=False)
class Demand:
    literal: Literal
    subjects: list[int]  # every thing that could meet it
    objects: list[int]
    movers: list[int] = field(default_factory=list)  # the subjects picked
    places: list[int] = field(default_factory=list)  # the objects picked
    met: bool = False
    lacks: Term = ()  # a term for which too few things are known

    @property
    def picks(self) -> list[int]:
        return self.movers + self.places

    @property
    def keys(self) -> tuple[str, ...]:
        return self.literal.words or (self.literal.name,)


class Picker:
    """Picks things for one stage after another, preferring those that are in play already."""

    def __init__(self, goal: Goal, cast: Cast, home: Home) -> None:
        self._goal, self._cast, self._home = goal, cast, home
        self._in_play: list[int] = [x for xs in cast.values() if len(xs) == 1 for x in xs]
        self._placed: set[int] = set()
        self._before: list[Demand] | None = None  # the last stage's
        self._touched: set[int] = set()

    def demands(self, literals: list[Literal]) -> list[Demand]:
        demands = [self.unpicked(literal) for literal in literals]
        true = {demand: self._witnesses(demand) for demand in demands}
        self._placed = {
            x
            for demand in demands
            if demand.literal.name in PLACING and not demand.literal.negated
            for x in (demand.subjects if len(demand.subjects) == 1 else true[demand])[
                : demand.literal.count
            ]
        }
        picked = [part for demand in demands for part in self._pick(demand, true[demand])]
        for demand in picked if self._before is not None else ():
            demand.met = self._will_hold(demand, self._before or [])
        self._before = picked
        self._touched.update(x for demand in picked if not demand.met for x in demand.picks)
        return picked

    def _will_hold(self, demand: Demand, before: list[Demand]) -> bool:
        """Whether a later stage begins with a thing in its place: put there, or never moved."""
        if demand.literal.name not in PLACING or demand.literal.negated or self._home.width:
            return False
        same = (each for each in before if each.picks == demand.picks)
        return any(each.literal == demand.literal for each in same) or (
            demand.met
            and not any(map(self._home.portable, self._touched.intersection(demand.picks)))
        )

    def unpicked(self, literal: Literal) -> Demand:
        home = self._home
        subjects, objects = (
            resolve(t, home.beliefs, self._cast) for t in (literal.subject, literal.object)
        )
        if literal.name == "did" and not literal.subject:
            subjects = self._anything_for(literal)
        demand = Demand(literal, subjects, objects)
        for term, found, count in (
            (literal.object, objects, 1),
            (literal.subject, subjects, literal.count),
        ):
            if term and (self._unsure(term, literal) if literal.negated else len(found) < count):
                demand.lacks = term
        return demand

    def _anything_for(self, literal: Literal) -> list[int]:
        home = self._home
        verbs = [verb for verb in literal.words if verb in home.world.verbs]
        if not all(map(home.world.arity, verbs)) or not verbs:
            return [home.agent]
        return [x for x in sorted(home.things) if x != home.agent]

    def _unsure(self, term: Term, literal: Literal) -> bool:
        """Whether something not yet seen might break a negative literal."""
        home = self._home
        if not home.hideouts or literal.name == "did" or literal.name.startswith("holds"):
            return False
        return not all(
            (choice in home.things or choice not in home.beliefs.unseen)
            if isinstance(choice, int)
            else choice == "agent"
            or (
                is_role(choice)
                and self._goal.roles[choice].quantity == "one"
                and self._cast[choice]
            )
            for choice in term
        )

    def _witnesses(self, demand: Demand) -> list[int]:
        if demand.literal.name == "did":
            return []
        home = self._home
        return witnesses(
            demand.literal, demand.subjects, set(demand.objects), home.beliefs, home.notes
        )

    def _pick(self, demand: Demand, true: list[int]) -> Iterator[Demand]:
        literal, home = demand.literal, self._home
        if literal.negated:
            yield from self._pick_against(demand, true)
            return
        kept = CHOICES[home.width]
        rest = [x for x in demand.subjects if x not in true]
        ranked = home.nearest_first(true, self._in_play) + self._rank(rest, literal)
        places = self._linked(demand, ranked[: len(true)][:1])[:1]
        others = [y for y in demand.objects if y not in places and y not in ranked[:1]]
        places += self._rank_places(others, literal, ranked[:1]) or demand.objects
        demand.places = list(dict.fromkeys(places))[: kept + self._doubts(places)]
        if literal.count == 1 or (home.width and not demand.lacks):
            demand.movers = ranked[: literal.count + kept - 1 + self._doubts(ranked)]
            demand.met = len(true) >= literal.count
            yield self._noted(demand)
            return
        one = replace(literal, count=1)
        for x in ranked[: literal.count] if demand.objects else ():
            places = self._linked(demand, [x]) if x in true else demand.places
            yield self._noted(Demand(one, [x], demand.objects, [x], places, met=x in true))
        if demand.lacks:
            yield Demand(literal, [], demand.objects, [], demand.places, lacks=demand.lacks)

    def _pick_against(self, demand: Demand, true: list[int]) -> Iterator[Demand]:
        """Many things that must leave a place are a demand each, so that legs can share them."""
        literal = demand.literal
        surplus = true[literal.count - 1 :]
        if literal.name in PLACING and len(true) > 2 and surplus:
            one = replace(literal, count=1)
            for x in surplus:
                yield Demand(one, [x], demand.objects, [x], self._linked(demand, [x]))
            demand.met = True  # once those are
        else:
            demand.met = not surplus
            demand.movers = demand.subjects if len(demand.subjects) <= CHOICES[-1] else true
            demand.places = self._linked(demand, true) or demand.objects[: len(demand.objects) == 1]
        yield demand

    def _doubts(self, ranked: list[int]) -> bool:
        return not self._home.doubted.isdisjoint(ranked[:1])

    def _noted(self, demand: Demand) -> Demand:
        self._in_play += demand.movers[:1] + demand.places[:1]
        if demand.literal.name in PLACING:
            self._placed.update(demand.movers[:1])
        return demand

    def _linked(self, demand: Demand, subjects: list[int]) -> list[int]:
        targets = self._home.beliefs.targets
        links = relations(demand.literal.name)
        linked = (y for x in subjects for r in links for y in targets(r, x) if y in demand.objects)
        return list(dict.fromkeys(linked))

    def _rank(self, things: list[int], literal: Literal) -> list[int]:
        if len(things) < 2:
            return things
        placed = self._placed if literal.name in PLACING else ()
        ranked = self._home.nearest_first(things, self._in_play)
        return sorted(ranked, key=lambda x: (not self._home.suits(x, literal), x in placed))

    def _rank_places(self, things: list[int], literal: Literal, movers: list[int]) -> list[int]:
        home = self._home
        if literal.name.startswith("holds"):
            taken = self._placed
            ranked = sorted(self._rank(things, literal), key=lambda x: x in taken)
            self._placed.update(ranked[:1])
            return ranked
        ranked = home.nearest_first(things, [*self._in_play, *movers])
        if movers == [home.agent] and literal.name == "on":
            ranked.sort(key=lambda y: bool(home.beliefs.sources("on", y)))
        return ranked
