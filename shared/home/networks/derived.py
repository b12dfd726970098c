"""The networks as they run: the chances of the inputs go in, and that of the query comes out.

Importing pgmpy takes seconds and much memory, so `derivation.py` does its inference in advance,
and keeps the result in `derived.json`.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

FILE = Path(__file__).with_name("derived.json")

# A sum of terms. Each is a coefficient, times the chances of some of the network's inputs.
Polynomial = list[tuple[float, tuple[str, ...]]]


class Count(NamedTuple):
    successes: float = 0.0
    trials: float = 0.0  # a look in one of many like places is only part of a trial of that kind

    def posterior(self, prior: float, strength: float) -> float:
        """The mean rate of success, given a prior rate that is worth `strength` trials."""
        return (self.successes + strength * prior) / (self.trials + strength)


class Level(Struct, frozen=True):
    """One context in which a variable's outcomes are counted."""

    context: tuple[str, ...]  # its variables; a blank is a position that it leaves open
    strength: float  # the trials that the broader level's estimate is worth here
    weight: float = 1.0  # how far its own estimate replaces the broader level's


class Network(Struct, frozen=True):
    levels: dict[str, list[Level]]  # of each input; none if the caller gives its chance
    joint: Polynomial  # P(query and evidence)
    evidence: Polynomial  # P(evidence)

    def chance(self, **inputs: float) -> float:
        """P(query | evidence)."""
        return _value(self.joint, inputs) / _value(self.evidence, inputs)


@cache
def network(name: str) -> Network:
    return msgspec.json.decode(FILE.read_bytes(), type=dict[str, Network])[name]


def _value(polynomial: Polynomial, inputs: dict[str, float]) -> float:
    total = 0.0
    for term, names in polynomial:
        for name in names:
            term *= inputs[name]
        total += term
    return total
