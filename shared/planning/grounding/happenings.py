"""The clock of a world that has times, which is among its numbers."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from hearth.shared.planning.grounding.graph import GroundAction
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.domains import Domain
from hearth.shared.planning.model.durative import end_of, snap_names, watch_of
from hearth.shared.planning.model.formulas import Atom

NOW: Atom = ("the time",)
DUE = "the end of"
SLACK = 0.0001  # times are written to so much

_TIMES = re.compile(r"(\d+\.\d+): \(.*\)(?: \[(\d+\.\d+)\])?")


class Happening(NamedTuple):
    action: GroundAction  # an instant action, a snap action or a timed literal
    at: float | Fraction | None = None
    lasts: float | Fraction | None = None  # the duration, if it is a start


def due(snap: GroundAction) -> Atom:
    """The number that holds the time of a snap action whose durative action has started."""
    schema = snap.schema
    return DUE, schema.ends if schema.name == end_of(schema.ends) else schema.name, *snap.arguments


def later_snaps(start: GroundAction, domain: Domain) -> Iterator[tuple[Atom, bool]]:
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
    """Why it can't happen at that time, if it can't."""
    (action, at, lasts), duration = happening, happening.action.schema.duration
    at = at if at is None else round(float(at), 6)
    if at is not None and at < state.numbers.get(NOW, 0):
        return "its time is past"
    ends = (time for number, time in state.numbers.items() if number[0] == DUE)
    if at is not None and min(ends, default=at) < at:
        return "an action ends before its time"
    if duration:
        least, most = (state.measure(x, action.binding) for x in (duration.least, duration.most))
        if lasts is None or not least - SLACK <= lasts <= most + SLACK:
            return "it can't last so long"
    return ""


def read_happening(state: State, action: GroundAction, line: str) -> Happening:
    """With the times that its line gives; or for what isn't the agent's doing, with its own."""
    if action.schema.ends:
        return Happening(action, state.numbers[due(action)])
    if match := _TIMES.fullmatch(line):
        return Happening(action, float(match[1]), float(match[2]) if match[2] else None)
    return Happening(action, action.schema.due)


def plan_line(line: str, at: float | None, lasts: float | None) -> str:
    """As VAL reads it: `2.001: (pick a b) [5.000]`."""
    if at is None:
        return line
    return f"{_digits(at)}: {line}" + ("" if lasts is None else f" [{_digits(lasts)}]")


def _digits(time: float) -> str:
    return f"{time:.4f}".removesuffix("0")
