"""The conditions under which an action or a goal has a meaning in numeric PDDL.

A plan is invalid if it reads a number that has no value, or if one action assigns a number that
it also changes by another effect. Given a schema or a formula, this module gives the extra
conditions that rule both out. It follows VAL, which evaluates a condition part by part,
takes a quantifier's objects in alphabetical order, and stops as soon as the answer is known.
"""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement

from hearth.shared.planning.model.domains import Definition, Domain, Schema, Update, outcomes
from hearth.shared.planning.model.formulas import (
    EQUAL,
    IN_ORDER,
    NEVER,
    And,
    Compare,
    Exists,
    Formula,
    Not,
    Operation,
    Or,
    Quantity,
    Term,
    all_of,
    any_of,
    conjuncts,
    renamed,
    substitute,
)
from hearth.shared.planning.model.regression import names_read


@lru_cache(maxsize=1024)
def implicit_preconditions(schema: Schema, domain: Domain) -> tuple[Formula, ...]:
    """What must hold, besides its precondition, for an action's numbers to be well defined."""
    if not domain.functions:
        return ()
    errors = [_has_no_value(cost) for cost in schema.costs]
    for effect in outcomes(schema):
        error = reads_undefined(effect.condition, domain)
        if isinstance(effect, Update):
            error = _either([error, _both(_has_no_value(effect.amount), effect.condition)])
        errors.append(_for_some(effect.variables, error))
    errors += (_conflict(*pair) for pair in combinations_with_replacement(schema.updates, 2))
    safe = (Not(error) for error in dict.fromkeys(errors) if error != NEVER)
    return *well_defined(schema.precondition, domain), *safe


def well_defined(formula: Formula, domain: Domain) -> Iterator[Formula]:
    """The extra conditions under which a formula that holds has read no undefined number."""
    for part in conjuncts(formula):
        # A comparison with an undefined number is false already.
        if not isinstance(part, Compare) and (error := reads_undefined(part, domain)) != NEVER:
            yield Not(error)


def reads_undefined(formula: Formula, domain: Domain) -> Formula:
    """The condition under which evaluating a formula reaches a number that has no value."""
    match formula:
        case Compare(_, left, right):
            return _either([_has_no_value(left), _has_no_value(right)])
        case Not(part):
            return reads_undefined(part, domain)
        case And(parts) | Or(parts):
            errors = []
            for at, part in enumerate(parts):
                reached = And(parts[:at]) if isinstance(formula, And) else Not(Or(parts[:at]))
                errors.append(_both(reads_undefined(part, domain), reached))
            return _either(errors)
        case Exists(variables, body):
            copies = _primed(variables)
            earlier = And((*conjuncts(renamed(body, copies)), _comes_first(copies)))
            reached = Not(Exists(tuple(map(str, copies.values())), earlier))
            return _for_some(variables, _both(reads_undefined(body, domain), reached))
    if domain.dependencies.get(str(formula[0]), set()).isdisjoint(domain.functions):
        return NEVER
    return _undefined_in(str(formula[0])), *formula[1:]


def in_evaluation_order(parts: list[Formula], domain: Domain) -> list[Formula]:
    """A conjunction's parts in VAL's order: plain facts, then comparisons, then derived predicates.

    The order matters only where a part reads a number, so otherwise it is left as written.
    """

    def rank(part: Formula) -> tuple[bool, bool]:
        names = names_read(part)
        return not names.isdisjoint(domain.definitions), not names.isdisjoint(domain.functions)

    if not domain.functions:
        return parts
    read = list(names_read(And(tuple(parts))))
    for name in read:  # `domain.dependencies` can't be used while the domain is being read
        if name in domain.definitions:
            read += names_read(domain.definitions[name].body).difference(read)
    return parts if domain.functions.keys().isdisjoint(read) else sorted(parts, key=rank)


def with_definedness(domain: Domain) -> Domain:
    """Give each derived predicate that reads numbers a second, true when one has no value."""
    companions = {
        _undefined_in(name): Definition(each.variables, reads_undefined(each.body, domain))
        for name, each in domain.definitions.items()
        if not domain.dependencies[name].isdisjoint(domain.functions)
    }
    return dataclasses.replace(domain, definitions=domain.definitions | companions)


def _undefined_in(predicate: str) -> str:
    return f"undefined number in {predicate}"


def _has_no_value(quantity: Quantity) -> Formula:
    """Only a number that has a value is at least itself."""
    return (
        Not(Compare(">=", quantity, quantity)) if isinstance(quantity, tuple | Operation) else NEVER
    )


def _conflict(first: Update, second: Update) -> Formula:
    """The condition under which two updates change one number, and one of them assigns it."""
    if first.atom[0] != second.atom[0] or "assign" not in (first.operator, second.operator):
        return NEVER
    copies = _primed(second.variables)
    places = zip(first.atom[1:], substitute(second.atom[1:], copies), strict=True)
    parts = [
        *((EQUAL, x, y) for x, y in places),
        first.condition,
        renamed(second.condition, copies),
    ]
    if first is second:  # it conflicts with itself only under two different bindings
        if set(first.variables) <= set(first.atom):
            return NEVER
        parts.append(_comes_first(copies))
    return _for_some((*first.variables, *map(str, copies.values())), all_of(parts))


def _primed(variables: Sequence[str]) -> dict[Term, Term]:
    """A fresh name for each variable. No file can write a name with a space."""
    return {variable: f"{variable} again" for variable in variables}


def _comes_first(copies: dict[Term, Term]) -> Formula:
    """That the copies' objects come before the variables' own, in dictionary order."""
    cases: list[Formula] = []
    same: list[Formula] = []
    for variable, copy in copies.items():
        cases.append(all_of([*same, Not((IN_ORDER, variable, copy))]))
        same.append((EQUAL, variable, copy))
    return any_of(cases)


def _either(errors: Sequence[Formula]) -> Formula:
    return any_of(error for error in errors if error != NEVER)


def _both(error: Formula, condition: Formula) -> Formula:
    """The error stands first, so that the rest is not ground where every number has a value."""
    return NEVER if error == NEVER else all_of([error, condition])


def _for_some(variables: tuple[str, ...], error: Formula) -> Formula:
    return Exists(variables, error) if variables and error != NEVER else error
