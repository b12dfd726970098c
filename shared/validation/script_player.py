"""Plays a script's steps in the model: steps in, and ground actions out.

A name such as "mug" may mean several things, so it searches for a choice that makes the script
work. One such choice for every step is a *reading*.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.goals import AGENT
from hearth.shared.home.worlds import world
from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.model.actors import name_for_actor, split_actor
from hearth.shared.planning.model.formulas import Formula, Term, any_of
from hearth.shared.planning.model.models import Model
from hearth.shared.planning.model.plans import Action
from hearth.shared.validation.mentions import MentionResolver, UnknownThingError
from hearth.shared.validation.steps import Claim, Mention, Step
from hearth.shared.validation.wording import wording

MOST_TRIES = 2_000  # steps to try, beyond the script's length, in search of a reading
MOST_CHOICES = 50  # ground actions to consider for one step

Reading = list[Action | None]  # None for a recovery step that was not called for


class ScriptPlayer:
    def __init__(self, model: Model, beliefs: Beliefs) -> None:
        self.model, self.beliefs, self.resolver = model, beliefs, MentionResolver(beliefs)
        self.replay = Replay(model)
        self.replay.let_events_happen()

    def can(self, action: Action) -> bool:
        atom = self.model.atom(action)
        return not (self.replay.unmet(atom) or self.replay.broken(atom))

    def do(self, action: Action) -> None:
        self.replay.do(self.model.atom(action))

    def has_reached_the_goal(self) -> bool:
        return self.replay.holds(self.model.condition(len(self.model.stages) - 1))

    def is_needless(self, step: Step, before: Reading) -> bool:
        return step.unless is not None and self._is_true(step.unless, before)

    def choices(self, step: Step, before: Reading) -> list[Action]:
        """The actions that a step may mean, the likeliest first. May raise `UnknownThingError`."""
        if step.actor >= len(self.beliefs.members()):
            raise UnknownThingError(f"the scene has no character {step.actor}")
        options = [self._things(mention, before, step.actor) for mention in step.things]
        verb = name_for_actor(step.verb, step.actor)
        return [Action(verb, things) for things in islice(product(*options), MOST_CHOICES)]

    def best_reading(self, steps: Sequence[Step]) -> Reading:
        """A reading that reaches the goal, or else gets furthest. The state is left as it was."""
        start, best = self.replay.state, Reading()
        reading: Reading = []
        stack = [(start, self._ways(steps, reading))]
        for _ in range(len(steps) + MOST_TRIES):
            state, ways = stack[-1]
            self.replay.state = state
            if len(reading) == len(steps) and self.has_reached_the_goal():
                best = reading
                break
            way = next(ways, False)
            if way is False:
                stack.pop()
                if not stack:
                    break
                reading.pop()
            elif way is None or (isinstance(way, Action) and self.can(way)):
                if way:
                    self.do(way)
                reading.append(way)
                stack.append((self.replay.state, self._ways(steps, reading)))
                best = max(best, reading.copy(), key=len)
        self.replay.state = start
        return best

    def _ways(self, steps: Sequence[Step], before: Reading) -> Iterator[Action | None]:
        for step in steps[len(before) : len(before) + 1]:
            try:
                if self.is_needless(step, before):
                    return iter([None])
                return iter([] if step.fault else self.choices(step, before))
            except UnknownThingError:
                break
        return iter([])

    def _things(self, mention: Mention, before: Reading, actor: int = 0) -> list[int]:
        """The things that a mention may mean: recently named ones first, then those here."""
        own = (
            action for action in reversed(before) if action and split_actor(action.verb)[1] == actor
        )
        recent = [x for action in own for x in action.things]
        who = self.beliefs.team[actor] if actor else AGENT
        if mention.words in wording().pronouns.split() and world(self.beliefs.world).has_kinds:
            if not recent:
                raise UnknownThingError(f"nothing has been named that '{mention.words}' could be")
            held = [x for x in recent if self.replay.holds(("holds", who, x))]
            return list(dict.fromkeys([recent[0], *held]))
        found = self.resolver.things(mention)
        if mention.place:
            places = self._things(mention.place, before, actor)
            found = [x for x in found if self.replay.holds(_at(x, places))]
            if not found:
                raise UnknownThingError(f"no {mention.words} is at the {mention.place.words}")
        if len(found) < 2:
            return found
        here = {x for x in found if self.replay.holds((name_for_actor("here", actor), x))}
        return sorted(found, key=lambda x: ([*recent, x].index(x), x not in here))

    def _is_true(self, claim: Claim, before: Reading) -> bool:
        predicate, *rest = wording().claims.get(claim.word, f"state ? {claim.word}").split()
        for x in self._things(claim.thing, before):
            terms: list[Term] = [x if word == "?" else word for word in rest]
            if self.replay.holds((predicate, *terms)):
                return True
        return False


def _at(x: int, places: Sequence[int]) -> Formula:
    return any_of((relation, x, y) for y in places for relation in ("on", "in"))
