"""`hearth check`: where someone else's plan goes wrong, and a repair."""

from pathlib import Path
from typing import Annotated

import msgspec
import typer
from typer import Option

from hearth.checking import Report
from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.text import decode
from hearth.tasks import TaskLine
from hearth.tools.checking import check_line
from hearth.tools.commands.do import Speaker, World
from hearth.tools.terminal import echo, read_argument


def check(
    script: Annotated[Path, typer.Argument(help="A plan in any usual notation, or - for stdin.")],
    scene: Annotated[str | None, Option(help="A VirtualHome graph, instead of the home.")] = None,
    goal: Annotated[list[str] | None, Option(help="A literal that must hold at the end.")] = None,
    text: Annotated[str | None, Option(help="The goal in words.")] = None,
    domain: Annotated[str | None, Option(help="A PDDL domain, instead of the home.")] = None,
    problem: Annotated[str | None, Option(help="Its problem, which has the goal.")] = None,
    world: World = None,
    speaker: Speaker = None,
    by: Annotated[str | None, Option(help="When it must have finished.")] = None,
    repair: Annotated[bool, Option("--repair", help="Give a valid plan close to it.")] = False,
    json: Annotated[bool, Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Find the first step of a plan that fails, and why. Exits 1 if there is one."""
    line = TaskLine(text=text, goal=goal, scene=scene, domain=domain, problem=problem, by=by)
    line.world, line.speaker = world, speaker
    found = check_line(_text(script), line, repair)
    if not (found.read or found.prose or goal or text or domain):
        raise BadInputError("a script needs steps, such as [WALK] <tv> (265)")
    echo(msgspec.json.encode(found).decode() if json else _in_words(found))
    raise typer.Exit(not found.valid)


def _text(path: Path) -> str:
    return decode(read_argument(path, "the script", limits.MESSAGE_BYTES), "the script")


def _in_words(found: Report) -> str:
    if found.step:
        lines = [f"Step {found.step} fails: {found.line}"]
    elif found.valid:
        lines = ["The script is valid."]
    else:
        lines = ["Every step is valid, but:" if found.read else "The script is not valid:"]
    lines += (f"  {reason}" for reason in found.reasons)
    if found.simulator_accepts:
        lines.append("  The simulator would let this pass; Hearth's rules are stricter.")
    lines += ["", "Read as:"] if found.read else []
    for each in found.read:
        meaning = each.action or (f"NOT READ: {each.fault}" if each.fault else "not called for")
        written = "" if each.text == meaning else f"   from: {each.text}"
        lines.append(f"{each.step:3}. {meaning}{written}")
    lines += (f"Taken for prose: {line}" for line in found.prose)
    lines += (f"No repair can keep {line}" for line in found.dropped)
    if found.repair is not None:
        lines += ["", "Repaired:", *found.repair]
    return "\n".join(lines)
