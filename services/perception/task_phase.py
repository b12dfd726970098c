"""Beliefs in, and the task's phase out: searching, holding, transforming or placing."""

from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.kinds import graph

TRANSFORMED = {"hot", "cold", "clean"}


def phase(beliefs: Beliefs) -> str:
    held = beliefs.held()
    if not held:
        return "searching"
    if any(TRANSFORMED.intersection(beliefs.things[x].states) for x in held):
        return "placing"
    kinds = graph()
    near = {beliefs.things[x].type for x in beliefs.targets("close", beliefs.agent)}
    return "transforming" if any(kinds.inherited(kind, "affords") for kind in near) else "holding"
