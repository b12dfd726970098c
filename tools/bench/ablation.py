"""Takes each precondition in turn out of the agent's model, and sees whether it is learned back."""

import os
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple
from unittest import mock

from msgspec.structs import replace

from hearth.client import new_key
from hearth.services.compiler import stage as compiler
from hearth.services.executor.stage import Executor
from hearth.services.interpreter import stage as interpreter
from hearth.services.memory.stage import Memory
from hearth.services.perception import stage as perception
from hearth.services.reasoner import stage as reasoner
from hearth.services.scorer.stage import Scorer
from hearth.services.simulator.stage import Simulator
from hearth.services.simulator.world import LiveHome
from hearth.shared.home.files import user_folder
from hearth.shared.home.worlds import VIRTUALHOME, world
from hearth.shared.planning.model.models import Text
from hearth.shared.planning.pddl.expressions import Expression, Item, sections, written
from hearth.shared.runtime.bus import wire
from hearth.shared.runtime.bus.messages import Disturb, Message, Observation, Result, Stepped, Task
from hearth.shared.runtime.bus.topics import TOPICS, topic_of
from hearth.shared.runtime.settings import settings
from hearth.tools.bench.report import Cell, Table
from hearth.tools.bench.suites import Suites

DOMAINS = ("blocks", "gripper", "logistics00")
PROBLEMS = 2  # the smallest of each domain's
ROUNDS = 3  # through all of a world's tasks
MOST_REFUSALS = 5
DEADLINE = 20.0
CHORES = (
    ["inside(apple, fridge)"],
    ["on(milk, desk)"],
    ["state(tv, on)", "state(agent, sitting)"],
    ["did(read, book)"],
    ["on(keys, bed)", "on(mail, bed)", "on(bananas, bed)"],
)


class Loss(NamedTuple):
    verb: str
    precondition: str
    action: str  # without it, in PDDL


class Outcome(NamedTuple):
    refusals: list[int]  # in each task
    undone: int


def ablation(suites: Suites) -> list[Table]:
    scene = suites.apartment().read_bytes()
    chores = [Task(task="", goal=goal, scene=scene, deadline=DEADLINE) for goal in CHORES]
    worlds = {"VirtualHome": (world(VIRTUALHOME).domain, chores)}
    for name in DOMAINS if suites.folder else ():
        assert suites.folder
        domain = (suites.folder / "pddl" / name / "domain.pddl").read_bytes()
        files = (suites.folder / "pddl" / name).glob("prob*")
        problems = sorted((path.read_bytes() for path in files), key=len)[:PROBLEMS]
        tasks = [Task(task="", domain=domain, problem=each, deadline=DEADLINE) for each in problems]
        worlds[name] = (Text(name, domain.decode()),), tasks
    rows: list[dict[str, Cell]] = []
    notes: list[str] = []
    for name, (texts, tasks) in worlds.items():
        used = _verbs_used(tasks)
        losses = suites.sample([loss for loss in _losses(texts) if loss.verb in used])
        outcomes = {
            loss: live(loss, tasks * ROUNDS)
            for loss in suites.progress.track(losses, description=name)
        }
        felt = {loss: each for loss, each in outcomes.items() if any(each.refusals)}
        missed = {loss: each for loss, each in felt.items() if not _learned(each)}
        notes += (
            f"Not learned: {loss.verb} needs {loss.precondition}; refusals {each.refusals}"
            for loss, each in missed.items()
        )
        rows.append(
            {
                "world": name,
                "taken out": len(losses),
                "caused a refusal": len(felt),
                "learned back": len(felt) - len(missed),
                "most refusals": max((sum(each.refusals) for each in felt.values()), default=0),
                "tasks not done": sum(each.undone for each in outcomes.values()),
            }
        )
    return [Table("Preconditions learned back", rows, notes)]


def _learned(outcome: Outcome) -> bool:
    """Whether it was learned in a few refusals, with none in the last round and all tasks done."""
    last = outcome.refusals[-len(outcome.refusals) // ROUNDS :]
    return sum(outcome.refusals) <= MOST_REFUSALS and not any(last) and not outcome.undone


def _losses(texts: Iterable[Text]) -> Iterator[Loss]:
    for section in (each for text in texts for each in sections(text, "domain")):
        if section.head == ":action" and ":precondition" in section:
            at = section.index(":precondition") + 1
            whole = section.bracket(section[at])
            parts: list[Item] = whole[1:] if whole.head == "and" else [whole]
            for part in parts:
                lesser = Expression(section.text, section.line)
                lesser += ["and", *(other for other in parts if other is not part)]
                action = " ".join(map(written, [*section[:at], lesser, *section[at + 1 :]]))
                yield Loss(str(section[1]), written(part), f"({action})")


def _verbs_used(tasks: list[Task]) -> set[str]:
    with new_agent() as run:
        lines = [each.line for task in tasks for each in run(task) if isinstance(each, Stepped)]
    return {line.strip("([").split()[0].strip("])").lower() for line in lines}


def live(loss: Loss, tasks: list[Task]) -> Outcome:
    """Runs tasks on an agent whose model lacks a precondition. Stops early if none is refused."""
    refusals, undone = [], 0
    with new_agent(loss) as run:
        for task in tasks:
            events = run(task)
            refusals.append(sum(bool(each.refusal) for each in events if isinstance(each, Stepped)))
            undone += not any(isinstance(each, Result) and each.status == "done" for each in events)
            if len(refusals) == len(tasks) // ROUNDS and not any(refusals):
                break
    return Outcome(refusals, undone)


@contextmanager
def new_agent(
    loss: Loss | None = None, home: Callable[[], LiveHome] | None = None
) -> Iterator[Callable[..., list[Message]]]:
    """All stages in this process, so that the domain can be changed on its way to perception."""

    def run(task: Task, *faults: Disturb) -> list[Message]:
        key, events = new_key(), []
        queue = deque[Message](replace(each, task=key, key=new_key()) for each in faults)
        queue.append(replace(task, task=key))
        while queue:
            message = queue.popleft()
            if loss and isinstance(message, Observation) and message.pddl:
                message.pddl = (_without(loss, Text(*message.pddl[0])), message.pddl[1])
            if handle := stages.get(TOPICS[topic_of(message)].consumer):
                queue += handle(wire.seal(message).open())
            else:
                events.append(message)
        return events

    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, HEARTH_HOME=folder):
        settings.cache_clear()
        if loss and loss.verb in world(VIRTUALHOME).verbs:
            (user_folder() / "actions").mkdir(parents=True)
            (user_folder() / "actions" / "lesser.pddl").write_text(loss.action, "utf-8")
        stages: dict[str, Callable[[Message], Iterable[Message]]] = {
            "simulator": Simulator(home() if home else None).handle,
            "perception": perception.handle,
            "interpreter": interpreter.handle,
            "memory": Memory().handle,
            "compiler": compiler.handle,
            "reasoner": reasoner.handle,
            "scorer": Scorer().handle,
            "executor": Executor().handle,
        }
        try:
            yield run
        finally:
            settings.cache_clear()


def _without(loss: Loss, domain: Text) -> tuple[str, str]:
    kept = (
        loss.action if each[:2] == [":action", loss.verb] else written(each)
        for each in sections(domain, "domain")
    )
    return domain.name, "\n".join(kept)
