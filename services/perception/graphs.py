"""Earlier beliefs and an observed scene graph, whole or in part, in; beliefs out."""

from hearth.shared.home.beliefs import Beliefs, Links, Thing, in_lower_case
from hearth.shared.runtime.bus.messages import Observation


def perceive(earlier: Beliefs | None, seen: Observation) -> Beliefs:
    things = {x: in_lower_case(thing) for x, thing in seen.things.items()}
    links = {relation.lower(): targets for relation, targets in seen.links.items()}
    if earlier is None or (seen.whole and not seen.partial):
        team = earlier.team if earlier else seen.team
        beliefs = Beliefs(seen.world, seen.agent, things, links, team=team)
        beliefs.unseen = {x: name.lower() for x, name in seen.classes.items()}
    else:
        beliefs = earlier
        if seen.whole:
            _clear_links_from(beliefs, things)
        beliefs.things |= things
        _merge(beliefs.links, links)
    if seen.partial:
        _note_what_is_in_sight(beliefs, set(things))
    beliefs.unseen = {x: kind for x, kind in beliefs.unseen.items() if x not in beliefs.things}
    return beliefs


def _merge(links: Links, changes: Links) -> None:
    for relation, targets in changes.items():
        links.setdefault(relation, {}).update(targets)


def _clear_links_from(beliefs: Beliefs, sources: dict[int, Thing]) -> None:
    for relation, targets in beliefs.links.items():
        beliefs.links[relation] = {x: ys for x, ys in targets.items() if x not in sources}


def _note_what_is_in_sight(beliefs: Beliefs, visible: set[int]) -> None:
    """Beliefs persist out of sight, but what should be in sight and is not has gone."""
    rooms = {room for x in beliefs.members() if (room := beliefs.room_of(x)) is not None}
    gone = {
        x
        for x in beliefs.things.keys() - visible
        if not rooms.isdisjoint(beliefs.targets("inside", x))
        and not any("closed" in beliefs.things[y].states for y in beliefs.targets("inside", x))
    }
    if gone - beliefs.remembered.keys():
        beliefs.searched = []  # they may have gone anywhere
    if gone:
        beliefs.unseen |= {x: beliefs.things[x].type for x in gone}
        beliefs.drop(gone)
    beliefs.remembered = {x: at for x, at in beliefs.remembered.items() if x not in visible}
    opened = (x for x in visible if "open" in beliefs.things[x].states)
    beliefs.searched = sorted({*beliefs.searched, *opened, *rooms})
    beliefs.visible = sorted(visible)
