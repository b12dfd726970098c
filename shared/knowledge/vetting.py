"""Finds names in a goal that mean nothing: kinds, states and actions that no file knows."""

import tomllib
from collections.abc import Collection, Iterator
from functools import cache

from rapidfuzz import fuzz, process

from hearth.shared.knowledge.files import BUILT_IN
from hearth.shared.knowledge.kinds import graph
from hearth.shared.model.goals import AGENT, Goal, is_role

STATES = (
    *("on", "off", "open", "closed", "clean", "dirty", "plugged_in", "plugged_out"),
    *("sitting", "lying", "hot", "cold", "cooked"),
)


def faults(goal: Goal, classes: Collection[str] = ()) -> Iterator[tuple[str, str]]:
    """Each unknown name, with what is wrong with it. `classes` are known besides."""
    kinds = {AGENT, *graph().kinds, *classes, *_attributes()}
    terms = [role.kinds + role.place for role in goal.roles.values()]
    terms += [literal.subject + literal.object for literal in goal.literals()]
    for name in dict.fromkeys(name for term in terms for name in term if not is_role(name)):
        yield from unknown(str(name), kinds, "kind of thing")
    for role in goal.roles.values():
        for state in role.states:
            yield from unknown(state, STATES, "state")
    for literal in goal.literals():
        known, what = (actions(), "action") if literal.name == "did" else (STATES, "state")
        for word in literal.words:
            yield from unknown(word, known, what)


def unknown(name: str, known: Collection[str], what: str) -> Iterator[tuple[str, str]]:
    if name not in known:
        nearest = process.extractOne(name, sorted(known), scorer=fuzz.ratio)
        yield name, f"{name} is no known {what}; the nearest is {nearest and nearest[0]}"


def actions() -> set[str]:
    return {verb for world in _worlds() for verb in world.get("verbs", {})}


def _attributes() -> set[str]:
    return {attribute for world in _worlds() for attribute in world.get("suits", {}).values()}


@cache
def _worlds() -> list[dict[str, dict[str, str]]]:
    return [tomllib.loads(path.read_text("utf-8")) for path in BUILT_IN.glob("worlds/*.toml")]
