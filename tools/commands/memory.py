"""`hearth memory`: show, forget, export or import what the agent has learned."""

from itertools import groupby
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from msgspec import Struct

from hearth.services.memory import whereabouts
from hearth.services.memory.episodes import Episodes
from hearth.services.memory.index import Indexes
from hearth.services.memory.rule_store import Rulebook
from hearth.services.scorer.counts import Counts
from hearth.shared.errors import BadInputError
from hearth.shared.runtime import folders
from hearth.shared.runtime.bus.messages import Episode, Lesson
from hearth.shared.text import read_text
from hearth.tools import learned_items
from hearth.tools.terminal import echo

FORMAT = 1
LARGEST_IMPORT = 2**28  # bytes

memory = typer.Typer(help="Show, forget, export or import what the agent has learned.")


class Exported(Struct):
    format: int
    episode: msgspec.Raw


@memory.callback(invoke_without_command=True)
def show(
    context: typer.Context,
    json: Annotated[bool, typer.Option("--json", help="Print it as JSON.")] = False,
) -> None:
    """With no subcommand: all that has been learned, each part with the name to forget it by."""
    if context.invoked_subcommand:
        return
    totals = learned_items.totals()
    items = learned_items.items(totals)
    if json:
        shown = {"episodes": totals.episodes, "found": totals.found, "learned": items}
        echo(msgspec.json.encode(shown).decode())
        return
    counts = (f"{n:,} episodes in {name}" for name, n in totals.episodes.items())
    echo(", ".join(counts) or "No episodes yet.")
    for topic, group in groupby(items, key=lambda part: part.topic):
        echo(f"\n{topic}")
        for part in group:
            echo(f"  {part.words}  [{part.name}]")


@memory.command()
def forget(name: Annotated[str, typer.Argument(help="As `hearth memory` shows it.")]) -> None:
    """Forget one part of what has been learned."""
    echo(f"Forgotten: {learned_items.forget(name).words}")


@memory.command()
def keep(name: Annotated[str, typer.Argument(help="As `hearth memory` shows it.")]) -> None:
    """Make a learned rule your own, in your knowledge folder."""
    echo(f"Kept in {learned_items.keep(name)}")


@memory.command()
def where(
    kind: str,
    hours: Annotated[float, typer.Option(min=0, help="Since it was last seen.")] = 24,
) -> None:
    """The rooms and places in the home where a kind of thing is likely to be."""
    for chances in learned_items.likely_places(whereabouts.load(), kind.lower(), hours):
        echo(", ".join(f"{name} {chance:.0%}" for name, chance in chances if chance >= 0.005))


@memory.command()
def export(file: Path) -> None:
    """Write every episode to a file, one a line."""
    rows = (Exported(FORMAT, msgspec.Raw(msgspec.json.encode(episode))) for episode in Episodes())
    lines = [msgspec.json.encode(row) + b"\n" for row in rows]
    try:
        folders.write(file, b"".join(lines))
    except OSError as error:
        raise BadInputError(f"can't write {file}: {error.strerror}") from None
    echo(f"Exported {len(lines):,} episodes.")


@memory.command("import")
def import_(file: Path) -> None:
    """Add a file's episodes to what is known. A file with a bad line adds nothing."""
    lines = read_text(file, str(file), LARGEST_IMPORT).split("\n")
    episodes = [_episode(line, f"{file}:{at}") for at, line in enumerate(lines, 1) if line.strip()]
    store, counts = Episodes(), Counts()
    new = 0
    for each in episodes:
        new += store.add(each)
        counts.learn(
            Lesson(task=each.task, world=each.world, task_type=each.task_type, trials=each.trials)
        )
    Indexes(store)  # now, so that no task waits for it
    echo(f"Imported {new:,} episodes; {len(episodes) - new:,} were known already.")


@memory.command()
def clear(yes: Annotated[bool, typer.Option("--yes", "-y", help="Don't ask.")] = False) -> None:
    """Forget all that was learned. What you have told Hearth stays."""
    if not yes:
        typer.confirm("Forget all that the agent has learned?", abort=True)
    Episodes().clear()
    Counts().clear()
    Rulebook().clear()
    whereabouts.forget()
    echo("Cleared.")


def _episode(line: str, where: str) -> Episode:
    try:
        row = msgspec.json.decode(line, type=Exported)
        if row.format != FORMAT:
            raise BadInputError(f"{where} has format {row.format}, and this Hearth reads {FORMAT}")
        return msgspec.json.decode(row.episode, type=Episode)
    except msgspec.DecodeError as error:
        raise BadInputError(f"{where} is not an exported episode: {error}") from None
