"""Adds what is remembered of the lasting home to what a task has seen of it."""

from collections.abc import Collection

from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.experience import Memory
from hearth.shared.home.goals import Goal, Term, is_role
from hearth.shared.home.kinds import graph
from hearth.shared.home.spots import Atlas
from hearth.shared.home.truth import witnesses
from hearth.shared.home.whereabouts import Whereabouts, has_looked
from hearth.shared.planning.model.plans import Action
from hearth.shared.runtime.bus.messages import Case

LEAST_CHANCE = 0.15  # of a thing's likeliest place, for it to be believed there
LEAD_WEIGHT = 50  # of a place that a thing is sure to be at, where a like episode weighs about 1


def remind(case: Case, beliefs: Beliefs, home: Whereabouts) -> list[Memory]:
    """Put each remembered thing at its likeliest place of those not yet looked at.

    Nothing remembered may make the goal seem reached. What would is left out, to be searched for,
    and the memories that are given back lead the search to it.
    """
    _withdraw(set(beliefs.remembered), case, beliefs)
    if case.doubting or not home.is_of(beliefs):
        return []
    refused = {x for action in case.banned for x in action.things}
    unseen = home.tracks.keys() - beliefs.things.keys() - refused
    portable = {x for x in unseen if "grabbable" in home.tracks[x].thing.attributes}
    _add_fixtures(unseen - portable, beliefs, home)
    _add_portables(portable, beliefs, home, case.observed_at)
    beliefs.unseen = {x: kind for x, kind in beliefs.unseen.items() if x not in beliefs.things}
    flattering = _flattering(case.goal, beliefs)
    kinds = {beliefs.things[x].type for x in flattering}
    hidden = {x for x in beliefs.remembered if beliefs.things[x].type in kinds}
    leads = [_lead(x, beliefs) for x in sorted(flattering)]
    _withdraw(hidden, case, beliefs)
    return leads


def _withdraw(things: set[int], case: Case, beliefs: Beliefs) -> None:
    choices = [c for each in case.goal.literals() for c in each.subject + each.object]
    choices += [c for role in case.goal.roles.values() for c in role.kinds + role.place]
    beliefs.unseen |= {x: beliefs.things[x].type for x in things.intersection(choices)}
    case.cast = {role: xs for role, xs in case.cast.items() if things.isdisjoint(xs)}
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
    """What lay on another portable thing comes after it."""
    for x in sorted(things, key=lambda x: (home.tracks[x].place in things, x)):
        track, chances = home.tracks[x], home.chances(x, now)
        around = {y: _around(x, y, beliefs, home) for y in chances if y in beliefs.things}
        left = [y for y in around if not has_looked(around[y], beliefs)]
        ruled_out = sum(chance for y, chance in chances.items() if y not in left)
        place = max(left, key=chances.__getitem__, default=None)
        if place is not None and chances[place] >= LEAST_CHANCE * (1 - ruled_out):
            beliefs.things[x], beliefs.remembered[x] = track.thing, track.seen_at
            beliefs.links.setdefault("inside", {})[x] = around[place]
            if place not in around[place]:
                beliefs.links.setdefault("on", {})[x] = [place]
            if place in beliefs.targets("close", beliefs.agent):
                beliefs.links["close"][beliefs.agent].append(x)


def _around(x: int, place: int, beliefs: Beliefs, home: Whereabouts) -> list[int]:
    """What a thing would be inside, were it at a place."""
    if place == home.tracks[x].place:
        within = place in home.tracks[x].links.get("inside", ())
    else:
        within = beliefs.is_room(place) or "containers" in beliefs.things[place].attributes
    outer = list(beliefs.targets("inside", place))
    return [*outer, place] if within else outer


def _flattering(goal: Goal, beliefs: Beliefs) -> set[int]:
    """The remembered things that seem to need nothing done, or that settle what `every` means."""
    found: set[int] = set()
    for literal in goal.literals():
        if literal.name != "did":
            subjects = _meant(literal.subject, goal, beliefs)
            objects = set(_meant(literal.object, goal, beliefs))
            true_of = set(witnesses(literal, subjects, objects, beliefs, ()))
            found |= set(subjects) - true_of if literal.negated else true_of
            if literal.name == "close":
                found |= objects.intersection(beliefs.targets("close", beliefs.agent))
    for name, role in goal.roles.items():
        if role.quantity == "every":
            found.update(_meant((name,), goal, beliefs))
    return found & beliefs.remembered.keys()


def _meant(term: Term, goal: Goal, beliefs: Beliefs) -> list[int]:
    """All that a term could mean, whatever else its roles ask."""
    wanted = {each for c in term for each in (goal.roles[c].kinds if is_role(c) else [c])}
    kinds = graph()
    return [
        x
        for x, thing in beliefs.things.items()
        if not wanted.isdisjoint((x, *kinds.lineage(thing.type), *thing.attributes))
    ]


def _lead(x: int, beliefs: Beliefs) -> Memory:
    shut = (y for y in beliefs.targets("inside", x) if "closed" in beliefs.things[y].states)
    place = next(shut, beliefs.room_of(x))
    moves = [] if place is None else [Atlas(beliefs).move(Action("", (place,)))]
    return Memory("the home", LEAD_WEIGHT, moves, same_home=True, sought=beliefs.things[x].type)
