"""How long a plan takes in a home: its steps, and the appliances that run meanwhile.

For the planner, an appliance's effect takes one `wait` step, or in some worlds none. This module
gives each run of an appliance (a process) its time from kb/times. `forecast` takes a plan, and has
the scheduler say when it ends.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from hearth.shared.home.beliefs import Beliefs, Fact
from hearth.shared.home.goals import AGENT, Literal, is_role
from hearth.shared.home.kinds import graph
from hearth.shared.home.steps import is_observed
from hearth.shared.home.supports import borne_by
from hearth.shared.home.times import OTHER, times
from hearth.shared.home.worlds import domain_of, world
from hearth.shared.planning.model.plans import Step, as_one, moments
from hearth.shared.planning.pddl.domains import read_domain
from hearth.shared.planning.scheduling.scheduler import ORIGIN, Interval, Scheduler

PLACINGS = ("on", "inside")
PRODUCTS = ("state", "contains")  # the predicates of what a process brings about


class Process(Struct, omit_defaults=True):
    """One run of an appliance. It is remembered until the appliance is seen to be off."""

    appliance: int
    name: str
    start: float
    due: float
    load: list[int] = []  # the things that it works on, and their containers
    effects: list[Fact] = []  # the plan counts on these, but they hold only once it is due
    needs: list[Fact] = []  # the process is interrupted if one of these stops holding
    stage: int = 0  # the stage of the goal in which it began
    is_own: bool = True  # this task started it
    is_brief: bool = False  # a `wait` began it, and it is forgotten once that step is taken
    kind: str = ""  # the appliance's class, and the numbering of its id
    numbering: str = ""

    def is_disturbed_by(self, step: Step, approaches: Collection[str]) -> bool:
        action = step.action
        if action.verb in approaches or not action.things:
            return False
        return action.things[0] in (self.appliance, *self.load)

    def is_wanted_by(self, literals: Iterable[Literal]) -> bool:
        return _any_wanted(self.effects, literals)

    def broken_need(self, beliefs: Beliefs) -> Fact | None:
        def is_seen(fact: Fact) -> bool:
            return beliefs.visible is None or fact[1] in beliefs.visible

        return next((x for x in self.needs if is_seen(x) and not is_observed(x, beliefs)), None)


class Forecast(NamedTuple):
    now: float  # when the plan will be over, in seconds on the task's clock
    processes: list[Process]  # those that were running, and those that it starts


def forecast(
    steps: Sequence[Step],
    beliefs: Beliefs,
    wanted: Sequence[Literal],
    now: float = 0.0,
    running: Sequence[Process] = (),
    timed_by_the_goal: Collection[int] = (),
) -> Forecast:
    """Schedule a plan's steps in their order, each after any process that it would disturb.

    The plan is over when its last step is, and each process whose effect is `wanted`. The run of
    an appliance that is `timed_by_the_goal` takes no time here, since the goal has a pause for it.
    """
    scheduler, approaches = Scheduler(), world(beliefs.world).approaches
    runs: list[tuple[Process, Interval]] = []

    def add(process: Process, point: int, seconds: float) -> None:
        runs.append((process, interval := scheduler.interval(Fraction(seconds))))
        scheduler.exactly(point, interval.start)

    for process in running:
        add(process, ORIGIN, max(process.due, 0))
    scheduler.at_least(ORIGIN, last := scheduler.point(), Fraction(now))
    moved: dict[int, Fact | None] = {}
    rest = list(steps)
    for moment in moments(steps):
        start, end = scheduler.interval(Fraction(seconds_of(moment, beliefs)))
        scheduler.at_least(last, start)
        known = [process for process, _ in runs if not process.is_brief]
        awaited_now = awaited_by(rest, beliefs, wanted, moved, known, 0.0)
        del rest[: len(moment)]
        for process in (each for each in awaited_now if each not in known):
            add(process, last, process.due)
        for process, _ in runs[len(running) :]:
            if process in awaited_now:
                things = process.appliance, *process.load
                process.effects += (
                    x for x in moment[0].gains if x[0] in PRODUCTS and x[1] in things
                )
        for process, run in runs:
            if process in awaited_now or any(
                process.is_disturbed_by(x, approaches) for x in moment
            ):
                scheduler.at_least(run.end, start)
        step, last = as_one(moment) or moment[0], end
        moved |= {int(x[1]): None for x in step.losses if x[0] in PLACINGS and x[1] != AGENT}
        moved |= {int(x[1]): x for x in step.gains if x[0] in PLACINGS and x[1] != AGENT}
        for process in started_by(step, beliefs, wanted, moved, 0.0):
            add(process, end, 0 if process.appliance in timed_by_the_goal else process.due)
    times = scheduler.solve()
    assert times, "nothing here has an upper bound"
    awaited = (run.end for process, run in runs if process.is_wanted_by(wanted))
    started = (
        replace(process, start=float(times[run.start]), due=float(times[run.end]))
        for process, run in runs[len(running) :]
    )
    return Forecast(float(max(times[x] for x in (last, *awaited))), [*running, *started])


def seconds_of(steps: Iterable[Step], beliefs: Beliefs) -> float:
    """The time of steps that are taken at once. A figure in kb/times replaces an action's own."""
    figures, schemas = times().steps, read_domain(domain_of(beliefs)).schemas

    def seconds(step: Step) -> float:
        verb, things = step.action.verb, step.action.things
        declared = schemas[verb].duration if verb in schemas else None
        own = figures.get(verb, declared.least if declared else figures[OTHER])
        assert isinstance(own, int | float)
        changes_room = any(fact[0] == "room" and fact[1] not in things for fact in step.gains)
        return own + changes_room * figures["crossing"]

    return max(map(seconds, steps), default=0.0)


def started_by(
    step: Step,
    beliefs: Beliefs,
    wanted: Sequence[Literal],
    moved: Mapping[int, Fact | None],
    now: float,
) -> list[Process]:
    """The processes that a step starts. `moved` has newer places for things than the beliefs."""
    noted, figures = world(beliefs.world).notes, times()
    started: dict[int, Process] = {}

    def start(x: int, seconds: float) -> Process:
        return started.setdefault(x, Process(x, "", now, now + seconds))

    for fact in step.gains:
        if fact[0] != "state" or not isinstance(x := fact[1], int) or x not in beliefs.things:
            continue
        if fact[2] == "on":
            if (cycle := figures.cycle(beliefs.things[x].type)) and not cycle.gentle:
                load = _load(x, beliefs, moved)
                if load or not cycle.loaded:
                    start(x, cycle.seconds).load += load
        elif fact[2] in noted:
            places = list(_places(x, beliefs, moved))
            cycles = [figures.cycle(beliefs.things[int(y)].type) for _, _, y in places]
            depth = next((n for n, each in enumerate(cycles, 1) if each), 1)
            cycle = next(filter(None, cycles), figures.appliances[OTHER])
            if places and (not cycle.gentle or _any_wanted([fact], wanted)):
                process = start(int(places[depth - 1][2]), cycle.seconds)
                process.effects.append(fact)
                process.load += (int(place[1]) for place in places[:depth])
                process.needs += places[:depth]
    return list(started.values())


def awaited_by(
    steps: Sequence[Step],
    beliefs: Beliefs,
    wanted: Sequence[Literal],
    moved: Mapping[int, Fact | None],
    known: Sequence[Process],
    now: float,
) -> list[Process]:
    """If the first of a plan's steps is a `wait`, the processes that it is for.

    It is for the things that it changes, if the goal asks for that change or a later step handles
    them. A thing that no `known` process works on gets a new one, which begins `now`.
    """
    rules, figures = world(beliefs.world), times()
    if not steps or steps[0].action.verb != rules.waits:
        return []
    changes: dict[int, list[Fact]] = {}
    for fact in steps[0].gains:
        if fact[0] in PRODUCTS and isinstance(x := fact[1], int) and x in beliefs.things:
            changes.setdefault(x, []).append(fact)
    later = (each.action for each in steps[1:] if each.action.verb not in rules.approaches)
    handled = {x for action in later for x in action.things}
    found: list[Process] = []
    begun: dict[int, Process] = {}
    for x, facts in changes.items():
        stack = [x, *(int(place[2]) for place in _places(x, beliefs, moved))]
        machines = ((y, figures.cycle(beliefs.things[y].type)) for y in stack)
        y, cycle = next((pair for pair in machines if pair[1]), (x, None))
        cycle = cycle or figures.appliances[OTHER]
        is_asked = any(_asks_for(each, fact, beliefs) for each in wanted for fact in facts)
        is_used = not handled.isdisjoint(stack[: stack.index(y) + 1])
        if not (is_asked or (is_used and not (cycle.gentle and y != x))):
            continue
        at_work = (each for each in known if each.appliance == y and x in (y, *each.load))
        if latest := max(at_work, key=lambda each: each.due, default=None):
            found.append(latest)
        else:
            process = Process(y, "", now, now + cycle.seconds, is_brief=True)
            begun.setdefault(y, process).load.append(x)
    return [*found, *begun.values()]


def _asks_for(literal: Literal, fact: Fact, beliefs: Beliefs) -> bool:
    """Whether a literal may be about a fact. A role may stand for any thing."""
    x = int(fact[1])
    names = {x, *graph().lineage(beliefs.things[x].type)}
    is_of_it = any(each in names or is_role(each) for each in literal.subject)
    return is_of_it and literal.name == fact[0] and (literal.negated or fact[2] in literal.words)


def _any_wanted(effects: Iterable[Fact], literals: Iterable[Literal]) -> bool:
    states = {fact[2] for fact in effects}
    return any(x.name == "state" and not x.negated and x.words[0] in states for x in literals)


def _load(appliance: int, beliefs: Beliefs, moved: Mapping[int, Fact | None]) -> list[int]:
    """What has been put in an appliance, or on it."""
    near = {*moved, *(x for relation in PLACINGS for x in beliefs.sources(relation, appliance))}
    if world(beliefs.world).has_supports:
        near |= borne_by(near, beliefs)
    portable = world(beliefs.world).portable
    loose = (x for x in near if x in beliefs.things and portable in beliefs.things[x].attributes)
    return sorted(x for x in loose if any(p[2] == appliance for p in _places(x, beliefs, moved)))


def _places(x: int, beliefs: Beliefs, moved: Mapping[int, Fact | None]) -> Iterator[Fact]:
    """What a thing lies in or on, and what that does, and so on."""
    passed = set()
    while x not in passed:
        passed.add(x)
        believed = ((r, x, y) for r in PLACINGS[::-1] for y in beliefs.targets(r, x))
        place = moved.get(x, next((f for f in believed if not beliefs.is_room(f[2])), None))
        if place is None or place[2] not in beliefs.things:
            return
        yield place
        x = int(place[2])
