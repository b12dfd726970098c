"""Which of a team's steps get in each other's way, by the model's own needs and effects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

from hearth.shared.planning.grounding.dependencies import leaves
from hearth.shared.planning.grounding.graph import GroundAction
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.actors import split_actor
from hearth.shared.planning.model.domains import DID
from hearth.shared.planning.model.formulas import Term
from hearth.shared.planning.model.models import reached

EVERY_ORDER = 4  # of so many steps at one moment is tried


@dataclass(eq=False)
class Item:
    """A step or an event, as it was in a plan in which the characters take turns."""

    action: GroundAction
    actor: int | None  # none for an event, unless it is one's deed
    guards: list[int]  # held then, and must again
    touches: set[Term]
    reads: set[int]
    writes: set[int]

    @property
    def is_step(self) -> bool:
        return not self.action.schema.event

    def interferes_with(self, other: "Item") -> bool:
        if self.actor == other.actor or self.touches & other.touches:
            return True
        return bool(self.writes & (other.reads | other.writes) or self.reads & other.writes)


def items_of(actions: Sequence[GroundAction], states: Sequence[State]) -> list[Item]:
    """A step is to stay as usual as it was, and one that meets a later stage waits for its turn."""
    grounding, stage, items = states[0].grounding, 0, list[Item]()
    model = grounding.model
    assert model.team

    def lasting(literals: Iterator[int]) -> set[int]:
        return {abs(each) for each in literals if grounding.facts[abs(each)][0] != DID}

    asked = [leaves(grounding, grounding.literal(each.formula, {})) for each in model.stages]
    for action, state, after in zip(actions, states, states[1:], strict=False):
        usual = grounding.literal(action.schema.usually, action.binding)
        guards = [usual] if state.holds(usual) else []
        if stage and any(after.holds(x) and not state.holds(x) for x in asked[stage]):
            guards.append(grounding.fluent(reached(stage - 1)))
        verb, actor = split_actor(action.schema.name)
        touches = set() if verb in model.team.walks else set(action.arguments)
        reads = lasting(x for need in (*action.needs, *guards) for x in state.supports(need))
        writes = lasting(iter(state.flipped ^ after.flipped))
        item = Item(action, None if action.schema.event else actor, guards, touches, reads, writes)
        if items and action.schema in model.events:  # a deed goes with the step that does it
            item.actor = items[-1].actor
            items[-1].reads |= reads
        items.append(item)
        stage += action.schema in grounding.milestones
    return items


def at_the_earliest(items: Sequence[Item]) -> list[list[Item]]:
    """Each comes just after the last before it that it interferes with. An event takes no time."""
    times: dict[Item, int] = {}
    for item in items:
        earlier = (time for other, time in times.items() if item.interferes_with(other))
        times[item] = max(earlier, default=0) + item.is_step
    moments: dict[int, list[Item]] = {}
    for item in sorted(items, key=lambda x: (times[x], x.actor is None, x.actor or 0)):
        moments.setdefault(times[item], []).append(item)
    return list(moments.values())


def clashes(state: State, moments: Sequence[Sequence[Item]]) -> Iterator[Sequence[Item]]:
    """Steps that have been put at one moment, and can't be."""
    for items in moments:
        steps = [item for item in items if item.is_step]
        if len(steps) > 1 and not commute(state, [item.action for item in steps]):
            able = combinations((item for item in steps if state.allows(item.action)), 2)
            pairs = [[a, b] for a, b in able if not commute(state, [a.action, b.action])]
            yield from pairs or [steps]
        for item in items:
            state = state.after(item.action)


def commute(state: State, steps: Sequence[GroundAction]) -> bool:
    """Steps are truly at one moment only if they could be taken in any order."""
    turns = [[*steps[at:], *steps[:at]] for at in range(len(steps))]
    orders = permutations(steps) if len(steps) <= EVERY_ORDER else [*turns, steps[::-1]]
    return all(is_sound(state, order) for order in orders)


def is_sound(state: State, actions: Sequence[GroundAction], wanted: Sequence[int] = ()) -> bool:
    for action in actions:
        before, state = state, state.after(action)
        if not before.allows(action) or before.broken_by(state):
            return False
    return all(map(state.holds, wanted))
