"""The offline reader: parses words with the grammar, and gives their meanings, likeliest first."""

import heapq
import re
import typing
from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import replace

from hearth.services.interpreter.meaning import (
    Clause,
    Description,
    Meaning,
    Time,
    UnclearError,
    UnreadError,
)
from hearth.services.interpreter.reading import negation, remarks
from hearth.services.interpreter.reading.chart import Chart, Fields
from hearth.services.interpreter.reading.lexicon import Names, lexicon
from hearth.services.interpreter.reading.spelling import quoted
from hearth.shared.home.kinds import graph
from hearth.shared.home.words import words

MARGIN = 1.5  # a parse that costs this much more than the best is dropped
MOST_MEANINGS = 16
LONGEST_SENTENCE = 100  # words
_FIELDS = (
    f for shape in (Meaning, Clause, Description, Time) for f in msgspec.structs.fields(shape)
)
LISTS = {field.name for field in _FIELDS if typing.get_origin(field.type) is tuple}

Costed = tuple[float, tuple[Clause, ...]]  # a reading with its cost
Table = dict[str, typing.Any]  # a parse, before it is made a meaning


def read(text: str, names: Names, rule: str = "sentence") -> list[Meaning]:
    """Every meaning accounts for every word, if only as courtesy or as a reason."""
    said, slips = lexicon().spelt(text, names)
    charts = list(_charts(said, names))
    readings = [
        (cost, tuple(_with_message_as_typed(each, slips) for each in clauses))
        for cost, clauses in _ranked(charts, names, rule)
    ]
    verbatim = {word for each in readings[0][1] for x in each.message for word in x.words.split()}
    notes = tuple(f"read {x!r} as {meant!r}" for x, meant in slips.items() if x not in verbatim)
    directions = (word for chart in charts for word in _values(chart, "direction_given"))
    notes += tuple(f"can't tell which way is {each.removesuffix(' the')!r}" for each in directions)
    raised = [alarm for chart in charts for alarm in _values(chart, "alarm")]
    least, best = readings[0]
    ignored = sum(len(each.things) for each in best if each.act == "remark")
    near = [c for cost, c in readings if cost <= least + MARGIN and _remarked_things(c) <= ignored]
    near[1:] = (clauses for clauses in near[1:] if not remarks.hides_order(clauses, names))
    near[1:] = (clauses for clauses in near[1:] if not _acts_on_tool(clauses, best))
    near = negation.without_forbidden_acts(near)
    doubts = [remarks.unfollowed(x, names) or remarks.swallowed(x, said) for x in near]
    whole = [clauses for clauses, doubt in zip(near, doubts, strict=True) if not doubt]
    if doubts[0]:  # a worse reading stands in only if it finds a use for those words
        whole = [clauses for clauses in whole if _remarked(clauses) < _remarked(near[0])]
    if not whole:
        raise UnreadError(f"can't follow {quoted(doubts[0])}")
    return [Meaning(clauses, notes, tuple(dict.fromkeys(raised))) for clauses in whole]


def _with_message_as_typed(clause: Clause, slips: dict[str, str]) -> Clause:
    """A message is passed on in the speaker's own spelling."""
    typed = {meant: word for word, meant in slips.items()}
    spelt = (" ".join(typed.get(x, x) for x in each.words.split()) for each in clause.message)
    return replace(clause, message=tuple(replace(x, words=next(spelt)) for x in clause.message))


def ranked(text: str, names: Names) -> list[Costed]:
    """The cheapest readings, before any is refused for what it leaves out."""
    return _ranked(_charts(lexicon().spelt(text, names)[0], names), names)


def _ranked(charts: Iterable[Chart], names: Names, rule: str = "sentence") -> list[Costed]:
    readings: list[Costed] = [(0.0, ())]
    for chart in charts:
        latest = _sentence(chart, names, rule)
        longer = ((a + b, first + second) for a, first in readings for b, second in latest)
        readings = heapq.nsmallest(MOST_MEANINGS, longer, key=lambda reading: reading[0])
    return readings


def _acts_on_tool(clauses: tuple[Clause, ...], best: tuple[Clause, ...]) -> bool:
    """Whether a worse reading of "scrub the pan with my toothbrush" would scrub both."""
    tools = {(each.verbs, each.tool.thing) for each in best if each.tool}
    return any((each.verbs, thing) in tools for each in clauses for thing in each.things)


def _remarked(clauses: tuple[Clause, ...]) -> int:
    return sum(len(each.words.split()) for each in clauses if each.act == "remark")


def _remarked_things(clauses: tuple[Clause, ...]) -> int:
    """How many things a request has in its remarks.

    A worse parse may not make sense of a request by ignoring more of its things.
    """
    is_request = any(each.act != "remark" for each in clauses)
    return sum(len(each.things) for each in clauses if is_request and each.act == "remark")


def found(rule: str, text: str) -> list[str]:
    """The values that a grammar rule gives, wherever in a text it matches."""
    charts = _charts(lexicon().spelt(text, {})[0], {})
    return [value for chart in charts for value in _values(chart, rule)]


def after(rule: str, text: str) -> str | None:
    """The rest of a text that begins with what a grammar rule matches, or else None."""
    chart = lexicon().chart(lexicon().spelt(text, {})[0], {})
    ends = [end for _, end, _ in chart.parses(rule, 0)]
    return " ".join(chart.words[max(ends) :]) if ends else None


def _charts(said: list[str], names: Names) -> Iterator[Chart]:
    for sentence in re.split(r"(?<=\?)|(?<!\S)\.(?!\S)", " ".join(said)):
        part = sentence.strip(" ,").split()
        if len(part) > LONGEST_SENTENCE:
            raise UnclearError(f"a sentence may have at most {LONGEST_SENTENCE} words")
        if sentence.strip(" ,?"):
            yield lexicon().chart(part, names)


def _values(chart: Chart, rule: str) -> list[str]:
    parses = (parse for at in range(len(chart.words)) for parse in chart.parses(rule, at))
    return [str(fields[-1][1]) for _, _, fields in parses]


def _sentence(chart: Chart, names: Names, rule: str) -> list[Costed]:
    said = chart.words
    parses = chart.parses(rule, 0)
    if not parses:
        readable = max((end for _, end, _ in chart.parses("clauses", 0)), default=0)
        unknown = [at for at, word in enumerate(said) if lexicon().is_unknown(word, names)]
        rest = " ".join(said[min([readable, *unknown]) :]).strip(" ,?") or " ".join(said)
        cause = f": {said[unknown[0]]!r} is not a known word" if unknown else ""
        raise UnreadError(f"can't make out {quoted(rest)}{cause}")
    near = [(cost, _table(fields)) for cost, _, fields in parses if cost <= parses[0][0] + MARGIN]
    for _, table in near:
        _give_looks_to_people(table, None)
    meanings = [(cost, msgspec.convert(table, Meaning, strict=False)) for cost, table in near]
    return [
        (cost, tuple(with_things_and_needs(c, names) for c in each.clauses))
        for cost, each in meanings
    ]


def with_things_and_needs(remark: Clause, names: Names) -> Clause:
    """Fills in the things that a remark mentions, and the needs that it expresses."""
    if remark.act != "remark":
        return remark
    said = remark.words.split()
    chart = lexicon().chart(said, names)
    cues = [(at, cue) for at in range(len(said)) for cue in chart.parses("need", at)]
    voiced = [
        cue for at, cue in cues if not negation.denies(said, at, [(a, c[1]) for a, c in cues])
    ]
    needs = tuple(str(need) for _, _, fields in voiced for _, need in fields)
    if any(words().needs[each].excludes for each in needs):
        needs = ()
    return replace(remark, things=tuple(_noun_phrases(chart)), needs=needs)


def noun_phrases(text: str, names: Names) -> list[Description]:
    """What a text names, whether or not it can be read whole."""
    said = lexicon().spelt(text, names)[0][:LONGEST_SENTENCE]
    return [each for chart in _charts(said, names) for each in _noun_phrases(chart)]


def _noun_phrases(chart: Chart) -> Iterator[Description]:
    at = 0
    while at < len(chart.words):
        found = chart.parses("np_known" if at else "subject", at)
        found = [parse for parse in found if "," not in chart.words[at : parse[1]]]
        _, at, fields = min(found, key=lambda p: p[0] - 2 * p[1], default=(0, at + 1, ()))
        if fields:
            yield msgspec.convert(_table(fields), Description, strict=False)


def _give_looks_to_people(table: Table, person: Table | None) -> None:
    """In "the man in the hall who is sitting", gives the look to the man and not to the hall.

    Where nobody is described, a pose only says that a thing is there: "the mug sitting on it".
    """
    for each in (table, *table.get("things", ())[:1]):
        if any("person" in graph().lineage(kind) for kind in each.get("kinds", ())):
            person = each
    if table is not person and table.get("act") != "who" and (looks := table.pop("looks", None)):
        heir = person or next(iter(table.get("things", ())), table)
        kept = (x for x in looks if person or x not in words().features["pose"])
        heir["looks"] = [*heir.get("looks", ()), *kept]
    for field, value in list(table.items()):
        for inner in value if isinstance(value, list) else [value]:
            if isinstance(inner, dict):
                _give_looks_to_people(inner, None if field == "things" else person)


def _table(fields: Fields) -> Table:
    table: Table = {}
    for name, value in fields:
        built = value if isinstance(value, str) else _table(value)
        table[name] = [*table.get(name, ()), built] if name in LISTS else built
    if table.get("named"):  # James is one person
        table.pop("plural", None)
    return table
