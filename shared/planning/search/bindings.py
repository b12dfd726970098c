"""Chooses things for free variables: atoms and a partial binding in, and a few bindings out.

A join would give every binding. This tries the likeliest few, beginning with things in use.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from hearth.shared.planning.grounding.facts import Key, Pattern, is_untyped
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.model.formulas import (
    ANYTHING,
    IS,
    Atom,
    Binding,
    Term,
)

MOST_RESULTS = 12  # operators for one effect, for each choice of a thing


@dataclass
class BindingSearch:
    """The settings and the progress of one search for values of a schema's free variables."""

    choices: int
    candidates: list[int]
    found: Callable[[Binding], bool]
    tries_any_typed: bool  # a typed variable that no fact binds takes any thing of its type
    tries_any: bool  # any variable does so, even if it has no type or a fact binds it
    results: int = 0


class Binder:
    def __init__(self, grounding: Grounding) -> None:
        self._grounding, self._table = grounding, grounding.table
        self.used_things: set[Term] = set()  # the arguments of the operators chosen so far

    def bind(self, atoms: Sequence[Pattern], binding: Binding, search: BindingSearch) -> bool:
        """Bind the free variables of some atoms, and say whether a binding was accepted.

        A variable with few possible values takes each. Otherwise it takes those that a fact has.
        """
        table = self._table
        table.poll()
        wanted: list[Key] = []
        unsettled: list[Pattern] = []
        fixed: list[tuple[Pattern, Key]] = []
        changing: list[tuple[Pattern, Key]] = []
        related: list[tuple[Pattern, Key]] = []
        unbound: list[tuple[Pattern, Key]] = []
        for pattern in atoms:
            name = pattern.atom[0]
            if pattern.untyped in binding or (
                name in table.derived and name not in table.relations
            ):
                continue
            key = pattern.key(binding)
            if name in table.relations:
                if 0 < key.count(None) < len(key) - 1:
                    related.append((pattern, key))
                elif None in key:
                    unbound.append((pattern, key))
                if None in key:
                    unsettled.append(pattern)
                continue
            if None in key:
                (changing if key[0] in table.fluents else fixed).append((pattern, key))
            elif key[0] in table.fluents:
                wanted.append(key)
            elif table.may_hold(key):
                continue
            else:
                return False
            unsettled.append(pattern)
        atoms = unsettled
        if not fixed:
            found = search.results < MOST_RESULTS * search.choices and search.found(binding)
            search.results += found
            return found
        best = min(fixed, key=lambda each: (is_untyped(each[1]), len(table.matching(each[1]))))
        if is_untyped(best[1]):  # even a whole relation is shorter than the list of all things
            related = related or unbound
        if related and not changing and best[1][0] == IS:  # they say more than a type does
            found = self._branch(*related[0], atoms, binding, search)
            if not search.tries_any and (found or is_untyped(best[1])):
                return found
        if changing and (is_untyped(best[1]) or len(table.matching(best[1])) > search.choices):
            search.candidates += map(self._grounding.fluent, wanted)  # type: ignore[arg-type]
            changing.sort(key=lambda each: self._selectivity(each[1]))
            found = self._branch(*changing[0], atoms, binding, search)
            # Either fact may give the meeting place: where the parcel is, or where the van is.
            for pattern, key in (
                changing[1:] if search.tries_any or not search.tries_any_typed else ()
            ):
                if key.count(None) == 1 and len(now := self._true_now(key)) == 1:
                    wider = pattern.extend(binding, now[0])
                    found |= wider is not None and self.bind(atoms, wider, search)
            if related and (search.tries_any_typed or not found):
                found |= self._branch(*related[0], atoms, binding, search)
            is_typed = best[1][-1] != ANYTHING
            if not (search.tries_any or (search.tries_any_typed and is_typed and not found)):
                return found
        return self._branch(*best, atoms, binding, search)

    def _branch(
        self,
        pattern: Pattern,
        key: Key,
        atoms: Sequence[Pattern],
        binding: Binding,
        search: BindingSearch,
    ) -> bool:
        """Bind one atom to each of a few facts, preferring things that are in use already."""
        rest = [each for each in atoms if each is not pattern]

        def go_on(fact: Atom) -> bool:
            wider = pattern.extend(binding, fact)
            return wider is not None and self.bind(rest, wider, search)

        rows = self._table.matching(key)
        self._table.listen(key, go_on)
        if len(rows) > search.choices:
            place = key.index(None)
            if search.tries_any:  # things that many facts mention are the likeliest to matter
                rows = sorted(rows, key=lambda fact: -self._mentions[fact[place]])
            used = self.used_things
            rows = [x for x in rows if x[place] in used] + [x for x in rows if x[place] not in used]
        found, is_fluent = 0, key[0] in self._table.fluents
        for fact in rows:
            if found < search.choices or fact in self._table.added:
                found += go_on(fact)
            elif not is_fluent:
                break
        return found > 0

    def neighbours(self) -> Iterator[Term]:
        """The things that are not in use, beginning with those that are placed like one that is."""
        table, used = self._table, self.used_things.copy()
        ties = (x for name in sorted(table.fluents, key=str) for x in self._ties(name, used))
        groups = [table.matching((name, None, place)) for name, _, place in ties]
        alike = (fact[1] for group in sorted(groups, key=len) for fact in group)
        return (x for x in dict.fromkeys(chain(alike, table.types)) if x not in used)

    def _ties(self, name: Term, things: Set[Term]) -> Iterator[Atom]:
        """A predicate's initial facts that relate one of some things to another thing."""
        model = self._grounding.model
        facts = model.facts.get(str(name), ())
        return (x for x in facts if len(x) == 3 and x[1] in things and x[2] in model.things)

    def _selectivity(self, key: Key) -> tuple[int, int, int]:
        """Sorts first the fact that narrows most: about one parcel of many, and not the van."""
        types = self._grounding.model.things
        population = max((self._populations[types[x]] for x in key[1:] if x in types), default=0)
        return key.count(None), -population, len(self._table.matching(key))

    def _true_now(self, key: Key) -> list[Atom]:
        rows = self._table.matching(key)[:MOST_RESULTS]
        return [fact for fact in rows if fact in self._table.initial]

    @cached_property
    def _populations(self) -> Counter[int]:
        return Counter(self._grounding.model.things.values())

    @cached_property
    def _mentions(self) -> Counter[Term]:
        return Counter(thing for fact in self._table.initial for thing in fact[1:])
