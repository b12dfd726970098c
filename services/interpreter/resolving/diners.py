"""An order for food or drink in, and out come the people who are to be served."""

from collections.abc import Sequence

from msgspec.structs import replace

from hearth.services.interpreter.home import MINE, Home
from hearth.services.interpreter.meaning import (
    ORDER,
    Clause,
    Description,
    NoOrderError,
    UnclearError,
)
from hearth.services.interpreter.reading.lexicon import lexicon
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.referents import things_of
from hearth.shared.home.files import commas
from hearth.shared.home.menu import menu

# Among an order's verbs: it is for the evening meal, and it begins with "I".
FAMILY, OWN = "family", "own"
DINNER, US = "dinner", "us"  # among a meaning's alarms: words of the evening meal, and "make us"


def as_dinner(clause: Clause, alarms: Sequence[str]) -> Clause:
    """At other times "make us" may mean the speaker alone, but at dinner it means everybody."""
    if DINNER not in alarms or ORDER not in clause.verbs:
        return clause
    within = () if US in alarms else clause.within
    return replace(clause, verbs=(*clause.verbs, FAMILY), within=within)


def diners(order: Clause, finder: Finder) -> list[int]:
    """Whom an order is for: those it names, or else the food's owner, or else the speaker.

    Dinner is for everybody who is at home.
    """
    home, found = finder.home, []
    everyone = home.of_kinds(["person"])
    cups = [order.tool.thing] if order.tool and order.tool.thing.owner != MINE else []
    owned = (each for each in (*order.things, *cups) if each.owner)
    owners = [x for each in owned for x in _called(each.owner, home)]
    unnamed = Description(pronoun="him" if owners else "me")
    is_meal = not any(home.are(lexicon().kinds(x.noun.split()), "drink") for x in order.things)
    if FAMILY in order.verbs and OWN not in order.verbs and is_meal and not (owners or order.tool):
        unnamed = Description("people", ("person",), quantity="all")
    for said in [each.thing for each in order.within] or [unnamed]:
        if said.count > 1 and said.kinds == ("person",):
            found += _party_of(said.count, home)
        elif said.pronoun == "him" and owners:  # "heat Ben's curry and take it to him"
            found += owners
        elif (said.plural and not said.named) or said.quantity == "all":
            found += _who_can_have(order, _group(said.noun or "people", home), home)
        else:
            found += things_of(named := finder.find(said))
            if not said.pronoun:
                finder.mention(named)
        if said.pronoun == "him" and not all(home.is_a(x, "being") for x in found):
            raise UnclearError("can't tell who that is for")
    if not found or not {*found} <= {*everyone}:
        raise NoOrderError("an order is for people")
    return [*dict.fromkeys(found)]


def _group(noun: str, home: Home) -> list[int]:
    """Those of a group who are at home. A baby doesn't eat what the others do."""
    group = home.group_called(noun)
    if not group and home.are(lexicon().kinds([noun]), "child"):
        raise UnclearError(f"can't tell who the {noun} are, so please name them")
    found = [x for x in group if not home.is_out(x)]
    return [x for x in found if not home.is_a(x, "baby")] or found


def _who_can_have(order: Clause, group: list[int], home: Home) -> list[int]:
    """Coffee for everyone is not for the children, unless the group has nobody else."""
    kinds = (lexicon().kinds(each.noun.split()) for each in order.things)
    is_for_adults = all(home.are(each, *commas(menu().words["for_adults"])) for each in kinds)
    return [x for x in group if not (is_for_adults and home.is_a(x, "child"))] or group


def _called(owner: str, home: Home) -> list[int]:
    """The people that "Ben's" or "the kids'" stands for."""
    return home.people_called(owner) or _group(owner, home)


def _party_of(count: int, home: Home) -> list[int]:
    """Who "both of us" or "for three" means."""
    everyone = _group("people", home)
    here = [x for x in everyone if home.room_of(x) == home.here]
    adults = [x for x in everyone if not home.is_a(x, "child")]
    for party in (everyone, here, adults):
        if len(party) == count and home.speaker in party:
            return party
    raise UnclearError(f"can't tell which {count} people are meant")
