"""Hearth's score on Embodied Agent Interface's action sequencing, with each failure's cause."""

import json
import re
from collections import defaultdict

from hearth.shared.errors import BadInputError
from hearth.shared.runtime import lazy_install
from hearth.tools.bench import eai
from hearth.tools.bench.eai_evaluator import Verdict, evaluate
from hearth.tools.bench.harness import Outcome, fresh_agent
from hearth.tools.bench.report import Cell, Table
from hearth.tools.bench.suites import Suites

UNKNOWN_TO_EVALUATOR = ("[PLUGIN]", "[PLUGOUT]", "[RELEASE]")
NO_OBJECT = "[ ]"  # the same JSON as `[]`, which the evaluator's pattern skips


def official(suites: Suites) -> list[Table]:
    tasks = suites.eai_from_wheel()
    with fresh_agent(suites.progress) as rig:
        outcomes = {str(o.id): o for o in rig.batch("eai", tasks, "--frozen", "--jobs", "3")}
    answers = {key: answer(outcome.steps) for key, outcome in outcomes.items()}
    bar = suites.progress.add_task("evaluator", total=len(answers))
    try:
        summary, verdicts = evaluate(
            lazy_install.locate(eai.EAI_EVAL), answers, lambda: suites.progress.advance(bar)
        )
    except ZeroDivisionError:
        raise BadInputError("the evaluator needs goals of every kind: raise --sample") from None
    counted = {key: verdict for key, verdict in verdicts.items() if verdict.counted}
    passed = [key for key, verdict in counted.items() if verdict.passed]
    spaced = sum(NO_OBJECT in answers[key] for key in passed)
    goals = eai.goals()
    ordered = sum(len(goals[key]["actions"]) > 1 for key in passed)
    score: dict[str, Cell] = {
        "counted": len(counted),
        "passed": len(passed),
        "task success %": summary["goal_evaluation"]["task_success_rate"],
        "execution success %": summary["trajectory_evaluation"]["execution_success_rate"],
    }
    notes = [
        f"The evaluator leaves out {len(verdicts) - len(counted)} of {len(verdicts)} tasks, "
        "on which the person's own program fails its check.",
        f"{spaced} of the passes have an action with no object, written {NO_OBJECT}. Written [], "
        "the evaluator would drop that action.",
        f"{ordered} of the passes need two actions in order. The evaluator is held to the goal's "
        "order; left alone, it takes one that varies with Python's hash seed.",
    ]
    failures = defaultdict(list)
    for key in sorted(counted.keys() - set(passed)):
        failures[_cause(outcomes[key], counted[key])].append(key)
    rows: list[dict[str, Cell]] = [
        {"cause": cause, "tasks": len(keys), "ids": " ".join(keys)}
        for cause, keys in sorted(failures.items(), key=lambda item: -len(item[1]))
    ]
    return [Table("The official score", [score], notes), Table("Why it fails the rest", rows)]


def answer(steps: list[str]) -> str:
    """Script lines in the benchmark's format: a JSON object whose keys may repeat."""
    members = []
    for line in steps:
        things = [part for thing in re.findall(r"<(.+?)> \((\d+)\)", line) for part in thing]
        members.append(
            f'"{line[1 : line.index("]")]}": {json.dumps(things) if things else NO_OBJECT}'
        )
    return "{" + ", ".join(members) + "}"


def _cause(outcome: Outcome, verdict: Verdict) -> str:
    if outcome.status != "done":
        return f"Hearth said {outcome.status}: {outcome.reason}"
    if not outcome.steps:
        return "The goal holds at the start, and an empty answer counts as a parsing error"
    if unknown := [step for step in outcome.steps if step.startswith(UNKNOWN_TO_EVALUATOR)]:
        return f"The evaluator has no {unknown[0].split()[0]}"
    if not verdict.checked:
        return "The plan is exactly the person's program, which the evaluator never scores"
    if verdict.error == "hallucination error":
        return "The plan names an object that the person's program did not affect"
    if verdict.action:
        return f"The evaluator's simulator refuses {verdict.action.split()[0]}: {verdict.error}"
    return verdict.error or "The evaluator finds the goal unmet"
