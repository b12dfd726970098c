"""Landmarks: a distant subgoal and its relaxed plan in, and nearer conditions on the way out.

A recipe needs all its ingredients in the pot at once. One solve can't fetch them all, but they can
be fetched a few at a time, as if they were subgoals.
"""

from collections.abc import Iterator

from hearth.shared.planning.grounding.graph_queries import split
from hearth.shared.planning.grounding.relaxation import Relaxation
from hearth.shared.planning.grounding.states import State

DISTANT = 10  # operators in the relaxed plan of a subgoal that is worth splitting
INVOLVED = 7  # and of a landmark that has steps of its own to get right, so that it comes first
TRIVIAL = 2  # and of one that is left to the last solve, such as a switch


def landmarks(subgoal: int, state: State, relaxed: Relaxation) -> list[int]:
    """The conditions to make true next, with those beside them that already are; or none.

    They are parts of the first conjunction that the costliest line of the relaxed plan meets.
    """
    grounding, literal = state.grounding, subgoal
    while len(relaxed.plan([literal])) > DISTANT:
        parts = [] if literal in grounding.operators else [*_parts(literal, state, relaxed)]
        if not any(part in grounding.operators for part in parts):
            sizes = {x: len(relaxed.plan([x])) for x in parts if not state.holds(x)}
            if len(sizes) > 1 and (wanted := _first(sizes, relaxed)):
                return [*filter(state.holds, parts), *wanted]
        literal = max(relaxed.supports(literal), key=relaxed.cost)
    return []


def _parts(literal: int, state: State, relaxed: Relaxation) -> Iterator[int]:
    """Its conjuncts, where each disjunction stands for its cheapest part."""
    for part in split(state.grounding, literal):
        gate, cheapest = state.grounding.signed_gate(part), relaxed.supports(part)
        if gate and gate.threshold == 1 and cheapest:
            yield from _parts(cheapest[0], state, relaxed)
        else:
            yield part


def _first(sizes: dict[int, int], relaxed: Relaxation) -> list[int]:
    if involved := [part for part, size in sizes.items() if size > INVOLVED]:
        return [max(involved, key=relaxed.cost)]
    return [part for part, size in sizes.items() if size > TRIVIAL]
