import pytest

from hearth.services.simulator.stage import Simulator
from hearth.shared.runtime.settings import settings


@pytest.fixture
def new_simulator(tmp_path, monkeypatch):
    """Starts a simulator, or starts it again, in one home. Keywords are its settings."""
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path))

    def start(**values):
        for key, value in values.items():
            monkeypatch.setenv(f"HEARTH_SIMULATOR_{key.upper()}", str(value))
        settings.cache_clear()
        return Simulator()

    return start


@pytest.fixture
def simulator(new_simulator):
    return new_simulator()
