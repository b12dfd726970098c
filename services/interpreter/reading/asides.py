"""Words that can't be read whole go in. Out come their meanings, with the asides as remarks.

An aside is chat around a request, such as "Friday at last!" or "I have a call at ten". It is set
apart only if nothing in it could change the request.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

from msgspec.structs import replace

from hearth.services.interpreter.meaning import Clause, Meaning, UnclearError
from hearth.services.interpreter.reading import negation, reader, remarks
from hearth.services.interpreter.reading.chart import Chart
from hearth.services.interpreter.reading.lexicon import Names, lexicon

LONGEST = 60  # words
MOST_ASIDES = 3
BREAKS = (",", ".", "?", "so", "but", "and")


def readings(text: str, names: Names) -> Iterator[list[Meaning]]:
    """The meanings of the text without all of its asides, and then without fewer of them."""
    said, _ = lexicon().spelt(text, names)
    spans = [*_asides(lexicon().chart(said, names), names)] if len(said) <= LONGEST else []
    for count in range(min(len(spans), MOST_ASIDES), 0, -1):
        for chosen in combinations(spans[: MOST_ASIDES + 1], count):
            try:
                yield _read_around(chosen, said, names)
            except UnclearError:
                continue


def _asides(chart: Chart, names: Names) -> Iterator[range]:
    said, at = chart.words, 0
    while at < len(said):
        parses = chart.parses("reason_after", at) if at else []
        if at == 0 or said[at - 1] in BREAKS:
            parses = parses + chart.parses("digression", at)
        end = max((end for _, end, _ in parses), default=at)
        if end > at and remarks.is_aside(said[at:end], names):
            yield range(at, end)
            at = end
        at += 1


def _read_around(asides: Sequence[range], said: list[str], names: Names) -> list[Meaning]:
    kept = [at for at in range(len(said)) if not any(at in each for each in asides)]
    first = next((at for at in kept if said[at] not in BREAKS), None)
    if first is None:
        raise UnclearError("nothing is asked for")
    # The latest aside comes first, since a pronoun is likelier to refer to it.
    before = [_remark(x, said, names) for x in reversed(asides) if x.start < first]
    after = [_remark(x, said, names) for x in asides if x.start > first]
    rest = " ".join(said[at] for at in kept if at >= first).replace(", ,", ",")
    alarms = tuple(reader.found("alarm", " ".join(said)))

    def whole(meaning: Meaning) -> Meaning:
        [clauses] = negation.without_forbidden_acts([(*before, *meaning.clauses, *after)])
        return replace(meaning, clauses=clauses, alarms=meaning.alarms + alarms)

    meanings = [whole(each) for each in reader.read(rest, names) if not _is_a_search(each)]
    if any(said[x.start - 1] not in BREAKS for x in asides if x.start):
        # A ban that has lost "while she is asleep" would hold for ever.
        meanings = [x for x in meanings if all(c.act not in negation.BANS for c in x.clauses)]
    if not meanings:
        raise UnclearError("nothing is asked for")
    return meanings


def _remark(span: range, said: list[str], names: Names) -> Clause:
    words = " ".join(said[span.start : span.stop])
    return reader.with_things_and_needs(Clause("remark", words=words), names)


def _is_a_search(meaning: Meaning) -> bool:
    """Without "for tofu", "check the fridge for tofu" would only be a walk to the fridge."""
    return any(not {"peer", "find"}.isdisjoint(each.verbs) for each in meaning.clauses)
