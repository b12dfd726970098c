"""Wheels whose pins clash with Hearth's: installed alone, into the user's cache, when needed."""

import importlib.util
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import platformdirs

from hearth.shared.errors import BadInputError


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
    if not target.exists():
        _install(wheel, target)
    return target / wheel.package


def _install(wheel: Wheel, target: Path) -> None:
    print(f"Installing {wheel.requirement}, without dependencies, in {target}", file=sys.stderr)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        pinned, staged = Path(scratch, "pinned.txt"), Path(scratch, "staged")
        pinned.write_text(" --hash=sha256:".join([wheel.requirement, *wheel.hashes]))
        options = ["--no-deps", "--require-hashes", "--only-binary", ":all:"]
        command = [*_installer(scratch), *options, "--target", str(staged), "-r", str(pinned)]
        run = subprocess.run(command, capture_output=True, text=True)
        if run.returncode:
            cause = run.stderr.strip().rpartition("\n")[2].strip()
            raise BadInputError(
                f"{wheel.requirement} could not be installed ({cause}). With a network, run: "
                f"{sys.executable} -m pip install --no-deps {wheel.requirement}"
            )
        try:
            staged.rename(target)  # in one step, for another agent may be installing it too
        except OSError:
            if not target.exists():
                raise


def _installer(scratch: str) -> list[str]:
    """Environments made by uv and pipx have no pip."""
    python = sys.executable
    if not importlib.util.find_spec("pip"):
        if uv := shutil.which("uv"):
            return [uv, "pip", "install", "--python", python]
        subprocess.run([python, "-m", "venv", scratch], capture_output=True)
        python = str(Path(scratch, "bin", "python"))
    return [python, "-m", "pip", "install", "--retries", "1", "--disable-pip-version-check"]
