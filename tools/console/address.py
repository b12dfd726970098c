"""The console's address, kept in the agent's home so that an open page outlives a restart."""

from pathlib import Path

from hearth.shared import home
from hearth.shared.errors import SetupError


def address_file() -> Path:
    return home.private(home.make_home() / "run") / "console.url"


def console() -> None:
    """Print the address of the running agent's console."""
    if not (home.is_claimed("console") and address_file().exists()):
        raise SetupError("no console is running; `hearth up` starts one")
    print(address_file().read_text())
