"""Starts one of the agent's processes by name, as a fork of its keeper.

A fork shares the modules and knowledge that the keeper has loaded, which saves time and memory.
"""

import gc
import os
import runpy
import signal
import sys
import traceback
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

from hearth.shared.errors import BadInputError, SetupError
from hearth.shared.home import knowledge_folder
from hearth.shared.log import start_logging
from hearth.shared.runtime import folders
from hearth.shared.runtime.process import stages


@cache
def preload(name: str) -> None:
    """Loads, once for all forks, what this process shares with others.

    Nothing here may start a thread, keep a file open or read the settings. So only Hearth's own
    knowledge is read, and a stage reads it again if the user has files of their own.
    """
    find, knowledge_folder.find = knowledge_folder.find, lambda: ""
    import_module("hearth.shared.runtime.process.runtime")
    import_module("hearth.shared.runtime.store")
    if name not in stages.WITHOUT_KNOWLEDGE:
        import_module("hearth.shared.home.warm_up").read_knowledge()
    if name in stages.WITH_RULES:
        import_module("hearth.shared.home.warm_up").index_rules()
    knowledge_folder.find = find
    gc.freeze()  # or a collection in a fork would copy every shared page


def launch(name: str, variables: dict[str, str], pipe: int) -> int:
    """Forks a process and returns its id. It leads a new group, and inherits only `pipe`."""
    if pid := os.fork():
        with suppress(OSError):
            os.setpgid(pid, pid)  # as it does itself, since either of us may run first
        return pid
    status = 1
    try:
        _leave_the_keeper(name, pipe)
        os.environ.update(variables)
        _run(name)
        status = 0
    except (SetupError, BadInputError) as error:
        print(f"hearth: {name}: {error}", file=sys.stderr)
        status = os.EX_CONFIG
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(status)  # it must never return into the keeper's own loop


def _leave_the_keeper(name: str, pipe: int) -> None:
    os.setpgid(0, 0)
    signal.set_wakeup_fd(-1)
    for number in signal.SIGTERM, signal.SIGINT, signal.SIGHUP:
        signal.signal(number, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.closerange(3, pipe)
    os.closerange(pipe + 1, os.sysconf("SC_OPEN_MAX"))
    with suppress(OSError):
        Path("/proc/self/comm").write_text(name)  # for ps and top


def _run(name: str) -> None:
    if name in stages.SINGLE:
        folders.claim(name)
    settings = import_module("hearth.shared.runtime.settings").settings()
    start_logging(name, settings.log.level)
    runpy.run_module(stages.module(name), run_name="__main__")
