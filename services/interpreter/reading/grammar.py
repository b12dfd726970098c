"""The files of kb/words/grammar and their weights in; out come the rules that a chart parses with.

The notation is in docs/language.md.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache

from hearth.services.interpreter.reading.chart import (
    Capture,
    Choice,
    Constant,
    Expression,
    Lookahead,
    Repeat,
    Row,
    Symbol,
)
from hearth.shared.home.files import BUILT_IN

WEIGHTS = BUILT_IN / "words" / "ranking" / "weights.toml"
SITE = 4  # a mark's site is named by this many tokens before it
OPENING = 6  # and an alternative by this many of its first tokens
ALTERNATIVE = "alternative"  # the mark that every alternative has, without being written

_TOKEN = re.compile(r"<[^>]+>|\{[^}]*\}|~\w+|[\w']+|\S")

Rules = dict[str, Expression]


@cache
def text() -> str:
    paths = sorted(BUILT_IN.glob("words/grammar/*.txt"))
    return re.sub("#.*", "", "\n".join(path.read_text("utf-8") for path in paths))


@cache
def rules() -> Rules:
    _, *pieces = re.split(r"^(\w+) =", text(), flags=re.MULTILINE)
    found = dict.fromkeys(pieces[::2], Expression())  # so that a rule may name a later one
    for name, body in zip(pieces[::2], pieces[1::2], strict=True):
        found[name] = _choice(_with_features(name, _TOKEN.findall(body))[::-1], found)
    return found


@cache
def weights() -> dict[str, float]:
    """The cost of each mark, and what is added to it at each of its sites."""
    return tomllib.loads(WEIGHTS.read_text("utf-8"))


@cache
def stray_comma() -> Constant:
    """The cost of passing over a comma that no rule has a place for."""
    return _mark("comma")


def expressions() -> list[Expression]:
    """Every part of every rule."""
    parts = list(rules().values())
    for part in parts:
        parts += part.parts
    return parts


def marks() -> Iterator[Constant]:
    parts = (*expressions(), stray_comma())
    return (part for part in parts if isinstance(part, Constant) and part.features)


def _mark(*features: str) -> Constant:
    return Constant((), sum(weights().get(each, 0) for each in features), features)


def _with_features(rule: str, tokens: list[str]) -> list[str]:
    """Gives each mark its site, and ends each of a rule's alternatives with a mark of its own.

    Both are named by a few tokens, so that edits elsewhere in the rule leave their weights valid.
    """
    marked, depth, start = [], 0, 0
    for at, token in enumerate([*tokens, "|"]):
        depth += (token in "([") - (token in ")]")
        if token == "|" and not depth:
            if start or at < len(tokens):
                marked.append(f"~{ALTERNATIVE} {rule} = {' '.join(tokens[start:at][:OPENING])}")
            start = at + 1
        site = f" {rule}: {' '.join(tokens[max(at - SITE, 0) : at + 1])}" if token[0] == "~" else ""
        marked.append(token + site)
    return marked[:-1]


def _choice(tokens: list[str], known: Rules, closing: str = "") -> Expression:
    """Reads alternatives up to the closing bracket. `tokens` is reversed, and is consumed."""
    options: list[list[Expression]] = [[]]
    while tokens and (token := tokens.pop()) != closing:
        if token == "|":
            options.append([])
        elif token == "*":
            options[-1][-1] = Repeat(options[-1][-1:])
        else:
            options[-1].append(_item(token, tokens, known))
    rows = [row[0] if len(row) == 1 else Row(row) for row in options]
    return rows[0] if len(rows) == 1 else Choice(rows)


def _item(token: str, tokens: list[str], known: Rules) -> Expression:
    match token[0]:
        case "(":
            return _choice(tokens, known, ")")
        case "[":
            return Choice([_choice(tokens, known, "]"), Constant()])
        case "&" | "!":
            return Lookahead([_item(tokens.pop(), tokens, known)], wanted=token == "&")
        case "~":
            return _mark(*token[1:].split(" ", 1))
        case "{":
            pairs = (pair.partition("=") for pair in token[1:-1].split())
            return Constant(tuple((key, value or "true") for key, _, value in pairs))
        case "<":
            name, *field = re.split("[:@]", token[1:-1])
            return Capture(name, known, field[0], "@" in token) if field else Symbol(name, known)
    return Symbol(f"'{token}", known)
