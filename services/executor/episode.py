"""What a task has shown so far, to be made into an episode when it ends."""

import time

from msgspec import Struct

from hearth.shared.home.beliefs import Beliefs, Survey, unpack
from hearth.shared.home.experience import Moment, Move, Recollection, Trial
from hearth.shared.home.kinds import graph
from hearth.shared.home.spots import Atlas
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.plans import Action
from hearth.shared.runtime.bus.messages import Case, Episode

CONTINUATION = 8  # steps
FAILED = 0.2  # the reward of an episode that did not end done: what it saw is still worth a little


class Look(Struct):
    """A place seen into for the first time."""

    move: Move
    share: float
    region: int
    phase: str
    sought: list[str]
    found: list[str]


class EpisodeDraft(Struct):
    world: str = ""
    features: list[str] = []  # of the first state
    region: int = 0
    phase: str = ""
    sought: list[str] = []
    targets: list[str] = []  # all that was ever sought
    looks: list[Look] = []
    moves: list[Move] = []
    refused: list[Move] = []
    trials: list[Trial] = []
    fetched: dict[int, int] = {}

    def decided(self, beliefs: Beliefs, recollection: Recollection) -> None:
        self.world = beliefs.world
        self.features = self.features or recollection.features
        self.region, self.phase, self.sought = (
            recollection.region,
            beliefs.phase,
            recollection.sought,
        )
        self.targets += (kind for kind in self.sought if kind not in self.targets)

    def stepped(self, action: Action, before: Beliefs, after: Beliefs, success: bool) -> None:
        if before.pddl:  # its things have no kinds, so nothing would carry over
            return
        atlas = Atlas(before)
        move = atlas.move(action)
        (self.moves if success else self.refused).append(move)
        deed = action.verb, *(spot.kind for spot in move.spots)
        last = move.spots[-1] if move.spots else None
        self.trials.append(Trial(self.region, before.phase, deed, success, spot=last))
        for x in set(after.held()).difference(before.held()) & before.things.keys():
            if (source := next(before.holders(x), before.room_of(x))) is not None:
                self.fetched.setdefault(x, source)
        places = [x for x in after.searched if x not in before.searched and x in before.things]
        if place := sorted(places, key=lambda x: x not in action.things)[:1]:
            new = after.things.keys() - before.things.keys()
            listed = {*new, *after.sources("inside", place[0])} if world(self.world).game else new
            found = sorted({after.things[x].type for x in listed})
            move = atlas.move(Action(action.verb, (place[0],)))
            share = atlas.share(place[0])
            self.looks.append(Look(move, share, self.region, before.phase, self.sought, found))

    def episode(self, task: str, turn: int, task_type: str, done: bool) -> Episode:
        """In a game, a look teaches where everything is, and not only what was sought."""
        seen = (
            {kind for look in self.looks for kind in look.found}
            if world(self.world).game
            else set()
        )
        state = [feature for feature in self.features if not feature.startswith("want")]
        moments = [
            Moment(self.features, "", self.moves[:CONTINUATION], list(dict.fromkeys(self.refused)))
        ]
        trials, sightings = self.trials.copy(), []
        for kind in sorted({*seen, *self.targets}):
            hits = self._looks_that_found(kind)
            if not hits:
                continue
            moments.append(Moment([*state, f"want:{kind}"], kind, [look.move for look in hits]))
            sightings += [(kind, look.move.spots[0].kind) for look in hits if _has(look, kind)]
            for look in self.looks:
                if kind in seen or kind in look.sought:
                    action = "look", kind, look.move.spots[0].kind
                    phase = look.phase if kind in self.targets else ""
                    trials.append(Trial(look.region, phase, action, look in hits, look.share))
        return Episode(
            task=task,
            turn=turn,
            world=self.world,
            task_type=task_type,
            reward=1.0 if done else FAILED,
            at=time.time(),
            moments=moments,
            trials=trials,
            sightings=sightings,
        )

    def survey(self, case: Case) -> Survey | None:
        return Survey(unpack(case.beliefs), self.fetched) if case.in_home else None

    def _looks_that_found(self, kind: str) -> list[Look]:
        """Entering a room counts too, if the thing was then found in one of its cupboards."""
        rooms = {look.move.spots[0].room for look in self.looks if _has(look, kind)}
        return [look for look in self.looks if _has(look, kind) or look.move.spots[0].kind in rooms]


def _has(look: Look, kind: str) -> bool:
    kinds = graph()
    return any(kind in kinds.lineage(found) for found in look.found)
