"""What each action uses, and which uses can't fall at one moment.

As in PDDL 2.1, an action reads all that its conditions name, whether or not that decides them.
"""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from typing import TypeAlias

from hearth.services.reasoner.dependencies import leaves
from hearth.shared.model.domains import Schema, outcomes
from hearth.shared.model.facts import Key
from hearth.shared.model.formulas import Atom, Compare, Formula, is_variable, signed_atoms
from hearth.shared.model.grounding import Grounding
from hearth.shared.model.nodes import GroundAction
from hearth.shared.model.polynomials import atoms


class Use(Enum):
    READ = auto()
    WATCH = auto()  # by a rule, which a happening at the same moment doesn't break
    ADD = auto()
    DELETE = auto()
    SHIFT = auto()  # up or down, in any order
    ASSIGN = auto()


Uses: TypeAlias = list[tuple[Key, Use]]  # of facts and numbers; None stands for any thing


def clash(first: Use, second: Use) -> bool:
    """Whether the order of two uses of one thing matters."""
    return not ({first, second} <= {Use.READ, Use.WATCH} or first == second != Use.ASSIGN)


class Interference:
    def __init__(self, grounding: Grounding) -> None:
        self._grounding, self._domain = grounding, grounding.domain
        self._uses: dict[GroundAction, Uses] = {}
        self._reads = {name: [*self._named(each)] for name, each in grounding.schemas.items()}

    def uses(self, action: GroundAction) -> Uses:
        if action not in self._uses:
            binding = action.binding
            uses: Uses = [
                (tuple(binding.get(x, x) if x is not None else None for x in key), Use.READ)
                for key in self._reads[action.schema.name]
            ]
            for thing, use in self._written(action):
                uses += self.of_change(thing, use)
                uses += ((other, Use.WATCH) for other in self._ruled_with.get(thing, ()))
            self._uses[action] = list(dict.fromkeys(uses))
        return self._uses[action]

    def of_change(self, thing: Atom, use: Use) -> Uses:
        """To change one fact is also to change what a quantifier ranges over."""
        blanked = (
            tuple(None if at in blanks else x for at, x in enumerate(thing))
            for blanks in self._blanks.get(thing[0], ())
        )
        return [(thing, use), *((key, Use.SHIFT) for key in blanked)]

    def _written(self, action: GroundAction) -> Iterator[tuple[Atom, Use]]:
        for _, made in action.changes():
            if abs(made) not in self._grounding.numbers.comparisons:
                yield self._grounding.facts[abs(made)], Use.ADD if made > 0 else Use.DELETE
        yield from ((x.atom, Use.ASSIGN if x.assigns else Use.SHIFT) for x in action.updates)

    def _named(self, schema: Schema) -> Iterator[Key]:
        domain, fluents = self._domain, self._grounding.table.fluents
        for atom, _ in (each for part in self._conditions(schema) for each in signed_atoms(part)):
            if atom[0] in fluents:
                yield tuple(
                    None if is_variable(x) and x not in schema.parameters else x for x in atom
                )
            for name in sorted(domain.dependencies.get(str(atom[0]), set()).intersection(fluents)):
                yield name, *[None] * (domain.arities | domain.functions).get(name, 0)

    def _conditions(self, schema: Schema) -> Iterator[Formula]:
        """What a snap action needs throughout is its rule's business."""
        durative = self._domain.duratives.get(schema.ends or schema.name)
        if durative and schema.name not in (self._grounding.model.whole or ()):
            yield (durative.end if schema.ends else durative.start).precondition
        else:
            yield schema.precondition
        yield from (each.condition for each in outcomes(schema))
        yield from (Compare(">", update.amount, 0.0) for update in schema.updates)
        if schema.duration:
            yield Compare(">", schema.duration.most, schema.duration.least)

    @cached_property
    def _blanks(self) -> dict[object, list[tuple[int, ...]]]:
        """For each predicate, the sets of its places that some condition leaves open."""
        found: dict[object, list[tuple[int, ...]]] = {}
        for key in (key for keys in self._reads.values() for key in keys if None in key):
            blanks = tuple(at for at, x in enumerate(key) if x is None)
            if blanks not in found.setdefault(key[0], []):
                found[key[0]].append(blanks)
        return found

    @cached_property
    def _ruled_with(self) -> dict[Atom, list[Atom]]:
        """For each thing, those that stand with it in a rule."""
        grounding, found = self._grounding, dict[Atom, list[Atom]]()
        for literal in list(grounding.forbidden):
            things: list[Atom] = []
            for node in map(abs, leaves(grounding, literal)):
                comparison = grounding.numbers.comparisons.get(node)
                things += atoms(comparison.margin) if comparison else [grounding.facts[node]]
            for thing in things:
                found.setdefault(thing, []).extend(things)
        return found
