"""The facts of a program: the state, the things in scope and the goal."""

from collections.abc import Collection, Iterator, Sequence

from hearth.services.compiler.demands import Demand
from hearth.services.compiler.home import Home
from hearth.services.compiler.scope import Scope
from hearth.shared.knowledge.phrases import literal_in_words
from hearth.shared.model.beliefs import HANDS, Fact
from hearth.shared.model.goals import AGENT
from hearth.shared.model.terms import Nested

Statement = tuple[Nested, ...]


def state(things: Collection[int], demands: list[Demand], home: Home) -> Iterator[Fact]:
    """What actions may change, among these things and the agent."""
    beliefs, agent = home.beliefs, home.agent
    named = {(d.literal.name, x) for d in demands for x in d.picks}
    searched = set(beliefs.searched)
    for x in (agent, *sorted(things)):
        it = home.symbol(x)
        yield from (("state", it, each) for each in home.things[x].states)
        if x in searched:
            yield "searched", x
        if (room := home.room(x)) not in (None, x) and x not in home.held:
            assert room is not None
            yield "room", it, room
        for relation in ("on", "inside", "facing", "close", *HANDS):
            for y in _linked(relation, x, things, named, home):
                if y == agent or (y in things and not beliefs.is_room(y)):
                    # Some scenes call the agent close to things in other rooms.
                    far = relation == "close" and home.room(y) not in (None, home.room(x))
                    if not far or (relation, y) in named:
                        yield relation, it, home.symbol(y)
                elif x == agent and relation == "on":
                    yield relation, it, y
    yield from (note for note in sorted(home.notes, key=str) if note[1] in things)


def _linked(
    relation: str, x: int, things: Collection[int], named: set[tuple[str, int]], home: Home
) -> Sequence[int]:
    """Of the thousands of things that are close to others, only a few bear on any action."""
    targets = home.beliefs.targets(relation, x)
    if relation != "close" or x == home.agent or (relation, x) in named or home.is_seat(x):
        return targets
    return [
        y
        for y in filter(things.__contains__, targets)
        if x in home.beliefs.targets("inside", y) or home.is_seat(y)
    ]


def about(scope: Scope, rooms: Collection[int], home: Home) -> Iterator[Statement]:
    """What no action changes."""
    beliefs = home.beliefs
    fixed = {x for x in scope.things if not home.portable(x)}
    for x in sorted(scope.things):
        thing = home.things[x]
        yield "thing", x
        yield "type", x, thing.type
        yield "category", x, thing.category
        yield from (("can", x, attribute) for attribute in thing.attributes)
        if (room := home.room(x)) is None:
            yield "nowhere", x
        elif x in fixed:
            yield "stands", x, room
        if x in fixed:
            yield from (("beside", x, y) for y in beliefs.targets("close", x) if y in fixed)
    yield from (("room", room) for room in sorted(rooms))
    if doors := scope.things.intersection(home.doors):
        yield from (("doorway", door) for door in sorted(doors))
        for door, sides in beliefs.links.get("between", {}).items():
            yield from (("between", door, side) for side in sides if len(sides) > 1)
    yield from (("shelf", x) for x in scope.shelves)
    yield from (("clutter", x) for x in sorted(scope.clutter))
    yield from (("bystander", x) for x in sorted(scope.bystanders))
    if home.world.only:
        yield from (
            ("unavailable", verb) for verb in home.world.verbs if verb not in home.world.only
        )
    if scope.assumptions:
        yield "sought", -1
        yield from (("place", each.place) for each in scope.assumptions)
        yield from (("guessed", place) for place in scope.guesses.values())


def goal(scope: Scope, home: Home) -> Iterator[Statement]:
    previous = 0
    for number, demand in numbered(scope).items():
        literal = demand.literal
        yield "literal", number
        if literal.negated:
            yield "negated", number
        if literal.count > 1:
            yield "count", number, literal.count
        for x, fact in _options(demand, scope.things, home):
            yield "option", number, fact
            if literal.count > 1:
                yield "counts", number, x, fact
            if literal.name == "did":
                yield from _deed(str(fact[1]), x, home)
        if literal.name == "did":
            yield "ordered", number, previous
            previous = number
    for demand in scope.stage:
        if demand.literal.name == "state":
            word: Nested = demand.literal.words[0]
            wish = ("no", word) if demand.literal.negated else word
            yield from (("wish", x, wish) for x in demand.subjects if x in scope.things)


def numbered(scope: Scope) -> dict[int, Demand]:
    return dict(enumerate([*scope.demands, *scope.kept], 1))


def words(demand: Demand, home: Home) -> str:
    things = demand.movers or demand.subjects, demand.places or demand.objects
    subjects, objects = ([home.name(x) for x in xs] for xs in things)
    return literal_in_words(demand.literal, subjects, objects, home.world.verbs)


def _options(demand: Demand, things: set[int], home: Home) -> Iterator[tuple[int | str, Statement]]:
    def in_scope(able: list[int], picked: list[int]) -> list[int | str]:
        return [home.symbol(x) for x in able if x in things or x in picked or x == home.agent]

    literal = demand.literal
    for x in in_scope(demand.subjects, demand.movers):
        if literal.name == "state":
            yield x, ("state", x, literal.words[0])
        elif literal.name == "did":
            yield from ((x, ("did", verb, x)) for verb in literal.words)
        else:
            for y in in_scope(demand.objects, demand.places):
                # Closeness runs both ways, and the rules follow the agent's side of it.
                flip = literal.name == "close" and y == AGENT
                yield x, (literal.name, y, x) if flip else (literal.name, x, y)


def _deed(verb: str, x: int | str, home: Home) -> Iterator[Statement]:
    """The action that a `did` asks for. Where it takes two things, the rules find the second."""
    if verb in home.world.verbs and (home.world.arity(verb) == 0) == (x == AGENT):
        yield "asked", verb, x
        if home.world.arity(verb) < 2:
            yield "action", ("do", verb) if x == AGENT else ("do", verb, x)
