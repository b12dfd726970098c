"""What the commands read is bounded, and what they print is only text."""

import json
import resource

import pytest

from hearth.shared.text import printable
from tests.agents import Agent
from tests.planner.flats import Flat

WINDOW_TITLE = "\x1b]0;owned\x07"


def test_a_name_with_control_characters_is_shown_as_text(agent, tmp_path):
    flat = Flat("kitchen")
    flat.add("character", "kitchen")
    graph = json.loads(flat.scene)
    thing = {"id": 90, "class_name": f"mug{WINDOW_TITLE}\x9b2J", "properties": ["GRABBABLE"]}
    graph["nodes"].append(thing)
    graph["edges"].append({"from_id": 90, "relation_type": "INSIDE", "to_id": 1})
    (scene := tmp_path / "flat.json").write_text(json.dumps(graph))

    shown = agent.run("do", "--scene", scene, "--goal", "holds(agent, 90)").stdout
    shown += agent.run("why", shown.split()[-1]).stdout
    shown += agent.run("check", "-", "--scene", scene, input="(walk 90)").stdout
    assert shown.count("\\u001b]0;owned\\u0007\\u009b") >= 3
    assert shown.replace("\n", "").isprintable()


def test_json_keeps_its_meaning_when_it_is_made_printable():
    name = "".join(map(chr, range(0x100)))
    assert json.loads(printable(json.dumps(name, ensure_ascii=False))) == name


@pytest.mark.parametrize(
    "command",
    [
        "batch /dev/zero",
        "batch -",
        "check -",
        "check /dev/zero",
        "do feed me --scene /dev/zero",
        "plan /dev/zero /dev/zero",
        "activities --scene /dev/zero",
        "home load /dev/zero",
        "memory import /dev/zero",
        "replay /dev/zero",
    ],
)
def test_endless_input_is_refused_under_a_cap_on_memory(tmp_path, command):
    def cap_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))

    with open("/dev/zero", "rb") as endless:  # noqa: PTH123
        done = Agent(tmp_path).run(*command.split(), stdin=endless, preexec_fn=cap_memory)
    assert done.returncode == 2 and "Traceback" not in done.stderr, done.stderr
