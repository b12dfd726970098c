"""Hearth's tools for an MCP client. Their arguments are a task line's fields.

The caller is a language model, and is trusted less than the owner: it can't pass an argument that
would be ignored, read a file outside the allowed folders, or lift a rule.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

import anyio
import msgspec
from anyio.to_thread import run_sync
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, Tool, ToolAnnotations
from pydantic import Field

from hearth.client import AsyncClient, NoAgentError, Planned, Progress, Result, Stepped, Task
from hearth.shared.errors import BadInputError
from hearth.shared.runtime.bus.messages import Observe, new_key
from hearth.shared.runtime.folders import home
from hearth.shared.text import listed
from hearth.tasks import TaskLine, result_line
from hearth.tools.agent import key_of
from hearth.tools.checking import check_line
from hearth.tools.reasons import explain

Json = dict[str, Any]
Id = Annotated[str | int | None, Field(description="A name for the task, for `why` and `cancel`.")]
Text = Annotated[str | None, Field(description="The chore or the question, in English.")]
Goal = Annotated[
    list[str] | None,
    Field(description="In place of text: literals, as on(mug, 12) and state(tv, on)."),
]
Scene = Annotated[
    str | None, Field(description="A VirtualHome graph's file, in place of the home.")
]
File = Annotated[str | None, Field(description="The path of such a file, in place of the home.")]
After = Annotated[str | int | None, Field(description="The id of a task to carry on from.")]
Approves = Annotated[
    str | int | None,
    Field(description="In place of text: the id of a `plan`, to do just what it showed."),
]
Deadline = Annotated[float | None, Field(description="Seconds before giving up.")]
At = Annotated[str | None, Field(description="When to begin, as 07:00 or 10 minutes.")]
By = Annotated[str | None, Field(description="When to have finished.")]
Every = Annotated[str | None, Field(description="For a routine: day, monday or 2 hours.")]
When = Annotated[str | int | None, Field(description="An appliance that must finish first.")]
Lasting = Annotated[str | None, Field(description="How long the goal's states are to last.")]
Agents = Annotated[int | None, Field(description="How many characters share the work.", ge=1)]
FILE_FIELDS = ("scene", "game", "domain", "problem")
SECRET_FOLDERS = ("keys", "run")  # of the agent's home, which may lie in an allowed folder
READS = ToolAnnotations(read_only_hint=True)


class Server(MCPServer):
    """The library drops an argument that a tool doesn't know. Here that is an error."""

    folders: Sequence[Path] = ()  # in which a tool may be given a file

    async def list_tools(self) -> list[Tool]:
        tools = await super().list_tools()
        for tool in tools:
            tool.input_schema["additionalProperties"] = False
        return tools

    async def call_tool(
        self, name: str, arguments: Json, context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := [x for x in arguments if x not in known]):
                raise ToolError(
                    f"{name} has no argument {listed(unknown, 'or')}, so nothing was done."
                    f" It takes {listed(list(known))}"
                )
        for field in FILE_FIELDS:
            if isinstance(path := arguments.get(field), str):
                self._check_file(path)
        return await super().call_tool(name, arguments, context)

    def _check_file(self, name: str) -> None:
        """The one message for every case doesn't tell which files exist."""
        with suppress(OSError, ValueError, RuntimeError):
            path = Path(name).expanduser().resolve()
            is_secret = any(path.is_relative_to(home() / folder) for folder in SECRET_FOLDERS)
            if any(map(path.is_relative_to, self.folders)) and not is_secret and path.is_file():
                return
        raise ToolError(f"{name!r} is not a regular file in a folder that the owner has allowed")


server = Server(
    "hearth",
    instructions="Hearth runs a home. `look` at it, then ask it to `do` a chore. It refuses what"
    " would break a rule of the house, and says which. `check` your own plans first.",
    log_level="WARNING",
)
_keys: dict[str, str] = {}  # of this server's tasks by their ids, for the recording lags


def _carrier(dry_run: bool) -> Any:
    async def carry_out(
        context: Context[Any, Any],
        text: Text = None,
        goal: Goal = None,
        id: Id = None,
        scene: Scene = None,
        game: File = None,
        domain: File = None,
        problem: File = None,
        observe: Observe | None = None,
        deadline: Deadline = None,
        after: After = None,
        agents: Agents = None,
        at: At = None,
        by: By = None,
        every: Every = None,
        when: When = None,
        lasting: Lasting = None,
        approves: Approves = None,
    ) -> Json:
        name = new_key()[:6] if id is None else id
        line = TaskLine(name, text, goal, scene, game, observe, deadline, None, domain, problem)
        line.at, line.by, line.every, line.when, line.lasting = at, by, every, when, lasting
        line.agents, line.approves = agents, approves
        with _as_tool_errors():
            line.after = None if after is None else _key(after)
            return _as_json(await _followed(line.task(Path(), dry_run=dry_run), context))

    return carry_out


server.add_tool(
    _carrier(dry_run=False),
    "do",
    description="Carry out a chore, or answer a question. The status is done, impossible (proved,"
    " or forbidden by a rule), failed, unclear (see `question`), rejected or cancelled.",
)
server.add_tool(
    _carrier(dry_run=True),
    "plan",
    description="Say how a chore would be done, and do nothing.",
    annotations=READS,
)


@server.tool(annotations=READS)
async def look(
    context: Context[Any, Any],
    text: Annotated[
        str | None, Field(description="A question, in place of the whole list.")
    ] = None,
    scene: Scene = None,
    observe: Observe | None = None,
) -> Json:
    """What is in the home, room by room, with each thing's id and state, in `answer`."""
    with _as_tool_errors():
        task = TaskLine(text=text, scene=scene, observe=observe).task(Path(), dry_run=True)
        task.look = "" if text else "words"
        return _as_json(await _followed(task, context))


@server.tool(annotations=READS)
async def check(
    script: Annotated[str, Field(description="The plan: numbered English, calls, JSON or PDDL.")],
    text: Text = None,
    goal: Goal = None,
    scene: Scene = None,
    domain: File = None,
    problem: File = None,
    by: By = None,
    repair: Annotated[bool, Field(description="Also give a valid plan close to it.")] = False,
) -> Json:
    """Whether a plan is `valid`; if not, the first `step` that fails and why. Nothing is done."""
    line = TaskLine(text=text, goal=goal, scene=scene, domain=domain, problem=problem, by=by)
    with _as_tool_errors():
        return dict(msgspec.to_builtins(await run_sync(check_line, script, line, repair)))


@server.tool(annotations=READS)
async def why(id: str | int) -> Json:
    """Why each step of a task was taken, or why the task was refused."""
    with _as_tool_errors():
        return dict(msgspec.to_builtins(await run_sync(explain, str(id))))


@server.tool()
async def cancel(id: str | int) -> Json:
    """Stop a task that is under way, or end the timers that it set, and give its result."""
    with _as_tool_errors():
        return _as_json(await AsyncClient().cancel(_key(id), may="ask"))


async def _followed(task: Task, context: Context[Any, Any]) -> Result:
    """A request that is cancelled takes its task with it."""
    client, total, told = AsyncClient(), None, 0.0
    _keys[str(task.id)], task.may = task.task, "ask"
    try:
        async for event in client.follow(task):
            if isinstance(event, Planned):
                total = event.done + len(event.words)
            elif isinstance(event, Stepped | Progress):
                is_news = isinstance(event, Stepped) and not event.refusal and event.number > told
                told = int(told) + 1 if is_news else told + 1e-6  # it must always grow
                await context.report_progress(told, total, event.words)
    except anyio.get_cancelled_exc_class():
        with anyio.CancelScope(shield=True), suppress(LookupError, NoAgentError):
            await client.cancel(task.task, may="ask")
        raise
    assert isinstance(event, Result)
    return event


def _key(name: str | int) -> str:
    return _keys.get(str(name)) or key_of(str(name))


def _as_json(result: Result) -> Json:
    return dict(msgspec.json.decode(result_line(result)))


@contextmanager
def _as_tool_errors() -> Iterator[None]:
    try:
        yield
    except (BadInputError, LookupError, NoAgentError) as error:
        raise ToolError(str(error)) from None
