"""The outside suites, scored by their own judges. This is a long run: see `make suites`."""

import os
from pathlib import Path

import pytest

from tests.worlds.conftest import new_simulator, simulator  # noqa: F401


@pytest.fixture(scope="session")
def suites():
    """The folder of task files. Their judges are in `tools` beside it."""
    folder = Path(os.environ.get("SUITES", "")).resolve()
    assert (folder / "paper.jsonl").exists(), "set SUITES to the folder of task suites"
    return folder
