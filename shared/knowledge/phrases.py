"""Conditions in English, by kb/planner/phrases.toml."""

import tomllib
from collections.abc import Mapping
from functools import cache

from hearth.shared.knowledge.files import BUILT_IN
from hearth.shared.knowledge.kinds import graph
from hearth.shared.model.goals import AGENT, Literal
from hearth.shared.model.plans import Assumption
from hearth.shared.model.terms import Nested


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


def literal_in_words(
    literal: Literal, subjects: list[str], objects: list[str], verbs: Mapping[str, str]
) -> str:
    """A literal whose two terms may each be any of these things."""
    names = {
        at: listed(list(dict.fromkeys(things))[:3], "or") or "anything"
        for at, things in enumerate((subjects, objects))
    }
    if literal.name == "did":
        verb = literal.words[0]
        deed = verbs[verb].format(names[0], "something") if verb in verbs else verb
        return f"the agent is {'not ' * literal.negated}to {deed}"
    second = literal.words[0] if literal.name == "state" else 1
    count = f" ({literal.count} of them)" if literal.count > 1 else ""
    return phrase((literal.name, 0, second), names, not literal.negated) + count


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
    return tomllib.loads((BUILT_IN / "planner/phrases.toml").read_text("utf-8"))


def assumption_in_words(guess: Assumption, names: Mapping[int, str]) -> str:
    sought = listed([graph().called(kind) for kind in guess.sought if kind], "or")
    what = f"the {sought}" if sought else "something of use"
    return f"{what} will be found in {names[guess.place]}"
