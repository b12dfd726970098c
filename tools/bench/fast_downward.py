"""Fast Downward on Embodied Agent Interface's own PDDL, which is cut down to a few objects."""

import re
import subprocess
import time
import venv
from pathlib import Path
from typing import NamedTuple

from hearth.shared.runtime import lazy_install
from hearth.tools.bench import eai
from hearth.tools.bench.harness import since

FAST_DOWNWARD = lazy_install.Wheel(
    "up-fast-downward==1.0.0",
    "up_fast_downward",
    (
        "7cbbb99f05646a9510369af10690e5e607820e0640303fed0a169436da727879",  # Linux, x86-64
        "077eebb9493ab7ecaa8d464506bc5072c14c5997deb32b7e868712266f88c2ca",  # macOS, ARM
        "8af5bfb84ee6c31db68280847c73473d5bc689f5ff6c8ca6f6c250aef050732b",  # macOS, x86-64
    ),
)


class Run(NamedTuple):
    whole_ms: float
    search_ms: float


def lama_first(folder: Path) -> list[str]:
    """Fast Downward's command line, without the domain and the problem."""
    # An empty environment, for ALFWorld's package `fast_downward` would hide the planner's.
    venv.create(folder / "bare", symlinks=True)
    driver = lazy_install.locate(FAST_DOWNWARD) / "downward" / "fast-downward.py"
    return [str(folder / "bare" / "bin" / "python"), str(driver), "--alias", "lama-first"]


class Peer:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._command = lama_first(folder)
        self._domain = eai.resources() / "virtualhome.pddl"
        self.problems = sorted(eai.resources().glob("problem_pddl/*/*.pddl"))
        self.solve(self.problems[0])  # so that no timed run compiles or reads from a cold disk

    def solve(self, problem: Path) -> Run | None:
        """Runs it with no time limit, since under one its own clock counts only whole ticks."""
        command = [*self._command, str(self._domain), str(problem)]
        began = time.perf_counter()
        run = subprocess.run(command, cwd=self._folder, capture_output=True, text=True)
        whole_ms = since(began)
        search = re.search(r"\] Search time: ([\d.e-]+)s", run.stdout)
        return Run(whole_ms, 1000 * float(search[1])) if search and not run.returncode else None
