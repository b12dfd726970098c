"""The proof that needs no planning: a thing is not there, and there is nowhere left to look."""

from inflection import pluralize

from hearth.services.compiler.binding import Cast
from hearth.services.compiler.inventory import PLACING, Inventory
from hearth.shared.home.goals import AGENT, Goal, Literal, Term, is_role
from hearth.shared.home.truth import resolve
from hearth.shared.planning.model.plans import Conflict
from hearth.shared.text import listed


def absence(
    literal: Literal, term: Term, goal: Goal, cast: Cast, home: Inventory
) -> Conflict | None:
    unseen = home.beliefs.unseen
    unheard_of = all(x == AGENT or (isinstance(x, int) and x not in unseen) for x in term)
    furniture = home.world.game and literal.name in PLACING and term == literal.object
    if literal.negated or (
        home.could_hide(kinds_of(term, goal, home)) and not (unheard_of or furniture)
    ):
        return None
    count, what = len(resolve(term, home.beliefs, cast)), _described(term, goal, home)
    fact = f"there is no {what} here"
    if count:
        some = f"is only 1 {what}" if count == 1 else f"are only {count} {pluralize(what)}"
        fact = f"there {some} here, not {literal.count}"
    looked = list(dict.fromkeys(map(home.name, filter(home.is_roomy, home.beliefs.searched))))
    searched = looked and not unheard_of and not furniture
    reason = f"{fact}: the agent looked in {listed(looked)}" if searched else fact
    return Conflict(
        reason, [str(literal)], [fact], remedy=f"bring {'another' if count else 'a'} {what}"
    )


def nothing_to_do(goal: Goal, home: Inventory) -> Conflict | None:
    """`Every banana` may be none of the bananas, but not where there are no bananas at all."""
    for name, role in goal.roles.items() if not home.hideouts else ():
        if role.quantity == "every" and not any(map(home.of_kind, role.kinds)):
            what = listed([home.graph.called(kind) for kind in kinds_of((name,), goal, home)], "or")
            fact, goals = f"there is no {what} here", [str(each) for each in goal.literals()]
            return Conflict(fact, goals, [fact], remedy=f"bring a {what}")
    return None


def unknown_action(goal: Goal, home: Inventory) -> Conflict | None:
    for literal in goal.literals():
        is_deed = literal.name == "did" and not literal.negated
        if is_deed and home.world.verbs.keys().isdisjoint(literal.words):
            fact = f"this world has no action {listed([*literal.words], 'or')}"
            return Conflict(fact, [str(literal)], [fact], remedy="add that action to its knowledge")
    return None


def kinds_of(term: Term, goal: Goal, home: Inventory) -> tuple[str, ...]:
    choices = (kind for c in term for kind in (goal.roles[c].kinds if is_role(c) else [c]))
    known = home.beliefs.unseen | {x: thing.type for x, thing in home.things.items()}
    return tuple(known.get(c, f"thing {c}") if isinstance(c, int) else c for c in choices)


def _described(term: Term, goal: Goal, home: Inventory) -> str:
    nouns = listed([home.graph.called(kind) for kind in kinds_of(term, goal, home)], "or")
    if not is_role(term[0]):
        return nouns
    role = goal.roles[term[0]]
    place = f"{role.relation} the {_described(role.place, goal, home)}" if role.place else ""
    is_plain = role.quantity == "one" and not (role.states or place)
    other = "other" if is_plain and any(map(home.of_kind, role.kinds)) else ""
    return " ".join(filter(None, [other, *role.states, nouns, place]))
