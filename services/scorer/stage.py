"""The scorer: takes candidate plans, and gives them back with the least expected cost first.

The chances come from the search and risk networks, which shared/home/networks/models.py declares.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from math import prod

import msgspec
from msgspec.structs import asdict

from hearth.services.scorer.counts import Counts
from hearth.shared.home.beliefs import Beliefs, unpack
from hearth.shared.home.experience import AbstractThing, Trial
from hearth.shared.home.lifting import Abstraction
from hearth.shared.home.networks.derived import Count, Level, network
from hearth.shared.limits import STRIKES
from hearth.shared.planning.model.plans import Action, Assumption, Plan
from hearth.shared.runtime.bus.messages import Candidates, Decision, Learned, Lesson, Message
from hearth.shared.runtime.settings import settings

STRENGTH_BESIDE_MEMORY = 4.0  # the weight of episodes that a chance learned from counts is worth
LEAST, MOST = 0.0005, 0.98  # no chance is taken to be certain

Levels = list[tuple[Level, Count]]


class Scorer:
    def __init__(self) -> None:
        self._counts = Counts()
        self._search, self._risk = network("search"), network("risk")

    def handle(self, message: Message) -> Iterator[Message]:
        if isinstance(message, Lesson):
            if settings().learning.scorer:
                self._counts.learn(message)
            yield Learned(task=message.task, turn=message.turn)
            return
        assert isinstance(message, Candidates)
        if len(message.plans) > 1:
            self.score(message)
        recast, message.recast = message.recast, None
        if recast and message.plans[0].recast:
            message.bindings = recast.cast
            message.problem = msgspec.Raw(msgspec.msgpack.encode(recast.problem))
        yield Decision(**asdict(message))

    def score(self, candidates: Candidates) -> None:
        """Give each plan its chance and its expected cost, and put the best first."""
        beliefs = unpack(candidates.case.beliefs)
        seen, abstraction = candidates.recollection, Abstraction(beliefs)
        world, task_type = beliefs.world, candidates.case.goal.task_type()

        @cache
        def counts(*action: str, target: AbstractThing | None = None) -> Levels:
            trial = Trial(seen.region, seen.phase, action, True, target=target)
            is_on = settings().learning.scorer
            return self._counts.in_context(world, task_type, trial) if is_on else []

        # Episodes of other homes add nothing to the counts, so only this home's are weighed.
        at_home = any(memory.same_home for memory in seen.memories)

        def holds(guess: Assumption) -> float:
            if guess.destination:
                return LEAST
            looks = (_look(counts("look", x, guess.kind), guess, at_home) for x in guess.sought)
            return guess.unseen * max(1 - prod(1 - chance for chance in looks), LEAST)

        @cache
        def allowed(action: Action) -> float:
            things = [abstraction.thing(x) for x in action.things if x in beliefs.things]
            kinds, target = (thing.kind for thing in things), things[-1] if things else None
            rate = _estimate(1.0, counts(action.verb, *kinds, target=target))
            return self._risk.chance(allowed=rate)

        held = {
            plan.assumption: holds(plan.assumption) for plan in candidates.plans if plan.assumption
        }
        others = _elsewhere(held, beliefs)
        found = {x: self._search.chance(holds=held[x], elsewhere=others[x]) for x in held}
        for plan in candidates.plans:
            chances, guess = [allowed(step.action) for step in plan.steps], plan.assumption
            plan.chance = max(prod(chances) * (found[guess] if guess else 1), LEAST)
            cost = _expected_cost(plan, chances)
            plan.cost = (cost + guess.detour) / held[guess] if guess else cost
        candidates.plans.sort(key=lambda plan: plan.cost)


def _estimate(prior: float, counts: Levels) -> float:
    """A rate, refined by the counts of ever more exact contexts."""
    for level, count in counts:
        prior += level.weight * (count.posterior(prior, level.strength) - prior)
    return prior


def _look(counts: Levels, guess: Assumption, at_home: bool) -> float:
    """The chance that a place holds one kind: from kb/kinds, then the counts, then episodes."""
    prior = (1 - (1 - guess.prior) ** (1 / len(guess.sought))) / guess.share
    chance = min(guess.share * _estimate(prior, counts), MOST)
    is_counted = any(count.trials for level, count in counts if "thing" in level.context)
    if is_counted and not at_home:
        return chance
    episodes = Count(guess.evidence * min(guess.support, MOST), guess.evidence)
    return episodes.posterior(chance, STRENGTH_BESIDE_MEMORY if is_counted else 1)


def _elsewhere(held: dict[Assumption, float], beliefs: Beliefs) -> dict[Assumption, float]:
    """For each guess, the chance that some other unsearched place holds what is sought.

    Only the handiest places of a kind are offered, so each guess stands for those like it too.
    """
    offered = Counter(guess.kind for guess in held)
    left = Counter(t.type for x, t in beliefs.things.items() if x not in beliefs.searched)
    places = [(x, 1 - chance, max(left[x.kind] / offered[x.kind], 1)) for x, chance in held.items()]
    return {
        guess: 1 - prod(empty ** (count - (x is guess)) for x, empty, count in places)
        for guess in held
    }


def _expected_cost(plan: Plan, chances: list[float]) -> float:
    """A plan's expected cost, if refused steps are retried and giving up means starting again."""
    cost = 0.0
    for step, chance in zip(plan.steps, chances, strict=True):
        tries = sum((1 - chance) ** earlier for earlier in range(STRIKES))
        cost = (cost + tries * step.cost) / max(tries * chance, LEAST)
    return cost
