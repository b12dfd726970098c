"""Keeps a task's `Progress` up to date: its notes, the stages that it has met, and its bans."""

from hearth.services.executor import (
    active_perception,
)
from hearth.services.executor.run import Run
from hearth.shared.home import steps
from hearth.shared.home.beliefs import Beliefs, Fact
from hearth.shared.home.conditions import expanded, unmet
from hearth.shared.home.goals import Literal, is_role
from hearth.shared.planning.model.models import VALUE
from hearth.shared.planning.model.plans import Action


def update_notes(run: Run, gains: list[Fact], losses: list[Fact], beliefs: Beliefs) -> None:
    progress = run.case.progress
    numbers = [fact[:-1] for fact in gains if fact[0] == VALUE]  # a new value replaces the old
    kept = (x for x in progress.notes if not (x in losses or x in gains or x[:-1] in numbers))
    progress.notes = [*kept, *(fact for fact in gains if steps.is_note(fact, beliefs))]


def pass_stages(run: Run, beliefs: Beliefs) -> None:
    """Move past each stage that is seen to hold, except the last, and settle its roles."""
    stages, progress = run.case.goal.stages, run.case.progress
    while not run.searching and progress.stage + 1 < len(stages) and not still_unmet(run, beliefs):
        if active_perception.is_goal_in_doubt(run, beliefs):
            return
        named = {c for x in stages[progress.stage] for c in x.subject + x.object if is_role(c)}
        progress.bindings |= {name: xs for name, xs in run.bindings.items() if name in named and xs}
        progress.stage, progress.since = progress.stage + 1, len(progress.history)


def still_unmet(run: Run, beliefs: Beliefs) -> list[Literal]:
    """The parts of the current stage that don't hold."""
    goal, progress = run.case.goal, run.case.progress
    literals = list(expanded(goal.stages[progress.stage], goal.roles, run.bindings))
    history = progress.history[progress.since :]
    return unmet(literals, beliefs, run.bindings, progress.notes, history)


def count_refusal(run: Run, action: Action, allowed: int) -> None:
    """An action that is refused too often is banned, and a role may then take another thing."""
    progress = run.case.progress
    run.refused.append(action)
    if run.refused.count(action) >= allowed:
        progress.banned.append(action)
        last = [*action.things[-1:]]
        progress.bindings = {name: xs for name, xs in progress.bindings.items() if xs != last}
