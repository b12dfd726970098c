"""`hearth check`: where someone else's VirtualHome script goes wrong, and a repair."""

import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from msgspec import Struct

from hearth.services.compiler.decomposition import Part, ground
from hearth.services.compiler.ground_goal import DONE
from hearth.services.compiler.inventory import Inventory
from hearth.services.compiler.stage import compile_case, goal_model
from hearth.services.executor.monitor import is_note
from hearth.services.perception.graphs import perceive
from hearth.services.reasoner.candidates import candidates
from hearth.services.reasoner.effort import Effort, LimitError
from hearth.services.simulator.evolving import EvolvingGraph
from hearth.services.simulator.worlds import GraphWorld
from hearth.shared.bus.messages import Case, Open
from hearth.shared.errors import BadInputError
from hearth.shared.knowledge.phrases import phrase
from hearth.shared.knowledge.worlds import Names, world
from hearth.shared.model.beliefs import Beliefs
from hearth.shared.model.domains import DID
from hearth.shared.model.formulas import Atom
from hearth.shared.model.goals import Goal, Literal, parse_goal, parse_literal
from hearth.shared.model.models import unpack_model
from hearth.shared.model.plans import Action, Recollection
from hearth.shared.model.replay import Replay
from hearth.shared.model.scene import Scene, read_scene
from hearth.shared.model.truth import deeds_left

REPAIR_SECONDS = 10
MOST_STEPS = 500
VIRTUALHOME = world("virtualhome")
ALIASES = {"put": "putback", "walktowards": "walk"}  # Unity's spellings
_VERB = re.compile(r"\[\s*([A-Za-z_ ]+?)\s*\]")
_THING = re.compile(
    r"<([^<>]+)>\s*\(\s*(?:\d+\.)?(\d{1,10})\s*\)"
)  # (328), or the dataset's (1.328)


class Verdict(Struct, omit_defaults=True):
    valid: bool
    step: int | None = None  # the first that fails, counted from 1
    line: str = ""
    reasons: list[str] = []
    simulator_accepts: bool | None = None  # that step: Hearth's rules are the stricter
    repair: list[str] | None = None
    dropped: list[str] = []  # steps that no repair could keep


class Line(Struct):
    text: str
    action: Action | None
    fault: str = ""


def check(
    script: Annotated[Path, typer.Argument(help="One action a line: [GRAB] <mug> (196).")],
    scene: Annotated[Path, typer.Option(help="A VirtualHome graph, .json or .json.gz.")],
    goal: Annotated[
        list[str] | None, typer.Option(help="A literal that must hold at the end.")
    ] = None,
    repair: Annotated[
        bool, typer.Option("--repair", help="Give a valid plan close to it.")
    ] = False,
    json: Annotated[bool, typer.Option("--json", help="Print the verdict as JSON.")] = False,
) -> None:
    """Find the first step of a script that fails, and why. Exits 1 if there is one."""
    try:
        text, graph = script.read_text("utf-8-sig"), read_scene(scene.read_bytes())
    except (OSError, UnicodeError) as error:
        raise BadInputError(f"can't read the script or the scene: {error}") from None
    verdict = check_script(text, graph, goal or [], repair)
    print(msgspec.json.encode(verdict).decode() if json else _in_words(verdict))
    raise typer.Exit(not verdict.valid)


def check_script(text: str, scene: Scene, literals: list[str], repair: bool = False) -> Verdict:
    goal, beliefs = parse_goal(literals), _observe(EvolvingGraph(scene))
    lines = [
        _read(line.strip(), beliefs)
        for line in text.splitlines()
        if _VERB.search(line.partition("#")[0])
    ]
    if not 0 < len(lines) <= MOST_STEPS and (lines or not literals):
        raise BadInputError(
            f"a script needs from 1 to {MOST_STEPS} lines such as [WALK] <tv> (265)"
        )
    readable = next((at for at, line in enumerate(lines) if not line.action), len(lines))
    actions = [line.action for line in lines[:readable] if line.action]
    home = Inventory(beliefs, case := Case(readings=[goal]))
    wanted = [each for each in goal.literals() if not (each.name == "did" and each.negated)]
    replay = Replay(goal_model(case, Part([[ground(x, {}, home) for x in wanted]]), {}, home))
    engine, names, sound = EvolvingGraph(scene), Names(beliefs), 0
    reasons: list[str] = []
    for action in actions:
        if reasons := _reasons(replay, (action.verb, *action.things), names):
            break
        if refusal := engine.step(action):
            lines[sound].fault = f"the simulator refuses it: {refusal}"
            break
        replay.do((action.verb, *action.things))
        sound += 1
    reached = _observe(engine)
    if sound < len(lines):
        line = lines[sound]
        accepts = not line.fault and not engine.step(actions[sound])
        verdict = Verdict(False, sound + 1, line.text, reasons or [line.fault], accepts)
    else:
        unmet = [f"at the end, {shortfall}" for shortfall in _shortfalls(replay)]
        verdict = Verdict(not unmet, reasons=unmet)
    if repair:
        made = replay.state.facts() - replay.grounding.table.initial
        notes = [fact for fact in sorted(made, key=str) if is_note(fact, beliefs)]
        notes = [fact for fact in notes if fact[0] not in (DID, DONE)]
        left = deeds_left(goal.literals(), reached, {}, actions[:sound])
        case = Case(beliefs=reached.pack(), notes=notes)
        rest, verdict.dropped = _repair(lines[sound:], left, case)
        if rest is not None:
            verdict.repair = [
                VIRTUALHOME.line(action, beliefs) for action in actions[:sound] + rest
            ]
    return verdict


def _observe(engine: EvolvingGraph) -> Beliefs:
    return perceive(None, GraphWorld(engine, Open(task="")).observe(whole=True))


def _read(text: str, beliefs: Beliefs) -> Line:
    match = _VERB.search(text)
    assert match
    verb = re.sub(r"[_ ]", "", match[1].lower())
    verb = ALIASES.get(verb, verb)
    things = [(name.lower(), int(x)) for name, x in _THING.findall(text, match.end())]
    if verb not in VIRTUALHOME.verbs:
        return Line(text, None, f"there is no action {match[1]}")
    if len(things) != VIRTUALHOME.arity(verb):
        return Line(
            text, None, f"{verb} takes {VIRTUALHOME.arity(verb)} things, each as <name> (id)"
        )
    for name, x in things:
        if x not in beliefs.things or beliefs.things[x].type.replace(" ", "_") != name.replace(
            " ", "_"
        ):
            return Line(text, None, f"the scene has no {name} with the id {x}")
    return Line(text, Action(verb, tuple(x for _, x in things)))


def _reasons(replay: Replay, action: Atom, names: Names) -> list[str]:
    where = replay.grounding.schemas[str(action[0])].source
    unmet = [f"{phrase(need, names, true=False)} ({where})" for need in replay.unmet(action)]
    return unmet or [f"it breaks the rule that {rule.text}" for rule in replay.broken(action)]


def _shortfalls(replay: Replay) -> Iterator[str]:
    for subgoal in replay.grounding.model.stages[0].subgoals:
        if not replay.holds(subgoal.formula):
            yield f"the goal {subgoal.text} is unmet"
    for literal, habit in list(replay.grounding.untidy.items()):
        if replay.state.holds(literal):
            yield f"it breaks the habit that {habit.rule.text}"


def _repair(
    lines: list[Line], goal: list[Literal], case: Case
) -> tuple[list[Action] | None, list[str]]:
    """A plan that does what the remaining steps were for, in their order, and meets the goal."""
    stages: list[list[Literal]] = []
    dropped = []
    for line in lines:
        purpose = _purpose(line.action) if line.action else None
        if purpose and _plan(case, [purpose]) is not None:
            stages.append(purpose)
        elif purpose != []:
            dropped.append(line.text)
    return _plan(case, [*stages, goal]), dropped


def _purpose(action: Action) -> list[Literal]:
    default = f"did({action.verb}{', {0}' * bool(action.things)})"
    purpose = VIRTUALHOME.purposes.get(action.verb, default)
    return [parse_literal(purpose.format(*action.things))] if purpose else []


def _plan(case: Case, stages: list[list[Literal]]) -> list[Action] | None:
    _, problem = compile_case(
        msgspec.structs.replace(case, readings=[Goal(stages)]), Recollection()
    )
    if not problem.model:
        return None
    try:
        effort = Effort(deadline=time.time() + REPAIR_SECONDS)
        found = candidates(problem, unpack_model(problem.model), effort)
    except LimitError:
        return None
    return [step.action for step in found[0].steps] if isinstance(found, list) else None


def _in_words(verdict: Verdict) -> str:
    if verdict.step:
        lines = [f"Step {verdict.step} fails: {verdict.line}"]
    else:
        lines = ["The script is valid." if verdict.valid else "Every step is valid, but:"]
    lines += (f"  {reason}" for reason in verdict.reasons)
    if verdict.simulator_accepts:
        lines.append("  The simulator would let this pass; Hearth's rules are stricter.")
    lines += (f"No repair can keep {line}" for line in verdict.dropped)
    if verdict.repair is not None:
        lines += ["", "Repaired:", *verdict.repair]
    return "\n".join(lines)
