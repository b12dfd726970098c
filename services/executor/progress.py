"""How far a task has got: its notes, and the stages that are behind it."""

from hearth.services.executor.monitor import is_note
from hearth.shared.home.beliefs import Beliefs, Fact
from hearth.shared.home.goals import Literal, is_role
from hearth.shared.home.truth import spelled_out, unmet
from hearth.shared.planning.model.models import VALUE
from hearth.shared.runtime.bus.messages import Case


def note(case: Case, gains: list[Fact], losses: list[Fact], beliefs: Beliefs) -> None:
    numbers = [fact[:-1] for fact in gains if fact[0] == VALUE]  # each has one value
    kept = (x for x in case.notes if not (x in losses or x in gains or x[:-1] in numbers))
    case.notes = [*kept, *(fact for fact in gains if is_note(fact, beliefs))]


def pass_stages(
    case: Case, cast: dict[str, list[int]], searching: bool, beliefs: Beliefs
) -> list[Literal]:
    """Pass each stage that is seen to hold, and give what is unmet of the one reached."""
    goal = case.goal
    while True:
        stage = goal.stages[case.stage]
        literals = [part for each in stage for part in spelled_out(each, goal.roles, cast)]
        left = unmet(literals, beliefs, cast, case.notes, case.history[case.since :])
        if left or searching or case.stage + 1 == len(goal.stages):
            return left
        named = {c for each in stage for c in each.subject + each.object if is_role(c)}
        case.cast |= {name: xs for name, xs in cast.items() if name in named and xs}
        case.stage, case.since = case.stage + 1, len(case.history)
