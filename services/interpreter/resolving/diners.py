"""An order for food or drink in, and out come the people who are to be served."""

from collections.abc import Sequence

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import Clause, Description, NoOrderError, UnclearError
from hearth.services.interpreter.reading.lexicon import lexicon
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.referents import things_of


def diners(order: Clause, finder: Finder) -> list[int]:
    """Whom an order is for: those it names, or else the food's owner, or else the speaker."""
    home, found = finder.home, []
    everyone = home.of_kinds(["person"])
    owners = [x for each in order.things if each.owner for x in _called(each.owner, home)]
    unnamed = Description(pronoun="him" if owners else "me")
    for said in [each.thing for each in order.within] or [unnamed]:
        if said.count > 1 and said.kinds == ("person",):
            found += _party_of(said.count, home)
        elif said.pronoun == "him" and owners:  # "heat Ben's curry and take it to him"
            found += owners
        elif (said.plural and not said.named) or said.quantity == "all":
            found += _group(said.kinds, home)
        else:
            found += things_of(named := finder.find(said))
            if not said.pronoun:
                finder.mention(named)
        if said.pronoun == "him" and not all(home.is_a(x, "being") for x in found):
            raise UnclearError("can't tell who that is for")
    if not found or not {*found} <= {*everyone}:
        raise NoOrderError("an order is for people")
    return [*dict.fromkeys(found)]


def _group(kinds: Sequence[str], home: Home) -> list[int]:
    """Those of some kinds who are at home. A baby doesn't eat what the others do."""
    found = [x for x in home.of_kinds(kinds) if home.is_a(x, "person") and not home.is_out(x)]
    return [x for x in found if not home.is_a(x, "baby")] or found


def _called(owner: str, home: Home) -> list[int]:
    """The people that "Ben's" or "the kids'" stands for."""
    named = [x for x in home.of_kinds(["person"]) if home.is_named(x, owner)]
    return named or _group(lexicon().kinds(owner.split()), home)


def _party_of(count: int, home: Home) -> list[int]:
    """Who "both of us" or "for three" means."""
    everyone = _group(["person"], home)
    here = [x for x in everyone if home.room_of(x) == home.here]
    adults = [x for x in everyone if not home.is_a(x, "child")]
    for party in (everyone, here, adults):
        if len(party) == count and home.speaker in party:
            return party
    raise UnclearError(f"can't tell which {count} people are meant")
