"""Hearth: a household task agent.

`plan` and `check` work in this process. `hearth.client` speaks to a running agent, `hearth.world`
gives it a world of your own, and `hearth.engine` is a planner for unified-planning.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from hearth.shared.home import knowledge_folder

if TYPE_CHECKING:
    from hearth.checking import check
    from hearth.in_process import plan

__all__ = ["check", "plan"]
_MODULES = {"plan": "hearth.in_process", "check": "hearth.checking"}

if not TYPE_CHECKING:

    def __getattr__(name):
        """Every process of the agent imports this package, and few need the planner."""
        if name not in _MODULES:
            raise AttributeError(f"module 'hearth' has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)


def _knowledge_folder() -> str:
    """The settings are imported on first use only, since this is asked many times a lap."""
    from hearth.shared.runtime.settings import settings

    knowledge_folder.find = lambda: settings().knowledge.folder
    return knowledge_folder.find()


knowledge_folder.find = _knowledge_folder
