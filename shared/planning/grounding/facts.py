"""A table of the facts that hold initially or that an operator adds, with incremental joins.

A join reports each binding that fits now, and later each one that a new fact completes.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain
from math import inf
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from hearth.shared.planning.model.formulas import (
    ANYTHING,
    EQUAL,
    IS,
    Atom,
    Binding,
    Formula,
    Term,
    conjuncts,
    is_variable,
    substitute,
)
from hearth.shared.planning.model.models import Model
from hearth.shared.planning.model.relations import Relation

Key: TypeAlias = tuple[Term | None, ...]  # an atom with None for each variable that is open
Listener: TypeAlias = Callable[[Atom], object]

LAST = 10**9  # more rows than any table has


def is_untyped(key: Key) -> bool:
    """Whether it says only that a variable stands for something."""
    return key[0] == IS and key[2] == ANYTHING


class Pattern(NamedTuple):
    """An atom with variables, prepared for matching against facts."""

    atom: Atom
    blanks: Key
    variables: tuple[tuple[int, Term], ...]  # with their places
    untyped: Term | None  # its variable, if it says only that this stands for something

    def key(self, binding: Binding) -> Key:
        return tuple(map(binding.get, self.atom, self.blanks))

    def extend(self, binding: Binding, fact: Atom) -> Binding | None:
        wider = binding.copy()
        for place, variable in self.variables:
            if wider.setdefault(variable, fact[place]) != fact[place]:
                return None
        return wider


@lru_cache(maxsize=4096)
def patterns(variables: tuple[str, ...], *formulas: Formula) -> tuple[Pattern, ...]:
    """The positive conjuncts of some formulas. Only these can bind variables in a join."""
    atoms = [part for each in formulas for part in conjuncts(each) if isinstance(part, tuple)]
    atoms += [(IS, variable, ANYTHING) for variable in variables]
    return tuple(
        Pattern(
            atom,
            tuple(None if is_variable(term) else term for term in atom),
            tuple((place, term) for place, term in enumerate(atom) if is_variable(term)),
            atom[1] if is_untyped(atom) and is_variable(atom[1]) else None,
        )
        for atom in dict.fromkeys(atoms)
    )


class _Index(NamedTuple):
    """A predicate's facts, by their terms at some places."""

    known: Callable[[Key], object]  # picks those terms from a fact or a key
    blank: Callable[[Key], Key]  # gives the key that a fact fits, from the fact with None appended
    rows: defaultdict[object, list[Atom]]


class FactTable:
    def __init__(
        self,
        model: Model,
        fluents: Collection[Term],
        derived: Collection[Term],
        relations: Mapping[Term, Relation],
        poll: Callable[[], None],
    ) -> None:
        self.fluents = frozenset(fluents)
        self.derived = derived
        self.relations = relations
        types = list(map(frozenset, model.types))
        self.types = dict(
            zip(model.things, map(types.__getitem__, model.things.values()), strict=True)
        )
        self.all_types: frozenset[Term] = frozenset().union(*types)
        self._tables: dict[Term, list[Atom]] = {
            name: facts.copy() for name, facts in model.facts.items()
        }
        for fact in model.stages[0].facts:
            self._tables.setdefault(fact[0], []).append(fact)
        self.initial = set(chain.from_iterable(self._tables.values()))
        self.added: set[Atom] = set()
        self.poll = poll
        self._rows_by_key: dict[Key, list[Atom]] = {}
        self._indexes: dict[Term | None, dict[tuple[int, ...], _Index]] = {}
        self._listeners: dict[Key, list[Listener]] = {}
        self._pending: deque[Atom] = deque()
        self._derived_rows: dict[Key, dict[Atom, None]] = {}  # of relations, where asked for
        self._calls: deque[Callable[[], object]] = deque()  # to listeners, about those rows
        self._deriving = False

    def may_hold(self, fact: Key) -> bool:
        if fact[0] == IS:
            return fact[2] == ANYTHING or fact[2] in self.types.get(fact[1], ())  # type: ignore[arg-type]
        if fact[0] == EQUAL:
            return fact[1] == fact[2]
        return fact in self.initial or fact in self.added

    def add(self, fact: Atom) -> None:
        """Note that a fact may become true. Joins see it at the next `propagate`."""
        self._pending.append(fact)

    def propagate(self) -> None:
        """Enter the facts that were added, and resume the joins that wait for them."""
        while self._pending or self._calls:
            if self._calls:
                self._calls.popleft()()
                continue
            fact = self._pending.popleft()
            if fact in self.initial or fact in self.added:
                continue
            self.added.add(fact)
            self._tables.setdefault(fact[0], []).append(fact)
            listeners = self._listeners.pop(fact, [])
            for index in self._indexes.get(fact[0], {}).values():
                index.rows[index.known(fact)].append(fact)
                listeners += self._listeners.get(index.blank((*fact, None)), ())
            for listener in listeners:
                listener(fact)

    def matching(self, key: Key) -> Sequence[Atom]:
        """The facts that fit a key with an open variable, or any key of a relation."""
        if key[0] in self.relations:
            if key not in self._derived_rows:
                self._derive(key)
            return tuple(self._derived_rows[key])
        if key not in self._rows_by_key:
            if key[0] == IS:
                self._rows_by_key[key] = self._typings(key[1], key[2])
            elif key[0] == EQUAL:
                known = key[1] if key[2] is None else key[2]
                return [(EQUAL, x, x) for x in (self.types if known is None else [known])]
            else:
                index = self._index(key)
                self._rows_by_key[key] = index.rows[index.known(key)]
        return self._rows_by_key[key]

    def listen(self, key: Key, listener: Listener) -> None:
        """Call the listener for each later fact that fits a key. Call `matching` with it first."""
        if key[0] in self.fluents or key[0] in self.relations:
            self._listeners.setdefault(key, []).append(listener)

    def join(
        self, atoms: Sequence[Pattern], binding: Binding, found: Callable[[Binding], object]
    ) -> None:
        """Call `found` with each extension of a binding under which all the atoms may hold.

        It does so now for the known facts, and later for each that `propagate` enters.
        """
        self.poll()
        rest: list[Pattern] = []
        related: list[tuple[Pattern, Key]] = []
        fewest: tuple[Pattern, Key, Sequence[Atom]] | None = None
        size = inf  # of those rows
        for pattern in atoms:
            atom, blanks, _, untyped = pattern
            if untyped:
                if untyped not in binding:
                    rest.append(pattern)
                continue
            if atom[0] in self.derived:
                if atom[0] in self.relations:
                    related.append((pattern, pattern.key(binding)))
                    rest.append(pattern)
                continue
            if None in (key := tuple(map(binding.get, atom, blanks))):
                rows = self.matching(key)
            elif self.may_hold(key):
                continue
            else:
                rows = ()
            if not rows and key[0] not in self.fluents:
                return
            rest.append(pattern)
            if len(rows) < size:
                fewest, size = (pattern, key, rows), len(rows)
        # A variable may stand for a word, so any fact binds it sooner than the list of things.
        if fewest is None and (loose := next((each for each in rest if each.untyped), None)):
            fewest, size = (loose, loose.blanks, self.matching(loose.blanks)), LAST
        for pattern, key in related:
            is_bound = key.count(None) < len(key) - 1
            if size > 1 and (is_bound or size == inf) and len(rows := self.matching(key)) < size:
                fewest, size = (pattern, key, rows), len(rows)
        if fewest is None:
            found(binding)
            return
        chosen, key, rows = fewest
        rest = [each for each in rest if each is not chosen and each.untyped not in chosen.atom]

        def go_on(fact: Atom) -> None:
            if (wider := chosen.extend(binding, fact)) is not None:
                self.join(rest, wider, found)

        self.listen(key, go_on)
        for fact in rows:
            go_on(fact)

    def _derive(self, key: Key) -> None:
        """Finds a relation's rows for a key. The work is queued, so recursion needs no stack."""
        variables, cases = self.relations[key[0]]  # type: ignore[index]
        terms = zip(variables, key[1:], strict=True)
        binding: Binding = {x: term for x, term in terms if term is not None}
        rows = self._derived_rows[key] = {}

        def found(wider: Binding) -> None:
            if (fact := substitute((key[0], *variables), wider)) not in rows:  # type: ignore[arg-type]
                rows[fact] = None
                self._calls.extend(partial(each, fact) for each in self._listeners.get(key, ()))

        joins = (partial(self.join, patterns(variables, case), binding, found) for case in cases)
        if self._deriving:
            self._calls.extend(joins)
            return
        # Calls that were waiting are for `propagate`: their listeners expect rows to be complete.
        waiting, self._calls, self._deriving = self._calls, deque(joins), True
        while self._calls:
            self._calls.popleft()()
        self._calls, self._deriving = waiting, False

    def _typings(self, thing: Term | None, name: Term | None) -> list[Atom]:
        if name is None:
            things = self.types if thing is None else [thing]
            return [(IS, x, each) for x in things for each in sorted(self.types.get(x, ()))]
        if name == ANYTHING:
            return [(IS, x, name) for x in self.types]
        if name not in self.all_types:
            return []
        return [(IS, x, name) for x, types in self.types.items() if name in types]

    def _index(self, key: Key) -> _Index:
        places = tuple([-1 if term is None else place for place, term in enumerate(key)])
        indexes = self._indexes.setdefault(key[0], {})
        if places not in indexes:
            known = itemgetter(*[place for place in places if place > 0] or [0])
            rows: defaultdict[object, list[Atom]] = defaultdict(list)
            for fact in self._tables.get(key[0], ()):  # type: ignore[arg-type]
                rows[known(fact)].append(fact)
            indexes[places] = _Index(known, itemgetter(*places), rows)
        return indexes[places]
