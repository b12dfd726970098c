"""The weights that rank readings are those that the labelled sentences call for."""

from hearth.services.interpreter.reading import grammar, reader
from hearth.tools.learn_ranking import NAMES, Reading, fit, labelled, outline


def test_every_mark_has_a_weight():
    assert {each.features[0] for each in grammar.marks()} <= grammar.weights().keys()


def test_the_labelled_reading_is_nearly_always_among_the_first_two():
    sample = list(labelled())[::3]
    missed = [
        text
        for text, label in sample
        if label not in [outline(clauses) for _, clauses in reader.ranked(text, NAMES)[:2]]
    ]
    assert len(missed) <= len(sample) // 25, missed


def test_a_site_learns_to_differ_from_its_mark():
    def pool(site):
        return [Reading("plain", (), 0), Reading("marked", ("rare", site), 0)]

    weights = fit(
        [("plain", pool(f"rule {n}")) for n in range(9)] + 3 * [("marked", pool("odd one"))]
    )
    assert pool("new site")[1].cost(weights) > 0 > pool("odd one")[1].cost(weights)
