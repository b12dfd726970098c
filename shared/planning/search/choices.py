"""Settles a goal's choices before any step is planned: a model in, and a narrower goal out.

"A candle in each basket" has many ways, and a relaxed plan would put one candle in all of them.
Here clingo finds the nearest state that meets the goal and the domain's invariants, and the goal
keeps only the alternatives that are true there.
"""

from collections.abc import Iterator

from hearth.shared.planning.effort import Effort
from hearth.shared.planning.encoding.program import GroundProgram
from hearth.shared.planning.encoding.timeline import Timeline
from hearth.shared.planning.grounding.graph import FALSE, TRUE
from hearth.shared.planning.grounding.graph_queries import leaves, matches
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.formulas import (
    And,
    Formula,
    Or,
    all_of,
    conjuncts,
    free_variables,
)
from hearth.shared.planning.model.models import Model

CONFLICTS = 2_000
# What it costs to make a fact false, true by one action on its things, and true in another way.
DELETION, DIRECT, INDIRECT = 1, 2, 5


def settled_goal(model: Model, effort: Effort) -> Formula | None:
    """A goal that implies the model's, or None if that has no choices or no such state is found."""
    goal = model.stages[0].formula
    if model.stages[1:] or not _has_choices(goal):
        return None
    grounding = Grounding(model, effort.poll)
    if not grounding.domain.invariants:
        return None
    state = _nearest_state(grounding, grounding.literal(goal, {}), effort)
    return all_of(_chosen(goal, state)) if state else None


def _has_choices(formula: Formula) -> bool:
    if isinstance(formula, Or) and formula.count < len(formula.parts):
        return True
    return isinstance(formula, And | Or) and any(map(_has_choices, formula.parts))


def _chosen(formula: Formula, state: State) -> Iterator[Formula]:
    if isinstance(formula, And | Or):
        true = [x for x in formula.parts if state.holds(state.grounding.literal(x, {}))]
        for part in true[: formula.count] if isinstance(formula, Or) else true:
            yield from _chosen(part, state)
    else:
        yield formula


def _nearest_state(grounding: Grounding, goal: int, effort: Effort) -> State | None:
    start = State(grounding)
    lacking = (x for x in leaves(grounding, goal) if x > 0 and not start.holds(x))
    prices = {x: price for x in lacking if (price := _price(grounding, x))}
    for node in prices:
        grounding.table.add(grounding.facts[node])
    grounding.table.propagate()
    wanted = [goal, *(-breach for breach in grounding.instances(grounding.domain.invariants))]
    # An invariant that is broken already binds nothing.
    wanted[1:] = filter(start.holds, wanted[1:])
    program = GroundProgram(effort)
    timeline = Timeline(program, start, [], wanted, [], free=True)
    flips: dict[int, int] = {}
    for node in list(timeline.facts):
        is_true = start.holds(node)
        if price := (_price(grounding, -node) and DELETION) if is_true else prices.get(node, 0):
            flips[flip := program.choice()] = node
            program.minimise(flip, price, priority=0)
            timeline.set(node, -flip if is_true else flip)
    values = [value for value in map(timeline.value, wanted) if value != TRUE]
    true = None if FALSE in values else program.solve(values, list(flips), CONFLICTS)
    return None if true is None else State(grounding, frozenset(flips[x] for x in true))


def _price(grounding: Grounding, literal: int) -> int:
    """Of bringing a literal about, or 0 if the things in it rule out every action."""
    prices = []
    for schema, effect, binding in matches(grounding, literal):
        parts = (*conjuncts(schema.precondition), *conjuncts(effect.condition))
        bound = (x for x in parts if binding.keys() >= {*free_variables(x)})
        if all(grounding.literal(part, binding) != FALSE for part in bound):
            prices.append(DIRECT if binding.keys() >= {*schema.parameters} else INDIRECT)
    return min(prices, default=0)
