"""The Bayesian network of a search, and that of an action's risk.

    thing, place, task type, phase, region, memory ──> holds (one for each place) ──> present
    action, kinds, task type, phase, region, the very thing ──> refused

A table's row is learned from its counts, with the row of a broader context as its Dirichlet prior.
That the thing is `present` in some place not yet looked at is taken as evidence, so each miss makes
the other places likelier. Both queries have closed forms, which tests hold against pgmpy's answers.
"""

from collections.abc import Sequence
from math import prod

from hearth.services.scorer.counts import Count

ABSENT = 0.02  # how often something that is nowhere is asked for, beside something that is there


def learned(count: Count, prior: float, strength: float) -> float:
    """The posterior mean of a rate whose prior is worth `strength` trials."""
    return (count.successes + strength * prior) / (count.trials + strength)


def given_present(holds: Sequence[float], copies: Sequence[float]) -> list[float]:
    """P(a place holds it | it is asked for), where `copies` places are like each one."""
    nowhere = prod((1 - chance) ** n for chance, n in zip(holds, copies, strict=True))
    return [chance / (1 - nowhere + ABSENT * nowhere) for chance in holds]
