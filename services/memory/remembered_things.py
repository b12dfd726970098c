"""Adds what is remembered of the lasting home to what a task has seen of it."""

from collections.abc import Collection

from hearth.services.memory.whereabouts import Whereabouts, has_looked
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.conditions import GroundLiteral, witnesses
from hearth.shared.home.experience import Memory
from hearth.shared.home.goals import Goal, Term, is_role
from hearth.shared.home.kinds import graph
from hearth.shared.home.lifting import Abstraction
from hearth.shared.planning.model.plans import Action
from hearth.shared.runtime.bus.messages import Case

LEAST_CHANCE = 0.15  # of a thing's likeliest place, for it to be believed there
HINT_WEIGHT = 50  # of a remembered place in a search; a similar episode weighs about 1


def add_remembered(case: Case, beliefs: Beliefs, home: Whereabouts) -> list[Memory]:
    """Put each remembered thing at its likeliest place of those not yet looked at.

    Memory alone must never make a goal seem reached. So a thing that would is left out, and has to
    be searched for. The result is a list of hints that send the search to those things first.
    """
    if case.strategy.observed_only:
        _withdraw(set(beliefs.remembered), case, beliefs)
        return []
    home = home if home.is_of(beliefs) else Whereabouts()
    # What can be carried is placed anew. Furniture stays, as it may be known only from a map.
    loose = {x for x in beliefs.remembered if "grabbable" in beliefs.things[x].attributes}
    _withdraw(loose if beliefs.real_time else set(beliefs.remembered), case, beliefs)
    refused = {x for action in case.progress.banned for x in action.things}
    unseen = home.tracks.keys() - beliefs.things.keys() - refused
    if beliefs.real_time:  # a robot can't walk to someone whom its own senses have lost
        unseen -= beliefs.lost_people.keys()
    portable = {x for x in unseen if "grabbable" in home.tracks[x].thing.attributes}
    _add_fixtures(unseen - portable, beliefs, home)
    _add_portables(portable, beliefs, home, case.observed_at)
    beliefs.unseen = {x: kind for x, kind in beliefs.unseen.items() if x not in beliefs.things}
    satisfying = _would_satisfy(case.goal, beliefs)
    kinds = {beliefs.things[x].type for x in satisfying}
    hidden = {x for x in beliefs.remembered if beliefs.things[x].type in kinds}
    hints = [_hint(x, beliefs) for x in sorted(satisfying)]
    _withdraw(hidden, case, beliefs)
    return hints


def _withdraw(things: set[int], case: Case, beliefs: Beliefs) -> None:
    """Take some remembered things out of the beliefs, and out of the goal's roles."""
    choices = [c for each in case.goal.literals() for c in each.subject + each.object]
    choices += [c for role in case.goal.roles.values() for c in role.kinds + role.place]
    beliefs.unseen |= {x: beliefs.things[x].type for x in things.intersection(choices)}
    case.progress.bindings = {
        role: xs for role, xs in case.progress.bindings.items() if things.isdisjoint(xs)
    }
    beliefs.drop(things)


def _add_fixtures(things: Collection[int], beliefs: Beliefs, home: Whereabouts) -> None:
    added = {
        x: track
        for x in things
        if (track := home.tracks[x]).place is not None
        and not has_looked(track.links.get("inside", []), beliefs)
    }
    for x, track in added.items():
        beliefs.things[x], beliefs.remembered[x] = track.thing, track.seen_at
    for x, track in added.items():
        for relation, targets in track.links.items():
            beliefs.links.setdefault(relation, {})[x] = [y for y in targets if y in beliefs.things]


def _add_portables(things: set[int], beliefs: Beliefs, home: Whereabouts, now: float) -> None:
    """A thing that lay on another portable thing is added after that one."""
    for x in sorted(things, key=lambda x: (home.tracks[x].place in things, x)):
        track, chances = home.tracks[x], home.chances(x, now)
        around = {y: _around(x, y, beliefs, home) for y in chances if y in beliefs.things}
        left = [y for y in around if not has_looked(around[y], beliefs, y)]
        ruled_out = sum(chance for y, chance in chances.items() if y not in left)
        for y in left:  # a look that may have missed it rules a place out only in part
            spot = y if beliefs.near_sighted else max(around[y], key=beliefs.is_room, default=y)
            is_shut = any("closed" in beliefs.things[z].states for z in around[y])
            missed = beliefs.glimpsed.get(y if is_shut else spot, 1.0)
            ruled_out, chances[y] = ruled_out + chances[y] * (1 - missed), chances[y] * missed
        place = max(left, key=chances.__getitem__, default=None)
        if place is not None and chances[place] >= LEAST_CHANCE * (1 - ruled_out):
            beliefs.things[x], beliefs.remembered[x] = track.thing, track.seen_at
            beliefs.chances[x] = round(chances[place] / (1 - ruled_out), 3)
            beliefs.links.setdefault("inside", {})[x] = around[place]
            if place not in around[place]:
                beliefs.links.setdefault("on", {})[x] = [place]
            if place in beliefs.targets("close", beliefs.agent):
                beliefs.links["close"][beliefs.agent].append(x)


def _around(x: int, place: int, beliefs: Beliefs, home: Whereabouts) -> list[int]:
    """The rooms and containers that a thing would be inside, if it were at that place."""
    if place == home.tracks[x].place:
        within = place in home.tracks[x].links.get("inside", ())
    else:
        within = beliefs.is_room(place) or "containers" in beliefs.things[place].attributes
    outer = list(beliefs.targets("inside", place))
    return [*outer, place] if within else outer


def _would_satisfy(goal: Goal, beliefs: Beliefs) -> set[int]:
    """The remembered things that would satisfy a goal, or settle which things `every` means."""
    found: set[int] = set()
    for literal in goal.literals():
        if literal.name != "did":
            subjects = _candidates(literal.subject, goal, beliefs)
            subjects = [x for x in subjects if x in beliefs.remembered]
            objects = _candidates(literal.object, goal, beliefs)
            true_of = set(witnesses(GroundLiteral(literal, subjects, objects), beliefs))
            found |= set(subjects) - true_of if literal.negated else true_of
            if literal.name == "close":
                found |= set(objects).intersection(beliefs.targets("close", beliefs.agent))
    for name, role in goal.roles.items():
        if role.quantity == "every":
            found.update(_candidates((name,), goal, beliefs))
    return found & beliefs.remembered.keys()


def _candidates(term: Term, goal: Goal, beliefs: Beliefs) -> list[int]:
    """The things that a term could mean, going by kind alone."""
    wanted = {each for c in term for each in (goal.roles[c].kinds if is_role(c) else [c])}
    kinds = graph()
    return [
        x
        for x, thing in beliefs.things.items()
        if not wanted.isdisjoint((x, *kinds.lineage(thing.type), *thing.attributes))
    ]


def _hint(x: int, beliefs: Beliefs) -> Memory:
    shut = (y for y in beliefs.targets("inside", x) if "closed" in beliefs.things[y].states)
    place = next(shut, beliefs.room_of(x))
    moves = [] if place is None else [Abstraction(beliefs).action(Action("", (place,)))]
    return Memory("the home", HINT_WEIGHT, moves, same_home=True, sought=beliefs.things[x].type)
