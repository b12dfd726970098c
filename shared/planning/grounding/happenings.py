"""Happenings: operators with times, as in a temporal plan.

The current time, and the time at which each running action ends, are kept among a state's numbers.
This module applies a happening, checks its time, and reads and writes its line.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from hearth.shared.planning.grounding.graph import Operator
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.domains import Domain
from hearth.shared.planning.model.durative import end_of, snap_names, watch_of
from hearth.shared.planning.model.formulas import Atom

NOW: Atom = ("the time",)
DUE = "the end of"
SLACK = 0.0001  # the precision of a plan's text

_TIMES = re.compile(r"(\d+\.\d+): \(.*\)(?: \[(\d+\.\d+)\])?")


class Happening(NamedTuple):
    action: Operator  # an instant action, a snap action or a timed literal
    at: float | Fraction | None = None
    lasts: float | Fraction | None = None  # the duration, if it is a start


def due(snap: Operator) -> Atom:
    """The number that holds the time of a snap action whose durative action has started."""
    schema = snap.schema
    return DUE, schema.ends if schema.name == end_of(schema.ends) else schema.name, *snap.arguments


def later_snaps(start: Operator, domain: Domain) -> Iterator[tuple[Atom, bool]]:
    """The `due` number of each snap action that follows a start, and whether it is at the end."""
    name = start.schema.name
    for snap in snap_names(name, domain)[1:]:
        number = DUE, name if snap == end_of(name) else snap, *start.arguments
        yield number, snap != watch_of(name)


def after(state: State, happening: Happening) -> State:
    action, at, lasts = happening
    state = state.after(action)
    if at is None:
        return state
    numbers = {**state.numbers, NOW: round(float(at), 6)}
    if lasts is not None:
        for number, is_at_end in later_snaps(action, state.grounding.domain):
            numbers[number] = round(float(at + lasts if is_at_end else at), 6)
    if action.schema.ends:
        numbers.pop(due(action), None)
    return State(state.grounding, state.flipped, numbers)


def timing_error(state: State, happening: Happening) -> str:
    """Why a happening's time or duration is not allowed in a state, or "" if it is."""
    (action, at, lasts), duration = happening, happening.action.schema.duration
    at = at if at is None else round(float(at), 6)
    if at is not None and at < state.numbers.get(NOW, 0):
        return "its time is past"
    ends = (time for number, time in state.numbers.items() if number[0] == DUE)
    if at is not None and min(ends, default=at) < at:
        return "an action ends before its time"
    if duration and state.grounding.domain.duratives:  # a home's steps are written without times
        least, most = (state.measure(x, action.binding) for x in (duration.least, duration.most))
        if lasts is None or not least - SLACK <= lasts <= most + SLACK:
            return "it can't last so long"
    return ""


def read_happening(state: State, action: Operator, line: str) -> Happening:
    """A happening with the times in its line. An end or a timed literal has its own time."""
    if action.schema.ends:
        return Happening(action, state.numbers[due(action)])
    if match := _TIMES.fullmatch(line):
        return Happening(action, float(match[1]), float(match[2]) if match[2] else None)
    return Happening(action, action.schema.due)


def plan_line(line: str, at: float | None, lasts: float | None) -> str:
    """A step with its times, as VAL reads it: `2.010: (pick a b) [5.000]`."""
    if at is None:
        return line
    return f"{_digits(at)}: {line}" + ("" if lasts is None else f" [{_digits(lasts)}]")


def _digits(time: float) -> str:
    return f"{time:.4f}".removesuffix("0")
