"""Memory: takes a task's situation, and adds what earlier tasks have shown that bears on it.

That is the learned rules, the remembered things of the home, and what was done next in similar
states. When a task ends, memory takes its episode and learns from it.
"""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from hearth.services.memory import embedding, rule_learning, whereabouts
from hearth.services.memory.episodes import Episodes, Past, partition_of, refusals_partition
from hearth.services.memory.index import Indexes
from hearth.services.memory.remembered_things import add_remembered
from hearth.services.memory.rule_store import Rulebook
from hearth.shared.home import experience
from hearth.shared.home.beliefs import Beliefs, unpack
from hearth.shared.home.experience import AbstractAction, Recollection
from hearth.shared.home.kinds import graph
from hearth.shared.home.worlds import world
from hearth.shared.runtime.bus.messages import (
    Case,
    Episode,
    Lesson,
    Message,
    PartlyPerceived,
    Perceived,
    Recalled,
    Situation,
)
from hearth.shared.runtime.settings import settings

NEIGHBOURS = 12  # past states that are recalled for one query
MOST_SOUGHT = 4  # kinds whose searches are recalled in one lap
HALF_LIFE = 1000  # episodes
OTHER_HOME = 0.3  # what an episode elsewhere is worth beside one in this home
ENOUGH_EPISODES = 300  # episodes in a world, after which the agent no longer explores it


class Memory:
    def __init__(self) -> None:
        self._episodes = Episodes()
        self._indexes = Indexes(self._episodes)
        self._rules = Rulebook()
        whereabouts.load()  # so that a damaged store stops the start, as the others do

    def handle(self, message: Message) -> Iterator[Message]:
        match message:
            case PartlyPerceived():
                yield self._add_last_seen(message)
            case Situation():
                yield self._recalled(message)
            case Episode():
                if settings().learning.memory:
                    self._learn(message)
                yield Lesson(
                    task=message.task,
                    turn=message.turn,
                    world=message.world,
                    task_type=message.task_type,
                    trials=message.trials,
                )

    def _add_last_seen(self, message: PartlyPerceived) -> Perceived:
        """Let the interpreter say where a thing that is out of sight was last seen."""
        case, beliefs, home = message.case, unpack(message.case.beliefs), whereabouts.load()
        if home.is_of(beliefs):
            beliefs.last_seen = home.last_places()
            case.beliefs = beliefs.pack()
        return Perceived(task=message.task, turn=message.turn, case=case)

    def _recalled(self, message: Situation) -> Recalled:
        task, turn = message.task, message.turn
        case, beliefs = message.case, unpack(message.case.beliefs)
        attempts, case.progress.attempts = case.progress.attempts, []
        if settings().learning.memory:
            rule_learning.learn(task, attempts, self._rules)
            rule_learning.advise(case, beliefs, self._rules)
        if not world(beliefs.world).has_kinds:  # episodes are in terms of kinds
            return Recalled(task=task, turn=turn, case=case)
        case.advice.curious = self._curious(case, beliefs)
        hints = []
        if case.request.in_home and beliefs.visible is not None:
            home = whereabouts.load() if settings().learning.memory else whereabouts.Whereabouts()
            hints = add_remembered(case, beliefs, home)
            case.beliefs = beliefs.pack()
        recollection = self.recall(case, beliefs, hints)
        return Recalled(task=task, turn=turn, case=case, recollection=recollection)

    def _learn(self, episode: Episode) -> None:
        rule_learning.learn(episode.task, episode.attempts, self._rules)
        if episode.survey:
            with whereabouts.changing() as home:
                home.learn(episode.task, episode.survey, episode.at)
        if episode.trials:  # a task that took no step has none
            self._episodes.add(episode)
            for sought in {moment.sought for moment in episode.moments}:
                # Now, so that the next task doesn't wait for it.
                self._indexes[partition_of(episode.world, episode.task_type, sought)].catch_up()

    def recall(self, case: Case, beliefs: Beliefs, hints: list[experience.Memory]) -> Recollection:
        named, sought = embedding.wanted(case.goal, beliefs)
        state = embedding.features(beliefs)
        features = [*state, *(f"want:{kind}" for kind in named)]
        recollection = Recollection(features, sought, embedding.region(*state), beliefs.phase)
        if not settings().learning.memory:
            return recollection
        for kind in sought[:MOST_SOUGHT] or [""]:
            query = [*state, f"want:{kind}"] if kind else features
            partition = partition_of(beliefs.world, case.goal.task_type(), kind)
            for past, similarity in self._nearest(partition, query):
                if past.moment.sought == kind:
                    recollection.memories.append(_weigh(past, similarity, state))
        for past, _ in self._nearest(refusals_partition(beliefs.world), features):
            recollection.refused += (
                m for m in past.moment.refused if m not in recollection.refused
            )
        lineage = graph().lineage
        for hint in hints:
            recollection.memories += (
                replace(hint, sought=kind) for kind in lineage(hint.sought) if kind in sought
            )
        recollection.memories.sort(key=lambda memory: -memory.weight)
        recollection.consensus = _consensus(recollection.memories)
        return recollection

    def _nearest(self, partition: str, features: list[str]) -> list[tuple[Past, float]]:
        found: list[tuple[Past, float]] = []
        for state, similarity in self._indexes[partition].nearest(features, NEIGHBOURS):
            if wanted := NEIGHBOURS - len(found):
                found += ((past, similarity) for past in self._episodes.in_state(state, wanted))
        return found

    def _curious(self, case: Case, beliefs: Beliefs) -> bool:
        """Whether to look round before starting, as a learning agent does where steps are free."""
        learning = settings().learning
        return (
            world(beliefs.world).free_to_explore
            and learning.memory
            and not case.request.frozen
            and len(case.progress.history) < learning.curiosity
            and not self._episodes.has_at_least(ENOUGH_EPISODES, beliefs.world)
        )


def _weigh(past: Past, similarity: float, state: list[str]) -> experience.Memory:
    moment = past.moment
    same_home = all(f in moment.features for f in state if f.startswith("home"))
    weight = max(similarity, 0) ** 4 * past.reward * 0.5 ** (past.age / HALF_LIFE)
    weight *= 1 if same_home else OTHER_HOME
    return experience.Memory(past.episode, weight, moment.continuation, same_home, moment.sought)


def _consensus(memories: list[experience.Memory]) -> AbstractAction | None:
    votes: defaultdict[AbstractAction, float] = defaultdict(float)
    for memory in memories:
        for move in memory.continuation[:1]:
            votes[move] += memory.weight
    return max(votes, key=votes.__getitem__, default=None)
