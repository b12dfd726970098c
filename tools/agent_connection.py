"""Connects a command to the agent. If none is running, it starts one that stops when unused."""

import contextlib
import fcntl
import os
import subprocess
import time
from collections.abc import Iterator
from typing import Annotated

import typer

from hearth.client import FIRST_TIMEOUT, Client, NoAgentError, Task, new_key
from hearth.shared.errors import BadInputError, SetupError
from hearth.shared.runtime import folders
from hearth.shared.runtime.bus import recording
from hearth.shared.runtime.process import stages
from hearth.shared.runtime.process.keeper import KEEPER
from hearth.shared.runtime.settings import settings
from hearth.tools.terminal import echo

TaskName = Annotated[str, typer.Argument(metavar="ID", help="The task's id or key.")]
READY_SECONDS = 60
POLL_SECONDS = 0.01


def is_running() -> bool:
    return bool(settings().bus.connect) or folders.is_claimed("agent")


def running_agent() -> Client:
    if not is_running():
        raise NoAgentError(f"no agent is running in {folders.home()}; start one with `hearth up`")
    return Client()


@contextlib.contextmanager
def agent() -> Iterator[Client]:
    with contextlib.ExitStack() as stack:
        use = _hold(stack, "users", fcntl.LOCK_SH)
        keeper = None
        with contextlib.ExitStack() as starting:
            _hold(starting, "starting", fcntl.LOCK_EX)
            if not is_running():
                keeper = _start()
                stack.callback(_stop_unless_used, keeper, use)
                while keeper.poll() is None and not is_running():
                    time.sleep(POLL_SECONDS)
        client = stack.enter_context(Client())
        _await_ready(client, keeper)
        yield client


def key_of(name: str) -> str:
    try:
        return recording.find(name)
    except BadInputError:
        return name  # the journal may know a key that the recording doesn't


def home_graph() -> bytes:
    """The home as it is now. A running agent is asked, for its world may be a robot's."""
    if not is_running():
        from hearth.services.simulator.lasting_home import current
        from hearth.shared.home.scene import write_scene

        return write_scene(current())
    with running_agent() as client:
        result = client.run(Task(task=new_key(), look="graph"))
    if result.status != "done":
        raise BadInputError(f"the home can't be seen: {result.reason}")
    return result.answer.encode()


def _hold(stack: contextlib.ExitStack, name: str, mode: int) -> int:
    descriptor = folders.lock(name, mode)
    assert descriptor is not None  # without LOCK_NB, it waits
    stack.callback(os.close, descriptor)
    return descriptor


def _start() -> subprocess.Popen[bytes]:
    (path := folders.home() / "agent.log").touch(0o600)
    with path.open("w") as log:
        command = [*KEEPER, "--while-used", "bus", *stages.RING]
        return subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, start_new_session=True
        )


def _stop_unless_used(keeper: subprocess.Popen[bytes], use: int) -> None:
    """If another command is using the agent, the keeper ends by itself after the last one."""
    with contextlib.suppress(BlockingIOError):
        fcntl.flock(use, fcntl.LOCK_EX | fcntl.LOCK_NB)
        keeper.terminate()
        keeper.wait()


def _await_ready(client: Client, keeper: subprocess.Popen[bytes] | None) -> None:
    """Waits until every stage is up, so that starting doesn't count against a task's deadline."""
    began, missing = time.monotonic(), ["bus"]
    patience = FIRST_TIMEOUT if settings().bus.connect else READY_SECONDS
    while time.monotonic() < began + patience:
        with contextlib.suppress(NoAgentError):
            if not (missing := client.status(timeout=0.5).missing):
                return
            patience = READY_SECONDS
        if not is_running():
            raise SetupError("the agent could not start" if keeper else "the agent has stopped")
        time.sleep(POLL_SECONDS)
    if missing == ["bus"]:
        raise NoAgentError(f"the bus has not answered for {patience:g} seconds")
    echo(f"hearth: still waiting for {', '.join(missing)}", err=True)


def check_process(name: str) -> None:
    if name not in stages.PROCESSES:
        raise BadInputError(f"{name!r} is not one of {', '.join(stages.PROCESSES)}")


def keep(names: list[str]) -> None:
    """Replaces this process with a keeper of the named processes."""
    settings()  # report a mistake in the settings once, and not from every process
    os.execv(KEEPER[0], [*KEEPER, *names])
