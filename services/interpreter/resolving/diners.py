"""An order for food or drink in, and out come the people who are to be served."""

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import Clause, Description, NoOrderError, UnclearError
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.referents import things_of


def diners(order: Clause, finder: Finder) -> list[int]:
    """Those whom it names; or else whoever owns the food; or else the speaker."""
    home, found = finder.home, []
    everyone = home.of_kinds(["person"])
    owners = [x for x in everyone for y in order.things if y.owner and home.is_named(x, y.owner)]
    unnamed = Description(pronoun="him" if owners else "me")
    for said in [each.thing for each in order.within] or [unnamed]:
        if said.count == 2 and said.kinds == ("person",):
            found += _both_of_us(everyone, home)
        elif said.pronoun == "him" and owners:  # "heat Ben's curry and take it to him"
            found += owners
        elif (said.plural and not said.named) or said.quantity == "all":
            found += (x for x in home.of_kinds(said.kinds) if not home.is_out(x))
        else:
            found += things_of(finder.find(said))
        if said.pronoun == "him" and not all(home.is_a(x, "being") for x in found):
            raise UnclearError("can't tell who that is for")
    if not found or not {*found} <= {*everyone}:
        raise NoOrderError("an order is for people")
    return [*dict.fromkeys(found)]


def _both_of_us(everyone: list[int], home: Home) -> list[int]:
    here = [x for x in everyone if home.room_of(x) == home.here]
    adults = [x for x in everyone if not home.is_a(x, "child")]
    for pair in (everyone, here, adults):
        if len(pair) == 2 and home.speaker in pair:
            return pair
    raise UnclearError("can't tell who the other of you is")
