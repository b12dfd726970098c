import hashlib
import zipfile

import pytest

from hearth.shared.config import wheels
from hearth.shared.errors import BadInputError


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    """A wheel in a local folder, which is all that pip may use. Its dependency doesn't exist."""
    path = tmp_path / "ember-1.0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as archive:
        about = "Metadata-Version: 2.1\nName: ember\nVersion: 1.0\nRequires-Dist: absent\n"
        archive.writestr("ember/__init__.py", "GLOW = 1")
        archive.writestr("ember-1.0.dist-info/METADATA", about)
        archive.writestr("ember-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr("ember-1.0.dist-info/RECORD", "")
    for installer in "PIP", "UV":
        monkeypatch.setenv(f"{installer}_NO_INDEX", "1")
        monkeypatch.setenv(f"{installer}_OFFLINE", "1")
        monkeypatch.setenv(f"{installer}_FIND_LINKS", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return wheels.Wheel("ember==1.0", "ember", (hashlib.sha256(path.read_bytes()).hexdigest(),))


def test_a_wheel_is_installed_once_alone_and_in_one_line(wheel, capsys):
    for _ in range(2):
        assert (wheels.locate(wheel) / "__init__.py").read_text() == "GLOW = 1"
    assert capsys.readouterr().err.count("\n") == 1


@pytest.mark.parametrize("change", [{"hashes": ("0" * 64,)}, {"requirement": "ember==2.0"}])
def test_a_wheel_that_differs_or_cannot_be_had_is_refused_with_advice(wheel, change):
    wrong = wheel._replace(**change)
    for _ in range(2):
        with pytest.raises(BadInputError, match=f"pip install --no-deps {wrong.requirement}"):
            wheels.locate(wrong)
