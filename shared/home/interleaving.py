"""Interleaves chores that were asked for in no order, so that work fills an appliance's run.

A goal with several chores goes in. Each chore is cut into segments where an appliance starts, the
scheduler orders the segments, and a goal with its stages in that order comes out.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise

from msgspec.structs import replace

from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.case import Bindings
from hearth.shared.home.conditions import resolve
from hearth.shared.home.goals import AGENT, Goal, Literal, Term, is_role
from hearth.shared.home.kinds import graph
from hearth.shared.home.processes import Process
from hearth.shared.home.times import times
from hearth.shared.home.worlds import world
from hearth.shared.planning.scheduling.scheduler import Scheduler

MOST_SEGMENTS = 24
ATTENDED = "never_left_on"  # the kind of appliance that the agent stays with
SECONDS_A_LITERAL = 20  # a rough figure for the work that it takes to make one literal hold


@dataclass
class Segment:
    """Consecutive stages of one chore, up to where an appliance starts or the chore ends."""

    chore: int
    stages: list[list[Literal]] = field(default_factory=list)
    runs: float = 0.0  # for how many seconds the appliances that it starts will run
    appliances: set[int | str] = field(default_factory=set)


def interleaved(
    goal: Goal, bindings: Bindings, beliefs: Beliefs, expected: Sequence[Process]
) -> Goal | None:
    """None if there is nothing to gain. `expected` are the processes of the goal's present plan."""
    first, last = goal.chores[0][0], goal.chores[-1][1]
    segments = list(_segments(goal, bindings, beliefs, expected))
    if len(segments) > MOST_SEGMENTS or not any(segment.runs for segment in segments):
        return None
    if _share_a_thing(goal, bindings, beliefs):
        return None
    order = _order(segments)
    if order == sorted(order):
        return None
    stages: list[list[Literal]] = []
    carried: dict[int, list[Literal]] = {}
    for segment in map(segments.__getitem__, order):
        carried.pop(segment.chore, None)
        others = [each for literals in carried.values() for each in literals]
        stages += (list(dict.fromkeys(others + stage)) for stage in segment.stages)
        carried[segment.chore] = list(filter(_persists, segment.stages[-1]))
    *earlier, end = [*goal.stages[:first], *stages, *goal.stages[last:]]
    return replace(goal, stages=[*filter(None, earlier), end], chores=[])


def _share_a_thing(goal: Goal, bindings: Bindings, beliefs: Beliefs) -> bool:
    """Whether two chores name one portable thing, which one would move while the other waits."""
    portable, chores = world(beliefs.world).portable, Counter[int]()
    for first, last in goal.chores:
        terms = {x.subject + x.object for stage in goal.stages[first:last] for x in stage}
        chores.update({x for term in terms for x in resolve(term, beliefs, bindings)})
    return any(n > 1 and portable in beliefs.things[x].attributes for x, n in chores.items())


def _segments(
    goal: Goal, bindings: Bindings, beliefs: Beliefs, expected: Sequence[Process]
) -> Iterator[Segment]:
    has_waits = bool(world(beliefs.world).waits)

    def seconds(term: Term) -> float:
        kinds = [beliefs.things[x].type for x in resolve(term, beliefs, bindings)]
        kinds = kinds or [
            str(k) for c in term for k in (goal.roles[c].kinds if is_role(c) else [c])
        ]
        cycle = times().cycle(kinds[0])
        return cycle.seconds if cycle and not cycle.gentle else 0.0

    def started(stage: list[Literal]) -> list[Literal]:
        """The appliances that are on in a stage, whether it names them or needs their effect."""
        means = (p.appliance for p in expected if p.is_wanted_by(stage) and not has_waits)
        named = [x for x in stage if x.name == "state" and x.words == ("on",) and not x.negated]
        switched = named or [Literal("state", (x,), words=("on",)) for x in means]
        return [each for each in switched if seconds(each.subject)]

    for number, (first, last) in enumerate(goal.chores):
        segment = Segment(number)
        on: list[Literal] = []
        stages = goal.stages[first:last]
        stages = _with_starts(stages, bindings, beliefs, expected) if has_waits else stages
        for at, stage in enumerate(stages, 1):
            earlier, on = on, started(stage)
            segment.stages.append(list(dict.fromkeys(stage + on)))
            if new := [each.subject for each in on if each not in earlier]:
                segment.runs = max(map(seconds, new))
                segment.appliances = {x for t in new for x in resolve(t, beliefs, bindings) or t}
                yield segment
                segment = Segment(
                    number, [stage] if at == len(stages) and on[0] not in stage else []
                )
        if segment.stages:
            yield segment


def _with_starts(
    stages: list[list[Literal]], bindings: Bindings, beliefs: Beliefs, expected: Sequence[Process]
) -> list[list[Literal]]:
    """Before each stage that needs an appliance's effect, inserts one that switches it on."""
    found, unstarted = stages[:1], [each for each in expected if not each.is_brief]
    for before, stage in pairwise(stages):
        facts = {
            (each.name, x, word)
            for each in stage
            if not each.negated
            for x in resolve(each.subject, beliefs, bindings)
            for word in each.words
        }
        for process in [each for each in unstarted if facts.intersection(each.effects)]:
            unstarted.remove(process)
            if ATTENDED not in graph().lineage(beliefs.things[process.appliance].type):
                on = Literal("state", (process.appliance,), words=("on",))
                found.append([*filter(_persists, before), on])
        found.append(stage)
    return found


def _order(segments: list[Segment]) -> list[int]:
    """The order that ends soonest, if the agent works on one segment at a time."""
    scheduler, work = Scheduler(), []
    for segment in segments:
        literals = sum(each.count for each in {x for stage in segment.stages for x in stage})
        work.append(scheduler.interval(1 + SECONDS_A_LITERAL * literals))
    scheduler.one_at_a_time(work)
    for at, segment in enumerate(segments):
        goes_on = at + 1 < len(segments) and segments[at + 1].chore == segment.chore
        after_the_run = work[at + 1].start if goes_on else scheduler.point()
        scheduler.at_least(work[at].end, after_the_run, round(segment.runs))
    for earlier, later in _precedences(segments):
        scheduler.at_least(work[earlier].end, work[later].start)
    starts = scheduler.solve()
    assert starts, "the order in which they were asked for meets every constraint"
    return sorted(range(len(segments)), key=lambda at: starts[work[at].start])


def _precedences(segments: list[Segment]) -> Iterator[tuple[int, int]]:
    """The order that segments must keep.

    Chores that share an appliance take turns, and one that says where the agent ends stays last.
    """
    uses: dict[int, set[int | str]] = {}
    for segment in segments:
        uses.setdefault(segment.chore, set()).update(segment.appliances)
    settles = any(AGENT in each.subject for each in segments[-1].stages[-1])
    for (p, earlier), (q, later) in combinations(enumerate(segments), 2):
        if uses[earlier.chore] & uses[later.chore] or (settles and later is segments[-1]):
            yield p, q


def _persists(literal: Literal) -> bool:
    """Whether a literal can be kept true during other chores: not a deed, nor about the agent."""
    return literal.name != "did" and AGENT not in literal.subject + literal.object
