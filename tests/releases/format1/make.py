"""Makes home.tar.xz. Run it with release 0.1 (commit 23e884e) as the importable `hearth`.

The archive holds a home as that release left it, and beside it what that release printed.
"""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

HEARTH = [sys.executable, "-m", "hearth"]
CENTURY = 100 * 365 * 86_400
FILES = {
    "settings.toml": "[compiler]\nrooms = true\ndependencies = true\ngrounding = true\n\n"
    "[learning]\ncuriosity = 20\n\n[executor]\ndeadline = 123.0\n",
    "kb/rules/mine.lp": 'never("no milk on the sofa", on(M,S)) :- is(M,milk), is(S,sofa).\n',
    "kb/kinds/mine.toml": 'kombucha = { is = ["drink"], usually = ["fridge"] }\n',
    "kb/words/mine.toml": '[things]\nsofa = "snuggery"\n\n'
    '[verbs.boop]\nsay = "boop"\ngoal = ["did(touch, It)"]\n',
    "kb/activities/mine.toml": '["wind down"]\nalso = "unwind a bit"\nmeans = "sit on the sofa"\n'
    'stages = [["on(agent, Sofa)"]]\n',
}
TASKS = [
    {"id": "finished", "goal": ["on(apple, coffeetable)"]},
    {"id": "impossible", "goal": ["on(milk, sofa)"]},
    {"id": "searched", "goal": ["on(salmon, kitchentable)"], "observe": "partial"},
]


def hearth(*arguments, **options):
    return subprocess.run([*HEARTH, *arguments], capture_output=True, text=True, **options).stdout


def start():
    agent = subprocess.Popen([*HEARTH, "up", "-c", "console=0"], stdout=subprocess.DEVNULL)
    while subprocess.run([*HEARTH, "status"], capture_output=True).returncode:
        time.sleep(0.5)
    return agent


def stop(agent):
    time.sleep(0.2)  # for the recording
    agent.terminate()
    agent.wait()


def finish_tasks():
    agent = start()
    results = []
    for task in TASKS:
        if task["id"] == "finished":
            hearth("disturb", "fail", "apple", "--after", "1")
        results.append(json.loads(hearth("batch", "-", input=json.dumps(task))))
    stop(agent)
    return results


def leave_tasks_unfinished():
    from hearth.client import Client, Stepped, Task

    os.environ["HEARTH_SIMULATOR_PACE"] = "1.5"
    agent = start()
    with Client() as client:
        for name, goal in ("unfinished", "on(mug, desk)"), ("waiting", "state(tv, on)"):
            client.submit(Task(task=name, id=name, goal=[goal], deadline=CENTURY))
        next(event for event in client.events() if isinstance(event, Stepped) and event.number == 2)
    stop(agent)


def main():
    archive = Path(__file__).with_name("home.tar.xz").absolute()
    scratch = Path(tempfile.gettempdir(), "hearth-0.1")  # a rule's source will name it
    scratch.mkdir()
    os.chdir(scratch)
    os.environ["HEARTH_HOME"] = "home"
    for name, text in FILES.items():
        Path("home", name).parent.mkdir(parents=True, exist_ok=True)
        Path("home", name).write_text(text)
    printed = {"results": finish_tasks()}
    leave_tasks_unfinished()
    printed["why"] = {task["id"]: json.loads(hearth("why", task["id"], "--json")) for task in TASKS}
    printed["memory"] = json.loads(hearth("memory", "--json"))
    printed["topics"] = [json.loads(x)["topic"] for x in hearth("replay", "--json").splitlines()]
    Path("printed.json").write_text(json.dumps(printed))
    hearth("replay", "--task", "impossible", "--export", "impossible.hearth")
    hearth("memory", "export", "episodes.jsonl")
    hearth("programs", "finished", "programs")
    shutil.rmtree("home/run", ignore_errors=True)
    for store in Path("home").glob("*.sqlite"):
        db = sqlite3.connect(store)
        db.execute("VACUUM")
        db.close()
    with tarfile.open(archive, "w:xz") as tar:
        for path in sorted(Path().iterdir()):
            tar.add(
                path, filter=lambda info: info.replace(uid=0, gid=0, uname="", gname="", deep=False)
            )
    shutil.rmtree(scratch)


if __name__ == "__main__":
    main()
