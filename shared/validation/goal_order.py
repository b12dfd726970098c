"""Takes a model and a plan that can be carried out, and says what of the goal it fails to do.

A goal's stages are asked for in order. It is not enough that each holds in its turn: a plan that
turns the TV on first has not done "put the apple away, then turn on the TV".
"""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.model.models import Model, Stage, Subgoal, reached
from hearth.shared.planning.model.plans import Action


def unmet(model: Model, plan: Sequence[Action], chores: Sequence[tuple[int, int]]) -> list[Subgoal]:
    """The subgoals of the first stage that is never met.

    `chores` are runs of stages that were asked for in no order, so each is followed apart.
    """
    parts = [[*model.stages[first:end], Stage(())] for first, end in chores] or [model.stages]
    found = []
    for stages in parts:
        *_, replay = _states(replace(model, stages=stages), plan)
        at = next((n for n in range(len(stages) - 1) if not replay.holds(reached(n))), -1)
        found += [each for each in stages[at].subgoals if not replay.holds(each.formula)]
    return found


def too_early(model: Model, plan: Sequence[Action]) -> Iterator[tuple[int, Subgoal, Stage]]:
    """Each subgoal that a step brings about before the stage that was to come first.

    Gives the step's index, the subgoal and that stage. A step that the stage needs is no fault:
    the fridge must be opened to get the milk, even if it is also to be left open afterwards.
    """
    for number, (first, then) in enumerate(zip(model.stages, model.stages[1:], strict=False)):
        later = [each for each in then.subgoals if each not in first.subgoals]
        true_since: dict[Subgoal, int] = {}  # how many steps had been taken
        for taken, replay in enumerate(_states(model, plan)):
            holding = (each for each in later if replay.holds(each.formula))
            true_since = {each: true_since.get(each, taken) for each in holding}
            if replay.holds(reached(number)):
                break
        else:
            return
        for subgoal, since in true_since.items():
            if since:
                *_, without = _states(model, [*plan[: since - 1], *plan[since:taken]])
                if without.holds(reached(number)):
                    yield since - 1, subgoal, first


def _states(model: Model, plan: Sequence[Action]) -> Iterator[Replay]:
    """Yields the same `Replay` at the start and after each step, skipping impossible steps."""
    replay = Replay(model)
    replay.let_events_happen()
    yield replay
    for atom in map(model.atom, plan):
        if not replay.unmet(atom):
            replay.do(atom)
        yield replay
