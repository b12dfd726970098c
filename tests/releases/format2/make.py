"""Makes home.tar.xz. Run it with commit 4ffc878 as the importable `hearth`.

The archive holds a home just as that release left it, write-ahead logs and all, and beside it
what that release printed. Its timers fall due soon after the agent stops, so whoever opens it
finds them overdue.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

HEARTH = [sys.executable, "-m", "hearth"]
CENTURY = 100 * 365 * 86_400
COTTAGE = """
start = "kitchen"
doors = [["kitchen", "living room"], ["living room", "bedroom"]]

[rooms.kitchen]
"kitchen table".on = ["Anna's blue mug", "dirty red mug", "apple", "knife", "mango"]
"kitchen counter".on = ["frying pan", "plate", "watering can"]
fridge.inside = ["milk", "salmon", "chicken", "carrot", "kombucha"]
"kitchen cabinet".inside = ["bowl", "keys"]
stove = {}
dishwasher = {}
microwave = {}
cat = {}

[rooms."living room"]
"coffee table".on = ["book", "radio"]
"tv stand".on = ["tv"]
sofa = {}
fern = {}

[rooms.bedroom]
bed.on = ["doll"]
nightstand.on = ["table lamp"]

[kinds]
kombucha = "drink"
fern = "houseplant"
"""
FILES = {
    "settings.toml": "[executor]\ndeadline = 123.0\nlateness = 1.0\n\n[simulator]\nspeed = 0.0\n",
    "kb/rules/mine.lp": 'never("no milk on the sofa", on(M,S)) :- is(M,milk), is(S,sofa).\n',
    "kb/rules/mine.pddl": '(:never "no fruit on the bed" (?x - fruit ?b - bed) (on ?x ?b))\n',
    "kb/words/mine.toml": '[verbs.mist]\nsay = "mist"\ngoal = ["state(It, misted)"]\n',
    "kb/activities/mine.toml": '["wind down"]\nalso = "unwind a bit"\nmeans = "play the radio"\n'
    'stages = [["state(Radio, on)"]]\n',
    # This `open` forgets that it needs a free hand, which leaves a rule to be learned.
    "kb/actions/mine.pddl": """(:action open :words "open ?x" :parameters (?x)
  :precondition (and (can ?x can_open) (at-hand ?x) (state ?x closed))
  :effect (and (state ?x open) (not (state ?x closed)) (opened ?x)))
""",
    "kb/times/mine.toml": "[steps]\nwalk = 7\n",
    "kb/robot.toml": """grippers = 2
cannot_lift = ["chair"]

[own.mist]
words = "mist ?plant"
things = "?plant - houseplant"
needs = "(and (near ?plant) (exists (?can - wateringcan) (holds agent ?can)))"
gives = "(state ?plant misted)"
""",
}
FULL_HANDS = {"goal": ["holds(agent, apple)", "holds(agent, mango)"]}
OPEN_AND_SHUT = [{"goal": ["state(microwave, open)"]}, {"goal": ["state(microwave, closed)"]}]
TASKS = [
    *(task for _ in range(2) for task in (FULL_HANDS, *OPEN_AND_SHUT)),
    {"goal": ["on(apple, kitchentable)", "on(mango, kitchentable)"]},
    {"id": "finished", "text": "put the red mug on the coffee table"},
    {"id": "impossible", "goal": ["on(milk, sofa)"]},
    {"id": "searched", "goal": ["on(keys, nightstand)"], "observe": "partial"},
    {"id": "kind-rule", "text": "never put knives in the dishwasher"},
    {"id": "thing-rule", "text": "never touch the blue mug"},
    {"id": "gift-rule", "text": "never give the cat milk"},
    {"id": "allergy", "text": "I'm allergic to fish"},
    {"id": "name", "text": "the doll is mine"},
    {"id": "place", "text": "the book should always be on the nightstand"},
    {"id": "belief", "text": "the bowl is in the kitchen cabinet"},
    {"id": "kept", "text": "keep the dishwasher shut"},
    {"id": "routine", "text": "turn on the radio", "every": "day", "at": "07:00"},
    {"id": "timer", "text": "turn on the table lamp", "at": "90 seconds"},
    {"id": "lasting", "goal": ["state(stove, on)"], "lasting": "90 seconds"},
]


def hearth(*arguments, **options):
    done = subprocess.run([*HEARTH, *arguments], capture_output=True, text=True, **options)
    assert not done.returncode, done.stdout + done.stderr
    return done.stdout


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
    lines = hearth("batch", "-", input="\n".join(map(json.dumps, TASKS))).splitlines()
    stop(agent)
    return list(map(json.loads, lines))


def leave_tasks_unfinished():
    from hearth.client import Client, Stepped, Task

    os.environ["HEARTH_SIMULATOR_PACE"] = "1.5"
    agent = start()
    with Client() as client:
        for name, goal in ("unfinished", "on(plate, coffeetable)"), ("waiting", "state(tv, on)"):
            client.submit(Task(task=name, id=name, goal=[goal], deadline=CENTURY))
        next(event for event in client.events() if isinstance(event, Stepped) and event.number == 2)
    stop(agent)


def main():
    archive = Path(__file__).with_name("home.tar.xz").absolute()
    scratch = Path(tempfile.gettempdir(), "hearth-format-2")  # a rule's source will name it
    scratch.mkdir()
    os.chdir(scratch)
    os.environ["HEARTH_HOME"] = "home"
    for name, text in FILES.items():
        Path("home", name).parent.mkdir(parents=True, exist_ok=True)
        Path("home", name).write_text(text)
    Path("cottage.toml").write_text(COTTAGE)
    hearth("home", "load", "cottage.toml")
    hearth("kb", "check")
    printed = {"results": finish_tasks()}
    leave_tasks_unfinished()

    shutil.copytree("home", "copy", ignore=shutil.ignore_patterns("run"))
    os.environ["HEARTH_HOME"] = "copy"  # reading a store would fold its log into it
    explained = "finished", "impossible", "searched"
    printed["why"] = {name: json.loads(hearth("why", name, "--json")) for name in explained}
    printed["memory"] = json.loads(hearth("memory", "--json"))
    printed["timers"] = json.loads(hearth("timers", "--json"))
    printed["topics"] = [json.loads(x)["topic"] for x in hearth("replay", "--json").splitlines()]
    Path("printed.json").write_text(json.dumps(printed))
    hearth("home", "save", "saved.json")
    hearth("replay", "--task", "impossible", "--export", "impossible.hearth")
    hearth("memory", "export", "episodes.jsonl")
    shutil.rmtree("copy")
    shutil.rmtree("home/run")
    with tarfile.open(archive, "w:xz") as tar:
        for path in sorted(Path().iterdir()):
            tar.add(
                path, filter=lambda info: info.replace(uid=0, gid=0, uname="", gname="", deep=False)
            )
    shutil.rmtree(scratch)


if __name__ == "__main__":
    main()
