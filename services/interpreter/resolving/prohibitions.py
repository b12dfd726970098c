"""A prohibition as house rules, in the format that users write."""

import re
from itertools import product

from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE, PREPOSITIONS
from hearth.services.interpreter.meaning import Clause, Description, MisfitError, UnclearError
from hearth.services.interpreter.resolving.referents import Finder, Group, things_of
from hearth.services.interpreter.resolving.requests import Requests
from hearth.shared.home.files import commas
from hearth.shared.home.told import Told
from hearth.shared.text import listed

HANDLED = (PORTABLE, "has_switch", "can_open")  # what "anything" takes in
_CONSTANT = re.compile("[a-z][a-z0-9_]*")  # the names that may stand in a logic program


def never(name: str, condition: str, body: str) -> str:
    """The name is stripped of all that could end a string."""
    name = re.sub(r"[^\w ',]", "", name)
    return f'never("{name}", {condition}) :- {body}.'


def prohibition(clause: Clause, lead: str, requests: Requests) -> Told:
    """Its name begins with `lead`."""
    finder = requests.finder
    if clause.activity or clause.but or clause.tool:
        raise MisfitError("a deed, a state or a place can be forbidden, with no exceptions")
    groups = [finder.generic(each) for each in clause.things or [Description()]]
    bodies = [[test for group in groups for test in _tests(group, "X", finder)]]
    what = listed(list(map(finder.called, groups)), "or")
    if clause.states:
        states = list(filter(_CONSTANT.fullmatch, clause.states))
        words, conditions = f"leave {what} {listed(states)}", [f"state(X,{s})" for s in states]
    elif clause.place:
        groups.append(finder.generic(clause.place.thing))
        places = _tests(groups[-1], "Y", finder)
        bodies = [*bodies, places] if clause.things else [places]
        words, condition = _placing(clause, what, groups[-1], requests)
        conditions = [condition]
    else:
        sense = requests.senses(clause)[0]
        actions = ["grab"] if sense.frame == "put" else commas(sense.forbids)
        words = f"{commas(sense.say)[0]} {what}"
        conditions = [f"did({action},X)" for action in filter(_CONSTANT.fullmatch, actions)]
    name = f"{lead} {words}"
    if not conditions:
        raise UnclearError(f"can't tell which steps would break {name!r}")
    pairs = product(conditions, map(", ".join, product(*bodies)))
    rules = tuple(never(name, condition, body) for condition, body in pairs)
    kinds = tuple(kind for group in groups for kind in finder.kinds(group))
    return Told("rule", name, kinds, rules=rules)


def _placing(clause: Clause, what: str, there: Group, requests: Requests) -> tuple[str, str]:
    """In words, and as a condition on a thing X and a place Y."""
    finder, where = requests.finder, requests.finder.called(there)
    if not clause.things:
        relation = "inside" if finder.suits(there, "room") else "close"
        return f"be {PREPOSITIONS[relation]} {where}", f"{relation}(agent,Y)"
    if finder.suits(there, "being"):
        return f"give {what} to {where}", "both(holds(agent,X),facing(agent,Y))"
    relation = requests.relation(clause.place.relation if clause.place else "to", there)
    return f"put {what} {PREPOSITIONS[relation]} {where}", f"{relation}(X,Y)"


def _tests(group: Group, variable: str, finder: Finder) -> list[str]:
    """Bodies that bind a variable to what is described: by its kind, or else the very things."""
    wanted, things = group[0].description, things_of(group)
    is_owned = wanted.owner and any(each.owner for each in finder.home.told)
    is_narrow = wanted.places or wanted.states or wanted.qualities or wanted.alternatives
    if not (things or is_owned or is_narrow):
        if wanted.is_anything:
            return [f"can({variable},{attribute})" for attribute in HANDLED]
        if all(map(_CONSTANT.fullmatch, wanted.kinds)):
            return [f"is({variable},{kind})" for kind in wanted.kinds]
    if not things:
        finder.unseen.look_for(wanted, every=True)
        things = things_of(finder.find(replace(wanted, quantity="all")))
    return [f"{variable}={x}" for x in things]
