"""Puts a leg's program together, for the reasoner or for plain clingo."""

import re
from collections.abc import Iterable
from functools import cache

import clingo

from hearth.shared.knowledge.files import BUILT_IN
from hearth.shared.model.beliefs import Fact
from hearth.shared.model.goals import AGENT
from hearth.shared.model.plans import Leg, Rule
from hearth.shared.model.terms import term


def program(engine: str, rules: list[Rule], leg: Leg, state: Iterable[Fact]) -> str:
    return "\n".join([beginning(leg, state), statics(rules, leg), encoding(engine)])


def beginning(leg: Leg, state: Iterable[Fact]) -> str:
    """As much of the state as a leg sees."""
    things, bearers = {AGENT, *leg.things}, set(leg.bearers)
    seen = (fact for fact in state if fact[1] in things or fact[-1] in bearers)
    return "\n".join(f"init({term(fact)})." for fact in seen)


def statics(rules: list[Rule], leg: Leg) -> str:
    return "\n".join([*(f"{fact}." for fact in leg.facts), *(rules[at].text for at in leg.rules)])


@cache
def encoding(engine: str) -> str:
    texts = ((BUILT_IN / f"planner/{name}.lp").read_text("utf-8") for name in ("change", engine))
    return re.sub(r"(?m)^%.*\n", "", "".join(texts))


def standalone(rules: list[Rule], leg: Leg, state: Iterable[Fact], stops: int) -> str:
    """A leg's program with its stops written out, so that plain clingo runs it."""
    base, *sections = re.split(r"#program (\w+)(?:\(t\))?\.\n", program("stops", rules, leg, state))
    lines = [base]
    for name, text in zip(sections[::2], sections[1::2], strict=True):
        numbers = {"base": [0], "step": range(1, stops + 1), "check": range(stops + 1)}[name]
        lines += (re.sub(r"\bt\b", str(number), text) for number in numbers)
    return "".join([*lines, f"query({stops}).\n"])


def control(text: str, *options: str) -> clingo.Control:
    solver = clingo.Control(["--warn=none", *options])
    solver.add("base", [], text)
    return solver


def parts(number: int) -> list[tuple[str, list[clingo.Symbol]]]:
    """What to ground for a stop; the first is the start."""
    stop = [clingo.Number(number)]
    return [("step", stop) if number else ("base", []), ("check", stop)]
