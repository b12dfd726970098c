"""The real simulator's word on a team's steps."""

import itertools
import re

from hearth.services.simulator.evolving_graph import EvolvingGraph
from hearth.shared.home.scene import HANDS, read_scene
from hearth.shared.runtime.bus.messages import Disturb
from tests.planner.flats import actions


def stop(who, after, change="stop"):
    """For `Ring.run`."""
    return lambda key: Disturb(task=key, change=change, thing=who, after=after)


def moment(line):
    """Each actor's action."""
    parts = [re.fullmatch(r"<char(\d+)> (.*)", part).groups() for part in line.split(" | ")]
    found = {int(actor): actions([step])[0] for actor, step in parts}
    assert len(found) == len(parts), line
    return found


def verbs_of(actor, lines):
    return [steps[actor].verb for steps in map(moment, lines) if actor in steps]


def scenes(content, lines):
    """The scene at the start and after each moment, whose steps must work in every order."""
    engine = EvolvingGraph(read_scene(content))
    found = [engine.scene()]
    for line in lines:
        steps, team = moment(line), found[-1].characters()
        touched = [x for step in steps.values() if step.verb != "walk" for x in set(step.things)]
        assert len(touched) == len(set(touched)), line
        for actor, step in steps.items():
            others = (x for x in team if x != team[actor])
            held = {y for x in others for y in found[-1].targets(x, *HANDS)}
            assert step.verb != "grab" or step.things[0] not in held, line
        for at, order in enumerate(itertools.permutations(steps)):
            trial = EvolvingGraph(found[-1]) if at else engine
            for actor in order:
                assert not trial.step(steps[actor], team[actor]), line
        found.append(engine.scene())
    return found
