"""Grounds rules and habits, giving only the instances that the ground operators could affect."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice, product
from typing import NamedTuple

from hearth.shared.planning.grounding.facts import FactTable, Pattern, patterns
from hearth.shared.planning.model.domains import Constraint, Definition, Domain
from hearth.shared.planning.model.formulas import (
    And,
    Atom,
    Binding,
    Exists,
    Formula,
    Or,
    Term,
    all_of,
    signed_atoms,
    substitute,
    unify,
)

MOST_CASES = 32  # a condition with more disjuncts than this is joined as a whole


class _Case(NamedTuple):
    constraint: Constraint
    binders: tuple[Pattern, ...]
    atoms: tuple[Atom, ...]  # its positive atoms
    others: frozenset[Term]  # the predicates of its other parts


class ConstraintGrounder:
    def __init__(
        self, table: FactTable, literal: Callable[[Constraint, Binding], int | None]
    ) -> None:
        self.found: dict[int, Constraint] = {}
        self._table, self._literal = table, literal
        self._triggers: dict[Term, list[tuple[Atom, _Case]]] = {}

    def find_all(self, constraints: Iterable[Constraint]) -> dict[int, Constraint]:
        for case in (case for constraint in constraints for case in _joinable_cases(constraint)):
            self._join(case, {})
        return self.found

    def watch(self, constraints: Iterable[Constraint], domain: Domain) -> None:
        """What only a new fact can make true is not looked for until an action adds one.

        What needs a recursive predicate is not looked for until that may hold of something.
        """
        table, recursive = self._table, {}
        for case in (case for constraint in constraints for case in _joinable_cases(constraint)):
            if needed := next((atom for atom in case.atoms if atom[0] in domain.cycles), None):
                self._triggers.setdefault(needed[0], []).append((needed, case))
                recursive[str(needed[0])] = domain.definitions[str(needed[0])]
            elif any(name in table.fluents or name in table.derived for name in case.others) or any(
                atom[0] in table.derived for atom in case.atoms
            ):
                self._join(case, {})
            else:
                for atom in (atom for atom in case.atoms if atom[0] in table.fluents):
                    self._triggers.setdefault(atom[0], []).append((atom, case))
        for name, definition in recursive.items():
            _Closure(table, name, definition, self.added).start()

    def added(self, fact: Atom) -> None:
        for atom, case in self._triggers.get(fact[0], ()):
            if (binding := unify(atom, fact)) is not None:
                self._join(case, binding)

    def _join(self, case: _Case, binding: Binding) -> None:
        self._table.join(case.binders, binding, partial(self._keep, case.constraint))

    def _keep(self, constraint: Constraint, binding: Binding) -> None:
        if literal := self._literal(constraint, binding):
            self.found.setdefault(literal, constraint)


class _Closure:
    """Reports each atom of a recursive predicate that may hold, at the start or later on."""

    def __init__(
        self, table: FactTable, name: str, definition: Definition, report: Callable[[Atom], None]
    ) -> None:
        self._table, self._report = table, report
        self._head: Atom = (name, *definition.variables)
        self._clauses = _clauses(name, definition)
        self._found: set[Atom] = set()

    def start(self) -> None:
        for premise, binders in self._clauses:
            if premise is None:
                self._table.join(binders, {}, self._derive)

    def _derive(self, binding: Binding) -> None:
        fact = substitute(self._head, binding)
        if fact not in self._found:
            self._found.add(fact)
            self._report(fact)
            for premise, binders in self._clauses:
                if premise and (known := unify(premise, fact)) is not None:
                    self._table.join(binders, known, self._derive)


@lru_cache(maxsize=64)
def _clauses(name: str, definition: Definition) -> list[tuple[Atom | None, tuple[Pattern, ...]]]:
    """Each case of a definition: its recursive atom if it has one, and what binds the rest."""
    clauses = []
    for case in _cases(definition.body):
        opened = all_of(x.body if isinstance(x, Exists) else x for x in case)
        for parts in _cases(opened):
            premise = next((x for x in parts if isinstance(x, tuple) and x[0] == name), None)
            rest = (part for part in parts if part != premise)
            clauses.append((premise, patterns(definition.variables, *rest)))
    return clauses


@lru_cache(maxsize=1024)
def _joinable_cases(constraint: Constraint) -> list[_Case]:
    cases = list(islice(_cases(constraint.condition), MOST_CASES + 1))
    joinable = []
    for parts in cases if len(cases) <= MOST_CASES else [(constraint.condition,)]:
        atoms = tuple(part for part in parts if isinstance(part, tuple))
        rest = all_of(part for part in parts if not isinstance(part, tuple))
        others = frozenset(atom[0] for atom, _ in signed_atoms(rest))
        joinable.append(_Case(constraint, patterns(constraint.variables, *parts), atoms, others))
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
