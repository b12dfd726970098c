import pytest

from hearth.shared.runtime.settings import settings
from tests.planner.flats import Flat
from tests.ring import Ring


@pytest.fixture
def ring(tmp_path, monkeypatch):
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path))
    monkeypatch.setenv("HEARTH_EXECUTOR_DEADLINE", "60")
    settings.cache_clear()
    return Ring()


@pytest.fixture
def configure(monkeypatch):
    """Changes settings, as `configure(compiler_rooms=False)`."""

    def change(**values):
        for key, value in values.items():
            monkeypatch.setenv(f"HEARTH_{key.upper()}", str(value).lower())
        settings.cache_clear()

    return change


@pytest.fixture
def flat():
    flat = Flat("kitchen", "livingroom")
    table = flat.add("table", "kitchen")
    for kind in ("apple", "knife", "plate", "mug", "salmon", "rag"):
        flat.add(kind, on=table)
    flat.add("milk", inside=flat.add("fridge", "kitchen"))
    for kind in ("faucet", "sink", "microwave", "dishwasher"):
        flat.add(kind, "kitchen")
    for kind in ("tv", "sofa", "book", "vacuum", "shirt"):
        flat.add(kind, "livingroom")
    return flat
