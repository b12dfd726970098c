from functools import cache

from msgspec.structs import replace

from hearth.services.interpreter.stage import interpret
from hearth.services.simulator.apartment import apartment
from hearth.shared.model.beliefs import Thing
from hearth.shared.model.goals import is_role
from hearth.shared.model.scene import write_scene
from hearth.tools.commands.activities import all_seen


@cache
def scene():
    """A copy of the built-in apartment, for a task that must leave the home alone."""
    return write_scene(apartment())


@cache
def beliefs(*more_classes, partial=False):
    seen = all_seen(apartment())
    more = {9000 + n: Thing(name, "props", ("grabbable",)) for n, name in enumerate(more_classes)}
    return replace(seen, things=seen.things | more, visible=list(seen.things) if partial else None)


def spelt(goal):
    """A goal on one line, with each role in its place and `/` between stages."""

    def term(choices):
        role = goal.roles.get(choices[0]) if choices and is_role(choices[0]) else None
        return (str(replace(role, place=term(role.place))),) if role else choices

    return " / ".join(
        " ".join(str(replace(x, subject=term(x.subject), object=term(x.object))) for x in stage)
        for stage in goal.stages
    )


def goal_of(text, *more_classes):
    [goal] = interpret(text, beliefs(*more_classes))
    return spelt(goal)
