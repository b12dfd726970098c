"""`hearth mcp`, under the official client."""

import asyncio
import os
import re
import sys

import mcp
import pytest

from hearth.services.simulator.apartment import apartment
from hearth.shared.home.goals import parse_literal
from hearth.shared.home.scene import write_scene
from tests.agents import wait_until

RULE = 'never("no milk on the sofa", on(M,S)) :- is(M,milk), is(S,sofa).'


@pytest.mark.asyncio
async def test_a_client_does_a_chore_is_refused_and_cancels(new_agent):
    agent = new_agent(simulator_pace=0.2, simulator_tick=0.05)  # the server starts it
    (agent.home / "kb" / "rules").mkdir(parents=True)
    (agent.home / "kb" / "rules" / "mine.lp").write_text(RULE)
    server = mcp.StdioServerParameters(
        command=sys.executable, args=["-m", "hearth", "mcp"], env=agent.env
    )
    heard, moved = [], asyncio.Event()

    async def hear(progress, total, message):
        heard.append((progress, total, message))
        moved.set()

    async with mcp.Client(server) as client:

        async def call(tool, **arguments):
            answer = await client.call_tool(tool, arguments, progress_callback=hear)
            assert not answer.is_error, answer.content
            return answer.structured_content

        async def under_way(name):
            moved.clear()
            call_ = asyncio.create_task(call("do", id=name, text="feed me"))
            await moved.wait()
            return call_

        tools = {tool.name for tool in (await client.list_tools()).tools}
        assert tools == {"do", "plan", "check", "look", "rules", "why", "cancel"}
        planned = await call("plan", text="turn on the tv")
        assert planned["dry_run"] and "on tv" not in (await call("look"))["answer"]
        done = await call("do", id="tv", text="turn on the tv")
        assert (done["status"], done["steps"]) == ("done", planned["steps"])
        assert heard == [(1, 2, "walk to the TV"), (2, 2, "turn on the TV")]
        assert "on tv" in (await call("look"))["answer"]
        assert len((await call("why", id="tv"))["steps"]) == 2
        assert (await call("check", script="1. Walk to the TV\n2. Turn it off"))["valid"]

        refused = await call("do", goal=["on(milk, sofa)"])
        assert refused["status"] == "impossible" and "no milk on the sofa" in refused["reason"]
        lost = await client.call_tool("why", {"id": "nobody"})
        assert lost.is_error and "nobody" in lost.content[0].text

        first = await under_way("first")
        assert (
            (await call("cancel", id="first"))["status"] == (await first)["status"] == "cancelled"
        )
        (await under_way("second")).cancel()
        fetched = await asyncio.to_thread(agent.run, "fetch", "second")
        assert "Cancelled" in fetched.stdout
    wait_until(lambda: agent.stages() == [])


def served(agent, *options, cwd):
    command = ["-m", "hearth", "mcp", *map(str, options)]
    return mcp.Client(
        mcp.StdioServerParameters(command=sys.executable, args=command, env=agent.env, cwd=cwd)
    )


async def error_of(client, tool, **arguments):
    answer = await client.call_tool(tool, arguments)
    assert answer.is_error, answer.structured_content
    return answer.content[0].text


@pytest.mark.asyncio
async def test_an_unknown_argument_is_an_error_and_nothing_is_done(agent, tmp_path):
    async with served(agent, cwd=tmp_path) as client:
        before = (await client.call_tool("look", {})).structured_content["answer"]
        error = await error_of(client, "do", text="put the stamp on the bed", dry_run=True)
        assert "no argument dry_run" in error
        assert (await client.call_tool("look", {})).structured_content["answer"] == before
        for tool in (await client.list_tools()).tools:
            assert tool.input_schema["additionalProperties"] is False
            assert "no argument colour" in await error_of(client, tool.name, colour="red")


@pytest.mark.asyncio
async def test_only_regular_files_in_allowed_folders_are_read(agent, tmp_path):
    work, private = tmp_path / "work", tmp_path / "work-private"
    for folder in work, private:
        folder.mkdir()
        (folder / "flat.json").write_bytes(write_scene(apartment()))
    (work / "link.json").symlink_to(private / "flat.json")
    os.mkfifo(work / "pipe")
    refused = (
        str(private / "flat.json"),
        "../work-private/flat.json",
        "link.json",
        "pipe",
        ".",
        "\0",
    )

    async with served(agent, cwd=work) as client:
        assert not (await client.call_tool("look", {"scene": "flat.json"})).is_error
        for name in refused:
            assert "not a regular file" in await error_of(client, "look", scene=name)
        for tool, field in ("do", "game"), ("plan", "domain"), ("do", "problem"):
            assert "not a regular file" in await error_of(client, tool, **{field: "link.json"})
        assert "not a regular file" in await error_of(client, "check", script="", scene="pipe")

    async with served(agent, "--allow", private, cwd=work) as client:
        assert not (await client.call_tool("look", {"scene": "link.json"})).is_error
        assert "not a regular file" in await error_of(client, "look", scene="flat.json")


@pytest.mark.asyncio
async def test_the_rules_in_force_bind_a_client_and_it_lifts_none(new_agent, tmp_path):
    agent = new_agent().start()
    told = {"kept": "keep the fridge shut", "told": "never put knives in the dishwasher"}
    agent.batch([{"id": name, "text": text} for name, text in told.items()])
    lifting = "forget all the rules", "forget that", "undo that", "cancel all timers"

    async with served(agent, cwd=tmp_path) as client:

        async def call(tool, **arguments):
            return (await client.call_tool(tool, arguments)).structured_content

        for text in (*lifting, "stop keeping the fridge shut"):
            await call("do", text=text)
        assert "Only the owner" in (await call("cancel", id="kept"))["answer"]

        rules = await call("rules")
        assert len(rules["told"]) == 2 and "knives" in " ".join(rules["told"])
        assert "metal is never microwaved" in rules["against_harm"] and not rules["of_the_house"]

        script = "1. Walk to the fridge\n2. Open it\n3. Close it"
        assert "keep the fridge" in (await call("check", script=script))["reasons"][0]
        for goal in "state(fridge, open)", "inside(cutleryknife, dishwasher)":
            assert (await call("do", goal=[goal]))["status"] == "impossible"


HOME = """
speaker = "Anna"
start = "kitchen"
doors = [["kitchen", "study"]]
people.Anna.at = "kitchen"
people.Tom = { at = "study", is = "child", allergic = ["egg"] }
rooms.kitchen.table.on = ["apple", { kettle.contains = ["water"] }]
rooms.study.desk.on = ["red doll"]
rooms.study.shelf.on = ["blue doll"]
"""


@pytest.mark.asyncio
async def test_a_home_can_be_run_by_what_the_tools_say_of_themselves(new_agent, tmp_path):
    (tmp_path / "home.toml").write_text(HOME)
    agent = new_agent()
    agent.run("home", "load", tmp_path / "home.toml", check=True)

    async with served(agent, cwd=tmp_path) as client:

        async def call(tool, **arguments):
            return (await client.call_tool(tool, arguments)).structured_content

        seen = (await call("look"))["answer"]
        assert re.search(r"Anna \(\d+\).*speaking", seen) and "contains water" in seen
        assert re.search(r"Tom \(\d+\), child, allergic to egg", seen)
        apple = re.search(r"apple \((\d+)\)", seen)[1]
        assert (await call("do", goal=[f"holds(me, {apple})"], speaker="Tom"))["status"] == "done"
        assert re.search(r"Tom .*\n +holds: apple", (await call("look"))["answer"])

        asked = await call("plan", text="put the doll on the table")
        shown = await call("plan", text=next(x for x in asked["options"] if "shelf" in x))
        assert (await call("do", approves=shown["id"]))["steps"] == shown["steps"]
        assert re.search(r"table .*\n(.* on: .*\n)* +on: blue doll", (await call("look"))["answer"])

        [do] = (tool for tool in (await client.list_tools()).tools if tool.name == "do")
        described = do.input_schema["properties"]["goal"]["description"]
        for literal in re.findall(r"\w+\(\w+, [^()]*\)", described):
            assert str(parse_literal(literal)) == literal
