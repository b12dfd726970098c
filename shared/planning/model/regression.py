"""What a condition after an action comes to before it, and two actions made one."""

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
    return {str(atom[0]) for atom, _ in signed_atoms(formula)}


def before(formula: Formula, schema: Schema) -> Formula:
    """The action may not change a number or a derived predicate that the formula reads."""
    match formula:
        case Not(part):
            return negation(before(part, schema))
        case And(parts):
            return all_of(before(part, schema) for part in parts)
        case Or(parts, count):
            return Or(tuple(before(part, schema) for part in parts), count)
        case Exists(variables, body, count):
            return Exists(variables, before(body, schema), count)
        case Compare():
            return formula
    added, deleted = _makes(schema, formula, True), _makes(schema, formula, False)
    if ALWAYS in added:
        return ALWAYS
    return any_of([all_of([formula, *map(negation, deleted)]), *added])


def in_turn(first: Schema, second: Schema) -> Schema:
    """Both have the same parameters."""
    later = [replace(x, condition=before(x.condition, first)) for x in second.effects]
    updates = (replace(x, condition=before(x.condition, first)) for x in second.updates)
    undoing = replace(second, effects=tuple(later))
    earlier = []
    for effect in first.effects:
        undone = _makes(undoing, effect.atom, False) if effect.adds else []
        if ALWAYS not in undone:
            lasts = all_of([effect.condition, *map(negation, undone)])
            earlier.append(replace(effect, condition=lasts))
    needs = conjuncts(all_of([first.precondition, before(second.precondition, first)]))
    return replace(
        first,
        precondition=all_of(dict.fromkeys(needs)),
        effects=(*earlier, *later),
        updates=(*first.updates, *updates),
    )


def _makes(schema: Schema, atom: Atom, adds: bool) -> list[Formula]:
    """For each effect that could add or delete an atom, when it does."""
    effects = (x for x in schema.effects if x.adds == adds and x.atom[0] == atom[0])
    return [case for effect in effects if (case := _hits(effect, atom)) != NEVER]


def _hits(effect: Effect, atom: Atom) -> Formula:
    apart: dict[Term, Term] = {name: f"{name}'" for name in effect.variables}  # from the atom's own
    pairs = zip(substitute(effect.atom, apart)[1:], atom[1:], strict=True)
    different = [(x, y) for x, y in pairs if x != y]
    if any(not (is_variable(x) or is_variable(y)) for x, y in different):
        return NEVER
    case = all_of([*((EQUAL, *pair) for pair in different), renamed(effect.condition, apart)])
    return Exists(tuple(map(str, apart.values())), case) if apart else case
