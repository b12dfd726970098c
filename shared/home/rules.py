"""The rules in force in a home, each as a formula that no step may make true.

They come from four places: Hearth's own rules against harm, the user's files, what Hearth was told,
and what it was asked to keep so ("keep the fridge shut"). The last two arrive with the goal.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from hearth.shared.home import house_rules
from hearth.shared.home.beliefs import Beliefs, Fact
from hearth.shared.home.goals import ANYONE, GETS, MAY_GET, PREPARED, SPEAKER, Goal, Term, is_role
from hearth.shared.home.kinds import graph
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.domains import Constraint, Domain
from hearth.shared.planning.model.formulas import (
    EQUAL,
    IS,
    NEVER,
    And,
    Atom,
    Exists,
    Formula,
    Not,
    Or,
    all_of,
    any_of,
    renamed,
    signed_atoms,
)
from hearth.shared.planning.pddl.domains import read_domain

BEINGS = {"person", "pet"}
SPELT_OUT = (GETS, MAY_GET, PREPARED)


class RulesInForce(NamedTuple):
    constraints: list[Constraint]
    facts: dict[str, list[Atom]]  # the things that each rule of a `.lp` file is about
    words: frozenset[int | str]  # the terms of the told rules, among which are kinds


def rules_in_force(beliefs: Beliefs, told: Sequence[Constraint] = ()) -> RulesInForce:
    """Every rule that binds a task, in its world's vocabulary. `told` are the goal's `rules`."""
    described = world(beliefs.world)
    domain = read_domain(described.domain)
    from_files, facts = house_rules.constraints(beliefs)
    translated = [
        replace(rule, condition=_in_vocabulary(case, described.relations, domain))
        for rule in (*from_files, *told)
        for case in _cases(rule.condition, domain)
    ]
    direct = [*domain.rules, *translated]
    constraints = [*direct, *(each for rule in direct for each in _through_stacks(rule, domain))]
    atoms = (atom for rule in told for atom, _ in signed_atoms(rule.condition))
    return RulesInForce(constraints, facts, frozenset(term for atom in atoms for term in atom))


def recipient_facts(goal: Goal, beliefs: Beliefs) -> Iterator[Fact]:
    """Whom a task is done for, and what it fetches for the speaker. See kb/rules/giving.pddl."""
    lineage = graph().lineage

    def kinds(term: Term) -> set[str]:
        choices = (
            x for each in term for x in (goal.roles[each].kinds if is_role(each) else [each])
        )
        return {beliefs.things[x].type if x in beliefs.things else str(x) for x in choices}

    named = kinds(
        (*goal.roles, *(x for each in goal.literals() for x in each.subject + each.object))
    )
    recipients = {*goal.recipients, *(kind for kind in named if BEINGS & {*lineage(kind)})}
    if ANYONE in recipients:
        recipients.add(SPEAKER)
    yield from (("meant-for", kind) for each in sorted(recipients) for kind in lineage(each))
    for literal in goal.literals() if SPEAKER in recipients else ():
        if literal.name.startswith("holds") and not literal.negated:
            wanted = kinds(literal.object)
            things = (x for x, thing in beliefs.things.items() if wanted & {*lineage(thing.type)})
            yield from (("fetched-for", SPEAKER, x) for x in things)


def _cases(condition: Formula, domain: Domain) -> Iterator[Formula]:
    """The ways in which a condition can hold, with the predicates of giving spelt out.

    Each becomes a rule of its own, because a rule that is broken already binds nothing more: fish
    that someone else has put on a plate must still not be eaten.
    """
    match condition:
        case And(parts):
            yield from map(all_of, product(*(_cases(part, domain) for part in parts)))
        case Or(parts, 1):
            yield from (case for part in parts for case in _cases(part, domain))
        case (name, *_) if name in SPELT_OUT and name in domain.definitions:
            yield from _cases(_spelt_out(condition, domain), domain)
        case _:
            yield condition


def _spelt_out(atom: Atom, domain: Domain) -> Formula:
    definition = domain.definitions[str(atom[0])]
    return renamed(definition.body, dict(zip(definition.variables, atom[1:], strict=True)))


def _in_vocabulary(formula: Formula, relations: Mapping[str, str], domain: Domain) -> Formula:
    """What a world has no predicate for is never true in it."""

    def translate(atom: Atom, _positive: bool) -> Formula:
        name = relations.get(str(atom[0]), str(atom[0]))
        is_built_in = name in (IS, EQUAL) or name.startswith(house_rules.INSTANCE)
        is_known = is_built_in or domain.arities.get(name) == len(atom) - 1
        return (name, *atom[1:]) if is_known else NEVER

    return _map_atoms(formula, translate)


@lru_cache(maxsize=4096)
def _through_stacks(rule: Constraint, domain: Domain) -> list[Constraint]:
    """The forms of a rule that bind a thing through what bears it. See kb/rules/bearing.pddl.

    They are kept apart from the rule as it was written, whose proofs then need no recursion.
    """

    def widen(atom: Atom, positive: bool) -> Formula:
        return any_of([atom, *indirect(atom)]) if positive else atom

    def indirect(formula: Formula) -> Iterator[Formula]:
        """The ways in which a formula can hold with at least one indirect relation."""
        match formula:
            case Or(parts, 1):
                yield from (way for part in parts for way in indirect(part))
            case And(parts):
                for at, part in enumerate(parts):
                    others = [_map_atoms(each, widen) for each in parts[:at] + parts[at + 1 :]]
                    yield from (all_of([way, *others]) for way in indirect(part))
            case (str(name), *terms):
                if (atom := (f"{name}-indirectly", *terms))[0] in domain.cycles:
                    yield atom
                elif atom[0] in domain.definitions:  # the planner waits for the recursion within
                    yield _spelt_out(atom, domain)
            case _ if (widened := _map_atoms(formula, widen)) != formula:
                yield widened

    return [replace(rule, condition=way) for way in indirect(rule.condition)]


def _map_atoms(
    formula: Formula, change: Callable[[Atom, bool], Formula], positive: bool = True
) -> Formula:
    """`change` is given each atom, and whether it stands under an even number of negations."""
    match formula:
        case Not(part):
            return Not(_map_atoms(part, change, not positive))
        case And(parts) | Or(parts):
            return replace(formula, parts=tuple(_map_atoms(x, change, positive) for x in parts))
        case Exists(_, body):
            return replace(formula, body=_map_atoms(body, change, positive))
        case tuple():
            return change(formula, positive)
    return formula
