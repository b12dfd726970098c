"""How a task begins, and how a stage ends it. There is no journal here."""

import time
from collections.abc import Iterator

import msgspec

from hearth.services.executor.run import Run
from hearth.services.executor.timetable import Timetable
from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.home import dates
from hearth.shared.home.goals import parse_goal, parse_term
from hearth.shared.home.timing import Pause, Timing
from hearth.shared.runtime.bus import messages as m


def new_run(task: m.Task) -> Run:
    _check(task)
    result = m.Result(task=task.task, id=task.id, status="failed", dry_run=task.dry_run)
    frozen = task.frozen or task.dry_run
    case = m.Case(task.text.strip(), task.goal, frozen=frozen, look=task.look, agents=task.agents)
    case.may = task.may
    run = Run(task.task, result, case, task.deadline and time.time() + task.deadline)
    run.timetable = Timetable(_timing(task), task.lasting, task.observe, began=time.time())
    return run


def _timing(task: m.Task) -> Timing | None:
    if not (task.at or task.by or task.every or task.when or task.lasting):
        return None
    if task.look or task.game is not None or task.domain is not None:
        raise BadInputError("only a chore in a scene or the home can be given times")
    for text in filter(None, (task.at, task.by, task.lasting)):
        dates.moment(text, time.time())
    if task.every and dates.span(task.every) is None:
        dates.weekdays(task.every)
    pauses = [Pause(time=task.at)] if task.at else []
    if task.when:
        pauses.append(Pause(appliances=parse_term(task.when.lower())))
    request = task.text.strip() if task.every and not task.when else ""
    return Timing(tuple(pauses), task.by, task.every, request)


def opening(task: m.Task, run: Run) -> m.Open:
    literals = (run.case.given or parse_goal(task.goal)).literals()
    return m.Open(
        task=run.key,
        turn=run.turn,
        scene=task.scene,
        game=task.game,
        domain=task.domain,
        problem=task.problem,
        file_names=task.file_names,
        after="" if run.case.in_home else task.after,
        id="" if task.id is None else str(task.id),
        observe=task.observe,
        agents=task.agents,
        hide_goal=bool(run.case.text or task.goal),
        named=sorted(
            {x for each in literals for x in each.subject + each.object if isinstance(x, int)}
        ),
        case=msgspec.Raw(msgspec.msgpack.encode(run.case)),
    )


def halted(run: Run, halt: m.Halt) -> Iterator[m.Message]:
    result = run.result
    result.answer, result.question, result.options = halt.answer, halt.question, halt.options
    if halt.status == "done" and run.timetable.asked:
        result.caveat = "The words asked for no chore, so the times that were given went unused."
    return run.finish(halt.status, halt.reason, learn=False)


def worlds_of(task: m.Task) -> list[str]:
    given = {"a scene": task.scene, "a game": task.game, "a domain": task.domain}
    return [name for name, content in given.items() if content is not None]


def _check(task: m.Task) -> None:
    if len(task.text) > limits.TEXT_CHARACTERS:
        raise BadInputError(f"a text may have at most {limits.TEXT_CHARACTERS:,} characters")
    if len(worlds := worlds_of(task)) > 1:
        raise BadInputError(f"a task has {worlds[0]} or {worlds[1]}, not both")
    if (task.domain is None) != (task.problem is None):
        raise BadInputError("a task in PDDL needs both a domain and a problem")
    if task.domain is not None and (task.text.strip() or task.goal or task.observe != "full"):
        raise BadInputError("a task in PDDL has its goal in its problem, and sees everything")
    if task.after and worlds:
        raise BadInputError("a task that follows another takes up its world, and names none")
    if task.text.strip() and task.goal:
        raise BadInputError("a task has a text or a goal, not both")
    if task.look and (task.text.strip() or task.goal or set(worlds) - {"a scene"}):
        raise BadInputError("a look is at a scene or the home, with no text and no goal")
    if not (task.text.strip() or task.goal or task.look or set(worlds) - {"a scene"}):
        raise BadInputError("a task needs a text or a goal")
    if task.deadline is not None and not task.deadline > 0:
        raise BadInputError("a deadline is a number of seconds above zero")
    if task.agents < 1:
        raise BadInputError("a task needs at least one agent")
    parse_goal(task.goal)
