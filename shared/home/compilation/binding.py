"""Binds a goal's roles, such as `a clean mug`, to things of the home."""

from collections.abc import Mapping
from functools import partial

from msgspec.structs import replace

from hearth.shared.home.case import Bindings
from hearth.shared.home.compilation.inventory import PLACING, Inventory
from hearth.shared.home.conditions import GroundLiteral, ground, holding
from hearth.shared.home.goals import (
    AGENT,
    AVAILABLE,
    SPARE,
    SUBSTANCES,
    UNUSED,
    Goal,
    Literal,
    Role,
    Term,
    is_role,
)
from hearth.shared.home.states import states
from hearth.shared.home.words import words

IN_THE_OPEN = "never_stored"
FREEZER = "freezer"

# A thing's merit is the number of its literals that hold already, less these.
REFUSED = 10.0  # the world has kept refusing an action on it in this task
AVOIDED = 0.5  # it is disliked, or the world refused one in an earlier task
OCCUPIED = 0.1  # it is a seat with something else on it
KEEPS_ITS_LIKE = 0.01  # added to a cupboard for each thing in it like those that are to go in


def bind_roles(
    goal: Goal, settled: Bindings, rank: int, home: Inventory
) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
    """The things chosen for each role, and all the candidates for it.

    `rank` 0 chooses the best candidate, 1 the next best, and so on. An `every` role is left
    unbound while one of its things could still be somewhere unseen.
    """
    chosen: dict[str, list[int]] = {}
    candidates: dict[str, list[int]] = {}
    taken = {x for name, xs in settled.items() if goal.roles[name].quantity == "one" for x in xs}
    for name in _in_order(goal.roles):
        role = goal.roles[name]
        earlier = [x for x in settled.get(name, ()) if x in home.things]
        if role.quantity != "any" and name in settled and len(earlier) == len(settled[name]):
            chosen[name] = candidates[name] = earlier
            continue
        places = _places(role.place, chosen, home)
        fitting = [x for x in _of_kinds(role.kinds, home) if _fits(x, role, places, home)]
        literals = [each for each in goal.literals() if name in each.subject + each.object]
        if any(each.name in SUBSTANCES and name in each.object for each in literals):
            fitting = [x for x in fitting if home.things[x].contains]  # an empty carton is no use
        suited = [x for x in fitting if all(_suits(x, name, each, home) for each in literals)]
        candidates[name] = list(dict.fromkeys(earlier + fitting))
        if role.quantity == "any":
            chosen[name] = candidates[name]
        elif role.quantity == "one":
            free = [x for x in suited or fitting if x not in taken or not home.portable(x)]
            is_a_tool = any(each.words == (AVAILABLE,) for each in literals)
            if is_a_tool:  # two chores may share one
                free = suited or fitting if home.world.has_supports else free or suited or fitting
            elif isinstance(role.kinds[0], int) and not role.kinds[1:]:  # no other will do
                free = fitting
            elif _is_a_means(literals):  # nobody else's mug is emptied to be filled anew
                free = [x for x in free if home.is_speakers_or_nobodys(x)]
            company = places or [x for xs in chosen.values() if len(xs) == 1 for x in xs]
            nearest = home.nearest_first(free, company)
            ranked = [x for x in nearest if x not in taken] or nearest
            ranked += [x for x in nearest if is_a_tool and x not in ranked]
            if len(ranked) > 1 and not _is_a_means(literals):
                merits = _merits(ranked, name, literals, goal, chosen, home)
                ranked.sort(key=merits.__getitem__, reverse=True)
            if home.world.has_supports:
                ranked.sort(key=partial(_drawbacks, role=role, literals=literals, home=home))
                if _a_better_kind_may_be_unseen(role, home):
                    ranked = []
            chosen[name] = [ranked[rank % len(ranked)]] if ranked else []
            taken.update(chosen[name])
        elif _all_in_view(role, places, home):
            kept = [x for x in suited or fitting if not _is_left_out(x, role, home)]
            chosen[name] = candidates[name] = kept
    return chosen, candidates


def _is_left_out(x: int, role: Role, home: Inventory) -> bool:
    """The fruit bowl is not among the dishes on a table, nor are boots among the dirty clothes."""
    kinds = (each for kind in role.kinds for each in words().left_out.get(str(kind), ()))
    is_plain = home.world.has_supports and role.relation != "in"
    return is_plain and any(x in home.of_kind(kind) for kind in kinds)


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


def _places(place: Term, chosen: Bindings, home: Inventory) -> list[int]:
    return [x for p in place for x in (chosen.get(p, []) if is_role(p) else home.of_kind(p))]


def _fits(x: int, role: Role, places: list[int], home: Inventory) -> bool:
    """Whether a thing has the states and the place that describe a role."""
    beliefs = home.beliefs
    if not all(home.is_in_state(x, state) for state in role.states):
        return False
    match role.relation:
        case "in" | "on":
            return any(y in places for y in (home.room(x), *beliefs.holders(x)))
        case "under":
            return any(x in beliefs.targets("on", y) for y in places)
        case "near" if role.quantity != "one":  # for one thing, nearness only ranks
            return any(home.room(x) == home.room(y) for y in places)
    return True


def _suits(x: int, name: str, literal: Literal, home: Inventory) -> bool:
    """Whether a thing is able to do what a literal asks of the role."""
    if literal.negated:
        return True
    if name in literal.subject or literal.name.startswith("holds"):
        return home.suits(x, literal)
    if literal.name == "on" and literal.subject == (AGENT,):
        return home.is_seat(x)
    return True


def _is_a_means(literals: list[Literal]) -> bool:
    """Whether a role is to be used or filled, so that having been served is no merit in it."""
    return any(each.words in ((AVAILABLE,), (UNUSED,)) for each in literals)


def _a_better_kind_may_be_unseen(role: Role, home: Inventory) -> bool:
    """Whether a room not yet seen may hold a preferred kind, such as a dining table."""
    rooms = (y for y in home.unsearched if y not in home.unsearchable and home.beliefs.is_room(y))
    return not home.of_kind(role.kinds[0]) and next(rooms, None) is not None


def _drawbacks(x: int, role: Role, literals: list[Literal], home: Inventory) -> tuple[int, ...]:
    """What speaks against a thing in a lived-in home, the worst first."""
    is_filled = any(each.words == (UNUSED,) for each in literals)
    return (
        x in home.refused,
        x in home.avoided,
        _is_left_out(x, role, home),
        any(home.is_a(y, "loadable") and "on" in home.things[y].states for y in home.bearers(x)),
        _is_a_means(literals) and not home.is_in_state(x, SPARE),
        is_filled and not home.is_in_state(x, UNUSED),
        # A dirty dish is washed sooner than a clean one is robbed of its food.
        is_filled and "dirty" not in home.things[x].states and not home.is_in_state(x, UNUSED),
        next(at for at, kind in enumerate(role.kinds) if x in home.of_kind(kind)),
        home.is_a(x, FREEZER) and FREEZER not in role.kinds,  # though it is a kind of fridge
        is_filled and home.things[x].type not in role.kinds,  # a plain glass before a wine glass
        is_filled and "clean" not in home.things[x].states,
    )


def _merits(
    things: list[int],
    name: str,
    literals: list[Literal],
    goal: Goal,
    chosen: Bindings,
    home: Inventory,
) -> dict[int, float]:
    """How much of what the literals ask of a role is already true of each thing."""
    asked = [x for x in literals if x.name != "did" and not x.negated]
    tests: list[tuple[int, GroundLiteral]] = []
    for literal in asked:
        if literal.words and literal.words[0] in states().resting:
            continue
        others = {
            role: chosen.get(role) or _of_kinds(goal.roles[role].kinds, home)
            for role in filter(is_role, literal.subject + literal.object)
        }
        for x in things:
            whole = ground(literal, home.beliefs, {**others, name: [x]})
            for count in range(1, min(literal.count, len(whole.subjects)) + 1):
                part = GroundLiteral(replace(literal, count=count), whole.subjects, whole.objects)
                tests.append((x, part))
    merits = {x: -REFUSED * (x in home.refused) - AVOIDED * (x in home.avoided) for x in things}
    truths = holding([part for _, part in tests], home.beliefs, home.notes)
    for (x, _), is_true in zip(tests, truths, strict=True):
        merits[x] += is_true
    for load in (x.subject[0] for x in asked if x.name == "inside" and name in x.object):
        kinds = goal.roles[load].kinds if is_role(load) and home.world.has_supports else ()
        for x in things:
            kept = {*home.beliefs.sources("inside", x)}.intersection(_of_kinds(kinds, home))
            merits[x] += KEEPS_ITS_LIKE * len(kept)
    if any(each.name in PLACING and each.subject == (AGENT,) for each in asked):
        for x in things:
            merits[x] -= OCCUPIED * any(y != home.agent for y in home.beliefs.sources("on", x))
    return merits


def _all_in_view(role: Role, places: list[int], home: Inventory) -> bool:
    """No cupboard is opened in search of one more floor, or of a toy that needs putting away."""
    unsearched = home.could_hide(map(str, role.kinds))
    is_out = all(IN_THE_OPEN in home.graph.lineage(str(kind)) for kind in role.kinds)
    if home.world.has_supports and (is_out or SPARE in role.states):
        unsearched = [x for x in unsearched if home.beliefs.is_room(x) or x in places]
    if role.relation not in ("in", "on") or not places:
        return not unsearched
    return not any(x in places or home.room(x) in places for x in unsearched)
