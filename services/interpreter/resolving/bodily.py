"""Adapts an activity that was written for VirtualHome to a world where the agent has no body.

In goes a goal that has the agent sit, eat or dress. Out comes one that readies those things for
the speaker, with a caveat that says so.
"""

from msgspec.structs import replace

from hearth.services.interpreter.meaning import CannotError
from hearth.shared.home.beliefs import ME
from hearth.shared.home.goals import AGENT, Goal, Literal
from hearth.shared.home.words import words
from hearth.shared.home.worlds import VIRTUALHOME, World, world

LEFT_TO_YOU = "I do nothing bodily, such as sitting or eating, so I left that part to you."


def without_a_body(way: Goal, here: World) -> Goal:
    stages = [[new for each in stage for new in _instead(each, here)] for stage in way.stages]
    if stages == way.stages:
        return way
    if not any(stages):
        raise CannotError("I do nothing bodily, such as sitting or eating")
    return replace(way, stages=stages, caveat=f"{way.caveat} {LEFT_TO_YOU}".strip())


def _instead(literal: Literal, here: World) -> list[Literal]:
    if literal.name == "state" and literal.subject == (AGENT,):
        return []
    if literal.name == "on" and literal.subject == (AGENT,):
        return [replace(literal, name="close")]
    if literal.name == "on" and literal.object == (AGENT,):
        return [] if literal.negated else [Literal("holds", (ME,), literal.subject)]
    is_mimed = all(x in world(VIRTUALHOME).verbs and x not in here.verbs for x in literal.words)
    if literal.name != "did" or literal.negated or not is_mimed:
        return [literal]
    is_handed = literal.subject and literal.words[0] in words().groups["handed_over"]
    return [Literal("holds", (ME,), literal.subject)] if is_handed else []
