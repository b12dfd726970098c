"""Updates beliefs from a scene graph: earlier beliefs and a whole or partial view in, new out."""

from collections.abc import Iterable

from hearth.shared.home.beliefs import HANDS, Beliefs, Links, Thing, Uncertainty, in_lower_case
from hearth.shared.runtime.bus.messages import Observation

OVERLOOKED = 0.01  # a place is searched once the chance of a thing overlooked there is below this


def perceive(earlier: Beliefs | None, seen: Observation) -> Beliefs:
    things = {x: in_lower_case(thing) for x, thing in seen.things.items()}
    links = {relation.lower(): targets for relation, targets in seen.links.items()}
    if earlier is None or (seen.whole and not seen.partial):
        team = earlier.team if earlier else seen.team
        beliefs = Beliefs(seen.world, seen.agent, things, links, team=team)
        beliefs.unseen = {x: name.lower() for x, name in seen.classes.items()}
        beliefs.remembered = {x: at for x, at in seen.recalled.items() if x in things}
    else:
        beliefs = earlier
        if seen.whole:
            _clear_links_from(beliefs, things)
        beliefs.things |= things
        _merge(beliefs.links, links)
    evidence = seen.evidence or Uncertainty()
    beliefs.near_sighted = evidence.near_sighted
    beliefs.chances = {x: p for x, p in beliefs.chances.items() if x not in things}
    beliefs.chances |= evidence.chances
    if seen.whole:
        beliefs.passages, beliefs.lacks = seen.passages, seen.lacks
    if evidence.imagined:
        beliefs.drop(evidence.imagined)
    if seen.partial:
        _note_what_is_in_sight(beliefs, things.keys() - seen.recalled.keys(), evidence, seen.at)
    beliefs.unseen = {x: kind for x, kind in beliefs.unseen.items() if x not in beliefs.things}
    return beliefs


def _merge(links: Links, changes: Links) -> None:
    for relation, targets in changes.items():
        links.setdefault(relation, {}).update(targets)


def _clear_links_from(beliefs: Beliefs, sources: dict[int, Thing]) -> None:
    """Drops the old links from the things now seen, and any old belief that they are held."""
    for relation, targets in beliefs.links.items():
        kept = {x: ys for x, ys in targets.items() if x not in sources}
        if relation in HANDS:
            kept = {x: [y for y in ys if y not in sources] for x, ys in kept.items()}
        beliefs.links[relation] = kept


def _note_what_is_in_sight(
    beliefs: Beliefs, visible: set[int], evidence: Uncertainty, now: float
) -> None:
    """Marks as gone each thing that should be in sight and is not. Other beliefs persist."""
    rooms = {room for x in beliefs.members() if (room := beliefs.room_of(x)) is not None}
    at = set(beliefs.targets("close", beliefs.agent)) & visible
    gone = {
        x
        for x in beliefs.things.keys() - visible
        if not rooms.isdisjoint(beliefs.targets("inside", x))
        and not any("closed" in beliefs.things[y].states for y in beliefs.targets("inside", x))
        and not (evidence.near_sighted and beliefs.fixture_of(x) not in {x, *at, *rooms})
    }
    # A thing that has gone may be anywhere, so the search starts again. With faulty senses it does
    # so only once, or it would never end.
    if gone - beliefs.remembered.keys() and not (evidence.miss and beliefs.restarts):
        beliefs.searched, beliefs.glimpsed, beliefs.restarts = [], {}, beliefs.restarts + 1
    elif gone - beliefs.remembered.keys():
        beliefs.searched = [x for x in beliefs.searched if x not in rooms]
    if gone:
        beliefs.unseen |= {x: beliefs.things[x].type for x in gone}
        beliefs.drop(gone)
    beliefs.remembered = {x: then for x, then in beliefs.remembered.items() if x not in visible}
    if evidence.near_sighted:
        places = [x for x in at if "closed" not in beliefs.things[x].states]
    else:
        places = [x for x in visible if "open" in beliefs.things[x].states]
    _note_looks(beliefs, [*places, *rooms], evidence.miss)
    beliefs.visible = sorted(visible)
    beliefs.visited |= dict.fromkeys(rooms, now)


def _note_looks(beliefs: Beliefs, places: Iterable[int], miss: float) -> None:
    """Senses that may miss a thing must look into a place again before it counts as searched."""
    searched = set(beliefs.searched)
    for x in set(places) - searched:
        if (overlooked := beliefs.glimpsed.pop(x, 1.0) * miss) < OVERLOOKED:
            searched.add(x)
        else:
            beliefs.glimpsed[x] = overlooked
    beliefs.searched = sorted(searched)
