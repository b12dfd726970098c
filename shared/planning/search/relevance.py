"""Demand: works back from the goal through the schemas, and grounds only the actions it meets."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from hearth.shared.planning.grounding.dependencies import below, leaves, matches
from hearth.shared.planning.grounding.facts import Key, Pattern, is_untyped, patterns
from hearth.shared.planning.grounding.graph import FALSE, Gate, GroundAction
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.domains import Effect, Schema
from hearth.shared.planning.model.formulas import (
    ALWAYS,
    ANYTHING,
    IS,
    Atom,
    Binding,
    Formula,
    Or,
    Term,
)


class Breadth(NamedTuple):
    """How many ways of bringing one literal about are looked at."""

    open_variables: bool  # actions that name more things than the literal does
    unusual: bool
    choices: int  # of a thing for an open variable
    spare_parts: int  # of a disjunction, past those that are written first


BREADTHS = (
    Breadth(False, False, 4, 0),
    Breadth(True, False, 4, 1),
    Breadth(True, True, 5, 8),
    Breadth(True, True, 32, 32),
    Breadth(True, True, 4096, 4096),
)
SEVERAL, GOAL = -1, -2  # in place of an action
MOST_RESULTS = 12  # for one effect, times the choices of a thing
CHEAP = 2  # the last breadth that costs little in any world


@dataclass
class _Search:
    choices: int
    leads: list[int]
    found: Callable[[Binding], bool]
    hopeful: bool  # where no fact binds a variable, it is tried with any thing of its type
    wide: bool  # even if it has none, or a fact does bind it
    results: int = 0


class _Want(NamedTuple):
    literal: int
    firm: bool  # no disjunction stands between it and the action that needs it
    owner: int  # the action that needs it, if any


class _Watch:
    """What holds now calls for nothing, until an action that was called for may undo it."""

    def __init__(self, own_harm_counts: bool) -> None:
        """An action that undoes its own need matters only if it is to be done twice."""
        self._own_harm_counts = own_harm_counts
        self._harmers: dict[int, int] = {}  # of each literal: an action, or SEVERAL
        self._dormant: dict[int, list[_Want]] = {}
        self._shared: set[int] = set()

    def sleeps(self, literal: int, want: _Want) -> bool:
        if self._harmers.get(literal, want.owner) != want.owner:
            return False
        self._dormant.setdefault(literal, []).append(want)
        return True

    def woken_by(self, action: GroundAction) -> list[_Want]:
        woken: list[_Want] = []
        for changes in action.effects:
            if id(changes) in self._shared:
                continue
            self._shared.add(id(changes))
            is_own = changes is action.effects[0] and not self._own_harm_counts
            for _, made in changes:
                alone = is_own and self._harmers.get(-made, action.node) == action.node
                self._harmers[-made] = action.node if alone else SEVERAL
                woken += self._dormant.pop(-made, ())
        return woken


class Demand:
    def __init__(self, grounding: Grounding) -> None:
        self._grounding = grounding
        self._table = grounding.table
        self._leads: dict[int, list[int]] = {}  # the actions and conditions that each called for
        self._expanded: dict[int, int] = {}  # the breadth that each has had
        self._deepened: dict[int, int] = {}  # and is to have
        self._owners: dict[tuple[int, int], int] = {}  # of those conditions
        self._served: set[int] = set()  # those for which an action was found
        self._in_play: set[Term] = set()
        self._state = State(grounding)
        self._about: Set[Term] | None = None
        self.met: list[int] = []  # the literals that the last call came by

    def actions(
        self,
        state: State,
        goals: Sequence[int],
        breadth: int = 0,
        guards: Collection[int] = (),
        about: Set[Term] | None = None,
    ) -> list[GroundAction]:
        """What the goals call for from here. A guard is a goal once some action endangers it.

        With `about`, only facts about those things get the breadth. Or else each further way
        would name further things, and those further ways, until all the world was ground.
        """
        self._state, self._about = state, about
        while True:
            growth = self._grounding.growth
            found = self._follow(state, goals, breadth, guards)
            self._table.settle()
            if self._grounding.growth == growth:
                return found

    def deepen(self, literals: Iterable[int], breadth: int) -> bool:
        """Look wider for these, and say whether that is new for any."""
        narrower = [each for each in literals if self._deepened.get(each, 0) < breadth]
        self._deepened |= dict.fromkeys(narrower, breadth)
        return bool(narrower)

    def _follow(
        self, state: State, goals: Sequence[int], breadth: int, guards: Collection[int]
    ) -> list[GroundAction]:
        grounding, watch = self._grounding, _Watch(own_harm_counts=breadth > 0)
        waiting = [_Want(goal, True, GOAL) for goal in reversed(goals)]
        for guard in guards:
            for leaf in leaves(grounding, guard):
                watch.sleeps(leaf, _Want(guard, True, 0))
        seen: dict[int, bool] = {}
        found: list[GroundAction] = []
        repairs: list[_Want] = []  # they wait, since what is called for anyway may serve
        while waiting or repairs:
            is_repair = not waiting
            literal, firm, owner = want = (waiting or repairs).pop()
            if literal in seen and seen[literal] >= firm:
                continue
            is_fact = abs(literal) in grounding.facts
            true = is_fact and state.holds(literal)
            if true and watch.sleeps(literal, want):
                continue
            if true and not is_repair:
                repairs.append(want)
                continue
            seen[literal] = firm
            if literal in guards:  # what keeps it true is in danger, so its other parts count
                self.deepen(below(grounding, [literal]), 1)
            if is_fact:
                least = breadth if breadth and self._is_in_focus(literal) else 0
                is_served = true and not least and literal in grounding.givers
                leads = self._achieve(literal, least, insist=not true or (firm and not is_served))
                waiting += [_Want(x, True, self._owners.get((literal, x), 0)) for x in leads[::-1]]
            elif action := grounding.actions.get(literal):
                found.append(action)
                waiting += watch.woken_by(action)
                waiting += [_Want(need, True, literal) for need in action.needs]
            elif gate := grounding.gate(abs(literal)):
                parts, all_needed = self._promising(literal, gate, state)
                firm = firm and (all_needed or owner == GOAL)
                waiting += [_Want(part, firm, owner) for part in reversed(parts)]
        self.met = list(seen)
        return found

    def _is_in_focus(self, literal: int) -> bool:
        terms = self._grounding.facts[abs(literal)][1:]
        return self._about is None or not terms or not self._about.isdisjoint(terms)

    def _promising(self, literal: int, gate: Gate, state: State) -> tuple[list[int], bool]:
        """The parts of a gate that are worth working on, and whether it needs them all."""
        ways = self._grounding.ways(literal)
        assert ways
        quota, parts = ways
        witnesses = literal > 0 and gate.quantifier is not None
        if quota >= len(parts) and not witnesses:
            return parts, True
        breadth = self._deepened.get(literal, 0)
        spare = BREADTHS[breadth].spare_parts
        if state.holds(literal):
            if literal not in self._deepened:
                return list(islice(filter(state.holds, parts), max(quota, 0))), False
        elif witnesses:
            spare = BREADTHS[breadth].choices - 1
        leads = self._witness(literal, gate, breadth) if witnesses else []
        chosen = sorted(parts, key=state.holds, reverse=True)[: quota + spare] + leads
        if witnesses and quota == 1 and not breadth:
            begun = [x for x in dict.fromkeys([*parts, *leads]) if self._is_begun(x, state)]
            chosen = begun[: 1 + spare] or chosen
        return chosen, False

    def _is_begun(self, literal: int, state: State) -> bool:
        """Whether it is a conjunction whose first part holds, as where a thing is for now."""
        ways = self._grounding.ways(literal)
        return bool(ways and ways[0] == len(ways[1]) > 1 and state.holds(ways[1][0]))

    def _witness(self, literal: int, gate: Gate, breadth: int) -> list[int]:
        """Instances of a quantifier that could be made to hold."""
        assert gate.quantifier
        exists, binding = gate.quantifier
        leads = self._leads.setdefault(literal, [])

        def found(wider: Binding) -> bool:
            leads.append(self._grounding.literal(exists.body, wider, gate.cycle))
            return leads[-1] != FALSE

        if self._expanded.get(literal, -1) < breadth:
            self._expanded[literal] = breadth
            choices = BREADTHS[breadth].choices + 2 * (exists.count - 1)
            atoms = patterns(exists.variables, exists.body)
            self._bind(atoms, binding, _Search(choices, leads, found, True, breadth > CHEAP))
        return leads

    def _achieve(self, literal: int, least: int, insist: bool) -> list[int]:
        leads = self._leads.setdefault(literal, [])
        breadth = max(least, self._deepened.get(literal, 0))
        while True:
            if self._expanded.get(literal, -1) < breadth:
                self._expanded[literal] = breadth
                for schema, effect, binding in matches(self._grounding, literal):
                    self._try(literal, schema, effect, binding, breadth)
                self._table.settle()
            if literal in self._served or not insist or breadth >= CHEAP:
                return leads
            breadth += 1

    def _try(
        self, literal: int, schema: Schema, effect: Effect, binding: Binding, number: int
    ) -> None:
        breadth, leads = BREADTHS[number], self._leads[literal]
        if not (breadth.open_variables or all(map(binding.__contains__, schema.parameters))):
            return

        def found(usual: Formula, wider: Binding) -> bool:
            condition = self._grounding.literal(effect.condition, wider)
            if condition == FALSE or self._grounding.literal(usual, wider) == FALSE:
                return False
            action = self._grounding.action(schema, wider)
            if action is None or (literal < 0 and self._state.gives(action, -literal)):
                return False
            self._served.add(literal)
            self._in_play.update(action.arguments)
            leads.extend((action.node, condition))
            self._owners[literal, condition] = action.node
            return True

        wide = number > CHEAP
        usually = ALWAYS if breadth.unusual else schema.usually
        variables = schema.parameters + effect.variables
        for usual in usually.parts if isinstance(usually, Or) else [usually]:
            atoms = patterns(variables, schema.precondition, effect.condition, usual)
            search = _Search(breadth.choices, leads, partial(found, usual), wide, wide)
            if self._bind(atoms, binding, search):
                return

    def _bind(self, atoms: Sequence[Pattern], binding: Binding, search: _Search) -> bool:
        """An open variable takes each value if there are few, or else those that a fact has."""
        table = self._table
        table.poll()
        wanted: list[Key] = []
        unsettled: list[Pattern] = []
        fixed: list[tuple[Pattern, Key]] = []
        changing: list[tuple[Pattern, Key]] = []
        related: list[tuple[Pattern, Key]] = []
        for pattern in atoms:
            key = pattern.key(binding)
            if key[0] in table.derived:
                if key[0] in table.relations and 0 < key.count(None) < len(key) - 1:
                    related.append((pattern, key))
                if key[0] in table.relations and None in key:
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
        if related and not changing and best[1][0] == IS:  # they say more than a type does
            found = self._branch(*related[0], atoms, binding, search)
            if not search.wide and (found or is_untyped(best[1])):
                return found
        if changing and (is_untyped(best[1]) or len(table.matching(best[1])) > search.choices):
            search.leads += map(self._grounding.fluent, wanted)  # type: ignore[arg-type]
            changing.sort(key=lambda each: self._vagueness(each[1]))
            found = self._branch(*changing[0], atoms, binding, search)
            # Either of two facts may say where to meet: where the parcel is, or where the van is.
            for pattern, key in changing[1:] if search.wide or not search.hopeful else ():
                if key.count(None) == 1 and len(now := self._true_now(key)) == 1:
                    wider = pattern.extend(binding, now[0])
                    found |= wider is not None and self._bind(atoms, wider, search)
            is_typed = best[1][-1] != ANYTHING
            if not (search.wide or (search.hopeful and is_typed and not found)):
                return found
        return self._branch(*best, atoms, binding, search)

    def _vagueness(self, key: Key) -> tuple[int, int, int]:
        """A fact about one of many things, such as a parcel, says more than one about the van."""
        types = self._grounding.model.things
        fellows = max((self._populations[types[x]] for x in key[1:] if x in types), default=0)
        return key.count(None), -fellows, len(self._table.matching(key))

    @cached_property
    def _populations(self) -> Counter[int]:
        return Counter(self._grounding.model.things.values())

    def _true_now(self, key: Key) -> list[Atom]:
        rows = self._table.matching(key)[:MOST_RESULTS]
        return [fact for fact in rows if fact in self._table.initial]

    @cached_property
    def _mentions(self) -> Counter[Term]:
        return Counter(thing for fact in self._table.initial for thing in fact[1:])

    def _branch(
        self,
        pattern: Pattern,
        key: Key,
        atoms: Sequence[Pattern],
        binding: Binding,
        search: _Search,
    ) -> bool:
        rest = [each for each in atoms if each is not pattern]

        def go_on(fact: Atom) -> bool:
            wider = pattern.extend(binding, fact)
            return wider is not None and self._bind(rest, wider, search)

        rows = self._table.matching(key)
        self._table.listen(key, go_on)
        if len(rows) > search.choices:
            place = key.index(None)
            if search.wide:  # of very many, those of which most is said are the likeliest links
                rows = sorted(rows, key=lambda fact: -self._mentions[fact[place]])
            rows = sorted(rows, key=lambda fact: fact[place] not in self._in_play)
        found = 0
        for fact in rows:
            if found < search.choices or fact in self._table.made:
                found += go_on(fact)
        return found > 0
