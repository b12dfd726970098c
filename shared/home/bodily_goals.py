"""Rewrites a goal in which the agent sits, eats or reads, so that the speaker gets to do so.

In VirtualHome the agent stands in for its user. In the world `home` it does nothing bodily, so it
seats the speaker or hands them the thing. kb/worlds/home.toml says how.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from hearth.shared.home.beliefs import ME
from hearth.shared.home.goals import AGENT, Goal, Literal
from hearth.shared.home.worlds import HOME, VIRTUALHOME, world

POSTURES = "sitting", "lying"


def only_in_virtualhome(literal: Literal) -> bool:
    """Whether a literal asks for a posture of the agent's, or an action, that `home` lacks."""
    if literal.negated:
        return False
    if literal.name == "did":
        here, there = (world(name).verbs.keys() & literal.words for name in (HOME, VIRTUALHOME))
        return bool(there) and not here
    is_posture = literal.name == "state" and literal.words[0] in POSTURES
    return literal.subject == (AGENT,) and (is_posture or literal.name == "on")


def for_the_speaker(goal: Goal) -> Goal:
    """The rewritten goal. If nothing would be left, it is unchanged, and so proves impossible."""
    *earlier, end = ([x for each in stage for x in _instead(each)] for stage in goal.stages)
    stages = [*filter(None, earlier), end]
    return replace(goal, stages=stages) if any(stages) else goal


def _instead(literal: Literal) -> Iterator[Literal]:
    outcomes = world(HOME).bodily
    if not only_in_virtualhome(literal):
        yield literal
    elif literal.name == "on":  # it was to sit there
        yield Literal("close", (ME,), literal.object)
    elif literal.name == "did":
        match outcomes.get(literal.words[0]):
            case None:
                yield literal
            case "holds":
                yield Literal("holds", (ME,), literal.subject)
            case "close":
                yield Literal("close", (ME,), literal.subject)
            case "on":
                yield Literal("state", literal.subject, words=("on",))
