"""Tries to prove that a model has no plan, and raises `ImpossibleError` with a minimal reason.

The proofs go from cheap to costly. The goal may break a rule just by holding. It may be unreachable
even if deletes are ignored. Or in a projection to a few things, every state that satisfies it may
contain a mutex.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain, count, islice
from math import inf
from typing import NamedTuple

from hearth.shared.planning.effort import Effort
from hearth.shared.planning.grounding.graph_queries import (
    rule_breakers,
)
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.relaxation import Relaxation
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.proofs.cores import ImpossibleError
from hearth.shared.planning.proofs.focus import FEW, by_relevance, sources, things_in, tied_to
from hearth.shared.planning.proofs.outright import refute_outright
from hearth.shared.planning.proofs.refutation import Refuter


class Depth(NamedTuple):
    """How much one attempt at a proof may look at."""

    things: int  # how many are kept distinct
    rings: int  # how many times the set of facts is widened
    work: int  # how many joins and gates it may visit


DEPTHS = (Depth(8, 3, 60_000), Depth(24, 4, 100_000), Depth(8, 6, 300_000), Depth(60, 4, 10**6))
MOST_TIED = 12  # more would make the projection too slow to be worth trying
MOST_RULED = 24  # things that a projection keeps because a rule is about them


class _TooLargeError(Exception):
    pass


class Prover:
    def __init__(self, grounding: Grounding, effort: Effort) -> None:
        self._grounding, self._model, self._effort = grounding, grounding.model, effort
        self._refuter = Refuter(grounding, effort)
        self.active = effort.passes.prove
        self._tried: set[object] = set()

    def attempt(self, stuck: Sequence[int], depth: int) -> None:
        """Raise `ImpossibleError` if a projection around the stuck literals gives a proof."""
        if not self.active:
            return
        self.attempt_outright()
        with self._effort.timing("prove"):
            self._refute_by_reachability(stuck)
            for each in DEPTHS[: depth + 1]:
                kept = frozenset(islice(by_relevance(self._grounding, stuck), each.things))
                if (kept, each) not in self._tried:
                    self._tried.add((kept, each))
                    with suppress(_TooLargeError):
                        self._refuter.by_contradiction(kept, each.rings, self._limited(each))

    def attempt_outright(self) -> None:
        """Raise `ImpossibleError` if a stage breaks a rule just by holding."""
        if self.active and refute_outright not in self._tried:
            self._tried.add(refute_outright)
            with self._effort.timing("prove"):
                refute_outright(self._grounding, self._effort)

    def attempt_relaxed(self) -> None:
        """Raise `ImpossibleError` if a subgoal has no relaxed plan. Call `ground_all` first."""
        if not self.active or self._model.open_world:
            return
        with self._effort.timing("prove"):
            grounding = self._grounding
            goals = {grounding.literal(each.formula, {}): each for each in self._model.subgoals}
            relaxed = Relaxation(State(grounding), goals)
            for literal, subgoal in goals.items():
                if relaxed.cost(literal) == inf:
                    raise ImpossibleError([subgoal], [])

    def _refute_by_reachability(self, stuck: Sequence[int]) -> None:
        """Rules may bar every operator that leads to a subgoal.

        The projection keeps all the things that those rules are about. Otherwise its stand-in
        would be one more of them, which the rules don't bind. It keeps the goal's sources too.
        Rules about few things are tried first, since they give a small projection.
        """
        rules = dict.fromkeys(rule_breakers(State(self._grounding)).values())
        if not rules or self._refuter.has_unseen_substances():
            return
        about = [list(dict.fromkeys(things_in(self._grounding, each.condition))) for each in rules]
        narrow = [x for things in about if len(things) <= FEW for x in things]
        supplies = list(islice(sources(self._model), MOST_RULED))
        first, second = DEPTHS[:2]
        tied, every = tied_to(self._model, narrow), [*chain(*about)]
        tied = tied if len(tied) <= MOST_TIED else narrow
        for ruled, depth in (narrow, first), (tied, first), (every, first), (every, second):
            relevant = islice(by_relevance(self._grounding, stuck), depth.things)
            kept = frozenset([*ruled[:MOST_RULED], *supplies, *relevant])
            if kept not in self._tried:
                self._tried.add(kept)
                with suppress(_TooLargeError):
                    self._refuter.by_reachability(kept, self._limited(DEPTHS[2]))

    def _limited(self, depth: Depth) -> Callable[[], None]:
        """A function to poll, which ends an attempt that has done too much work."""
        polls = count()

        def poll() -> None:
            self._effort.poll()
            if next(polls) > depth.work:
                raise _TooLargeError

        return poll
