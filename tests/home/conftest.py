import pytest

from hearth.tools.commands.home import load


@pytest.fixture
def load_home(tmp_path, monkeypatch):
    """Makes a description the lasting home, in a folder of the test's own."""
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path))

    def load_description(text):
        (tmp_path / "house.toml").write_text(text)
        load(tmp_path / "house.toml")

    return load_description
