"""Grounds a model lazily, into a graph of facts, gates and operators.

Callers ask for the literal of a formula or for one operator, and only what those need is built. A
quantifier ranges over the facts that hold initially or that a ground operator adds, so the graph is
exact for any plan that is made of its own operators.
"""

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache, partial
from itertools import count, repeat

from hearth.shared.planning.grounding.constraints import ConstraintGrounder
from hearth.shared.planning.grounding.facts import FactTable, Pattern, patterns
from hearth.shared.planning.grounding.graph import (
    FALSE,
    TRUE,
    UNKNOWN,
    Change,
    Gate,
    Operator,
    without_constants,
)
from hearth.shared.planning.grounding.numbers import Numbers
from hearth.shared.planning.model.definedness import implicit_preconditions
from hearth.shared.planning.model.domains import (
    Constraint,
    Domain,
    Effect,
    Schema,
    Update,
    achievers,
)
from hearth.shared.planning.model.durative import for_planning
from hearth.shared.planning.model.formulas import (
    ALWAYS,
    IN_ORDER,
    And,
    Atom,
    Binding,
    Compare,
    Exists,
    Formula,
    Not,
    Term,
    conjuncts,
    free_variables,
    signed_atoms,
    substitute,
)
from hearth.shared.planning.model.models import Model
from hearth.shared.planning.model.teams import for_team
from hearth.shared.planning.pddl.domains import read_domain


class Grounding:
    def __init__(self, model: Model, poll: Callable[[], None] = lambda: None) -> None:
        """`poll` is called often, and may raise to stop the work."""
        self.model = model
        self.domain = for_team(read_domain(model.domain), model.team)
        if model.whole is not None:
            timed = frozenset(str(each.effects[1].atom[0]) for each in model.timed_literals)
            self.domain = for_planning(self.domain, model.whole, timed)
        self.milestones = model.milestones()
        own = [*model.events, *self.milestones]
        self.schemas = self.domain.schemas | {schema.name: schema for schema in own}
        self.event_achievers = achievers(model.events)
        fluents = self.domain.fluents | {e.atom[0] for schema in own for e in schema.effects}
        self.table = FactTable(model, fluents, self.domain.definitions, self.domain.relations, poll)
        self.facts: dict[int, Atom] = {}
        self.gates: dict[int, Gate] = {}
        self.operators: dict[int, Operator] = {}
        self.initially = {TRUE}
        # For each literal: the operators that achieve it, or for a conditional effect, a gate over
        # the operator and the condition.
        self.achievers: dict[int, list[int]] = {}
        self.growth = 0  # increases whenever the graph gains an achiever or a quantifier's part
        self.numbers = Numbers(self.domain, model.numbers, self.fluent, self._add_achiever)
        self._nodes = count(UNKNOWN + 1)
        self._fluents: dict[Atom, int] = {}
        self._literals: dict[object, int] = {}
        self._duals: dict[int, Gate] = {}
        self.named: dict[Atom, Operator | None] = {}
        self._shared: dict[object, tuple[int, list[Change]]] = {}
        self._newly_added: list[Atom] = []  # facts that the rules have not been told of yet

    def literal(self, formula: Formula, binding: Binding, cycle: str = "") -> int:
        """The literal of a formula under a binding. `cycle` names the recursion that it is in."""
        if isinstance(formula, tuple):
            fact = tuple(map(binding.get, formula, formula))
            return self._literals.get(fact) or self._atom(fact)
        if isinstance(formula, Not):
            return -self.literal(formula.part, binding, cycle)
        if isinstance(formula, Exists):
            return self._quantifier(formula, binding, cycle)
        if isinstance(formula, Compare):
            return self.numbers.comparison(formula, binding)
        threshold = len(formula.parts) if isinstance(formula, And) else formula.count
        parts = map(self.literal, formula.parts, repeat(binding), repeat(cycle))
        return self.at_least(threshold, parts, len(formula.parts), cycle)

    def at_least(self, threshold: int, literals: Iterable[int], total: int, cycle: str = "") -> int:
        """A literal that holds when so many of these do. It reads no more of them than it must."""
        threshold, parts = without_constants(threshold, literals, total)
        if not parts:
            return TRUE if threshold <= 0 else FALSE
        if len(parts) == 1:
            return parts[0]
        key = threshold, *parts
        if key not in self._literals:
            self._literals[key] = self._add(Gate(threshold, parts, cycle))
        return self._literals[key]

    def gate(self, node: int) -> Gate | None:
        """A node's gate, if it is one. A quantifier's parts are found on first use."""
        gate = self.gates.get(node)
        if gate and (unfold := gate.unfold):
            gate.unfold = None
            unfold()
        return gate

    def signed_gate(self, literal: int) -> Gate | None:
        """The gate that holds when a literal does, or None for a fact or an operator.

        For a negative literal this is the dual gate, by De Morgan's laws.
        """
        gate = self.gates.get(abs(literal))
        if gate and gate.unfold:
            self.gate(abs(literal))
        if gate is None or literal > 0:
            return gate
        dual, size = self._duals.get(literal), len(gate.parts)
        if dual is None or len(dual.parts) < size:
            parts = [-x for x in gate.parts]
            dual = self._duals[literal] = Gate(size - gate.threshold + 1, parts, gate.cycle)
        return dual

    def operator(self, schema: Schema, binding: Binding) -> Operator | None:
        """Ground one operator, or give None if it can never be applicable.

        Call `table.propagate` before reading the graph again.
        """
        name = schema.name, *map(binding.__getitem__, schema.parameters)
        if name not in self.named:
            self.named[name] = None
            self.named[name] = self._operator(schema, name[1:])
        return self.named[name]

    def ground_all(self) -> None:
        """Ground every operator that is reachable if deletes are ignored."""
        for schema in self.schemas.values():
            atoms = patterns(schema.parameters, schema.precondition)
            self.table.join(atoms, {}, partial(self.operator, schema))
        self.table.propagate()

    @property
    def forbidden(self) -> dict[int, Constraint]:
        """The instances of rules that a ground operator might break, by their literals."""
        added, self._newly_added = self._newly_added, []
        return self._rules.instances(added)

    @cached_property
    def _rules(self) -> ConstraintGrounder:
        rules = ConstraintGrounder(self.table, self._breach)
        rules.watch((*self.domain.rules, *self.model.rules), self.domain)
        return rules

    @cached_property
    def broken_habits(self) -> dict[int, Constraint]:
        """The instances of habits, by the literal that holds when one is broken."""
        return self.instances(self.domain.habits)

    def instances(self, constraints: Iterable[Constraint]) -> dict[int, Constraint]:
        return ConstraintGrounder(self.table, self._breach).find_all(constraints)

    def _breach(self, constraint: Constraint, binding: Binding) -> int | None:
        literal = self.literal(constraint.condition, binding)
        return None if abs(literal) == TRUE else literal

    def fluent(self, fact: Atom) -> int:
        """The node of a fact that can change."""
        node = self._fluents.get(fact)
        if node is None:
            node = self._fluents[fact] = next(self._nodes)
            self.facts[node] = fact
            if fact in self.table.initial:
                self.initially.add(node)
        return node

    def _atom(self, fact: Atom) -> int:
        predicate = str(fact[0])
        if predicate in self.table.fluents:
            literal = self.fluent(fact)
        elif definition := self.domain.definitions.get(predicate):
            binding: Binding = dict(zip(definition.variables, fact[1:], strict=True))
            if cycle := self.domain.cycles.get(predicate):
                gate = Gate(1, [], cycle)
                body = partial(self.literal, definition.body, binding, cycle)
                gate.unfold = lambda: gate.parts.append(body())
                literal = self._add(gate)
            else:
                literal = self.literal(definition.body, binding)
        elif predicate == IN_ORDER:
            literal = TRUE if str(fact[1]) <= str(fact[2]) else FALSE
        else:
            literal = TRUE if self.table.may_hold(fact) else FALSE
        self._literals[fact] = literal
        return literal

    def _quantifier(self, exists: Exists, outer: Binding, cycle: str) -> int:
        binding = {variable: outer[variable] for variable in free_variables(exists)}
        key = exists, *binding.values()
        if key in self._literals:
            return self._literals[key]
        gate = Gate(exists.count, [], cycle, quantifier=(exists, binding))
        atoms = patterns(exists.variables, exists.body)
        gate.unfold = partial(self.table.join, atoms, binding, partial(self._add_instance, gate))
        literal = self._add(gate)
        if not cycle and self.table.fluents.isdisjoint(_read_by(exists, self.domain)):
            self.gate(literal)
            literal = self.at_least(gate.threshold, gate.parts, len(gate.parts))
        self._literals[key] = literal
        return literal

    def _add_instance(self, gate: Gate, binding: Binding) -> None:
        assert gate.quantifier
        exists = gate.quantifier[0]
        part = self._instance(exists.body, binding, exists.variables, gate.cycle)
        if part != FALSE:
            gate.parts.append(part)
            self.growth += 1

    def _instance(
        self, formula: Formula, binding: Binding, variables: Iterable[str], cycle: str = ""
    ) -> int:
        """The literal of one instance of a quantified formula. `Projection` overrides this."""
        return self.literal(formula, binding, cycle)

    def _operator(self, schema: Schema, arguments: tuple[Term, ...]) -> Operator | None:
        binding: Binding = dict(zip(schema.parameters, arguments, strict=True))
        needs = []
        implicit = implicit_preconditions(schema, self.domain) if self.domain.functions else ()
        for part in (*conjuncts(schema.precondition), *implicit):
            need = self.literal(part, binding)
            if need == FALSE:
                return None
            if need != TRUE:
                needs.append(need)
        cost = self._cost(schema, binding)
        operator = Operator(next(self._nodes), schema, arguments, needs, cost)
        self.operators[operator.node] = operator
        own: list[Change] = []
        operator.effects.append(own)
        for effect in schema.effects:
            if not effect.variables:
                self._ground_effect(effect, operator.node, own, binding)
            elif len(_parameters(effect)) == len(arguments):
                self._ground_quantified(effect, operator.node, own, binding)
            else:
                trigger, changes = self._shared_effect(effect, binding)
                self.achievers[trigger].append(operator.node)
                operator.effects.append(changes)
        if schema.updates:
            self._add_updates(operator)
        self.growth += 1
        return operator

    def _cost(self, schema: Schema, binding: Binding) -> float:
        """The declared cost if the model has costs; else the duration, or 1 if nothing has one."""
        if self.model.costed:
            terms = schema.costs
        elif self.domain.duratives:
            terms = (schema.duration.least,) if schema.duration else ()
        else:
            return 0 if schema.event or schema.due is not None else 1
        total = 0.0
        for term in terms:
            total += term if isinstance(term, int | float) else self.numbers.estimate(term, binding)
        return total

    def _shared_effect(self, effect: Effect, binding: Binding) -> tuple[int, list[Change]]:
        """Ground once a quantified effect that many operators have, such as "nothing is near now".

        Gives a trigger node, which those operators achieve, and the effect's changes.
        """
        key = effect, *map(binding.__getitem__, _parameters(effect))
        if key not in self._shared:
            trigger, changes = self._shared[key] = next(self._nodes), []
            self.achievers[trigger] = []
            self._ground_quantified(effect, trigger, changes, binding)
        return self._shared[key]

    def _ground_quantified(
        self, effect: Effect, achiever: int, changes: list[Change], binding: Binding
    ) -> None:
        self.table.join(
            _binders(effect), binding, partial(self._ground_effect, effect, achiever, changes)
        )

    def _ground_effect(
        self, effect: Effect, achiever: int, changes: list[Change], binding: Binding
    ) -> None:
        condition = self._instance(effect.condition, binding, effect.variables)
        if condition == FALSE:
            return
        fact = substitute(effect.atom, binding)
        literal = self.fluent(fact) if effect.adds else -self.fluent(fact)
        if effect.adds and literal not in self.achievers:
            self.table.add(fact)
            self._newly_added.append(fact)
        changes.append((condition, literal))
        if condition != TRUE:
            if self._requires(condition, literal):
                return  # the effect requires its own result, so it achieves nothing
            achiever = self._add(Gate(2, [achiever, condition]))
        self._add_achiever(literal, achiever)

    def _add_achiever(self, literal: int, achiever: int) -> None:
        self.achievers.setdefault(literal, []).append(achiever)
        self.growth += 1

    def _add_updates(self, operator: Operator) -> None:
        changes: list[Change] = []
        operator.effects.append(changes)

        def add(update: Update, binding: Binding) -> None:
            if (condition := self.literal(update.condition, binding)) != FALSE:
                self.numbers.add_update(operator, update, binding, condition, changes)

        for update in operator.schema.updates:
            binders = patterns(update.variables, update.condition) if update.variables else ()
            self.table.join(binders, operator.binding, partial(add, update))

    def _requires(self, condition: int, literal: int) -> bool:
        gate = self.gates.get(condition)
        if gate is None or gate.quantifier:
            return False
        return gate.is_conjunction and literal in gate.parts

    def _add(self, gate: Gate) -> int:
        node = next(self._nodes)
        self.gates[node] = gate
        return node


@lru_cache(maxsize=4096)
def _read_by(formula: Formula, domain: Domain) -> frozenset[str]:
    """The predicates that a formula reads, directly or through definitions."""
    names = frozenset(str(atom[0]) for atom, _ in signed_atoms(formula))
    return names.union(*(domain.dependencies.get(name, ()) for name in names))


@lru_cache(maxsize=4096)
def _parameters(effect: Effect) -> tuple[Term, ...]:
    return free_variables(Exists(effect.variables, And((effect.condition, effect.atom))))


@lru_cache(maxsize=4096)
def _binders(effect: Effect) -> tuple[Pattern, ...]:
    """The atoms that bind a quantified effect's variables. Only facts that may hold are deleted."""
    return patterns(effect.variables, effect.condition, ALWAYS if effect.adds else effect.atom)
