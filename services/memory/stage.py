"""Memory: the state's region, similar episodes' continuations, and their consensus."""

from collections import defaultdict
from collections.abc import Iterator

from hearth.services.memory import embedding
from hearth.services.memory.episodes import Episodes, Neighbour
from hearth.shared.bus.messages import Case, Episode, Lesson, Message, Recalled, Situation
from hearth.shared.config.settings import settings
from hearth.shared.knowledge.worlds import world
from hearth.shared.model import plans
from hearth.shared.model.beliefs import Beliefs, unpack
from hearth.shared.model.plans import Move, Recollection

NEIGHBOURS = 12
MOST_SOUGHT = 4
HALF_LIFE = 1000  # episodes
OTHER_HOME = 0.3  # what an episode elsewhere is worth beside one in this home
SEASONED = 300  # episodes in a world, after which there is no more looking round for its own sake


class Memory:
    def __init__(self) -> None:
        self._episodes = Episodes()

    def handle(self, message: Message) -> Iterator[Message]:
        task, turn = message.task, message.turn
        if isinstance(message, Episode):
            if settings().learning.memory:
                self._episodes.add(message)
                self._episodes.index(message)  # now, so that the next task doesn't wait for it
            yield Lesson(
                task=task,
                turn=turn,
                world=message.world,
                task_type=message.task_type,
                trials=message.trials,
            )
            return
        assert isinstance(message, Situation)
        case, beliefs = message.case, unpack(message.case.beliefs)
        case.explore |= self._curious(case, beliefs)
        yield Recalled(task=task, turn=turn, case=case, recollection=self.recall(case, beliefs))

    def recall(self, case: Case, beliefs: Beliefs) -> Recollection:
        named, sought = embedding.wanted(case.goal, beliefs)
        state = embedding.features(beliefs)
        features = [*state, *(f"want:{kind}" for kind in named)]
        recollection = Recollection(features, sought, embedding.region(*state), beliefs.phase)
        if not settings().learning.memory:
            return recollection
        for kind in sought[:MOST_SOUGHT] or [""]:
            query = [*state, f"want:{kind}"] if kind else features
            for each in self._episodes.nearest(
                beliefs.world, case.goal.task_type(), query, NEIGHBOURS
            ):
                if each.moment.sought == kind:
                    recollection.memories.append(_weigh(each, state))
                    recollection.refused += (
                        m for m in each.moment.refused if m not in recollection.refused
                    )
        recollection.memories.sort(key=lambda memory: -memory.weight)
        recollection.consensus = _consensus(recollection.memories)
        return recollection

    def _curious(self, case: Case, beliefs: Beliefs) -> bool:
        """A game costs nobody anything, so while learning, the agent looks round it first."""
        learning = settings().learning
        return (
            world(beliefs.world).game
            and learning.memory
            and not case.frozen
            and len(case.history) < learning.curiosity
            and not self._episodes.has_at_least(SEASONED, beliefs.world)
        )


def _weigh(neighbour: Neighbour, state: list[str]) -> plans.Memory:
    moment = neighbour.moment
    same_home = all(f in moment.features for f in state if f.startswith("home"))
    weight = (
        max(neighbour.similarity, 0) ** 4 * neighbour.reward * 0.5 ** (neighbour.age / HALF_LIFE)
    )
    weight *= 1 if same_home else OTHER_HOME
    return plans.Memory(neighbour.episode, weight, moment.continuation, same_home, moment.sought)


def _consensus(memories: list[plans.Memory]) -> Move | None:
    votes: defaultdict[Move, float] = defaultdict(float)
    for memory in memories:
        for move in memory.continuation[:1]:
            votes[move] += memory.weight
    return max(votes, key=votes.__getitem__, default=None)
