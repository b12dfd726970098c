"""A task's time: its steps, its waits, and the appliances that run meanwhile.

The planner takes an appliance's effect as instant. Here it gets its time, from kb/times.
"""

import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from hearth.shared.home.beliefs import Beliefs, Fact
from hearth.shared.home.goals import AGENT, Literal
from hearth.shared.home.steps import is_observed
from hearth.shared.home.times import OTHER, times
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.plans import Step, as_one, moments
from hearth.shared.runtime.bus.messages import Span

PLACINGS = ("on", "inside")


class Process(Struct, omit_defaults=True):
    """One run of an appliance. It is remembered until the appliance is seen to be off."""

    appliance: int
    name: str
    start: float
    due: float
    load: list[int] = []  # what it works on, and what that lies in
    effects: list[Fact] = []  # in the agent's notes already, but not earned until it is due
    needs: list[Fact] = []  # if one of these stops holding, so does the process
    stage: int = 0  # of the goal, when it began
    is_own: bool = True  # this task started it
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


class Clock(Struct, omit_defaults=True):
    """Its readings are seconds from the task's start."""

    now: float = 0.0
    speed: float = 0.0  # of this clock's seconds in a real one; 0 if it never waits for real
    read_at: float = 0.0  # the real time of `now`
    processes: list[Process] = []
    under_way: float = 0.0  # the seconds that the action in hand should take
    wait: Span | None = None  # that is in hand instead

    def running(self) -> list[Process]:
        return [each for each in self.processes if each.due > self.now]

    def real(self, seconds: float) -> float:
        return seconds / self.speed if self.speed else 0.0

    def advance(self) -> None:
        """Past the action or the wait in hand. A real robot may be slower than its figures."""
        passed, self.read_at = max(0.0, time.time() - self.read_at), time.time()
        if not self.speed:
            self.now = self.wait.end if self.wait else self.now + self.under_way
        elif self.wait:
            self.now = max(self.now + passed, min(self.wait.end, self.now + passed * self.speed))
        else:
            self.now += max(self.under_way, passed)
        self.under_way = 0.0

    def holding_up(self, steps: Sequence[Step], beliefs: Beliefs) -> Process | None:
        """The last to end of the processes that these steps would cut short or draw on."""
        approaches = world(beliefs.world).approaches
        met = (p for p in self.running() if any(p.is_disturbed_by(s, approaches) for s in steps))
        return max(met, key=lambda each: each.due, default=None)

    def begin(
        self,
        step: Step,
        beliefs: Beliefs,
        wanted: Sequence[Literal],
        moved: Mapping[int, Fact | None],
    ) -> list[Process]:
        """The processes that a step has started. `moved` are newer places than those believed."""
        noted, figures = world(beliefs.world).notes, times()
        started: dict[int, Process] = {}

        def start(x: int, seconds: float) -> Process:
            return started.setdefault(x, Process(x, "", self.now, self.now + seconds))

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
        self.processes = [
            p for p in self.processes if p.appliance not in started or p.due > self.now
        ]
        self.processes += started.values()
        return list(started.values())


def seconds_of(steps: Iterable[Step]) -> float:
    """Of steps that are taken at one moment."""
    figures = times().steps

    def seconds(step: Step) -> float:
        crosses = any(
            fact[0] == "room" and fact[1] not in step.action.things for fact in step.gains
        )
        return figures.get(step.action.verb, figures[OTHER]) + crosses * figures["crossing"]

    return max(map(seconds, steps), default=0.0)


def forecast(
    clock: Clock,
    steps: Sequence[Step],
    beliefs: Beliefs,
    wanted: Sequence[Literal],
    timed_by_the_goal: Collection[int] = (),
) -> Clock:
    """The clock as it would be after a plan, and after the effects that the goal waits for."""
    clock = replace(clock, processes=clock.processes.copy())
    moved: dict[int, Fact | None] = {}
    for moment in moments(steps):
        if process := clock.holding_up(moment, beliefs):
            clock.now = process.due
        clock.now += seconds_of(moment)
        step = as_one(moment) or moment[0]
        moved |= {int(x[1]): None for x in step.losses if x[0] in PLACINGS and x[1] != AGENT}
        moved |= {int(x[1]): x for x in step.gains if x[0] in PLACINGS and x[1] != AGENT}
        for process in clock.begin(step, beliefs, wanted, moved):
            if process.appliance in timed_by_the_goal:
                process.due = clock.now
    clock.now = max([clock.now, *(p.due for p in clock.processes if p.is_wanted_by(wanted))])
    return clock


def _any_wanted(effects: Iterable[Fact], literals: Iterable[Literal]) -> bool:
    states = {fact[2] for fact in effects}
    return any(x.name == "state" and not x.negated and x.words[0] in states for x in literals)


def _load(appliance: int, beliefs: Beliefs, moved: Mapping[int, Fact | None]) -> list[int]:
    """What has been put in an appliance, or on it."""
    near = {*moved, *(x for relation in PLACINGS for x in beliefs.sources(relation, appliance))}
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
