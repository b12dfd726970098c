"""Holds the planner's answer to what an exhaustive search knows."""

from hearth.shared.planning.effort import LimitError
from hearth.shared.planning.model.plans import Conflict, Problem


def judged(candidates, model, effort, solvable, seed):
    """The best plan; or `failed` or `impossible`, which is an error where there is one."""
    try:
        found = candidates(Problem(), model, effort)
    except LimitError as limit:
        assert not solvable, f"seed {seed}: a plan was missed: {limit}"
        return "failed"
    if isinstance(found, Conflict):
        assert not solvable, f"seed {seed}: a false proof"
        return "impossible"
    return found[0]
