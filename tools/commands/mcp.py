"""`hearth mcp`: serve the home to a language model."""

from importlib.util import find_spec

from hearth.shared.errors import SetupError
from hearth.tools.agent import agent


def mcp() -> None:
    """Be an MCP server on stdio, with the tools do, plan, check, look, why and cancel."""
    if not find_spec("mcp"):
        raise SetupError("this needs the `mcp` package: pip install mcp")
    from hearth.tools.mcp_server import server

    with agent():
        server.run()
