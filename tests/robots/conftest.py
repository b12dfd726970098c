import pytest

from hearth.shared.runtime.settings import settings


@pytest.fixture(autouse=True)
def kb(tmp_path, monkeypatch):
    """An empty home for the agent. Gives its knowledge folder."""
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path))
    monkeypatch.setenv("HEARTH_EXECUTOR_DEADLINE", "60")
    settings.cache_clear()
    (tmp_path / "kb").mkdir()
    yield tmp_path / "kb"
    settings.cache_clear()
