"""Reads the weighted grammar in kb/words/grammar, and parses a lattice of words with it.

The notation is in docs/language.md. A parse has a cost and a sequence of (field, value) pairs,
whose values are words or further such sequences.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from typing import TypeAlias

from hearth.shared.home.files import BUILT_IN

WEIGHTS = BUILT_IN / "words" / "ranking" / "weights.toml"
BEAM = 8  # parses kept for each rule and span
SITE = 4  # so many tokens before a mark name its site
ITEM = "_"  # the field of a list's items, until the list is given to a field
EMPTY = ""  # stands among a part's first terminals if it can match no words

Fields: TypeAlias = tuple[tuple[str, "str | Fields"], ...]
Parse: TypeAlias = tuple[float, int, Fields]  # its cost, where it ends, and its fields
Edges: TypeAlias = dict[str, list[Parse]]  # the terminals that begin at one word

_TOKEN = re.compile(r"<[^>]+>|\{[^}]*\}|~\w+|[\w']+|\S")


@dataclass(eq=False, slots=True)
class Node:
    """One part of a grammar rule."""

    operator: str  # symbol, fields, mark, sequence, choice, or one of * & !
    parts: tuple["Node", ...] = ()
    name: str = ""  # a rule, a class of words, a word after a quote mark, or a mark
    field: str = ""  # where the match goes: `:name` takes its fields, and `@name` its words
    fields: Fields = ()
    cost: float = 0.0  # of a mark, whose `field` is its site


@cache
def text() -> str:
    paths = sorted(BUILT_IN.glob("words/grammar/*.txt"))
    return re.sub("#.*", "", "\n".join(path.read_text("utf-8") for path in paths))


@cache
def rules() -> dict[str, Node]:
    _, *pieces = re.split(r"^(\w+) =", text(), flags=re.MULTILINE)
    bodies = zip(pieces[::2], pieces[1::2], strict=True)
    return {name: _choice(_with_sites(name, _TOKEN.findall(body))[::-1]) for name, body in bodies}


@cache
def weights() -> dict[str, float]:
    """The cost of each mark, and what is added to it at each of its sites."""
    return tomllib.loads(WEIGHTS.read_text("utf-8"))


def marks() -> Iterator[Node]:
    parts = list(rules().values())
    for part in parts:
        parts += part.parts
    return (part for part in parts if part.operator == "mark")


def _with_sites(rule: str, tokens: list[str]) -> list[str]:
    """Names each mark's site by its rule and what stands before it, which edits elsewhere keep."""

    def sited(at: int) -> str:
        return f"{tokens[at]} {rule}: {' '.join(tokens[max(at - SITE, 0) : at + 1])}"

    return [sited(at) if token[0] == "~" else token for at, token in enumerate(tokens)]


def _choice(tokens: list[str], closing: str = "") -> Node:
    """Reads alternatives up to the closing bracket. `tokens` is reversed, and is consumed."""
    options: list[list[Node]] = [[]]
    while tokens and (token := tokens.pop()) != closing:
        if token == "|":
            options.append([])
        else:
            options[-1].append(_item(token, tokens))
            if tokens[-1:] == ["*"]:
                options[-1][-1] = Node(tokens.pop(), (options[-1][-1],))
    rows = tuple(row[0] if len(row) == 1 else Node("sequence", tuple(row)) for row in options)
    return rows[0] if len(rows) == 1 else Node("choice", rows)


def _item(token: str, tokens: list[str]) -> Node:
    match token[0]:
        case "(":
            return _choice(tokens, ")")
        case "[":
            return Node("choice", (_choice(tokens, "]"), Node("fields")))
        case "&" | "!":
            return Node(token, (_item(tokens.pop(), tokens),))
        case "~":
            mark, _, site = token[1:].partition(" ")
            cost = weights().get(mark, 0) + weights().get(site, 0)
            return Node("mark", name=mark, field=site, cost=cost)
        case "{":
            pairs = (pair.partition("=") for pair in token[1:-1].split())
            return Node("fields", fields=tuple((key, value or "true") for key, _, value in pairs))
        case "<":
            name, *field = re.split("(?=[:@])", token[1:-1])
            return Node("symbol", name=name, field="".join(field))
    return Node("symbol", name=f"'{token}")


@cache
def _openers(node: Node) -> frozenset[str]:
    """The terminals that a part can begin with. They rule out most parts without a match."""
    if node.operator == "symbol":
        return _openers(rules()[node.name]) if node.name in rules() else frozenset([node.name])
    if node.operator == "choice":
        return frozenset().union(*map(_openers, node.parts))
    found = frozenset([EMPTY])
    for part in node.parts if node.operator in ("sequence", "*") else ():
        if EMPTY in found:
            found = found - {EMPTY} | _openers(part)
    return found | {EMPTY} if node.operator == "*" else found


class Chart:
    """The parses of one sentence. Each rule is matched at most once at each word, on demand."""

    def __init__(self, words: Sequence[str], lattice: Sequence[Edges]) -> None:
        self.words = words
        self._rules = rules()
        self._found = [dict(edges) for edges in lattice]
        self._terminals = [{EMPTY, *edges} for edges in lattice]

    def parses(self, name: str, start: int) -> list[Parse]:
        found = self._found[start]
        if name not in found:
            found[name] = (
                _best(self._match(self._rules[name], start)) if name in self._rules else []
            )
        return found[name]

    def _match(self, node: Node, start: int) -> list[Parse]:
        if self._terminals[start].isdisjoint(_openers(node)):
            return []
        match node.operator:
            case "symbol" if node.field:
                found = self.parses(node.name, start)
                return [(c, end, self._given(node.field, f, start, end)) for c, end, f in found]
            case "symbol":
                return self.parses(node.name, start)
            case "choice":
                return [parse for part in node.parts for parse in self._match(part, start)]
            case "sequence":
                found = self._match(node.parts[0], start)
                for part in node.parts[1:]:
                    found = found and self._extended(found, part)
                return found
            case "*":
                found = [(0.0, start, ())]
                latest = found
                while latest := self._extended(latest, node.parts[0]):
                    found = found + latest
                return found
            case "&" | "!" if bool(self._match(node.parts[0], start)) != (node.operator == "&"):
                return []
        return [(node.cost, start, node.fields)]

    def _extended(self, parses: list[Parse], node: Node) -> list[Parse]:
        following: dict[int, list[Parse]] = {}
        longer = []
        for cost, middle, fields in parses:
            if middle not in following:
                following[middle] = self._match(node, middle)
            for more, end, added in following[middle]:
                longer.append((cost + more, end, fields + added))
        return _best(longer) if len(longer) > BEAM else longer

    def _given(self, field: str, fields: Fields, start: int, end: int) -> Fields:
        if field[0] == "@":
            return ((field[1:], " ".join(self.words[start:end]).strip(", ")),)
        if fields and fields[0][0] == ITEM:
            return tuple((field[1:], value) for _, value in fields)
        return ((field[1:], fields),)


def _best(parses: list[Parse]) -> list[Parse]:
    """The cheapest few distinct parses for each end position."""
    kept = []
    by_end: dict[int, list[Fields]] = defaultdict(list)
    for parse in sorted(parses, key=itemgetter(0)):
        rivals = by_end[parse[1]]
        if len(rivals) < BEAM and parse[2] not in rivals:
            rivals.append(parse[2])
            kept.append(parse)
    return kept
