import uuid
from functools import cache

from msgspec.structs import replace

from hearth.services.interpreter.stage import handle
from hearth.services.simulator.apartment import apartment
from hearth.shared.home.beliefs import Thing
from hearth.shared.home.case import Request
from hearth.shared.home.goals import is_role
from hearth.shared.home.scene import write_scene
from hearth.shared.runtime.bus.messages import Case, Halt, Perceived
from hearth.tools.activity_listing import all_seen


class NotActedOnError(Exception):
    def __init__(self, halt):
        super().__init__(halt.reason or halt.answer)
        self.halt = halt


@cache
def scene():
    """A copy of the built-in apartment, for a task that must leave the home alone."""
    return write_scene(apartment())


@cache
def beliefs(*more_classes, partial=False):
    seen = all_seen(apartment())
    more = {9000 + n: Thing(name, "props", ("grabbable",)) for n, name in enumerate(more_classes)}
    return replace(seen, things=seen.things | more, visible=list(seen.things) if partial else None)


def interpret(text, seen=None):
    """The goals for some words, the likeliest first."""
    case = Case(Request(text), (seen or beliefs()).pack())
    [reply] = handle(Perceived(task=uuid.uuid4().hex, case=case))
    if isinstance(reply, Halt):
        raise NotActedOnError(reply)
    return reply.case.readings


def reply_to(text, seen=None):
    """The answer or the question back, for words that ask for no deed."""
    try:
        goals = interpret(text, seen)
    except NotActedOnError as error:
        return error.halt
    raise AssertionError(f"it would {goals[0].words}")


def spelt(goal, seen=None):
    """A goal on one line, with `/` between stages, and each thing as its class.

    A role is written out. A thing that has namesakes has the class of its place after `@`.
    """
    seen = seen or beliefs()

    def name(x):
        kind = seen.things[x].name or seen.things[x].type
        if sum(thing.type == kind for thing in seen.things.values()) <= 1:
            return kind
        return f"{kind}@{seen.things[next(seen.holders(x), None) or seen.room_of(x)].type}"

    def term(choices):
        if choices and is_role(choices[0]):
            role = goal.roles[choices[0]]
            return (str(replace(role, kinds=term(role.kinds), place=term(role.place))),)
        return tuple(name(x) if isinstance(x, int) else x for x in choices)

    return " / ".join(
        " ".join(str(replace(x, subject=term(x.subject), object=term(x.object))) for x in stage)
        for stage in goal.stages
    )


def goal_of(text, *more_classes):
    [goal] = interpret(text, beliefs(*more_classes))
    return spelt(goal, beliefs(*more_classes))
