"""A goal that hands a thing over goes in, and what a robot that can't do so may do comes out."""

from msgspec.structs import replace

from hearth.services.interpreter.home import Home
from hearth.shared.home.goals import AGENT, Goal, Literal
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.domains import LACKS

GIVE = "give"
TO_NOBODY = "I see nobody to give it to, so I am only holding it."
HELD_OUT = "The robot can't hand things over, so it is holding it out."


def instead_of_giving(goal: Goal, home: Home) -> list[Goal]:
    """To stand by the person and hold the thing. It is tried only if no skill can give it."""
    beliefs = home.beliefs
    if GIVE not in beliefs.lacks and (LACKS, GIVE) not in world(beliefs.world).facts:
        return []
    *earlier, last = goal.stages
    gifts = [x for x in last if x.name == "holds" and x.subject != (AGENT,) and not x.negated]
    if len({gift.subject for gift in gifts}) != 1:
        return []
    held = [replace(x, subject=(AGENT,)) if x in gifts else x for x in last]
    stages = [*earlier, [*held, Literal("close", (AGENT,), gifts[0].subject)]]
    return [replace(goal, stages=stages, caveat=HELD_OUT)]
