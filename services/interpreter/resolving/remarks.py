"""Applies what is said beside a request: it gives pronouns their meaning, or rules things out."""

from collections.abc import Sequence

from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE
from hearth.services.interpreter.meaning import (
    ORDER,
    Clause,
    Description,
    MisfitError,
    Place,
    UnclearError,
    descriptions,
)
from hearth.services.interpreter.reading.spelling import quoted, singular
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.referents import Referent


def overhear(remark: Clause, finder: Finder) -> None:
    """Lets a pronoun refer to a remark's subject, or else to what the remark named last."""
    is_destination = remark.words.startswith("for ") and finder.home.speaker is not None
    holders = (x for x in remark.things if not finder.home.are(x.kinds, "food"))
    if is_destination and any(finder.home.are(x.kinds, "carrier", "flask") for x in holders):
        raise MisfitError(f"can't follow {quoted(remark.words)}")  # "for her school bag"
    finder.notes.append(f"took {quoted(remark.words)} as a remark")
    if remark.things and remark.things[0].is_anything:  # "that thing you write with"
        return
    for kind in filter(None, (finder.home.words.needs[each].means for each in remark.needs)):
        meant = Description(finder.home.graph.called(kind), (kind,), quantity="the")
        finder.overheard += [(Referent(meant),)] if finder.home.of_kinds([kind]) else []
    for wanted in dict.fromkeys([*remark.subjects, *reversed(remark.things)]):
        if finder.matcher.is_room(wanted):
            finder.room = next(iter(finder.matcher.match(wanted).things), finder.room)
        elif wanted.noun:
            finder.overheard.append((Referent(_as_far_as_it_fits(wanted, finder)),))
    listed = (each for each in remark.things if finder.suits((Referent(each),), PORTABLE))
    if len(group := tuple(map(Referent, listed))) > 1 and " and " in remark.words:
        finder.overheard.insert(1, group)  # for "them"


def _as_far_as_it_fits(wanted: Description, finder: Finder) -> Description:
    """A remark is not parsed, so its phrases may run on: "the pan in the sink since Monday"."""
    bare = replace(wanted, places=(), looks=())
    if not (finder.home.speaker and finder.home.fully_seen and wanted.kinds):
        return wanted
    if any(x.pronoun for x in descriptions(wanted)) or finder.matcher.match(wanted).things:
        return wanted
    sites = (Place("at", x) for x in descriptions(wanted) if x is not wanted and x.kinds)
    placed = (replace(bare, places=(replace(x, thing=replace(x.thing, places=())),)) for x in sites)
    return next((x for x in placed if finder.matcher.match(x).things), bare)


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


def refuse_lost_food(clauses: Sequence[Clause], finder: Finder) -> None:
    """Beside an order, "I take it with oat milk" is no mere remark."""
    orders = [each for each in clauses if ORDER in each.verbs]
    ordered = " ".join(x.noun for each in orders for x in descriptions(each))
    statements = (x for x in clauses if x.act == "remark" and not x.words.startswith("for "))
    for remark in statements if orders else ():
        for food in (x for each in remark.things for x in descriptions(each)):
            is_food = finder.home.are(food.kinds, "groceries")
            is_there = finder.matcher.match(Description(food.noun, food.kinds)).things
            is_lost = is_there and singular(food.noun) not in ordered
            if is_food and is_lost and food.noun not in finder.home.words.grammar["summary"]:
                raise MisfitError(f"can't follow {quoted(remark.words)}")


def is_referred_to(mention: Clause, later: Sequence[Clause]) -> bool:
    """Whether a later clause asks something about a thing that was only named."""
    asking = (each for each in later if each.act not in ("forbid", "remark"))
    named, things = {t.noun for t in mention.things}, (t for c in asking for t in descriptions(c))
    pronouns = ("them", "one") if mention.things[1:] else ("it", "them", "him", "one")
    return any(t.pronoun in pronouns or t.noun in named for t in things)
