"""Applies what is said beside a request: it gives pronouns their meaning, or rules things out."""

from collections.abc import Sequence

from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE
from hearth.services.interpreter.meaning import (
    Clause,
    MisfitError,
    UnclearError,
    descriptions,
)
from hearth.services.interpreter.reading.spelling import quoted
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.referents import Referent


def overhear(remark: Clause, finder: Finder) -> None:
    """Lets a pronoun refer to a remark's subject, or else to what the remark named last."""
    is_destination = remark.words.startswith("for ") and finder.home.speaker is not None
    if is_destination and any(finder.home.are(x.kinds, "carrier", "flask") for x in remark.things):
        raise MisfitError(f"can't follow {quoted(remark.words)}")  # "for her school bag"
    finder.notes.append(f"took {quoted(remark.words)} as a remark")
    if remark.things and remark.things[0].is_anything:  # "that thing you write with"
        return
    for wanted in dict.fromkeys([*remark.subjects, *reversed(remark.things)]):
        if finder.matcher.is_room(wanted):
            finder.room = next(iter(finder.matcher.match(wanted).things), finder.room)
        elif wanted.noun:
            finder.overheard.append((Referent(wanted),))
    listed = (each for each in remark.things if finder.suits((Referent(each),), PORTABLE))
    if len(group := tuple(map(Referent, listed))) > 1 and " and " in remark.words:
        finder.overheard.insert(1, group)  # for "them"


def mention(clause: Clause, finder: Finder) -> None:
    """Lets later clauses refer to things that are only named, with where they are said to be."""
    where = (*clause.within, *filter(None, [clause.place]))
    placed = (replace(each, places=each.places + where) for each in clause.things)
    finder.mention(group := tuple(map(Referent, placed)))
    if finder.suits(group, "furniture", "room"):
        finder.site = group[0].description
    elif clause.act == "mention" and finder.said[1:]:
        nouns = [each.noun for each in finder.named]
        finder.topics.update(x for x in group[:1] if nouns.count(x.description.noun) == 1)


def without_remarked(clause: Clause, clauses: Sequence[Clause], finder: Finder) -> Clause:
    """A remark about one of the things that a request covers may be meant to leave it out."""
    are = finder.home.are
    remarked = [t for each in clauses if each.act == "remark" for t in each.things]
    for wanted in clause.things:
        included = (each for each in remarked if are(each.kinds, *wanted.kinds))
        narrower = [each for each in included if not are(wanted.kinds, *each.kinds)]
        if narrower and finder.matcher.is_many(wanted) and not clause.but:
            raise UnclearError(f"can't tell whether the {narrower[0].noun} is to be left out")
        if wanted.quantity == "a":
            clause = replace(clause, but=(*clause.but, *narrower))
    return clause


def is_referred_to(mention: Clause, later: Sequence[Clause]) -> bool:
    """Whether a later clause asks something about a thing that was only named."""
    asking = (each for each in later if each.act not in ("forbid", "remark"))
    named, things = {t.noun for t in mention.things}, (t for c in asking for t in descriptions(c))
    pronouns = ("them", "one") if mention.things[1:] else ("it", "them", "him", "one")
    return any(t.pronoun in pronouns or t.noun in named for t in things)
