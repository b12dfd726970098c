"""Embodied Agent Interface (Li et al. 2024): its VirtualHome tasks, from the `eai-eval` wheel."""

import json
from pathlib import Path
from typing import Any

from hearth.shared.runtime import lazy_install
from hearth.tasks import TaskLine

EAI_EVAL = lazy_install.Wheel(
    "eai-eval==1.0.5",
    "virtualhome_eval",
    ("fe09f2a84cfb2451e111d02a2fa57e18797e747b73de23cb036d0d4e6502099f",),
)
GRAPHS = (
    "dataset/programs_processed_precond_nograb_morepreconds/init_and_final_graphs"
    "/TrimmedTestScene1_graph/results_intentions_march-13-18"
)
WITHOUT_OBJECT = {"sleep", "wakeup", "standup"}


def resources() -> Path:
    return lazy_install.locate(EAI_EVAL) / "resources" / "virtualhome"


def goals() -> dict[str, dict[str, Any]]:
    """Each task's own goal, by its id. The few that are empty are left out."""
    by_name = json.loads((resources() / "task_state_LTL_formula_accurate.json").read_bytes())
    found = {key: task["vh_goal"] for of in by_name["scene_1"].values() for key, task in of.items()}
    return {key: goal for key, goal in found.items() if goal["goal"] or goal["actions"]}


def task(key: str, goal: dict[str, Any], folder: Path) -> TaskLine:
    """The task in its whole scene, which is written into `folder`."""
    graphs = json.loads((lazy_install.locate(EAI_EVAL) / GRAPHS / f"file{key}.json").read_bytes())
    scene = folder / f"{key}.json"
    scene.write_text(json.dumps(graphs["init_graph"]))
    literals = [_literal(part) for part in goal["goal"]]
    listed = "|".join(map(str, _listed(graphs["init_graph"], graphs["final_graph"])))
    for verbs in map(str.lower, goal["actions"]):
        anything = verbs in WITHOUT_OBJECT or not listed
        literals.append(f"did({verbs})" if anything else f"did({verbs}, {listed})")
    return TaskLine(id=key, scene=str(scene), goal=list(dict.fromkeys(literals)))


def _literal(part: dict[str, Any]) -> str:
    if "state" in part:
        return f"state({part['id']}, {part['state'].lower()})"
    return f"{part['relation_type'].lower()}({part['from_id']}, {part['to_id']})"


def _listed(first: dict[str, Any], last: dict[str, Any]) -> list[int]:
    """The objects that the benchmark's prompt lists: those that the person's program affected."""

    def facts(graph: dict[str, Any]) -> set[tuple[int, str, int]]:
        edges = {(e["from_id"], e["relation_type"], e["to_id"]) for e in graph["edges"]}
        return edges | {(n["id"], state, n["id"]) for n in graph["nodes"] for state in n["states"]}

    return sorted({end for x, _, y in facts(first) ^ facts(last) for end in (x, y)})
