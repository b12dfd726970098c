"""Solves one subproblem with clingo: the cheapest plan at the smallest horizon that has one."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from hearth.shared.planning.effort import Effort
from hearth.shared.planning.encoding.numbers import TooManyTermsError
from hearth.shared.planning.encoding.program import GroundProgram
from hearth.shared.planning.encoding.timeline import Timeline
from hearth.shared.planning.grounding.graph import FALSE, TRUE, Operator
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.formulas import Atom
from hearth.shared.planning.model.terms import term
from hearth.shared.planning.scheduling.network import TemporalNetwork, time_constrains_search
from hearth.shared.planning.search.sweeps import Slot, sweep

MOST_CHOICES = 100_000  # pairs of an operator and a step, in one program
PRECISION = 100  # units of weight in a unit of cost
HEAVIEST = 10**8  # clingo's weights have 32 bits


class Budget(NamedTuple):
    sweeps: int
    conflicts: int  # for each horizon


@dataclass
class Subproblem:
    state: State
    goals: list[int]
    operators: Sequence[Operator]
    # The steps that led from `origin` to `state`. The solver may drop any of them.
    earlier: Sequence[Operator] = ()
    origin: State | None = None
    favoured: Collection[Atom] = ()
    fixed: Sequence[Operator] = ()  # the steps before those, which matter for what fits in time
    keeps_rules: bool = True


class Solution(NamedTuple):
    kept: list[Operator]  # those of the earlier steps that remain
    new: list[Operator]
    cost: float
    unusual_steps: int  # steps whose `:usually` is false, though another order might make it true

    def may_improve(self) -> bool:
        """Whether one more sweep might put the steps in a better order."""
        return self.unusual_steps > 0 or len(set(self.new)) < len(self.new)


class Failure(Enum):
    NO_PLAN = auto()  # these operators have none within the horizon
    OUT_OF_CONFLICTS = auto()


def solve(subproblem: Subproblem, budget: Budget, effort: Effort) -> Solution | Failure:
    """Add sweeps until there is a plan or the budget is spent."""
    with effort.timing("order"):
        slots = sweep(subproblem.state, subproblem.operators, subproblem.goals)
        if not effort.passes.order:
            budget = Budget(budget.sweeps * len(slots), budget.conflicts)
            slots = [[operator for slot in slots for operator in slot]]
    encoding, first = None, None
    with effort.timing("solve"), suppress(TooManyTermsError):
        encoding = _Encoding(subproblem, slots, effort)
        for sweeps in range(1, max(budget.sweeps, 1) + 1):
            for slot in slots:
                encoding.offer(slot)
            is_last = sweeps >= budget.sweeps or len(encoding.choices) > MOST_CHOICES
            if first:
                second = encoding.solve(budget.conflicts) or first
                return min(first, second, key=lambda each: (each.cost, each.unusual_steps))
            if is_last or _worth_a_try(sweeps):
                first = encoding.solve(budget.conflicts)
            if is_last or (first and not first.may_improve()):
                break
    return first or (
        Failure.NO_PLAN if encoding and encoding.exhausted else Failure.OUT_OF_CONFLICTS
    )


def solve_at(subproblem: Subproblem, budget: Budget, effort: Effort) -> Solution | None:
    """The cheapest solution that is found at the budget's whole horizon."""
    slots = sweep(subproblem.state, subproblem.operators, subproblem.goals)
    encoding = _Encoding(subproblem, slots, effort)
    for slot in slots * budget.sweeps:
        encoding.offer(slot)
    return encoding.solve(budget.conflicts)


def _worth_a_try(sweeps: int) -> bool:
    """Whether to solve at a horizon: each up to 8, and then four for each doubling."""
    return not sweeps % 2 ** max(sweeps.bit_length() - 3, 0)


def _weight_scale(costs: Sequence[float]) -> float:
    """The factor from costs to clingo's weights: enough for the least, and not too much for any."""
    least = min(filter(None, costs), default=1.0)
    return min(PRECISION * max(1.0, 0.1 / least), HEAVIEST / max([1 / HEAVIEST, *costs]))


class _Encoding:
    """A subproblem as a program. It minimises cost first, and then steps that are not usual."""

    def __init__(self, subproblem: Subproblem, slots: list[Slot], effort: Effort) -> None:
        self._subproblem, self._effort = subproblem, effort
        grounding = subproblem.state.grounding
        is_timed = time_constrains_search(grounding)
        self._program = GroundProgram(effort, timed=is_timed)
        operators = [*subproblem.earlier, *(operator for slot in slots for operator in slot)]
        self._usual = {x: grounding.literal(x.schema.usually, x.binding) for x in operators}
        watched = [*subproblem.goals, *self._usual.values()]
        origin = subproblem.origin or subproblem.state
        forbidden = grounding.forbidden if subproblem.keeps_rules else ()
        self._timeline = Timeline(self._program, origin, operators, watched, forbidden)
        self._network = (
            TemporalNetwork(State(grounding), grounding.model.timing, self._program)
            if is_timed
            else None
        )
        if self._network:
            self._network.follow(subproblem.fixed)
        self._scale = _weight_scale([operator.cost for operator in operators])
        self.choices: dict[int, Operator] = {}
        self.exhausted = True  # the last solve ended by itself, and not at its limit
        self._unusual: list[int] = []
        self._state = origin  # the state in which durations are evaluated
        for operator in subproblem.earlier:
            self.offer([operator])
            self._state = self._state.after(operator) if self._network else origin
        self._earlier = set(self.choices)
        for atom in self._earlier:
            self._program.try_first(atom)

    def offer(self, slot: Slot) -> None:
        """Add one slot to the horizon."""
        self._effort.poll()
        program, favoured = self._program, self._subproblem.favoured
        usual = {operator: self._timeline.value(self._usual[operator]) for operator in slot}
        for atom, operator in self._timeline.step(slot).items():
            self.choices[atom] = operator
            if self._network:
                self._network.place(operator, atom, self._state)
            weight = self._scale * operator.cost
            program.minimise(atom, round(weight), priority=2)
            if self._subproblem.state.grounding.model.costed:  # what was rounded off settles ties
                program.minimise(atom, round((weight - round(weight)) * 10**6), priority=1)
            if usual[operator] != TRUE:
                unusual = program.at_least(2, [atom, -usual[operator]])
                program.minimise(unusual, 2, priority=0)
                if self._timeline.can_change(self._usual[operator]):
                    self._unusual.append(unusual)
            if not operator.cost or (favoured and operator.atom not in favoured):
                program.minimise(atom, 1, priority=0)

    def solve(self, conflicts: int) -> Solution | None:
        wanted = [self._timeline.value(goal) for goal in self._subproblem.goals]
        if FALSE in wanted:
            return None
        true = self._program.solve(wanted, [*self.choices, *self._unusual], conflicts)
        self.exhausted = self._program.exhausted
        if true is None:
            return None
        if self._effort.on_program:
            shown = {x: f"occurs({x},{term(('do', *a.atom))})" for x, a in self.choices.items()}
            self._effort.on_program(self._program.text(wanted, shown))
        done = {atom: operator for atom, operator in self.choices.items() if atom in true}
        return Solution(
            [operator for atom, operator in done.items() if atom in self._earlier],
            [operator for atom, operator in done.items() if atom not in self._earlier],
            sum(operator.cost for operator in done.values()),
            len(true.intersection(self._unusual)),
        )
