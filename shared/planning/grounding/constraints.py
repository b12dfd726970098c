"""Grounds rules and habits, giving only the instances that the ground operators could affect.

Most rules can be broken only by adding a fact. Their instances are found semi-naively: each fact
that an operator adds is matched against their atoms, and against those of the relations they use.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice, product
from typing import NamedTuple

from hearth.shared.planning.grounding.facts import FactTable, Pattern, is_untyped, patterns
from hearth.shared.planning.model.domains import Constraint, Domain
from hearth.shared.planning.model.formulas import (
    ANYTHING,
    EQUAL,
    IS,
    And,
    Atom,
    Binding,
    Formula,
    Or,
    Term,
    is_variable,
    signed_atoms,
    substitute,
    unify,
)

MOST_CASES = 32  # a condition with more disjuncts than this is joined as a whole


class _Case(NamedTuple):
    """One conjunction under which a constraint is broken, or a relation holds."""

    head: Constraint | Atom
    binders: tuple[Pattern, ...]
    types: frozenset[Term]  # it has no instance unless there is a thing of each of these


class _Trigger(NamedTuple):
    """An atom of a case. A new fact that matches it may complete an instance."""

    atom: Atom
    typings: tuple[tuple[int, Term], ...]  # places in the atom, and the type that each must have
    rest: _Case


class ConstraintGrounder:
    def __init__(
        self, table: FactTable, literal: Callable[[Constraint, Binding], int | None]
    ) -> None:
        self._table, self._literal = table, literal
        self._found: dict[int, Constraint] = {}
        self._triggers: dict[Term, list[_Trigger]] = {}
        self._unmatched: list[Atom] = []
        self._derived: set[Atom] = set()

    def find_all(self, constraints: Iterable[Constraint]) -> dict[int, Constraint]:
        for constraint in constraints:
            for parts in _conjunctions(constraint):
                self._join(_case(constraint, parts), {})
        return self._found

    def watch(self, constraints: tuple[Constraint, ...], domain: Domain) -> None:
        """Find instances lazily. A case that only a new fact can make true waits for one."""
        at_once, self._triggers = _indexed(constraints, domain, self._table.fluents)
        for case in at_once:
            self._join(case, {})

    def instances(self, added: list[Atom]) -> dict[int, Constraint]:
        """Those of the watched constraints, now that some more facts may be added."""
        self._unmatched += added
        while self._unmatched:
            self._match(self._unmatched.pop())
        return self._found

    def _match(self, fact: Atom) -> None:
        types = [self._table.types.get(term, ()) for term in fact]
        for atom, typings, rest in self._triggers.get(fact[0], ()):
            for place, wanted in typings:
                if wanted not in types[place]:
                    break
            else:
                if (binding := unify(atom, fact)) is not None:
                    self._join(rest, binding)

    def _join(self, case: _Case, binding: Binding) -> None:
        if case.types <= self._table.all_types:
            self._table.join(case.binders, binding, partial(self._keep, case.head))

    def _keep(self, head: Constraint | Atom, binding: Binding) -> None:
        if isinstance(head, Constraint):
            if literal := self._literal(head, binding):
                self._found.setdefault(literal, head)
        elif (fact := substitute(head, binding)) not in self._derived:
            self._derived.add(fact)
            self._unmatched.append(fact)


@lru_cache(maxsize=64)
def _indexed(
    constraints: tuple[Constraint, ...], domain: Domain, fluents: frozenset[Term]
) -> tuple[list[_Case], dict[Term, list[_Trigger]]]:
    """The cases to join at once, and the triggers of the others by their predicate."""
    at_once, waiting = [], []
    for constraint in constraints:
        for parts in _conjunctions(constraint):
            if _needs_a_new_fact(parts, domain, fluents):
                waiting.append(_case(constraint, parts))
            else:
                at_once.append(_case(constraint, parts))
    triggers: dict[Term, list[_Trigger]] = {}
    for case in waiting:
        for trigger in _triggers(case, domain, fluents):
            name = trigger.atom[0]
            if name not in triggers and (relation := domain.relations.get(name)):
                waiting += (_case((name, *relation.variables), x.parts) for x in relation.cases)
            triggers.setdefault(name, []).append(trigger)
    return at_once, triggers


@lru_cache(maxsize=4096)
def _case(head: Constraint | Atom, parts: tuple[Formula, ...]) -> _Case:
    binders = patterns(head.variables if isinstance(head, Constraint) else (), *parts)
    return _Case(head, binders, frozenset(name for _, name in _typings(binders)))


@lru_cache(maxsize=4096)
def _triggers(case: _Case, domain: Domain, fluents: frozenset[Term]) -> list[_Trigger]:
    return [
        _Trigger(
            atom,
            tuple((atom.index(x, 1), name) for x, name in _typings(case.binders) if x in atom[1:]),
            case._replace(binders=tuple(each for each in case.binders if each.atom != atom)),
        )
        for atom, *_ in case.binders
        if _below(atom[0], domain) & fluents
    ]


def _typings(binders: Iterable[Pattern]) -> list[Atom]:
    """Pairs of a term and the type that it must have."""
    atoms = (each.atom for each in binders if each.atom[0] == IS)
    return [x[1:] for x in atoms if not is_variable(x[2]) and x[2] != ANYTHING]


@lru_cache(maxsize=4096)
def _needs_a_new_fact(parts: tuple[Formula, ...], domain: Domain, fluents: frozenset[Term]) -> bool:
    """Whether all that can change in a conjunction is facts, and relations that can be listed."""
    for part in parts:
        read = {name for atom, _ in signed_atoms(part) for name in _below(atom[0], domain)}
        changing = [name for name in read if _below(name, domain) & fluents]
        derived = (name for name in read if name in changing or name in domain.relations)
        listable = all(_is_listable(name, domain) for name in derived if name not in fluents)
        if changing and not (isinstance(part, tuple) and listable):
            return False
    return True


@lru_cache(maxsize=4096)
def _is_listable(name: Term, domain: Domain) -> bool:
    """Whether it is a relation in each of whose cases a fact binds every variable."""

    def binds(atom: Atom) -> bool:
        is_opaque = atom[0] in domain.definitions and atom[0] not in domain.relations
        return not (is_opaque or atom[0] == EQUAL or is_untyped(atom))

    if (relation := domain.relations.get(name)) is None:
        return False
    bound = (
        {x for atom, _ in signed_atoms(case) if binds(atom) for x in atom}
        for case in relation.cases
    )
    return all(each.issuperset(relation.variables) for each in bound)


@lru_cache(maxsize=4096)
def _below(name: Term, domain: Domain) -> set[Term]:
    return {name, *domain.dependencies.get(str(name), ())}


@lru_cache(maxsize=4096)
def _conjunctions(constraint: Constraint) -> list[tuple[Formula, ...]]:
    cases = list(islice(_cases(constraint.condition), MOST_CASES + 1))
    return cases if len(cases) <= MOST_CASES else [(constraint.condition,)]


def _cases(formula: Formula) -> Iterator[tuple[Formula, ...]]:
    """The conjunctions of a formula's disjunctive normal form."""
    if isinstance(formula, Or) and formula.count == 1:
        yield from (case for part in formula.parts for case in _cases(part))
    elif isinstance(formula, And):
        each = (islice(_cases(part), MOST_CASES + 1) for part in formula.parts)
        yield from (sum(cases, ()) for cases in product(*each))
    else:
        yield (formula,)
