"""The rules in force in a home, each as a formula that no step may make true.

They come from five places: Hearth's own rules against harm, the user's files, the allergies in the
home's description, what Hearth was told, and what it was asked to keep so ("keep the fridge shut").
The last two arrive with the goal.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from hearth.shared.home import allergies, house_rules, recipients
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.fallback_rules import fallback_rules
from hearth.shared.home.goals import GETS, MAY_GET, PREPARED
from hearth.shared.home.ingredients import Ingredients
from hearth.shared.home.kinds import graph
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.domains import Constraint, Domain
from hearth.shared.planning.model.formulas import (
    EQUAL,
    IS,
    NEVER,
    And,
    Atom,
    Formula,
    Or,
    all_of,
    any_of,
    map_atoms,
    renamed,
    signed_atoms,
)
from hearth.shared.planning.pddl.domains import read_domain

BUILT_IN_FILES = "kb/"
SPELT_OUT = (GETS, MAY_GET, PREPARED)


class RulesInForce(NamedTuple):
    constraints: list[Constraint]
    facts: dict[str, list[Atom]]  # that the rules test, such as the things that one is about
    words: frozenset[int | str]  # the terms of the told rules, among which are kinds


def rules_in_force(beliefs: Beliefs, told: Sequence[Constraint] = ()) -> RulesInForce:
    """Every rule that binds a task, in its world's vocabulary. `told` are the goal's `rules`."""
    described = world(beliefs.world)
    domain = read_domain(described.domain)
    told = [*told, *allergies.described(beliefs), *fallback_rules(beliefs)]
    told = [_with_people(rule, beliefs) for rule in told]
    ingredients = Ingredients(beliefs, has_substances=described.has_supports)
    substances = ingredients.substances_of(house_rules.house_rules().kinds)
    from_files, instances = house_rules.constraints(beliefs, substances)
    translated = [
        replace(rule, condition=_in_vocabulary(case, described.relations, domain))
        for rule in (*from_files, *(form for each in told for form in ingredients.forms(each)))
        for case in _cases(rule.condition, domain)
    ]
    users, stacked = _users_rules(domain), _stacked_rules(domain)
    poured = [form for rule in users for form in ingredients.as_substances(rule)]
    direct = [*domain.rules, *translated, *poured]
    more = (each for rule in (*translated, *poured) for each in _through_stacks(rule, domain))
    constraints = [*direct, *stacked, *more]
    facts = {**instances, **ingredients.facts}
    facts |= {"found-with": list(_company(beliefs)), "found": list(_food(beliefs))}
    facts["found"] += _furniture(beliefs) if translated else ()
    atoms = (atom for rule in told for atom, _ in signed_atoms(rule.condition))
    return RulesInForce(constraints, facts, frozenset(term for atom in atoms for term in atom))


@lru_cache(maxsize=16)
def _users_rules(domain: Domain) -> list[Constraint]:
    return [rule for rule in domain.rules if not rule.rule.file.startswith(BUILT_IN_FILES)]


@lru_cache(maxsize=16)
def _stacked_rules(domain: Domain) -> list[Constraint]:
    return [each for rule in domain.rules for each in _through_stacks(rule, domain)]


def _with_people(rule: Constraint, beliefs: Beliefs) -> Constraint:
    """A rule about giving is stored with a person's name, which outlasts their id."""

    def identify(atom: Atom, _positive: bool) -> Formula:
        is_giving = atom[0] in (GETS, MAY_GET)
        return (atom[0], recipients.identified(atom[1], beliefs), *atom[2:]) if is_giving else atom

    return replace(rule, condition=map_atoms(rule.condition, identify))


def _company(beliefs: Beliefs) -> Iterator[Atom]:
    """For each thing or room, who is in that room now: an adult, a pet, or a child and its id."""
    ages: dict[int | None, set[str | int]] = {}
    for x in recipients.beings(beliefs):
        kinds = recipients.kinds_of(beliefs.things[x])
        who = next((each for each in ("child", "pet") if each in kinds), "adult")
        ages.setdefault(beliefs.room_of(x), set()).update([who, x] if who == "child" else [who])
    for x, room in beliefs.rooms().items() if ages else ():
        if room in ages:
            yield from (("found-with", x, age) for age in sorted(ages[room], key=str))


def _food(beliefs: Beliefs) -> Iterator[Atom]:
    """The states of each food now, and what it is in. A rule that tests these can't be dodged."""
    lineage = graph().lineage
    for x, thing in beliefs.things.items():
        if "food" in lineage(thing.type):
            yield from (("found", x, state) for state in thing.states)
            around = (y for y in beliefs.targets("inside", x) if not beliefs.is_room(y))
            yield from (("found", x, y) for y in around)


def _furniture(beliefs: Beliefs) -> Iterator[Atom]:
    lineage = graph().lineage
    for x, room in beliefs.rooms().items():
        thing = beliefs.things[x]
        is_fixed = "grabbable" not in thing.attributes
        if room and is_fixed and "furniture" in lineage(thing.type):
            yield "found", x, room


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

    return map_atoms(formula, translate)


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
                    others = [map_atoms(each, widen) for each in parts[:at] + parts[at + 1 :]]
                    yield from (all_of([way, *others]) for way in indirect(part))
            case (str(name), *terms):
                if (atom := (f"{name}-indirectly", *terms))[0] in domain.relations:
                    yield atom
                elif atom[0] in domain.definitions:  # the planner waits for the recursion within
                    yield _spelt_out(atom, domain)
            case _ if (widened := map_atoms(formula, widen)) != formula:
                yield widened

    return [replace(rule, condition=way) for way in indirect(rule.condition)]
