"""Conditions in English, by phrases.toml."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from hearth.tools.format1.laps import AGENT, Nested


def phrase(condition: Nested, names: Mapping[int, str], true: bool = True) -> str:
    """A condition in words, or with `true` false, its negation."""
    name, *arguments = condition if isinstance(condition, tuple) else (condition,)
    table = "conditions"
    match name, arguments:
        case "no", [inner]:
            return phrase(inner, names, not true)
        case "both", [one, other]:
            joint = " and " if true else " or "
            return joint.join(phrase(each, names, true) for each in (one, other))
        case "can", [_, ("able", _) as ability]:
            return phrase(ability, names, true)
        case "can", [thing, attribute]:
            table, name, arguments = "attributes", attribute, [thing]
        case "did", [verb, thing]:
            target = "" if thing == AGENT else f" to {_noun(thing, names)}"
            return f"{_noun(verb, names)} is {'' if true else 'not '}done{target}"
    nouns = [_noun(argument, names) for argument in arguments]
    if forms := _phrases()[table].get(str(name)):
        return forms[not true].format(*nouns)
    return f"{_noun(name, names)} {'holds' if true else 'fails'} for {listed(nouns) or 'the agent'}"


def listed(words: list[str], joint: str = "and") -> str:
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _noun(value: Nested, names: Mapping[int, str]) -> str:
    if isinstance(value, int):
        return names.get(value, f"thing {value}")
    if isinstance(value, tuple):
        return phrase(value, names)
    return "the agent" if value == AGENT else value.replace("_", " ")


@cache
def _phrases() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((files(__package__) / "phrases.toml").read_text("utf-8"))
