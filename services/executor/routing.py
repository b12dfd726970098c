"""Spells out the routes of a plan: its steps go in, and come out with a walk to each room passed.

The planner knows only that some route is open. A real robot is led from door to door, so that it
takes the route that the rules allow. A simulated one is, where the shortest route won't do.
"""

from collections.abc import Iterator

from hearth.services.executor.run import Run
from hearth.shared.home import floor_plan
from hearth.shared.home.beliefs import Beliefs, Fact
from hearth.shared.home.floor_plan import BARRED, BLOCKED, WALK, Way
from hearth.shared.home.goals import AGENT
from hearth.shared.home.situations import situation_of
from hearth.shared.home.worlds import Names, world
from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.model.plans import Action, Step


class NoRouteError(Exception):
    """Every route for a step breaks a rule, given what the agent will then be doing."""

    def __init__(self, action: Action, reason: str) -> None:
        super().__init__(reason)
        self.action = action


def with_routes(steps: list[Step], run: Run, beliefs: Beliefs) -> list[Step]:
    if not (world(beliefs.world).travels and (ways := floor_plan.ways(beliefs))):
        return steps
    model = situation_of(run.case, beliefs)
    doors = (beliefs.things[way.door] for way in ways if isinstance(way.door, int))
    is_plain = not (floor_plan.rules_of_place(model) or any("closed" in x.states for x in doors))
    if is_plain and not beliefs.real_time:
        return steps
    replay, routed = Replay(model), list[Step]()
    for step in steps:
        if step.action.verb in world(beliefs.world).travels:
            routed += _on_the_way(step, replay, run, beliefs)
        routed.append(step)
        atom: Fact = (step.action.verb, *step.action.things)
        if replay.ground(atom):
            replay.do(atom)
    return routed


def note_blocked(run: Run, action: Action, beliefs: Beliefs) -> bool:
    """If a walk that keeps failing is through a door, note that the door is blocked, and say so."""
    here = beliefs.room_of(beliefs.agent)
    for way in floor_plan.ways(beliefs) if action.verb in world(beliefs.world).travels else ():
        if (way.start, way.end) == (here, action.things[-1]):
            run.case.progress.notes += [
                (BLOCKED, way.start, way.end),
                (BLOCKED, way.end, way.start),
            ]
            run.refused = [each for each in run.refused if each != action]
            return True
    return False


def _on_the_way(step: Step, replay: Replay, run: Run, beliefs: Beliefs) -> Iterator[Step]:
    """The steps that take the agent, and whomever it leads, to the room of a step's last thing."""
    *company, target = step.action.things
    rooms = list(filter(beliefs.is_room, beliefs.things))
    here = next((x for x in rooms if replay.holds(("stands", AGENT, x))), None)
    there = next((x for x in rooms if x == target or replay.holds(("room", target, x))), None)
    if here is None or there is None or here == there or beliefs.targets("between", target):
        return
    shortest = floor_plan.routes(here, beliefs).get(there)
    if shortest is None:  # the map doesn't say how these rooms are joined
        return
    broken = {x: replay.broken((step.action.verb, *company, x)) for x in rooms if x != here}

    def is_open(way: Way) -> bool:
        obstacles: list[Fact] = [("state", way.door, "closed"), (BLOCKED, way.start, way.end)]
        obstacles.append((BARRED, way.end))
        return not (broken.get(way.end) or any(map(replay.holds, obstacles)))

    route = floor_plan.routes(here, beliefs, is_open).get(there)
    if route is None:
        rules = [rule.cited for x in shortest.rooms for rule in broken[x]]
        fault = f"would break the rule {rules[0]}" if rules else "is shut"
        raise NoRouteError(step.action, f"the way to {Names(beliefs)[target]} {fault}")
    for room in route.rooms if beliefs.real_time or route != shortest else ():
        if room != target:
            run.names.setdefault(room, Names(beliefs)[room])
            yield Step(Action(step.action.verb if company else WALK, (*company, room)))
