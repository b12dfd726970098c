"""An abstraction of a model that keeps a few things, and merges all others into one stand-in.

Every plan of the model maps to a plan of the projection, so a goal that is impossible here is
impossible there. A fact about the stand-in means that it may hold of some other thing. It is never
certain, and is deleted only when it is known to have held of just one thing.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from itertools import product

from msgspec.structs import replace

from hearth.shared.planning.grounding.graph import TRUE, UNKNOWN, Change, Gate, Operator
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.model.domains import Constraint, Domain, Effect, Schema
from hearth.shared.planning.model.formulas import (
    ALWAYS,
    IS,
    Atom,
    Binding,
    Compare,
    Formula,
    Term,
    conjuncts,
    renamed,
    signed_atoms,
    substitute,
)
from hearth.shared.planning.model.models import Model, Stage
from hearth.shared.planning.model.teams import for_team
from hearth.shared.planning.pddl.domains import read_domain

OTHER = "some other thing"
MANY = "of several other things"  # (MANY, *fact) says that the fact may hold of more than one


class Projection(Grounding):
    def __init__(self, model: Model, kept: Collection[Term], poll: Callable[[], None]) -> None:
        domain = for_team(read_domain(model.domain), model.team)
        kept = {*kept, *domain.undeclared, *(model.team.members if model.team else ())}
        things = {x: n for x, n in model.things.items() if x in kept}
        self._others: Binding = {x: OTHER for x in model.things if x not in things}
        others_types = frozenset().union(*(model.types[model.things[x]] for x in self._others))
        facts = {name: self._project(rows) for name, rows in model.facts.items()}
        counts = Counter(self._image(fact) for rows in model.facts.values() for fact in rows)
        facts[MANY] = [(MANY, *fact) for fact, count in counts.items() if count > 1]
        self._can_count = not model.open_world
        if model.open_world:
            others_types |= domain.words.get((IS, 2), set()).union(domain.supertypes, *model.types)
            for fact in _anything_about_the_other(domain, [*things]):
                if fact not in (rows := facts.setdefault(str(fact[0]), [])):
                    rows.append(fact)
        if self._others or model.open_world:
            things[OTHER] = len(model.types)
        projected = Model(
            model.domain,
            [*model.types, tuple(others_types)],
            things,
            facts,
            [Stage((), tuple(self._project(stage.facts))) for stage in model.stages],
            [self._renamed(event) for event in model.events],
            [
                replace(rule, condition=renamed(rule.condition, self._others))
                for rule in model.rules
            ],
            team=model.team,
        )
        self.origins: dict[int, tuple[Constraint, Binding]] = {}  # of each instance of a rule
        super().__init__(projected, poll)
        self.ground_all()
        self.axioms = [each for each in domain.axioms if not _is_recursive(each, domain)]
        self.trusted = self.instances(self.axioms)

    def literal(self, formula: Formula, binding: Binding, cycle: str = "") -> int:
        """Numbers are left out, so a comparison may go either way."""
        return UNKNOWN if isinstance(formula, Compare) else super().literal(formula, binding, cycle)

    def _breach(self, constraint: Constraint, binding: Binding) -> int | None:
        """A breach that involves the stand-in is never certain, so it rules nothing out."""
        literal = None if OTHER in binding.values() else super()._breach(constraint, binding)
        if literal:
            self.origins.setdefault(literal, (constraint, binding))
        return literal

    @cached_property
    def plain_rules(self) -> dict[int, Constraint]:
        """The rules' instances that have no recursion, which mutexes are slow to see into."""
        recursive = self.domain.cycles.keys()
        return {
            literal: rule
            for literal, rule in self.forbidden.items()
            if recursive.isdisjoint(atom[0] for atom, _ in signed_atoms(rule.condition))
        }

    def goal(self, formula: Formula) -> int:
        return self.literal(renamed(formula, self._others), {})

    def _project(self, facts: Iterable[Atom]) -> list[Atom]:
        return list(dict.fromkeys(map(self._image, facts)))

    def _image(self, fact: Atom) -> Atom:
        return fact[0], *substitute(fact[1:], self._others)

    def _renamed(self, event: Schema) -> Schema:
        return replace(event, precondition=renamed(event.precondition, self._others))

    def _atom(self, fact: Atom) -> int:
        literal = super()._atom(fact)
        if OTHER in fact and fact[0] not in self.domain.definitions:
            literal = self._literals[fact] = self._uncertain(literal)
        return literal

    def _instance(
        self, formula: Formula, binding: Binding, variables: Iterable[str], cycle: str = ""
    ) -> int:
        literal = self.literal(formula, binding, cycle)
        is_other = any(binding[variable] == OTHER for variable in variables)
        return self._uncertain(literal, cycle) if is_other else literal

    def _add_instance(self, gate: Gate, binding: Binding) -> None:
        assert gate.quantifier
        stands_for_many = any(binding[each] == OTHER for each in gate.quantifier[0].variables)
        for _ in range(gate.threshold if stands_for_many else 1):
            super()._add_instance(gate, binding)

    def _ground_effect(
        self, effect: Effect, achiever: int, changes: list[Change], binding: Binding
    ) -> None:
        fact = substitute(effect.atom, binding)
        if OTHER in fact and effect.adds:
            one = self.fluent(fact)
            again = effect.variables or any(made == one for _, made in changes)
            changes.append((TRUE if again else one, self.fluent((MANY, *fact))))
        if OTHER not in fact or effect.adds:
            super()._ground_effect(effect, achiever, changes, binding)

    def _operator(self, schema: Schema, arguments: tuple[Term, ...]) -> Operator | None:
        operator = super()._operator(schema, arguments)
        for effect in schema.effects if operator and self._can_count else ():
            assert operator
            is_plain = not (effect.adds or effect.variables) and effect.condition == ALWAYS
            if is_plain and effect.atom in conjuncts(schema.precondition):
                fact = substitute(effect.atom, operator.binding)
                if OTHER in fact:
                    operator.effects[0].append((-self.fluent((MANY, *fact)), -self.fluent(fact)))
        return operator

    def _uncertain(self, literal: int, cycle: str = "") -> int:
        return self.at_least(2, [literal, UNKNOWN], 2, cycle)


def _is_recursive(constraint: Constraint, domain: Domain) -> bool:
    """Such an axiom costs the mutex analysis more than it gives."""
    names = (str(atom[0]) for atom, _ in signed_atoms(constraint.condition))
    return any(domain.cycles.keys() & domain.dependencies.get(name, ()) for name in names)


def _anything_about_the_other(domain: Domain, things: list[Term]) -> Iterator[Atom]:
    """Every fact that could hold of a thing that has not been seen."""
    for name, arity in domain.arities.items():
        if name not in domain.definitions:
            named = (domain.words.get((name, place), set()) for place in range(1, arity + 1))
            anything: list[Term] = [*things, OTHER]
            ranges = [[*sorted(words.difference(things))] or anything for words in named]
            yield from ((name, *terms) for terms in product(*ranges) if OTHER in terms)
