"""Queries on the ground graph: what a literal depends on, and what could achieve it."""

from collections.abc import Iterable, Iterator

from hearth.shared.planning.grounding.graph import TRUE, Operator
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.polynomials import atoms
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.domains import DID, Constraint, Effect, Schema
from hearth.shared.planning.model.formulas import Binding, unify


def matches(grounding: Grounding, literal: int) -> Iterator[tuple[Schema, Effect, Binding]]:
    """Each schema and effect that could achieve a fact's literal, with their binding."""
    if abs(literal) in grounding.numbers.comparisons:
        yield from _updates(grounding, literal)
        return
    fact = grounding.facts[abs(literal)]
    for known in (grounding.domain.achievers, grounding.event_achievers):
        for schema, effect in known.get((str(fact[0]), literal > 0), ()):
            if (binding := unify(effect.atom, fact)) is not None:
                yield schema, effect, binding


def _updates(grounding: Grounding, literal: int) -> Iterator[tuple[Schema, Effect, Binding]]:
    """The updates that could achieve a comparison if their amounts are positive, as effects."""
    margin = grounding.numbers.comparisons[abs(literal)].margin
    for number in atoms(margin):
        slope = literal * margin.get((number,), 0.0)
        harmful = "decrease" if slope > 0 else "increase" if slope < 0 else ""
        for schema in grounding.schemas.values():
            for each in (x for x in schema.updates if x.atom[0] == number[0]):
                if each.operator != harmful and (binding := unify(each.atom, number)) is not None:
                    yield schema, Effect(each.atom, True, each.variables, each.condition), binding


def leaves(grounding: Grounding, literal: int) -> list[int]:
    """The literals of the facts that a literal is built from."""
    return [each for each in below(grounding, [literal]) if abs(each) in grounding.facts]


def dependencies(grounding: Grounding, goals: Iterable[int]) -> list[Operator]:
    """The operators, of those that are ground already, that are relevant to the goals."""
    found = below(grounding, goals, through_operators=True)
    return [grounding.operators[each] for each in found if each in grounding.operators]


def below(
    grounding: Grounding, literals: Iterable[int], through_operators: bool = False
) -> list[int]:
    """All literals that some literals are built from, themselves included.

    With `through_operators`, it also follows facts to their achievers, and operators to their
    preconditions.
    """
    found = list(dict.fromkeys(literals))
    seen = set(found)
    for literal in found:
        if gate := grounding.signed_gate(literal):
            parts = gate.parts
        elif not through_operators:
            continue
        elif operator := grounding.operators.get(literal):
            # A harmful conditional effect is avoided by making its condition false.
            parts = operator.preconditions + [-condition for condition, _ in operator.effects[0]]
            parts += _update_inputs(grounding, operator) if operator.updates else ()
        elif literal < 0 and grounding.facts.get(-literal, ("",))[0] == DID:
            continue  # every operator deletes `did`
        else:
            parts = grounding.achievers.get(literal, [])
        for part in parts:
            if part not in seen:
                seen.add(part)
                found.append(part)
    return found


def _update_inputs(grounding: Grounding, operator: Operator) -> list[int]:
    """The operators and conditions that decide what an operator's updates do."""
    numbers = (x for update in operator.updates for x in atoms(update.amount))
    writers = (each.node for x in numbers for each in grounding.numbers.writers(x))
    return [*writers, *(sign * each.condition for each in operator.updates for sign in (1, -1))]


def disjuncts(grounding: Grounding, literal: int) -> list[int]:
    """A literal, and those of its parts that are each enough to make it true."""
    found = [literal]
    for each in found:
        gate = grounding.signed_gate(each)
        if gate and gate.threshold == 1 and not gate.cycle:
            is_universal = each < 0 and grounding.gates[-each].quantifier  # it may gain more parts
            found += () if is_universal else gate.parts
    return found


def sure_achievers(grounding: Grounding, literal: int) -> Iterator[Operator]:
    """The ground operators after which the literal of a fact holds, whatever the state."""
    for node in grounding.achievers.get(literal, ()):
        operator = grounding.operators.get(node)
        if operator and (TRUE, literal) in operator.effects[0]:
            is_undone = literal < 0 and any(made == -literal for _, made in operator.changes())
            if not is_undone:
                yield operator


def rule_breakers(start: State) -> dict[Operator, Constraint]:
    """The ground operators that can never be used, each with the rule that it is sure to break."""
    grounding = start.grounding
    return {
        operator: rule
        for breach, rule in list(grounding.forbidden.items())
        if not start.holds(breach)
        for literal in disjuncts(grounding, breach)
        for operator in sure_achievers(grounding, literal)
    }


def defusals(state: State, operator: Operator) -> Iterator[int]:
    """For each rule that an operator would break here, a literal under which it would not."""
    grounding, after = state.grounding, state.after(operator)
    for breach in list(grounding.forbidden):
        is_new = after.holds(breach) and not state.holds(breach)
        if is_new and (given := [-x for x in split(grounding, breach) if state.holds(x)]):
            yield grounding.at_least(1, given, len(given))


def split(grounding: Grounding, goal: int) -> list[int]:
    """Split a goal into subgoals: a conjunction into its parts, and a count into 1, 2 and so on."""
    gate = grounding.signed_gate(goal)
    if gate is None or gate.cycle:
        return [goal]
    threshold, parts = gate.threshold, gate.parts
    if threshold > len(parts):
        return [goal]
    if gate.is_conjunction and not gate.quantifier:
        return list(dict.fromkeys(each for part in parts for each in split(grounding, part)))
    return [*(grounding.at_least(count, parts, len(parts)) for count in range(1, threshold)), goal]
