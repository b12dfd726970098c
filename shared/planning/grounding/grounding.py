"""A model without its variables, as a graph that grows only where it is looked at.

A quantifier ranges over the facts that hold at the start or that a ground action adds, so the graph
is exact for any plan made of its own actions.
"""

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache, partial
from itertools import count

from hearth.shared.planning.grounding.constraints import Instances
from hearth.shared.planning.grounding.facts import Facts, Pattern, patterns
from hearth.shared.planning.grounding.graph import (
    FALSE,
    TRUE,
    UNKNOWN,
    Change,
    Gate,
    GroundAction,
    without_constants,
)
from hearth.shared.planning.grounding.numbers import Numbers
from hearth.shared.planning.model.definedness import implicit_preconditions
from hearth.shared.planning.model.domains import Constraint, Effect, Schema, Update, achievers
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
        self.own_achievers = achievers(model.events)
        fluents = self.domain.fluents | {e.atom[0] for schema in own for e in schema.effects}
        self.table = Facts(model, fluents, self.domain.definitions, self.domain.relations, poll)
        self.facts: dict[int, Atom] = {}
        self.gates: dict[int, Gate] = {}
        self.actions: dict[int, GroundAction] = {}
        self.initially = {TRUE}
        # What can bring a literal about: actions, or gates over an action and a condition.
        self.givers: dict[int, list[int]] = {}
        self.growth = 0  # counts the givers and the parts of quantifiers that have been found
        self.numbers = Numbers(self.domain, model.numbers, self.fluent, self._add_achiever)
        self._nodes = count(UNKNOWN + 1)
        self._fluents: dict[Atom, int] = {}
        self._known: dict[object, int] = {}
        self.named: dict[Atom, GroundAction | None] = {}
        self._shared: dict[object, tuple[int, list[Change]]] = {}
        self._added: list[Atom] = []  # by ground actions, since the rules last heard

    def literal(self, formula: Formula, binding: Binding, cycle: str = "") -> int:
        if isinstance(formula, tuple):
            fact = substitute(formula, binding)
            return self._known.get(fact) or self._atom(fact)
        if isinstance(formula, Not):
            return -self.literal(formula.part, binding, cycle)
        if isinstance(formula, Exists):
            return self._quantifier(formula, binding, cycle)
        if isinstance(formula, Compare):
            return self.numbers.comparison(formula, binding)
        quota = len(formula.parts) if isinstance(formula, And) else formula.count
        parts = (self.literal(part, binding, cycle) for part in formula.parts)
        return self.at_least(quota, parts, len(formula.parts), cycle)

    def at_least(self, quota: int, literals: Iterable[int], total: int, cycle: str = "") -> int:
        """A literal that holds when so many of these do. No more are read than settle it."""
        quota, parts = without_constants(quota, literals, total)
        if not parts:
            return TRUE if quota <= 0 else FALSE
        if len(parts) == 1:
            return parts[0]
        key = quota, *parts
        if key not in self._known:
            self._known[key] = self._add(Gate(quota, parts, cycle))
        return self._known[key]

    def gate(self, node: int) -> Gate | None:
        gate = self.gates.get(node)
        if gate and (unfold := gate.unfold):
            gate.unfold = None
            unfold()
        return gate

    def ways(self, literal: int) -> tuple[int, list[int]] | None:
        """How many of which literals make this one hold, unless it is of a fact or an action."""
        gate = self.gate(abs(literal))
        if gate is None:
            return None
        if literal > 0:
            return gate.quota, gate.parts
        return len(gate.parts) - gate.quota + 1, [-part for part in gate.parts]

    def action(self, schema: Schema, binding: Binding) -> GroundAction | None:
        """None if it can never be done. Call `table.settle` before reading the graph again."""
        name = schema.name, *map(binding.__getitem__, schema.parameters)
        if name not in self.named:
            self.named[name] = None
            self.named[name] = self._action(schema, name[1:])
        return self.named[name]

    def ground_all(self) -> None:
        """Every action that could be done if no action undid anything."""
        for schema in self.schemas.values():
            atoms = patterns(schema.parameters, schema.precondition)
            self.table.join(atoms, {}, partial(self.action, schema))
        self.table.settle()

    @property
    def forbidden(self) -> dict[int, Constraint]:
        """The instances of the rules that a ground action might break."""
        while self._added:
            self._rules.added(self._added.pop())
        return self._rules.found

    @cached_property
    def _rules(self) -> Instances:
        rules = Instances(self.table, self._breach)
        rules.watch([*self.domain.rules, *self.model.rules], self.domain)
        return rules

    @cached_property
    def untidy(self) -> dict[int, Constraint]:
        """The instances of the habits."""
        return self.instances(self.domain.habits)

    def instances(self, constraints: Iterable[Constraint]) -> dict[int, Constraint]:
        return Instances(self.table, self._breach).find_all(constraints)

    def _breach(self, constraint: Constraint, binding: Binding) -> int | None:
        literal = self.literal(constraint.condition, binding)
        return None if abs(literal) == TRUE else literal

    def fluent(self, fact: Atom) -> int:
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
        self._known[fact] = literal
        return literal

    def _quantifier(self, exists: Exists, outer: Binding, cycle: str) -> int:
        binding = {variable: outer[variable] for variable in free_variables(exists)}
        key = exists, *binding.values()
        if key in self._known:
            return self._known[key]
        gate = Gate(exists.count, [], cycle, quantifier=(exists, binding))
        atoms = patterns(exists.variables, exists.body)
        gate.unfold = partial(self.table.join, atoms, binding, partial(self._witness, gate))
        literal = self._add(gate)
        if not cycle and self._is_static(exists):
            self.gate(literal)
            literal = self.at_least(gate.quota, gate.parts, len(gate.parts))
        self._known[key] = literal
        return literal

    def _witness(self, gate: Gate, binding: Binding) -> None:
        assert gate.quantifier
        exists = gate.quantifier[0]
        part = self._instance(exists.body, binding, exists.variables, gate.cycle)
        if part != FALSE:
            gate.parts.append(part)
            self.growth += 1

    def _instance(
        self, formula: Formula, binding: Binding, variables: Iterable[str], cycle: str = ""
    ) -> int:
        """A formula for one binding of some variables. A projection is less sure of some."""
        return self.literal(formula, binding, cycle)

    def _is_static(self, formula: Formula) -> bool:
        below = self.domain.dependencies
        return all(
            name not in self.table.fluents and below.get(name, set()).isdisjoint(self.table.fluents)
            for name in _predicates(formula)
        )

    def _action(self, schema: Schema, arguments: tuple[Term, ...]) -> GroundAction | None:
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
        action = GroundAction(next(self._nodes), schema, arguments, needs, cost)
        self.actions[action.node] = action
        own: list[Change] = []
        action.effects.append(own)
        for effect in schema.effects:
            if not effect.variables:
                self._change(effect, action.node, own, binding)
            elif len(_parameters(effect)) == len(arguments):
                self._spread(effect, action.node, own, binding)
            else:
                trigger, changes = self._share(effect, binding)
                self.givers[trigger].append(action.node)
                action.effects.append(changes)
        if schema.updates:
            self._add_updates(action)
        self.growth += 1
        return action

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

    def _share(self, effect: Effect, binding: Binding) -> tuple[int, list[Change]]:
        """Many actions have an effect such as `nothing is near now`, which is ground once."""
        key = effect, *map(binding.__getitem__, _parameters(effect))
        if key not in self._shared:
            trigger, changes = self._shared[key] = next(self._nodes), []
            self.givers[trigger] = []
            self._spread(effect, trigger, changes, binding)
        return self._shared[key]

    def _spread(self, effect: Effect, giver: int, changes: list[Change], binding: Binding) -> None:
        self.table.join(_binders(effect), binding, partial(self._change, effect, giver, changes))

    def _change(self, effect: Effect, giver: int, changes: list[Change], binding: Binding) -> None:
        condition = self._instance(effect.condition, binding, effect.variables)
        if condition == FALSE:
            return
        fact = substitute(effect.atom, binding)
        literal = self.fluent(fact) if effect.adds else -self.fluent(fact)
        if effect.adds and literal not in self.givers:
            self.table.add(fact)
            self._added.append(fact)
        changes.append((condition, literal))
        if condition != TRUE:
            if self._requires(condition, literal):
                return  # it only keeps what held already
            giver = self._add(Gate(2, [giver, condition]))
        self._add_achiever(literal, giver)

    def _add_achiever(self, literal: int, giver: int) -> None:
        self.givers.setdefault(literal, []).append(giver)
        self.growth += 1

    def _add_updates(self, action: GroundAction) -> None:
        changes: list[Change] = []
        action.effects.append(changes)

        def add(update: Update, binding: Binding) -> None:
            if (condition := self.literal(update.condition, binding)) != FALSE:
                self.numbers.add_update(action, update, binding, condition, changes)

        for update in action.schema.updates:
            binders = patterns(update.variables, update.condition) if update.variables else ()
            self.table.join(binders, action.binding, partial(add, update))

    def _requires(self, condition: int, literal: int) -> bool:
        gate = self.gates.get(condition)
        if gate is None or gate.quantifier:
            return False
        return gate.quota == len(gate.parts) and literal in gate.parts

    def _add(self, gate: Gate) -> int:
        node = next(self._nodes)
        self.gates[node] = gate
        return node


@lru_cache(maxsize=4096)
def _predicates(formula: Formula) -> frozenset[str]:
    return frozenset(str(atom[0]) for atom, _ in signed_atoms(formula))


@lru_cache(maxsize=4096)
def _parameters(effect: Effect) -> tuple[Term, ...]:
    return free_variables(Exists(effect.variables, And((effect.condition, effect.atom))))


@lru_cache(maxsize=4096)
def _binders(effect: Effect) -> tuple[Pattern, ...]:
    """Only what may be true needs deleting."""
    return patterns(effect.variables, effect.condition, ALWAYS if effect.adds else effect.atom)
