"""Hearth's tools for an MCP client. Their arguments are a task line's fields.

The caller is a language model, and is trusted less than the owner: it can't pass an argument that
would be ignored, read a file outside the allowed folders, or lift a rule.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, Literal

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
from hearth.tools.agent_connection import key_of
from hearth.tools.checking import check_line
from hearth.tools.reasons import explain
from hearth.tools.standing_orders import standing_orders

INSTRUCTIONS = """Hearth runs a home with a robot. `look` at it, then ask it to `do` a chore, in
words or as a goal. It plans the steps itself. It refuses what would break one of the home's
`rules`, and says which. `plan` shows what it would do, and `check` tests a plan of your own."""
TEXT = """In English: a chore ("bring Anna a glass of juice"), a question ("where are my keys?"),
news ("we're out of milk"), a new rule ("never put knives in the dishwasher"), or the answer to
Hearth's last `question`. "What can you do?" lists the chores that it knows by name."""
GOAL = """In place of text: literals that must all hold at the end. A thing is an id from `look`
(98), a class or a kind (mug, fruit: any one), or alternatives (98|99). A person is their name or
`me`, and the robot is `agent`. Use ids where two literals must mean the same thing. on(98, desk);
inside(apple, fridge); inside(98, kitchen); on(plate, table, 3), for at least three; holds(anna,
98), for the person has it; close(agent, sofa); contains(98, tea); covered(floor, dust); state(tv,
on), or off, open, closed, clean, hot, cold, cooked, sliced, folded; did(follow, anna), or guide,
greet. Put `not` before a literal to deny it: not covered(floor, dust)."""
SPEAKER = """The name or id of the person who asks, whom "me", "my" and "here" refer to. By default
it is the one whom `look` marks as speaking. Someone with no name goes by their class, as guest."""
SCENE = "The file of a home's description or a VirtualHome graph, to simulate in place of the home."
WORLD = "Which world's rules the scene runs by; by default home for .toml, virtualhome for a graph."
OBSERVE = "With partial, Hearth uses only what the robot can see, and searches for the rest."
AFTER = """The id of a task whose world and conversation this one takes up, as when it answers that
task's question. In the home, a task follows the last one by itself."""
DO = """Carry out a chore, or reply to a question. The result's `status` is one of: done (the goal
was seen to hold; `words` are the steps, and `answer` is any reply); impossible (proved so, or
forbidden by a rule; see `reason`); failed; rejected (bad input); cancelled; or unclear. If an
unclear result has a `question`, call this again with the answer as `text`, such as one of its
`options`."""
PLAN = """Say how a chore would be done, and do nothing. To go ahead with just that plan, call `do`
with the result's `id` as `approves`."""

Json = dict[str, Any]
Id = Annotated[str | int | None, Field(description="A name for the task, for `why` and `cancel`.")]
Text = Annotated[str | None, Field(description=TEXT)]
Goal = Annotated[list[str] | None, Field(description=GOAL)]
Speaker = Annotated[str | int | None, Field(description=SPEAKER)]
Scene = Annotated[str | None, Field(description=SCENE)]
World = Annotated[Literal["home", "virtualhome"] | None, Field(description=WORLD)]
Sight = Annotated[Observe | None, Field(description=OBSERVE)]
File = Annotated[str | None, Field(description="The path of such a file, in place of the home.")]
After = Annotated[str | int | None, Field(description=AFTER)]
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
    """An MCP server that rejects unknown arguments, which the library would silently drop."""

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
        """Refuses a file that isn't allowed. The message never reveals whether it exists."""
        with suppress(OSError, ValueError, RuntimeError):
            path = Path(name).expanduser().resolve()
            is_secret = any(path.is_relative_to(home() / folder) for folder in SECRET_FOLDERS)
            if any(map(path.is_relative_to, self.folders)) and not is_secret and path.is_file():
                return
        raise ToolError(f"{name!r} is not a regular file in a folder that the owner has allowed")


server = Server("hearth", instructions=INSTRUCTIONS, log_level="WARNING")
_keys: dict[str, str] = {}  # of this server's tasks by their ids, for the recording lags


def _carrier(dry_run: bool) -> Any:
    async def carry_out(
        context: Context[Any, Any],
        text: Text = None,
        goal: Goal = None,
        speaker: Speaker = None,
        id: Id = None,
        scene: Scene = None,
        world: World = None,
        game: File = None,
        domain: File = None,
        problem: File = None,
        observe: Sight = None,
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
        line.agents, line.approves, line.speaker, line.world = agents, approves, speaker, world
        with _as_tool_errors():
            line.after = None if after is None else _key(after)
            return _as_json(await _followed(line.task(Path(), dry_run=dry_run), context))

    return carry_out


server.add_tool(_carrier(dry_run=False), "do", description=DO)
server.add_tool(_carrier(dry_run=True), "plan", description=PLAN, annotations=READS)


@server.tool(annotations=READS)
async def look(
    context: Context[Any, Any],
    text: Annotated[
        str | None, Field(description="A question, in place of the whole list.")
    ] = None,
    speaker: Speaker = None,
    scene: Scene = None,
    world: World = None,
    observe: Sight = None,
) -> Json:
    """The people and things in the home, room by room, in `answer`. Nothing is changed.

    A line is a thing's states, its class and its id, as `dirty mug (98)`. What it bears is indented
    beneath it. Use the id in a goal, as on(98, desk), or in words, as "mug 98".
    """
    line = TaskLine(text=text, scene=scene, observe=observe, speaker=speaker, world=world)
    with _as_tool_errors():
        task = line.task(Path(), dry_run=True)
        task.look = "" if text else "words"
        return _as_json(await _followed(task, context))


@server.tool(annotations=READS)
async def rules() -> Json:
    """Every rule in force in the home, by where it comes from, and the timers that are set.

    You can add a rule by telling it to `do`. Only the owner can lift one.
    """
    with _as_tool_errors():
        return dict(msgspec.to_builtins(await run_sync(standing_orders)))


@server.tool(annotations=READS)
async def check(
    script: Annotated[str, Field(description="The plan: numbered English, calls, JSON or PDDL.")],
    text: Text = None,
    goal: Goal = None,
    speaker: Speaker = None,
    scene: Scene = None,
    world: World = None,
    domain: File = None,
    problem: File = None,
    by: By = None,
    repair: Annotated[bool, Field(description="Also give a valid plan close to it.")] = False,
) -> Json:
    """Whether a plan is `valid`; if not, the first `step` that fails and why. Nothing is done."""
    line = TaskLine(text=text, goal=goal, scene=scene, domain=domain, problem=problem, by=by)
    line.speaker, line.world = speaker, world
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
                # MCP requires progress to increase.
                told = int(told) + 1 if is_news else told + 1e-6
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
