"""Puts a goal's literals and a search's assumptions into English."""

import re
from collections.abc import Mapping

from hearth.shared.home.goals import SUBSTANCES, Literal
from hearth.shared.home.kinds import graph
from hearth.shared.planning.explanation.phrases import phrase
from hearth.shared.planning.model.plans import Assumption
from hearth.shared.text import listed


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
        things = iter([names[0]])  # it is done to the first thing that the words name
        deed = re.sub(r"\{\d}", lambda _: next(things, "something"), verbs.get(verb, verb))
        return f"the agent is {'not ' * literal.negated}to {deed}"
    if literal.name in SUBSTANCES:  # a thing stands for what it holds: there is milk in the mug
        names[1] = names[1].removeprefix("the ")
    second = listed([*literal.words], "or") if literal.words else 1
    count = f" ({literal.count} of them)" if literal.count > 1 else ""
    return phrase((literal.name, 0, second), names, not literal.negated) + count


def assumption_in_words(guess: Assumption, names: Mapping[int, str]) -> str:
    return f"{sought_in_words(guess)} will be found in {names[guess.place]}"


def sought_in_words(guess: Assumption) -> str:
    sought = listed([graph().called(kind) for kind in guess.sought if kind], "or")
    return f"the {sought}" if sought else "something of use"
