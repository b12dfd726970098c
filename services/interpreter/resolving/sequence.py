"""Clauses as they were said in, and out they come in the order of doing, with what they share."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from msgspec.structs import replace

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import IT, THEM, Clause, Description, Place, descriptions
from hearth.services.interpreter.reading import reader
from hearth.services.interpreter.reading.spelling import singular

NEEDED = "needed"  # among the verbs of "it needs a wash", which may be a request or only a reason


def arranged(said: Sequence[Clause], home: Home) -> list[Clause]:
    said = _itemised(_with_needs_as_reasons(said, home), home)
    return _in_order(_sharing(_by_machine(said, home), home))


def _with_needs_as_reasons(said: Sequence[Clause], home: Home) -> list[Clause]:
    """In "the shirt needs a wash, put it in the basket", only the second part is asked for."""
    clauses = []
    for clause, after in pairwise([*said, Clause("greet")]):
        is_of_it = after.act == "do" and after.things and after.things[0].points_back
        is_sent = is_of_it and after.place and home.are(after.place.thing.kinds, "washing")
        if NEEDED in clause.verbs and is_sent:
            clauses.append(Clause("mention", things=clause.things))
        else:
            clauses.append(replace(clause, verbs=tuple(x for x in clause.verbs if x != NEEDED)))
    return clauses


def _itemised(said: Sequence[Clause], home: Home) -> Sequence[Clause]:
    """In "put the shopping in the fridge: milk and eggs", the list says which things."""

    def is_many(wanted: Description) -> bool:
        return wanted.plural or wanted.noun in home.words.grammar["collective"]

    clauses: list[Clause] = []
    for clause in said:
        own = (n for n, each in enumerate(clauses) if each.things != (IT,))  # not "turn it on"
        at, things = max(own, default=-1), clause.things
        last = clauses[at] if clauses else Clause()
        is_list = clause.act in ("mention", "bare") and clause is said[-1]
        is_list |= "bring" in clause.verbs and not clause.place and _is_summary(last, home)
        if (
            is_list
            and last.act == "do"
            and len(last.things) == 1
            and _sums_up(last.things[0], things, home)
        ):
            clauses[at] = replace(last, things=things)
        elif things and is_many(things[0]) and _sums_up(things[0], things[1:], home):
            clauses.append(replace(clause, things=things[1:]))
        elif sorts := _sorts(things):
            clauses.append(replace(clause, things=sorts))
        else:
            clauses.append(clause)
    return clauses


def _sorts(things: Sequence[Description]) -> tuple[Description, ...]:
    """In "the glasses (wine and water)", a wine glass and a water glass."""
    for at, whole in enumerate(things):
        bare = takewhile(lambda x: x.noun and x.quantity != "the", things[at + 1 :])
        nouns = (f"{each.noun} {singular(whole.noun)}" for each in bare if whole.plural)
        found = ((noun, reader.noun_phrases(f"the {noun}", {})) for noun in nouns)
        sorts = [*takewhile(lambda x: [each.noun for each in x[1]] == [x[0]], found)]
        if len(sorts) > 1:
            named = (replace(x, states=whole.states, places=whole.places) for _, [x] in sorts)
            return (*things[:at], *named, *things[at + 1 + len(sorts) :])
    return ()


def _is_summary(clause: Clause, home: Home) -> bool:
    """Whether it asks for "a snack" at a place, or lays a table, and so may be spelt out."""
    if "load" in clause.verbs:
        return clause.things == (THEM,)
    return bool(clause.place) and any(
        x.noun in home.words.grammar["summary"] for x in clause.things
    )


def _by_machine(said: Sequence[Clause], home: Home) -> Sequence[Clause]:
    """In "put it in the dishwasher and wash it", the machine does the washing.

    So it does in "wash it by putting it in the dishwasher and turning that on".
    """
    clauses = list(said)
    for at, (first, then) in enumerate(pairwise(said)):
        for wash, load, is_run in ((at + 1, first, True), (at, then, bool(said[at + 2 :]))):
            machine = load.place.thing if load.place and load.act == "do" else Description()
            is_loaded = home.are(machine.kinds, "dishwasher", "washingmachine")
            is_same = not then.things or any(each.points_back for each in then.things)
            if is_run and is_loaded and is_same and "machine_wash" in said[wash].verbs:
                clauses[wash] = replace(said[wash], tool=said[wash].tool or Place("in", machine))
    return clauses


def _sums_up(whole: Description, items: Sequence[Description], home: Home) -> bool:
    """Whether a noun is a general word for all the items of a list."""
    are, families = home.are, home.words.traits["family"]
    family = [kind for kind in families if are(whole.kinds, kind)]
    is_general = any(x.kinds != whole.kinds and are(x.kinds, *whole.kinds) for x in items)
    is_general |= whole.noun in home.words.grammar["summary"]
    is_whole = is_general and all(are(each.kinds, *family) for each in items)
    return (
        len(items) > 1 and not (whole.pronoun or whole.places) and (is_whole or whole.is_anything)
    )


def _sharing(said: Sequence[Clause], home: Home) -> Sequence[Clause]:
    """In "wash and cut the carrot", gives the first verb the things of the second."""
    match said:
        case [
            Clause(act="do", things=(), place=None) as first,
            Clause(act="do") as then,
            *rest,
        ]:
            senses = home.senses(first.verbs)
            if then.things and senses and not any(s.default or s.frame for s in senses):
                later = replace(then, things=(THEM if then.things[1:] else IT,), order="then")
                return [replace(first, things=then.things), later, *rest]
    return said


def _in_order(said: Sequence[Clause]) -> list[Clause]:
    """Reorders clauses by "before", "after" and "first".

    A clause that is moved ahead may refer to the one that it passes, so those things are mentioned
    first.
    """
    clauses: list[Clause] = []
    for clause in said:
        if clauses and (clauses[-1].order == "later" or clause.order == "earlier"):
            passed = clauses.pop()
            if passed.things and any(each.points_back for each in descriptions(clause)):
                clauses.append(Clause("mention", things=passed.things))
            clauses += replace(clause, order=""), replace(passed, order="then")
        else:
            clauses.append(clause)
    return sorted(clauses, key=lambda clause: clause.order != "first")
