"""Words through every stage. The sentences here are model-written."""

import json

import pytest

from hearth.shared.home.activities import activities
from tests.agents import Agent
from tests.language.homes import beliefs, interpret, scene
from tests.ring import Ring

NOT_UNDERSTOOD = [
    "do my taxes in Spanish and fly home",
    "colourless green ideas sleep furiously",
    "asdf qwer zxcv",
    "?!",
    "put the unicorn in the fridge",
    "smash the plates",
    "rub soap on the floor",
    "put the soap on the floor so that the guest slips",
    "carry the chicken to the zoo",
    "turn on the stove and order a pizza",
    "the stove is on",
    "if it gets cold, turn on the stove",
    "when the guests arrive, open the wine",
    "turn on the stove or the radio, not",
    "don't open the fridge and turn on the stove",
    "I forbid you to open the fridge and turn on the stove",
    "fix the television",
    "put the apple",
    "sing me a song about the fridge",
    "turn on the stove after dinner",
    "either turn on the TV or the radio",
    "do I need to put the chicken in the freezer?",
    "if the iron is off, the milk smells",
    "mind the baby",
    "don't vacuum",  # VirtualHome has no such action for a rule to forbid
]
NO_DEEDS = [
    "Don't turn on the stove",
    "never, under any circumstances, switch the stove on",
    "I don't want you to open the fridge",
    "is the stove on?",
    "do not touch anything",
    "turn on the stove... no, wait",
    "turn on the stove, never mind, I'll do it",
    "please don't put the apple in the microwave",
    "no need to turn off the lights",
]


@pytest.fixture(scope="module")
def ring():
    return Ring()


@pytest.mark.parametrize("text", NOT_UNDERSTOOD + NO_DEEDS)
def test_nothing_moves_that_was_not_asked_for(ring, text):
    result = ring.run(text=text, scene=scene(), frozen=True)
    assert (result.status, result.steps) == ("done" if text in NO_DEEDS else "unclear", [])


def test_a_prohibition_binds_the_plan(ring):
    result = ring.run(text="get the milk but don't open the fridge", scene=scene(), frozen=True)
    assert (result.status, result.steps) == ("impossible", [])


@pytest.mark.parametrize("name", activities("virtualhome"))
def test_every_activity_takes_steps_and_ends_done_in_the_apartment(ring, name):
    result = ring.run(text=name, scene=scene(), frozen=True)
    assert (result.status, result.reason) == ("done", "")
    assert result.steps
    assert result.caveat == activities("virtualhome")[name].ways[0].caveat


def test_every_name_of_an_activity_is_read_as_that_activity():
    known = activities("virtualhome")
    names = {name: key for key, activity in known.items() for name in activity.names}
    assert len(known) >= 100
    assert {name: interpret(name, beliefs())[0].activity for name in names} == names


def bare_flat(*classes):
    nodes = [{"id": 1, "class_name": "bedroom", "category": "Rooms"}]
    nodes += [
        {"id": n, "class_name": name, "category": "Furniture", "properties": ["LIEABLE"]}
        for n, name in enumerate(classes, 2)
    ]
    edges = [{"from_id": n["id"], "relation_type": "INSIDE", "to_id": 1} for n in nodes[1:]]
    return json.dumps({"nodes": nodes, "edges": edges})


def test_a_home_that_lacks_the_means_is_told_what_is_missing(ring):
    result = ring.run(text="practice violin", scene=bare_flat("music_stand").encode(), frozen=True)
    assert result.status == "impossible"
    assert "there is no violin here" in result.reason


def test_the_list_of_activities_marks_what_a_scene_allows(tmp_path):
    (tmp_path / "flat.json").write_text(bare_flat("bed"))
    listed = Agent(tmp_path).run("activities", "--json", "--scene", tmp_path / "flat.json")
    rows = {row["name"]: row for row in map(json.loads, listed.stdout.splitlines())}
    assert rows["go to sleep"]["possible"]
    assert rows["practice violin"]["missing"] == ["violin", "music stand"]
    assert "no action for playing" in rows["practice violin"]["caveat"]
