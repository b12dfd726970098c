"""In a home seen whole, what the world has refused is weighed against other ways."""

import pytest

from hearth.shared.runtime.bus.messages import Decision
from hearth.tools.reasons import explain
from tests.planner.flats import Flat, actions, failing, played, verbs

READING = [{"goal": ["did(read, book)"]}, {"text": "read"}]  # an activity's book is a role


def offered(ring):
    return next(m for m in ring.messages if isinstance(m, Decision)).plans


def used(result):
    assert result.status == "done"
    return {x for action in actions(result.steps) for x in action.things}


def balk(ring, task, thing, after, times=3):
    """The step after so many works only at its third try, in each of some tasks."""
    for _ in range(times):
        ring.run(*failing(2, thing=thing, after=after), **task)


def test_with_nothing_refused_there_is_one_candidate(ring, flat):
    for _ in range(2):
        ring.run(goal=["holds(agent, apple|mug)"], scene=flat.scene)
        assert len(offered(ring)) == 1


@pytest.mark.parametrize("asked", READING)
def test_another_thing_of_the_same_kind(ring, asked):
    flat = Flat("bedroom")
    flat.add("sofa", "bedroom")
    slippery, other = (flat.add("book", "bedroom") for _ in range(2))
    task = asked | {"scene": flat.scene}
    assert used(ring.run(frozen=True, **task)) & {slippery, other} == {slippery}
    balk(ring, task, slippery, after=1, times=1)
    result = ring.run(**task)
    assert used(result) & {slippery, other} == {other}
    chosen, passed_over = offered(ring)
    assert chosen.chance > passed_over.chance and chosen.cost < passed_over.cost
    reasons = [node.text for node in explain(result.task).steps[0].children]
    assert "chosen from 2 valid candidates" in reasons


@pytest.mark.parametrize("asked", READING)
def test_a_small_risk_is_not_worth_a_long_way_round(ring, asked):
    flat = Flat("bedroom")
    flat.add("sofa", "bedroom")
    slippery = flat.add("book", "bedroom")
    flat.add("book", inside=flat.add("cabinet", "bedroom"))
    task = asked | {"scene": flat.scene}
    ring.run(*failing(1, after=1), **task)
    assert slippery in used(ring.run(**task))
    assert len(offered(ring)) == 2


def test_another_place_whatever_is_put_there(ring):
    flat = Flat("kitchen")
    wobbly, other = (flat.add("table", "kitchen") for _ in range(2))
    for kind in "mug", "apple":
        flat.add(kind, "kitchen")
    balk(ring, {"goal": [f"on(mug, {wobbly})"], "scene": flat.scene}, wobbly, after=3)
    places = used(ring.run(goal=["on(apple, table)"], scene=flat.scene)) & {wobbly, other}
    assert (places, len(offered(ring))) == ({other}, 2)


def test_another_route(ring):
    flat = Flat("kitchen", "hall", "bedroom")
    doors = {}
    for rooms in ("kitchen", "bedroom"), ("hall", "kitchen"), ("bedroom", "hall"):
        doors[rooms] = flat.add("door", rooms[0])
        for room in rooms:
            flat.link(doors[rooms], "BETWEEN", flat.rooms[room])
    stuck, *round_about = doors.values()
    flat.add("book", "bedroom")
    task = {"goal": ["holds(agent, book)"], "scene": flat.scene}
    assert used(ring.run(frozen=True, **task)) & {*doors.values()} == {stuck}
    for _ in range(3):
        ring.run(*failing(3, thing=stuck, after=1), **task)
    result = ring.run(**task)
    assert used(result) & {*doors.values()} == {*round_about}
    played(flat.scene, result.steps)


@pytest.mark.parametrize("after", [0, 3])
def test_a_habit_is_not_given_up_nor_a_walk_run_for_a_risk(ring, flat, after):
    task = {"goal": ["holds(agent, milk)"], "scene": flat.scene}
    balk(ring, task, "fridge", after)
    assert verbs(ring.run(**task)) == ["walk", "open", "grab", "close"]
