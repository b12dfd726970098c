"""The planner's entry point: a `Problem` goes in, and its plans or a `Conflict` come out."""

from hearth.shared.planning.effort import Effort
from hearth.shared.planning.model.models import unpack_model
from hearth.shared.planning.model.plans import Conflict, Plan, Problem, Recast
from hearth.shared.planning.search.candidates import candidates, recast_candidates
from hearth.shared.planning.teams.candidates import joint_candidates


def solve(problem: Problem, effort: Effort, recast: Recast | None = None) -> list[Plan] | Conflict:
    """Candidate plans, or a proof that there is none. Raises `LimitError` if it has neither."""
    model = unpack_model(problem.model)
    if model.team:
        return joint_candidates(problem, model, effort)
    found = candidates(problem, model, effort)
    if recast and not isinstance(found, Conflict):
        found += recast_candidates(recast.problem, effort)
    return found
