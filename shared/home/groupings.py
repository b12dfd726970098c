"""Reads the ways in which households sort things (kb/groupings), and finds a thing's groups."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hearth.shared.home import embeddings
from hearth.shared.home.embeddings import Vectors, unit
from hearth.shared.home.files import Source, commas, raise_mistakes, watched

SHARPNESS = 25  # of the softmax over cosines: 0.1 nearer is twelve times as likely
LISTED = 0.1  # added to the cosine of a group that lists the thing


class Description(NamedTuple):
    """A thing in words."""

    name: str  # `white t shirt`
    kinds: tuple[str, ...] = ()  # what the knowledge graph says that it is, the nearest first
    states: tuple[str, ...] = ()


class Grouping(NamedTuple):
    """One way of sorting things, such as by use or by colour."""

    name: str
    groups: dict[str, list[str]]  # each with its typical things, or the words that mark it
    named: bool  # a thing's group is given by a word of its name, and is never guessed

    def members(self, things: Sequence[Description]) -> Vectors:
        """A row for each thing and a column for each group. A row has length 1, or is all 0."""
        groups = list(self.groups.values())
        clues = [self._clues(thing) for thing in things]
        listed = np.array([[not each.isdisjoint(group) for group in groups] for each in clues])
        centres = None if self.named else embeddings.centroids(groups)
        names = embeddings.embed([thing.name for thing in things])
        if centres is None or names is None:
            return unit(listed)
        return unit(np.exp(SHARPNESS * (names @ centres.T + LISTED * listed)))

    def _clues(self, thing: Description) -> set[str]:
        words = thing.name.split()
        if self.named:
            return {*words, *thing.states}
        heads = (" ".join(words[start:]) for start in range(len(words)))
        return {*heads, *thing.kinds}


def _read(paths: list[Path]) -> list[Grouping]:
    """Files add to one another's groupings."""
    found: dict[str, Grouping] = {}
    sources = [Source(path) for path in paths]
    for source in sources:
        for section in ("alike", "named"):
            for name, groups in source.entries(dict[str, str], section):
                grouping = found.setdefault(name, Grouping(name, {}, section == "named"))
                for group, things in groups.items():
                    grouping.groups.setdefault(group, []).extend(commas(things.lower()) or [group])
    raise_mistakes(sources)
    return [grouping for grouping in found.values() if grouping.groups]


groupings = watched("groupings/*.toml", _read)
