"""States a sequence of PDDL operators as constraints for the scheduler: a temporal network.

Only operators that interfere keep their order. The search uses the same constraints while it
chooses operators, and then each is conditional on its operator being chosen.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain
from math import inf, isfinite

from hearth.shared.planning.encoding.program import GroundProgram
from hearth.shared.planning.grounding.facts import Key
from hearth.shared.planning.grounding.graph import FALSE, TRUE, Operator
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.happenings import NOW, due, later_snaps
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.domains import Schema
from hearth.shared.planning.model.durative import progress_predicates
from hearth.shared.planning.model.formulas import Atom
from hearth.shared.planning.model.models import Timing
from hearth.shared.planning.scheduling.interference import Interference, Use, Uses, clash
from hearth.shared.planning.scheduling.scheduler import ORIGIN, TICKS, Interval, Scheduler, Time

LARGEST_DENOMINATOR = 10**7  # of the fraction that a float is taken to stand for


def time_constrains_search(grounding: Grounding) -> bool:
    """Whether some valid sequence of operators could have no schedule."""
    if grounding.model.whole is None:
        return False
    return bool(grounding.model.timed_literals) or any(x.ends for x in grounding.schemas.values())


class TemporalNetwork:
    def __init__(self, start: State, timing: Timing, program: GroundProgram | None = None) -> None:
        """Without a program, every operator that is placed is sure to happen."""
        self.scheduler = Scheduler(program)
        self._program, self._start, self._grounding = program, start, start.grounding
        self._model, self._timing = start.grounding.model, timing
        self._interference = Interference(self._grounding)
        self._epsilon = epsilon = Fraction(timing.epsilon).limit_denominator(10**12)
        # For each use of a fact, the least gap after each use that it clashes with.
        self._gaps: dict[Use, dict[Use, Time]] = {
            use: {x: 0 if Use.INVARIANT in (x, use) else epsilon for x in Use if clash(x, use)}
            for use in Use
        }
        for use in (Use.ADD, Use.DELETE) if timing.one_writer else ():
            self._gaps[use][use] = epsilon
        self._earliest = self._time(start.numbers[NOW]) + epsilon if NOW in start.numbers else 0
        # For each use of each fact, a point that no such use so far comes after.
        self._latest: dict[tuple[Key, Use], int] = {}
        self._due: dict[Atom, int] = {}  # the point of each snap action that a start has fixed
        self._past: dict[str, int] = {}  # for each timed literal, the literal that it has happened
        durative = self._grounding.domain.duratives
        self._bookkeeping = {x for name in durative for x in progress_predicates(name)}

    def follow(self, operators: Sequence[Operator]) -> list[Interval]:
        """Place operators that are sure to happen, from the initial state on."""
        state, placed = self._start, []
        for operator in operators:
            placed.append(self.place(operator, TRUE, state))
            state = state.after(operator)
        if self._timing.separates_all:
            self.scheduler.separate([ORIGIN, *chain(*placed)], self._epsilon)
        return placed

    def place(self, operator: Operator, chosen: int, state: State) -> Interval:
        """Add the operator that comes next if the literal `chosen` holds."""
        scheduler, schema = self.scheduler, operator.schema
        start = end = scheduler.point()
        is_a_decision = not schema.ends and schema.due is None
        scheduler.at_least(ORIGIN, start, self._earliest if is_a_decision else 0)
        if schema.due is not None:
            scheduler.exactly(ORIGIN, start, self._time(schema.due), chosen)
            self._past[schema.name] = self._at_least(1, chosen, self._past.get(schema.name, FALSE))
        elif schema.ends:
            scheduler.exactly(self._point_of(due(operator)), start, 0, chosen)
        elif schema.duration:
            end = self._end(operator, start, state)
            for number, is_at_end in later_snaps(operator, self._grounding.domain):
                self._fix(number, end if is_at_end else start, chosen)
        for uses, point in zip(self._interference.uses(operator), (start, end), strict=False):
            self._order(uses, chosen, point)
            if schema.due is None:
                self._before_timed_literals(uses, chosen, point)
        return Interval(start, end)

    def _end(self, operator: Operator, start: int, state: State) -> int:
        assert operator.schema.duration
        duration, end = operator.schema.duration, self.scheduler.point()
        least, most = (state.measure(x, operator.binding) for x in (duration.least, duration.most))
        self.scheduler.at_least(start, end, self._time(least) if 0 < least < inf else 0)
        if isfinite(most):
            self.scheduler.at_least(end, start, -self._time(max(most, least, 0)))
        return end

    def _fix(self, number: Atom, point: int, chosen: int) -> None:
        """A snap action is due at this point if its start is chosen, or else when it was before."""
        if chosen != TRUE:
            earlier, either = self._point_of(number), self.scheduler.point()
            self.scheduler.exactly(point, either, 0, chosen)
            self.scheduler.exactly(earlier, either, 0, -chosen)
            point = either
        self._due[number] = point

    def _point_of(self, number: Atom) -> int:
        if number not in self._due:
            self._due[number] = self.scheduler.point()
            if (time := self._start.numbers.get(number)) is not None:
                self.scheduler.exactly(ORIGIN, self._due[number], self._time(time))
        return self._due[number]

    def _order(self, uses: Uses, chosen: int, now: int) -> None:
        """Put a point after every earlier use that clashes with one of its own."""
        scheduler = self.scheduler
        gaps: dict[int, Time] = defaultdict(int)
        for fact, use in uses:
            for other, least in self._gaps[use].items():
                if point := self._latest.get((fact, other)):
                    gaps[point] = max(gaps[point], 0 if fact[0] in self._bookkeeping else least)
        for point, least in gaps.items():
            scheduler.at_least(point, now, least, chosen)
        later: dict[int | None, int] = {}  # uses that shared a point go on sharing one
        for key in uses:
            earlier = self._latest.get(key)
            if earlier not in later:
                later[earlier] = scheduler.point()
                scheduler.at_least(now, later[earlier], 0, chosen)
                if earlier:
                    scheduler.at_least(earlier, later[earlier])
            self._latest[key] = later[earlier]

    def _before_timed_literals(self, uses: Uses, chosen: int, point: int) -> None:
        """A point comes before each timed literal that clashes with it and has not happened yet."""
        for fact, use in uses:
            for literal, other in self._timed_literals.get(fact, ()):
                if other in self._gaps[use] and literal.due is not None:
                    pending = self._at_least(2, chosen, -self._past.get(literal.name, FALSE))
                    gap = self._gaps[use][other] - self._time(literal.due)
                    self.scheduler.at_least(point, ORIGIN, gap, pending)

    def _at_least(self, threshold: int, *literals: int) -> int:
        if self._program:
            return self._program.at_least(threshold, literals)
        return TRUE if literals.count(TRUE) >= threshold else FALSE

    def _time(self, value: float) -> Fraction:
        """A time is rounded as a plan's text would round it, unless the model wants it exact."""
        if self._timing.exact:
            return Fraction(value).limit_denominator(LARGEST_DENOMINATOR)
        return Fraction(round(value * TICKS), TICKS)

    @cached_property
    def _timed_literals(self) -> dict[Key, list[tuple[Schema, Use]]]:
        """The timed literals that are still to come, by the fact that each changes."""
        found: dict[Key, list[tuple[Schema, Use]]] = {}
        for schema in self._model.timed_literals:
            past, change = schema.effects
            if past.atom not in self._grounding.table.initial:
                use = Use.ADD if change.adds else Use.DELETE
                for fact, how in self._interference.of_change(change.atom, use):
                    found.setdefault(fact, []).append((schema, how))
        return found
