"""`hearth check`: where someone else's VirtualHome script goes wrong, and a repair."""

import re
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from msgspec import Struct

from hearth.services.compiler.scripts import compile_script
from hearth.services.compiler.stage import compile_case
from hearth.services.executor.monitor import is_note
from hearth.services.executor.run import WIDEST
from hearth.services.perception.graphs import perceive
from hearth.services.reasoner import planning, proofs
from hearth.services.reasoner.justification import source
from hearth.services.reasoner.replay import Replay
from hearth.services.simulator.evolving import EvolvingGraph
from hearth.services.simulator.worlds import GraphWorld
from hearth.shared.bus.messages import Case, Open
from hearth.shared.config.settings import settings
from hearth.shared.errors import BadInputError
from hearth.shared.knowledge.phrases import phrase
from hearth.shared.knowledge.worlds import world
from hearth.shared.model.beliefs import Beliefs, Fact
from hearth.shared.model.goals import Goal, Literal, parse_goal, parse_literal
from hearth.shared.model.plans import Action, Problem, Recollection
from hearth.shared.model.scene import Scene, read_scene
from hearth.shared.model.terms import Nested
from hearth.shared.model.truth import deeds_left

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
    problem = compile_script(actions, goal, beliefs)
    replay = Replay(problem.rules, problem.legs[0], problem.state, actions)
    sound = min((int(str(at)) - 1 for at, _ in replay["broken"]), default=readable)
    engine = EvolvingGraph(scene)
    for at, action in enumerate(actions[:sound]):
        if refusal := engine.step(action):
            lines[at].fault, sound = f"the simulator refuses it: {refusal}", at
            break
    reached = _observe(engine)
    if sound < len(lines):
        line = lines[sound]
        reasons = [line.fault] if line.fault else _reasons(replay, sound + 1, problem)
        accepts = not line.fault and not engine.step(actions[sound])
        verdict = Verdict(False, sound + 1, line.text, reasons, accepts)
    else:
        unmet = [
            f"at the end, {_shortfall(condition, problem)}" for (condition,) in replay["unmet"]
        ]
        verdict = Verdict(not unmet, reasons=unmet)
    if repair:
        true = (fact for fact, at in replay["h"] if at == sound and isinstance(fact, tuple))
        facts: list[Fact] = [tuple(p for p in fact if not isinstance(p, tuple)) for fact in true]
        notes = [fact for fact in facts if is_note(fact, VIRTUALHOME)]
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


def _reasons(replay: Replay, step: int, problem: Problem) -> list[str]:
    action, reasons = replay.actions[step - 1], []
    for need in (need for at, need in replay["broken"] if at == step):
        if isinstance(need, tuple) and need[0] == "rule":
            reasons.append(f"it breaks the rule that {need[1]}")
        else:
            attribute = need[1:] if isinstance(need, tuple) else ()
            rule = replay.rule("needs", action, need) or replay.rule("requires", action, *attribute)
            reasons.append(f"{phrase(need, problem.names, true=False)} ({source(rule)})")
    return reasons


def _shortfall(condition: Nested, problem: Problem) -> str:
    match condition:
        case ("met", int(number)) | ("no", ("met", int(number))):
            return f"the goal {problem.legs[0].literals[number]} is unmet"
    return phrase(condition, problem.names, true=False)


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
    for width in range(WIDEST + 1):
        wider = msgspec.structs.replace(case, readings=[Goal(stages)], width=width)
        _, problem = compile_case(wider, Recollection(), settings().compiler)
        if problem.absence or proofs.conflict(problem):
            break
        try:
            return [step.action for step in planning.candidates(problem, width)[0].steps]
        except planning.StuckError:
            continue
    return None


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
