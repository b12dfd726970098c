"""`hearth memory`: show, export, import or clear what the agent has learned."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from msgspec import Struct

from hearth.services.memory.episodes import Episodes
from hearth.services.scorer.counts import Counts
from hearth.shared.bus.messages import Episode, Lesson
from hearth.shared.errors import BadInputError
from hearth.shared.knowledge.kinds import graph

FORMAT = 1
PLACES_SHOWN = 4

memory = typer.Typer(help="Show, export, import or clear what the agent has learned.")


class Exported(Struct):
    format: int
    episode: msgspec.Raw


@memory.callback(invoke_without_command=True)
def show(
    context: typer.Context,
    json: Annotated[bool, typer.Option("--json", help="Print it as JSON.")] = False,
) -> None:
    """With no subcommand: where each kind of thing has been found."""
    if context.invoked_subcommand:
        return
    worlds: Counter[str] = Counter()
    found: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for episode in Episodes():
        worlds[episode.world] += 1
        for kind, place in episode.sightings:
            found[kind][place] += 1
    if json:
        print(msgspec.json.encode({"episodes": worlds, "found": found}).decode())
        return
    print(
        ", ".join(f"{n:,} episodes in {name}" for name, n in worlds.items()) or "No episodes yet."
    )
    called = graph().called
    for kind, places in sorted(found.items()):
        shares = (
            f"{called(p)} {n / places.total():.0%}" for p, n in places.most_common(PLACES_SHOWN)
        )
        print(f"{called(kind)}: {', '.join(shares)} (found {places.total()} times)")


@memory.command()
def export(file: Path) -> None:
    """Write every episode to a file, one a line."""
    rows = (Exported(FORMAT, msgspec.Raw(msgspec.json.encode(episode))) for episode in Episodes())
    try:
        with file.open("wb") as out:
            count = sum(bool(out.write(msgspec.json.encode(row) + b"\n")) for row in rows)
    except OSError as error:
        raise BadInputError(f"can't write {file}: {error.strerror}") from None
    print(f"Exported {count:,} episodes.")


@memory.command("import")
def import_(file: Path) -> None:
    """Add a file's episodes to what is known. A file with a bad line adds nothing."""
    try:
        lines = file.read_text("utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        raise BadInputError(f"can't read {file}: {error}") from None
    episodes = [_episode(line, f"{file}:{at}") for at, line in enumerate(lines, 1) if line.strip()]
    store, counts = Episodes(), Counts()
    new = 0
    for each in episodes:
        new += store.add(each)
        counts.learn(
            Lesson(task=each.task, world=each.world, task_type=each.task_type, trials=each.trials)
        )
    print(f"Imported {new:,} episodes; {len(episodes) - new:,} were known already.")


@memory.command()
def clear(yes: Annotated[bool, typer.Option("--yes", "-y", help="Don't ask.")] = False) -> None:
    """Forget every episode and every score."""
    if not yes:
        typer.confirm("Forget all that the agent has learned?", abort=True)
    Episodes().clear()
    Counts().clear()
    print("Cleared.")


def _episode(line: str, where: str) -> Episode:
    try:
        row = msgspec.json.decode(line, type=Exported)
        if row.format != FORMAT:
            raise BadInputError(f"{where} has format {row.format}, and this Hearth reads {FORMAT}")
        return msgspec.json.decode(row.episode, type=Episode)
    except msgspec.DecodeError as error:
        raise BadInputError(f"{where} is not an exported episode: {error}") from None
