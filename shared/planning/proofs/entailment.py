"""Shows that a goal breaks a rule just by holding: a model in, and the clash, if any, out.

No action is looked at. Formulas are written out over the things that the goal names. Each
quantifier gets one more atom, "true of something else", so every real state is among those tried.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, product

from hearth.shared.planning.effort import Effort
from hearth.shared.planning.encoding.program import GroundProgram
from hearth.shared.planning.grounding.graph import FALSE, TRUE
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.domains import Constraint
from hearth.shared.planning.model.formulas import (
    AGENT,
    EQUAL,
    IS,
    And,
    Atom,
    Binding,
    Exists,
    Formula,
    Not,
    Or,
    Term,
    conjuncts,
    free_variables,
    is_variable,
    signed_atoms,
    substitute,
)
from hearth.shared.planning.model.plans import Rule

MOST_TERMS = 10
CONFLICTS = 5_000


class Entailment:
    def __init__(self, grounding: Grounding, goals: Iterable[Formula], effort: Effort) -> None:
        self._grounding, self._table, self._effort = grounding, grounding.table, effort
        self._program = GroundProgram(effort)
        self._known: dict[object, int] = {}
        self._undefined: list[tuple[int, Formula, Binding]] = []
        named = [term for goal in goals for term in self._named(goal)]
        terms = dict.fromkeys([AGENT, *named, *self._settings(named)])
        self._terms = list(islice(terms, MOST_TERMS))

    def unbroken(self, constraints: Iterable[Constraint]) -> dict[Rule, list[int]]:
        """For each rule, the literals that say it is kept, where it is kept at the start."""
        start, found = State(self._grounding), dict[Rule, list[int]]()
        for each in constraints:
            for binding in self._bindings(each.variables, each.condition, {}):
                breach = self.literal(each.condition, binding)
                if breach != FALSE and not start.holds(
                    self._grounding.literal(each.condition, binding)
                ):
                    found.setdefault(each.rule, []).append(-breach)
        return found

    def contradict(self, literals: Iterable[int]) -> bool:
        while self._undefined:
            atom, body, binding = self._undefined.pop()
            value = self.literal(body, binding)
            self._program.forbid([atom, -value])
            self._program.forbid([-atom, value])
        return self._program.solve([*literals], [], CONFLICTS) is None and self._program.exhausted

    def literal(self, formula: Formula, binding: Binding) -> int:
        self._effort.poll()
        match formula:
            case Not(part):
                return -self.literal(part, binding)
            case And(parts) | Or(parts):
                least = formula.count if isinstance(formula, Or) else len(parts)
                return self._program.at_least(least, [self.literal(x, binding) for x in parts])
            case tuple():
                return self._atom(substitute(formula, binding))
        key = formula, *map(binding.get, free_variables(formula))
        if key not in self._known:
            if isinstance(formula, Exists):
                self._known[key] = self._exists(formula, binding)
            else:  # a comparison may go either way
                self._known[key] = self._program.choice()
        return self._known[key]

    def _atom(self, fact: Atom) -> int:
        definition = self._grounding.domain.definitions.get(str(fact[0]))
        if not definition and fact[0] not in self._table.fluents:
            return TRUE if self._table.may_hold(fact) else FALSE
        if fact not in self._known:
            self._known[fact] = self._program.choice()
            if definition:
                binding: Binding = dict(zip(definition.variables, fact[1:], strict=True))
                self._undefined.append((self._known[fact], definition.body, binding))
        return self._known[fact]

    def _exists(self, exists: Exists, outer: Binding) -> int:
        listed = self._listed(exists)
        bindings = self._bindings(exists.variables, exists.body, outer)
        if listed is not None:
            bindings = ({**outer, exists.variables[0]: x} for x in listed)
        parts = [self.literal(exists.body, each) for each in bindings]
        enough = self._program.at_least(exists.count, parts)
        return (
            enough
            if listed is not None
            else self._program.at_least(1, [enough, self._program.choice()])
        )

    def _listed(self, exists: Exists) -> list[Term] | None:
        """The things that a goal's own quantifier ranges over, which the model lists in full."""
        for part in conjuncts(exists.body):
            if isinstance(part, tuple) and part[1:] == exists.variables and self._is_list(part):
                return [fact[1] for fact in self._grounding.model.facts.get(str(part[0]), ())]
        return None

    def _is_list(self, atom: Atom) -> bool:
        is_known = atom[0] in self._grounding.domain.arities or atom[0] in self._table.fluents
        return len(atom) == 2 and not is_known and atom[0] not in (IS, EQUAL)

    def _bindings(
        self, variables: tuple[str, ...], body: Formula, outer: Binding
    ) -> Iterator[Binding]:
        table, atoms = self._table, (x for x in conjuncts(body) if isinstance(x, tuple))
        unchanging = [x for x in atoms if x[0] not in table.fluents and x[0] not in table.derived]

        def fits(variable: str, term: Term) -> bool:
            tests = (x for x in unchanging if free_variables(x) == (variable,))
            return all(self._table.may_hold(substitute(x, {variable: term})) for x in tests)

        ranges = [[term for term in self._terms if fits(name, term)] for name in variables]
        return ({**outer, **dict(zip(variables, terms, strict=True))} for terms in product(*ranges))

    def _settings(self, terms: list[Term]) -> Iterator[Term]:
        """The one thing that an unchanging fact ties each of these to, such as a bed's room."""
        model = self._grounding.model
        for facts in (x for name, x in model.facts.items() if name not in self._table.fluents):
            ties = [x for x in facts if len(x) == 3 and x[1] in terms and x[2] in model.things]
            counts = Counter(fact[1] for fact in ties)
            yield from (fact[2] for fact in ties if counts[fact[1]] == 1)

    def _named(self, goal: Formula) -> Iterator[Term]:
        for atom, _ in signed_atoms(goal):
            yield from (term for term in atom[1:] if not is_variable(term))
            if self._is_list(atom):
                yield from (fact[1] for fact in self._grounding.model.facts.get(str(atom[0]), ()))
