"""Reads a game's goal: exactly from the game's own sentence, or by guessing from a person's.

People call a mug a cup and a cart a shelf, and the game says whether a guess was right. So a small
model ranks the goals that the game could have, and they are tried in turn.
"""

import re
from collections.abc import Iterator
from functools import cache

import msgspec
from msgspec import Struct

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import UnclearError
from hearth.services.interpreter.reading.tokens import tokens_of
from hearth.services.interpreter.wording import Wording
from hearth.shared.home.files import BUILT_IN
from hearth.shared.home.goals import Goal, Role, parse_literal

FOLDER = BUILT_IN / "words" / "games"
GUESSES = 12  # more than can be tried within a game's limit on steps

Choice = tuple[str, str, str]  # a shape, a thing and a place


class Shape(Struct, forbid_unknown_fields=True):
    """One type of goal that a game may have, and the sentences in which the game states it."""

    says: list[str]
    goal: list[str]
    needs: str = ""  # a kind that the room must have
    place: str = ""  # the kind of the Place, where the words don't choose it


@cache
def shapes(world: str) -> dict[str, Shape]:
    """The types of goal that a world's games have. Empty for a world that is not a game."""
    path = next((path for path in FOLDER.glob("*.toml") if path.stem == world), None)
    return msgspec.toml.decode(path.read_bytes(), type=dict[str, Shape]) if path else {}


def readings(text: str, home: Home) -> list[Goal]:
    """The goals to try, the likeliest first."""
    from hearth.services.interpreter.game_features import features  # these two are slow to import
    from hearth.services.interpreter.game_model import model

    world, tokens = home.beliefs.world, tokens_of(text)
    if word := next((t.text for t in tokens if t.has("unsettling")), ""):
        raise UnclearError(f"a game's goal can't be read from a sentence with {word!r}")
    choices = dict.fromkeys(_as_the_game_says(text, shapes(world)))
    found = features(tokens)
    if model(world).names_a_thing(tokens):
        for choice in possible(model(world).ranked(found), shapes(world), home):
            choices[choice] = None
            if len(choices) == GUESSES:
                break
    if not choices:
        nearest = dict.fromkeys(thing for _, thing, _ in model(world).ranked(found))
        names = ", ".join(map(home.graph.called, list(nearest)[:3]))
        raise UnclearError(f"it names nothing that can be carried here; the nearest are {names}")
    weighed = {feature.split()[-1] for feature in found if feature in model(world).weights}
    strange = (token for token in tokens if not token.known and features([token]))
    unused = [t.text for t in strange if weighed.isdisjoint(features([t])[0].split()[1:])]
    if len(unused) > 2:
        raise UnclearError(f"too many of its words are unknown: {', '.join(unused)}")
    note = f" (can't tell what is meant by {' or '.join(map(repr, unused))})" if unused else ""
    return [
        _goal(shapes(world)[shape], thing, place, home, note) for shape, thing, place in choices
    ]


def possible(ranked: Iterator[Choice], known: dict[str, Shape], home: Home) -> Iterator[Choice]:
    """The choices for which the room has the furniture."""
    able = {
        name for name, shape in known.items() if not shape.needs or home.of_kinds([shape.needs])
    }
    for shape, thing, place in ranked:
        kind = known[shape].place
        if shape in able and (home.are([place], kind) if kind else place in home.classes):
            yield shape, thing, kind or place


def _as_the_game_says(text: str, known: dict[str, Shape]) -> Iterator[Choice]:
    for name, shape in known.items():
        for saying in shape.says:
            pattern = saying.format(thing="(?P<thing>[a-z]+)", place="(?P<place>[a-z]+)")
            if match := re.fullmatch(rf"{pattern}\.?", text.strip()):
                yield name, match["thing"], shape.place or match["place"]


def _goal(shape: Shape, thing: str, place: str, home: Home, note: str) -> Goal:
    literals = [parse_literal(text) for text in shape.goal]
    several = any(literal.count > 1 for literal in literals)
    roles = {"Thing": Role((thing,), "any" if several else "one"), "Place": Role((place,))}
    return Goal([literals], roles, words=Wording(roles, home).stage(literals) + note)
