"""The commands' standard input and output."""

import sys
from pathlib import Path

import typer

from hearth.shared.text import printable, read_bytes, read_stream


def read_argument(path: Path, what: str, limit: int) -> bytes:
    """The file that a command was given, or standard input if that was `-`."""
    if str(path) == "-":
        return read_stream(sys.stdin.buffer, what, limit)
    return read_bytes(path, f"{what} {str(path)!r}", limit)


def echo(
    line: object, fg: str | None = None, bold: bool = False, dim: bool = False, err: bool = False
) -> None:
    """Print a line and flush it. It may hold names from anyone's file, so it is made safe."""
    text = printable(str(line))
    typer.echo(typer.style(text, fg, bold=bold, dim=dim) if fg or bold or dim else text, err=err)
