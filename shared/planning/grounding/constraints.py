"""The instances of rules or habits that bear on the actions that are ground."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice, product
from typing import NamedTuple

from hearth.shared.planning.grounding.facts import Facts, Pattern, patterns
from hearth.shared.planning.model.domains import Constraint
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

MOST_WAYS = 32  # of meeting one condition, that are told apart


class _Way(NamedTuple):
    constraint: Constraint
    binders: tuple[Pattern, ...]
    atoms: tuple[Atom, ...]  # that must hold
    others: frozenset[Term]  # the predicates of its other parts


class Instances:
    def __init__(self, table: Facts, literal: Callable[[Constraint, Binding], int | None]) -> None:
        self.found: dict[int, Constraint] = {}
        self._table, self._literal = table, literal
        self._triggers: dict[Term, list[tuple[Atom, _Way]]] = {}

    def find_all(self, constraints: Iterable[Constraint]) -> dict[int, Constraint]:
        for way in (way for constraint in constraints for way in _ways(constraint)):
            self._join(way, {})
        return self.found

    def watch(self, constraints: Iterable[Constraint]) -> None:
        """What only a new fact can make true is not looked for until an action adds one."""
        table = self._table
        for way in (way for constraint in constraints for way in _ways(constraint)):
            if any(name in table.fluents or name in table.derived for name in way.others) or any(
                atom[0] in table.derived for atom in way.atoms
            ):
                self._join(way, {})
            else:
                for atom in (atom for atom in way.atoms if atom[0] in table.fluents):
                    self._triggers.setdefault(atom[0], []).append((atom, way))

    def added(self, fact: Atom) -> None:
        for atom, way in self._triggers.get(fact[0], ()):
            if (binding := unify(atom, fact)) is not None:
                self._join(way, binding)

    def _join(self, way: _Way, binding: Binding) -> None:
        self._table.join(way.binders, binding, partial(self._keep, way.constraint))

    def _keep(self, constraint: Constraint, binding: Binding) -> None:
        if literal := self._literal(constraint, binding):
            self.found.setdefault(literal, constraint)


@lru_cache(maxsize=1024)
def _ways(constraint: Constraint) -> list[_Way]:
    cases = list(islice(_cases(constraint.condition), MOST_WAYS + 1))
    ways = []
    for parts in cases if len(cases) <= MOST_WAYS else [(constraint.condition,)]:
        atoms = tuple(part for part in parts if isinstance(part, tuple))
        rest = all_of(part for part in parts if not isinstance(part, tuple))
        others = frozenset(atom[0] for atom, _ in signed_atoms(rest))
        ways.append(_Way(constraint, patterns(constraint.variables, *parts), atoms, others))
    return ways


def _cases(formula: Formula) -> Iterator[tuple[Formula, ...]]:
    """The conjunctions of which it is the disjunction."""
    if isinstance(formula, Or) and formula.count == 1:
        yield from (case for part in formula.parts for case in _cases(part))
    elif isinstance(formula, And):
        each = (islice(_cases(part), MOST_WAYS + 1) for part in formula.parts)
        yield from (sum(cases, ()) for cases in product(*each))
    else:
        yield (formula,)
