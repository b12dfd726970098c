"""The scorer: of the valid plans, the one with the best chance of success for its cost."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from math import prod

import msgspec
from msgspec.structs import asdict

from hearth.services.scorer.counts import Count, Counts, anything, contexts, one_thing
from hearth.services.scorer.network import given_present, learned
from hearth.shared.home.beliefs import Beliefs, unpack
from hearth.shared.home.experience import Trial
from hearth.shared.home.spots import Atlas
from hearth.shared.limits import STRIKES
from hearth.shared.planning.model.plans import Action, Assumption, Plan
from hearth.shared.runtime.bus.messages import Candidates, Decision, Learned, Lesson, Message
from hearth.shared.runtime.settings import settings

# Chosen on training games, with their rooms held out in turn.
STRENGTHS = (100.0, 100.0, 4.0)  # the trials that each context's prior is worth, most exact first
PLACE_STRENGTH = 20.0
PLACE_SHARE = 0.7  # how far it counts that a kind of place often holds whatever is sought
STRENGTH_BESIDE_MEMORY = 4.0  # in episodes' weight, of a chance that has counts behind it
STRENGTH_OF_KIND = 1.0  # in trials of one thing, of what is known of all that are like it
LEAST, MOST = 0.0005, 0.98


class Scorer:
    def __init__(self) -> None:
        self._counts = Counts()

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
            message.cast = recast.cast
            message.problem = msgspec.Raw(msgspec.msgpack.encode(recast.problem))
        yield Decision(**asdict(message))

    def score(self, candidates: Candidates) -> None:
        """Give each plan its chance and its expected cost, and put the best first."""
        beliefs = unpack(candidates.case.beliefs)
        seen, atlas = candidates.recollection, Atlas(beliefs)
        world, task_type = beliefs.world, candidates.case.goal.task_type()

        def counts(*action: str) -> list[Count]:
            trial = Trial(seen.region, seen.phase, action, True)
            return [self._count(context) for context in contexts(world, task_type, trial)]

        # What was seen in other homes is in the counts already.
        at_home = any(memory.same_home for memory in seen.memories)

        def holds(guess: Assumption) -> float:
            if guess.destination:
                return LEAST
            roomy = self._count(anything(world, guess.kind))
            looks = (
                _look(counts("look", kind, guess.kind), roomy, guess, at_home)
                for kind in guess.sought
            )
            return max(1 - prod(1 - chance for chance in looks), LEAST)

        @cache
        def allowed(action: Action) -> float:
            spots = [atlas.spot(x) for x in action.things if x in beliefs.things]
            chance = _refined(1.0, counts(action.verb, *(spot.kind for spot in spots)))
            for last in spots[-1:]:
                own = self._count(one_thing(world, action.verb, last))
                chance = learned(own, chance, STRENGTH_OF_KIND)
            return chance

        held = {
            plan.assumption: holds(plan.assumption) for plan in candidates.plans if plan.assumption
        }
        finds = given_present(list(held.values()), _copies(list(held), beliefs))
        found = dict(zip(held, finds, strict=True))
        for plan in candidates.plans:
            chances, guess = [allowed(step.action) for step in plan.steps], plan.assumption
            plan.chance = max(prod(chances) * (found[guess] if guess else 1), LEAST)
            plan.cost = _expected_cost(plan, chances) / (held[guess] if guess else 1)
        candidates.plans.sort(key=lambda plan: plan.cost)

    def _count(self, context: str) -> Count:
        return self._counts[context] if settings().learning.scorer else Count()


def _look(counts: list[Count], roomy: Count, guess: Assumption, at_home: bool) -> float:
    """P(holds): from the knowledge graph, through ever more exact counts, to like episodes."""
    rate = (1 - (1 - guess.prior) ** (1 / len(guess.sought))) / guess.share
    rate += PLACE_SHARE * (learned(roomy, rate, PLACE_STRENGTH) - rate)
    chance = min(guess.share * _refined(rate, counts), MOST)
    if counts[-1].trials and not at_home:
        return chance
    episodes = Count(guess.evidence * min(guess.support, MOST), guess.evidence)
    return learned(episodes, chance, STRENGTH_BESIDE_MEMORY if counts[-1].trials else 1)


def _refined(rate: float, counts: list[Count]) -> float:
    for count, strength in reversed(list(zip(counts, STRENGTHS, strict=True))):
        rate = learned(count, rate, strength)
    return rate


def _copies(guesses: list[Assumption], beliefs: Beliefs) -> list[float]:
    """How many places not yet looked at each guess stands for: only the handiest is offered."""
    offered = Counter(guess.kind for guess in guesses)
    left = Counter(t.type for x, t in beliefs.things.items() if x not in beliefs.searched)
    return [max(left[guess.kind] / offered[guess.kind], 1) for guess in guesses]


def _expected_cost(plan: Plan, chances: list[float]) -> float:
    """A refused step is tried again. If it is given up, all that was spent until then is lost."""
    cost = 0.0
    for step, chance in zip(plan.steps, chances, strict=True):
        tries = sum((1 - chance) ** earlier for earlier in range(STRIKES))
        cost = (cost + tries * step.cost) / max(tries * chance, LEAST)
    return cost
