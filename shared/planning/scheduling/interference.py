"""Finds how each operator uses facts and numbers, and which two uses can't be simultaneous.

As in PDDL 2.1, an operator reads everything that its conditions mention, even where that does not
decide them.
"""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import cached_property
from typing import TypeAlias

from msgspec.structs import replace

from hearth.shared.planning.grounding.facts import Key
from hearth.shared.planning.grounding.graph import Operator
from hearth.shared.planning.grounding.graph_queries import leaves
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.polynomials import atoms
from hearth.shared.planning.model.domains import Effect, Schema, Update, outcomes
from hearth.shared.planning.model.durative import end_of
from hearth.shared.planning.model.formulas import (
    Atom,
    Compare,
    Formula,
    is_variable,
    signed_atoms,
    substitute,
    unify,
)


class Use(Enum):
    READ = auto()
    # Read by a rule or an `over all` condition; a change at the same time is allowed.
    INVARIANT = auto()
    ADD = auto()
    DELETE = auto()
    INCREMENT = auto()  # an increase or a decrease, which commute
    ASSIGN = auto()


Uses: TypeAlias = list[tuple[Key, Use]]  # of facts and numbers; None stands for any thing


def clash(first: Use, second: Use) -> bool:
    """Whether the order of two uses of one thing matters."""
    return not ({first, second} <= {Use.READ, Use.INVARIANT} or first == second != Use.ASSIGN)


class Interference:
    def __init__(self, grounding: Grounding) -> None:
        self._grounding, self._domain = grounding, grounding.domain
        self._uses: dict[Operator, list[Uses]] = {}

    def uses(self, operator: Operator) -> list[Uses]:
        """The uses at each of an operator's time points. A whole durative action has two."""
        if operator not in self._uses:
            self._uses[operator] = [
                self._of_part(operator, x) for x in self._parts(operator.schema)
            ]
        return self._uses[operator]

    def of_change(self, thing: Atom, use: Use) -> Uses:
        """What a change to a fact uses: the fact, and each quantifier's range that includes it."""
        blanked = (
            tuple(None if at in blanks else x for at, x in enumerate(thing))
            for blanks in self._blanks.get(thing[0], ())
        )
        return [(thing, use), *((key, Use.INCREMENT) for key in blanked)]

    def _parts(self, schema: Schema) -> list[Schema]:
        """The snap actions as written, without the `over all` condition, which is a rule."""
        durative = self._domain.duratives.get(schema.ends or schema.name)
        if durative is None:
            return [schema]
        if schema.name in (self._grounding.model.whole or ()):
            return [durative.start, durative.end]
        snaps = {durative.start.name: durative.start, end_of(schema.ends): durative.end}
        written = snaps.get(schema.name, Schema(""))
        return [replace(schema, precondition=written.precondition, costs=written.costs)]

    def _of_part(self, operator: Operator, part: Schema) -> Uses:
        binding, name = operator.binding, operator.schema.name
        named = [(key, Use.READ) for key in self._named(part, _conditions(part))]
        if name in (self._grounding.model.whole or ()):
            throughout = self._domain.duratives[name].throughout
            named += ((key, Use.INVARIANT) for key in self._named(part, [throughout]))
        uses: Uses = [(tuple(x and binding.get(x, x) for x in key), use) for key, use in named]
        for thing, use in self._written(operator, part):
            uses += self.of_change(thing, use)
            uses += ((other, Use.INVARIANT) for other in self._shares_a_rule_with.get(thing, ()))
        return list(dict.fromkeys(uses))

    def _written(self, operator: Operator, part: Schema) -> Iterator[tuple[Atom, Use]]:
        facts = self._grounding.facts
        made = [(facts[abs(x)], Use.ADD if x > 0 else Use.DELETE) for _, x in operator.changes()]
        made += ((x.atom, Use.ASSIGN if x.assigns else Use.INCREMENT) for x in operator.updates)
        for outcome in outcomes(part):
            atom, use = substitute(outcome.atom, operator.binding), _use(outcome)
            for thing, how in made:
                if (thing[0], how) == (atom[0], use) and unify(atom, thing) is not None:
                    yield thing, use

    def _named(self, schema: Schema, conditions: Iterable[Formula]) -> Iterator[Key]:
        domain, fluents = self._domain, self._grounding.table.fluents
        for atom, _ in (each for part in conditions for each in signed_atoms(part)):
            if atom[0] in fluents:
                is_open = (is_variable(x) and x not in schema.parameters for x in atom)
                yield tuple(None if blank else x for x, blank in zip(atom, is_open, strict=True))
            for name in sorted(domain.dependencies.get(str(atom[0]), set()).intersection(fluents)):
                yield name, *[None] * (domain.arities | domain.functions).get(name, 0)

    @cached_property
    def _blanks(self) -> dict[object, list[tuple[int, ...]]]:
        """For each predicate, the sets of argument positions that a condition quantifies over."""
        found: dict[object, list[tuple[int, ...]]] = {}
        parts = (
            part for each in self._grounding.schemas.values() for part in (each, *self._parts(each))
        )
        for key in (x for part in parts for x in self._named(part, _conditions(part)) if None in x):
            blanks = tuple(at for at, x in enumerate(key) if x is None)
            if blanks not in found.setdefault(key[0], []):
                found[key[0]].append(blanks)
        return found

    @cached_property
    def _shares_a_rule_with(self) -> dict[Atom, list[Atom]]:
        """For each fact or number, those that appear with it in an instance of a rule."""
        grounding, found = self._grounding, dict[Atom, list[Atom]]()
        for literal in list(grounding.forbidden):
            things: list[Atom] = []
            for node in map(abs, leaves(grounding, literal)):
                comparison = grounding.numbers.comparisons.get(node)
                things += atoms(comparison.margin) if comparison else [grounding.facts[node]]
            for thing in things:
                found.setdefault(thing, []).extend(things)
        return found


def _conditions(schema: Schema) -> Iterator[Formula]:
    yield schema.precondition
    yield from (each.condition for each in outcomes(schema))
    yield from (Compare(">", update.amount, 0.0) for update in schema.updates)
    yield from (Compare(">", cost, 0.0) for cost in schema.costs)
    if schema.duration:
        yield Compare(">", schema.duration.most, schema.duration.least)


def _use(outcome: Effect | Update) -> Use:
    if isinstance(outcome, Effect):
        return Use.ADD if outcome.adds else Use.DELETE
    return Use.ASSIGN if outcome.operator == "assign" else Use.INCREMENT
