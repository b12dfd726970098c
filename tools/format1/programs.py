"""Puts a leg's program together."""

import re
from collections.abc import Iterable, Iterator
from importlib.resources import files

import clingo

from hearth.tools.format1.laps import AGENT, Decision, Fact, Leg, Nested, Rule

MOST_STOPS = 15


def standalone(decision: Decision) -> Iterator[str]:
    """Each leg's program with its stops written out, so that plain clingo runs it."""
    problem, plans = decision.problem, decision.plans
    for at, (leg, state) in enumerate(zip(problem.legs, decision.starts(), strict=False)):
        stops = sum(step.leg == at for step in plans[0].steps) if plans else MOST_STOPS
        whole = program("stops", problem.rules, leg, state)
        base, *sections = re.split(r"#program (\w+)(?:\(t\))?\.\n", whole)
        lines = [base]
        for name, text in zip(sections[::2], sections[1::2], strict=True):
            numbers = {"base": [0], "step": range(1, stops + 1), "check": range(stops + 1)}[name]
            lines += (re.sub(r"\bt\b", str(number), text) for number in numbers)
        yield "".join([*lines, f"query({stops}).\n"])


def program(engine: str, rules: list[Rule], leg: Leg, state: Iterable[Fact]) -> str:
    things, bearers = {AGENT, *leg.things}, set(leg.bearers)
    seen = (fact for fact in state if fact[1] in things or fact[-1] in bearers)
    texts = ((files(__package__) / f"{name}.lp").read_text("utf-8") for name in ("change", engine))
    return "\n".join(
        [
            "\n".join(f"init({term(fact)})." for fact in seen),
            *(f"{fact}." for fact in leg.facts),
            *(rules[at].text for at in leg.rules),
            re.sub(r"(?m)^%.*\n", "", "".join(texts)),
        ]
    )


def term(value: Nested) -> str:
    if isinstance(value, int):
        return str(value)
    if isinstance(value, str):
        plain = re.fullmatch(r"(?!not\Z)[a-z][a-z0-9_]*", value)
        return value if plain else str(clingo.String(value))
    return f"{value[0]}({','.join(map(term, value[1:]))})" if value[1:] else str(value[0])


def nested(symbol: clingo.Symbol) -> Nested:
    if symbol.type == clingo.SymbolType.Number:
        return symbol.number
    if symbol.type == clingo.SymbolType.String:
        return symbol.string
    return (symbol.name, *map(nested, symbol.arguments)) if symbol.arguments else symbol.name
