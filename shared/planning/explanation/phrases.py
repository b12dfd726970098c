"""Takes a condition and the names of things, and gives English, by kb/planner/phrases.toml."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import msgspec
from inflection import singularize
from msgspec import Struct

from hearth.shared.planning import KNOWLEDGE
from hearth.shared.planning.model.actors import actor_name, split_actor
from hearth.shared.planning.model.domains import DID
from hearth.shared.planning.model.formulas import (
    AGENT,
    ANYTHING,
    IS,
    And,
    Atom,
    Compare,
    Exists,
    Formula,
    Not,
    Operation,
    Or,
    Quantity,
    Term,
    conjuncts,
    is_variable,
    renamed,
)
from hearth.shared.text import listed

THE_AGENT = "the agent"
UNSPECIFIC_TYPES = (ANYTHING, "thing")

ThingNames = Mapping[Any, str]  # things in words, by their ids or by their names in a problem
Forms = tuple[str, str]  # for when a condition holds, and for when it doesn't


class Instead(Struct, forbid_unknown_fields=True):
    where: str
    say: str


class Phrases(Struct, forbid_unknown_fields=True):
    unremarkable: set[str]
    conditions: dict[str, Forms]
    attributes: dict[str, Forms]
    states: dict[str, str]
    names: dict[str, Forms]
    plurals: dict[str, str]
    instead: dict[str, Instead]
    comparisons: dict[str, Forms]


@cache
def phrases() -> Phrases:
    return msgspec.convert(tomllib.loads((KNOWLEDGE / "phrases.toml").read_text("utf-8")), Phrases)


def phrase(condition: Formula, names: ThingNames | None, true: bool = True) -> str:
    """A ground condition in words, or with `true` false, its negation. With no names, as PDDL."""
    match condition:
        case Not(part):
            return phrase(part, names, not true)
        case And(parts) | Or(parts):
            joint = "and" if isinstance(condition, And) == true else "or"
            return listed([phrase(part, names, true) for part in parts], joint)
        case Exists() if names is not None:
            return _existential(condition, names, true)
        case Exists():
            body = phrase(condition.body, None)
            return f"for {'some' if true else 'no'} {' '.join(condition.variables)}, {body}"
        case Compare(operator, left, right):
            relation = phrases().comparisons[operator][not true]
            return relation.format(_amount(left, names), _amount(right, names))
    if names is None:
        written = " ".join(str(term).strip() for term in condition)
        return f"({written}) {'holds' if true else 'fails'}"
    predicate, actor = split_actor(str(condition[0]))
    words = _atom((predicate, *condition[1:]), names, true)
    return words.replace(THE_AGENT, actor_name(actor)) if actor else words


def is_plural(name: str) -> bool:
    """Whether a thing's name takes a plural verb, as `the keys` does."""
    head = name.partition(" of ")[0]  # a deck of cards is one
    return head.startswith("the ") and bool(re.search("[^u]s$", head)) and singularize(head) != head


def _atom(atom: Atom, names: ThingNames, true: bool) -> str:
    name, *arguments = atom
    forms = phrases().conditions.get(str(name))
    if name == IS and " " in str(arguments[1]):  # such as `can grabbable`, or `type door`
        sort, arguments[1] = str(arguments[1]).split(" ", 1)
        is_attribute = sort == "can" and arguments[1] in phrases().attributes
        forms = (
            phrases().attributes[str(arguments[1])] if is_attribute else phrases().conditions[sort]
        )
    elif name == DID and arguments[1] == AGENT:
        forms = phrases().conditions["did alone"]
    nouns = [_noun(argument, names) for argument in arguments]
    if forms is None:
        forms, nouns = _from_name(str(name)), [*(nouns[:1] or ["it"]), listed(nouns[1:])]
    return _filled(forms[not true], nouns)


def _from_name(name: str) -> Forms:
    """Wording for a predicate that has none, such as a user's `needs-water`."""
    words = re.sub(r"[\W_]+", " ", name).strip() or "so"
    match, (holds, fails) = next(
        (match, forms)
        for pattern, forms in phrases().names.items()
        if (match := re.fullmatch(pattern, words))
    )
    return match.expand(holds), match.expand(fails)


def _filled(form: str, nouns: Sequence[str]) -> str:
    """A form with its nouns put in, and its verbs and articles made to agree with them."""
    for at, noun in enumerate(nouns):
        for singular, plural in phrases().plurals.items() if is_plural(noun) else ():
            form = re.sub(rf"^\{{{at}}} {singular} ", f"{{{at}}} {plural} ", form)
        if noun.startswith(tuple("aeio")):
            form = form.replace(f" a {{{at}}}", f" an {{{at}}}")
    return form.format(*nouns).strip()


def _existential(condition: Exists, names: ThingNames, true: bool) -> str:
    """As `the agent holds a knife`, `no tap is on` or `there is no cloth`."""
    parts = conjuncts(condition.body)
    typings = [part for part in parts if isinstance(part, tuple) and is_kind_of_variable(part)]
    kinds = {x: str(kind) for _, x, kind in typings if kind not in UNSPECIFIC_TYPES}
    nouns: dict[Term, Term] = {}
    for variable in condition.variables:
        article = "some" if true else "any" if nouns else "no"
        nouns[variable] = f"{article} {kinds[variable]}" if variable in kinds else f"{article}thing"
    claims = [phrase(renamed(part, nouns), names) for part in parts if part not in typings]
    return listed(claims) or f"there is {listed([_noun(x, names) for x in nouns.values()])}"


def is_kind_of_variable(atom: Atom) -> bool:
    """Whether an atom says what kind of thing a variable stands for, as `?t - tap` does."""
    return atom[0] == IS and is_variable(atom[1]) and " " not in str(atom[2])


def _amount(quantity: Quantity, names: ThingNames | None) -> str:
    if isinstance(quantity, Operation):
        left, right = _amount(quantity.left, names), _amount(quantity.right, names)
        return f"({left} {quantity.operator} {right})"
    if not isinstance(quantity, tuple):
        return f"{quantity:g}"
    if names is None:
        return f"({' '.join(map(str, quantity))})"
    return "the " + " of ".join(_noun(term, names) for term in quantity)


def _noun(value: Term, names: ThingNames) -> str:
    if isinstance(value, int) or value in names:
        return names.get(value, "something")
    if is_variable(value):
        return "something"
    if value == AGENT:
        return THE_AGENT
    return phrases().states.get(value) or re.sub("[_-]+", " ", value)
