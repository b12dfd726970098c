"""`hearth home`: show, load or save the lasting home."""

import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from inflection import singularize

from hearth.services.executor.journal import Journal
from hearth.services.perception.graphs import perceive
from hearth.services.simulator import home as lasting
from hearth.services.simulator.apartment import read_description
from hearth.services.simulator.catalogue import RESTING, Catalogue
from hearth.services.simulator.worlds import view_of
from hearth.shared.errors import BadInputError
from hearth.shared.home import told, whereabouts
from hearth.shared.home.files import user_folder
from hearth.shared.home.kinds import graph
from hearth.shared.home.overview import by_room
from hearth.shared.home.scene import CHARACTER, ROOMS, Scene, read_scene
from hearth.shared.runtime.settings import settings
from hearth.shared.text import decode, read_text, unzip
from hearth.tasks import file_content
from hearth.tools.agent import home_graph
from hearth.tools.terminal import echo

FROM_THE_FILE = ", by the home's file"  # marks what was told in that way
CHANGEABLE = {"CLEAN", "DIRTY", "SITTING", "LYING", *(s for two in RESTING.values() for s in two)}
KINDS_HEADING = "# `hearth home load` adds a line here for each class that is new to Hearth."

home = typer.Typer(help="Show, load or save the lasting home.")


@home.callback(invoke_without_command=True)
def show(context: typer.Context) -> None:
    """With no subcommand: the home, by room."""
    if not context.invoked_subcommand:
        echo(by_room(perceive(None, view_of(read_scene(home_graph())))))


@home.command()
def load(
    file: Annotated[
        Path | None, typer.Argument(help="A VirtualHome graph, or a description in TOML.")
    ] = None,
    built_in: Annotated[bool, typer.Option("--built-in", help="Go back to that one.")] = False,
) -> None:
    """Make a file the lasting home. The home that it replaces is kept in a file."""
    if (file is None) != built_in:
        raise BadInputError("name a file, or else say --built-in")
    if settings().bus.connect or settings().simulator.unity:
        raise BadInputError("the home is Unity's or another host's, and can't be loaded from here")
    kinds_file = user_folder() / "kinds" / "from-home.toml"
    scene, catalogue = _read(file) if file else (None, Catalogue())
    kept = lasting.replace(scene, is_over=lambda task: Journal().run(task) is None)
    whereabouts.forget()
    for each in told.remembered():
        if each.words.endswith(FROM_THE_FILE):
            told.forget(each.number)
    for each in _names(scene) if scene else ():
        told.remember(each)
    _keep_kinds(catalogue, scene, kinds_file)
    if scene:
        rooms = len(scene.rooms())
        echo(f"The home now has {rooms} rooms and {len(scene.things) - rooms - 1} things.")
    for name, guess in catalogue.guesses.items():
        kind = f"a kind of {graph().called(guess.kind)}" if guess.kind else "of no known kind"
        echo(f"Guessed: {name} is {kind}, {guess.because}.")
    if catalogue.guesses:
        echo(f"To correct a guess, give it a line under [kinds], or edit {kinds_file}")
    echo(f"The home before it is kept in {kept}")


@home.command()
def save(file: Annotated[Path, typer.Argument(help="A .json or .json.gz file.")]) -> None:
    """Write the home as it is now, as a graph that `load` and --scene read."""
    content = home_graph()
    file.write_bytes(gzip.compress(content) if file.suffix == ".gz" else content)
    echo(f"Saved in {file}")


def _read(file: Path) -> tuple[Scene, Catalogue]:
    content = unzip(file_content("home", Path(), str(file)) or b"", "the home")
    try:
        if not decode(content, "the home").lstrip().startswith("{"):
            return read_description(content)
        scene, catalogue = read_scene(content), Catalogue()
    except BadInputError as error:
        raise BadInputError(f"{file}: {error}") from None
    for thing in scene.things.values():
        if thing.category != ROOMS and thing.type != CHARACTER:
            catalogue.guess(thing.type.lower(), small="GRABBABLE" in thing.attributes)
    return scene, catalogue


def _names(scene: Scene) -> Iterator[told.Told]:
    """A state that nothing changes is a part of a name, or says whose a thing is."""
    for x, thing in scene.things.items():
        words = [state.lower() for state in thing.states if state not in CHANGEABLE]
        owners = [word for word in words if word == "my" or word.endswith(("'s", "s'"))]
        qualities = [word for word in words if word not in owners]
        if words:
            noun = graph().called(thing.type)
            whose = "your" if "my" in owners else "".join(owners[:1]).capitalize() or "the"
            yield told.Told(
                "fact",
                f"{noun} {x} is {' '.join([whose, *qualities, noun])}{FROM_THE_FILE}",
                (thing.type,),
                {x: thing.type},
                owner=singularize(owners[0].removesuffix("'s").rstrip("'")) if owners else "",
                name=" ".join([*qualities, noun]) if qualities else "",
            )


def _keep_kinds(catalogue: Catalogue, scene: Scene | None, path: Path) -> None:
    """They add to those of earlier homes, which may be loaded again as graphs."""
    kinds = {name: guess.kind for name, guess in catalogue.guesses.items()} | catalogue.kinds
    rooms = (scene.things[x].type for x in scene.rooms()) if scene else ()
    kinds |= {name: "room" for name in rooms if name not in graph().kinds}
    new = {
        name: f"{name}.is = {json.dumps([kind] if kind else [])}"
        for name, kind in kinds.items()
        if kind != name and re.fullmatch(r"[a-z0-9][a-z0-9_]*", name)
    }
    if new:
        old = read_text(path, str(path)).splitlines() if path.exists() else [KINDS_HEADING]
        kept = [line for line in old if line.partition(".")[0] not in new]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join([*kept, *new.values(), ""]), "utf-8")
