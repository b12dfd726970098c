"""Installs on first use a wheel whose pins clash with Hearth's, and gives its package's folder.

It goes into the user's cache, without its dependencies.
"""

import csv
import importlib.metadata
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import platformdirs

from hearth.shared.errors import BadInputError

LONGEST_INSTALL = 90.0  # seconds; the bus takes a stage for hung after 120


class Wheel(NamedTuple):
    requirement: str
    package: str
    hashes: tuple[str, ...]  # SHA-256, one for each platform


VIRTUALHOME = Wheel(
    "virtualhome==2.3.0",
    "virtualhome",
    ("68d299d649aaaf0229a3f25a633c4b44dffbad2cc68e963d2ba265106460f858",),
)


def locate(wheel: Wheel) -> Path:
    """The folder of a wheel's package, which is installed first unless it is importable."""
    spec = importlib.util.find_spec(wheel.package)
    if spec and spec.origin:
        return Path(spec.origin).parent
    target = platformdirs.user_cache_path("hearth") / wheel.requirement.replace("==", "-")
    if not _is_whole(target):
        _install(wheel, target)
    return target / wheel.package


def _is_whole(target: Path) -> bool:
    """Whether every installed file is there: a cache cleaner may delete files and leave folders."""
    for installed in importlib.metadata.distributions(path=[str(target)]):
        listed = csv.reader((installed.read_text("RECORD") or "").splitlines())
        names = [name for name, *_ in listed if name[:2] != ".." and not name.endswith(".pyc")]
        return bool(names) and all((target / name).exists() for name in names)
    return False


def _install(wheel: Wheel, target: Path) -> None:
    print(f"Installing {wheel.requirement}, without dependencies, in {target}", file=sys.stderr)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        pinned, staged = Path(scratch, "pinned.txt"), Path(scratch, "staged")
        pinned.write_text(" --hash=sha256:".join([wheel.requirement, *wheel.hashes]))
        options = ["--no-deps", "--require-hashes", "--only-binary", ":all:"]
        command = [*_installer(scratch), *options, "--target", str(staged), "-r", str(pinned)]
        run = _run(command)
        if run.returncode:
            cause = run.stderr.strip().rpartition("\n")[2].strip()
            raise BadInputError(
                f"{wheel.requirement} could not be installed ({cause}). With a network, run: "
                f"{_by_hand()} --no-deps {wheel.requirement}"
            )
        if not _is_whole(target):
            shutil.rmtree(target, ignore_errors=True)
        try:
            staged.rename(target)  # in one step, for another agent may be installing it too
        except OSError:
            if not target.exists():
                raise


def _run(command: list[str]) -> subprocess.CompletedProcess[str]:
    """Runs an installer with a limit on its total time. Its own timeout is only for each read."""
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=LONGEST_INSTALL,
        )
    except subprocess.TimeoutExpired:
        cause = f"it took more than {LONGEST_INSTALL:g} s"
        return subprocess.CompletedProcess(command, 1, "", cause)


def _installer(scratch: str) -> list[str]:
    """The install command: uv if it made this environment and pip has no index set; else pip."""
    python = sys.executable
    if not importlib.util.find_spec("pip"):  # as under uv and pipx
        _run([python, "-m", "venv", scratch])
        python = str(Path(scratch, "bin", "python"))
    pip = [python, "-m", "pip"]
    if (uv := shutil.which("uv")) and _installed_by() == "uv" and not _has_own_index(pip):
        return [uv, "pip", "install", "--python", sys.executable]
    return [*pip, "install", "--no-user", "--retries", "1", "--disable-pip-version-check"]


def _installed_by() -> str:
    """The tool that installed Hearth's dependencies, as recorded by one of them."""
    return (importlib.metadata.distribution("platformdirs").read_text("INSTALLER") or "").strip()


def _has_own_index(pip: list[str]) -> bool:
    if os.environ.keys() & {"PIP_INDEX_URL", "PIP_NO_INDEX"}:
        return True
    listed = _run([*pip, "config", "list"]).stdout
    return bool(re.search(r"\.(index-url|no-index)=", listed))


def _by_hand() -> str:
    if importlib.util.find_spec("pip"):
        return f"{sys.executable} -m pip install"
    if shutil.which("uv"):
        return f"uv pip install --python {sys.executable}"
    return f"pip --python {sys.executable} install"
