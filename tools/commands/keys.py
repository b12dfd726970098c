"""`hearth keys`: let another host onto the bus."""

import re
import shutil
from pathlib import Path
from typing import Annotated

import typer
from zmq.auth import create_certificates

from hearth.shared.errors import BadInputError
from hearth.shared.runtime import folders
from hearth.shared.runtime.bus import curve
from hearth.tools.terminal import echo


def keys(
    name: Annotated[str, typer.Argument(help="A name for the other host or client.")] = "client",
    revoke: Annotated[bool, typer.Option("--revoke", help="Refuse this key from now on.")] = False,
) -> None:
    """Make the bus's CURVE key if it has none, and a key for one other host."""
    if not re.fullmatch(r"\w[\w.-]{0,60}", name):
        raise BadInputError("a key's name is made of letters, digits, dots and dashes")
    folders.make_home()
    folder = folders.private(curve.folder())
    permit = folders.private(folder / "allowed") / f"{name}.key"
    bundle = folders.private(folder / "issued") / name
    if revoke:
        if not permit.exists():
            raise BadInputError(f"there is no key {name!r}")
        permit.unlink()
        shutil.rmtree(bundle, ignore_errors=True)
        echo(f"{name} can no longer connect. Restart the agent to end a connection that is open.")
        return
    if not (folder / "bus.key_secret").exists():
        _create(folder, "bus")
    if not permit.exists():
        _create(folders.private(bundle), "client")
        shutil.copy(folder / "bus.key", bundle)
        shutil.copy(bundle / "client.key", permit)
    echo(f"Copy {bundle} to the other host, as $HEARTH_HOME/keys. Then run")
    echo("  here:   HEARTH_BUS_LISTEN=tcp://0.0.0.0:7440 hearth up")
    echo("  there:  HEARTH_BUS_CONNECT=tcp://THIS_HOST:7440 hearth stage reasoner")


def _create(folder: Path, name: str) -> None:
    _, secret = create_certificates(folder, name)
    Path(secret).chmod(0o600)
