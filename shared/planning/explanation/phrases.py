"""Puts ground formulas into English, with the phrases in kb/planner/phrases.toml."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache

from hearth.shared.planning import KNOWLEDGE
from hearth.shared.planning.model.actors import actor_name, split_actor
from hearth.shared.planning.model.domains import DID
from hearth.shared.planning.model.formulas import (
    AGENT,
    IS,
    And,
    Compare,
    Exists,
    Formula,
    Not,
    Operation,
    Or,
    Quantity,
    Term,
    is_variable,
)
from hearth.shared.text import listed


def phrase(condition: Formula, names: Mapping[int, str] | None, true: bool = True) -> str:
    """A formula in words, or its negation if `true` is false. Without `names`, atoms stay PDDL."""
    match condition:
        case Not(part):
            return phrase(part, names, not true)
        case And(parts) | Or(parts):
            joint = "and" if isinstance(condition, And) == true else "or"
            told = [part for part in parts if not _is_typing(part)] or parts
            return listed([phrase(part, names, true) for part in told], joint)
        case Exists(_, body):
            return phrase(body, names) if true else f"it is nowhere so that {phrase(body, names)}"
        case Compare(">=", left, right) if left == right:
            return _phrases()["comparisons"]["defined"][not true].format(_amount(left, names))
        case Compare(operator, left, right):
            relation = _phrases()["comparisons"][operator][not true]
            return relation.format(_amount(left, names), _amount(right, names))
    if names is None:
        return (
            f"({' '.join(str(term).strip() for term in condition)}) {'holds' if true else 'fails'}"
        )
    name, *arguments = condition
    plain, actor = split_actor(str(name))
    if actor:
        return phrase((plain, *arguments), names, true).replace("the agent", actor_name(actor))
    table = "conditions"
    if name == IS and " " in str(arguments[1]):
        name, word = str(arguments[1]).split(" ", 1)
        table, arguments[1] = "attributes" if word in _phrases()["attributes"] else table, word
        name = word if table == "attributes" else name
    elif name == DID and arguments[1] == AGENT:
        name = "did alone"
    nouns = [_noun(argument, names) for argument in arguments]
    if forms := _phrases()[table].get(str(name)):
        return forms[not true].format(*nouns)
    return f"{_noun(name, names)} {'holds' if true else 'fails'} for {listed(nouns) or 'the agent'}"


def _amount(quantity: Quantity, names: Mapping[int, str] | None) -> str:
    if isinstance(quantity, Operation):
        left, right = _amount(quantity.left, names), _amount(quantity.right, names)
        return f"({left} {quantity.operator} {right})"
    if not isinstance(quantity, tuple):
        return f"{quantity:g}"
    if names is None:
        return f"({' '.join(map(str, quantity))})"
    return "the " + " of ".join(_noun(term, names) for term in quantity)


def _is_typing(condition: Formula) -> bool:
    return isinstance(condition, tuple) and condition[0] == IS and is_variable(condition[1])


def _noun(value: Term, names: Mapping[int, str]) -> str:
    if isinstance(value, int):
        return names.get(value, f"thing {value}")
    if is_variable(value):
        return "something"
    return "the agent" if value == AGENT else re.sub("[_-]", " ", value)


@cache
def _phrases() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((KNOWLEDGE / "phrases.toml").read_text("utf-8"))
