"""Compiles durative actions and timed literals into instant schemas ("snap actions").

A durative action becomes a start and an end. A fact says that it is under way between them, and a
rule says that its `over all` condition holds while that fact does. A timed literal becomes a schema
that is due at its time.

Two actions may each supply the other's `over all` condition, so that they must start together, or
each destroy it, so that they must end together. No sequence of their snap actions keeps the rule.
Such an action gets two more snap actions, which switch its rule on and off. They are scheduled at
the very times of its start and its end, but other snap actions may come between in the sequence.
"""

import dataclasses
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from math import inf

from msgspec.structs import replace

from hearth.shared.planning.model.definedness import well_defined
from hearth.shared.planning.model.domains import (
    Constraint,
    Domain,
    Duration,
    Durative,
    Effect,
    Schema,
    Update,
    closure,
    outcomes,
)
from hearth.shared.planning.model.formulas import (
    Atom,
    Compare,
    Exists,
    Formula,
    Not,
    Operation,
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
from hearth.shared.planning.model.regression import composed, names_read, regress

DURATION: Atom = ("?duration",)


def end_of(name: str) -> str:
    return f"end of {name}"


def watch_of(name: str) -> str:
    """The snap action that switches on the rule for an action's `over all` condition."""
    return f"just after the start of {name}"


def release_of(name: str) -> str:
    """The snap action that switches that rule off."""
    return f"just before the end of {name}"


def snap_names(name: str, domain: Domain) -> list[str]:
    """The names of a durative action's snap actions, in their order."""
    names = name, watch_of(name), release_of(name), end_of(name)
    return [each for each in names if each in domain.schemas]


def under_way(name: str) -> str:
    """The predicate that holds between an action's start and its end, with the same arguments."""
    return f"under way: {name}"


def progress_predicates(name: str) -> tuple[str, str, str]:
    """The predicates that say how far a durative action has got: started, watched and released."""
    return under_way(name), f"watched: {name}", f"released: {name}"


def with_snap_actions(domain: Domain) -> Domain:
    parts = [x for each in domain.duratives.values() for x in (each.start, each.end)]
    fluents = domain.fluents | {str(x.atom[0]) for part in parts for x in outcomes(part)}
    schemas, rules = domain.schemas.copy(), domain.rules.copy()
    coinciding = _may_have_to_coincide(domain)
    for name, each in domain.duratives.items():
        parameters = each.start.parameters
        started, watched, released = ((x, *parameters) for x in progress_predicates(name))
        schemas[name], end = _snaps(each, fluents)
        if name in coinciding:
            waiting = all_of([started, Not(watched), Not(released), each.throughout])
            switches: dict[str, tuple[Formula, tuple[Effect, ...]]] = {
                watch_of(name): (waiting, (Effect(watched),)),
                release_of(name): (watched, (Effect(watched, adds=False), Effect(released))),
            }
            for switch, (condition, effects) in switches.items():
                schemas[switch] = Schema(
                    switch, parameters, condition, effects, source=end.source, ends=name
                )
            needs: list[Formula] = [started, released]
            effects = (*end.effects, Effect(released, adds=False))
        else:
            needs, effects, watched = [started, each.throughout], end.effects, started
        precondition = all_of(dict.fromkeys(conjuncts(all_of([*needs, end.precondition]))))
        schemas[end.name] = replace(end, precondition=precondition, effects=effects)
        file, _, line = each.start.source.rpartition(":")
        rule = Rule(f"what {name} needs throughout holds until it ends", file, int(line))
        for part in (*conjuncts(each.throughout), *well_defined(each.throughout, domain)):
            rules.append(Constraint(rule, parameters, all_of([watched, negation(part)])))
    return dataclasses.replace(domain, schemas=schemas, rules=rules)


def nothing_under_way(domain: Domain) -> Iterator[Subgoal]:
    """The subgoals that every durative action has ended."""
    for name, each in domain.duratives.items():
        busy = Exists(each.start.parameters, (under_way(name), *each.start.parameters))
        yield Subgoal(Not(busy), f"each {name} has ended", f"each {name} has ended")


def timed_literals(timed: Iterable[tuple[float, Effect, str]]) -> list[Schema]:
    """A schema for each timed literal, whose first effect records that it has happened.

    Each requires that the previous timed literal about the same fact has happened.
    """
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
    """The domain as the search sees it. The actions in `whole` become single steps.

    For the others, the start also requires what the `over all` condition will need, and the later
    snap actions repeat the start's static preconditions. Both help relevance analysis. `timed`
    names the predicates that timed literals change.
    """
    schemas, changing = domain.schemas.copy(), {*domain.fluents, *domain.definitions, *timed}
    for name, each in domain.duratives.items():
        start, *later = (schemas[x] for x in snap_names(name, domain))
        for snap in later:
            del schemas[snap.name]
        if name in whole:
            schemas[name] = _as_one_step(each, start)
            continue
        regressable = (x for x in conjuncts(each.throughout) if _can_regress(x, each.start, domain))
        regressed = [regress(part, each.start) for part in regressable] if len(later) == 1 else []
        fixed = [x for x in conjuncts(start.precondition) if changing.isdisjoint(names_read(x))]
        schemas[name] = replace(start, precondition=all_of([start.precondition, *regressed]))
        for snap in later:
            schemas[snap.name] = replace(snap, precondition=all_of([snap.precondition, *fixed]))
    return dataclasses.replace(domain, schemas=schemas)


def self_contained(domain: Domain) -> list[str]:
    """The durative actions that can be one step: nothing needs what holds only during them."""
    needs = [schema.precondition for schema in domain.schemas.values()]
    needs += (each.body for each in domain.definitions.values())
    wanted = {(atom[0], sign) for need in needs for atom, sign in signed_atoms(need)}

    def supplies_others(each: Durative) -> bool:
        undone = {(effect.atom[0], not effect.adds) for effect in each.end.effects}
        temporary = undone & {(effect.atom[0], effect.adds) for effect in each.start.effects}
        return not temporary.isdisjoint(wanted)

    def is_regressable(each: Durative) -> bool:
        later = [each.throughout, each.end.precondition]
        later += (x.condition for x in outcomes(each.end))
        later += (Compare(">", update.amount, 0.0) for update in each.end.updates)
        return all(_can_regress(part, each.start, domain) for part in later) and not any(
            first.atom[0] == last.atom[0] and "assign" in (first.operator, last.operator)
            for first in each.start.updates
            for last in each.end.updates
        )

    return [
        name for name, x in domain.duratives.items() if is_regressable(x) and not supplies_others(x)
    ]


def _may_have_to_coincide(domain: Domain) -> set[str]:
    """The actions that may have to start together, or end together.

    They lie on a cycle in which each one's start supplies, or each one's end destroys, the `over
    all` condition of the next.
    """

    def affects(achiever: Durative, at_start: bool, taker: Durative) -> bool:
        effects = (achiever.start if at_start else achiever.end).effects
        for atom, sign in signed_atoms(taker.throughout):
            if at_start and Effect(atom, sign) in taker.start.effects:
                continue  # it supplies that for itself
            below = domain.dependencies.get(str(atom[0]), ())
            for effect in effects:
                helps = effect.adds == sign
                if effect.atom[0] in below or (effect.atom[0] == atom[0] and helps == at_start):
                    return True
        updates = (achiever.start if at_start else achiever.end).updates
        return not names_read(taker.throughout).isdisjoint(x.atom[0] for x in updates)

    found: set[str] = set()
    for at_start in (True, False):
        edges = {
            name: {
                other for other, taker in domain.duratives.items() if affects(x, at_start, taker)
            }
            for name, x in domain.duratives.items()
        }
        found.update(name for name, reached in closure(edges).items() if name in reached)
    return found


def _can_regress(later: Formula, start: Schema, domain: Domain) -> bool:
    """Whether `regress` can take a condition back through an action's start."""
    read = names_read(later)
    derived = {below for name in read for below in domain.dependencies.get(name, ())}
    changed = {x.atom[0] for x in outcomes(start)}
    return derived.isdisjoint(changed) and read.isdisjoint(x.atom[0] for x in start.updates)


def _snaps(durative: Durative, fluents: Collection[str]) -> tuple[Schema, Schema]:
    """The start and the end, before the `over all` condition is added."""
    start, end = durative.start, durative.end
    busy = under_way(start.name), *start.parameters
    duration = _chosen_duration(durative)
    lasts = duration.least
    kept: list[Update] = []
    if _uses_duration(end.updates) and any(x[0] in fluents for x in functions(duration.least)):
        # Remember the duration for the end's effects.
        noted = f"duration of {start.name}", *start.parameters
        kept, lasts = [Update(noted, "assign", duration.least)], noted
    return (
        replace(
            start,
            precondition=all_of([start.precondition, _can_last(durative), Not(busy)]),
            effects=(*start.effects, Effect(busy)),
            updates=(*_lasting(start.updates, duration.least), *kept),
            costs=tuple(_with_duration(x, duration.least) for x in (*start.costs, *end.costs)),
            duration=duration,
        ),
        replace(
            end,
            name=end_of(end.name),
            costs=(),
            effects=(*end.effects, Effect(busy, adds=False)),
            updates=_lasting(end.updates, lasts),
            ends=end.name,
        ),
    )


def _as_one_step(durative: Durative, snap: Schema) -> Schema:
    assert snap.duration
    start = replace(durative.start, updates=_lasting(durative.start.updates, snap.duration.least))
    end = replace(durative.end, updates=_lasting(durative.end.updates, snap.duration.least))
    first = replace(start, precondition=all_of([start.precondition, _can_last(durative)]))
    second = replace(end, precondition=all_of([durative.throughout, end.precondition]))
    return replace(composed(first, second), costs=snap.costs, duration=snap.duration)


def _chosen_duration(durative: Durative) -> Duration:
    """The bounds on a duration. An action whose effects use `?duration` takes as long as it may."""
    duration = durative.start.duration
    assert duration
    if _uses_duration((*durative.start.updates, *durative.end.updates)):
        fixed = duration.most if duration.most != inf else duration.least or 1.0
        return Duration(fixed, fixed)
    return duration


def _can_last(durative: Durative) -> Formula:
    """The condition that some duration is within all of an action's bounds."""

    def bounds(quantity: Quantity) -> list[Quantity]:
        if isinstance(quantity, Operation) and quantity.operator in ("min", "max"):
            return bounds(quantity.left) + bounds(quantity.right)
        return [quantity]

    assert durative.start.duration
    lower, upper = bounds(durative.start.duration.least), bounds(durative.start.duration.most)
    return all_of(Compare(">=", x, 0.0 if x == y else y) for x in upper for y in lower)


def _uses_duration(updates: Sequence[Update]) -> bool:
    return any(DURATION in functions(update.amount) for update in updates)


def _lasting(updates: Sequence[Update], duration: Quantity) -> tuple[Update, ...]:
    return tuple(replace(x, amount=_with_duration(x.amount, duration)) for x in updates)


def _with_duration(quantity: Quantity, duration: Quantity) -> Quantity:
    """Put a duration in place of `?duration`."""
    return rewritten(quantity, lambda atom: duration if atom == DURATION else atom)
