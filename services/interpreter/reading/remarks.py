"""Tells a remark that only gives a reason for a request from one that may change the request."""

from collections.abc import Sequence
from itertools import pairwise

from hearth.services.interpreter.meaning import Clause
from hearth.services.interpreter.reading.chart import Chart
from hearth.services.interpreter.reading.lexicon import Names, lexicon
from hearth.shared.home import vocabulary

ADVERBS = ("ly", "ed", "ing", "way", "ways", "wise", "ward", "wards", "est")


def unfollowed(clauses: Sequence[Clause], names: Names) -> str:
    """The words of a remark that a reading can't pass over, if it asks for something as well."""
    if any(each.act in ("do", "count", "what", "likewise", "bare") for each in clauses):
        for at, each in enumerate(clauses):
            is_call = at == 0 and _is_a_name(each.words)  # "Jeeves, open the door"
            if each.act == "remark" and not is_call and _may_steer(each, names):
                return each.words
    return ""


def swallowed(clauses: Sequence[Clause], said: list[str]) -> str:
    """The words of a remark that may have the last thing of a request's list in it.

    In "clean the sink and the toilet while we are out", nothing is being said about the toilet.
    """
    for before, each in pairwise(clauses):
        is_joined = f" and {each.words}" in " ".join(said) and before.act == "do"
        if each.act == "remark" and is_joined and not _chart(each, {}).parses("someone_says", 0):
            return each.words
    return ""


def hides_order(clauses: Sequence[Clause], names: Names) -> bool:
    """Whether a reading takes all the words as remarks, though they hold an order."""
    is_idle = all(each.act == "remark" for each in clauses)
    return is_idle and any(_holds("imperative", _chart(each, names)) for each in clauses)


def is_aside(said: Sequence[str], names: Names) -> bool:
    """Whether some words that were said beside a request can neither change it nor add to it."""
    chart = lexicon().chart([*said], names)
    return not (_holds("steering", chart) or _holds("wishful", chart))


def _chart(remark: Clause, names: Names) -> Chart:
    said = remark.words.split()
    return lexicon().chart(said, names)


def _holds(rule: str, chart: Chart) -> bool:
    return any(chart.parses(rule, at) for at in range(len(chart.words)))


def _is_a_name(word: str) -> bool:
    """Whether a word is often written, and is neither a thing nor, by its ending, an adverb."""
    return vocabulary.is_common(word) and not (vocabulary.sense(word) or word.endswith(ADVERBS))


def _may_steer(remark: Clause, names: Names) -> bool:
    said, chart = remark.words.split(), _chart(remark, names)
    if _holds("steering", chart):
        return True
    unknown = (word for word in said[1:] if lexicon().is_unknown(word, names))  # or else a name
    if not all(map(vocabulary.is_common, unknown)):
        return True
    is_reason = any(end == len(said) for _, end, _ in chart.parses("reason_given", 0))
    return not (is_reason or remark.needs)
