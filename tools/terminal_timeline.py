"""Draws a task's steps and timeline for the terminal, with a column or a bar for each actor."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from hearth.shared.home.dates import span_in_words
from hearth.shared.planning.model.actors import actor_name, steps_by_actor
from hearth.shared.runtime.bus.messages import Span

MARKS = {"step": "#", "run": "="}
IDLE = "."
NARROWEST, WIDEST = 12, 44  # of a column
MARGIN = 5  # where a step's number stands


class Columns:
    """A team's steps as they come: a row for each moment, and a column for each character."""

    def __init__(self, agents: int) -> None:
        self._names = [actor_name(actor) for actor in range(agents)]
        self._width = min(max((_width() - MARGIN) // agents, NARROWEST), WIDEST)

    def heading(self) -> str:
        return self._row("", self._names)

    def moment(self, number: int, words: str) -> str:
        steps = steps_by_actor(words)
        return self._row(f"{number:3}.", [steps.get(name, IDLE) for name in self._names])

    def _row(self, label: str, cells: Sequence[str]) -> str:
        wrapped = zip_longest(*(textwrap.wrap(x, self._width - 2) for x in cells), fillvalue="")
        lines = ("".join(cell.ljust(self._width) for cell in line).rstrip() for line in wrapped)
        return label.ljust(MARGIN) + f"\n{'':{MARGIN}}".join(lines)


def chart(timeline: Sequence[Span]) -> Iterator[str]:
    """A chart of when each character and appliance worked. It is empty for a single actor."""
    spans = [span for span in timeline if span.kind in MARKS]
    actors = [x for _, x in sorted({(span.kind != "step", span.actor) for span in spans})]
    end = max((span.end for span in spans), default=0.0)
    if len(actors) < 2 or not end:
        return
    margin = max(map(len, actors)) + 2
    width = max(min(_width(), 100) - margin - 1, 2 * NARROWEST)
    for actor in actors:
        lane = [IDLE] * width
        for span in (span for span in spans if span.actor == actor):
            first = min(round(width * span.start / end), width - 1)
            last = max(round(width * span.end / end), first + 1)
            lane[first:last] = MARKS[span.kind] * (last - first)
        yield actor.ljust(margin) + "".join(lane)
    yield f"{'':{margin}}0{span_in_words(end):>{width - 1}}"


def _width() -> int:
    return shutil.get_terminal_size().columns
