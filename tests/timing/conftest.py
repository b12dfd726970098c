import time
from datetime import datetime

import pytest

from hearth.services.simulator.apartment import apartment
from hearth.services.simulator.stage import Simulator
from hearth.shared.home.scene import write_scene
from hearth.shared.runtime.settings import settings
from tests.ring import Ring


class Wall:
    """The clock on the wall, which a test can let run, or set."""

    def __init__(self, patch):
        self.now, self.up = 0.0, 1000.0
        patch.setattr(time, "time", lambda: self.now)
        real = time.monotonic
        patch.setattr(time, "monotonic", lambda: self.up + (real() - began) / 1000)
        began = real()

    def set(self, text):
        self.now = datetime.fromisoformat(text).timestamp()

    def wait(self, seconds):
        self.now, self.up = self.now + seconds, self.up + seconds

    def wait_until(self, text):
        self.wait(datetime.fromisoformat(text).timestamp() - self.now)


@pytest.fixture
def wall():
    """It starts on a Monday, in a zone whose clocks change on 28 March and 31 October."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        clock = Wall(patch)
        clock.set("2027-03-01 12:00")
        yield clock
    time.tzset()


@pytest.fixture
def ring(tmp_path, monkeypatch):
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path))
    settings.cache_clear()
    return Ring()


@pytest.fixture
def speed(monkeypatch):
    """Sets the clock's speed. Steps are not paced, since nothing here ticks the simulator."""

    def set_speed(value):
        monkeypatch.setenv("HEARTH_SIMULATOR_SPEED", str(value))
        monkeypatch.setattr(Simulator, "_still_under_way", lambda *_: False)
        settings.cache_clear()

    return set_speed


@pytest.fixture(scope="session")
def flat():
    return write_scene(apartment())
