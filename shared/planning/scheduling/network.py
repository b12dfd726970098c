"""Gives a row of actions their times. Only those that interfere keep their order."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import count
from math import inf, isfinite

from hearth.shared.planning.encoding.program import GroundProgram
from hearth.shared.planning.grounding.facts import Key
from hearth.shared.planning.grounding.graph import FALSE, TRUE, GroundAction
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.happenings import NOW, due
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.domains import Schema
from hearth.shared.planning.model.durative import under_way
from hearth.shared.planning.model.formulas import Atom
from hearth.shared.planning.scheduling.interference import Interference, Use, Uses, clash

TICKS = 10_000  # in a unit of time
EPSILON = 10  # ticks between two happenings that interfere
ORIGIN = 0  # the moment of time 0


# For each use, the ticks that must part it from each other use of the same thing.
GAPS = {
    use: {x: 0 if Use.WATCH in (x, use) else EPSILON for x in Use if clash(x, use)} for use in Use
}


def time_binds(grounding: Grounding) -> bool:
    """Whether some row of actions could fail to fit."""
    if grounding.model.whole is None:
        return False
    return bool(grounding.model.timed_literals) or any(x.ends for x in grounding.schemas.values())


def ticks(time: float) -> int:
    return round(time * TICKS)


class Clock:
    """A moment is a number. Each use of each thing has one, which no such use so far is after."""

    def __init__(self, program: GroundProgram, start: State) -> None:
        self._program, self._start, self._grounding = program, start, start.grounding
        self._moments = count(ORIGIN + 1)
        self._latest: dict[tuple[Key, Use], int] = {}
        self._ending: dict[Atom, int] = {}  # the moment at which each action under way ends
        self._past: dict[str, int] = {}  # for each timed literal, if it has happened
        self._flags = set(map(under_way, self._grounding.domain.duratives))  # no part of the world
        self._interference = Interference(self._grounding)
        self._earliest = ticks(start.numbers[NOW]) + EPSILON if NOW in start.numbers else 0

    def follow(self, actions: Sequence[GroundAction]) -> list[tuple[int, int]]:
        """Place actions that are sure to be done, from the start."""
        state, placed = self._start, []
        for action in actions:
            placed.append(self.place(action, TRUE, state))
            state = state.after(action)
        return placed

    def place(self, action: GroundAction, done: int, state: State) -> tuple[int, int]:
        """If the literal holds, the action is next. Gives the moments of its start and its end."""
        program, schema = self._program, action.schema
        start = end = next(self._moments)
        program.apart(
            TRUE, ORIGIN, start, 0 if schema.ends or schema.due is not None else self._earliest
        )
        if schema.due is not None:
            self._together(done, ORIGIN, start, ticks(schema.due))
            self._past[schema.name] = program.at_least(
                1, [done, self._past.get(schema.name, FALSE)]
            )
        elif schema.ends:
            self._together(done, self._end_of((schema.ends, *action.arguments)), start)
        elif schema.duration:
            end = self._after_a_while(action, start, state)
        if schema.duration and schema.name not in (self._grounding.model.whole or ()):
            self._open(action.atom, done, end)
        for uses, moment in zip(self._interference.uses(action), (start, end), strict=False):
            self._order(uses, done, moment)
            if schema.due is None:
                self._before_timed_literals(uses, done, moment)
        return start, end

    def _after_a_while(self, action: GroundAction, start: int, state: State) -> int:
        assert action.schema.duration
        duration, end = action.schema.duration, next(self._moments)
        least, most = (state.measure(x, action.binding) for x in (duration.least, duration.most))
        self._program.apart(TRUE, start, end, ticks(least) if 0 < least < inf else 0)
        if isfinite(most):
            self._program.apart(TRUE, end, start, -ticks(max(most, least, 0)))
        return end

    def _open(self, action: Atom, done: int, end: int) -> None:
        if done != TRUE:  # it ends when this start says, or else when an earlier one does
            earlier, either = self._end_of(action), next(self._moments)
            self._together(done, end, either)
            self._together(-done, earlier, either)
            end = either
        self._ending[action] = end

    def _end_of(self, action: Atom) -> int:
        if action not in self._ending:
            self._ending[action] = next(self._moments)
            if (time := self._start.numbers.get(due(action))) is not None:
                self._together(TRUE, ORIGIN, self._ending[action], ticks(time))
        return self._ending[action]

    def _order(self, uses: Uses, done: int, now: int) -> None:
        program = self._program
        gaps: dict[int, int] = defaultdict(int)
        for thing, use in uses:
            for other, least in GAPS[use].items():
                if moment := self._latest.get((thing, other)):
                    gaps[moment] = max(gaps[moment], 0 if thing[0] in self._flags else least)
        for moment, least in gaps.items():
            program.apart(done, moment, now, least)
        later: dict[int | None, int] = {}  # uses that shared a moment go on sharing one
        for key in uses:
            earlier = self._latest.get(key)
            if earlier not in later:
                later[earlier] = next(self._moments)
                program.apart(done, now, later[earlier], 0)
                program.apart(TRUE if earlier else FALSE, earlier or 0, later[earlier], 0)
            self._latest[key] = later[earlier]

    def _before_timed_literals(self, uses: Uses, done: int, moment: int) -> None:
        """One that isn't past yet will come later in the row."""
        for thing, use in uses:
            for literal, other in self._timed.get(thing, ()):
                if other in GAPS[use] and literal.due is not None:
                    to_come = self._program.at_least(
                        2, [done, -self._past.get(literal.name, FALSE)]
                    )
                    self._program.apart(
                        to_come, moment, ORIGIN, GAPS[use][other] - ticks(literal.due)
                    )

    def _together(self, literal: int, one: int, other: int, offset: int = 0) -> None:
        self._program.apart(literal, one, other, offset)
        self._program.apart(literal, other, one, -offset)

    @cached_property
    def _timed(self) -> dict[Key, list[tuple[Schema, Use]]]:
        """The timed literals that are still to come, by the fact that each changes."""
        found: dict[Key, list[tuple[Schema, Use]]] = {}
        for schema in self._grounding.model.timed_literals:
            past, change = schema.effects
            if past.atom not in self._grounding.table.initial:
                use = Use.ADD if change.adds else Use.DELETE
                for thing, how in self._interference.of_change(change.atom, use):
                    found.setdefault(thing, []).append((schema, how))
        return found
