"""Grounds rules and habits, giving only the instances that the ground operators could affect."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice, product
from typing import NamedTuple

from hearth.shared.planning.grounding.facts import FactTable, Pattern, patterns
from hearth.shared.planning.model.domains import Constraint, Domain
from hearth.shared.planning.model.formulas import (
    And,
    Atom,
    Binding,
    Formula,
    Or,
    Term,
    all_of,
    signed_atoms,
    unify,
)

MOST_CASES = 32  # a condition with more disjuncts than this is joined as a whole


class _Case(NamedTuple):
    constraint: Constraint
    binders: tuple[Pattern, ...]
    atoms: tuple[Atom, ...]  # its positive atoms
    names: frozenset[Term]  # their predicates
    others: frozenset[Term]  # the predicates of its other parts


class ConstraintGrounder:
    def __init__(
        self, table: FactTable, literal: Callable[[Constraint, Binding], int | None]
    ) -> None:
        self.found: dict[int, Constraint] = {}
        self._table, self._literal = table, literal
        self._triggers: dict[Term, list[tuple[Atom, _Case]]] = {}
        # Cases over derived relations, each with all the predicates that it depends on.
        self._waiting: list[tuple[frozenset[Term], _Case]] = []

    def find_all(self, constraints: Iterable[Constraint]) -> dict[int, Constraint]:
        for case in (case for constraint in constraints for case in _joinable_cases(constraint)):
            self._join(case, {})
        return self.found

    def watch(self, constraints: Iterable[Constraint], domain: Domain) -> None:
        """Find instances lazily. A case that only a new fact can make true waits for `added`."""
        table = self._table
        changing = {*table.fluents}
        changing.update(
            x for x, below in domain.dependencies.items() if not below.isdisjoint(table.fluents)
        )
        for case in (case for constraint in constraints for case in _joinable_cases(constraint)):
            names = case.names.intersection(changing)
            names = names.union(*(domain.dependencies.get(str(name), ()) for name in names))
            derived = names.intersection(table.derived)
            if not (derived <= table.relations.keys() and case.others.isdisjoint(changing)):
                self._join(case, {})
            elif derived:
                self._waiting.append((names, case))
            else:
                for atom in (atom for atom in case.atoms if atom[0] in table.fluents):
                    self._triggers.setdefault(atom[0], []).append((atom, case))

    def added(self, fact: Atom) -> None:
        woken = [case for names, case in self._waiting if fact[0] in names]
        if woken:
            self._waiting = [each for each in self._waiting if fact[0] not in each[0]]
        for case in woken:
            self._join(case, {})
        for atom, case in self._triggers.get(fact[0], ()):
            if (binding := unify(atom, fact)) is not None:
                self._join(case, binding)

    def _join(self, case: _Case, binding: Binding) -> None:
        self._table.join(case.binders, binding, partial(self._keep, case.constraint))

    def _keep(self, constraint: Constraint, binding: Binding) -> None:
        if literal := self._literal(constraint, binding):
            self.found.setdefault(literal, constraint)


@lru_cache(maxsize=1024)
def _joinable_cases(constraint: Constraint) -> list[_Case]:
    cases = list(islice(_cases(constraint.condition), MOST_CASES + 1))
    joinable = []
    for parts in cases if len(cases) <= MOST_CASES else [(constraint.condition,)]:
        atoms = tuple(part for part in parts if isinstance(part, tuple))
        rest = all_of(part for part in parts if not isinstance(part, tuple))
        others = frozenset(atom[0] for atom, _ in signed_atoms(rest))
        binders, names = patterns(constraint.variables, *parts), frozenset(x[0] for x in atoms)
        joinable.append(_Case(constraint, binders, atoms, names, others))
    return joinable


def _cases(formula: Formula) -> Iterator[tuple[Formula, ...]]:
    """The conjunctions of a formula's disjunctive normal form."""
    if isinstance(formula, Or) and formula.count == 1:
        yield from (case for part in formula.parts for case in _cases(part))
    elif isinstance(formula, And):
        each = (islice(_cases(part), MOST_CASES + 1) for part in formula.parts)
        yield from (sum(cases, ()) for cases in product(*each))
    else:
        yield (formula,)
