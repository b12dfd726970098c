"""Starts one of the agent's processes by name, and prints a plain error if it can't start."""

import os
import runpy
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from hearth.shared.errors import BadInputError, SetupError
from hearth.shared.runtime import folders
from hearth.shared.runtime.process import stages


def launch(name: str) -> None:
    try:
        if name in stages.SINGLE:
            folders.claim(name)
        with _hidden("rich"):  # structlog would import it, and no stage needs it
            from hearth.shared.runtime.process.log import start_logging

        start_logging(name)
        runpy.run_module(stages.module(name), run_name="__main__")
    except (SetupError, BadInputError) as error:
        print(f"hearth: {name}: {error}", file=sys.stderr)
        sys.exit(os.EX_CONFIG)


@contextmanager
def _hidden(module: str) -> Iterator[None]:
    sys.modules[module] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules[module]


if __name__ == "__main__":
    launch(sys.argv.pop())
