"""`hearth do`: one task, shown as it happens."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated, NoReturn

import typer
from typer import Option

from hearth.client import Client, Planned, Progress, Result, Stepped, Task, Trouble, new_key
from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.planning.model.actors import steps_by_actor
from hearth.shared.runtime.bus.messages import Message
from hearth.tasks import EXIT_STATUS, TaskLine, rejected, result_line
from hearth.tools.agent_connection import agent, is_running, key_of
from hearth.tools.terminal import echo
from hearth.tools.terminal_timeline import Columns, chart

World = Annotated[str | None, Option(help="What runs the scene: home or virtualhome.")]
Speaker = Annotated[str | None, Option(help="The name or id of whoever asks.")]
AsJson = Annotated[bool, Option("--json", help="Print the result as one line of JSON.")]
Frozen = Annotated[bool, Option("--frozen", help="Learn nothing.")]


class Observe(StrEnum):
    full = "full"
    partial = "partial"


def do(
    words: Annotated[
        list[str] | None, typer.Argument(help="The task in words, or more literals after --goal.")
    ] = None,
    goal: Annotated[list[str] | None, Option(help="A literal, as 'on(apple, table)'.")] = None,
    scene: Annotated[str | None, Option(help="A VirtualHome graph, instead of the home.")] = None,
    game: Annotated[str | None, Option(help="An ALFWorld game, instead of the home.")] = None,
    domain: Annotated[str | None, Option(help="A PDDL domain, instead of the home.")] = None,
    problem: Annotated[str | None, Option(help="Its problem, or a BEHAVIOR activity.")] = None,
    world: World = None,
    speaker: Speaker = None,
    observe: Annotated[Observe, Option(help="How much the agent sees.")] = Observe.full,
    agents: Annotated[
        int, Option(min=1, max=limits.LARGEST_ID, help="How many characters share the work.")
    ] = 1,
    dry_run: Annotated[bool, Option("--dry-run", help="Plan, and do nothing.")] = False,
    as_json: AsJson = False,
    frozen: Frozen = False,
    deadline: Annotated[float | None, Option(help="Seconds before giving up.")] = None,
    after: Annotated[
        str | None, Option(metavar="ID", help="Take up that task's world and conversation.")
    ] = None,
    approve: Annotated[
        str | None, Option(metavar="ID", help="Carry out the plan that this dry run showed.")
    ] = None,
    at: Annotated[str | None, Option(help="When to begin: '07:00' or '10 minutes'.")] = None,
    by: Annotated[str | None, Option(help="When to have finished.")] = None,
    every: Annotated[str | None, Option(help="A routine: 'day', 'monday', '2 hours'.")] = None,
    when: Annotated[str | None, Option(help="An appliance that must finish first.")] = None,
    lasting: Annotated[str | None, Option("--for", help="How long it is to last.")] = None,
) -> None:
    """Do one task, given in words or as goal literals."""
    given = [os.fsencode(each).decode(errors="replace") for each in (goal or []) + (words or [])]
    if not (given or game or domain or problem or approve):
        raise BadInputError('say what to do, as in: hearth do "feed me"')
    line = TaskLine(new_key()[:6], scene=scene, game=game, observe=observe.value, deadline=deadline)
    line.goal, line.text = (given, None) if goal else (None, " ".join(given))
    line.domain, line.problem, line.agents = domain, problem, agents
    line.at, line.by, line.every, line.when, line.lasting = at, by, every, when, lasting
    line.world, line.speaker = world, speaker
    line.after = key_of(after) if after else None
    line.approves = approve
    try:
        task = line.task(Path(), frozen, dry_run)
    except BadInputError as error:
        conclude(rejected(line.id, error), as_json)
    with agent() as client:
        result = follow(client, task, quiet=as_json)
    if result.answer and not is_running():
        _warn_of_timers()
    show(result, as_json)
    if dry_run and result.steps and not (as_json or scene or game or problem or after):
        echo(f"To carry it out: hearth do --approve {result.id}", dim=True)
    raise typer.Exit(EXIT_STATUS[result.status])


def _warn_of_timers() -> None:
    from hearth.tools.timers import standing

    if any(each.kind != "rule" for each in standing()):
        echo("hearth: timers run only while the agent does: `hearth up`", fg="yellow", err=True)


def conclude(result: Result, as_json: bool) -> NoReturn:
    """Print a result, and exit with its status."""
    show(result, as_json)
    raise typer.Exit(EXIT_STATUS[result.status])


def show(result: Result, as_json: bool) -> None:
    if as_json:
        echo(result_line(result))
    elif result.answer and not result.steps and result.status == "done":
        echo(result.answer)
    elif result.question:
        echo(f"{result.reason[:1].upper()}{result.reason[1:]}. {result.question}", fg="yellow")
        for option in result.options:
            echo(f"  - {option}")
    elif result.status == "done":
        steps = f"{len(result.steps)} step{'s' * (len(result.steps) != 1)}"
        echo(
            f"Planned {steps}, and did none." if result.dry_run else f"Done in {steps}.", fg="green"
        )
    else:
        echo(f"{result.status.capitalize()}: {result.reason}", fg="red")
    if not as_json and result.answer and result.steps:
        echo(result.answer)
    if not as_json and result.caveat:
        echo(f"Note: {result.caveat}", fg="yellow")
    if not as_json and (result.steps or result.status == "impossible"):
        echo(f"For the reasons: hearth why {result.id or result.task}", dim=True)


def follow(client: Client, task: Task, quiet: bool) -> Result:
    narrator = _Narrator(task.agents)
    try:
        for event in client.follow(task):
            if not quiet:
                narrator.tell(event)
    except KeyboardInterrupt:
        return client.cancel(task.task)
    assert isinstance(event, Result)
    return event


class _Narrator:
    def __init__(self, agents: int) -> None:
        self.agents = agents
        self.understood = ""
        self.told = 0

    def tell(self, event: Message) -> None:
        match event:
            case Planned():
                if event.understood != self.understood:
                    echo(f"Goal: {event.understood}", bold=True)
                    self.understood = event.understood
                if event.cause:
                    echo(f"     New plan: {event.cause}", fg="yellow")
                if event.assumption:
                    echo(f"     Assuming: {event.assumption}", dim=True)
            case Stepped() if event.refusal and self.agents > 1:
                for who, words in steps_by_actor(event.words).items():
                    echo(f"     {who} could not {words}: {event.refusal}", fg="yellow")
            case Stepped() if event.refusal:
                echo(f"     Could not {event.words}: {event.refusal}", fg="yellow")
            case Stepped():
                self._step(event.number, event.words)
            case Progress():
                echo(f"     ... {event.words}", dim=True)
            case Trouble():
                echo(f"hearth: {event.reason}", fg="red", err=True)
            case Result():
                for number, words in enumerate(event.words, 1):
                    self._step(number, words)
                if lanes := "\n".join(chart(event.timeline)):
                    echo(f"\n{lanes}")

    def _step(self, number: int, words: str) -> None:
        if number <= self.told:
            return
        if self.agents == 1:
            echo(f"{number:3}. {words}")
        else:
            columns = Columns(self.agents)
            if not self.told:
                echo(columns.heading(), bold=True)
            echo(columns.moment(number, words))
        self.told = number
