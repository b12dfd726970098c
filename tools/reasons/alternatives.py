"""Takes a refused request, and gives other requests that could be made in its place.

Each one is planned as if it had been said, so it is possible, and it keeps every rule in force.
"""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import islice

from hearth.in_process import plan
from hearth.services.executor.journal import Lap
from hearth.services.interpreter.home import Home
from hearth.services.perception.graphs import perceive
from hearth.services.simulator import lasting_home
from hearth.services.simulator.event_log import EventLog
from hearth.services.simulator.scene_world import view_of
from hearth.shared.home.goals import AGENT, is_role
from hearth.shared.home.scene import read_scene
from hearth.shared.runtime.bus.messages import Open
from hearth.tools.reasons.sentences import wording

LIKE_THINGS_TRIED = 3
PLANNING_SECONDS = 3.0  # for each


def alternatives(lap: Lap) -> list[str]:
    """`lap` is the one that found the conflict."""
    case, conflict = lap.decision.case, lap.decision.conflict
    scene = None if case.request.in_home else _own_scene(lap.decision.task)
    if not (conflict and case.goal.literals() and (scene or case.request.in_home)):
        return []
    home = Home(perceive(None, view_of(read_scene(scene) if scene else lasting_home.current())))

    def is_possible(request: str) -> bool:
        result = plan(text=request, scene=scene, deadline=PLANNING_SECONDS)
        return result.status == "done" and bool(result.steps)

    things, kinds = _subject(lap, home)
    if conflict.remedy:  # which is of more use than an unrelated request
        things = []
    like = filter(is_possible, islice(_about_like_things(lap, kinds, home), LIKE_THINGS_TRIED))
    other = filter(is_possible, _other_requests(things[0], home) if things else [])
    return [*islice(like, 1), *islice(other, 1)]


def _own_scene(key: str) -> bytes | None:
    log = EventLog()
    with closing(log.db):
        return next((x.scene for x, _ in log.events(key) if isinstance(x, Open)), None)


def _subject(lap: Lap, home: Home) -> tuple[list[int], list[str]]:
    """The things that the refused part of the goal is about, and their kinds."""
    decision = lap.decision
    goal, refused = decision.case.goal, decision.conflict.goals if decision.conflict else []
    literal = min(goal.literals(), key=lambda each: str(each) not in refused)
    is_about_object = literal.name.startswith("holds") or literal.subject == (AGENT,)
    term = literal.object if is_about_object else literal.subject
    choices = [
        choice
        for each in term
        for choice in (
            (decision.bindings.get(each) or goal.roles[each].kinds) if is_role(each) else [each]
        )
    ]
    things = [x for x in choices if isinstance(x, int) and x in home.things]
    kinds = [x for x in choices if isinstance(x, str) and x != AGENT]
    return things or home.of_kinds(kinds), [home.things[x].type for x in things] or kinds


def _about_like_things(lap: Lap, kinds: list[str], home: Home) -> Iterator[str]:
    """The same request, about a thing of a sister kind: a spoon in place of a knife."""
    graph, case = home.graph, lap.decision.case
    request = case.request.text.rstrip(".!").lower()
    for kind in kinds[:1]:
        noun = re.compile(rf"\b{re.escape(graph.called(kind).lower())}\b")
        parents = graph.kinds[kind].parents if kind in graph.kinds else []
        smallest_first = sorted((home.of_kinds([each]) for each in parents), key=len)
        sisters = (home.noun(x) for family in smallest_first[:1] for x in family)
        for sister in dict.fromkeys(sisters) if noun.search(request) else ():
            if sister != graph.called(kind):
                yield sister.join(noun.split(request))


def _other_requests(x: int, home: Home) -> list[str]:
    surfaces = [y for y in home.of_kinds([wording().surface]) if y not in home.holders(x)]
    nearest_first = sorted(surfaces, key=lambda y: home.room_of(y) != home.room_of(x))
    surface = home.name(nearest_first[0]) if surfaces else "something"
    names = dict.fromkeys([f"the {home.noun(x)}", home.name(x)])  # the shorter may be unclear
    return [
        each.format(thing=name, surface=surface) for each in wording().instead for name in names
    ]
