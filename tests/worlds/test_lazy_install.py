import hashlib
import os
import socket
import tomllib
import zipfile

import pytest
from packaging.requirements import Requirement

from hearth.shared.errors import BadInputError
from hearth.shared.runtime import lazy_install
from tests.agents import ROOT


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
    return lazy_install.Wheel(
        "ember==1.0", "ember", (hashlib.sha256(path.read_bytes()).hexdigest(),)
    )


def test_a_wheel_is_installed_once_alone_and_in_one_line(wheel, capsys):
    for _ in range(2):
        assert (lazy_install.locate(wheel) / "__init__.py").read_text() == "GLOW = 1"
    assert capsys.readouterr().err.count("\n") == 1


@pytest.mark.parametrize("change", [{"hashes": ("0" * 64,)}, {"requirement": "ember==2.0"}])
def test_a_wheel_that_differs_or_cannot_be_had_is_refused_with_advice(wheel, change):
    wrong = wheel._replace(**change)
    for _ in range(2):
        with pytest.raises(BadInputError, match=f"pip install --no-deps {wrong.requirement}"):
            lazy_install.locate(wrong)


def test_a_download_that_stalls_is_given_up(wheel, monkeypatch):
    monkeypatch.setattr(lazy_install, "LONGEST_INSTALL", 2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        for installer in "PIP", "UV":
            monkeypatch.delenv(f"{installer}_OFFLINE")
            address = f"http://127.0.0.1:{silent.getsockname()[1]}/"
            monkeypatch.setenv(f"{installer}_FIND_LINKS", address)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        with pytest.raises(BadInputError, match=r"more than 2 s.*pip install --no-deps"):
            lazy_install.locate(wheel)


def test_a_cache_that_was_emptied_is_filled_again(wheel):
    module = lazy_install.locate(wheel) / "__init__.py"
    for lost in [module], [path for path in module.parents[1].rglob("*") if path.is_file()]:
        for path in lost:
            path.unlink(missing_ok=True)
        assert lazy_install.locate(wheel) == module.parent and module.exists()


def test_a_pip_that_installs_for_the_user_serves_too(wheel, monkeypatch):
    monkeypatch.setenv("PIP_USER", "1")
    assert lazy_install.locate(wheel).is_dir()


@pytest.fixture
def under_uv(tmp_path, monkeypatch):
    """An environment as uv makes it, with no pip; and a `uv` that has no network."""
    (uv := tmp_path / "uv").write_text("#!/bin/sh\necho uv is offline >&2; exit 1")
    uv.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setattr(lazy_install, "_installed_by", lambda: "uv")
    monkeypatch.setattr(lazy_install.importlib.util, "find_spec", lambda name: None)


def test_uv_does_not_go_past_the_settings_of_pip(wheel, under_uv, tmp_path, monkeypatch):
    monkeypatch.delenv("PIP_NO_INDEX")
    (tmp_path / "pip.conf").write_text("[global]\nno-index = true")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    assert lazy_install.locate(wheel).is_dir()


def test_under_uv_it_is_used_and_advised(wheel, under_uv, monkeypatch):
    monkeypatch.delenv("PIP_NO_INDEX")
    monkeypatch.delenv("PIP_INDEX_URL", raising=False)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    with pytest.raises(BadInputError, match=r"uv is offline.* run: uv pip install --python"):
        lazy_install.locate(wheel)


@pytest.mark.parametrize(
    ("name", "too_old"),
    [
        ("typer", "0.15.3"),
        ("faiss-cpu", "1.8.0"),
        ("onnxruntime", "1.18.1"),
    ],
)
def test_a_release_that_lacks_what_hearth_uses_cannot_be_installed(name, too_old):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    [needed] = (each for each in map(Requirement, project["dependencies"]) if each.name == name)
    assert too_old not in needed.specifier
