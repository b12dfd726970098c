"""What a literal rests on, and what could bring it about."""

from collections.abc import Iterable, Iterator

from hearth.shared.planning.grounding.graph import GroundAction
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.polynomials import atoms
from hearth.shared.planning.model.domains import DID, Effect, Schema
from hearth.shared.planning.model.formulas import Binding, unify


def matches(grounding: Grounding, literal: int) -> Iterator[tuple[Schema, Effect, Binding]]:
    """The effects that would bring the literal of a fact about."""
    if abs(literal) in grounding.numbers.comparisons:
        yield from _updates(grounding, literal)
        return
    fact = grounding.facts[abs(literal)]
    for known in (grounding.domain.achievers, grounding.own_achievers):
        for schema, effect in known.get((str(fact[0]), literal > 0), ()):
            if (binding := unify(effect.atom, fact)) is not None:
                yield schema, effect, binding


def _updates(grounding: Grounding, literal: int) -> Iterator[tuple[Schema, Effect, Binding]]:
    """Those that go a comparison's way, if amounts are positive, each as an effect."""
    margin = grounding.numbers.comparisons[abs(literal)].margin
    for number in atoms(margin):
        slope = literal * margin.get((number,), 0.0)
        harmful = "decrease" if slope > 0 else "increase" if slope < 0 else ""
        for schema in grounding.schemas.values():
            for each in (x for x in schema.updates if x.atom[0] == number[0]):
                if each.operator != harmful and (binding := unify(each.atom, number)) is not None:
                    yield schema, Effect(each.atom, True, each.variables, each.condition), binding


def leaves(grounding: Grounding, literal: int) -> list[int]:
    """The literals of facts on which a literal rests."""
    return [each for each in below(grounding, [literal]) if abs(each) in grounding.facts]


def dependencies(grounding: Grounding, goals: Iterable[int]) -> list[GroundAction]:
    """Of the actions that are ground already, all that could be of use to the goals."""
    found = below(grounding, goals, through_actions=True)
    return [grounding.actions[each] for each in found if each in grounding.actions]


def below(
    grounding: Grounding, literals: Iterable[int], through_actions: bool = False
) -> list[int]:
    found = list(dict.fromkeys(literals))
    seen = set(found)
    for literal in found:
        if ways := grounding.ways(literal):
            parts = ways[1]
        elif not through_actions:
            continue
        elif action := grounding.actions.get(literal):
            # An effect that would do harm is avoided by way of its condition.
            parts = action.needs + [-condition for condition, _ in action.effects[0]]
            parts += _feeding(grounding, action) if action.updates else ()
        elif literal < 0 and grounding.facts.get(-literal, ("",))[0] == DID:
            continue  # every action brings that about
        else:
            parts = grounding.givers.get(literal, [])
        for part in parts:
            if part not in seen:
                seen.add(part)
                found.append(part)
    return found


def _feeding(grounding: Grounding, action: GroundAction) -> list[int]:
    """What the amounts and conditions of an action's updates turn on."""
    numbers = (x for update in action.updates for x in atoms(update.amount))
    writers = (each.node for x in numbers for each in grounding.numbers.writers(x))
    return [*writers, *(sign * each.condition for each in action.updates for sign in (1, -1))]


def split(grounding: Grounding, goal: int) -> list[int]:
    """A conjunction's parts; and for a count, each count up to it."""
    ways = grounding.ways(goal)
    if ways is None or grounding.gates[abs(goal)].cycle:
        return [goal]
    quota, parts = ways
    if quota > len(parts):
        return [goal]
    if quota == len(parts) and (goal < 0 or not grounding.gates[goal].quantifier):
        return list(dict.fromkeys(each for part in parts for each in split(grounding, part)))
    return [*(grounding.at_least(count, parts, len(parts)) for count in range(1, quota)), goal]
