"""Words that can't be read whole in; out come readings of most of them, to offer as a question."""

from collections.abc import Iterator

from hearth.services.interpreter.meaning import Meaning, UnclearError
from hearth.services.interpreter.reading import reader
from hearth.services.interpreter.reading.chart import Chart
from hearth.services.interpreter.reading.lexicon import Names, lexicon
from hearth.shared.home.words import words

LONGEST = 40  # words; a longer text is not guessed at
MOST_TRIES = 10


def readings(text: str, names: Names) -> Iterator[tuple[str, list[Meaning]]]:
    """A run of words to leave out, each time with the meanings of the request that remains.

    The fewest are left out first. A negation is never left out, and nor is a sign of harm.
    """
    said, _ = lexicon().spelt(text, names)
    if len(said) > LONGEST or reader.found("alarm", text):
        return
    chart = lexicon().chart(said, names)
    negations = {*words().grammar["negation"], *words().grammar["warning"]}
    runs = _doubtful_runs(chart, names)[:MOST_TRIES]
    guesses = [(said[a:b], said[:a] + said[b:]) for a, b in runs]
    for left_out, rest in [*guesses, *_keywords(chart)]:
        if negations.isdisjoint(left_out):
            try:
                meanings = reader.read(" ".join(rest), names)
            except UnclearError:
                continue
            if requests := list(filter(_is_plain_request, meanings)):
                is_run = (left_out, rest) in guesses
                yield " ".join(left_out).strip(" ,.") if is_run else "", requests


def unknown_deed(text: str, names: Names) -> str:
    """What the words ask for, if they give an order with a verb or dish that is not known."""
    said = [word for word in lexicon().spelt(text, names)[0][:LONGEST] if word != "."]
    parses = lexicon().chart(said, names).parses("unknown_deed", 0)
    return min((str(dict(fields)["words"]) for _, _, fields in parses), key=len, default="")


def _is_plain_request(meaning: Meaning) -> bool:
    acts = {clause.act for clause in meaning.clauses}
    return "do" in acts and "remark" not in acts


def _doubtful_runs(chart: Chart, names: Names) -> list[tuple[int, int]]:
    """Runs that begin where a request ends or a word is unknown, and end where one may go on."""
    count = len(chart.words)
    unknown = [at for at, word in enumerate(chart.words) if lexicon().is_unknown(word, names)]
    ends = {end for _, end, _ in chart.parses("clause", 0) + chart.parses("clauses", 0)}
    stops = [at for at, word in enumerate(chart.words) if word in (",", ".", "and", "then")]
    resumes = [at for at in range(count) if chart.parses("goal", at) or chart.parses("order", at)]
    runs = {(at, at + 1) for at in unknown}
    runs |= {(a, b) for a in {0, *ends, *unknown, *stops} for b in {*stops, *resumes, count}}
    whole = (
        (a, b) for a, b in runs if 0 < b - a < count and all(a <= at < b for at in unknown[:1])
    )
    verb = (0, 1) if chart.parses("any_verb", 0) else None  # without it, the deed is another
    return sorted(whole, key=lambda run: (run == verb, run[1] - run[0], -run[0]))


def _keywords(chart: Chart) -> Iterator[tuple[list[str], list[str]]]:
    """The last resort: the things that are named go to the place that is named last."""
    named: list[tuple[int, int]] = []
    for at in range(len(chart.words)):
        ends = [end for _, end, _ in chart.parses("noun", at)]
        if ends and not (named and at < named[-1][1]):
            named.append((at, max(ends)))
    places = [(a, b) for a, b in named if any(p[1] == b for p in chart.parses("destination", a))]
    if places and (moved := [each for each in named if each not in places]):
        *things, place = (" ".join(["the", *chart.words[a:b]]) for a, b in [*moved, places[-1]])
        others = [w for at, w in enumerate(chart.words) if all(at not in range(*n) for n in named)]
        yield others, f"take {' and '.join(things)} to {place}".split()
