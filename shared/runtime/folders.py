"""Where an agent keeps its files, sockets and locks. The keeper imports this, so it stays light."""

import fcntl
import os
import stat
import time
from pathlib import Path

from hearth.shared.errors import SetupError

LONGEST_SOCKET_FOLDER = 90  # a Unix socket's whole path has about 104 bytes


def home() -> Path:
    """The folder for all that this agent stores."""
    if folder := os.environ.get("HEARTH_HOME"):
        return Path(folder).expanduser().resolve()
    import platformdirs

    return Path(platformdirs.user_data_dir("hearth")).resolve()


def make_home() -> Path:
    try:
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(f"the agent's home can't be made: {error}") from error
    return home()


def private(folder: Path) -> Path:
    """Make a folder that only this user can enter."""
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        if folder.lstat().st_uid != os.getuid():
            raise SetupError(f"{folder} belongs to another user")
        folder.chmod(0o700)
    except OSError as error:
        raise SetupError(f"a private folder can't be made: {error}") from error
    return folder


def write(path: Path, content: bytes) -> None:
    """Replace a file in one step, and on the disk itself. A new file is private to its user."""
    if path.exists() and not path.is_file():  # such as a pipe, which must not be replaced
        path.write_bytes(content)
        return
    path = path.resolve()  # a link stays a link
    mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else 0o600
    draft = path.with_name(f".hearth-{os.urandom(6).hex()}")
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(content)
            file.flush()
            os.fchmod(file.fileno(), mode)
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
    sync(path.parent)


def sync(folder: Path) -> None:
    """Make the names in a folder survive a power cut."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def address(name: str = "bus") -> str:
    """The local ZeroMQ address of the `bus` or of its `tap`."""
    folder = private(make_home() / "run")
    if len(bytes(folder)) > LONGEST_SOCKET_FOLDER:
        from hashlib import sha256

        folder = private(Path(f"/tmp/hearth-{sha256(bytes(folder)).hexdigest()[:20]}"))
    return f"ipc://{folder / name}"


def lock(name: str, mode: int = fcntl.LOCK_EX | fcntl.LOCK_NB) -> int | None:
    """A lock that lasts until its descriptor is closed, or None if another process has it."""
    try:
        descriptor = os.open(private(make_home() / "run") / f"{name}.lock", os.O_CREAT, 0o600)
    except OSError as error:
        raise SetupError(f"a lock can't be made: {error}") from error
    try:
        fcntl.flock(descriptor, mode)
    except BlockingIOError:
        os.close(descriptor)
        return None
    return descriptor


def claim(name: str) -> None:
    """Hold the lock `name` until this process ends, so that the home has only one such process."""
    for _ in range(30):  # the last holder may be on its way out
        if lock(name) is not None:
            return
        time.sleep(0.05)
    raise SetupError(f"another {name} is already running in {home()}, and there can be only one")


def is_claimed(name: str) -> bool:
    descriptor = lock(name, fcntl.LOCK_SH | fcntl.LOCK_NB)
    if descriptor is not None:
        os.close(descriptor)
    return descriptor is None
