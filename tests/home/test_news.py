"""What people say has changed is noted, and used. Each test looks at the world afterwards."""

import threading
from collections import Counter

import pytest

from hearth.services.simulator.lasting_home import current
from hearth.services.simulator.robot import robot_home
from hearth.services.simulator.stage import Simulator
from hearth.shared.runtime.bus.messages import Open, Task
from hearth.world import Person, Robot, Room, Thing, World
from tests.ring import Ring

FLAT = """
speaker = "Ada"
[people.Ada]
at = "sofa"
[people.Tom]
at = "bedroom"
[rooms.kitchen]
"kitchen counter".on = ["clean mug", "apple", "apple", "tea bag", "sponge", "homework"]
fridge.inside = ["juice", "milk"]
[rooms."living room"]
sofa = {}
"coffee table".on = ["keys", "magazine"]
[rooms.bedroom]
desk = {}
"""


@pytest.fixture
def ring(load_home):
    load_home(FLAT)
    return Ring()


def say(ring, text, **fields):
    result = ring.run(text=text, deadline=60, **fields)
    assert result.status == "done" and result.answer.startswith("Noted: "), result
    return result


def places():
    """How many things of each class or name are on or in each kind of place."""
    scene = current()
    names = {x: each.name or each.type for x, each in scene.things.items()}
    return Counter((names[x], names[y]) for x in names for y in scene.targets(x, "ON", "INSIDE"))


@pytest.mark.parametrize(
    ("text", "thing", "place", "count"),
    [
        ("I'm in the bedroom", "Ada", "bedroom", 1),
        ("Oh, by the way, I've moved to the kitchen now.", "Ada", "kitchen", 1),
        ("Tom is in the kitchen", "Tom", "kitchen", 1),
        ("Tom went into the living room and I am in the kitchen", "Tom", "living_room", 1),
        ("the keys are on the desk", "keys", "desk", 1),
        ("I left the magazine on the sofa", "magazine", "sofa", 1),
        ("I bought more milk", "milk", "fridge", 2),
        ("we just got a carton of juice and three eggs", "egg", "fridge", 3),
        ("Tom bought some kumquats, and I'm in the bedroom", "kumquat", "kitchen", 2),
        ("we're out of milk", "milk", "fridge", 0),
        ("there are no apples left", "apple", "kitchen", 0),
        ("I finished the juice", "juice", "fridge", 0),
        ("I ate an apple", "apple", "kitchen", 1),
    ],
)
def test_news_changes_the_home(ring, text, thing, place, count):
    assert places()[thing, place] != count
    assert not say(ring, text).steps
    assert places()[thing, place] == count


@pytest.mark.parametrize(
    "text",
    [
        "I'm not in the bedroom",
        "am I in the bedroom?",
        "the keys are on the desk?",
        "I'm in a hurry",
        "I finished my homework",
        "I finished the tea",
        "I got a headache",
        "I haven't bought milk",
        "if we're out of milk, tell Tom",
        "the apple is on the desk",  # there are two
        "the sofa is in the kitchen",
    ],
)
def test_other_words_change_nothing(ring, text):
    before = places()
    ring.run(text=text, deadline=60)
    assert places() == before


def test_a_request_that_follows_is_done_in_the_changed_home(ring):
    say(ring, "I'm in the bedroom, so bring me the magazine")
    assert places()["magazine", "bedroom"] == 1
    say(ring, "I bought a banana. Put it on the desk")
    assert places()["banana", "desk"] == 1


def test_what_was_bought_can_be_poured_and_finished(ring):
    say(ring, "we've run out of juice")
    say(ring, "I bought juice")
    assert ring.run(goal=["contains(mug, juice)", "holds(me, mug)"]).status == "done"
    say(ring, "I drank my juice")
    [mug] = (each for each in current().things.values() if each.type == "mug")
    assert (mug.contains, mug.states, places()["juice", "fridge"]) == ((), ("DIRTY",), 1)


def test_a_spill_is_on_the_speakers_floor_until_it_is_cleaned(ring):
    def soiled():
        scene = current()
        found = (x for x, each in scene.things.items() if "coffee" in each.covered)
        return [scene.things[y].type for x in found for y in scene.targets(x, "INSIDE")]

    say(ring, "I spilled coffee on the floor")
    assert soiled() == ["living_room"]
    assert ring.run(text="clean it up", deadline=60).status == "done" and soiled() == []


def test_news_is_taken_once_though_messages_repeat_and_the_agent_restarts(ring):
    ring.send([Task(task="news", text="I bought more milk")], limit=7)
    assert any(isinstance(each, Open) and each.news for each in ring.messages)
    ring = Ring()
    assert [each.status for each in ring.send(ring.executor.resend(), copies=2)][:1] == ["done"]
    assert places()["milk", "fridge"] == 2


def test_a_preview_changes_nothing_and_a_scene_keeps_news_for_its_next_task(ring):
    ring.run(text="we're out of milk", dry_run=True)
    told = say(ring, "the keys are on the desk", scene=FLAT.encode())
    assert ring.run(after=told.task, goal=["on(keys, desk)"]).steps == []
    assert (places()["milk", "fridge"], places()["keys", "desk"]) == (1, 0)


def test_a_robot_looks_first_where_the_speaker_says_that_they_are(ring):
    class Hall(World):
        partial = True

        def map(self):
            yield from map(Room, ["hall", "kitchen", "bedroom"])
            yield Person("Ada", "kitchen", speaks=True)

        def observe(self):
            return [Room("hall"), Thing("table", inside="hall"), Robot("hall")]

        def act(self, skill, *names):
            pass

    world = Hall()
    world.cancelled = threading.Event()
    ring.stages["simulator"] = Simulator(robot_home(world)).handle
    say(ring, "I'm in the bedroom")
    assert world.believed("Ada").room == "bedroom"
