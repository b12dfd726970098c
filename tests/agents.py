"""Real agents for tests and long runs, each in a home of its own."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

from hearth.client import Client, NoAgentError
from hearth.shared.runtime import folders
from hearth.shared.runtime.process import stages

ROOT = Path(__file__).parent.parent
HEARTH = [sys.executable, "-m", "hearth"]

# A shell's background job ignores Ctrl-C, and so would each process that it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


def wait_until(condition, seconds=60):
    """The condition's first true value. The limit only keeps a broken test from hanging."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "the condition never came true"
        time.sleep(0.05)
    return value


def is_alive(pid):
    state = subprocess.getoutput(f"ps -o stat= -p {pid}").strip()
    return bool(state) and not state.startswith("Z")


class Agent:
    """Keywords are settings, as `bus_silence=2`. Nothing runs until `start`."""

    def __init__(self, folder, **settings):
        self.home = Path(folder)
        self.home.mkdir(parents=True, exist_ok=True)
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("HEARTH_")}
        self.env |= {f"HEARTH_{key.upper()}": str(value) for key, value in settings.items()}
        self.env["HEARTH_HOME"] = str(self.home)
        self.env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        self.processes = []
        with self.as_home():
            self.address = folders.address()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def as_home(self):
        """Within this, the test's own process uses the agent's home."""
        return mock.patch.dict(os.environ, HEARTH_HOME=str(self.home))

    def start(self, honcho=False, **replicas):
        """Run all but the console, or as many of each as `replicas` says, and wait for them."""
        counts = dict.fromkeys(stages.PROCESSES, 1) | {"console": 0} | replicas
        option = ",".join(f"{name}={count}" for name, count in counts.items())
        command = [sys.executable, "-m", "honcho", "start"] if honcho else [*HEARTH, "up"]
        process = self.spawn(*command, "-c", option)

        def all_there():
            assert process.poll() is None, self.log()
            names = [stage.name for stage in self.stages()]
            return all(names.count(name) >= count for name, count in counts.items())

        wait_until(all_there)
        return self

    def start_only(self, *names):
        return self.start(**{name: names.count(name) for name in stages.PROCESSES})

    def spawn(self, *command):
        """Start a process that logs with the agent, and is stopped with it."""
        with (self.home / "test.log").open("a") as log:
            process = subprocess.Popen(command, cwd=ROOT, env=self.env, stdout=log, stderr=log)
        self.processes.append(process)
        return process

    def stop(self):
        for process in self.processes:
            process.terminate()
        while self.processes:
            self.processes.pop().wait()

    def log(self):
        return (self.home / "test.log").read_text()

    def client(self):
        return Client(address=self.address)

    def stages(self):
        with contextlib.suppress(NoAgentError), self.client() as client:
            return client.status(timeout=0.5).stages
        return []

    def pids(self, name):
        return [stage.pid for stage in self.stages() if stage.name == name]

    def run(self, *arguments, **options):
        """Run a `hearth` command in this home, and give the finished process."""
        command = [*HEARTH, *map(str, arguments)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, **options)

    def batch(self, tasks, *options):
        """The results of task lines, given as dicts."""
        lines = "".join(f"{json.dumps(task)}\n" for task in tasks)
        done = self.run("batch", "-", *options, input=lines)
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]
