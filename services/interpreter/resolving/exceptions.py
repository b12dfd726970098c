"""Clauses in, and out come the same with each exception moved into the requests that it limits."""

from msgspec.structs import replace

from hearth.services.interpreter.meaning import QUESTIONS, Clause, Description, MisfitError
from hearth.services.interpreter.resolving.matching import Matcher


def with_exceptions(clauses: list[Clause], matcher: Matcher) -> list[Clause]:
    """Adds each exception, wherever it was said, to every request that might include it."""
    spared = [t for each in clauses if each.act == "spare" for t in each.things]
    if unknown := next((each.noun for each in spared if each.noun and not each.kinds), ""):
        raise MisfitError(f"{unknown!r} is not a thing that is known here")
    shunned = [t for c in clauses if c.act in ("avoid", "allergy") for t in c.things if t.kinds]
    if not any(each.activity for each in clauses):  # an activity's roles avoid them anyway
        spared += shunned
    spared += (t for each in clauses if each.act == "mention" for t in each.but)
    for each in clauses:  # "take it all off the desk and put it on the bed, except the pen"
        has_place = not (each.place and each.place.thing.is_anything)
        if each.act == "do" and has_place and any(t.points_back for t in each.things):
            spared += (t for t in each.but if not t.points_back)
    struck = {x.noun for x in spared if x.noun and not x.places}  # these are taken out of lists
    kept = [thing for clause in clauses for thing in _kept(clause, matcher)]
    whole = []
    for clause in clauses:
        if clause.act == "do" and not clause.keeping:
            things = tuple(each for each in clause.things if each.noun not in struck)
            but = (*clause.but, *spared, *(kept if _is_broad(clause, matcher) else ()))
            message = tuple(replace(x, but=(*x.but, *but)) for x in clause.message)
            things = things or clause.things
            whole.append(replace(clause, things=things, but=but, message=message))
        elif clause.act in QUESTIONS:
            whole.append(replace(clause, but=(*clause.but, *spared)))
        elif clause.act != "spare" and not _only_excepts(clause, clauses, matcher):
            whole.append(clause)
    return whole


def _only_excepts(keeping: Clause, clauses: list[Clause], matcher: Matcher) -> bool:
    """Whether "leave the lamp on" is only an exception to "lights off", and no request."""
    if not keeping.keeping or keeping.place or keeping.times:
        return False
    wide = [t for c in clauses if not c.keeping for t in c.things if matcher.is_many(t)]
    kinds = [kind for each in wide for kind in each.kinds]
    return bool(kinds) and all(
        each.pronoun == "one" or matcher.home.are(each.kinds, *kinds) for each in keeping.things
    )


def _kept(clause: Clause, matcher: Matcher) -> list[Description]:
    """The things that a clause says are to stay as they are."""
    handles = any(
        sense.frame or "grab" in sense.forbids for sense in matcher.home.senses(clause.verbs)
    )
    if clause.keeping or (clause.act == "forbid" and handles and not clause.place):
        named = (each for each in clause.things if each.noun or each.pronoun == "one")
        return [replace(each, places=each.places + clause.within) for each in named]
    return []


def _is_broad(clause: Clause, matcher: Matcher) -> bool:
    clears = any(sense.frame == "clear" for sense in matcher.home.senses(clause.verbs))
    return clears or any(matcher.is_many(t) or t.quantity == "a" for t in clause.things)
