"""Works out the states that things will be in, and those that they must be rid of.

A shirt that is to be washed will be wet, and so it must be dried before it goes in a wardrobe.
"""

from collections.abc import Mapping, Sequence

from hearth.services.interpreter.home import Home
from hearth.shared.home.goals import Literal


def foreseen_states(x: int, asked: Sequence[Literal], home: Home) -> set[str]:
    """A thing's states once what has been asked for is done."""
    states = {*home.things[x].states}
    for each in (y for y in asked if y.name == "state" and y.subject == (x,)):
        if each.negated:
            states -= {*each.words}
        else:
            states = states - {*map(home.words.opposite, each.words)} | {*each.words}
    return states


def riddance(
    table: Mapping[str, list[str]],
    placings: Sequence[Literal],
    asked: Sequence[Literal],
    home: Home,
) -> list[Literal]:
    """The states that must go, by a table of states and kinds, such as `wet linen`, to places."""
    found = []
    for each in placings if home.speaker is not None else ():
        [x, *_], [place, *_] = each.subject, each.object
        if each.name != "inside" or each.negated or isinstance(x, str) or isinstance(place, str):
            continue
        for (state, kind), places in ((key.split(), value) for key, value in table.items()):
            is_meant = home.is_a(x, kind) and home.is_a(place, *places)
            if is_meant and state in foreseen_states(x, asked, home):
                found.append(Literal("state", (x,), words=(state,), negated=True))
    return found
