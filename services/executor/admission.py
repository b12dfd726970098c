"""Turns a client's `Task` into a `Run`, and into the message that opens its world."""

import re
import time
from functools import cache

import msgspec
from msgspec import Struct

from hearth.services.executor.run import Run, Timetable
from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.home import dates
from hearth.shared.home.bodily_goals import only_in_virtualhome
from hearth.shared.home.case import Case, Request
from hearth.shared.home.files import BUILT_IN, commas
from hearth.shared.home.goals import parse_goal, parse_term
from hearth.shared.home.time_constraints import Pause, Timing
from hearth.shared.home.worlds import VIRTUALHOME
from hearth.shared.runtime.bus import messages as m


class StopWords(Struct, forbid_unknown_fields=True):
    """The words that ask to stop a chore, from kb/stop.toml."""

    verbs: str
    phrases: str
    filler: str


def new_run(task: m.Task) -> Run:
    """Raises `BadInputError` if the task's fields don't fit together."""
    _check(task)
    request = Request(task.text.strip(), task.goal, look=task.look, agents=task.agents)
    request.frozen, request.may = task.frozen or task.dry_run, task.may
    request.speaker = task.speaker
    request.deadline = task.deadline and time.time() + task.deadline
    result = m.Result(task=task.task, id=task.id, status="failed", dry_run=task.dry_run)
    timetable = Timetable(_timing(task), task.lasting, task.observe, began=time.time())
    return Run(task.task, result, Case(request), timetable=timetable)


def opening(task: m.Task, run: Run) -> m.Open:
    request = run.case.request
    literals = (request.given or parse_goal(task.goal)).literals()
    named = {x for each in literals for x in each.subject + each.object if isinstance(x, int)}
    is_mimed = request.in_home and any(map(only_in_virtualhome, literals))
    return m.Open(
        task=run.key,
        turn=run.turn,
        scene=task.scene,
        game=task.game,
        domain=task.domain,
        problem=task.problem,
        file_names=task.file_names,
        world=task.world or (VIRTUALHOME if is_mimed else ""),
        speaker=request.speaker,
        news=request.news.changes if request.news else [],
        after="" if request.in_home else task.after,
        id="" if task.id is None else str(task.id),
        observe=task.observe,
        agents=task.agents,
        hide_goal=bool(request.text or task.goal),
        named=sorted(named),
        case=msgspec.Raw(msgspec.msgpack.encode(run.case)),
    )


def worlds_of(task: m.Task) -> list[str]:
    """The worlds that a task brings, in words. With none, it acts in the home."""
    given = {"a scene": task.scene, "a game": task.game, "a problem": task.problem}
    return [name for name, content in given.items() if content is not None]


def asks_to_stop(text: str, chore: str) -> bool:
    """Whether a text says no more than to stop the chore that was asked for in those words.

    This can't be left to the interpreter, which reads a text only once the home is free.
    """
    words, said = _stop_words(), _words(text)
    filler, orders = commas(words.filler), commas(f"{words.verbs}, {words.phrases}")

    def without(phrases: list[str], text: str) -> str:
        longest_first = sorted(map(_words, phrases), key=len, reverse=True)
        return re.sub(rf"\b({'|'.join(longest_first)})\b", " ", text)

    rest = without(orders, said)
    if rest == said:
        return False
    # "Stop making tea" names the chore "make tea". "Stop the tap" may be a chore of its own.
    named = without(filler, rest).split()
    stems = {word[:3] for word in _words(chore).split()}
    is_named = all(word[:3] in stems for word in named)
    verbs = "|".join(map(_words, commas(words.verbs)))
    return not named or (is_named and bool(re.search(rf"\b({verbs}) \w+ing\b", said)))


@cache
def _stop_words() -> StopWords:
    return msgspec.toml.decode((BUILT_IN / "stop.toml").read_bytes(), type=StopWords)


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", re.sub("['\u2019]", "", text.lower())))


def _timing(task: m.Task) -> Timing | None:
    if not (task.at or task.by or task.every or task.when or task.lasting):
        return None
    if task.look or task.game is not None or task.problem is not None:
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


def _check(task: m.Task) -> None:
    if len(task.text) > limits.TEXT_CHARACTERS:
        raise BadInputError(f"a text may have at most {limits.TEXT_CHARACTERS:,} characters")
    if len(worlds := worlds_of(task)) > 1:
        raise BadInputError(f"a task has {worlds[0]} or {worlds[1]}, not both")
    if task.domain is not None and task.problem is None:
        raise BadInputError("a task in PDDL needs both a domain and a problem")
    if (task.world or task.speaker) and set(worlds) - {"a scene"}:
        raise BadInputError("only a scene or the home has a `world` and a `speaker`")
    if task.problem is not None and (task.text.strip() or task.goal or task.observe != "full"):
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
