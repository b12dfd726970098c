"""Memory: the state's region, similar episodes' continuations, and their consensus."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from hearth.services.memory import amending, embedding
from hearth.services.memory.episodes import Episodes, Past, refusals_shelf, shelf_of
from hearth.services.memory.index import Indexes
from hearth.services.memory.reminding import remind
from hearth.services.memory.rulebook import Rulebook
from hearth.shared.home import experience, whereabouts
from hearth.shared.home.beliefs import Beliefs, unpack
from hearth.shared.home.experience import Move, Recollection
from hearth.shared.home.kinds import graph
from hearth.shared.home.worlds import world
from hearth.shared.runtime.bus.messages import Case, Episode, Lesson, Message, Recalled, Situation
from hearth.shared.runtime.settings import settings

NEIGHBOURS = 12
MOST_SOUGHT = 4
HALF_LIFE = 1000  # episodes
OTHER_HOME = 0.3  # what an episode elsewhere is worth beside one in this home
SEASONED = 300  # episodes in a world, after which there is no more looking round for its own sake


class Memory:
    def __init__(self) -> None:
        self._episodes = Episodes()
        self._indexes = Indexes(self._episodes)
        self._rules = Rulebook()

    def handle(self, message: Message) -> Iterator[Message]:
        task, turn = message.task, message.turn
        if isinstance(message, Episode):
            if settings().learning.memory:
                self._learn(message)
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
        attempts, case.attempts = case.attempts, []
        if settings().learning.memory:
            amending.learn(task, attempts, self._rules)
            amending.advise(case, beliefs, self._rules)
        if beliefs.pddl:  # all is in sight there, so there is nothing to recall
            yield Recalled(task=task, turn=turn, case=case)
            return
        case.explore |= self._curious(case, beliefs)
        leads = []
        if case.in_home and beliefs.visible is not None and settings().learning.memory:
            leads = remind(case, beliefs, whereabouts.load())
            case.beliefs = beliefs.pack()
        recollection = self.recall(case, beliefs, leads)
        yield Recalled(task=task, turn=turn, case=case, recollection=recollection)

    def _learn(self, episode: Episode) -> None:
        amending.learn(episode.task, episode.attempts, self._rules)
        if episode.survey:
            with whereabouts.changing() as home:
                home.learn(episode.task, episode.survey, episode.at)
        if episode.trials:  # or else it took no step
            self._episodes.add(episode)
            for sought in {moment.sought for moment in episode.moments}:
                # Now, so that the next task doesn't wait for it.
                self._indexes[shelf_of(episode.world, episode.task_type, sought)].catch_up()

    def recall(self, case: Case, beliefs: Beliefs, leads: list[experience.Memory]) -> Recollection:
        named, sought = embedding.wanted(case.goal, beliefs)
        state = embedding.features(beliefs)
        features = [*state, *(f"want:{kind}" for kind in named)]
        recollection = Recollection(features, sought, embedding.region(*state), beliefs.phase)
        if not settings().learning.memory:
            return recollection
        for kind in sought[:MOST_SOUGHT] or [""]:
            query = [*state, f"want:{kind}"] if kind else features
            shelf = shelf_of(beliefs.world, case.goal.task_type(), kind)
            for past, similarity in self._nearest(shelf, query):
                if past.moment.sought == kind:
                    recollection.memories.append(_weigh(past, similarity, state))
        for past, _ in self._nearest(refusals_shelf(beliefs.world), features):
            recollection.refused += (
                m for m in past.moment.refused if m not in recollection.refused
            )
        lineage = graph().lineage
        for lead in leads:
            recollection.memories += (
                replace(lead, sought=kind) for kind in lineage(lead.sought) if kind in sought
            )
        recollection.memories.sort(key=lambda memory: -memory.weight)
        recollection.consensus = _consensus(recollection.memories)
        return recollection

    def _nearest(self, shelf: str, features: list[str]) -> list[tuple[Past, float]]:
        found: list[tuple[Past, float]] = []
        for state, similarity in self._indexes[shelf].nearest(features, NEIGHBOURS):
            if room := NEIGHBOURS - len(found):
                found += ((past, similarity) for past in self._episodes.in_state(state, room))
        return found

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


def _weigh(past: Past, similarity: float, state: list[str]) -> experience.Memory:
    moment = past.moment
    same_home = all(f in moment.features for f in state if f.startswith("home"))
    weight = max(similarity, 0) ** 4 * past.reward * 0.5 ** (past.age / HALF_LIFE)
    weight *= 1 if same_home else OTHER_HOME
    return experience.Memory(past.episode, weight, moment.continuation, same_home, moment.sought)


def _consensus(memories: list[experience.Memory]) -> Move | None:
    votes: defaultdict[Move, float] = defaultdict(float)
    for memory in memories:
        for move in memory.continuation[:1]:
            votes[move] += memory.weight
    return max(votes, key=votes.__getitem__, default=None)
