"""The scorer: of the valid plans, the one with the best chance of success for its cost."""

from collections.abc import Iterator
from math import prod

from msgspec.structs import asdict

from hearth.services.scorer.counts import Count, Counts, anything, contexts
from hearth.services.scorer.network import Source, chances
from hearth.shared.bus.messages import Candidates, Decision, Learned, Lesson, Message
from hearth.shared.config.settings import settings
from hearth.shared.model.beliefs import unpack
from hearth.shared.model.plans import Assumption, Plan, Trial

# Chosen on training games, with their rooms held out in turn.
# The trials after which a context is trusted as much as all that is broader, most exact first.
HALF_TRUST = (100.0, 100.0, 4.0)
PLACE_HALF_TRUST = 20.0
PLACE_SHARE = 0.7  # of the rest, for how often the kind of place holds whatever is sought
MEMORY_HALF_TRUST = 1.0
MEMORY_HALF_TRUST_BESIDE_COUNTS = 4.0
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
        yield Decision(**asdict(message))

    def score(self, candidates: Candidates) -> None:
        """Give each plan its chance and its expected steps, and put the best first."""
        beliefs = unpack(candidates.case.beliefs)
        seen = candidates.recollection
        context = beliefs.world, candidates.case.goal.task_type()

        def trial(*action: str) -> Trial:
            return Trial(seen.region, seen.phase, action, True)

        looks: list[list[list[Source]]] = []
        risks: list[list[list[Source]]] = []
        for plan in candidates.plans:
            guess = plan.assumption
            kinds = guess.sought if guess else ()
            looks.append(
                [self._look(*context, trial("look", k, guess.kind), guess) for k in kinds if guess]
            )
            actions = (step.action for step in plan.steps[: plan.probe or None])
            steps = (
                trial(a.verb, *(beliefs.things[x].type for x in a.things if x >= 0))
                for a in actions
            )
            risks.append([sources for step in steps if (sources := self._risk(*context, step))])
        queries = [sources for group in (*looks, *risks) for sources in group]
        answers = iter(chances(queries) if queries else ())
        finds = [1 - prod(1 - next(answers) for _ in group) if group else 1.0 for group in looks]
        for plan, find, group in zip(candidates.plans, finds, risks, strict=True):
            unlikely = plan.assumption and plan.assumption.destination
            chance = find * prod(next(answers) for _ in group)
            plan.chance = LEAST if unlikely else max(chance, LEAST)
            plan.cost = _expected_steps(plan)
        candidates.plans.sort(key=lambda plan: plan.cost)

    def _look(self, world: str, task_type: str, trial: Trial, guess: Assumption) -> list[Source]:
        counts = self._read(contexts(world, task_type, trial))
        patience = MEMORY_HALF_TRUST_BESIDE_COUNTS if counts[-1].trials else MEMORY_HALF_TRUST
        [place] = self._read([anything(world, trial)])
        roomy = _source(place, PLACE_HALF_TRUST, guess.share)
        return [
            Source(min(guess.support, MOST), guess.evidence / (guess.evidence + patience)),
            *(
                _source(count, half, guess.share)
                for count, half in zip(counts, HALF_TRUST, strict=True)
            ),
            Source(roomy.chance, PLACE_SHARE * roomy.trust),
            Source(1 - (1 - guess.prior) ** (1 / len(guess.sought)), 1),
        ]

    def _risk(self, world: str, task_type: str, trial: Trial) -> list[Source]:
        """Nothing for an action that has never been refused."""
        counts = self._read(contexts(world, task_type, trial))
        if counts[-1].successes == counts[-1].trials:
            return []
        counted = (_source(count, half) for count, half in zip(counts, HALF_TRUST, strict=True))
        return [Source(0, 0), *counted, Source(0, 0), Source(1, 1)]

    def _read(self, keys: list[str]) -> list[Count]:
        return [self._counts[key] if settings().learning.scorer else Count() for key in keys]


def _source(count: Count, half_trust: float, share: float = 1.0) -> Source:
    chance = share * count.successes / count.trials if count.trials else 0
    return Source(min(chance, MOST), count.trials / (count.trials + half_trust))


def _expected_steps(plan: Plan) -> float:
    """Trying places in this order takes the fewest steps on average."""
    at_stake = plan.probe or len(plan.steps)
    return at_stake / plan.chance + len(plan.steps) - at_stake
