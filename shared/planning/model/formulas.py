"""Formulas of first-order logic with counting and arithmetic, and functions that walk them.

An atom is a tuple of a predicate and its terms, such as ("on", "?x", 231). A universal quantifier
is written as `Not(Exists(...))`.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

Term: TypeAlias = int | str  # a thing, a word, or a variable, which begins with `?`
Atom: TypeAlias = tuple[Term, ...]
Binding: TypeAlias = dict[Term, Term]

IS = "is"  # ("is", thing, type)
EQUAL = "="
IN_ORDER = "in order"  # ("in order", x, y): alphabetically. It may only stand negated
AGENT = "agent"  # the constant by which a domain names whoever acts
ANYTHING = "object"  # the type of all things


class _Compound(Struct, frozen=True, tag=True, cache_hash=True, omit_defaults=True):
    pass


class Not(_Compound, frozen=True):
    part: "Formula"


class And(_Compound, frozen=True):
    parts: tuple["Formula", ...] = ()


class Or(_Compound, frozen=True):
    parts: tuple["Formula", ...] = ()
    count: int = 1  # how many of the parts must hold


class Exists(_Compound, frozen=True):
    variables: tuple[str, ...]
    body: "Formula"  # it includes the variables' types
    count: int = 1  # for how many bindings the body must hold


class Operation(_Compound, frozen=True):
    operator: str  # `+`, `-`, `*`, `/`, or between bounds on a duration, `min` or `max`
    left: "Quantity"
    right: "Quantity"


class Compare(_Compound, frozen=True):
    operator: str  # `>` or `>=`
    left: "Quantity"
    right: "Quantity"


Quantity: TypeAlias = float | Atom | Operation  # an atom is a function term: ("fuel", "?van")
Formula: TypeAlias = Atom | Not | And | Or | Exists | Compare
ALWAYS = And()
NEVER = Or()


def is_variable(term: Term) -> bool:
    return isinstance(term, str) and term.startswith("?")


def substitute(atom: Atom, binding: Mapping[Term, Term]) -> Atom:
    return tuple(map(binding.get, atom, atom))


def unify(atom: Atom, fact: Atom) -> Binding | None:
    """The binding that turns an atom into a ground fact, or None if there is none."""
    constants, variables = _places(atom)
    for place, term in constants:
        if fact[place] != term:
            return None
    binding: Binding = {}
    for place, term in variables:
        if binding.setdefault(term, fact[place]) != fact[place]:
            return None
    return binding


@lru_cache(maxsize=4096)
def _places(atom: Atom) -> tuple[list[tuple[int, Term]], list[tuple[int, Term]]]:
    """An atom's constants and its variables, each with its place."""
    terms = list(enumerate(atom))
    return [x for x in terms if not is_variable(x[1])], [x for x in terms if is_variable(x[1])]


def all_of(parts: Iterable[Formula]) -> Formula:
    """The conjunction of some formulas, with nested conjunctions flattened."""
    flat = tuple(each for part in parts for each in conjuncts(part))
    return flat[0] if len(flat) == 1 else And(flat)


def any_of(parts: Iterable[Formula], count: int = 1) -> Formula:
    """The formula that at least `count` of some formulas hold."""
    parts = tuple(parts)
    return parts[0] if len(parts) == count == 1 else Or(parts, count)


def negation(formula: Formula) -> Formula:
    """The negation, as a conjunction where possible, because only conjuncts bind variables."""
    if isinstance(formula, Not):
        return formula.part
    if isinstance(formula, Or) and formula.count == 1:
        return all_of(map(negation, formula.parts))
    return Not(formula)


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    return formula.parts if isinstance(formula, And) else (formula,)


def signed_atoms(formula: Formula, positive: bool = True) -> Iterator[tuple[Atom, bool]]:
    """Each atom, and whether it stands under an even number of negations."""
    match formula:
        case Not(part):
            yield from signed_atoms(part, not positive)
        case And(parts) | Or(parts):
            for part in parts:
                yield from signed_atoms(part, positive)
        case Exists(_, body):
            yield from signed_atoms(body, positive)
        case Compare(_, left, right):
            for atom in (*functions(left), *functions(right)):
                yield from ((atom, True), (atom, False))
        case _:
            yield formula, positive


def map_atoms(
    formula: Formula, change: Callable[[Atom, bool], Formula], positive: bool = True
) -> Formula:
    """`change` is given each atom, and whether it stands under an even number of negations."""
    match formula:
        case Not(part):
            return Not(map_atoms(part, change, not positive))
        case And(parts) | Or(parts):
            return replace(formula, parts=tuple(map_atoms(x, change, positive) for x in parts))
        case Exists(_, body):
            return replace(formula, body=map_atoms(body, change, positive))
        case tuple():
            return change(formula, positive)
    return formula


def functions(quantity: Quantity) -> list[Atom]:
    """The function terms that a quantity reads."""
    if isinstance(quantity, Operation):
        return functions(quantity.left) + functions(quantity.right)
    return [quantity] if isinstance(quantity, tuple) else []


def rewritten(quantity: Quantity, rewrite: Callable[[Atom], Quantity]) -> Quantity:
    """The quantity with each function term replaced."""
    if isinstance(quantity, Operation):
        left, right = rewritten(quantity.left, rewrite), rewritten(quantity.right, rewrite)
        return Operation(quantity.operator, left, right)
    return rewrite(quantity) if isinstance(quantity, tuple) else quantity


def renamed(formula: Formula, names: Mapping[Term, Term]) -> Formula:
    """The formula with some variables or things replaced by others."""
    match formula:
        case Not(part):
            return Not(renamed(part, names))
        case And(parts):
            return And(tuple(renamed(part, names) for part in parts))
        case Or(parts, count):
            return Or(tuple(renamed(part, names) for part in parts), count)
        case Exists(variables, body, count):
            return Exists(variables, renamed(body, names), count)
        case Compare(operator, left, right):
            rename = partial(substitute, binding=names)
            return Compare(operator, rewritten(left, rename), rewritten(right, rename))
    predicate, *terms = formula  # never rename a predicate or a type that shares a thing's name
    is_typing = predicate == IS and not is_variable(terms[1])
    return (
        (IS, names.get(terms[0], terms[0]), terms[1])
        if is_typing
        else (predicate, *map(names.get, terms, terms))
    )


@lru_cache(maxsize=4096)
def free_variables(formula: Formula) -> tuple[Term, ...]:
    found: Iterable[Term]
    match formula:
        case Not(part):
            found = free_variables(part)
        case And(parts) | Or(parts):
            found = (variable for part in parts for variable in free_variables(part))
        case Exists(variables, body):
            found = (variable for variable in free_variables(body) if variable not in variables)
        case Compare():
            found = (term for atom, _ in signed_atoms(formula) for term in free_variables(atom))
        case _:
            found = filter(is_variable, formula)
    return tuple(dict.fromkeys(found))
