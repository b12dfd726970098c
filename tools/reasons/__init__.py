"""Why a task went as it did, for the console, `hearth why` and MCP."""

from hearth.tools.reasons.account import Why, explain

__all__ = ["Why", "explain"]
