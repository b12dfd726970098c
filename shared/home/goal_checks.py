"""Finds the kinds, states and actions in a goal that no knowledge file defines."""

from collections.abc import Collection, Iterator

from rapidfuzz import fuzz, process

from hearth.shared.home.beliefs import ME
from hearth.shared.home.files import BUILT_IN
from hearth.shared.home.goals import (
    AGENT,
    AVAILABLE,
    EMPTY,
    SPARE,
    SUBSTANCES,
    UNUSED,
    Goal,
    is_role,
)
from hearth.shared.home.kinds import graph
from hearth.shared.home.worlds import HOUSEHOLDS, built_in_domain, world
from hearth.shared.planning.pddl.domains import read_domain

STATES = (
    *("on", "off", "open", "closed", "clean", "dirty", "plugged_in", "plugged_out"),
    *("sitting", "lying", "hot", "cold", "cooked", "frozen", "wet", "sliced", "folded"),
    *("washed", "ironed", "made", "contaminated", AVAILABLE, EMPTY, SPARE, UNUSED),
)


def faults(goal: Goal, classes: Collection[str] = ()) -> Iterator[tuple[str, str]]:
    """Each unknown name, with a message. `classes` are further names that count as known."""
    kinds = {AGENT, ME, *graph().kinds, *classes, *attributes()}
    terms = [role.kinds + role.place for role in goal.roles.values()]
    terms += [literal.subject + literal.object for literal in goal.literals()]
    for name in dict.fromkeys(name for term in terms for name in term if not is_role(name)):
        yield from unknown(str(name), kinds, "kind of thing")
    for role in goal.roles.values():
        for state in role.states:
            yield from unknown(state, states(), "state")
    for literal in goal.literals():
        known, what = (actions(), "action") if literal.name == "did" else (states(), "state")
        for word in () if literal.name in SUBSTANCES else literal.words:
            yield from unknown(word, known, what)


def unknown(name: str, known: Collection[str], what: str) -> Iterator[tuple[str, str]]:
    """Yields the name and a message with the nearest known one, if the name is not known."""
    if name not in known:
        nearest = process.extractOne(name, sorted(known), scorer=fuzz.ratio)
        yield name, f"{name} is no known {what}; the nearest is {nearest and nearest[0]}"


def actions() -> set[str]:
    domains = (built_in_domain(path.stem) for path in BUILT_IN.glob("worlds/*.toml"))
    schemas = (each for domain in domains for each in read_domain(domain).schemas.values())
    own = (verb for name in HOUSEHOLDS for verb in world(name).verbs)
    return {*own, *(each.name for each in schemas if not each.event)}


def states() -> set[str]:
    """The known states, with those that the user's own actions bring about."""
    schemas = (x for name in HOUSEHOLDS for x in read_domain(world(name).domain).schemas.values())
    made = (effect.atom for schema in schemas for effect in schema.effects if effect.adds)
    return {*STATES, *(str(atom[2]) for atom in made if atom[0] == "state")}


def attributes() -> set[str]:
    return {
        *(each for name in HOUSEHOLDS for each in world(name).attributes),
        *(each for kind in graph().kinds.values() for each in kind.can),
    }
