"""Turns a clause that forbids something, or tells of an allergy, into rules."""

import time
from collections.abc import Container, Sequence
from contextlib import suppress
from itertools import pairwise

from msgspec.structs import replace

from hearth.services.interpreter.home import PREPOSITIONS, Home
from hearth.services.interpreter.meaning import (
    Clause,
    Description,
    MisfitError,
    Time,
    UnclearError,
    descriptions,
)
from hearth.services.interpreter.reading.spelling import singular
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.formulas import condition, pinned, stands_for
from hearth.services.interpreter.resolving.referents import Group, Referent, things_of
from hearth.services.interpreter.resolving.requests import RequestResolver
from hearth.services.interpreter.resolving.times import in_digits
from hearth.services.interpreter.told import Told
from hearth.services.interpreter.wording import is_or_are
from hearth.shared.errors import BadInputError
from hearth.shared.home import allergies, dates
from hearth.shared.home.activities import activities
from hearth.shared.home.beliefs import ME
from hearth.shared.home.files import commas
from hearth.shared.home.goals import (
    AGENT,
    ANYONE,
    GETS,
    PREPARED,
    REQUEST,
    SPEAKER,
    TOLD,
    never,
)
from hearth.shared.home.ingredients import is_namesake
from hearth.shared.home.recipients import NAMED, SELF
from hearth.shared.home.words import OBJECT, TOOL, Sense
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.formulas import IS, Formula, Not, all_of, any_of
from hearth.shared.text import listed

THING, PLACE = "?x", "?y"  # the variables of a rule


def prohibition(clause: Clause, requests: RequestResolver) -> Told:
    """The rules for a `never` clause, which last, or a `forbid` clause, which bind one task."""
    finder = requests.finder
    if clause.activity or clause.tool:
        raise MisfitError("only a deed, a state or a place can be forbidden")
    things = _alternatives(clause.things)
    places = _alternatives([clause.place.thing] if clause.place else [])
    who = [each for place in places for each in _beings(place, finder)] if things else []
    allergens = finder.home.words.allergens
    if who and any(singular(each.noun) in allergens and not each.kinds for each in things):
        return allergy(replace(clause, negated=True), finder)  # "never give me nuts"
    groups = [pinned(each, finder) for each in things or [Description()]]
    sites = [] if who else [pinned(each, finder) for each in places]
    what, where = _listed(things, finder) or "anything", _listed(places, finder)
    conditions: list[Formula]
    if clause.states:
        words = f"leave {what} {listed(list(clause.states))}"
        conditions = [("state", THING, state) for state in clause.states]
    elif who:
        words, conditions = f"give {what} to {where}", [(GETS, each, THING) for each in who]
    elif clause.place and clause.place.thing.is_anything and clause.but:
        words = f"put {what} anywhere"
        allowed = [pinned(each, finder) for each in clause.but]
        if all(_beings(each, finder) for each in clause.but):
            words = f"give {what} to anyone"
        conditions = _elsewhere(allowed, finder)
    elif clause.place and not things:
        words = f"be {'in' if finder.suits(sites[0], 'room') else 'next to'} {where}"
        conditions = [_agent_at(site, finder) for site in sites]
    elif clause.place:
        said = clause.place.relation
        preposition = (
            PREPOSITIONS[requests.finder.relation(said, sites[0])] if said == "to" else said
        )
        words = f"put {what} {preposition} {where}"
        conditions = [each for site in sites for each in _thing_at(said, site, requests)]
    else:
        sense, known = requests.senses(clause)[0], world(finder.home.beliefs.world).verbs
        words, conditions = f"{commas(sense.say)[0]} {what}", _deeds(sense, known)
    is_lasting = clause.act == "never"
    if any(each.noun for each in things):  # "the pan doesn't go in there, wash it"
        finder.overheard.insert(0, tuple(map(Referent, things)))
    tests = [any_of(stands_for(group, THING) for group in groups)] if things or not sites else []
    if not (things or sites or clause.states):  # "don't vacuum" is about floors too
        tests = []
    if clause.but:
        words += f", except {_listed(clause.but, finder)}"
        if not things:
            raise MisfitError("can't tell what is excepted")
        tests += (Not(stands_for(pinned(each, finder), THING)) for each in clause.but)
    if is_lasting and clause.condition:
        formula, claim = condition(clause, finder)
        tests, words = [*tests, formula], f"{words} while {claim}"
    if until := _end(clause.times):
        words += f" until {dates.moment_in_words(until, time.time()).removeprefix('at ')}"
    if hours := () if until else _hours(clause.times):
        if not is_lasting:
            raise UnclearError("a ban with hours must be told by itself")
        words += f" between {hours[0]} and {hours[1]}"
    name = f"never {words}" if is_lasting and not until else f"don't {words}"
    if not conditions:
        raise UnclearError(f"can't tell which steps would break {name!r}")
    return Told(
        "rule",
        name,
        tuple(kind for group in (*groups, *sites) for kind in finder.kinds(group)),
        finder.home.classes_of(x for group in (*groups, *sites) for x in things_of(group)),
        rules=tuple(never(name, TOLD if is_lasting else REQUEST, *tests, x) for x in conditions),
        avoided=not (clause.states or sites or clause.but or clause.condition),
        hours=hours,
        until=until,
    )


def _end(times: Sequence[Time]) -> float:
    """When a ban "for an hour" or "until three" ends, or 0 for any other."""
    if [each.relation for each in times] == ["until"]:
        with suppress(BadInputError):
            return dates.moment(in_digits(times[0].value), time.time())
    return 0


def _hours(times: Sequence[Time]) -> tuple[str, ...]:
    """When a ban begins and ends each day. "After 8" lasts from the evening until the morning."""
    said = {each.relation: in_digits(each.value) for each in times}
    if not said:
        return ()
    if said.keys() <= {"after", "until"}:
        with suppress(BadInputError):
            starts = dates.times_of_day(said.get("after", ""))
            ends = dates.times_of_day(said.get("until", "morning"))
            # Without "am" or "pm", "one to three" and "before six" end in the waking day.
            [waking], [late] = dates.times_of_day("morning"), dates.times_of_day("late")
            spans = [(a, b) for a in starts for b in ends if a < b and b >= waking]
            spans = [(a, b) for a, b in spans if a >= waking or not starts[1:]]
            start, end = spans[0] if spans and "until" in said else (starts[-1], ends[0])
            if starts[1:] and ends[1:] and starts[0] > ends[0] and starts[-1] >= late:
                start, end = starts[-1], ends[0]  # "ten to six" is the night
            return f"{start:%H:%M}", f"{end:%H:%M}"
    raise UnclearError('a ban can have hours, such as "after 8pm", but no other time')


def lifted(permission: Clause, requests: RequestResolver) -> list[Told]:
    """What was told that a permission takes back: the bans and allergies with its very terms."""
    ban = replace(permission, act="never")
    rules = prohibition(ban, requests).rules
    if ban.things and ban.place and _beings(ban.place.thing, requests.finder):
        rules += allergy(ban, requests.finder).rules
    terms = {each.condition for each in rules}
    found = [x for x in requests.home.told if x.rules and terms >= {y.condition for y in x.rules}]
    if not found:
        raise MisfitError('no rule forbids just that; ask "what have I told you?" to hear them')
    return found


def allergy(clause: Clause, finder: Finder) -> Told:
    """The rules by which someone never gets a food, or anything that is made with it."""
    sufferer = clause.place.thing if clause.place else Description()
    kinds: list[str] = []
    foods = _alternatives(clause.things)
    for food in foods:
        named = finder.kinds(finder.generic(food)) if food.pronoun else food.kinds
        noun = singular(food.noun).replace(" ", "_")
        meant = (x for x in named if not is_namesake(x, noun, finder.home.graph))
        kinds += allergies.foods_with(filter(None, (*meant, noun)))
    if not kinds:
        raise UnclearError("can't tell which food is meant")
    if known := tuple(Referent(each) for each in foods if each.kinds):
        finder.mention(known)
    who = _beings(sufferer, finder) or [SPEAKER, "person"]
    subject = _called(sufferer, finder)
    be = "are" if subject in ("you", "we", "they") else is_or_are(subject)
    verb = "can't have" if clause.negated else f"{be} allergic to"
    name = f"{subject} {verb} {listed([each.noun or kinds[0] for each in foods])}"
    rules = tuple(allergies.rule(name, TOLD, each, dict.fromkeys(kinds)) for each in who)
    return Told("rule", name, tuple(dict.fromkeys(kinds)), rules=rules, avoided=True)


def without_foods(foods: Sequence[Description]) -> Told:
    """The rule, for one task, that none of these foods is prepared or served."""
    kinds = tuple(kind for each in foods for kind in each.kinds)
    name = f"don't use {listed([each.noun for each in foods], 'or')}"
    is_food = any_of((IS, THING, kind) for kind in kinds)
    return Told("rule", name, kinds, rules=(never(name, REQUEST, is_food, (PREPARED, THING)),))


def recipients(clauses: Sequence[Clause], home: Home) -> tuple[str, ...]:
    """Whom the requests are for: the beings that each names, or else anyone."""
    found: list[str] = []
    for clause, after in pairwise([*clauses, Clause()]):
        if clause.act != "do":
            continue
        said = list(descriptions(clause))
        if after.act == "remark" and after.words.startswith("for "):  # "for the guest"
            said += after.things
        kinds = [kind for each in said for kind in each.kinds]
        if activity := activities(home.beliefs.world).get(clause.activity):
            roles = (role for way in activity.ways for role in way.roles.values())
            kinds += (str(kind) for role in roles for kind in role.kinds)
            if any(ME in each.subject for way in activity.ways for each in way.literals()):
                said += [] if clause.place else [Description(pronoun="me")]
        named = [kind for kind in kinds if home.are([kind], "being")]
        if any(each.pronoun == "me" for each in said):
            named.append(SPEAKER)
        elif after.words.startswith("for ") and {"me", "us", "and"} & {*after.words.split()}:
            named.append(ANYONE)
        found += named or [ANYONE]
    return tuple(dict.fromkeys(found)) or (ANYONE,)


def _beings(wanted: Description, finder: Finder) -> list[str]:
    """The person or the kinds of being that a description names, if it names any."""
    if person := _person(wanted, finder.home):
        return [f"{SELF if wanted.pronoun else NAMED}{person.lower()}"]
    if wanted.pronoun == "me":
        return [SPEAKER]
    kinds = finder.kinds(finder.generic(wanted))
    beings = [kind for kind in dict.fromkeys(kinds) if finder.home.are([kind], "being")]
    return (
        [*beings, SPEAKER]
        if beings and wanted.noun in finder.home.words.grammar["household"]
        else beings
    )


def _person(wanted: Description, home: Home) -> str:
    """The name of the one person who is meant, if they have one."""
    word = ME if wanted.pronoun == "me" else wanted.noun
    return next((x.name for x in home.things.values() if x.name and x.is_called(word)), "")


def _called(wanted: Description, finder: Finder) -> str:
    """Where several people have names, any of them may be the one who hears the rule read back."""
    named = [thing for thing in finder.home.things.values() if thing.name]
    if (person := _person(wanted, finder.home)) and (named[1:] or not wanted.pronoun):
        return person
    if wanted.pronoun == "me" or wanted.is_anything:
        return "you"
    if finder.home.are(wanted.kinds, "being"):
        if wanted.owner == "my" or wanted.noun.startswith("my "):
            return f"your {wanted.noun.removeprefix('my ')}"
        if not wanted.quantity:  # a name, or "everyone"
            return wanted.noun.title() if "pet" in wanted.kinds[1:] else wanted.noun
    return finder.called(finder.generic(wanted))


def _alternatives(things: Sequence[Description]) -> list[Description]:
    """To forbid "a knife or a fork" is to forbid each."""
    said = (x for each in things for x in (each, *each.alternatives))
    return [replace(x, alternatives=(), other=x.other and not x.plural) for x in said]


def _listed(things: Sequence[Description], finder: Finder) -> str:
    return listed([_called(each, finder) for each in things if not each.is_anything], "or")


def _agent_at(site: Group, finder: Finder) -> Formula:
    relation = "inside" if finder.suits(site, "room") else "close"
    return all_of([stands_for(site, PLACE), (relation, AGENT, PLACE)])


def _elsewhere(allowed: list[Group], finder: Finder) -> list[Formula]:
    """That the thing is in another room than these, with another person, or in another place."""
    others = [Not(stands_for(site, PLACE)) for site in allowed]
    ways = [("thing", ("on", THING, PLACE)), ("thing", ("inside", THING, PLACE))]
    if all(finder.suits(site, "room") for site in allowed):
        ways = [("room", ("inside", THING, PLACE))]
    elif all(finder.home.are(finder.kinds(site), "person") for site in allowed):
        ways = [("person", ("holds", PLACE, THING))]
    elif any(finder.suits(site, "room") for site in allowed):
        raise UnclearError("a thing can be kept to some furniture or to some rooms, but not both")
    return [all_of([(IS, PLACE, kind), *others, way]) for kind, way in ways]


def _thing_at(said: str, site: Group, requests: RequestResolver) -> list[Formula]:
    """A ban on things in a bed covers those on it, but the top of a fridge is another place."""
    relations = ["on", "inside"]
    if requests.finder.suits(site, "room"):
        relations = ["inside"]
    elif said in ("in", "on") and requests.finder.suits(site, "can_open"):
        relations = sorted(
            {"inside" if said == "in" else "on", requests.finder.relation(said, site)}
        )
    return [all_of([stands_for(site, PLACE), (relation, THING, PLACE)]) for relation in relations]


def _deeds(sense: Sense, known: Container[str]) -> list[Formula]:
    """What a verb's sense rules out: the known actions that it lists, or else its first placing."""
    if sense.forbids_state:
        return [(sense.forbids_state, THING)]
    if actions := ["grab"] if sense.frame == "put" else commas(sense.forbids):
        return [("did", action, THING) for action in actions if action in known]
    placings = (each for each in sense.literals()[0] if each.name in ("on", "inside"))
    return [
        all_of([(IS, PLACE, str(each.object[0]).lower()), (each.name, THING, PLACE)])
        for each in placings
        if each.subject == (OBJECT,) and each.object != (TOOL,)
    ]
