"""The parts of a stage's goal, and the steps that each would take each character."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, combinations

from msgspec.structs import replace

from hearth.shared.planning.effort import LimitError, StoppedError
from hearth.shared.planning.grounding.graph import GroundAction
from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.actors import split_actor
from hearth.shared.planning.model.domains import DID
from hearth.shared.planning.model.formulas import Atom, Exists, Term, all_of, signed_atoms
from hearth.shared.planning.model.models import Subgoal
from hearth.shared.planning.model.teams import Team
from hearth.shared.planning.search.planner import Planner

Belief = tuple[Atom, bool]


@dataclass
class Way:
    """How one character would do a part, were it the only one."""

    steps: list[Atom]
    needs: set[Belief]  # of the world, and not of the character's own body
    leaves: set[Belief]  # changed for good
    is_anyones: bool  # what it reaches is not about that character

    def gets_in_the_way_of(self, other: "Way") -> bool:
        return any((fact, not true) in other.needs for fact, true in self.leaves - other.leaves)


@dataclass(eq=False)
class Part:
    subgoal: Subgoal
    ways: dict[int, Way] = field(default_factory=dict)  # of the actors that can do it
    unit: int = 0  # of a count: which of the things that it still lacks, from 1
    is_deed: bool = False


def parts_of(subgoals: Sequence[Subgoal], replay: Replay) -> list[Part]:
    """Those that don't hold yet. A count has a part for each thing that it lacks."""
    deeds = {event.effects[0].atom for event in replay.grounding.model.events}
    parts: list[Part] = []
    for subgoal in (each for each in subgoals if not replay.holds(each.formula)):
        formula = subgoal.formula
        if isinstance(formula, Exists) and formula.count > 1:
            counts = (replace(formula, count=n) for n in range(1, formula.count + 1))
            lacking = [each for each in counts if not replay.holds(each)]
            parts += (
                Part(replace(subgoal, formula=each), unit=unit)
                for unit, each in enumerate(lacking, 1)
            )
        elif formula not in deeds:
            parts.append(Part(subgoal))
    if left := [each for each in subgoals if each.formula in deeds]:  # they come in their order
        words = ", then ".join(each.words for each in left)
        parts.append(Part(Subgoal(all_of(each.formula for each in left), "", words), is_deed=True))
    return parts


class Estimator:
    """Plans each part by itself, and for a second character only where that one's case differs."""

    def __init__(
        self,
        team: Team,
        facts: Iterable[Atom],
        planner: Callable[[int, Sequence[Subgoal]], Planner],
        banned: Collection[Atom],
    ) -> None:
        self._team, self._planner, self._banned = team, planner, banned
        self._bound: dict[int, set[Term]] = {x: {team.members[x]} for x in team.working}
        self._near: dict[int, set[Term]] = {x: set() for x in team.working}
        for fact in facts:
            if (actor := team.whose(fact)) in self._near:
                self._near[actor].update(fact[1:])
                self._bound[actor].update(fact[1:] if fact[0] == team.grip else ())
        for action in banned:
            self._near.get(split_actor(str(action[0]))[1], set()).update(action[1:])

    def find_ways(self, parts: Sequence[Part]) -> None:
        for earlier, part in zip([None, *parts], parts, strict=False):
            part.ways = earlier.ways if earlier and part.unit > 1 else self._ways(part)

    def _ways(self, part: Part) -> dict[int, Way]:
        named = {x for atom, _ in signed_atoms(part.subgoal.formula) for x in atom[1:]}
        concerned = [actor for actor, things in self._bound.items() if named & things]
        ways: dict[int, Way] = {}
        common: Way | None = None
        for actor in concerned or self._team.working:
            if common and not self._has_to_do_with(actor, common):
                ways[actor] = common
                continue
            planner = self._planner(actor, [part.subgoal])
            if (plan := quick_plan(planner, self._banned)) is not None:
                way = ways[actor] = self._way(planner.start, plan)
                if part.is_deed:  # whoever sits down is the one to read
                    break
                if way.is_anyones and not self._has_to_do_with(actor, way):
                    common = way
        return ways

    def _has_to_do_with(self, actor: int, way: Way) -> bool:
        return any(not self._near[actor].isdisjoint(step[1:]) for step in way.steps)

    def _way(self, start: State, plan: Sequence[GroundAction]) -> Way:
        grounding, states = start.grounding, list(accumulate(plan, State.after, initial=start))
        whose = self._team.whose
        supports: list[int] = []
        for action, state in zip(plan, states, strict=False):
            usual = grounding.literal(action.schema.usually, action.binding)
            for need in filter(state.holds, [*action.needs, usual]):
                supports += state.supports(need)
        needs = {(grounding.facts[abs(each)], each > 0) for each in supports}
        met = states[-1].supports(grounding.literal(grounding.model.condition(0), {}))
        gains, losses = start.difference(states[-1])
        leaves = {(fact, fact in gains) for fact in gains + losses}
        return Way(
            [action.atom for action in plan if not action.schema.event],
            {each for each in needs if whose(each[0]) is None and each[0][0] != DID},
            {each for each in leaves if whose(each[0]) is None and each[0][0] != DID},
            all(whose(grounding.facts[abs(each)]) is None for each in met),
        )


def quick_plan(planner: Planner, banned: Collection[Atom]) -> list[GroundAction] | None:
    try:
        return planner.plan(banned, thorough=False, proving=False)
    except StoppedError:
        raise
    except LimitError:
        return None


def ties(parts: Sequence[Part]) -> Iterator[tuple[int, int]]:
    """Pairs that one character should do, since their order matters: a plate, and what is on it."""
    for (first, one), (second, other) in combinations(enumerate(parts), 2):
        able = [actor for actor in one.ways if actor in other.ways]
        ways = [(one.ways[actor], other.ways[actor]) for actor in able]
        if ways and all(a.gets_in_the_way_of(b) or b.gets_in_the_way_of(a) for a, b in ways):
            yield first, second
