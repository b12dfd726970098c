"""Mixes chores that were asked for in no order, so that work fills an appliance's running time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise

from msgspec.structs import replace

from hearth.services.executor.clock import Process
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.case import Bindings
from hearth.shared.home.conditions import resolve
from hearth.shared.home.files import BUILT_IN
from hearth.shared.home.goals import AGENT, Goal, Literal, Term, is_role
from hearth.shared.home.times import times
from hearth.shared.home.worlds import world

MOST_PARTS = 24
CONFLICTS = 2_000  # that clingo may meet while it betters an order


@dataclass
class Part:
    """Stages of one chore, up to where an appliance starts or the chore ends."""

    chore: int
    stages: list[list[Literal]] = field(default_factory=list)
    runs: float = 0.0  # the seconds of that appliance
    appliances: set[int | str] = field(default_factory=set)


def interleaved(
    goal: Goal, cast: Bindings, beliefs: Beliefs, expected: Sequence[Process]
) -> Goal | None:
    """None if there is nothing to gain. `expected` are the processes of its plan as it is."""
    first, last = goal.chores[0][0], goal.chores[-1][1]
    parts = list(_parts(goal, cast, beliefs, expected))
    if len(parts) > MOST_PARTS or not any(part.runs for part in parts):
        return None
    if _share_a_thing(goal, cast, beliefs):
        return None
    order = _order(parts)
    if order == sorted(order):
        return None
    stages: list[list[Literal]] = []
    carried: dict[int, list[Literal]] = {}
    for part in map(parts.__getitem__, order):
        carried.pop(part.chore, None)
        others = [each for literals in carried.values() for each in literals]
        stages += (list(dict.fromkeys(others + stage)) for stage in part.stages)
        carried[part.chore] = list(filter(_lasts, part.stages[-1]))
    *earlier, end = [*goal.stages[:first], *stages, *goal.stages[last:]]
    return replace(goal, stages=[*filter(None, earlier), end], chores=[])


def _share_a_thing(goal: Goal, cast: Bindings, beliefs: Beliefs) -> bool:
    """One chore could not then have a thing stay put while another uses it."""
    portable, chores = world(beliefs.world).portable, Counter[int]()
    for first, last in goal.chores:
        terms = {x.subject + x.object for stage in goal.stages[first:last] for x in stage}
        chores.update({x for term in terms for x in resolve(term, beliefs, cast)})
    return any(n > 1 and portable in beliefs.things[x].attributes for x, n in chores.items())


def _parts(
    goal: Goal, cast: Bindings, beliefs: Beliefs, expected: Sequence[Process]
) -> Iterator[Part]:
    def seconds(term: Term) -> float:
        kinds = [beliefs.things[x].type for x in resolve(term, beliefs, cast)]
        kinds = kinds or [
            str(k) for c in term for k in (goal.roles[c].kinds if is_role(c) else [c])
        ]
        cycle = times().cycle(kinds[0])
        return cycle.seconds if cycle and not cycle.gentle else 0.0

    def started(stage: list[Literal]) -> list[Literal]:
        """The appliances that a stage has on, be it only as the means to an effect."""
        means = (p.appliance for p in expected if p.is_wanted_by(stage))
        named = [x for x in stage if x.name == "state" and x.words == ("on",) and not x.negated]
        switched = named or [Literal("state", (x,), words=("on",)) for x in means]
        return [each for each in switched if seconds(each.subject)]

    for number, (first, last) in enumerate(goal.chores):
        part = Part(number)
        on: list[Literal] = []
        for at, stage in enumerate(goal.stages[first:last], first + 1):
            earlier, on = on, started(stage)
            part.stages.append(list(dict.fromkeys(stage + on)))
            if new := [each.subject for each in on if each not in earlier]:
                part.runs = max(map(seconds, new))
                part.appliances = {x for t in new for x in resolve(t, beliefs, cast) or t}
                yield part
                part = Part(number, [stage] if at == last and on[0] not in stage else [])
        if part.stages:
            yield part


def _order(parts: list[Part]) -> list[int]:
    import clingo  # an executor that never needs it is the smaller

    facts = []
    for number, part in enumerate(parts):
        work = sum(each.count for each in {x for stage in part.stages for x in stage})
        facts.append(f"part({number}). work({number},{min(work, 100)}).")
        if part.runs:
            facts.append(f"runs({number},{1 + int(part.runs) // 10}).")
    for (p, earlier), (q, later) in pairwise(enumerate(parts)):
        if earlier.chore == later.chore:
            facts.append(f"follows({q},{p}).")
    facts += (f"needs({q},{p})." for q, p in _needs(parts))
    control = clingo.Control([f"--solve-limit={CONFLICTS}", "--warn=none"])
    control.add("base", [], (BUILT_IN / "planner/interleave.lp").read_text() + " ".join(facts))
    control.ground()
    ahead: Counter[int] = Counter()
    with control.solve(yield_=True) as models:
        for model in models:
            ahead = Counter(atom.arguments[1].number for atom in model.symbols(shown=True))
    return sorted(range(len(parts)), key=ahead.__getitem__)


def _needs(parts: list[Part]) -> Iterator[tuple[int, int]]:
    """Chores that share an appliance take turns, and where the last leaves the agent, it stays."""
    uses: dict[int, set[int | str]] = {}
    for part in parts:
        uses.setdefault(part.chore, set()).update(part.appliances)
    settles = any(AGENT in each.subject for each in parts[-1].stages[-1])
    for (p, earlier), (q, later) in combinations(enumerate(parts), 2):
        if uses[earlier.chore] & uses[later.chore] or (settles and later is parts[-1]):
            yield q, p


def _lasts(literal: Literal) -> bool:
    """The agent is needed elsewhere meanwhile, and a deed is not to be done again."""
    return literal.name != "did" and AGENT not in literal.subject + literal.object
