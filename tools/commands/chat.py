"""`hearth chat`: a conversation in the terminal."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from hearth.client import new_key
from hearth.shared.errors import BadInputError
from hearth.tasks import TaskLine
from hearth.tools.agent_connection import agent
from hearth.tools.commands.do import AsJson, Observe, Speaker, World, follow, show
from hearth.tools.terminal import echo

FAREWELLS = ("exit", "quit")


def chat(
    scene: Annotated[str | None, Option(help="A VirtualHome graph, instead of the home.")] = None,
    observe: Annotated[Observe, Option(help="How much the agent sees.")] = Observe.full,
    world: World = None,
    speaker: Speaker = None,
    as_json: AsJson = False,
) -> None:
    """Talk to Hearth, a line at a time. Ctrl-C stops a task, and Ctrl-D or "exit" leaves.

    In the lasting home it goes on from the last task there, so a restart loses nothing.
    """
    after = None
    with agent() as client:
        for text in _lines():
            line = TaskLine(new_key()[:6], text, scene=scene, observe=observe.value, after=after)
            line.world, line.speaker = world, speaker
            try:
                result = follow(client, line.task(Path()), quiet=as_json)
            except BadInputError as error:
                if scene:
                    raise
                echo(f"hearth: {error}", fg="red", err=True)
                continue
            show(result, as_json)
            sys.stdout.flush()
            if (scene or after) and result.status != "rejected":
                scene, after = None, result.task


def _lines() -> Iterator[str]:
    sys.stdin.reconfigure(errors="replace")  # type: ignore[union-attr]
    with suppress(ImportError):
        import readline  # noqa: F401  (gives `input` its history and editing keys)
    with suppress(EOFError, KeyboardInterrupt):
        while (text := input("> " if sys.stdin.isatty() else "").strip()).lower() not in FAREWELLS:
            if text:
                yield text
