"""Orders a subproblem's operators into a sweep: a sequence of slots, each of which may stay empty.

The encoding repeats the sweep, so its horizon is a number of sweeps and not of steps. A good order
needs few. Sweeps are the "patterns" of Cardellini, Giunchiglia and Maratea (2024).
"""

from collections.abc import Sequence
from math import inf

from hearth.shared.planning.grounding.graph import TRUE, Operator
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.relaxation import Relaxation
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.domains import DID

Slot = list[Operator]  # at most one of a slot's operators is chosen


def sweep(state: State, operators: Sequence[Operator], goals: Sequence[int]) -> list[Slot]:
    """The operators that reach a new fact, by rising relaxed depth; then the rest, by falling."""
    nodes = {operator.node for operator in operators}
    relaxed = Relaxation(state, [*goals, *nodes], dict.fromkeys(nodes, 1.0), nodes)
    outward: dict[tuple[float, str], Slot] = {}
    back: dict[tuple[float, str], Slot] = {}
    for operator in operators:
        depth = relaxed.cost(operator.node)
        if depth < inf:
            leads_on = any(depth <= relaxed.cost(made) < inf for _, made in operator.changes())
            layers = outward if leads_on else back
            layers.setdefault((depth, operator.schema.name), []).append(operator)
    # Events get a second slot, since a later operator may be what triggers them.
    events = [layer for _, layer in sorted(outward.items()) if layer[0].schema.event]
    layers_in_order = [
        *(outward[key] for key in sorted(outward)),
        *events,
        *(back[key] for key in sorted(back, reverse=True)),
    ]
    return [slot for layer in layers_in_order for slot in _slots(layer, state.grounding)]


def _slots(layer: list[Operator], grounding: Grounding) -> list[Slot]:
    """Split a layer into slots. Operators that exclude each other, such as two walks, share one."""
    if len(layer) == 1:
        return [layer]
    slots: list[Slot] = []
    deleted_by: dict[int, Slot] = {}
    for operator in layer:
        made = [literal for condition, literal in operator.effects[0] if condition == TRUE]
        rivals = (
            deleted_by[each] for each in (*operator.preconditions, *made) if each in deleted_by
        )
        slot = next(rivals, None)
        if slot is None:
            slots.append(slot := [])
            for _, literal in operator.changes():
                if grounding.facts[abs(literal)][0] != DID:  # every operator deletes `did`
                    deleted_by.setdefault(-literal, slot)
        slot.append(operator)
    return slots
