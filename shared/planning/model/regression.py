"""Regresses a formula through an action schema, and composes two schemas into one."""

from msgspec.structs import replace

from hearth.shared.planning.model.domains import Effect, Schema
from hearth.shared.planning.model.formulas import (
    ALWAYS,
    EQUAL,
    NEVER,
    And,
    Atom,
    Compare,
    Exists,
    Formula,
    Not,
    Or,
    Term,
    all_of,
    any_of,
    conjuncts,
    is_variable,
    negation,
    renamed,
    signed_atoms,
    substitute,
)


def names_read(formula: Formula) -> set[str]:
    """The predicates and functions that a formula mentions."""
    return {str(atom[0]) for atom, _ in signed_atoms(formula)}


def regress(formula: Formula, schema: Schema) -> Formula:
    """The condition that must hold before an action for the formula to hold after it.

    The action must not change a number or a derived predicate that the formula reads.
    """
    match formula:
        case Not(part):
            return negation(regress(part, schema))
        case And(parts):
            return all_of(regress(part, schema) for part in parts)
        case Or(parts, count):
            return Or(tuple(regress(part, schema) for part in parts), count)
        case Exists(variables, body, count):
            return Exists(variables, regress(body, schema), count)
        case Compare():
            return formula
    added, deleted = (
        _conditions_of_change(schema, formula, True),
        _conditions_of_change(schema, formula, False),
    )
    if ALWAYS in added:
        return ALWAYS
    return any_of([all_of([formula, *map(negation, deleted)]), *added])


def composed(first: Schema, second: Schema) -> Schema:
    """One schema that does the first and then the second. They have the same parameters."""
    later = [replace(x, condition=regress(x.condition, first)) for x in second.effects]
    updates = (replace(x, condition=regress(x.condition, first)) for x in second.updates)
    undoing = replace(second, effects=tuple(later))
    earlier = []
    for effect in first.effects:
        undone = _conditions_of_change(undoing, effect.atom, False) if effect.adds else []
        if ALWAYS not in undone:
            lasts = all_of([effect.condition, *map(negation, undone)])
            earlier.append(replace(effect, condition=lasts))
    needs = conjuncts(all_of([first.precondition, regress(second.precondition, first)]))
    return replace(
        first,
        precondition=all_of(dict.fromkeys(needs)),
        effects=(*earlier, *later),
        updates=(*first.updates, *updates),
    )


def _conditions_of_change(schema: Schema, atom: Atom, adds: bool) -> list[Formula]:
    """For each effect that could add or delete an atom, the condition under which it does."""
    effects = (x for x in schema.effects if x.adds == adds and x.atom[0] == atom[0])
    return [case for effect in effects if (case := _condition_of_hit(effect, atom)) != NEVER]


def _condition_of_hit(effect: Effect, atom: Atom) -> Formula:
    # Avoid a clash with the atom's variables.
    apart: dict[Term, Term] = {name: f"{name}'" for name in effect.variables}
    pairs = zip(substitute(effect.atom, apart)[1:], atom[1:], strict=True)
    different = [(x, y) for x, y in pairs if x != y]
    if any(not (is_variable(x) or is_variable(y)) for x, y in different):
        return NEVER
    case = all_of([*((EQUAL, *pair) for pair in different), renamed(effect.condition, apart)])
    return Exists(tuple(map(str, apart.values())), case) if apart else case
