"""Tells a remark that only gives a reason for a request from one that may change the request."""

from collections.abc import Sequence

from hearth.services.interpreter.meaning import Clause
from hearth.services.interpreter.reading.grammar import Chart
from hearth.services.interpreter.reading.lexicon import Names, lexicon
from hearth.services.interpreter.reading.spelling import common_words


def unfollowed(clauses: Sequence[Clause], names: Names) -> str:
    """The words of a remark that a reading can't pass over, if it asks for something as well."""
    if any(each.act in ("do", "count", "what", "likewise", "bare") for each in clauses):
        for remark in (each for each in clauses if each.act == "remark"):
            if _may_steer(remark, names):
                return remark.words
    return ""


def _may_steer(remark: Clause, names: Names) -> bool:
    said = remark.words.split()
    chart = Chart(said, lexicon().lattice(said, names))
    if any(chart.parses("steering", at) for at in range(len(said))):
        return True
    unknown = (word for word in said[1:] if lexicon().is_unknown(word, names))  # or else a name
    if not common_words().issuperset(unknown):
        return True
    is_reason = any(end == len(said) for _, end, _ in chart.parses("reason_given", 0))
    return not (is_reason or remark.needs)
