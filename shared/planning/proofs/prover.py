"""Tries to prove that a model has no plan, and raises `ImpossibleError` with a minimal reason.

The proofs go from cheap to costly. The goal may break a rule just by holding. It may be unreachable
even if deletes are ignored. Or in a projection to a few things, every state that satisfies it may
contain a mutex.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from heapq import heappop, heappush
from itertools import chain, count, filterfalse, islice, product
from math import inf, prod, sqrt
from typing import NamedTuple, TypeVar

from hearth.shared.planning.effort import Effort
from hearth.shared.planning.encoding.program import GroundProgram
from hearth.shared.planning.encoding.timeline import Timeline
from hearth.shared.planning.grounding.dependencies import (
    below,
    dependencies,
    leaves,
    rule_breakers,
    split,
)
from hearth.shared.planning.grounding.facts import patterns
from hearth.shared.planning.grounding.graph import TRUE
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.relaxation import Relaxation
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.formulas import (
    And,
    Atom,
    Exists,
    Formula,
    Term,
    all_of,
    renamed,
    signed_atoms,
)
from hearth.shared.planning.model.models import Model, Stage, Subgoal
from hearth.shared.planning.model.plans import Rule
from hearth.shared.planning.proofs.entailment import Entailment
from hearth.shared.planning.proofs.mutexes import Mutexes
from hearth.shared.planning.proofs.projection import OTHER, Projection
from hearth.shared.planning.proofs.reachability import Reachability


class Depth(NamedTuple):
    """How much one attempt at a proof may look at."""

    things: int  # how many are kept distinct
    rings: int  # how many times the set of facts is widened
    work: int  # how many joins and gates it may visit


DEPTHS = (Depth(8, 3, 60_000), Depth(24, 4, 100_000), Depth(8, 6, 300_000), Depth(60, 4, 10**6))
# The distance from the goal of an operator's things, and of other subgoals'.
OF_AN_OPERATOR, UNRELATED = 10, 12
SUBSTANCES = ":substances"  # the requirement by which a variable may stand for any word
MOST_RULED = 24  # things that a projection keeps because a rule is about them
FEW = 4  # things that a narrow rule is about, or that are sources of one substance
MOST_CASES = 64  # ways of choosing things for a stage's roles that are refuted one by one
CONFLICTS = 50_000

T = TypeVar("T")


class _TooLargeError(Exception):
    pass


@dataclass
class ImpossibleError(Exception):
    """There is no plan. The proof needs every one of these subgoals and rules."""

    subgoals: list[Subgoal]
    rules: list[Rule]
    invariant: Rule | None = None  # the domain's own words for why they can't hold together


class Prover:
    def __init__(self, grounding: Grounding, effort: Effort) -> None:
        self._grounding, self._model, self._effort = grounding, grounding.model, effort
        self.active = effort.passes.prove
        self._tried: set[object] = set()

    def attempt(self, stuck: Sequence[int], depth: int) -> None:
        """Raise `ImpossibleError` if a projection around the stuck literals gives a proof."""
        if not self.active:
            return
        self.attempt_outright()
        with self._effort.timing("prove"):
            self._refute_by_reachability(stuck)
            for each in DEPTHS[: depth + 1]:
                kept = frozenset(islice(self._by_relevance(stuck), each.things))
                if (kept, each) not in self._tried:
                    self._tried.add((kept, each))
                    with suppress(_TooLargeError):
                        self._project(kept, each)

    def attempt_outright(self) -> None:
        """Raise `ImpossibleError` if a stage breaks a rule just by holding."""
        if self.active and Entailment not in self._tried:
            self._tried.add(Entailment)
            with self._effort.timing("prove"):
                self._refute_outright()

    def attempt_relaxed(self) -> None:
        """Raise `ImpossibleError` if a subgoal has no relaxed plan. Every
        operator must be ground.
        """
        if not self.active or self._model.open_world:
            return
        with self._effort.timing("prove"):
            grounding = self._grounding
            goals = {grounding.literal(each.formula, {}): each for each in self._subgoals()}
            relaxed = Relaxation(State(grounding), goals)
            for literal, subgoal in goals.items():
                if relaxed.cost(literal) == inf:
                    raise ImpossibleError([subgoal], [])

    def _refute_outright(self) -> None:
        """A stage may break a rule just by holding, whatever the actions are."""
        for stage in self._model.stages:
            proofs = []
            for subgoals in _by_cases(stage, self._model):
                if not (proof := self._clashing(subgoals)):
                    break
                proofs.append(proof)
            else:
                core = dict.fromkeys(x for each in proofs for x in each.subgoals)
                rules = dict.fromkeys(x for each in proofs for x in each.rules)
                raise ImpossibleError([*core], [*rules], None if rules else proofs[0].invariant)

    def _clashing(self, subgoals: dict[Subgoal, Formula]) -> ImpossibleError | None:
        grounding, domain = self._grounding, self._grounding.domain
        # Only a few things are written out, so those that a rule is about go first.
        ruled = set(below(grounding, list(grounding.forbidden)))
        formulas = sorted(
            subgoals.values(),
            key=lambda x: ruled.isdisjoint(leaves(grounding, grounding.literal(x, {}))),
        )
        entailment = Entailment(grounding, formulas, self._effort)
        goals = {entailment.literal(formula, {}): each for each, formula in subgoals.items()}
        rules = entailment.unbroken([*domain.rules, *self._model.rules])
        if clash := _clash(entailment, [*goals], rules, entailment.unbroken(domain.axioms)):
            core, needed, axiom = clash
            return ImpossibleError([goals[goal] for goal in core], needed, axiom)
        return None

    def _refute_by_reachability(self, stuck: Sequence[int]) -> None:
        """Rules may bar every operator that leads to a subgoal.

        The projection keeps all the things that those rules are about. Otherwise its stand-in
        would be one more of them, which the rules don't bind. It keeps the goal's sources too.
        Rules about few things are tried first, since they give a small projection.
        """
        rules = dict.fromkeys(rule_breakers(State(self._grounding)).values())
        if not rules or self._has_unseen_substances():
            return
        about = [list(dict.fromkeys(self._named(each.condition))) for each in rules]
        narrow = [x for things in about if len(things) <= FEW for x in things]
        sources = list(islice(self._sources(), MOST_RULED))
        first, second = DEPTHS[:2]
        for ruled, depth in (narrow, first), ([*chain(*about)], first), ([*chain(*about)], second):
            relevant = islice(self._by_relevance(stuck), depth.things)
            kept = frozenset([*ruled[:MOST_RULED], *sources, *relevant])
            if kept not in self._tried:
                self._tried.add(kept)
                with suppress(_TooLargeError):
                    self._find_unreachable(Projection(self._model, kept, self._limited(DEPTHS[2])))

    def _sources(self) -> Iterator[Term]:
        """The few things that have what the goal wants of another: the carton, for a mug of milk.

        If the stand-in were one of them, it could supply that from anywhere.
        """
        things, facts = self._model.things, self._model.facts
        atoms = (
            x for each in self._subgoals() for x, wanted in signed_atoms(each.formula) if wanted
        )
        for name, word in dict.fromkeys((str(x[0]), x[2]) for x in atoms if len(x) == 3):
            having = [fact[1] for fact in facts.get(name, ()) if fact[2:] == (word,)]
            if word not in things and len(having) <= FEW:
                yield from having

    def _find_unreachable(self, projection: Projection) -> None:
        """Raise `ImpossibleError` for a subgoal that is unreachable only because of the rules."""
        goals = {projection.goal(each.formula): each for each in self._subgoals()}
        breaches = dict(projection.forbidden)

        def under(rules: Collection[Rule]) -> Reachability:
            forbidden = (literal for literal, each in breaches.items() if each.rule in rules)
            return Reachability(projection, forbidden, self._effort.poll)

        rules = list(dict.fromkeys(each.rule for each in breaches.values()))
        blocked = filter(under([]).may_hold, filterfalse(under(rules).may_hold, goals))
        if lost := next(blocked, None):
            needed = _minimal(rules, lambda some: not under(some).may_hold(lost))
            raise ImpossibleError([goals[lost]], needed)

    def _has_unseen_substances(self) -> bool:
        """An unseen thing may hold or remove any substance, and no stand-in covers that."""
        return self._model.open_world and SUBSTANCES in self._grounding.domain.requirements

    def _limited(self, depth: Depth) -> Callable[[], None]:
        """A function to poll, which ends an attempt that has done too much work."""
        polls = count()

        def poll() -> None:
            self._effort.poll()
            if next(polls) > depth.work:
                raise _TooLargeError

        return poll

    def _project(self, kept: frozenset[Term], depth: Depth) -> None:
        poll = self._limited(depth)
        projection = Projection(self._model, kept, poll)
        stages = [{projection.goal(x.formula): x for x in s.subgoals} for s in self._model.stages]
        self._refute_by_rules(projection, stages)
        if self._has_unseen_substances():
            return
        for facts in _widening_facts(projection, [*chain(*stages)], depth.rings):
            self._refute(projection, stages, facts, poll)

    def _refute_by_rules(self, projection: Projection, stages: list[dict[int, Subgoal]]) -> None:
        """A stage may break a rule just by holding, which takes no mutexes to see."""
        unbroken: dict[int, Rule] = {}
        start = State(self._grounding)
        for literal in projection.forbidden:
            constraint, binding = projection.origins[literal]
            is_exact = all(OTHER not in atom for atom, _ in signed_atoms(constraint.condition))
            if is_exact and not start.holds(self._grounding.literal(constraint.condition, binding)):
                unbroken[-literal] = constraint.rule

        def refutes(goals: Sequence[int], rules: Collection[Rule]) -> bool:
            kept = (literal for literal, rule in unbroken.items() if rule in rules)
            return self._contradict(projection, [*goals, *kept])

        rules = list(dict.fromkeys(unbroken.values()))
        for goals in stages if rules else ():
            if refutes([*goals], rules) and not refutes([*goals], []):
                core = _minimal([*goals], lambda some: refutes(some, rules))
                needed = _minimal(rules, partial(refutes, core))
                raise ImpossibleError([goals[goal] for goal in core], needed)

    def _refute(
        self,
        projection: Projection,
        stages: list[dict[int, Subgoal]],
        facts: Collection[int],
        poll: Callable[[], None],
    ) -> None:
        """Raise `ImpossibleError` if the mutexes among some facts rule out one of the stages."""

        def refuter(rules: Collection[Rule]) -> Callable[[Sequence[int]], bool]:
            forbidden = [x for x, each in projection.plain_rules.items() if each.rule in rules]
            mutexes = Mutexes(projection, facts, [*forbidden, *projection.trusted], poll)
            return lambda goals: self._contradict(projection, [*goals, *mutexes.guards], mutexes)

        rules = list(dict.fromkeys(each.rule for each in projection.plain_rules.values()))
        refutes = refuter(rules)
        goals = next((goals for goals in stages if refutes([*goals])), None)
        if goals is not None:
            poll = self._effort.poll  # the proof stands, so finding its core has no limit on work
            core = _minimal([*goals], refutes)
            invariant = self._invariant(projection, core)
            needed = [] if invariant else _minimal(rules, lambda some: refuter(some)(core))
            raise ImpossibleError([goals[goal] for goal in core], needed, invariant)

    def _invariant(self, projection: Projection, goals: list[int]) -> Rule | None:
        """An invariant of the domain that every state with these goals would
        break, if there is one.
        """
        invariants = [*projection.domain.invariants, *projection.axioms]
        for each in invariants if not self._contradict(projection, goals) else ():
            kept = -projection.literal(Exists(each.variables, each.condition), {})
            if self._contradict(projection, [*goals, kept]):
                return each.rule
        return None

    def _contradict(
        self, projection: Projection, literals: Sequence[int], mutexes: Mutexes | None = None
    ) -> bool:
        """Whether clingo shows that no state has all these literals and none of the mutexes."""
        program = GroundProgram(self._effort)
        timeline = Timeline(program, State(projection), [], literals, [], free=True)
        for node in list(timeline.facts):
            timeline.set(node, program.choice())
        for pair in mutexes.pairs(timeline.facts) if mutexes else ():
            program.forbid([timeline.value(literal) for literal in pair])
        wanted = [timeline.value(literal) for literal in literals]
        return program.solve(wanted, [], CONFLICTS) is None and program.exhausted

    def _subgoals(self) -> list[Subgoal]:
        return [each for stage in self._model.stages for each in stage.subgoals]

    def _by_relevance(self, stuck: Sequence[int]) -> Iterator[Term]:
        """All things, the most relevant first: those of the stuck subgoals,
        then their neighbours.
        """
        grounding = self._grounding
        involved = {leaf for literal in stuck for leaf in (literal, *leaves(grounding, literal))}
        named = {each: list(self._named(each.formula)) for each in self._subgoals()}
        distances: dict[Term, float] = {}
        for subgoal, things in named.items():
            literal = grounding.literal(subgoal.formula, {})
            if involved.intersection([*split(grounding, literal), *leaves(grounding, literal)]):
                distances |= dict.fromkeys(things, 0)
        for thing in self._ruled_with(involved, named):
            distances.setdefault(thing, 0.5)
        for things in sorted(named.values(), key=distances.keys().isdisjoint):
            distance = UNRELATED if distances.keys().isdisjoint(things) else 0.5
            distances = dict.fromkeys(things, distance) | distances
        for operator in dependencies(grounding, stuck):
            for thing in operator.arguments:
                distances[thing] = min(distances.get(thing, inf), OF_AN_OPERATOR)
        yield from self._nearest_first(distances)

    def _ruled_with(self, stuck: set[int], named: dict[Subgoal, list[Term]]) -> Iterator[Term]:
        """The things of the subgoals that a rule ties to what is stuck.

        The tap that is to be on is why the agent can't be in another room.
        """
        grounding = self._grounding

        def topics(literals: Iterable[int]) -> set[Atom]:
            """Each fact's predicate and first term."""
            return {grounding.facts[x][:2] for x in map(abs, literals) if x in grounding.facts}

        wanted = topics(stuck)
        breaches = (set(leaves(grounding, each)) for each in list(grounding.forbidden))
        ruled = {x for each in breaches if wanted & topics(each) for x in each}
        for subgoal, things in named.items():
            if grounding.literal(subgoal.formula, {}) in ruled:
                yield from things

    def _named(self, formula: Formula) -> Iterator[Term]:
        table = self._grounding.table
        for atom, _ in signed_atoms(formula):
            (pattern,) = patterns((), atom)
            facts = [atom]
            if pattern.variables and atom[0] not in table.fluents:
                facts += table.matching(pattern.blanks)
            yield from (x for fact in facts for x in fact[1:] if x in table.types)
            for event in self._model.events:
                if event.effects[0].atom == atom:
                    yield from self._named(event.precondition)

    def _nearest_first(self, distances: dict[Term, float]) -> Iterator[Term]:
        """Order things by Dijkstra's algorithm over the facts that link them.

        A link is the longer, the more facts of that predicate the first thing has.
        """
        links: dict[Term, dict[object, list[Term]]] = {}
        for fact in (fact for facts in self._model.facts.values() for fact in facts):
            for place, thing in enumerate(fact[1:], 1):
                links.setdefault(thing, {}).setdefault((fact[0], place), []).extend(fact[1:])
        order, known = count(), self._model.things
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


def _by_cases(stage: Stage, model: Model) -> Iterator[dict[Subgoal, Formula]]:
    """A stage's formulas, once for each way of choosing a thing for each of its roles."""
    options: dict[str, dict[Term, None]] = {}
    for name in (str(atom[0]) for atom, _ in signed_atoms(stage.formula)):
        if name in model.roles:
            things = (fact[1] for fact in model.facts[name])
            options.setdefault(model.roles[name], {}).update(dict.fromkeys(things))
    if model.open_world or not 0 < prod(map(len, options.values())) <= MOST_CASES:
        options = {}

    def chosen(formula: Formula, case: dict[str, Term]) -> Formula:
        match formula:
            case Exists((variable,), And(((str(name), _), *rest))) if model.roles.get(name) in case:
                body = all_of(chosen(part, case) for part in rest)
                return renamed(body, {variable: case[model.roles[name]]})
        return formula

    for choice in product(*options.values()):
        case = dict(zip(options, choice, strict=True))
        yield {each: chosen(each.formula, case) for each in stage.subgoals}


def _widening_facts(projection: Projection, goals: list[int], rings: int) -> Iterator[list[int]]:
    """Ever larger sets of facts: those of the goals and rules, their preconditions, and so on."""
    roots, wanted = (
        [*goals, *projection.plain_rules, *projection.trusted],
        set(below(projection, goals)),
    )
    known: list[int] = []
    for _ in range(rings):
        facts = [
            x for x in dict.fromkeys(map(abs, below(projection, roots))) if x in projection.facts
        ]
        if known and len(facts) == len(known):
            return
        yield (known := facts)
        needs: list[int] = []
        for operator in projection.operators.values():
            changes = operator.effects[0]
            roots += (cause for cause, made in changes if made in wanted or -made in wanted)
            if any(cause == TRUE and made in wanted for cause, made in changes):
                needs += operator.preconditions
            elif any(made in wanted for _, made in changes):
                roots += (need for need in operator.preconditions if abs(need) in projection.facts)
        roots += needs
        for need in needs:  # follow only conjunctions, whose parts are all necessary
            gate = projection.signed_gate(need)
            needs += gate.parts if gate and gate.is_conjunction and need not in wanted else ()
            wanted.add(need)


def _clash(
    entailment: Entailment,
    goals: list[int],
    rules: dict[Rule, list[int]],
    axioms: dict[Rule, list[int]],
) -> tuple[list[int], list[Rule], Rule | None] | None:
    """The fewest goals and rules that can't hold together, or else the axiom that they break."""
    kept = rules | axioms

    def refutes(some: Sequence[int], names: Iterable[Rule]) -> bool:
        return entailment.contradict([*some, *(x for name in names for x in kept[name])])

    if not refutes(goals, kept) or refutes(goals, []):
        return None
    core = _minimal(goals, lambda some: refutes(some, kept))
    needed = _minimal([*rules], lambda some: refutes(core, [*some, *axioms]))
    return core, needed, None if needed else _minimal([*axioms], partial(refutes, core))[0]


def _minimal(parts: list[T], suffice: Callable[[list[T]], bool]) -> list[T]:
    """A subset that still suffices, and from which no part can be dropped."""
    if not parts or suffice([]):
        return []
    for spared in reversed(parts):
        rest = [part for part in parts if part != spared]
        if rest and suffice(rest):
            parts = rest
    return parts
