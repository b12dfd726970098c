"""`hearth.check`: where someone else's plan goes wrong, by Hearth's rules and by the simulator."""

from collections.abc import Sequence
from typing import Unpack

from msgspec import Struct
from msgspec.structs import replace

import time
from hearth.shared.home.processes import forecast
from hearth.shared.home import dates
from hearth.shared.home.time_constraints import Timing
from hearth.in_process import Fields, standing_timers, task_of
from hearth.services.executor.admission import new_run, opening, worlds_of
from hearth.services.perception import stage as perception
from hearth.services.simulator.loading import ENGINES
from hearth.services.simulator.starting_scene import starting_scene
from hearth.services.simulator.home_description import read_home
from hearth.services.simulator.pddl import PddlWorld
from hearth.services.simulator.scene_world import team_of, view_of
from hearth.shared.errors import BadInputError
from hearth.shared.home.beliefs import unpack
from hearth.shared.home.goals import parse_goal
from hearth.shared.home.scene import Scene, write_scene
from hearth.shared.home.situations import situation
from hearth.shared.home.time_constraints import Listed
from hearth.shared.planning.search.temporal import has_times
from hearth.shared.home.worlds import world
from hearth.shared.runtime import store
from hearth.shared.runtime.bus import messages as m
from hearth.shared.validation.plan_lines import lay_out
from hearth.shared.validation.mentions import UnknownThingError
from hearth.shared.validation.script_player import Reading
from hearth.shared.validation.prose import read_script
from hearth.shared.validation.repair import Repair
from hearth.shared.validation.steps import Step
from hearth.shared.validation.validator import Validator

MOST_STEPS = 500
MOST_PDDL_STEPS = 20_000


class Read(Struct, omit_defaults=True):
    """What one step was taken to mean."""

    step: int
    text: str
    action: str = ""  # in the world's own script
    fault: str = ""  # why it could not be read
    skipped: bool = False  # it is a recovery that was not called for


class Report(Struct, omit_defaults=True):
    valid: bool
    step: int | None = None  # the first that fails, counted from 1
    line: str = ""
    reasons: list[str] = []
    simulator_accepts: bool | None = None  # whether the simulator allows that step
    repair: list[str] | None = None
    dropped: list[str] = []  # steps that no repair could keep
    read: list[Read] = []
    prose: list[str] = []  # lines that were taken for talk, and not for steps


def check(script: str, *, repair: bool = False, **fields: Unpack[Fields]) -> Report:
    """A report on a plan's text, in a task's world and against its goal, if it has one.

    Nothing is done or written. A world or a goal that can't be read raises `BadInputError`.
    """
    task = task_of(fields)
    in_home = not worlds_of(task)
    if in_home:
        from hearth.services.simulator.lasting_home import current

        task.scene = write_scene(current())
    return report(script, task, in_home, repair)


def report(script: str, task: m.Task, in_home: bool, repair: bool) -> Report:
    timers = standing_timers() if in_home else []
    with store.unsaved():
        case = _case(task, in_home, timers)
    beliefs = unpack(case.beliefs)
    if not world(beliefs.world).has_kinds and has_times(situation(beliefs)):
        raise BadInputError("a plan with durations or timed literals can't be checked; VAL can")
    items = lay_out(script)
    scene = None if task.scene is None else _scene(task)

    def new_validator() -> Validator:
        return Validator(case, ENGINES[beliefs.world](scene) if scene else None)

    validator = new_validator()
    steps, prose = read_script(items, validator.reader(), validator.player.resolver)
    if scene and (team := team_of(scene, 1 + max((step.actor for step in steps), default=0))):
        beliefs = unpack(case.beliefs)
        case.beliefs = replace(beliefs, team=max(team, beliefs.team, key=len)).pack()
        validator = new_validator()
    if len(steps) > (most := MOST_STEPS if scene else MOST_PDDL_STEPS):
        raise BadInputError(f"a script may have at most {most:,} steps")
    found = Report(False, prose=prose)
    reading = validator.play(steps)
    found.read = _read(steps, reading, validator)
    if len(reading) < len(steps):
        found.step, found.line = found.read[len(reading)].step, steps[len(reading)].text
        found.reasons, found.simulator_accepts = validator.objections, validator.simulator_accepts
    elif not steps and (prose or not case.goal.literals()):
        found.reasons = ["no step was found in it"]
    else:
        found.reasons = [*validator.shortfalls(), *_lateness(task, case, validator)]
        found.valid = not found.reasons
    if repair:
        mender = Repair(new_validator().player, [each for each in reading if each])
        actions, found.dropped = mender.plan(steps[len(reading) :]), mender.dropped
        retrial = new_validator()
        if actions is not None and retrial.accepts(actions) and not _lateness(task, case, retrial):
            found.repair = list(map(validator.line, actions))
    return found


def _lateness(task: m.Task, case: m.Case, validator: Validator) -> list[str]:
    """By how much the steps would miss the time that was asked for, with their waits."""
    timing, now = case.goal.timing or Timing(), time.time()
    if not (by := task.by or timing.by):
        return []
    resumed = now
    for pause in filter(None, [task.at, *(each.time for each in timing.pauses)]):
        resumed = max(resumed, dates.moment(pause, resumed))
    seconds = forecast(validator.taken, unpack(case.beliefs), case.goal.literals()).now
    if (late := resumed + seconds - dates.moment(by, now)) <= 0:
        return []
    return [f"it takes {dates.span_in_words(seconds)}, and ends {dates.span_in_words(late)} late"]


def _case(task: m.Task, in_home: bool, timers: list[Listed]) -> m.Case:
    """The task's case, with its first beliefs and its goal."""
    if task.lasting or (task.when and task.by):
        raise BadInputError("a script has no times of its own, so that can't be checked")
    if task.game is not None:
        raise BadInputError(
            "a script is checked in a scene or in a PDDL problem, and not in a game"
        )
    has_goal = task.text or task.goal or task.problem
    run = new_run(task if has_goal else replace(task, look="words", at="", by=""))
    run.case.request.in_home, run.case.request.look, run.case.request.timers = in_home, "", timers
    start = opening(task, run)
    if task.problem:
        seen = PddlWorld(start).observe(True)
    else:
        seen = view_of(_scene(task), task.agents)
    [message] = perception.handle(replace(seen, case=start.case))
    if isinstance(message, m.Perceived) and (task.text or in_home):
        from hearth.services.interpreter import stage as interpreter

        [message] = interpreter.handle(message)
    elif isinstance(message, m.Perceived):
        message.case.readings = [parse_goal(task.goal)]
    if not isinstance(message, m.Perceived | m.Situation):
        raise BadInputError(getattr(message, "reason", "") or "those words ask for no chore")
    return message.case


def _read(steps: Sequence[Step], reading: Reading, validator: Validator) -> list[Read]:
    numbers = {moment: at for at, moment in enumerate(dict.fromkeys(s.moment for s in steps), 1)}
    reading, read = reading.copy(), []
    for at, step in enumerate(steps):
        fault = step.fault
        if at == len(reading):
            try:  # after the first failure, the places of things are unknown
                anywhere = replace(step, things=tuple(replace(x, place=None) for x in step.things))
                reading.append(None if fault else validator.player.choices(anywhere, reading)[0])
            except UnknownThingError as error:
                fault = str(error)
                reading.append(None)
        action = reading[at]
        line = validator.line(action) if action else ""
        read.append(Read(numbers[step.moment], step.text, line, fault, not (action or fault)))
    return read


def _scene(task: m.Task) -> Scene:
    return starting_scene(read_home(task.scene or b"", task.world), task.world, task.speaker)
