"""`hearth mcp`, under the official client."""

import asyncio
import sys

import mcp
import pytest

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
        assert tools == {"do", "plan", "check", "look", "why", "cancel"}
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
