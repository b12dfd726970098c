"""What a step does to things that are shut away: the step and beliefs in, amended beliefs out."""

from msgspec.structs import replace

from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.plans import Step

FIELDS = {"state": "states", "contains": "contains", "covered": "covered"}  # of a `Thing`


def assume(step: Step | None, beliefs: Beliefs) -> bool:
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
