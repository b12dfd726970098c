"""Solve: clingo picks the cheapest actions from as few sweeps as will do."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from hearth.shared.planning.effort import Effort
from hearth.shared.planning.encoding.numbers import TooManyTermsError
from hearth.shared.planning.encoding.program import GroundProgram
from hearth.shared.planning.encoding.timeline import Timeline
from hearth.shared.planning.grounding.graph import FALSE, TRUE, GroundAction
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.formulas import Atom
from hearth.shared.planning.model.terms import term
from hearth.shared.planning.scheduling.network import TemporalNetwork, time_constrains_search
from hearth.shared.planning.search.sweeps import Slot, sweep

MOST_CHOICES = 100_000  # of an action at a slot, in one program
PRECISION = 100  # units of weight in a unit of cost
HEAVIEST = 10**8  # clingo's weights have 32 bits


class Budget(NamedTuple):
    sweeps: int
    conflicts: int  # for each number of sweeps


@dataclass
class Subproblem:
    state: State
    goals: list[int]
    actions: Sequence[GroundAction]
    # The steps that led to that state, from this one. Any may be left out after all.
    earlier: Sequence[GroundAction] = ()
    origin: State | None = None
    favoured: Collection[Atom] = ()
    settled: Sequence[GroundAction] = ()  # the steps before those, which bear on what fits in time


class Solution(NamedTuple):
    kept: list[GroundAction]  # of the earlier steps
    new: list[GroundAction]
    cost: float
    mistimed: int  # steps that are done when it is not usual, though at times it is

    def may_be_cramped(self) -> bool:
        """One more sweep might put its steps in a better order."""
        return self.mistimed > 0 or len(set(self.new)) < len(self.new)


class Failure(Enum):
    NO_PLAN = auto()  # these operators have none within the horizon
    OUT_OF_CONFLICTS = auto()


def solve(subproblem: Subproblem, budget: Budget, effort: Effort) -> Solution | Failure:
    with effort.timing("order"):
        slots = sweep(subproblem.state, subproblem.actions, subproblem.goals)
        if not effort.passes.order:
            budget = Budget(budget.sweeps * len(slots), budget.conflicts)
            slots = [[action for slot in slots for action in slot]]
    encoding, first = None, None
    with effort.timing("solve"), suppress(TooManyTermsError):
        encoding = _Encoding(subproblem, slots, effort)
        for sweeps in range(1, max(budget.sweeps, 1) + 1):
            for slot in slots:
                encoding.offer(slot)
            is_last = sweeps >= budget.sweeps or len(encoding.choices) > MOST_CHOICES
            if first:
                second = encoding.solve(budget.conflicts) or first
                return min(first, second, key=lambda each: (each.cost, each.mistimed))
            if is_last or _worth_a_try(sweeps):
                first = encoding.solve(budget.conflicts)
            if is_last or (first and not first.may_be_cramped()):
                break
    return first or (
        Failure.NO_PLAN if encoding and encoding.exhausted else Failure.OUT_OF_CONFLICTS
    )


def solve_at(subproblem: Subproblem, budget: Budget, effort: Effort) -> Solution | None:
    """The cheapest solution that is found at the budget's whole horizon."""
    slots = sweep(subproblem.state, subproblem.actions, subproblem.goals)
    encoding = _Encoding(subproblem, slots, effort)
    for slot in slots * budget.sweeps:
        encoding.offer(slot)
    return encoding.solve(budget.conflicts)


def _worth_a_try(sweeps: int) -> bool:
    """Each number up to 8, and from there on four to each doubling."""
    return not sweeps % 2 ** max(sweeps.bit_length() - 3, 0)


def _weight_scale(costs: Sequence[float]) -> float:
    """The factor from costs to clingo's weights: enough for the least, and not too much for any."""
    least = min(filter(None, costs), default=1.0)
    return min(PRECISION * max(1.0, 0.1 / least), HEAVIEST / max([1 / HEAVIEST, *costs]))


class _Encoding:
    def __init__(self, subproblem: Subproblem, slots: list[Slot], effort: Effort) -> None:
        self._subproblem, self._effort = subproblem, effort
        grounding = subproblem.state.grounding
        is_tight = time_constrains_search(grounding)
        self._program = GroundProgram(effort, timed=is_tight)
        actions = [*subproblem.earlier, *(action for slot in slots for action in slot)]
        self._usual = {x: grounding.literal(x.schema.usually, x.binding) for x in actions}
        watched = [*subproblem.goals, *self._usual.values()]
        origin = subproblem.origin or subproblem.state
        self._timeline = Timeline(self._program, origin, actions, watched, grounding.forbidden)
        self._clock = TemporalNetwork(State(grounding), self._program) if is_tight else None
        if self._clock:
            self._clock.follow(subproblem.settled)
        self._scale = _weight_scale([action.cost for action in actions])
        self.choices: dict[int, GroundAction] = {}
        self.exhausted = True  # the last solve ended by itself, and not at its limit
        self._mistimed: list[int] = []
        self._state = origin  # in which durations are reckoned
        for action in subproblem.earlier:
            self.offer([action])
            self._state = self._state.after(action) if self._clock else origin
        self._earlier = set(self.choices)
        for atom in self._earlier:
            self._program.try_first(atom)

    def offer(self, slot: Slot) -> None:
        self._effort.poll()
        program, favoured = self._program, self._subproblem.favoured
        usual = {action: self._timeline.value(self._usual[action]) for action in slot}
        for atom, action in self._timeline.step(slot).items():
            self.choices[atom] = action
            if self._clock:
                self._clock.place(action, atom, self._state)
            weight = self._scale * action.cost
            program.minimise(atom, round(weight), priority=2)
            if self._subproblem.state.grounding.model.costed:  # what was rounded off settles ties
                program.minimise(atom, round((weight - round(weight)) * 10**6), priority=1)
            if usual[action] != TRUE:
                unusual = program.at_least(2, [atom, -usual[action]])
                program.minimise(unusual, 2, priority=0)
                if self._timeline.can_change(self._usual[action]):
                    self._mistimed.append(unusual)
            if not action.cost or (favoured and action.atom not in favoured):
                program.minimise(atom, 1, priority=0)

    def solve(self, conflicts: int) -> Solution | None:
        wanted = [self._timeline.value(goal) for goal in self._subproblem.goals]
        if FALSE in wanted:
            return None
        true = self._program.solve(wanted, [*self.choices, *self._mistimed], conflicts)
        self.exhausted = self._program.exhausted
        if true is None:
            return None
        if self._effort.on_program:
            shown = {x: f"occurs({x},{term(('do', *a.atom))})" for x, a in self.choices.items()}
            self._effort.on_program(self._program.text(wanted, shown))
        done = {atom: action for atom, action in self.choices.items() if atom in true}
        return Solution(
            [action for atom, action in done.items() if atom in self._earlier],
            [action for atom, action in done.items() if atom not in self._earlier],
            sum(action.cost for action in done.values()),
            len(true.intersection(self._mistimed)),
        )
