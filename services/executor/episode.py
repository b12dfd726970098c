"""Gathers what memory will learn from: a task's steps in, an `Episode` and attempts out."""

import time

from msgspec import Struct
from msgspec.structs import replace

from hearth.shared.home.beliefs import SURE, Beliefs, Fact, Survey, unpack
from hearth.shared.home.case import Case
from hearth.shared.home.experience import AbstractAction, Moment, Recollection, Trial
from hearth.shared.home.kinds import graph
from hearth.shared.home.learned_rules import Attempt
from hearth.shared.home.lifting import Abstraction
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.plans import Action, Step
from hearth.shared.runtime.bus.messages import Episode

CONTINUATION = 8  # the steps of a task that memory offers to later ones like it
MOST_ATTEMPTS_OF_A_VERB = 3  # successes kept between two laps; each carries two sets of beliefs
FAILED = 0.2  # the reward of an episode that did not end done: what it saw is still worth a little


class Look(Struct):
    """The first sight of what is in a place."""

    move: AbstractAction
    share: float  # this place's share of what all places of its kind hold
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
    moves: list[AbstractAction] = []
    refused: list[AbstractAction] = []
    trials: list[Trial] = []
    fetched: dict[int, int] = {}  # where each thing that was picked up came from

    def decided(self, beliefs: Beliefs, recollection: Recollection) -> None:
        self.world = beliefs.world
        self.features = self.features or recollection.features
        self.region, self.phase = recollection.region, beliefs.phase
        self.sought = recollection.sought
        self.targets += (kind for kind in self.sought if kind not in self.targets)

    def stepped(self, step: Step, before: Beliefs, after: Beliefs, success: bool) -> None:
        if not world(before.world).has_kinds:  # with no kinds, nothing applies to another task
            return
        if before.team:  # a find can't be credited to one member, so no look is recorded
            agent = before.team[step.actor]
            before = replace(before, agent=agent, searched=after.searched)
            after = replace(after, agent=agent)
        action = step.action
        abstraction = Abstraction(before)
        move = abstraction.action(action)
        (self.moves if success else self.refused).append(move)
        deed = action.verb, *(thing.kind for thing in move.things)
        last = move.things[-1] if move.things else None
        self.trials.append(Trial(self.region, before.phase, deed, success, target=last))
        for x in set(after.held()).difference(before.held()) & before.things.keys():
            if (source := next(before.holders(x), before.room_of(x))) is not None:
                self.fetched.setdefault(x, source)
        places = sorted((after.looked_into() - before.looked_into()).intersection(before.things))
        if place := sorted(places, key=lambda x: x not in action.things)[:1]:
            new = after.things.keys() - before.things.keys()
            if world(self.world).lists_contents:
                new.update(after.sources("inside", place[0]))
            found = sorted({after.things[x].type for x in new})
            move = abstraction.action(Action(action.verb, (place[0],)))
            share = abstraction.share(place[0])
            self.looks.append(Look(move, share, self.region, before.phase, self.sought, found))

    def finished(self, task: str, turn: int, task_type: str, done: bool, case: Case) -> Episode:
        # A look that lists everything in a place is evidence about every kind, sought or not.
        full_looks = self.looks if world(self.world).lists_contents else []
        seen = {kind for look in full_looks for kind in look.found}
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
            sightings += [(kind, look.move.things[0].kind) for look in hits if _has(look, kind)]
            for look in self.looks:
                if kind in seen or kind in look.sought:
                    action = "look", kind, look.move.things[0].kind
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
            survey=Survey(unpack(case.beliefs), self.fetched) if case.request.in_home else None,
            attempts=case.progress.attempts,
        )

    def _looks_that_found(self, kind: str) -> list[Look]:
        """The looks that found a kind, with those that entered the room where it was found."""
        rooms = {look.move.things[0].room for look in self.looks if _has(look, kind)}
        return [
            look for look in self.looks if _has(look, kind) or look.move.things[0].kind in rooms
        ]


def note_attempt(
    case: Case, key: str, step: Step, refused: bool, before: Beliefs, after: Beliefs
) -> None:
    """Keep a step that a rule may be learned from: a refusal, a surprise, or a watched verb."""
    has_many_causes = after.team or step.at is not None  # other things happen at the same time
    is_in_doubt = any(each.chance(x) < SURE for each in (before, after) for x in step.action.things)
    if case.request.frozen or world(after.world).exact_rules or has_many_causes or is_in_doubt:
        return
    verb, progress = step.action.verb, case.progress
    noted = sum(attempt.action.verb == verb for attempt in progress.attempts)
    has_room = noted < MOST_ATTEMPTS_OF_A_VERB or bool(case.strategy.set_aside)
    if refused or (verb in case.advice.watched and has_room) or _surprised(step, before, after):
        attempt = Attempt(key, step.action, refused, before.pack(), after.pack(), progress.notes)
        progress.attempts.append(attempt)


def _surprised(step: Step, before: Beliefs, after: Beliefs) -> bool:
    def facts(beliefs: Beliefs) -> set[Fact]:
        both = (x for x in step.action.things if x in before.things and x in after.things)
        states = (("state", x, state) for x in both for state in beliefs.things[x].states)
        return {*beliefs.lasting_facts(), *states}

    return bool((facts(before) ^ facts(after)).difference(step.gains, step.losses))


def _has(look: Look, kind: str) -> bool:
    kinds = graph()
    return any(kind in kinds.lineage(found) for found in look.found)
