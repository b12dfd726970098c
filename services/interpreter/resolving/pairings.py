"""A goal in, and out come the unusual pairings that its words ask for: "the egg on the sofa".

kb/words/pairings.toml lists the usual ones.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations

from hearth.services.interpreter.home import PREPOSITIONS, Home
from hearth.services.interpreter.meaning import Clause
from hearth.services.interpreter.resolving.cautions import kinds_of
from hearth.services.interpreter.resolving.finder import Finder
from hearth.shared.home.goals import AGENT, Goal, Term

ANYTHING = "anything"
BESIDE, MIXED, USED = PREPOSITIONS["close"], "mixed with", "used on"
Pairing = tuple[str, str, str]  # two kinds, and the words that go between them


def unusual(goal: Goal, clauses: Sequence[Clause], finder: Finder) -> Iterator[str]:
    """Only places that the words name are looked at, and not those that Hearth chose."""
    home, called = finder.home, finder.home.graph.called
    if not home.has_people:
        return
    named = [kind for group in finder.said for kind in finder.kinds(group)]
    named += (kind for each in finder.named for kind in each.kinds)
    pairings = [*_placings(goal, home), *_mixtures(goal, home), *_uses(clauses, home)]
    pairings += _neighbours(clauses)
    for thing, relation, place in pairings:
        if home.are([place], *named) and not _is_usual(thing, relation, place, home):
            yield f"the {called(thing)} {relation} the {called(place)}"


def _is_usual(thing: str, relation: str, place: str, home: Home) -> bool:
    words = home.words
    tables = {BESIDE: words.beside, MIXED: words.mixes, USED: words.tools}
    if relation in tables:
        return _lists(tables[relation], place, thing, home)
    return _lists(words.takes, place, thing, home) and _lists(words.goes, thing, place, home)


def _lists(table: Mapping[str, list[str]], kind: str, other: str, home: Home) -> bool:
    """Whether the last entry that fits a kind lists the other, or no entry fits."""
    fitting = (table[key] for key in reversed([*table]) if key == ANYTHING or home.are([kind], key))
    usual = next(fitting, [ANYTHING])
    return ANYTHING in usual or home.are([other], *usual)


def _kind(term: Term, goal: Goal, home: Home) -> str:
    return next(iter(kinds_of(term, goal, home)), "")


def _placings(goal: Goal, home: Home) -> Iterator[Pairing]:
    """A thing in a vessel is also in whatever that is filled with."""
    literals = [x for x in goal.literals() if not x.negated and x.subject != (AGENT,)]
    for each in literals:
        subject, other = (_kind(x, goal, home) for x in (each.subject, each.object or each.words))
        if each.name in ("on", "inside", "close") and each.object != (AGENT,):
            yield subject, PREPOSITIONS[each.name], other
        elif each.name == "holds":
            yield other, "given to", subject
        elif each.name == "contains" and not home.are([other], "vessel"):
            yield other, "in", subject
            loads = (x for x in literals if x.name in ("on", "inside") and x.object == each.subject)
            yield from ((_kind(x.subject, goal, home), "in", other) for x in loads)


def _mixtures(goal: Goal, home: Home) -> Iterator[Pairing]:
    """What goes into one vessel, and all that is poured away, which meets in the drain."""
    poured: dict[Term, list[str]] = defaultdict(list)
    for each in (x for x in goal.literals() if not x.negated):
        if each.name == "contains":
            poured[each.subject].append(_kind(each.object or each.words, goal, home))
        elif each.name == "did" and each.words == ("empty",):
            poured[()].append(_kind(each.subject, goal, home))
    for kinds in poured.values():
        yield from ((x, MIXED, y) for x, y in permutations(dict.fromkeys(kinds), 2))


def _neighbours(clauses: Sequence[Clause]) -> Iterator[Pairing]:
    """For "next to the candle" a goal only has the table that the candle is on."""
    for clause in clauses:
        if clause.act == "do" and clause.place and clause.place.relation == "near":
            things = (kind for each in clause.things for kind in each.kinds[:1])
            yield from ((x, BESIDE, y) for x in things for y in clause.place.thing.kinds[:1])


def _uses(clauses: Sequence[Clause], home: Home) -> Iterator[Pairing]:
    """The tools that things are to be cleaned or cut with. A wet one brings water too."""
    verbs = set(home.words.groups["done_with_a_tool"])
    for clause in clauses:
        if clause.tool and clause.tool.relation == "with" and verbs.intersection(clause.verbs):
            tool = clause.tool.thing
            tools = [*tool.kinds[:1], *(["water"] if "wet" in tool.states else [])]
            yield from (
                (x, USED, y) for each in clause.things for y in each.kinds[:1] for x in tools
            )
