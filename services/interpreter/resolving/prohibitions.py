"""Turns a clause that forbids something, or tells of an allergy, into rules."""

from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE, PREPOSITIONS
from hearth.services.interpreter.meaning import Clause, Description, MisfitError, UnclearError
from hearth.services.interpreter.reading.spelling import singular
from hearth.services.interpreter.resolving.referents import Finder, Group, things_of
from hearth.services.interpreter.resolving.requests import Requests
from hearth.services.interpreter.told import Told
from hearth.shared.home.files import commas
from hearth.shared.home.goals import AGENT, GETS, MAY_GET, REQUEST, SPEAKER, TOLD, never
from hearth.shared.planning.model.formulas import EQUAL, IS, Formula, all_of, any_of
from hearth.shared.text import listed

THING, PLACE = "?x", "?y"  # the variables of a rule


def prohibition(clause: Clause, requests: Requests) -> Told:
    """The rules for a `never` clause, which last, or a `forbid` clause, which bind one task."""
    finder = requests.finder
    if clause.activity or clause.but or clause.tool:
        raise MisfitError("a deed, a state or a place can be forbidden, with no exceptions")
    who = _recipients(clause.place.thing, finder) if clause.place and clause.things else []
    if who and any(
        singular(x.noun) in finder.home.words.allergens and not x.kinds for x in clause.things
    ):
        return allergy(replace(clause, negated=True), finder)  # "never give me nuts"
    groups = [_pinned(each, finder) for each in clause.things or [Description()]]
    what = listed([finder.called(finder.generic(each)) for each in clause.things], "or")
    is_meant = any_of(_test(group, THING, finder) for group in groups)
    conditions: list[Formula]
    if clause.states:
        words = f"leave {what} {listed(list(clause.states))}"
        conditions = [all_of([is_meant, ("state", THING, state)]) for state in clause.states]
    elif clause.place and who:
        words = f"give {what} to {_called(clause.place.thing, finder)}"
        conditions = [all_of([is_meant, (GETS, each, THING)]) for each in who]
    elif clause.place:
        groups.append(_pinned(clause.place.thing, finder))
        words, conditions = _placing(clause, what, groups[-1], requests)
        tests = [_test(groups[-1], PLACE, finder), *([is_meant] if clause.things else [])]
        conditions = [all_of([*tests, each]) for each in conditions]
    else:
        sense = requests.senses(clause)[0]
        actions = ["grab"] if sense.frame == "put" else commas(sense.forbids)
        words = f"{commas(sense.say)[0]} {what or 'anything'}"
        conditions = [all_of([is_meant, ("did", action, THING)]) for action in actions]
    name, source = (
        (f"never {words}", TOLD) if clause.act == "never" else (f"don't {words}", REQUEST)
    )
    if not conditions:
        raise UnclearError(f"can't tell which steps would break {name!r}")
    return Told(
        "rule",
        name,
        tuple(kind for group in groups for kind in finder.kinds(group)),
        finder.home.classes_of(x for group in groups for x in things_of(group)),
        rules=tuple(never(name, source, each) for each in conditions),
        avoided=not (clause.states or groups[len(clause.things) :]),
    )


def allergy(clause: Clause, finder: Finder) -> Told:
    """The rules by which someone never gets a food, or anything that is made with it."""
    home, sufferer = finder.home, clause.place.thing if clause.place else Description()
    kinds: list[str] = []
    for food in (each for thing in clause.things for each in (thing, *thing.alternatives)):
        named = finder.kinds(finder.generic(food)) if food.pronoun else food.kinds
        for name in filter(None, (*named, singular(food.noun).replace(" ", "_"))):
            kinds += name, *home.words.allergens.get(name, ())
    if not kinds:
        raise UnclearError("can't tell which food is meant")
    who = _recipients(sufferer, finder) or [SPEAKER, "person"]
    foods = listed(
        [x.noun or kinds[0] for each in clause.things for x in (each, *each.alternatives)]
    )
    verb = "can't have" if clause.negated else f"{'are' if SPEAKER in who else 'is'} allergic to"
    name = f"{_called(sufferer, finder)} {verb} {foods}"
    is_food = any_of((IS, THING, kind) for kind in dict.fromkeys(kinds))
    # A pet has no share in a meal that is cooked for nobody in particular.
    conditions = ((GETS if home.are([each], "pet") else MAY_GET, each, THING) for each in who)
    rules = tuple(never(name, TOLD, is_food, each) for each in conditions)
    return Told("rule", name, tuple(dict.fromkeys(kinds)), rules=rules, avoided=True)


def _recipients(wanted: Description, finder: Finder) -> list[str]:
    """The kinds of being that a description names, if it names any."""
    if wanted.pronoun == "me":
        return [SPEAKER]
    kinds = finder.kinds(finder.generic(wanted))
    beings = [kind for kind in dict.fromkeys(kinds) if finder.home.are([kind], "being")]
    return (
        [*beings, SPEAKER]
        if beings and wanted.noun in finder.home.words.grammar["household"]
        else beings
    )


def _called(being: Description, finder: Finder) -> str:
    if being.pronoun == "me" or being.is_anything:
        return "you"
    if being.owner == "my":
        return f"your {being.noun}"
    if not being.quantity and being.noun:  # a name, or "my wife"
        return " ".join("your" if word == "my" else word for word in being.noun.split())
    return finder.called(finder.generic(being))


def _placing(
    clause: Clause, what: str, place: Group, requests: Requests
) -> tuple[str, list[Formula]]:
    """A ban on a place, in words and as conditions on the two variables."""
    assert clause.place
    finder, said = requests.finder, clause.place.relation
    where, is_room = finder.called(finder.generic(clause.place.thing)), finder.suits(place, "room")
    if not clause.things:
        relation = "inside" if is_room else "close"
        return f"be {PREPOSITIONS[relation]} {where}", [(relation, AGENT, PLACE)]
    relation = "inside" if is_room else requests.relation(said, place)
    words = f"put {what} {'near' if said == 'near' else PREPOSITIONS[relation]} {where}"
    # "Not in the bed" and "not on the bed" mean the same, unlike "in" and "on" a fridge.
    is_exact = is_room or (said in ("in", "on") and finder.suits(place, "can_open"))
    return words, [(each, THING, PLACE) for each in ([relation] if is_exact else ["on", "inside"])]


def _pinned(wanted: Description, finder: Finder) -> Group:
    """A description that says more than a kind is pinned to the things that fit it now."""
    group = finder.generic(wanted)
    is_owned = wanted.owner and any(each.owner for each in finder.home.told)
    if things_of(group) or not (is_owned or wanted.places or wanted.states or wanted.qualities):
        return group
    finder.unseen.look_for(wanted, every=True)
    return finder.find(replace(wanted, quantity="all"))


def _test(group: Group, variable: str, finder: Finder) -> Formula:
    """That a variable stands for one of a group's things, or else for anything of its kinds."""
    wanted = group[0].description
    if things := things_of(group):
        return any_of((EQUAL, variable, x) for x in things)
    if wanted.is_anything:
        handled = PORTABLE, "has_switch", "can_open"
        return any_of((IS, variable, f"can {attribute}") for attribute in handled)
    kinds = (kind for each in (wanted, *wanted.alternatives) for kind in each.kinds)
    return any_of((IS, variable, kind.replace(" ", "_")) for kind in kinds)
