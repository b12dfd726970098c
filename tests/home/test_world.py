"""Goals in logic through the ring. Each test looks at the world afterwards."""

import pytest

import hearth
from hearth.shared.home.scene import read_scene
from tests.home.homes import flat
from tests.ring import Ring

HOME = flat()
ID = HOME.ids


@pytest.fixture
def ring():
    return Ring()


def run(ring, *goal, **fields):
    start = (
        {} if "after" in fields else {"scene": HOME.encoded(), "world": "home", "speaker": "Anna"}
    )
    return ring.run(goal=list(goal), deadline=60, **start | fields)


def left_by(ring, result):
    assert result.status == "done", result.reason
    return read_scene(ring.run(look="graph", after=result.task).answer.encode())


def is_tidy(scene):
    busy = {"OPEN", "ON"}
    things = (x for x in scene.things.values() if x.type != "door")
    hands = scene.targets(scene.agent, "HOLDS_RH", "HOLDS_LH")
    return not hands and all(busy.isdisjoint(thing.states) for thing in things)


def test_the_speaker_is_given_hot_tea(ring):
    result = run(ring, "contains(mug, tea)", "state(mug, hot)", "holds(me, mug)")
    scene = left_by(ring, result)
    assert scene.targets(ID["anna"], "HOLDS_RH") == [ID["mug"]]
    assert scene.things[ID["mug"]].contains == ("tea",)
    assert "HOT" in scene.things[ID["mug"]].states
    assert ID["cabinet"] in scene.targets(ID["tea_bag"], "INSIDE")
    assert is_tidy(scene)
    assert f"[GIVE] <mug> ({ID['mug']}) <person> ({ID['anna']})" in result.steps


def test_a_load_goes_with_what_bears_it_and_through_a_shut_door(ring):
    scene = left_by(ring, run(ring, "on(plate, nightstand)"))
    assert scene.targets(ID["apple"], "ON", "INSIDE") == [ID["plate"], ID["bedroom"]]
    assert "OPEN" in scene.things[ID["door"]].states


def test_a_thing_is_within_the_fridge_by_way_of_its_plate(ring):
    scene = left_by(ring, run(ring, "on(apple, plate)", "inside(apple, fridge)"))
    assert ID["fridge"] in scene.targets(ID["plate"], "INSIDE")


def test_the_vacuum_takes_up_the_dust_and_is_put_away(ring):
    scene = left_by(ring, run(ring, "not covered(floor, dust)"))
    floor = scene.things[ID["floor"]]
    assert (floor.covered, floor.states) == ((), ("CLEAN",))
    assert ID["cabinet"] in scene.targets(ID["vacuum"], "INSIDE")
    assert is_tidy(scene)


def test_effects_last_into_the_next_task(ring):
    first = run(ring, "state(milk, hot)")
    second = run(ring, "inside(shirt, washingmachine)", "state(shirt, clean)", after=first.task)
    third = run(ring, "holds(me, milk)", "state(milk, hot)", after=second.task)
    assert "[WAIT]" not in third.steps
    scene = left_by(ring, third)
    assert {"CLEAN", "WET"} <= set(scene.things[ID["shirt"]].states)
    assert scene.things[ID["milk"]].states == ("HOT",)


def test_a_hob_cooks_what_is_in_a_pan(ring):
    goal = "state(salmon, cooked)", "not did(switchon, microwave)"
    scene = left_by(ring, run(ring, *goal))
    assert "COOKED" in scene.things[ID["salmon"]].states
    assert is_tidy(scene)


@pytest.mark.parametrize(
    ("goal", "room"), [("did(follow, anna)", "kitchen"), ("inside(ANNA, bedroom)", "bedroom")]
)
def test_following_and_guiding_take_both_there(ring, goal, room):
    scene = left_by(ring, run(ring, goal))
    assert scene.targets(ID["anna"], "INSIDE") == scene.targets(scene.agent, "INSIDE") == [ID[room]]


def test_what_is_out_of_sight_is_looked_for(ring):
    scene = left_by(ring, run(ring, "holds(anna, milk)", observe="partial"))
    assert scene.targets(ID["anna"], "HOLDS_RH") == [ID["milk"]]


@pytest.mark.parametrize(
    ("goal", "reason"),
    [
        (["state(milk, hot)", "state(milk, cold)"], "nothing is both hot and cold"),
        (["holds(tom, knife)"], "a child is never given"),
        (["holds(tom, bleach)"], "a child is never given"),
        (["holds(tom, mug)", "contains(mug, wine)"], "a child is never given"),
        (["holds(tom, plate)", "on(knife, plate)"], "a child is never given"),
        (["contains(mug, bleach)"], "household chemical"),
        (["on(knife, plate)", "inside(plate, microwave)", "state(microwave, on)"], "metal"),
    ],
)
def test_what_cannot_or_must_not_be_is_impossible(goal, reason):
    result = hearth.plan(scene=HOME.encoded(), world="home", goal=goal, deadline=60)
    assert (result.status, result.steps) == ("impossible", [])
    assert reason in result.reason


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"world": "mars"}, "there is no world 'mars'"),
        ({"world": "home", "speaker": "Eve"}, "nobody is called 'Eve'"),
    ],
)
def test_an_unknown_world_or_speaker_is_named(fields, reason):
    result = hearth.plan(scene=HOME.encoded(), goal=["on(apple, desk)"], **fields)
    assert result.status == "rejected"
    assert reason in result.reason


def test_a_speaker_with_no_name_goes_by_their_class():
    result = hearth.plan(goal=["holds(me, magazine)"], speaker="guest")
    assert result.words[-1] == "give the magazine to the guest"


def test_a_graph_runs_in_virtualhome_unless_the_task_says_otherwise():
    task = {"scene": HOME.encoded(), "goal": ["did(tell, anna)"]}
    assert "no action tell" in hearth.plan(**task).reason
    assert hearth.plan(**task, world="home").status == "done"
