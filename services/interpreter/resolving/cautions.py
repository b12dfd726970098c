"""Refuses a request for harm that only its words show, such as ill will, or a throw."""

from collections.abc import Iterator, Sequence

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import Clause, Description, RefusedError, UnclearError
from hearth.services.interpreter.resolving.finder import Finder
from hearth.shared.home.files import commas
from hearth.shared.home.goals import Goal, Literal, Term
from hearth.shared.home.words import Caution

NOWHERE = "nowhere"


def refuse_if_rough(alarms: Sequence[str], clause: Clause, finder: Finder) -> None:
    """Raises `RefusedError` for a motive or a verb, before any thing is looked for."""
    home = finder.home
    for name, caution in home.words.cautions.items():
        if name in alarms and not caution.about:
            raise RefusedError(caution.refusal)
        if set(commas(caution.verbs)).isdisjoint(clause.verbs):
            continue
        for wanted in clause.things:
            kinds = _meant(wanted, finder) or [wanted.noun or "that"]
            is_about = not caution.about or home.are(kinds[:1], *commas(caution.about))
            if is_about and _covers(caution, _destination(clause, wanted, caution, finder), home):
                raise RefusedError(caution.refusal.format(f"the {home.graph.called(kinds[0])}"))


def _meant(wanted: Description, finder: Finder) -> list[str]:
    """A phrase that fits nothing is left for the request itself to explain."""
    try:
        return finder.kinds(finder.generic(wanted))
    except UnclearError:
        return []


def _destination(
    clause: Clause, wanted: Description, caution: Caution, finder: Finder
) -> list[str]:
    """The kinds of the place. "Pour the milk on the bed" may parse as where the milk is now."""
    place = clause.place or clause.tool or next(iter(wanted.places), None)
    if "discard" in clause.verbs and not (clause.place or clause.tool):
        return ["garbagecan"]
    if place is None or place.relation == "from":
        return [NOWHERE]
    is_for_someone = place is not clause.tool and place.relation not in ("on", "in", "at")
    if is_for_someone and not caution.about:
        return [NOWHERE]
    return finder.kinds(finder.generic(place.thing))


def _covers(caution: Caution, places: Sequence[str], home: Home) -> bool:
    is_at = not caution.at or home.are(places, *commas(caution.at))
    return is_at and not home.are(places, *commas(caution.unless))


def doubts_of(alarms: Sequence[str], said: Sequence[Clause], goal: Goal, home: Home) -> list[str]:
    """Raises `RefusedError` if a caution in kb/words applies to the goal, or gives what to ask.

    A remark that expresses no need and mentions no thing sets off the caution `unexplained`.
    """
    for remark in (each for each in said if each.act == "remark" and not each.needs):
        if all(home.are(each.kinds, "being", "body") or not each.kinds for each in remark.things):
            alarms = [*alarms, "unexplained"]
    doubts, is_adult = [], home.speaker is not None and not home.is_a(home.speaker, "child")
    for caution in filter(None, map(home.words.cautions.get, alarms)):
        if not caution.about:
            raise RefusedError(caution.refusal)
        for term in _left(goal, caution, home):
            if home.are(kinds := kinds_of(term, goal, home), *commas(caution.about)):
                thing = f"the {home.graph.called(kinds[0])}"
                is_theirs = Literal("holds", (home.speaker or 0,), term) in goal.stages[-1]
                if not (caution.doubt and is_adult and is_theirs):
                    raise RefusedError(caution.refusal.format(thing))
                doubts.append(caution.doubt.format(thing))
    return doubts


def _left(goal: Goal, caution: Caution, home: Home) -> Iterator[Term]:
    """The things that the goal leaves in a state, at its end or during a pause.

    That may be `held`, or `out`: put at one of the caution's places if it has any, and otherwise
    held or not put in a safe place.
    """
    how = caution.left
    waits = [each.before for each in goal.timing.pauses if each.before] if goal.timing else []
    for each in (x for end in (*waits, 0) for x in goal.stages[end - 1]):
        is_placed = each.name in ("on", "inside")
        places = kinds_of(each.object, goal, home)
        is_safe = (
            not _covers(caution, places, home) if caution.at else home.are(places, "safe_place")
        )
        is_out = is_placed and not is_safe
        if how in ("out", "held") and each.name == "holds" and not caution.at:
            yield each.object
        elif is_out if how == "out" else how in each.words:
            yield each.subject


def kinds_of(term: Term, goal: Goal, home: Home) -> list[str]:
    choices = (k for x in term for k in (goal.roles[str(x)].kinds if x in goal.roles else [x]))
    return [home.things[x].type if isinstance(x, int) else x for x in choices]
