"""Relevance analysis: given a state and goals, it grounds and returns only operators that may help.

It regresses from the goals through the schemas. For each literal that is needed it grounds a few
achievers, whose preconditions are then needed in turn. The `Breadth` says how many achievers. It
starts narrow, and the planner widens it for the literals that stay unreachable.
"""

from collections.abc import Collection, Iterable, Sequence, Set
from functools import lru_cache, partial
from itertools import islice
from math import inf
from typing import NamedTuple

from hearth.shared.planning.grounding.facts import Pattern, is_untyped, patterns
from hearth.shared.planning.grounding.graph import FALSE, Gate, Operator
from hearth.shared.planning.grounding.graph_queries import below, leaves, matches
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.domains import Domain, Effect, Schema, flat_cost
from hearth.shared.planning.model.formulas import (
    ALWAYS,
    Binding,
    Formula,
    Or,
    Term,
)
from hearth.shared.planning.search.bindings import Binder, BindingSearch


class Breadth(NamedTuple):
    """How many of the ways to achieve one literal are ground."""

    open_variables: bool  # include operators that name more things than the literal does
    unusual: bool  # include dearer schemas, and operators whose `:usually` is false
    choices: int  # how many things are tried for a free variable
    spare_parts: int  # how many more parts of a disjunction are tried than it needs


BREADTHS = (
    Breadth(False, False, 4, 0),
    Breadth(True, False, 2, 1),  # only for a literal that has no achiever without it
    Breadth(True, False, 4, 1),
    Breadth(True, True, 5, 8),
    Breadth(True, True, 32, 32),
    Breadth(True, True, 4096, 4096),
)
SEVERAL, GOAL = -1, -2  # these stand in place of an operator's node
REPRESENTATIVES = 2  # things that are tried where any thing would do
MODEST = 2  # the breadth of the first widening
CHEAP = 3  # the widest breadth that is cheap in any world


# A literal that is needed; whether it is required, and not only part of a disjunction; and the
# operator that needs it, if any. There are so many that a named tuple would be too slow.
_Need = tuple[int, bool, int]


class _Threats:
    """Postpones a need that holds now, until a relevant operator threatens to delete it."""

    def __init__(self, own_deletes_count: bool) -> None:
        """An operator threatens its own preconditions only if it may be used twice."""
        self._own_deletes_count = own_deletes_count
        # For each literal, the operator that deletes it, or SEVERAL.
        self._deleters: dict[int, int] = {}
        self._postponed: dict[int, list[_Need]] = {}
        self._shared: set[int] = set()  # the ids of the lists of changes that have been recorded

    def postpone(self, literal: int, need: _Need) -> bool:
        """Put a need aside if nothing threatens its literal yet, and say whether it was."""
        _, _, owner = need
        if self._deleters.get(literal, owner) != owner:
            return False
        self._postponed.setdefault(literal, []).append(need)
        return True

    def threatened_by(self, operator: Operator) -> list[_Need]:
        """Record an operator's deletes, and give the postponed needs that they threaten."""
        threatened: list[_Need] = []
        for changes in operator.effects:
            if id(changes) in self._shared:
                continue
            self._shared.add(id(changes))
            undone = [-made for _, made in changes]
            if changes is operator.effects[0] and not self._own_deletes_count:
                for literal in undone:
                    is_alone = self._deleters.get(literal, operator.node) == operator.node
                    self._deleters[literal] = operator.node if is_alone else SEVERAL
            else:
                self._deleters.update(dict.fromkeys(undone, SEVERAL))
            for literal in filter(self._postponed.__contains__, undone):
                threatened += self._postponed.pop(literal)
        return threatened


class RelevanceAnalysis:
    def __init__(self, grounding: Grounding) -> None:
        self._grounding = grounding
        self._table = grounding.table
        # For each literal, its achievers and their conditions.
        self._candidates: dict[int, list[int]] = {}
        self._expanded: dict[int, int] = {}  # the breadth at which each has been ground
        self._widened: dict[int, int] = {}  # the breadth that `widen` has asked for
        self._owners: dict[tuple[int, int], int] = {}  # the operator of each such condition
        self._achieved: set[int] = set()  # the literals that have an achiever
        self._binder = Binder(grounding)
        self._state = State(grounding)
        self._about: Set[Term] | None = None
        self.visited: list[int] = []  # the literals that the last call needed

    def operators(
        self,
        state: State,
        goals: Sequence[int],
        breadth: int = 0,
        guards: Collection[int] = (),
        about: Set[Term] | None = None,
    ) -> list[Operator]:
        """The operators met in one walk back from the goals. Repeat it while the graph grows.

        A guard becomes a goal once an operator threatens it. With `about`, only facts about those
        things get the breadth. Without that limit, each new achiever would name new things, whose
        achievers would name more, until the whole world was ground.
        """
        self._state, self._about = state, about
        grounding, threats = self._grounding, _Threats(own_deletes_count=breadth > 0)
        waiting = [(goal, True, GOAL) for goal in reversed(goals)]
        for guard in guards:
            for leaf in leaves(grounding, guard):
                threats.postpone(leaf, (guard, True, 0))
        seen: dict[int, bool] = {}
        found: list[Operator] = []
        # Threatened needs go last, since another operator may restore them.
        repairs: list[_Need] = []
        brought_about: set[int] = set()  # what was needed before the first of those
        while waiting or repairs:
            if is_repair := not waiting:
                brought_about = brought_about or set(seen)
            literal, required, owner = need = (waiting or repairs).pop()
            if literal in seen and seen[literal] >= required:
                continue
            is_fact = abs(literal) in grounding.facts
            true = is_fact and state.holds(literal)
            if true and threats.postpone(literal, need):
                continue
            if true and not is_repair:
                repairs.append(need)
                continue
            seen[literal] = required
            if literal in guards:
                # The part that keeps it true is threatened, so consider its others.
                self.widen(below(grounding, [literal]), MODEST)
            if is_fact:
                least = breadth if breadth and self._is_in_focus(literal) else 0
                is_achieved = true and not least and literal in grounding.achievers
                candidates = self._achieve(
                    literal, least, insist=not true or (required and not is_achieved)
                )
                waiting += [(x, True, self._owners.get((literal, x), 0)) for x in candidates[::-1]]
            elif operator := grounding.operators.get(literal):
                found.append(operator)
                waiting += threats.threatened_by(operator)
                waiting += [(need, True, literal) for need in operator.preconditions]
            elif gate := grounding.gate(abs(literal)):
                parts, all_needed = self._promising_parts(literal, gate, brought_about)
                required = required and (all_needed or owner == GOAL)
                waiting += [(part, required, owner) for part in reversed(parts)]
        self.visited = list(seen)
        self._table.propagate()
        return found

    def widen(self, literals: Iterable[int], breadth: int) -> bool:
        """Raise the breadth for some literals, and say whether that changed any."""
        narrower = [each for each in literals if self._widened.get(each, 0) < breadth]
        self._widened |= dict.fromkeys(narrower, breadth)
        return bool(narrower)

    def _is_in_focus(self, literal: int) -> bool:
        terms = self._grounding.facts[abs(literal)][1:]
        return self._about is None or not terms or not self._about.isdisjoint(terms)

    def _promising_parts(
        self, literal: int, gate: Gate, brought_about: Set[int]
    ) -> tuple[list[int], bool]:
        """The parts of a gate that are worth achieving, and whether the gate needs them all.

        Parts that hold come first, and then those that the plan will bring about anyway.
        """
        state, signed = self._state, self._grounding.signed_gate(literal)
        assert signed
        threshold, parts = signed.threshold, signed.parts
        is_existential = literal > 0 and gate.quantifier is not None
        if threshold >= len(parts) and not is_existential:
            return parts, True
        breadth = self._widened.get(literal, 0)
        spare = BREADTHS[breadth].spare_parts
        if state.holds(literal):
            if literal not in self._widened:
                return list(islice(filter(state.holds, parts), max(threshold, 0))), False
        elif is_existential:
            spare = BREADTHS[breadth].choices - 1
        candidates = self._instances(literal, gate, breadth) if is_existential else []
        ranked = sorted(parts, key=lambda x: (state.holds(x), x in brought_about), reverse=True)
        chosen = ranked[: threshold + spare] + candidates
        if is_existential and threshold == 1 and not breadth:
            begun = [x for x in dict.fromkeys([*parts, *candidates]) if self._is_begun(x, state)]
            chosen = begun[: 1 + spare] or chosen
        return chosen, False

    def _is_begun(self, literal: int, state: State) -> bool:
        """Whether a literal is a conjunction whose first part holds already."""
        signed = self._grounding.signed_gate(literal)
        return bool(
            signed and signed.threshold == len(signed.parts) > 1 and state.holds(signed.parts[0])
        )

    def _instances(self, literal: int, gate: Gate, breadth: int) -> list[int]:
        """Ground some instances of an existential quantifier that could be made true."""
        assert gate.quantifier
        exists, binding = gate.quantifier
        candidates = self._candidates.setdefault(literal, [])

        def found(wider: Binding) -> bool:
            candidates.append(self._grounding.literal(exists.body, wider, gate.cycle))
            return candidates[-1] != FALSE

        if self._expanded.get(literal, -1) < breadth:
            self._expanded[literal] = breadth
            choices = BREADTHS[breadth].choices + 2 * (exists.count - 1)
            atoms = patterns(exists.variables, exists.body)
            self._binder.bind(
                atoms, binding, BindingSearch(choices, candidates, found, True, breadth > CHEAP)
            )
            if not binding and len(exists.variables) == 1 and all(map(self._is_loose, atoms)):
                # Any thing will do, as in "the right hand is full". A few stand for them all.
                others = (Binding({exists.variables[0]: x}) for x in self._binder.neighbours())
                list(islice(filter(found, others), REPRESENTATIVES))
        return candidates

    def _is_loose(self, pattern: Pattern) -> bool:
        """Whether an atom has no fixed list of the things that it may hold of."""
        name = pattern.atom[0]
        return (
            name in self._table.fluents or name in self._table.derived or is_untyped(pattern.atom)
        )

    def _achieve(self, literal: int, least: int, insist: bool) -> list[int]:
        """Ground achievers of a literal. With `insist`, widen a little until there is one."""
        candidates = self._candidates.setdefault(literal, [])
        breadth = max(least, self._widened.get(literal, 0))
        while True:
            if self._expanded.get(literal, -1) < breadth:
                self._expanded[literal] = breadth
                self._expand(literal, breadth)
            if literal in self._achieved or not insist or breadth >= CHEAP:
                return candidates
            breadth += 1

    def _expand(self, literal: int, number: int) -> None:
        """Ground achievers at one breadth. A narrow one stops at the cheapest schemas that fit."""
        breadth, limit = BREADTHS[number], inf
        skips_dearer = self._grounding.domain.prefers_cheap and not breadth.unusual
        for schema, effect, binding in matches(self._grounding, literal):
            if skips_dearer and flat_cost(schema) > limit:
                continue
            is_put_off = not (breadth.open_variables or binding.keys() >= {*schema.parameters})
            fits = is_put_off or self._ground_schema(literal, schema, effect, binding, number)
            if fits or schema.usually != ALWAYS:  # its unusual operators come before dearer ones
                limit = flat_cost(schema) or limit
        self._table.propagate()

    def _ground_schema(
        self, literal: int, schema: Schema, effect: Effect, binding: Binding, number: int
    ) -> bool:
        """Ground a few operators of one schema, trying each `:usually` alternative in its order."""
        breadth, candidates = BREADTHS[number], self._candidates[literal]

        def found(usual: Formula, wider: Binding) -> bool:
            condition = self._grounding.literal(effect.condition, wider)
            if condition == FALSE or self._grounding.literal(usual, wider) == FALSE:
                return False
            operator = self._grounding.operator(schema, wider)
            if operator is None or (literal < 0 and self._state.gives(operator, -literal)):
                return False
            self._achieved.add(literal)
            self._binder.used_things.update(operator.arguments)
            candidates.extend((operator.node, condition))
            self._owners[literal, condition] = operator.node
            return True

        tries_any = number > CHEAP
        usually = ALWAYS if breadth.unusual else schema.usually
        for usual in usually.parts if isinstance(usually, Or) else [usually]:
            atoms = _binders(schema, effect, usual, self._grounding.domain)
            search = BindingSearch(
                breadth.choices, candidates, partial(found, usual), tries_any, tries_any
            )
            if self._binder.bind(atoms, binding, search):
                return True
        return False


@lru_cache(maxsize=4096)
def _binders(schema: Schema, effect: Effect, usual: Formula, domain: Domain) -> tuple[Pattern, ...]:
    """The atoms that can bind a schema's variables when it is ground for the sake of an effect."""
    conditions = schema.precondition, effect.condition, usual
    implied = domain.implied_relations(schema.precondition)
    return patterns(schema.parameters + effect.variables, *conditions, *implied)
