"""Grounds rules and habits, giving only the instances that the ground operators could affect."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice, product
from typing import NamedTuple

from hearth.shared.planning.grounding.facts import FactTable, Pattern, patterns
from hearth.shared.planning.model.domains import Constraint, Domain
from hearth.shared.planning.model.formulas import (
    ANYTHING,
    IS,
    And,
    Atom,
    Binding,
    Formula,
    Or,
    Term,
    all_of,
    is_variable,
    signed_atoms,
    unify,
)

MOST_CASES = 32  # a condition with more disjuncts than this is joined as a whole


class _Case(NamedTuple):
    """One conjunction under which a constraint is broken."""

    constraint: Constraint
    binders: tuple[Pattern, ...]
    atoms: tuple[Atom, ...]  # its positive atoms
    others: frozenset[Term]  # the predicates of its other parts


class _Trigger(NamedTuple):
    """An atom of a case. A new fact that matches it may complete an instance."""

    atom: Atom
    typings: tuple[tuple[int, Term], ...]  # places in the atom, and the type that each must have
    case: _Case


class _Watch(NamedTuple):
    """When the instances of a case are to be looked for."""

    case: _Case
    types: frozenset[Term]  # it has none unless there is a thing of each of these
    at_once: bool  # losing a fact may break it, so new facts are no guide
    triggers: tuple[_Trigger, ...]
    wakers: frozenset[Term]  # the fluents that its derived relations are made of


class ConstraintGrounder:
    def __init__(
        self, table: FactTable, literal: Callable[[Constraint, Binding], int | None]
    ) -> None:
        self.found: dict[int, Constraint] = {}
        self._table, self._literal = table, literal
        self._triggers: dict[Term, list[_Trigger]] = {}
        self._sleeping: dict[Term, list[_Watch]] = {}
        self._seen: set[Term] = set()  # the predicates that have had a new fact

    def find_all(self, constraints: Iterable[Constraint]) -> dict[int, Constraint]:
        for case in (case for constraint in constraints for case in _joinable_cases(constraint)):
            self._join(case, {})
        return self.found

    def watch(self, constraints: tuple[Constraint, ...], domain: Domain) -> None:
        """Find instances lazily. A case that only a new fact can make true waits for `added`."""
        at_once, self._sleeping, self._triggers = _indexed(constraints, domain, self._table.fluents)
        self._start(at_once)

    def added(self, fact: Atom) -> None:
        name, types = fact[0], self._table.types
        if name not in self._seen:
            self._start(x for x in self._sleeping.get(name, ()) if x.wakers.isdisjoint(self._seen))
            self._seen.add(name)
        for atom, typings, case in self._triggers.get(name, ()):
            for place, wanted in typings:
                if wanted not in types.get(fact[place], ()):
                    break
            else:
                if (binding := unify(atom, fact)) is not None:
                    self._join(case, binding)

    def _start(self, watches: Iterable[_Watch]) -> None:
        for watch in watches:
            if watch.types <= self._table.all_types:
                self._join(watch.case, {})

    def _join(self, case: _Case, binding: Binding) -> None:
        self._table.join(case.binders, binding, partial(self._keep, case.constraint))

    def _keep(self, constraint: Constraint, binding: Binding) -> None:
        if literal := self._literal(constraint, binding):
            self.found.setdefault(literal, constraint)


@lru_cache(maxsize=64)
def _indexed(
    constraints: tuple[Constraint, ...], domain: Domain, fluents: frozenset[Term]
) -> tuple[list[_Watch], dict[Term, list[_Watch]], dict[Term, list[_Trigger]]]:
    """The watches to start at once; and by predicate, those that it wakes, and its triggers."""
    watches = [watch for each in constraints for watch in _watches(each, domain, fluents)]
    sleeping: dict[Term, list[_Watch]] = {}
    triggers: dict[Term, list[_Trigger]] = {}
    for watch in (each for each in watches if not each.at_once):
        for name in watch.wakers:
            sleeping.setdefault(name, []).append(watch)
        for trigger in watch.triggers:
            triggers.setdefault(trigger.atom[0], []).append(trigger)
    return [watch for watch in watches if watch.at_once], sleeping, triggers


@lru_cache(maxsize=4096)
def _watches(constraint: Constraint, domain: Domain, fluents: frozenset[Term]) -> list[_Watch]:
    def below(names: Iterable[Term]) -> set[Term]:
        return {x for name in names for x in (name, *domain.dependencies.get(str(name), ()))}

    watches = []
    for case in _joinable_cases(constraint):
        typings = [x[1:] for x in case.atoms if x[0] == IS and not is_variable(x[2])]
        typings = [(x, name) for x, name in typings if name != ANYTHING]
        derived = (x[0] for x in case.atoms if x[0] in domain.definitions)
        changing = below(name for name in derived if below([name]) & fluents)
        is_monotone = changing.intersection(domain.definitions) <= domain.relations.keys()
        at_once = not is_monotone or bool(below(case.others) & fluents)
        triggers = tuple(
            _Trigger(atom, tuple((atom.index(x, 1), y) for x, y in typings if x in atom[1:]), case)
            for atom in case.atoms
            if atom[0] in fluents
        )
        types = frozenset(name for _, name in typings)
        watches.append(_Watch(case, types, at_once, triggers, fluents & changing))
    return watches


@lru_cache(maxsize=4096)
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
