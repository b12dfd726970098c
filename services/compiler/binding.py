"""Finds the things that play a goal's roles."""

from collections.abc import Mapping, Sequence

from hearth.services.compiler.inventory import PLACING, Inventory
from hearth.shared.home.goals import AGENT, Goal, Literal, Role, Term, is_role
from hearth.shared.home.truth import resolve, witnesses

Cast = dict[str, list[int]]


def bind_roles(
    goal: Goal, settled: Mapping[str, Sequence[int]], turn: int, home: Inventory
) -> tuple[Cast, Cast]:
    """The things chosen for each role, and all that could play it. Turn 1 has the next best.

    An `every` role is left out until there is nowhere else that one of its things could be.
    """
    chosen: Cast = {}
    able: Cast = {}
    taken = {x for name, xs in settled.items() if goal.roles[name].quantity == "one" for x in xs}
    for name in _in_order(goal.roles):
        role = goal.roles[name]
        earlier = [x for x in settled.get(name, ()) if x in home.things]
        if role.quantity != "any" and name in settled and len(earlier) == len(settled[name]):
            chosen[name] = able[name] = earlier
            continue
        anchors = _anchors(role.place, chosen, home)
        fitting = [x for x in _of_kinds(role.kinds, home) if _fits(x, role, anchors, home)]
        literals = [each for each in goal.literals() if name in each.subject + each.object]
        suited = [x for x in fitting if all(_suits(x, name, each, home) for each in literals)]
        able[name] = list(dict.fromkeys(earlier + fitting))
        if role.quantity == "any":
            chosen[name] = able[name]
        elif role.quantity == "one":
            free = [x for x in suited or fitting if x not in taken or not home.portable(x)]
            company = anchors or [x for xs in chosen.values() if len(xs) == 1 for x in xs]
            ranked = [x for x in home.nearest_first(free, company) if x not in taken]
            ranked = ranked or home.nearest_first(free, company)
            ranked.sort(key=lambda x: -_merit(x, name, literals, goal, chosen, home))
            chosen[name] = [ranked[turn % len(ranked)]] if ranked else []
            taken.update(chosen[name])
        elif _all_in_view(role, anchors, home):
            chosen[name] = able[name] = suited or fitting
    return chosen, able


def _in_order(roles: Mapping[str, Role]) -> list[str]:
    """Each role after the roles that say where it is."""
    order: list[str] = []

    def visit(name: str, path: tuple[str, ...]) -> None:
        if name not in order and name not in path:
            for earlier in filter(is_role, roles[name].place):
                visit(earlier, (*path, name))
            order.append(name)

    for name in roles:
        visit(name, ())
    return order


def _of_kinds(kinds: Term, home: Inventory) -> list[int]:
    return list(dict.fromkeys(x for kind in kinds for x in home.of_kind(kind)))


def _anchors(place: Term, chosen: Cast, home: Inventory) -> list[int]:
    return [x for p in place for x in (chosen.get(p, []) if is_role(p) else home.of_kind(p))]


def _fits(x: int, role: Role, anchors: list[int], home: Inventory) -> bool:
    beliefs = home.beliefs
    if not all(s in home.things[x].states or ("state", x, s) in home.notes for s in role.states):
        return False
    match role.relation:
        case "in" | "on":
            return any(y in anchors for y in (home.room(x), *beliefs.holders(x)))
        case "under":
            return any(x in beliefs.targets("on", y) for y in anchors)
        case "near" if role.quantity != "one":  # for one thing, nearness only ranks
            return any(home.room(x) == home.room(y) for y in anchors)
    return True


def _suits(x: int, name: str, literal: Literal, home: Inventory) -> bool:
    if literal.negated:
        return True
    if name in literal.subject or literal.name.startswith("holds"):
        return home.suits(x, literal)
    if literal.name == "on" and literal.subject == (AGENT,):
        return home.is_seat(x)
    return True


def _merit(
    x: int, name: str, literals: list[Literal], goal: Goal, chosen: Cast, home: Inventory
) -> float:
    """How much of what is asked of a role is already true of this thing."""
    merit = -10.0 * (x in home.troubled) - 0.5 * (x in home.shunned)
    for literal in literals:
        if literal.name == "did" or literal.negated:
            continue
        others = {
            role: chosen.get(role) or _of_kinds(goal.roles[role].kinds, home)
            for role in filter(is_role, literal.subject + literal.object)
        }
        cast = others | {name: [x]}
        subjects, objects = (
            resolve(t, home.beliefs, cast) for t in (literal.subject, literal.object)
        )
        true = len(witnesses(literal, subjects, objects, home.beliefs, home.notes))
        # A shut door is no reason to prefer a cupboard in another room.
        merit += min(true, literal.count) * (literal.words not in (("closed",), ("off",)))
        if literal.name in PLACING and literal.subject == (AGENT,):
            merit -= 0.1 * (len(home.beliefs.sources("on", x)) > true)
    return merit


def _all_in_view(role: Role, anchors: list[int], home: Inventory) -> bool:
    if role.relation not in ("in", "on") or not anchors:
        return not home.hideouts
    return not any(x in anchors or home.room(x) in anchors for x in home.hideouts)
