"""Finds the words in a user's rules and actions that can never match, for `hearth kb check`."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from hearth.shared.home import goal_checks
from hearth.shared.home.files import Mistake
from hearth.shared.home.goals import AGENT, RELATIONS
from hearth.shared.home.house_rules import atoms, house_rules
from hearth.shared.home.kinds import graph
from hearth.shared.home.worlds import HOUSEHOLDS, additions, world
from hearth.shared.planning.model.formulas import IS
from hearth.shared.planning.model.terms import Nested
from hearth.shared.planning.pddl.domains import read_domain

Fault = tuple[str, str]  # a word, and what is wrong with it
CONDITIONS = {**dict.fromkeys((*RELATIONS, "state", "did", "both"), 2), "no": 1}
TRAITS = (IS, "type", "can", "affords", "category")


def unmatchable_words() -> Iterator[Mistake]:
    rules = house_rules()
    yield from rules.mistakes
    defined = {str(atom[0]) for statement, _ in rules.statements for atom in atoms(statement.head)}
    for statement, file in rules.statements:
        for atom in (atom for rule in statement.unpool() for atom in atoms(rule)):
            for _, fault in _of_atom(atom, defined):
                yield Mistake(Path(file), statement.location.begin.line, fault)
    for name in HOUSEHOLDS:
        for word, fault in _of_pddl(name):
            yield from _where_it_stands(word, fault, name)


def _of_atom(atom: tuple[Nested, ...], defined: Collection[str]) -> Iterator[Fault]:
    match atom:
        case "never", _, condition:
            yield from _of_condition(condition)
        case name, _, str(word) if name in TRAITS:
            yield from _of_trait(str(name), word)
        case name, *_:
            known = {*defined, *TRAITS, "thing", "room"}
            yield from goal_checks.unknown(str(name), known, "predicate")


def _of_condition(condition: Nested) -> Iterator[Fault]:
    if condition == "?":
        return
    name, *parts = condition if isinstance(condition, tuple) else (condition,)
    domains = (read_domain(world(each).domain) for each in HOUSEHOLDS)
    known = {word: count for each in domains for word, count in each.arities.items()} | CONDITIONS
    if name not in known:
        yield from goal_checks.unknown(str(name), CONDITIONS, "condition")
    elif len(parts) != known[str(name)]:
        yield str(name), f"{name} takes {known[str(name)]} arguments, not {len(parts)}"
    elif name in ("both", "no"):
        yield from (fault for part in parts for fault in _of_condition(part))
    else:
        for place, part in enumerate(parts, 1):
            yield from _of_argument(str(name), place, str(part)) if part != "?" else ()


def _of_argument(predicate: str, place: int, word: str) -> Iterator[Fault]:
    if (predicate, place) == ("state", 2):
        yield from goal_checks.unknown(word, goal_checks.states(), "state")
    elif (predicate, place) == ("did", 1):
        yield from goal_checks.unknown(word, goal_checks.actions(), "action")
    elif word != AGENT and (predicate in CONDITIONS or predicate == "in"):
        yield word, f"{word} names no thing: write {AGENT}, or a variable and say what it is"


def _of_trait(name: str, word: str) -> Iterator[Fault]:
    kinds = graph().kinds
    if word == "?" or name == "category":
        return
    if name == "can":
        yield from goal_checks.unknown(word, goal_checks.attributes(), "attribute")
    elif name == "affords":
        verbs = {verb for kind in kinds.values() for verb in kind.affords}
        yield from goal_checks.unknown(word, verbs, "thing to afford")
    else:
        yield from goal_checks.unknown(word, {*kinds, "thing", "room"}, "kind of thing")


def _of_pddl(world_name: str) -> Iterator[Fault]:
    texts = world(world_name).domain
    own = read_domain(tuple(text for text in texts if text.name.startswith("kb/"))).words
    for (predicate, place), words in read_domain(texts).words.items():
        for word in sorted(words - own.get((predicate, place), set())):
            if predicate != IS:
                yield from _of_argument(predicate, place, word)
            elif place == 2:
                name, _, bare = word.rpartition(" ")
                yield from _of_trait(name or IS, bare)


def _where_it_stands(word: str, fault: str, world_name: str) -> Iterator[Mistake]:
    has_word = re.compile(rf"(?<![\w?-]){re.escape(word)}(?![\w-])", re.IGNORECASE)
    for text in (text for text in additions(world_name)() if not text.name.startswith("kb/")):
        for number, line in enumerate(text.content.splitlines(), 1):
            if has_word.search(re.sub(r'"[^"]*"|;.*', "", line)):
                yield Mistake(Path(text.name), number, fault)
