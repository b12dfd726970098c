"""`hearth home`: show, load or save the lasting home."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from inflection import singularize
from msgspec.structs import replace

from hearth.services.executor.journal import Journal
from hearth.services.interpreter import told
from hearth.services.memory import whereabouts
from hearth.services.perception.graphs import perceive
from hearth.services.simulator import lasting_home
from hearth.services.simulator.catalogue import Catalogue, is_owner, qualities
from hearth.services.simulator.home_description import read_description
from hearth.services.simulator.implied_things import GRAPHS_RESIDENT, with_a_resident
from hearth.services.simulator.scene_world import view_of
from hearth.services.simulator.starting_scene import checked_world, starting_scene
from hearth.shared.errors import BadInputError
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.files import user_folder
from hearth.shared.home.identification import UNIDENTIFIED
from hearth.shared.home.kinds import class_name, graph
from hearth.shared.home.overview import by_room
from hearth.shared.home.scene import CHARACTER, ROOMS, SPEAKER, Scene, read_scene
from hearth.shared.home.words import words as word_tables
from hearth.shared.home.worlds import HOME
from hearth.shared.runtime import folders, store
from hearth.shared.runtime.settings import settings
from hearth.shared.text import decode, read_text, unzip
from hearth.tasks import file_content
from hearth.tools import timers
from hearth.tools.agent_connection import home_graph
from hearth.tools.terminal import echo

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
    world: Annotated[str, typer.Option(help="What runs it: home or virtualhome.")] = HOME,
) -> None:
    """Make a file the lasting home. The home that it replaces is kept in a file."""
    if (file is None) != built_in:
        raise BadInputError("name a file, or else say --built-in")
    checked_world(world)
    if settings().bus.connect or settings().simulator.unity:
        raise BadInputError("the home is Unity's or another host's, and can't be loaded from here")
    kinds_file = user_folder() / "kinds" / "from-home.toml"
    scene, catalogue, is_graph = _read(file, world) if file else (None, Catalogue(), True)
    lasting_home.release(is_over=lambda task: Journal().run(task) is None)
    before = _beliefs(lasting_home.current())
    timers.follow_the_home(before)  # those of an earlier release learn what their ids mean
    with store.together() as change:
        scene, kept = lasting_home.replace(scene, is_graph, world)
        whereabouts.forget()
        for each in told.remembered():
            if each.words.endswith(told.FROM_THE_FILE):
                told.forget(each.number)
        after = _beliefs(scene)
        ended = told.move_home(before, after)
        for each in _names(scene) if file else ():
            told.remember(replace(each, numbering=after.numbering))
        if kinds := _kinds_file(catalogue, scene, kinds_file):
            change.files[kinds_file] = kinds
    if file:
        rooms = len(scene.rooms())
        echo(f"The home now has {rooms} rooms and {len(scene.things) - rooms - 1} things.")
    for sentence in ended:
        echo(sentence)
    for result in timers.follow_the_home(after):
        echo(f'"{result.understood}" has ended: {result.reason}.')
    for sentence in _guesses(catalogue, kinds_file):
        echo(sentence)
    if scene.world == HOME and not any(SPEAKER in x.attributes for x in scene.things.values()):
        echo('Nobody is "me" yet: begin the file with speaker = "NAME", or give --speaker.')
    echo(f"The home before it is kept in {kept}")


@home.command()
def save(file: Annotated[Path, typer.Argument(help="A .json or .json.gz file.")]) -> None:
    """Write the home as it is now, as a graph that `load` and --scene read."""
    content = home_graph()
    folders.write(file, gzip.compress(content) if file.suffix == ".gz" else content)
    echo(f"Saved in {file}")


def _beliefs(scene: Scene) -> Beliefs:
    return replace(perceive(None, view_of(scene)), numbering=lasting_home.numbering())


def _read(file: Path, world: str) -> tuple[Scene, Catalogue, bool]:
    """A file's scene, what was guessed of its classes, and whether the file is a graph."""
    content = unzip(file_content("home", Path(), str(file)) or b"", "the home")
    try:
        if not decode(content, "the home").lstrip().startswith("{"):
            return *read_description(content, world), False
        scene, catalogue = read_scene(content), Catalogue()
    except BadInputError as error:
        raise BadInputError(f"{file}: {error}") from None
    for thing in scene.things.values():
        if thing.category != ROOMS and thing.type != CHARACTER:
            catalogue.identify(thing.type.lower(), small="GRABBABLE" in thing.attributes)
    if world == HOME and not any(each.name for each in scene.things.values()):
        scene = with_a_resident(scene, GRAPHS_RESIDENT)
    return starting_scene(scene, world, ""), catalogue, True


def _names(scene: Scene) -> Iterator[told.Told]:
    """A fact for each thing that has a name or an owner, such as "Anna's blue mug"."""
    for x, thing in scene.things.items():
        words = qualities(thing)
        owners = [word for word in words if is_owner(word)]
        adjectives = [word for word in words if word not in owners]
        if words:
            noun = graph().called(thing.type)
            whose = "your" if "my" in owners else "".join(owners[:1]).capitalize() or "the"
            yield told.Told(
                "fact",
                f"{noun} {x} is {' '.join([whose, *adjectives, noun])}{told.FROM_THE_FILE}",
                (thing.type,),
                {x: thing.type},
                owner=singularize(owners[0].removesuffix("'s").rstrip("'")) if owners else "",
                name=" ".join([*adjectives, noun]) if adjectives else "",
            )


def _guesses(catalogue: Catalogue, kinds_file: Path) -> Iterator[str]:
    """A sentence for each guess, and then a question for each that bears on safety."""
    found, called = catalogue.identities, graph().called
    for name, each in found.items():
        if each.is_guess and not each.is_doubtful:
            kind = f"a kind of {called(each.kinds[0])}" if each.kinds else "of no known kind"
            yield f"Guessed: {called(name)} is {kind}."
    for name in catalogue.strangers:
        yield f"Is {name} a child? Until [people] has a table for {name}, I take it that they are."
    for name, each in found.items():
        if each.is_doubtful:
            kind = "poison" if each.kinds[-1] == UNIDENTIFIED else called(each.kinds[-1])
            yield f"What is {called(name)!r}? Until you say, I treat it as {kind}."
    if any(each.is_guess or each.is_doubtful for each in found.values()):
        yield f'To say what a thing is, put "name" = "kind" under [kinds], or edit {kinds_file}'


def _kinds_file(catalogue: Catalogue, scene: Scene, path: Path) -> str:
    """The file's new text, if any. Earlier homes' kinds stay, as those may be loaded again."""
    known = graph()
    kinds = {
        name: list(dict.fromkeys([*each.kinds, *[UNIDENTIFIED] * each.is_doubtful]))
        for name, each in catalogue.identities.items()
    }
    kinds |= {name: [kind] for name, kind in catalogue.kinds.items() if kind != name}
    for name in {scene.things[x].type for x in scene.rooms()} - known.kinds.keys():
        rooms = [x for x in known.lineage(name)[1:] if "room" in known.lineage(x)[1:]]
        kinds[name] = rooms[:1] or [_room_by_furniture(name, scene)]
    new = {
        _key(name): f"{_key(name)}.is = {json.dumps(above, ensure_ascii=False)}"
        for name, above in sorted(kinds.items())
        if name == class_name(name)
    }
    if not new:
        return ""
    old = read_text(path, str(path)).splitlines() if path.exists() else [KINDS_HEADING]
    kept = [line for line in old if line.partition(".")[0] not in new]
    return "\n".join([*kept, *new.values(), ""])


def _room_by_furniture(name: str, scene: Scene) -> str:
    """A room with a toilet is a bathroom, whatever it is called."""
    rooms = {x for x in scene.rooms() if scene.things[x].type == name}
    inside = (y.type for x, y in scene.things.items() if rooms & {*scene.targets(x, "INSIDE")})
    kinds = {kind for each in inside for kind in graph().lineage(each)}
    marks = ((x, graph().inherited(x, "usually")[0]) for x in word_tables().groups["marks_a_room"])
    return next((room for kind, room in marks if kind in kinds), "room")


def _key(name: str) -> str:
    return name if name.isascii() else f'"{name}"'
