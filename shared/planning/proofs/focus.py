"""Chooses the things that a projection keeps: stuck literals in, and things by relevance out."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from math import inf, sqrt

from hearth.shared.planning.grounding.facts import patterns
from hearth.shared.planning.grounding.graph_queries import (
    dependencies,
    leaves,
    split,
)
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.model.formulas import (
    Atom,
    Formula,
    Term,
    signed_atoms,
)
from hearth.shared.planning.model.models import Model, Subgoal

# The distance from the goal of an operator's things, and of other subgoals'.
OF_AN_OPERATOR, UNRELATED = 10, 12
FEW = 4  # things that a narrow rule is about, or that are sources of one substance


def by_relevance(grounding: Grounding, stuck: Sequence[int]) -> Iterator[Term]:
    """All things, the most relevant first: those of the stuck subgoals, then their neighbours."""
    involved = {leaf for literal in stuck for leaf in (literal, *leaves(grounding, literal))}
    named = {each: list(things_in(grounding, each.formula)) for each in grounding.model.subgoals}
    distances: dict[Term, float] = {}
    for subgoal, things in named.items():
        literal = grounding.literal(subgoal.formula, {})
        if involved.intersection([*split(grounding, literal), *leaves(grounding, literal)]):
            distances |= dict.fromkeys(things, 0)
    for thing in _ruled_with(grounding, involved, named):
        distances.setdefault(thing, 0.5)
    for things in sorted(named.values(), key=distances.keys().isdisjoint):
        distance = UNRELATED if distances.keys().isdisjoint(things) else 0.5
        distances = dict.fromkeys(things, distance) | distances
    for operator in dependencies(grounding, stuck):
        for thing in operator.arguments:
            distances[thing] = min(distances.get(thing, inf), OF_AN_OPERATOR)
    yield from _nearest_first(grounding.model, distances)


def sources(model: Model) -> Iterator[Term]:
    """The few things that have what the goal wants of another: the carton, for a mug of milk.

    If the stand-in were one of them, it could supply that from anywhere.
    """
    things, facts = model.things, model.facts
    atoms = (x for each in model.subgoals for x, wanted in signed_atoms(each.formula) if wanted)
    for name, word in dict.fromkeys((str(x[0]), x[2]) for x in atoms if len(x) == 3):
        having = [fact[1] for fact in facts.get(name, ()) if fact[2:] == (word,)]
        if word not in things and len(having) <= FEW:
            yield from having


def tied_to(model: Model, things: Sequence[Term]) -> list[Term]:
    """Some things, and those that a fact ties to them, as a sink is to its tap.

    If the stand-in were the sink, it could hold water like a mug and be washed at like a sink.
    """
    facts = (fact for rows in model.facts.values() for fact in rows)
    tied = (x for fact in facts if any(y in things for y in fact[2:]) for x in fact[1:])
    return [x for x in dict.fromkeys([*things, *tied]) if x in model.things]


def things_in(grounding: Grounding, formula: Formula) -> Iterator[Term]:
    table = grounding.table
    for atom, _ in signed_atoms(formula):
        (pattern,) = patterns((), atom)
        facts = [atom]
        if pattern.variables and atom[0] not in table.fluents:
            facts += table.matching(pattern.blanks)
        yield from (x for fact in facts for x in fact[1:] if x in table.types)
        for event in grounding.model.events:
            if event.effects[0].atom == atom:
                yield from things_in(grounding, event.precondition)


def _ruled_with(
    grounding: Grounding, stuck: set[int], named: dict[Subgoal, list[Term]]
) -> Iterator[Term]:
    """The things of the subgoals that a rule ties to what is stuck.

    The tap that is to be on is why the agent can't be in another room.
    """

    def topics(literals: Iterable[int]) -> set[Atom]:
        """Each fact's predicate and first term."""
        return {grounding.facts[x][:2] for x in map(abs, literals) if x in grounding.facts}

    wanted = topics(stuck)
    breaches = (set(leaves(grounding, each)) for each in list(grounding.forbidden))
    ruled = {x for each in breaches if wanted & topics(each) for x in each}
    for subgoal, things in named.items():
        if grounding.literal(subgoal.formula, {}) in ruled:
            yield from things


def _nearest_first(model: Model, distances: dict[Term, float]) -> Iterator[Term]:
    """Order things by Dijkstra's algorithm over the facts that link them.

    A link is the longer, the more facts of that predicate the first thing has.
    """
    links: dict[Term, dict[object, list[Term]]] = {}
    for fact in (fact for facts in model.facts.values() for fact in facts):
        for place, thing in enumerate(fact[1:], 1):
            links.setdefault(thing, {}).setdefault((fact[0], place), []).extend(fact[1:])
    order, known = count(), model.things
    waiting = sorted((distance, next(order), x) for x, distance in distances.items())
    waiting += ((inf, next(order), x) for x in known)
    found: set[Term] = set()
    while waiting:
        distance, _, thing = heappop(waiting)
        if thing in known and thing not in found:
            found.add(thing)
            yield thing
            for others in links.get(thing, {}).values():
                for other in others:
                    heappush(waiting, (distance + sqrt(len(others)), next(order), other))
