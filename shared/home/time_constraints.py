"""The records of what a goal asks about time. docs/time.md gives the forms of a time."""

import typing
from collections.abc import Mapping

from msgspec import Struct, field

from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.kinds import graph
from hearth.shared.planning.model.domains import Constraint


class Pause(Struct, frozen=True, omit_defaults=True):
    """Nothing is done towards a stage, or any later one, until this is over."""

    before: int = 0  # the number of that stage
    time: str = ""  # "10 minutes" from when the stage before it was met, or a time such as "07:00"
    appliances: tuple[int | str, ...] = ()  # ids, classes or roles, which must finish running


class Timing(Struct, frozen=True, omit_defaults=True):
    pauses: tuple[Pause, ...] = ()
    by: str = ""  # when all must be done
    every: str = ""  # of a routine: "day", "weekday", "monday, friday" or "2 hours"
    request: str = ""  # words to read anew when the time comes, in place of this goal
    # Rules that go on binding the home after this task. Format 2 had text under `keep`.
    keep: tuple[Constraint, ...] = field(default=(), name="kept")
    until: str = ""  # when those lapse, if ever


class Listed(Struct, frozen=True, omit_defaults=True):
    """A timer, routine or kept rule, as it is shown to users and to the other stages."""

    name: str
    kind: typing.Literal["timer", "routine", "rule"]
    words: str  # as it was asked for
    when: str  # "every day at 07:00, next tomorrow at 07:00"
    rules: tuple[Constraint, ...] = ()  # if it is a kept rule
    last: str = ""  # what came of its latest turn
    things: dict[int, str] = {}  # the class of each id that it names
    numbering: str = ""  # of those ids

    def applies(self, beliefs: Beliefs) -> bool:
        return not gone(self.things, self.numbering, beliefs)


def gone(things: Mapping[int, str], numbering: str, beliefs: Beliefs) -> str:
    """Why a timer for these things must end, if the home no longer has one of them."""
    for x, kind in things.items():
        if not beliefs.still_has(x, kind, numbering):
            return f"the {graph().called(kind)} that it was set for is no longer in the home"
    return ""
