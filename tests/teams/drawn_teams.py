"""Small random worlds with two actors, judged by the exhaustive search of drawn_worlds.py.

`python -m tests.teams.drawn_teams 3000` holds the planner against that many.
"""

import itertools
import random
import sys
import time
from collections import Counter
from dataclasses import replace

from hearth.shared.planning.effort import Effort
from hearth.shared.planning.model.plans import moments
from hearth.shared.planning.model.teams import Team
from hearth.shared.planning.teams.candidates import joint_candidates
from tests.planner.drawn_worlds import draw_world
from tests.planner.oracle import judged

FIRST, SECOND = "agent", "a2"
SECONDS = {FIRST: SECOND, "up": "up@1"}  # `up` is a note that each keeps for itself


def swapped(part, names):
    if isinstance(part, dict):
        return {names.get(key, key): value for key, value in part.items()}
    if isinstance(part, list | tuple | frozenset):
        return type(part)(swapped(each, names) for each in part)
    return names.get(part, part)


def draw_pair(rng):
    """A world that speaks of one agent, and the same with all that two can do written out."""
    drawn = draw_world(rng)

    def the_agents(variables, *parts):
        own = [name for name, kind in variables.items() if kind == "a"][: rng.random() < 0.8]
        rest = {name: kind for name, kind in variables.items() if name not in own}
        return rest, *swapped(parts, dict.fromkeys(own, FIRST))

    solo = replace(
        drawn,
        **{x: swapped(getattr(drawn, x), {"a1": FIRST}) for x in ("things", "facts", "goal")},
        actions={name: the_agents(*action) for name, action in drawn.actions.items()},
        rules=[the_agents(*rule) for rule in drawn.rules],
    )
    seconds = {f"{name}@1": swapped(action, SECONDS) for name, action in solo.actions.items()}
    rules = solo.rules + swapped(solo.rules, SECONDS)
    return solo, replace(solo, actions=solo.actions | seconds, rules=rules)


def outcome(seed):
    """What the planner said of one world. It fails an assertion if the search disagrees."""
    solo, joint = draw_pair(random.Random(seed))
    model, solvable = solo.model(), joint.has_a_plan()
    model.team = Team((FIRST, SECOND), personal=("up",))
    effort = Effort(deadline=time.time() + (60 if solvable else 0.5))
    plan = judged(joint_candidates, model, effort, solvable, seed)
    if isinstance(plan, str):
        return plan
    laid = [[model.atom(step.own_action) for step in each] for each in moments(plan.steps)]
    assert joint.accepts(itertools.chain(*laid)), f"seed {seed}: an invalid plan"
    for at, moment in enumerate(laid):
        things = [x for step in moment for x in set(step[1:])]
        assert len(things) == len(set(things)), f"seed {seed}: two touch one thing"
        assert len({"@" in step[0] for step in moment}) == len(moment), f"seed {seed}: two steps"
        reversal = itertools.chain(*laid[:at], moment[::-1])
        assert replace(joint, goal=["and"]).accepts(reversal), f"seed {seed}: order matters"
    if any(moment[1:] for moment in laid):
        return "side by side"
    return "done" if solo.has_a_plan() else "it takes two"


if __name__ == "__main__":
    print(dict(Counter(map(outcome, range(int(sys.argv[1]))))))
