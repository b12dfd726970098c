"""`hearth mcp`: serve the home to a language model."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Option

from hearth.shared.errors import SetupError
from hearth.tools.agent_connection import agent

ALLOW = "A folder whose files the tools may read; by default the current one. May be repeated."


def mcp(
    allow: Annotated[
        list[Path] | None, Option(exists=True, file_okay=False, resolve_path=True, help=ALLOW)
    ] = None,
) -> None:
    """Be an MCP server on stdio, with the tools do, plan, check, look, rules, why and cancel."""
    if not find_spec("mcp"):
        raise SetupError("this needs the `mcp` package: pip install mcp")
    from hearth.tools.mcp_server import server

    # Some hosts start their servers in the root folder, which nobody means to allow.
    here = [] if Path.cwd() == Path("/") else [Path.cwd()]
    server.folders = allow or here
    with agent():
        server.run()
