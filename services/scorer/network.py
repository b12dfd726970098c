"""The Bayesian network, with region, task type and phase fixed at what is observed.

    action ──> source ──> success
       └──────────────────────^

`source` is hidden: it is which body of evidence tells the truth about this action, from the
exact context back to the knowledge graph's default. Summing it out is what backs off.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pgmpy.factors import factor_product
from pgmpy.factors.discrete import TabularCPD


class Source(NamedTuple):
    chance: float
    trust: float  # the part that it takes of what the sources before it leave


def chances(actions: Sequence[Sequence[Source]]) -> list[float]:
    """P(success | action) for each action. The last source of each must have full trust."""
    chance, trust = np.array(actions).transpose(2, 0, 1)
    count, sources = chance.shape
    left = np.cumprod(np.hstack([np.ones((count, 1)), 1 - trust[:, :-1]]), axis=1)
    source = TabularCPD("source", sources, (trust * left).T, ["action"], [count])
    outcomes = [1 - chance.ravel(), chance.ravel()]
    success = TabularCPD("success", 2, outcomes, ["action", "source"], [count, sources])
    given_action = factor_product(source.to_factor(), success.to_factor())
    given_action.marginalize(["source"])
    given_action.reduce([("success", 1)])
    return [float(value) for value in given_action.values]
