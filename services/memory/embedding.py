"""Beliefs and a goal in; features and their vector out. Vectors are hashes, so never go stale."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.goals import AGENT, Goal, is_role
from hearth.shared.home.kinds import graph

Vector = NDArray[np.float32]

SIZE = 96
# A feature is `block:name`. What is wanted counts most, then which home it is, then the rest.
BLOCKS = {"want": (slice(0, 32), 0.8), "home": (slice(32, 80), 0.55), "now": (slice(80, 96), 0.24)}
REGION_BITS = 4
PLACES = ("rooms", "receptacle")


def features(beliefs: Beliefs) -> list[str]:
    things = beliefs.things
    places = sorted(x for x, thing in things.items() if thing.category in PLACES)
    counts = Counter(things[x].type for x in places)
    layout = hashlib.blake2s(repr([(x, things[x].type) for x in places]).encode(), digest_size=6)
    room = beliefs.room_of(beliefs.agent)
    return [
        *(f"home:{kind}" for kind in sorted(counts)),
        f"home:#{layout.hexdigest()}",
        f"now:{beliefs.phase}",
        f"now:in {'' if room is None else things[room].type}",
        *(f"now:holds {things[x].type}" for x in beliefs.held()),
    ]


def wanted(goal: Goal, beliefs: Beliefs) -> tuple[list[str], list[str]]:
    """The kinds that a goal names, and among them the kinds that still have to be found."""
    counts: dict[str, int] = {}
    unseen = set()
    for literal in goal.literals():
        for choice in literal.subject + literal.object:
            for kind in goal.roles[choice].kinds if is_role(choice) else (choice,):
                if isinstance(kind, int):
                    thing = beliefs.things.get(kind)
                    name = thing.type if thing else beliefs.unseen.get(kind, "")
                    unseen |= set() if thing else {name}
                    counts.setdefault(name, 0)
                elif kind != AGENT:
                    count = literal.count if choice in literal.subject else 1
                    counts[kind] = max(counts.get(kind, 0), count)
    if beliefs.visible is None:
        return sorted(counts), []
    kinds = graph()
    seen = Counter(kind for thing in beliefs.things.values() for kind in kinds.lineage(thing.type))
    return sorted(counts), [kind for kind in counts if kind in unseen or seen[kind] < counts[kind]]


def embed(state: Sequence[str]) -> Vector:
    vector = np.zeros(SIZE, np.float32)
    for block, (span, weight) in BLOCKS.items():
        if parts := [_direction(f, span.stop - span.start) for f in state if f.startswith(block)]:
            total = np.sum(parts, axis=0)
            vector[span] = weight * total / max(float(np.linalg.norm(total)), 1e-6)
    return vector


@lru_cache(maxsize=1024)
def region(*state: str) -> int:
    """A locality-sensitive hash of a state. Its planes are fixed, so stored counts stay valid."""
    vector = embed(state)
    sides = (vector @ _direction(f"plane {bit}", SIZE) > 0 for bit in range(REGION_BITS))
    return sum(int(side) << bit for bit, side in enumerate(sides))


@lru_cache(maxsize=4096)
def _direction(feature: str, size: int) -> Vector:
    digest = hashlib.shake_128(feature.encode()).digest(size)
    return np.frombuffer(digest, np.uint8).astype(np.float32) - np.float32(127.5)
