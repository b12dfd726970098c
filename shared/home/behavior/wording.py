"""An activity's objects and goal in, and English for them out."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

from inflection import ordinalize, pluralize

from hearth.shared.home.behavior.goals import PERSON, RELATIONS, STATES, SUBSTANCES
from hearth.shared.planning.explanation.phrases import THE_AGENT, phrase
from hearth.shared.planning.pddl.expressions import Expression, Item, written
from hearth.shared.text import listed

# How each quantifier's variables are spoken of. {number} is its own.
DETERMINERS = {
    "forall": ["each"],
    "exists": ["some"],
    "forn": ["each of exactly {number} of the"],
    "forpairs": ["each", "its own"],
    "fornpairs": ["each of {number} of the", "its own"],
}


def noun(kind: str) -> str:
    """`lemon_juice__bottle.n.01` is a `lemon juice bottle`."""
    return re.sub("_+", " ", kind.partition(".n.")[0])


def names_of(kinds: Mapping[str, str], substances: Collection[str]) -> dict[str, str]:
    """`kinds` has each object's. Things of one noun are told apart: `the 2nd apple`."""
    names = {x: noun(kind) for x, kind in kinds.items()}
    total, so_far = Counter(names[x] for x in names if x not in substances), Counter[str]()
    for x, word in names.items():
        if kinds[x] == PERSON:
            names[x] = THE_AGENT
        elif x not in substances:
            so_far[word] += 1
            names[x] = (
                f"the {ordinalize(so_far[word])} {word}" if total[word] > 1 else f"the {word}"
            )
    return names


def goal_in_words(goal: Expression, names: Mapping[str, str], true: bool = True) -> str:
    """A goal that `GoalReader` has read, or with `true` false, its negation."""

    def inner(item: Item, true: bool = true) -> str:
        return goal_in_words(goal.bracket(item), names, true)

    match goal.head:
        case "and" | "or" as joint:
            return listed([*map(inner, goal[1:])], "and" if (joint == "and") == true else "or")
        case "not":
            return inner(goal[1], not true)
        case joint if not true and joint in {"imply", *DETERMINERS}:
            return f"it is not so that {goal_in_words(goal, names)}"
        case "imply":
            return f"{inner(goal[2])} if {inner(goal[1])}"
        case quantifier if quantifier in DETERMINERS:
            return _quantified(goal, names)
    terms = [goal.word(x).lstrip("?") for x in goal[1:]]
    if goal.head == "real":
        return f"{names[terms[0]]} is {'made' if true else 'used up'}"
    if goal.head in STATES:
        return phrase(("state", terms[0], STATES[goal.head]), names, true)
    return phrase(((SUBSTANCES | RELATIONS)[goal.head], *terms), names, true)


def _quantified(goal: Expression, names: Mapping[str, str]) -> str:
    """As `the apple is in some bowl and that bowl is hot`."""
    determiners, number = DETERMINERS[goal.head], written(goal[1]).strip("()")
    first, later = {}, {}
    for determiner, declared in zip(determiners, goal[-1 - len(determiners) : -1], strict=True):
        [(variable, [kind, *_])] = goal.bracket(declared).typed()
        word = pluralize(noun(kind)) if "{number}" in determiner else noun(kind)
        name = first[variable.lstrip("?")] = f"{determiner.format(number=number)} {word}"
        later[name] = f"that {noun(kind)}"
    words = goal_in_words(goal.bracket(goal[-1]), {**names, **first})
    for name, again in later.items():
        before, mention, after = words.partition(name)
        words = before + mention + after.replace(name, again)
    return words
