"""`hearth console`: where the live page is."""

from hearth.shared.errors import SetupError
from hearth.shared.runtime import folders
from hearth.tools.console.address import address_file
from hearth.tools.terminal import echo


def console() -> None:
    """Print the address of the running agent's console."""
    if not (folders.is_claimed("console") and address_file().exists()):
        raise SetupError("no console is running; `hearth up` starts one")
    echo(address_file().read_text())
