"""`hearth kb`: check the user's knowledge."""

from collections.abc import Iterator

import typer

from hearth.services.simulator import lasting_home
from hearth.shared.home import goal_checks
from hearth.shared.home.activities import by_folder
from hearth.shared.home.files import Mistake, commas, user_files, user_folder
from hearth.shared.home.groupings import groupings
from hearth.shared.home.kinds import graph
from hearth.shared.home.robot import ROBOT_FILE, Robot
from hearth.shared.home.rule_checks import unmatchable_words
from hearth.shared.home.times import times
from hearth.shared.home.words import words
from hearth.shared.home.worlds import HOUSEHOLDS, additions, robot
from hearth.tools.terminal import echo

READ = (
    *("kinds/*.toml", "activities/*.toml", "words/*.toml", "groupings/*.toml"),
    *("times/*.toml", "rules/*.lp", "rules/*.pddl", "actions/*.pddl"),
)

kb = typer.Typer(
    help="Your own activities, words, kinds, actions and house rules.", no_args_is_help=True
)


@kb.command()
def check() -> None:
    """Report each mistake in your knowledge files, with its file and line."""
    found = mistakes()
    for mistake in found:
        echo(mistake)
    for name in HOUSEHOLDS:
        for mistake in sorted(_mistakes_in(name).difference(found)):
            echo(f"Only in the world {name}, which your home doesn't run in: {mistake}")
    if found:
        raise typer.Exit(1)
    count = sum(len(user_files(pattern)) for pattern in READ)
    echo(f"No mistakes in {count} file{'s' * (count != 1)} under {user_folder()}")


def mistakes() -> list[Mistake]:
    found = [*graph.mistakes(), *by_folder.mistakes(), *words.mistakes()]
    found += [*_unknown_names(), *_unread_files()]
    found += [*groupings.mistakes(), *times.mistakes(), *unmatchable_words()]
    return sorted({*found, *_mistakes_in(lasting_home.world())})


def _mistakes_in(world: str) -> set[Mistake]:
    """PDDL is read in a world's own vocabulary, so it may suit one world and not another."""
    body = robot(world)
    return {*additions(world).mistakes(), *(() if isinstance(body, Robot) else body)}


def _unknown_names() -> Iterator[Mistake]:
    """Names that no file defines. They are only warnings, since a scene may have such a class."""
    for name, activity in (each for known in by_folder().values() for each in known.items()):
        for word, fault in (x for way in activity.ways for x in goal_checks.faults(way)):
            yield activity.source.mistake(f"{name}: {fault}", name, word)
    for source in words().sources:
        for kind in source.table.get("things", {}):
            for _, fault in goal_checks.unknown(kind, graph().kinds, "kind of thing"):
                yield source.mistake(fault, kind)
        for name, sense in source.table.get("verbs", {}).items():
            kinds = commas(
                ",".join(sense.get(field, "") for field in ("takes", "prefers", "using"))
            )
            for kind in (each for each in kinds if each not in words().traits):
                for _, fault in goal_checks.unknown(kind, graph().kinds, "kind of thing"):
                    yield source.mistake(fault, name, kind)


def _unread_files() -> Iterator[Mistake]:
    read = {path for pattern in (*READ, "*/*.pddl", ROBOT_FILE) for path in user_files(pattern)}
    for path in user_files("**/*"):
        if path.suffix.lower() in (".toml", ".lp", ".pddl") and path not in read:
            yield Mistake(path, 1, f"is never read: knowledge goes in {', '.join(READ)}")
