"""Decides when to look again: uncertain beliefs in, and a step to look at a thing out.

The agent looks again before it handles a thing that it has just failed to see, and before it relies
on one for the goal. Each look makes the thing surer, or shows that it is not there.
"""

from collections.abc import Iterator, Sequence

from hearth.services.executor.run import Run
from hearth.shared.home.beliefs import SURE, Beliefs
from hearth.shared.home.conditions import expanded, ground, witnesses
from hearth.shared.home.floor_plan import WALK
from hearth.shared.home.worlds import Names, world
from hearth.shared.planning.model.domains import DID
from hearth.shared.planning.model.plans import Action, Step

LIKELY = 0.8  # the least chance of a thing that the agent reaches for


def look_needed(run: Run, moment: Sequence[Step], beliefs: Beliefs) -> Step | None:
    """The look that is needed before these steps or, if there are none, before ending."""
    if not (beliefs.real_time and (beliefs.chances or beliefs.remembered)) or run.is_looking_again:
        return None
    approaches = world(beliefs.world).approaches
    handled = (
        x for step in moment if step.action.verb not in approaches for x in step.action.things
    )
    doubtful = [x for x in handled if x in beliefs.things and not _is_as_sure(x, LIKELY, beliefs)]
    is_last = run.whole and not moment
    for x in _relied_on(run, beliefs):
        if is_last or beliefs.visible is None or x in beliefs.visible:
            doubtful.append(x)
    place = next((beliefs.fixture_of(x) for x in doubtful if x not in beliefs.held()), None)
    if place is None:
        return None
    run.names.setdefault(place, Names(beliefs)[place])
    return Step(Action(WALK, (place,)))


def is_goal_in_doubt(run: Run, beliefs: Beliefs) -> bool:
    return beliefs.real_time and any(True for _ in _relied_on(run, beliefs))


def _relied_on(run: Run, beliefs: Beliefs) -> Iterator[int]:
    """The uncertain things without which some part of the goal would not hold."""
    goal = run.case.goal
    for literal in expanded(goal.stages[run.case.progress.stage], goal.roles, run.bindings):
        if literal.name == DID or literal.forbids:
            continue
        grounded = ground(literal, beliefs, run.bindings)
        both = grounded.subjects + grounded.objects
        doubtful = {x for x in both if not _is_as_sure(x, SURE, beliefs)}
        if not doubtful:
            continue
        true_of = witnesses(grounded, beliefs)
        if literal.negated:
            yield from () if true_of else (x for x in grounded.subjects if x in doubtful)
        elif len(true_of) >= literal.count:
            grounded.subjects = [x for x in true_of if x not in doubtful]
            unsure = [x for x in grounded.objects if x in doubtful]
            grounded.objects = [x for x in grounded.objects if x not in doubtful]
            if len(witnesses(grounded, beliefs) if grounded.subjects else ()) < literal.count:
                yield from (*(x for x in true_of if x in doubtful), *unsure)


def _is_as_sure(x: int, least: float, beliefs: Beliefs) -> bool:
    return beliefs.chance(x) >= least and x not in beliefs.remembered
