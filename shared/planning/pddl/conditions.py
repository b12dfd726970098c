"""Reads PDDL's conditions, effects and arithmetic into formulas, and checks every name in them."""

from collections.abc import Collection, Iterator
from difflib import get_close_matches
from functools import partial, reduce
from typing import NoReturn

from hearth.shared.planning.model.definedness import in_evaluation_order
from hearth.shared.planning.model.domains import TOTAL_COST, Domain, Effect, Update
from hearth.shared.planning.model.durative import DURATION
from hearth.shared.planning.model.formulas import (
    ALWAYS,
    ANYTHING,
    EQUAL,
    IS,
    And,
    Atom,
    Compare,
    Exists,
    Formula,
    Not,
    Operation,
    Quantity,
    all_of,
    any_of,
    negation,
)
from hearth.shared.planning.pddl.expressions import DEEPEST, Expression, Item

LARGEST = 10**12
# With this requirement, a thing's types come from the knowledge graph and the scene.
KINDS = ":kinds"
UNSUPPORTED = {
    **dict.fromkeys((":process", "#t"), "processes and continuous effects"),
    **dict.fromkeys(("oneof", "probabilistic", "unknown"), "uncertain facts and effects"),
    **dict.fromkeys((":task", ":method", ":htn"), "task hierarchies"),
    ":axiom": "PDDL 1.2's axioms, which :derived replaces,",
    ":constraints": "trajectory constraints",
    "preference": "preferences",
}

Scope = dict[str, str]  # each variable in scope, with a name that differs from outer ones


def unknown(expression: Expression, word: str, what: str, known: Collection[str]) -> NoReturn:
    """Fail on an unknown word, naming the unsupported feature or the nearest known word."""
    if word in UNSUPPORTED:
        expression.fail(f"{UNSUPPORTED[word]} are not supported: '{word}'", word)
    nearest = get_close_matches(word, known, n=1) if len(word) < 100 else []
    hint = f"; is '{nearest[0]}' meant?" if nearest else ""
    expression.fail(f"'{word}' is no known {what}{hint}", word)


def keyed(section: Expression, keys: Collection[str]) -> Iterator[tuple[str, Item]]:
    """The pairs of an action's keys and values, such as `:effect` and the list after it."""
    items, seen = iter(section[2:]), set()
    for item in items:
        key = section.word(item, "a key such as :effect")
        if key not in keys:
            unknown(section, key, "part of an action", keys)
        if key in seen or (value := next(items, None)) is None:
            section.fail(f"'{key}' should stand once, with something after it", key)
        seen.add(key)
        yield key, value


def number(expression: Expression, item: Item) -> float:
    word = expression.word(item, "a number")
    try:
        value = float(word)
    except ValueError:
        expression.fail(f"'{word}' should be a number", word)
    if not abs(value) <= LARGEST:
        expression.fail(f"a number may be at most {LARGEST:,} in size, and not '{word}'", word)
    return value


def non_negative(expression: Expression, item: Item) -> float:
    if (value := number(expression, item)) < 0:
        expression.fail(f"a cost, a count or a duration can't be '{item}'", item)
    return value


class Reader:
    def __init__(self, domain: Domain, things: Collection[str] | None = None) -> None:
        """Without `things`, an undeclared constant is noted, and the problem must declare it."""
        self._domain = domain
        self._things = things

    def variables(
        self, declared: Expression, outer: Scope, start: int = 0
    ) -> tuple[tuple[str, ...], Formula, Scope]:
        """Read declared variables: their names, the condition on their types, and the new scope."""
        scope, names, typings = outer.copy(), [], []
        for name, types in declared.typed(start):
            if not name.startswith("?") or name == "?":
                declared.fail(f"'{name}' should be a variable, such as ?x", name)
            if scope.get(name) in names:
                declared.fail(f"'{name}' is declared twice", name)
            scope[name] = scope[name] + " " if name in scope else name
            names.append(scope[name])
            self.check_types(declared, types)
            if ANYTHING not in types:
                typings.append(any_of((IS, scope[name], each) for each in types))
        return tuple(names), all_of(typings), scope

    def check_types(self, expression: Expression, types: list[str]) -> None:
        known = self._domain.supertypes
        for name in types:
            if name not in known and name != ANYTHING and KINDS not in self._domain.requirements:
                unknown(expression, name, "type", known)

    def condition(self, expression: Expression, scope: Scope) -> Formula:
        def read(item: Item, inner: Scope = scope) -> Formula:
            return self.condition(expression.bracket(item), inner)

        match expression.head:
            case "and" | "" if expression.head or not expression:
                return all_of(in_evaluation_order([*map(read, expression[1:])], self._domain))
            case "or":
                return any_of(map(read, expression[1:]))
            case "not":
                return negation(read(expression.arguments(1)[0]))
            case "imply":
                premise, conclusion = map(read, expression.arguments(2))
                return any_of([negation(premise), conclusion])
            case "exists" | "forall" as quantifier:
                declared, body = expression.arguments(2)
                names, typing, inner = self.variables(expression.bracket(declared), scope)
                if quantifier == "exists":
                    return Exists(names, all_of([typing, read(body, inner)]))
                return Not(Exists(names, all_of([typing, negation(read(body, inner))])))
            case "at-least" if "at-least" not in self._domain.arities:
                count, declared, body = expression.arguments(3)
                names, typing, inner = self.variables(expression.bracket(declared), scope)
                least = int(non_negative(expression, count))
                return Exists(names, all_of([typing, read(body, inner)]), least)
            case "=" if not any(map(self._is_quantity, expression.arguments(2))):
                return EQUAL, *self._terms(expression, 2, scope)
            case "=" | "<" | "<=" | ">" | ">=" as operator:
                left, right = (self.quantity(expression, x, scope) for x in expression.arguments(2))
                if operator == "=":
                    return And((Compare(">=", left, right), Compare(">=", right, left)))
                if "<" in operator:
                    return Compare(operator.replace("<", ">"), right, left)
                return Compare(operator, left, right)
            case "is" if KINDS in self._domain.requirements:
                return IS, *self._terms(expression, 2, scope)
            case "can" | "type" | "affords" | "category" if KINDS in self._domain.requirements:
                thing, name = self._terms(expression, 2, scope)
                if name.startswith("?"):
                    expression.fail(f"'{expression.head}' takes a word, and not '{name}'", name)
                return IS, thing, f"{expression.head} {name}"
        return self.atom(expression, scope)

    def atom(self, expression: Expression, scope: Scope) -> Atom:
        arities = self._domain.arities
        name = expression.word(expression[0] if expression else expression, "a predicate")
        if name not in arities:
            unknown(expression, name, "predicate", arities)
        return predicate(name), *self._terms(expression, arities[name], scope)

    def function(self, outer: Expression, item: Item, scope: Scope) -> Atom:
        """Read a function term. One that has no arguments may be written without brackets."""
        known = self._domain.functions
        name = item if isinstance(item, str) else item.head
        if name not in known:
            unknown(outer if isinstance(item, str) else item, name, "function", known)
        if name == TOTAL_COST:
            outer.fail(f"'{TOTAL_COST}' can only be increased", item)
        if isinstance(item, str) and known[name]:
            outer.fail(f"'{name}' takes arguments, so it needs brackets", name)
        return (name,) if isinstance(item, str) else (name, *self._terms(item, known[name], scope))

    def quantity(self, outer: Expression, item: Item, scope: Scope) -> Quantity:
        if item == DURATION[0] and item in scope:
            return DURATION
        if isinstance(item, str) and item not in self._domain.functions and item not in UNSUPPORTED:
            return number(outer, item)
        if isinstance(item, str) or item.head not in ("+", "-", "*", "/"):
            return self.function(outer, item, scope)
        parts = [self.quantity(item, each, scope) for each in item[1:]]
        if item.head == "-" and len(parts) == 1:
            parts.insert(0, 0.0)
        elif item.head in "-/" or not 2 <= len(parts) <= DEEPEST:
            item.arguments(2)
        return reduce(partial(Operation, item.head), parts)

    def effects(
        self,
        expression: Expression,
        scope: Scope,
        variables: tuple[str, ...] = (),
        condition: Formula = ALWAYS,
    ) -> Iterator[Effect | Update | Quantity]:
        """Read an effect into its atomic effects, its numeric updates and the terms of its cost."""
        match expression.head:
            case "and" | "" if expression.head or not expression:
                for item in expression[1:]:
                    yield from self.effects(expression.bracket(item), scope, variables, condition)
            case "forall":
                declared, body = map(expression.bracket, expression.arguments(2))
                names, typing, inner = self.variables(declared, scope)
                yield from self.effects(body, inner, variables + names, all_of([condition, typing]))
            case "when":
                premise, body = map(expression.bracket, expression.arguments(2))
                narrower = all_of([condition, self.condition(premise, scope)])
                yield from self.effects(body, scope, variables, narrower)
            case "increase" if expression[1:2] in ([[TOTAL_COST]], [TOTAL_COST]):
                if variables or condition != ALWAYS:
                    expression.fail("conditional costs are not supported: 'increase'")
                amount = expression.arguments(2)[1]
                is_plain = isinstance(amount, str) and not (
                    amount in scope or amount in self._domain.functions
                )
                yield (
                    non_negative(expression, amount)
                    if is_plain
                    else self.quantity(expression, amount, scope)
                )
            case "increase" | "decrease" | "assign" | "scale-up" | "scale-down" as operator if (
                operator not in self._domain.arities
            ):
                target, given = expression.arguments(2)
                function = self.function(expression, target, scope)
                by = self.quantity(expression, given, scope)
                if operator.startswith("scale"):
                    by = Operation("*" if operator == "scale-up" else "/", function, by)
                    operator = "assign"
                yield Update(function, operator, by, variables, condition)
            case head:
                adds = head != "not"
                changed = expression if adds else expression.bracket(*expression.arguments(1))
                atom = self.atom(changed, scope)
                if atom[0] in self._domain.definitions:
                    changed.fail(f"'{changed.head}' is derived, so no effect can change it")
                yield Effect(atom, adds, variables, condition)

    def _is_quantity(self, item: Item) -> bool:
        return not isinstance(item, str) or self._domain.functions.get(item) == 0

    def _terms(self, expression: Expression, count: int, scope: Scope) -> list[str]:
        terms = []
        for item in expression.arguments(count):
            name = expression.word(item)
            if name.startswith("?"):
                if name not in scope:
                    unknown(expression, name, "variable", scope)
                name = scope[name]
            elif self._things is None:
                self._domain.undeclared.setdefault(name, expression.source)
            elif name not in self._things:
                unknown(expression, name, "object", self._things)
            terms.append(name)
        return terms


def predicate(name: str) -> str:
    """A declared predicate's name in the model. The model reserves `is` for types."""
    return f"{name} " if name == IS else name
