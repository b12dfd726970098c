"""Amends the beliefs after a step with what no observation shows: the things that are shut away."""

from msgspec.structs import replace

from hearth.shared.home.beliefs import Beliefs, Fact
from hearth.shared.home.conditions import symbol
from hearth.shared.home.goals import AGENT
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.plans import Step

FIELDS = {"state": "states", "contains": "contains", "covered": "covered"}  # of a `Thing`


def keep_links(step: Step | None, before: Beliefs, after: Beliefs) -> bool:
    """Keep believing the links to things that are shut away, which no observation can show.

    They are added to `after`. Says whether there were any.
    """
    if after.visible is None or world(after.world).lists_contents:
        return False
    hidden = after.things.keys() - after.visible
    facts: list[Fact] = [
        (relation, symbol(x, after), y)
        for relation in ("on", "close")
        for x in (after.visible if relation == "on" else after.members())
        for y in before.targets(relation, x)
        if y in hidden and (x in after.members() or not after.targets("on", x))
    ]
    if step:
        facts = [fact for fact in facts if fact not in step.losses]
        facts += (x for x in step.gains if x[0] in ("on", "close") and x[2] in hidden)
    for relation, x, y in facts:
        source = after.agent if x == AGENT else int(x)
        if y not in (known := after.targets(str(relation), source)):
            after.links.setdefault(str(relation), {})[source] = [*known, int(y)]
    return bool(facts)


def assume_effects(step: Step | None, beliefs: Beliefs) -> bool:
    """Believe that the wash has cleaned the shirt, until the machine is opened and that is seen.

    Says whether anything in `beliefs` was changed.
    """
    if not step or beliefs.visible is None or not world(beliefs.world).has_supports:
        return False
    hidden = beliefs.things.keys() - beliefs.visible
    facts = [x for x in (*step.losses, *step.gains) if x[0] in FIELDS and x[1] in hidden]
    for fact in facts:
        thing, field, word = beliefs.things[int(fact[1])], FIELDS[str(fact[0])], str(fact[2])
        others = {*getattr(thing, field)} - {word}
        now = others | {word} if fact in step.gains else others
        beliefs.things[int(fact[1])] = replace(thing, **{field: tuple(sorted(now))})
    return bool(facts)
