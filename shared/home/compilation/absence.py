"""Proofs that need no planning: the goal names a thing or an action that is not there."""

from inflection import pluralize

from hearth.shared.home.case import Bindings
from hearth.shared.home.compilation.inventory import PLACING, Inventory
from hearth.shared.home.conditions import resolve
from hearth.shared.home.goals import AGENT, SPARE, Goal, Literal, Term, is_role
from hearth.shared.planning.model.plans import Conflict
from hearth.shared.text import listed


def missing_thing(
    literal: Literal, term: Term, goal: Goal, bindings: Bindings, home: Inventory
) -> Conflict | None:
    """Too few things fit a term of the literal. That is a proof once no place could hide more."""
    unseen = home.beliefs.unseen
    is_unheard_of = all(x == AGENT or (isinstance(x, int) and x not in unseen) for x in term)
    is_furniture = home.world.lists_furniture and literal.name in PLACING and term == literal.object
    cannot_hide = is_unheard_of or is_furniture
    if literal.negated or (home.could_hide(kinds_of(term, goal, home)) and not cannot_hide):
        return None
    count, what = len(resolve(term, home.beliefs, bindings)), described(term, goal, home)
    fact = f"there is no {what} here"
    if count:
        some = f"is only 1 {what}" if count == 1 else f"are only {count} {pluralize(what)}"
        fact = f"there {some} here, not {literal.count}"
    looked = list(dict.fromkeys(map(home.name, filter(home.holds_things, home.beliefs.searched))))
    reason = f"{fact}: the agent looked in {listed(looked)}" if looked and not cannot_hide else fact
    remedy = f"ask again once the home has {'another' if count else 'one'}"
    return Conflict(reason, [str(literal)], [fact], remedy=remedy)


def missing_kind(goal: Goal, home: Inventory) -> Conflict | None:
    """A conflict if the home has nothing at all of the kind that an `every` role names."""
    for name, role in goal.roles.items() if not home.unsearched else ():
        if role.quantity == "every" and not any(map(home.of_kind, role.kinds)):
            what = listed([home.graph.called(kind) for kind in kinds_of((name,), goal, home)], "or")
            fact, goals = f"there is no {what} here", [str(each) for each in goal.literals()]
            return Conflict(fact, goals, [fact], remedy="ask again once the home has one")
    return None


def missing_action(goal: Goal, home: Inventory) -> Conflict | None:
    for literal in goal.literals():
        is_asked = literal.name == "did" and not literal.negated
        if is_asked and home.world.verbs.keys().isdisjoint(literal.words):
            fact = f"this world has no action {listed([*literal.words], 'or')}"
            return Conflict(fact, [str(literal)], [fact], remedy="add that action to my knowledge")
        if is_asked and {*literal.words} <= {*home.beliefs.lacks}:  # no search could mend this
            fact = f"the agent has no action {listed([*literal.words], 'or')} here"
            return Conflict(fact, [str(literal)], [fact], remedy="give the robot that skill")
    return None


def kinds_of(term: Term, goal: Goal, home: Inventory) -> tuple[str, ...]:
    choices = (kind for c in term for kind in (goal.roles[c].kinds if is_role(c) else [c]))
    known = home.beliefs.unseen | {x: thing.type for x, thing in home.things.items()}
    return tuple(known.get(c, f"thing {c}") if isinstance(c, int) else c for c in choices)


def described(term: Term, goal: Goal, home: Inventory) -> str:
    """A term in words, such as `dirty mug on the desk`."""
    nouns = listed([home.graph.called(kind) for kind in kinds_of(term, goal, home)], "or")
    if not is_role(term[0]):
        return nouns
    role = goal.roles[term[0]]
    place = f"{role.relation} the {described(role.place, goal, home)}" if role.place else ""
    is_plain = role.quantity == "one" and not (role.states or place)
    other = "other" if is_plain and any(map(home.of_kind, role.kinds)) else ""
    is_taken = any(map(home.of_kind, role.kinds))
    states = (each for each in role.states if each != SPARE or is_taken)
    return " ".join(filter(None, [other, *states, nouns, place]))
