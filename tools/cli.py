"""The `hearth` command. Only the module of the command that is run gets imported."""

import io
import os
import sys
from collections.abc import Iterable
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated

import typer

from hearth.shared.errors import BadInputError, SetupError
from hearth.tools import commands
from hearth.tools.terminal import echo

# Each is a module of hearth.tools.commands, with a function or a Typer group of the same name.
COMMANDS = tuple(module.name for module in iter_modules(commands.__path__))
BAD_INPUT = 2


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        echo(f"hearth {version('hearth-agent')}")
        raise typer.Exit


def _hearth(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """A household task agent. Try: hearth do "feed me"."""


def application(names: Iterable[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_hearth)
    for name in names:
        command = getattr(import_module(f"hearth.tools.commands.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # JSON is always UTF-8
    app = application([name for name in sys.argv[1:2] if name in COMMANDS] or COMMANDS)
    try:
        app(prog_name="hearth")
    except (BadInputError, SetupError, OSError) as error:
        echo(f"hearth: {error}", err=True)
        codes = {
            BadInputError: BAD_INPUT,
            SetupError: os.EX_CONFIG,
            ConnectionError: os.EX_UNAVAILABLE,
        }
        sys.exit(next((c for kind, c in codes.items() if isinstance(error, kind)), os.EX_IOERR))
