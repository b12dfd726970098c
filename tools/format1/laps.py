"""What a lap of format 1 holds."""

from typing import TypeAlias

import msgspec
from msgspec import Struct

Nested: TypeAlias = int | str | tuple["Nested", ...]
Fact = tuple[str | int, ...]
AGENT = "agent"


class Rule(Struct, frozen=True, array_like=True):
    text: str
    file: str
    line: int


class Leg(Struct):
    """A part of the goal that was solved at once."""

    things: list[int]  # it sees the state of these, and of the agent
    bearers: list[int]  # and what lies on or in these
    rules: list[int]  # of the problem's
    facts: list[str]
    words: dict[int, str] = {}  # its literals, by the numbers that the facts give them


class Problem(Struct):
    rules: list[Rule]
    state: list[Fact]  # at the start; each leg begins where the last one ends
    legs: list[Leg]
    names: dict[int, str]


class Action(Struct, frozen=True, array_like=True):
    verb: str
    things: tuple[int, ...] = ()


class Step(Struct):
    action: Action
    leg: int
    gains: list[Fact] = []
    losses: list[Fact] = []


class Assumption(Struct):
    place: int


class Plan(Struct):
    steps: list[Step]
    assumption: Assumption | None = None
    given: list[Fact] = []  # true at the start, by the rules


class Decision(Struct):
    problem: Problem
    plans: list[Plan] = []

    def starts(self) -> list[list[Fact]]:
        """The state in which each leg of the chosen plan begins; with no plan, only the first."""
        if not self.plans:
            return [self.problem.state]
        plan, starts = self.plans[0], []
        state = dict.fromkeys([*self.problem.state, *plan.given])
        for number in range(len(self.problem.legs)):
            starts.append(list(state))
            for step in (step for step in plan.steps if step.leg == number):
                state = {fact: None for fact in state if fact not in step.losses}
                state |= dict.fromkeys(step.gains)
        return starts


class _Lap(Struct):
    decision: Decision


def read(lap: bytes) -> Decision:
    return msgspec.msgpack.decode(lap, type=_Lap).decision
