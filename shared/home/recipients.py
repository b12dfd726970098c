"""A goal in, and out come the facts that say whom and what it is for. See kb/rules."""

from collections.abc import Iterator
from itertools import product

from hearth.shared.home import household
from hearth.shared.home.beliefs import ME, PEOPLE, Beliefs, Fact, Thing
from hearth.shared.home.goals import ANYONE, SPEAKER, Goal, Term, is_role
from hearth.shared.home.kinds import graph
from hearth.shared.home.worlds import world

BEINGS = {"person", "pet"}
PLACINGS = ("on", "inside", "close")
NAMED, SELF = "named ", "speaker named "  # before a name, in a rule about giving

Who = int | str  # a person's id, a kind of being, or SPEAKER


def kinds_of(thing: Thing) -> tuple[str, ...]:
    return (*household.kinds_of(thing), *["person"] * (thing.category == PEOPLE))


def beings(beliefs: Beliefs) -> list[int]:
    """The people and the pets."""
    things, classes = beliefs.things, {thing.type for thing in beliefs.things.values()}
    lineage = graph().lineage
    living = {name for name in classes if not BEINGS.isdisjoint(lineage(name))}
    return [x for x, thing in things.items() if thing.type in living or thing.category == PEOPLE]


def identified(who: Who, beliefs: Beliefs) -> Who:
    """The id of the person whom a stored rule names.

    What someone said of themselves binds whoever speaks, in a home where nobody has their name.
    """
    if isinstance(who, int) or not who.startswith((NAMED, SELF)):
        return who
    name = who.partition(NAMED)[2]
    called = (x for x, thing in beliefs.things.items() if thing.name.lower() == name)
    return next(called, SPEAKER if who.startswith(SELF) else who)


def recipient_facts(goal: Goal, beliefs: Beliefs) -> Iterator[Fact]:
    """Whom a task is done for, and what it fetches for the speaker."""
    lineage, things = graph().lineage, beliefs.things

    def meant(term: Term) -> Iterator[Who]:
        return (x for each in term for x in (goal.roles[each].kinds if is_role(each) else [each]))

    def kinds(term: Term) -> set[str]:
        return {things[x].type if x in things else str(x) for x in meant(term)}

    terms = (*goal.roles, *(x for each in goal.literals() for x in each.subject + each.object))
    yield from _purposes(goal)
    if world(beliefs.world).has_supports:
        yield from (("meant-for", who) for who in _people(goal, set(meant(terms)), beliefs))
        yield from _children_led(goal, beliefs)
        return
    recipients = {*goal.recipients, *(kind for kind in kinds(terms) if BEINGS & {*lineage(kind)})}
    if ANYONE in recipients:
        recipients.add(SPEAKER)
    yield from (("meant-for", kind) for each in sorted(recipients) for kind in lineage(each))
    names = {ME if each == SPEAKER else each for each in recipients}
    for x, thing in things.items():
        if thing.category == PEOPLE and (thing.type in names or any(map(thing.is_called, names))):
            yield "meant-for", x
    for literal in goal.literals() if SPEAKER in recipients else ():
        if literal.name.startswith("holds") and not literal.negated:
            wanted = kinds(literal.object)
            fetched = (x for x, thing in things.items() if wanted & {*lineage(thing.type)})
            yield from (("fetched-for", SPEAKER, x) for x in fetched)


def _purposes(goal: Goal) -> Iterator[Fact]:
    """Unlike `asked`, these hold from a task's first stage to its last."""
    for each in (x for x in goal.literals() if not x.negated):
        if not {"hot", "cooked"}.isdisjoint(each.words):
            yield ("cookery",)
        pairs = product(each.subject, each.object) if each.name in PLACINGS else ()
        yield from (("bound-for", *x) for x in pairs if all(isinstance(y, int) for y in x))


def _children_led(goal: Goal, beliefs: Beliefs) -> Iterator[Fact]:
    """A room that a child will be taken to is treated from the start as one that it is in."""
    things, rooms = beliefs.things, beliefs.rooms()

    def is_meant(x: int, term: Term) -> bool:
        return any(y in (x, things[x].type) or things[x].is_called(str(y)) for y in term)

    children = [x for x in beings(beliefs) if "child" in kinds_of(things[x])]
    for each, child in product(goal.literals(), children):
        if each.name in PLACINGS and not each.negated and is_meant(child, each.subject):
            there = {rooms[x] for x in things if is_meant(x, each.object)}
            yield from (("led-to", child, room) for room in there if room)
            yield from (("found-with", x, "child") for x in things if rooms[x] in there)


def _people(goal: Goal, named: set[Who], beliefs: Beliefs) -> Iterator[Who]:
    """Where people are real, a task is for those whom it names.

    One that names nobody is for the speaker, and an activity such as a meal is then for everyone.
    """
    living = {x: beliefs.things[x] for x in beings(beliefs)}
    names = named | {ME if who == SPEAKER else who for who in goal.recipients}
    found = [
        x
        for x, being in living.items()
        if x in names or being.type in names or any(map(being.is_called, names))
    ]
    words = (x for x in names if isinstance(x, str))
    kinds = (x for x in words if not any(each.is_called(x) for each in living.values()))
    others = [x for x in kinds if BEINGS & {*graph().lineage(x)}]  # Tom is not a tomcat
    if not (found or others):
        found = [x for x, being in living.items() if being.is_called(ME)]
        yield from (SPEAKER, ANYONE) if goal.activity else (SPEAKER,)
    yield from (kind for who in sorted(others) for kind in graph().lineage(who))
    for x in found:
        yield x
        yield from (*kinds_of(living[x]), *[SPEAKER] * living[x].is_called(ME))
