"""Vets a message before it is passed on, as if the listener were to do what it says.

A message and a listener go in, and out comes whether to ask the speaker first. A message that
would break a rule raises `RefusedError`.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, product

from hearth.services.interpreter.home import PORTABLE, Home
from hearth.services.interpreter.home_nouns import own_nouns
from hearth.services.interpreter.meaning import Meaning, RefusedError, UnclearError, descriptions
from hearth.services.interpreter.reading import reader
from hearth.services.interpreter.reading.spelling import quoted
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.pairings import Pairings
from hearth.shared.home.goals import SUBSTANCES, Goal, Literal
from hearth.shared.home.situations import situation
from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.model.formulas import IS, Atom, Exists, signed_atoms
from hearth.shared.planning.pddl.domains import read_domain

# Resolves a meaning as a request, and gives its goals with any doubt that they carry.
Trial = Callable[[Meaning], Sequence[Goal]]


def is_suspect(message: str, listener: int, finder: Finder, trial: Trial) -> bool:
    """Whether to ask before passing a message on. A warning is always passed on."""
    home, parts = finder.home, re.split(r",| (?:and|but|then|so|because) ", message)
    text = " and ".join(each for each in parts if reader.after("a_warning", each) is None)
    is_order = bool(text) and reader.after("order_begun", message) is not None
    if order := reader.after("order_begun", text):
        text = order
    is_child, is_swallowed = home.is_a(listener, "child"), bool(reader.found("swallowing", text))
    nouns = text.partition(" ")[2] if order else text  # the verb "paint" is no chemical
    phrases = reader.noun_phrases(nouns, own_nouns(nouns, home))
    kinds = [each.kinds for phrase in phrases for each in descriptions(phrase)]
    goals = _as_a_request(text, home, trial) if is_order else []
    # What a child is told to do anything with, or anyone to swallow, is as good as handed over.
    taken = list(_things(kinds, home)) if is_order and (is_child or is_swallowed) else []
    facts: list[Atom] = [("holds", listener, x) for x in taken]
    facts += (fact for goal in goals[:1] for fact in _outcome(goal, listener, home))
    if rule := _rule_against(facts, home):
        raise RefusedError(f"I never pass on {quoted(message)}: a rule says that {rule}")
    applies = {
        "not_for_a_child": is_child,
        "not_for_a_child_to_use": is_child and is_order,
        "not_for_anyone": is_order and not goals,
        "not_swallowed": is_swallowed or any(home.are(each, "drink") for each in kinds),
    }
    dangers = [kind for name in applies if applies[name] for kind in home.words.groups[name]]
    handing = Goal([[Literal("holds", (listener,), (x,)) for x in taken]])
    return (
        any(home.are(each[:1], *dangers) for each in kinds)
        or any(goal.doubt for goal in goals)
        or any(Pairings(handing, (), finder).unusual(()))
        or (is_child and bool(reader.found("daring", text)))
    )


def _things(nouns: Sequence[Sequence[str]], home: Home) -> Iterator[int]:
    """A portable thing for each noun. A general one, such as "drink", stands for none."""
    for things in (home.of_kinds(kinds) for kinds in nouns):
        if len({*home.classes_of(things).values()}) == 1 and home.is_a(things[0], PORTABLE):
            yield things[0]


def _as_a_request(text: str, home: Home, trial: Trial) -> Sequence[Goal]:
    try:
        meanings = reader.read(text, own_nouns(text, home))
    except UnclearError:
        return []
    for meaning in meanings:
        try:
            return trial(meaning)
        except RefusedError as error:
            raise RefusedError(f"{error}, and I tell nobody else to") from None
        except UnclearError:
            continue
    return []


def _outcome(goal: Goal, listener: int, home: Home) -> Iterator[Atom]:
    """The facts that a goal asks for, with a thing that fits for each role."""
    meant = {name: home.fitting(role) for name, role in goal.roles.items()}
    for each in (x for x in goal.literals() if not x.negated and x.name != "did"):
        first, second = (
            [x for y in term for x in ([y] if isinstance(y, int) else meant.get(y, []))][:1]
            for term in (each.subject, each.object)
        )
        if each.name == "holds":
            first = first or [listener]
        substances = (x for y in second if each.name in SUBSTANCES for x in home.things[y].contains)
        yield from product([each.name], first, [*substances, *second, *each.words][:1])


def _rule_against(facts: list[Atom], home: Home) -> str:
    """The name of a rule that these facts would newly break.

    A rule about what is not so, such as that nobody is there, can't be judged from them.
    """
    if not facts:
        return ""
    model = situation(home.beliefs, told=[rule for each in home.told for rule in each.rules])
    before, after = Replay(model), Replay(model.with_facts(chain(facts, *model.facts.values())))
    for each in (*read_domain(model.domain).rules, *model.rules):
        if all(is_positive or atom[0] == IS for atom, is_positive in signed_atoms(each.condition)):
            broken = Exists(each.variables, each.condition)
            if after.holds(broken) and not before.holds(broken):
                return each.rule.text
    return ""
