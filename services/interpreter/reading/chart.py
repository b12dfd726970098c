"""A chart parser: a grammar's expressions and a lattice of words in, the cheapest parses out.

A parse has a cost and a sequence of (field, value) pairs, whose values are words or further such
sequences. Each expression knows its FIRST set, the terminals that it can begin with, so that most
are ruled out without being matched. Sets of terminals are bit masks.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import itemgetter, or_
from typing import TypeAlias

BEAM = 8  # parses kept for each rule and span
ITEM = "_"  # the field of a list's items, until the list is given to a field
EMPTY = 1  # stands in a FIRST set if the expression can match no words

Fields: TypeAlias = tuple[tuple[str, "str | Fields"], ...]
Parse: TypeAlias = tuple[float, int, Fields]  # its cost, where it ends, and its fields
Edges: TypeAlias = dict[str, list[Parse]]  # the terminals that begin at one word

_bits: dict[str, int] = {}  # of each terminal that a grammar names


class Expression:
    """One part of a grammar rule."""

    parts: Sequence["Expression"] = ()

    @cached_property
    def first(self) -> int:
        return EMPTY

    def match(self, chart: "Chart", start: int) -> list[Parse]:
        raise NotImplementedError


@dataclass(eq=False)
class Constant(Expression):
    """Matches no words, and sets fields or adds a cost."""

    fields: Fields = ()
    cost: float = 0.0
    features: tuple[str, ...] = ()  # whose weights make up the cost

    def match(self, chart: "Chart", start: int) -> list[Parse]:
        return [(self.cost, start, self.fields)]


@dataclass(eq=False)
class Symbol(Expression):
    """A rule, a class of words, or a word after a quote mark."""

    name: str
    rules: Mapping[str, Expression]

    def __post_init__(self) -> None:
        if self.name not in self.rules:
            _bits.setdefault(self.name, 2 << len(_bits))

    @cached_property
    def first(self) -> int:
        return self.rules[self.name].first if self.name in self.rules else _bits[self.name]

    def match(self, chart: "Chart", start: int) -> list[Parse]:
        return chart.parses(self.name, start)


@dataclass(eq=False)
class Capture(Symbol):
    """Gives a symbol's fields, or else its words, to one field."""

    field: str
    takes_words: bool

    def match(self, chart: "Chart", start: int) -> list[Parse]:
        return [
            (cost, end, self._captured(fields, chart.words[start:end]))
            for cost, end, fields in chart.parses(self.name, start)
        ]

    def _captured(self, fields: Fields, words: Sequence[str]) -> Fields:
        if self.takes_words:
            return ((self.field, " ".join(words).strip(", ")),)
        if fields and fields[0][0] == ITEM:
            return tuple([(self.field, value) for _, value in fields])
        return ((self.field, fields),)


@dataclass(eq=False)
class Choice(Expression):
    parts: Sequence[Expression]

    @cached_property
    def first(self) -> int:
        return reduce(or_, (part.first for part in self.parts))

    def match(self, chart: "Chart", start: int) -> list[Parse]:
        ahead, found = chart.ahead[start], []
        for part in self.parts:
            if part.first & ahead:
                found += part.match(chart, start)
        return found


@dataclass(eq=False)
class Row(Expression):
    """Its parts, one after another."""

    parts: Sequence[Expression]

    @cached_property
    def first(self) -> int:
        return _first_of(self.parts)

    @cached_property
    def _steps(self) -> list[tuple[Expression, int]]:
        """Each part, with the terminals that may follow it."""
        return [(part, _first_of(self.parts[at:])) for at, part in enumerate(self.parts, 1)]

    def match(self, chart: "Chart", start: int) -> list[Parse]:
        found: list[Parse] = [(0.0, start, ())]
        for part, following in self._steps:
            if not (found := _extended(found, part, following, chart)):
                break
        return found


@dataclass(eq=False)
class Repeat(Expression):
    """Its one part, any number of times."""

    parts: Sequence[Expression]

    @cached_property
    def first(self) -> int:
        return self.parts[0].first | EMPTY

    def match(self, chart: "Chart", start: int) -> list[Parse]:
        found: list[Parse] = [(0.0, start, ())]
        latest = found
        while latest := _extended(latest, self.parts[0], EMPTY, chart):
            found = found + latest
        return found


@dataclass(eq=False)
class Lookahead(Expression):
    """Matches no words, if its one part follows; or, where that is not `wanted`, if it doesn't."""

    parts: Sequence[Expression]
    wanted: bool = True

    @cached_property
    def first(self) -> int:
        return self.parts[0].first if self.wanted else EMPTY

    def match(self, chart: "Chart", start: int) -> list[Parse]:
        part = self.parts[0]
        follows = bool(part.first & chart.ahead[start] and part.match(chart, start))
        return [(0.0, start, ())] if follows == self.wanted else []


class Chart:
    """The parses of one sentence. Each rule is matched at most once at each word, on demand."""

    def __init__(
        self, rules: Mapping[str, Expression], words: Sequence[str], lattice: Sequence[Edges]
    ) -> None:
        self.words, self._rules = words, rules
        self._found = [dict(edges) for edges in lattice]
        self.ahead = [EMPTY + sum(_bits.get(name, 0) for name in edges) for edges in lattice]

    def parses(self, name: str, start: int) -> list[Parse]:
        found = self._found[start]
        if name not in found:
            rule = self._rules.get(name)
            may_begin = rule and rule.first & self.ahead[start]
            found[name] = _best(rule.match(self, start)) if rule and may_begin else []
        return found[name]


def _first_of(row: Sequence[Expression]) -> int:
    found = 0
    for part in row:
        found |= part.first & ~EMPTY
        if not part.first & EMPTY:
            return found
    return found | EMPTY


def _extended(parses: list[Parse], part: Expression, following: int, chart: Chart) -> list[Parse]:
    """Each parse, continued by each match of `part` that ends before a terminal of `following`."""
    ahead, longer = chart.ahead, []
    matches: dict[int, list[Parse]] = {}
    for cost, middle, fields in parses:
        if middle not in matches:
            matches[middle] = part.match(chart, middle) if part.first & ahead[middle] else []
        for more, end, added in matches[middle]:
            if following & ahead[end]:
                longer.append((cost + more, end, fields + added))
    return _best(longer) if len(longer) > BEAM else longer


def _best(parses: list[Parse]) -> list[Parse]:
    """The cheapest few distinct parses for each end position."""
    if len(parses) < 2:
        return parses
    kept = []
    by_end: dict[int, list[Fields]] = defaultdict(list)
    for parse in sorted(parses, key=itemgetter(0)):
        rivals = by_end[parse[1]]
        if len(rivals) < BEAM and parse[2] not in rivals:
            rivals.append(parse[2])
            kept.append(parse)
    return kept
