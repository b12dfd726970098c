"""Time in a model's own terms.

A durative action is two schemas, its start and its end, with a fact that it is under way between
them and a rule for what must hold meanwhile. A timed literal is a schema that is due at its time.
"""

import dataclasses
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from math import inf

from msgspec.structs import replace

from hearth.shared.planning.model.domains import (
    Constraint,
    Domain,
    Duration,
    Durative,
    Effect,
    Schema,
    Update,
    outcomes,
)
from hearth.shared.planning.model.formulas import (
    Atom,
    Compare,
    Exists,
    Formula,
    Not,
    Quantity,
    all_of,
    conjuncts,
    functions,
    negation,
    rewritten,
    signed_atoms,
)
from hearth.shared.planning.model.models import Subgoal
from hearth.shared.planning.model.plans import Rule
from hearth.shared.planning.model.regression import before, in_turn, names_read

DURATION: Atom = ("?duration",)


def end_of(name: str) -> str:
    return f"end of {name}"


def under_way(name: str) -> str:
    """The predicate, whose arguments are the action's."""
    return f"under way: {name}"


def with_snap_actions(domain: Domain) -> Domain:
    parts = [x for each in domain.duratives.values() for x in (each.start, each.end)]
    fluents = domain.fluents | {str(x.atom[0]) for part in parts for x in outcomes(part)}
    schemas, rules = domain.schemas.copy(), domain.rules.copy()
    for name, each in domain.duratives.items():
        schemas[name], schemas[end_of(name)] = _snaps(each, fluents)
        file, _, line = each.start.source.rpartition(":")
        rule = Rule(f"what {name} needs throughout holds until it ends", file, int(line))
        busy = under_way(name), *each.start.parameters
        broken = (all_of([busy, negation(part)]) for part in conjuncts(each.throughout))
        rules += (Constraint(rule, each.start.parameters, part) for part in broken)
    return dataclasses.replace(domain, schemas=schemas, rules=rules)


def nothing_under_way(domain: Domain) -> Iterator[Subgoal]:
    for name, each in domain.duratives.items():
        busy = Exists(each.start.parameters, (under_way(name), *each.start.parameters))
        yield Subgoal(Not(busy), f"each {name} has ended", f"each {name} has ended")


def timed_literals(timed: Iterable[tuple[float, Effect, str]]) -> list[Schema]:
    """Each follows the last about the same fact. Its first effect says that it is past."""
    schemas = []
    latest: dict[Atom, Formula] = {}
    for time, effect, source in sorted(dict.fromkeys(timed), key=lambda x: (x[0], x[1].adds)):
        fact = f"({' '.join(map(str, effect.atom))})"
        name = f"at {time:.15g} {fact if effect.adds else f'(not {fact})'}"
        past = (f"past: {name}",)
        condition = all_of([Not(past), latest.get(effect.atom, all_of([]))])
        schemas.append(Schema(name, (), condition, (Effect(past), effect), source=source, due=time))
        latest[effect.atom] = past
    return list({schema.name: schema for schema in schemas}.values())


@lru_cache(maxsize=16)
def for_planning(domain: Domain, whole: tuple[str, ...], timed: frozenset[str]) -> Domain:
    """Some actions are one step. The others' starts and ends each say what the other will ask.

    `timed` are the predicates that timed literals change.
    """
    schemas, changing = domain.schemas.copy(), {*domain.fluents, *domain.definitions, *timed}
    for name, each in domain.duratives.items():
        start, end = schemas[name], schemas.pop(end_of(name))
        if name in whole:
            schemas[name] = _as_one_step(each, start)
            continue
        told = (x for x in conjuncts(each.throughout) if _can_foresee(x, each.start, domain))
        foreseen = [before(part, each.start) for part in told]
        fixed = [x for x in conjuncts(start.precondition) if changing.isdisjoint(names_read(x))]
        schemas[name] = replace(start, precondition=all_of([start.precondition, *foreseen]))
        schemas[end.name] = replace(end, precondition=all_of([end.precondition, *fixed]))
    return dataclasses.replace(domain, schemas=schemas)


def self_contained(domain: Domain) -> list[str]:
    """The actions of which the middle gives nothing that another action could need."""
    needs = [schema.precondition for schema in domain.schemas.values()]
    needs += (each.body for each in domain.definitions.values())
    wanted = {(atom[0], sign) for need in needs for atom, sign in signed_atoms(need)}

    def lends(each: Durative) -> bool:
        undone = {(effect.atom[0], not effect.adds) for effect in each.end.effects}
        lent = undone & {(effect.atom[0], effect.adds) for effect in each.start.effects}
        return not lent.isdisjoint(wanted)

    def is_foreseeable(each: Durative) -> bool:
        later = [each.throughout, each.end.precondition]
        later += (x.condition for x in outcomes(each.end))
        later += (Compare(">", update.amount, 0.0) for update in each.end.updates)
        return all(_can_foresee(part, each.start, domain) for part in later)

    return [name for name, x in domain.duratives.items() if is_foreseeable(x) and not lends(x)]


def _can_foresee(later: Formula, start: Schema, domain: Domain) -> bool:
    """Whether `before` can say what a condition comes to ahead of the start."""
    read = names_read(later)
    derived = {below for name in read for below in domain.dependencies.get(name, ())}
    changed = {x.atom[0] for x in outcomes(start)}
    return derived.isdisjoint(changed) and read.isdisjoint(x.atom[0] for x in start.updates)


def _snaps(durative: Durative, fluents: Collection[str]) -> tuple[Schema, Schema]:
    start, end = durative.start, durative.end
    busy = under_way(start.name), *start.parameters
    duration = _settled(durative)
    lasts = duration.least
    kept: list[Update] = []
    if _uses_duration(end.updates) and any(x[0] in fluents for x in functions(duration.least)):
        noted = f"duration of {start.name}", *start.parameters  # as it was at the start
        kept, lasts = [Update(noted, "assign", duration.least)], noted
    last_needs = [busy, durative.throughout, end.precondition]
    return (
        replace(
            start,
            precondition=all_of([start.precondition, _can_last(duration), Not(busy)]),
            effects=(*start.effects, Effect(busy)),
            updates=(*_lasting(start.updates, duration.least), *kept),
            costs=(duration.least,),
            duration=duration,
        ),
        replace(
            end,
            name=end_of(end.name),
            precondition=all_of(dict.fromkeys(conjuncts(all_of(last_needs)))),
            effects=(*end.effects, Effect(busy, adds=False)),
            updates=_lasting(end.updates, lasts),
            ends=end.name,
        ),
    )


def _as_one_step(durative: Durative, snap: Schema) -> Schema:
    assert snap.duration
    start = replace(durative.start, updates=_lasting(durative.start.updates, snap.duration.least))
    end = replace(durative.end, updates=_lasting(durative.end.updates, snap.duration.least))
    first = replace(start, precondition=all_of([start.precondition, _can_last(snap.duration)]))
    second = replace(end, precondition=all_of([durative.throughout, end.precondition]))
    return replace(in_turn(first, second), costs=snap.costs, duration=snap.duration)


def _settled(durative: Durative) -> Duration:
    """An action whose effects grow with its duration takes as long as it may."""
    duration = durative.start.duration
    assert duration
    if _uses_duration((*durative.start.updates, *durative.end.updates)):
        fixed = duration.least if duration.most == inf else duration.most
        return Duration(fixed, fixed)
    return duration


def _can_last(duration: Duration) -> Formula:
    least, most = duration.least, duration.most
    return Compare(">=", most, 0.0 if least == most else least)


def _uses_duration(updates: Sequence[Update]) -> bool:
    return any(DURATION in functions(update.amount) for update in updates)


def _lasting(updates: Sequence[Update], duration: Quantity) -> tuple[Update, ...]:
    def timed(atom: Atom) -> Quantity:
        return duration if atom == DURATION else atom

    return tuple(replace(update, amount=rewritten(update.amount, timed)) for update in updates)
