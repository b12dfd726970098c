"""The model that ranks a game's goals: a sentence's features in, the likeliest choices out."""

from collections.abc import Iterator
from functools import cache

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from hearth.services.interpreter.game_features import features
from hearth.services.interpreter.reading.tokens import Token
from hearth.shared.home.files import BUILT_IN

NAMING_WEIGHT = 1.0  # the least weight of a feature that names a thing

Scores = NDArray[np.float64]


class Model(Struct):
    """A logistic regression each for the shape, the thing and the place, over the same features.

    `affinity` says how often two answers occur in one goal.
    """

    shapes: list[str]
    things: list[str]
    places: list[str]
    affinity: dict[str, dict[str, float]]
    weights: dict[
        str, dict[str, float]
    ]  # by feature, and then by answer; the feature "" is the bias

    def names_a_thing(self, tokens: list[Token]) -> bool:
        found = (
            feature.split()[-1] for noun in tokens if noun.is_noun for feature in features([noun])
        )
        weights = (self.weights.get(f"what {word}", {}) for word in found)
        return any(each.get(thing, 0) >= NAMING_WEIGHT for each in weights for thing in self.things)

    def scores(self, found: list[str]) -> Scores:
        """The log odds of each shape, thing and place together."""
        weights = [self.weights[feature] for feature in ("", *found) if feature in self.weights]
        shapes, things, places = (
            np.array([sum(each.get(name, 0) for each in weights) for name in names], float)
            for names in (self.shapes, self.things, self.places)
        )
        total: Scores = shapes[:, None, None] + things[:, None] + places
        total += self._pairs(self.shapes, self.things)[:, :, None]
        total += self._pairs(self.shapes, self.places)[:, None, :]
        return total + self._pairs(self.things, self.places)

    def ranked(self, found: list[str]) -> Iterator[tuple[str, str, str]]:
        scores = self.scores(found)
        for index in np.argsort(-scores, axis=None, kind="stable"):
            shape, thing, place = np.unravel_index(index, scores.shape)
            yield self.shapes[shape], self.things[thing], self.places[place]

    def _pairs(self, rows: list[str], columns: list[str]) -> Scores:
        return np.array([[self.affinity[row][column] for column in columns] for row in rows])


@cache
def model(world: str) -> Model:
    path = BUILT_IN / "words" / "games" / f"{world}-weights.toml"
    return msgspec.toml.decode(path.read_bytes(), type=Model)
