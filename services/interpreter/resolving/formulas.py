"""Descriptions and claims in; out come the formulas that a rule tests them with."""

from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE
from hearth.services.interpreter.meaning import Clause, Description, UnclearError
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.referents import Group, Referent, things_of
from hearth.services.interpreter.wording import described, is_or_are
from hearth.shared.planning.model.formulas import EQUAL, IS, Exists, Formula, Not, all_of, any_of
from hearth.shared.text import listed

SUBJECT, SITE = "?c", "?d"  # the variables of a claim


def pinned(wanted: Description, finder: Finder) -> Group:
    """A description that says more than a kind is pinned to the things that fit it now."""
    own = wanted.noun.replace(" ", "_")
    if own in finder.home.classes and finder.matcher.is_room(wanted):
        wanted = replace(wanted, kinds=(own,))  # a home's own study, not its living room
    group = finder.generic(wanted)
    is_owned = wanted.owner and finder.home.owners()
    is_so_called = wanted == Description(wanted.noun, (own,), quantity="the")
    if is_so_called and finder.matcher.is_room(wanted) and finder.home.of_kinds([own])[1:]:
        # "The bedroom" is the room of that name, and not the children's rooms too.
        return (Referent(wanted, tuple(finder.home.classes.get(own, ()))),)
    is_narrow = any([wanted.places, wanted.states, wanted.qualities, wanted.named, wanted.id])
    if things_of(group) or not (is_owned or is_narrow):
        return group
    finder.unseen.look_for(wanted, every=True)
    return finder.find(replace(wanted, quantity="all"))


def stands_for(group: Group, variable: str) -> Formula:
    """That a variable stands for one of a group's things, or else for anything of its kinds."""
    wanted = group[0].description
    if things := things_of(group):
        return any_of((EQUAL, variable, x) for x in things)
    if wanted.is_anything:
        handled = PORTABLE, "has_switch", "can_open"
        return any_of((IS, variable, f"can {attribute}") for attribute in handled)
    return any_of((IS, variable, kind.replace(" ", "_")) for kind in wanted.kinds)


def _is_at(variable: str, site: Group) -> Formula:
    """That the thing is on or in the place."""
    relations = ((relation, variable, SITE) for relation in ("on", "inside"))
    return Exists((SITE,), all_of([stands_for(site, SITE), any_of(relations)]))


def condition(clause: Clause, finder: Finder) -> tuple[Formula, str]:
    """The formula of a rule's "if", which is tested at every step, and its words."""
    claims = [_claim(each, wanted, finder) for each in clause.condition for wanted in each.things]
    formula = (any_of if clause.either else all_of)(each for each, _ in claims)
    return formula, listed([words for _, words in claims], "or" if clause.either else "and")


def _claim(claim: Clause, wanted: Description, finder: Finder) -> tuple[Formula, str]:
    places = [*claim.within, *filter(None, [claim.place])]
    if not (places or claim.states):  # "if there is a child in the kitchen"
        places, wanted = list(wanted.places), replace(wanted, places=())
    is_testable = all(each in finder.home.words.states for each in claim.states)
    is_testable &= all(each.relation in ("in", "on") for each in places)
    if claim.comparison or wanted.count > 1 or not (is_testable and (places or claim.states)):
        raise UnclearError("a rule can depend only on the state or the place of a thing")
    subject = pinned(wanted, finder)
    tests = [stands_for(subject, SUBJECT), *(("state", SUBJECT, each) for each in claim.states)]
    tests += (_is_at(SUBJECT, pinned(each.thing, finder)) for each in places)
    formula = Exists((SUBJECT,), all_of(tests))
    what = finder.called(subject)
    how = [*claim.states, *(f"{each.relation} {described(each.thing)}" for each in places)]
    words = f"{what} {is_or_are(what)} {'not ' * claim.negated}{' '.join(how)}"
    return Not(formula) if claim.negated else formula, words
