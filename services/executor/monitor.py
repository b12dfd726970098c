"""Holds what was observed against what the plan expected."""

from collections.abc import Collection

from hearth.shared.knowledge.worlds import World
from hearth.shared.model.beliefs import HANDS, Beliefs, Fact
from hearth.shared.model.goals import AGENT
from hearth.shared.model.plans import Step
from hearth.shared.model.truth import holds

PLACES = ("on", "inside")
SHOWN = ("state", *PLACES, *HANDS)


def is_note(fact: Fact, world: World) -> bool:
    """Whether a fact is the agent's own bookkeeping, which no observation shows."""
    return (fact[-1] if fact[0] == "state" else fact[0]) in world.notes


def missed(step: Step, after: Beliefs, world: World) -> list[Fact]:
    """What the step should have changed, and in plain sight did not."""

    def in_sight(fact: Fact) -> bool:
        things = (x for x in fact[1:] if isinstance(x, int))
        shown = fact[0] in SHOWN and not is_note(fact, world)
        return shown and (after.visible is None or all(x in after.visible for x in things))

    return [
        *(fact for fact in step.gains if in_sight(fact) and not holds(fact, after)),
        *(("no", *fact) for fact in step.losses if in_sight(fact) and holds(fact, after)),
    ]


def surprises(
    step: Step | None, before: Beliefs, after: Beliefs, watched: Collection[int]
) -> list[Fact]:
    """What changed, of the things that the plan counts on, though the step doesn't explain it."""
    expected = {*step.gains, *step.losses} if step else set()
    touched = set(step.action.things) if step else set()
    found: list[Fact] = []
    for x in (before.agent, *watched):
        if x in before.things and x not in touched:
            was, now = _facts(x, before), _facts(x, after)
            changed = sorted(now - was, key=str) + [("no", *f) for f in sorted(was - now, key=str)]
            found += (
                fact
                for fact in changed
                if fact[-3:] not in expected
                and touched.isdisjoint(fact[-1:])
                and (fact[-3] != "state" or x != before.agent or not step)
            )
    return found


def _facts(x: int, beliefs: Beliefs) -> set[Fact]:
    if x not in beliefs.things:
        return set()
    it = AGENT if x == beliefs.agent else x
    facts: set[Fact] = {("state", it, state) for state in beliefs.things[x].states}
    for relation in HANDS if x == beliefs.agent else PLACES:
        facts |= {(relation, it, y) for y in beliefs.targets(relation, x) if not beliefs.is_room(y)}
    if x != beliefs.agent and x not in beliefs.held() and (room := beliefs.room_of(x)) is not None:
        facts.add(("room", it, room))
    return facts
