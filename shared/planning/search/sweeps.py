"""Order: lays a subproblem's actions out as a sweep, a row of slots that may each stay empty."""

from collections.abc import Sequence
from math import inf

from hearth.shared.planning.grounding.graph import TRUE, GroundAction
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.relaxation import Relaxation
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.domains import DID

Slot = list[GroundAction]  # of which at most one is done


def sweep(state: State, actions: Sequence[GroundAction], goals: Sequence[int]) -> list[Slot]:
    """Outwards through the actions that lead somewhere new, and back through the others."""
    nodes = {action.node for action in actions}
    relaxed = Relaxation(state, [*goals, *nodes], dict.fromkeys(nodes, 1.0), nodes)
    outward: dict[tuple[float, str], Slot] = {}
    back: dict[tuple[float, str], Slot] = {}
    for action in actions:
        depth = relaxed.cost(action.node)
        if depth < inf:
            leads_on = any(depth <= relaxed.cost(made) < inf for _, made in action.changes())
            layers = outward if leads_on else back
            layers.setdefault((depth, action.schema.name), []).append(action)
    # An event may follow from a later action than the cheapest that leads to it.
    events = [layer for _, layer in sorted(outward.items()) if layer[0].schema.event]
    layers_in_order = [
        *(outward[key] for key in sorted(outward)),
        *events,
        *(back[key] for key in sorted(back, reverse=True)),
    ]
    return [slot for layer in layers_in_order for slot in _slots(layer, state.grounding)]


def _slots(layer: list[GroundAction], grounding: Grounding) -> list[Slot]:
    """Actions that undo each other's work, such as walks to two places, share a slot."""
    if len(layer) == 1:
        return [layer]
    slots: list[Slot] = []
    spoiled_by: dict[int, Slot] = {}
    for action in layer:
        made = [literal for condition, literal in action.effects[0] if condition == TRUE]
        rivals = (spoiled_by[each] for each in (*action.needs, *made) if each in spoiled_by)
        slot = next(rivals, None)
        if slot is None:
            slots.append(slot := [])
            for _, literal in action.changes():
                if grounding.facts[abs(literal)][0] != DID:  # which every action undoes
                    spoiled_by.setdefault(-literal, slot)
        slot.append(action)
    return slots
