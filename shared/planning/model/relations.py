"""Derived predicates that can bind variables: a domain's definitions in, Datalog rules out.

A definition such as `within`, which relates things and has no negation, is rewritten as a list of
conjunctions. A join can then list the things within a box, and need not try every thing there is.
"""

from collections.abc import Iterator, Mapping
from itertools import count, islice, product
from typing import NamedTuple

from hearth.shared.planning.model.formulas import (
    And,
    Atom,
    Exists,
    Formula,
    Or,
    Term,
    renamed,
)

MOST_CASES = 16


class Relation(NamedTuple):
    """It can hold only where all the atoms of one of its cases can."""

    variables: tuple[str, ...]
    cases: tuple[And, ...]


def relation(variables: tuple[str, ...], body: Formula) -> Relation | None:
    """None for a definition that is not one of a relation."""
    if len(variables) < 2 or not _is_positive(body):
        return None
    cases = [And(case) for case in islice(_cases(body, count()), MOST_CASES + 1)]
    return Relation(variables, tuple(cases)) if len(cases) <= MOST_CASES else None


def necessary_atoms(formula: Formula) -> list[Atom]:
    """The atoms that are in every case of a formula. Its own variables are named apart."""
    first, *others = [*islice(_cases(formula, count()), MOST_CASES + 1)] or [()]
    return [atom for atom in first if all(atom in case for case in others)]


def _is_positive(formula: Formula) -> bool:
    match formula:
        case And(parts) | Or(parts, 1):
            return all(map(_is_positive, parts))
        case Exists(_, body, 1):
            return _is_positive(body)
    return isinstance(formula, tuple)


def _cases(formula: Formula, numbers: Iterator[int]) -> Iterator[tuple[Atom, ...]]:
    match formula:
        case Or(parts):
            yield from (case for part in parts for case in _cases(part, numbers))
        case And(parts):
            each = (islice(_cases(part, numbers), MOST_CASES + 1) for part in parts)
            yield from (sum(cases, ()) for cases in product(*each))
        case Exists(variables, body):
            apart: Mapping[Term, Term] = {x: f"{x} {next(numbers)}" for x in variables}
            yield from _cases(renamed(body, apart), numbers)
        case tuple():
            yield (formula,)
        case _:
            yield ()
