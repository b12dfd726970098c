"""`hearth activities` and `hearth kb check`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hearth.services.compiler import rules
from hearth.services.interpreter.home import Home
from hearth.services.interpreter.words import words
from hearth.services.simulator.apartment import apartment
from hearth.shared import vetting
from hearth.shared.activities import activities as known_activities
from hearth.shared.beliefs import Beliefs, Thing
from hearth.shared.kb import Mistake, commas, user_files, user_folder
from hearth.shared.kinds import graph
from hearth.shared.scene import Scene, read_scene

READ = {"kinds": ".toml", "activities": ".toml", "words": ".toml", "rules": ".lp"}

kb = typer.Typer(help="Your own activities, words, kinds and house rules.", no_args_is_help=True)


def activities(
    scene: Annotated[
        Path | None, typer.Option(help="A VirtualHome graph; else the built-in apartment.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line an activity.")] = False,
) -> None:
    """List the activities, and mark those that a home has the things for."""
    home = Home(all_seen(read_scene(scene.read_bytes()) if scene else apartment()), graph())
    table = Table("", "Activity", "What it means", "Missing", box=None)
    for name, activity in sorted(known_activities().items()):
        means, caveat, missing = (
            activity.entry.means,
            activity.goal.caveat,
            home.lacks(activity.goal),
        )
        if as_json:
            row = {"name": name, "means": means, "possible": not missing, "missing": missing}
            print(json.dumps(row | {"caveat": caveat}))
        meaning = Text.assemble(means, (f"\n{caveat}" if caveat else "", "dim"))
        table.add_row("no" if missing else "yes", Text(name), meaning, Text(", ".join(missing)))
    if not as_json:
        Console().print(table)


@kb.command()
def check() -> None:
    """Report each mistake in your knowledge files, with its file and line."""
    found = mistakes()
    for mistake in found:
        print(mistake)
    if found:
        raise typer.Exit(1)
    count = sum(len(user_files(f"{folder}/*{suffix}")) for folder, suffix in READ.items())
    print(f"No mistakes in {count} file{'s' * (count != 1)} under {user_folder()}")


def mistakes() -> list[Mistake]:
    found = [*graph.mistakes(), *known_activities.mistakes(), *words.mistakes()]
    found += [*_unknown_names(), *_unread_files()]
    for path in user_files("rules/*.lp"):
        found += [Mistake(path, line, text) for line, text in rules.check(path)]
    return sorted(set(found))


def _unknown_names() -> Iterator[Mistake]:
    """These leave a file in use, since a scene may have a class that no file knows."""
    for name, activity in known_activities().items():
        for word, fault in vetting.faults(activity.goal):
            yield activity.source.mistake(f"{name}: {fault}", name, word)
    for source in words().sources:
        for kind in source.table.get("things", {}):
            for _, fault in vetting.unknown(kind, graph().kinds, "kind of thing"):
                yield source.mistake(fault, kind)
        for name, sense in source.table.get("verbs", {}).items():
            kinds = commas(
                ",".join(sense.get(field, "") for field in ("takes", "prefers", "using"))
            )
            for kind in kinds:
                for _, fault in vetting.unknown(kind, graph().kinds, "kind of thing"):
                    yield source.mistake(fault, name, kind)


def _unread_files() -> Iterator[Mistake]:
    places = ", ".join(f"{folder}/*{suffix}" for folder, suffix in READ.items())
    for path in user_files("**/*"):
        folder = path.parent.relative_to(user_folder()).as_posix()
        if path.suffix.lower() in READ.values() and READ.get(folder) != path.suffix:
            yield Mistake(path, 1, f"is never read: knowledge goes in {places}")


def all_seen(scene: Scene) -> Beliefs:
    things = {
        x: Thing(t.type.lower(), t.category.lower(), _lower(t.attributes), _lower(t.states))
        for x, t in scene.things.items()
    }
    links = {relation.lower(): edges for relation, edges in scene.links.items()}
    return Beliefs("virtualhome", scene.agent, things, links)


def _lower(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.lower() for name in names)
