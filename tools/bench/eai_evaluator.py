"""Runs Embodied Agent Interface's own action-sequencing evaluator on some answers."""

import contextlib
import io
import json
import logging
import pickle
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from msgspec import Struct


class Verdict(Struct):
    counted: bool = True  # it leaves out a task whose goal the person's own program misses
    passed: bool = False
    checked: bool = False  # it never checks, and so never passes, the person's own program
    error: str = ""
    action: str = ""  # the one that its simulator refused


class _Listener(logging.Handler):
    """The evaluator tells how each task fared only in its log."""

    def __init__(self, verdicts: dict[str, Verdict], started: Callable[[], None]) -> None:
        super().__init__()
        self._verdicts, self._started = verdicts, started

    def emit(self, record: logging.LogRecord) -> None:
        line = record.getMessage()
        if line.startswith("Task is "):
            self._current = self._verdicts[line.rpartition(" ")[2]] = Verdict()
            self._started()
        elif line.endswith("did not pass gold test"):
            self._current.counted = False
        elif line == "EVERYTHING SUCCEED!":
            self._current.passed = True


def evaluate(
    package: Path, answers: dict[str, str], started: Callable[[], None]
) -> tuple[dict[str, Any], dict[str, Verdict]]:
    """The evaluator's own summary, and its verdict on each answer."""
    sys.path.append(str(package.parent))
    from virtualhome_eval.evaluation.action_sequencing.scripts import evaluate_results as official

    # Two changes. It checks required actions in order, yet passes them through a set, whose order
    # varies from run to run. And it copies every earlier graph at each step, which pickle speeds.
    official.set = dict.fromkeys
    official.copy = SimpleNamespace(deepcopy=lambda value: pickle.loads(pickle.dumps(value)))
    verdicts: dict[str, Verdict] = {}
    official.logger.setLevel(logging.INFO)
    official.logger.propagate = False
    official.logger.handlers = [_Listener(verdicts, started)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "virtualhome", "action_sequencing", "hearth_outputs.json")
        path.parent.mkdir(parents=True)
        path.write_text(
            json.dumps([{"identifier": k, "llm_output": a} for k, a in answers.items()])
        )
        arguments = SimpleNamespace(
            dataset="virtualhome",
            llm_response_path=folder,
            output_dir=folder,
            resource_dir=str(package / "resources"),
            dataset_dir=str(package / "dataset"),
        )
        with contextlib.redirect_stdout(io.StringIO()):
            summary, errors = official.evaluate_results(arguments)["hearth"]
    for key, error in errors.items():
        verdicts[key].checked = True
        verdicts[key].error = error["error_type"] or ""
        verdicts[key].action = error["error_action"] or ""
    return summary, verdicts
