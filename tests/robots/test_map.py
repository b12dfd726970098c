"""Rooms and doors make routes, and rules bind every room on the way."""

import pytest

from hearth.world import Room, Thing
from tests.ring import Ring
from tests.robots.flat import Flat, ring_in

CARRY = "put the apple on the desk"
SHORT, LONG = ["bedroom"], ["Anna's room", "hall"]  # the ways from the office to the kitchen
DOORS = {
    "office": ["bedroom", "Anna's room"],
    "bedroom": ["kitchen"],
    "Anna's room": ["hall"],
    "hall": ["kitchen"],
    "kitchen": [],
}
DESCRIBED = b"""
start = "office"
doors = [["office", "bedroom 2"], ["bedroom 2", "kitchen"],
         ["office", "Anna's room"], ["Anna's room", "hall"], ["hall", "kitchen"]]
rooms.office.desk = {}
rooms."bedroom 2".bed.on = ["book"]
rooms."Anna's room" = {}
rooms.hall = {}
rooms.kitchen.table.on = ["apple"]
"""


def mapped(*more, doors=DOORS):
    flat = Flat(*more, doors=doors)
    flat.partial = False
    return flat


def there_and_back(way):
    return [*way, "kitchen", *reversed(way), "office"]


@pytest.mark.parametrize(("cost", "way"), [(1, SHORT), (2.5, LONG)])
def test_the_cheapest_route_is_taken_door_by_door(cost, way):
    flat = mapped(doors=DOORS | {"bedroom": {"kitchen": cost}})
    assert ring_in(flat).run(text=CARRY).status == "done"
    assert flat.entered == there_and_back(way)


@pytest.mark.parametrize("partial", [False, True])
def test_a_room_that_it_keeps_out_of_is_not_crossed(kb, partial):
    (kb / "robot.toml").write_text('keeps_out_of = ["bedroom"]')
    flat = Flat(doors=DOORS)
    flat.partial = partial
    assert ring_in(flat).run(text=CARRY).status == "done" and "bedroom" not in flat.entered


def test_a_rule_about_what_is_carried_binds_only_the_way_back():
    flat = mapped()
    result = ring_in(flat).run(text=f"never take the apple into the bedroom. {CARRY}")
    assert result.status == "done" and flat.entered == ["bedroom", *there_and_back(LONG)[2:]]


def test_a_blocked_door_is_planned_round_and_two_are_named():
    flat = mapped()
    ring, flat.blocked = ring_in(flat), {("bedroom", "kitchen")}
    assert ring.run(text=CARRY).status == "done"
    assert flat.entered == ["bedroom", "office", *there_and_back(LONG)]
    flat.blocked.add(("hall", "kitchen"))
    result = ring.run(text="put the apple on the kitchen table")
    assert result.status == "impossible" and "to the kitchen is blocked" in result.reason


def test_a_shut_door_is_opened_if_there_is_no_other_way():
    door = Thing("kitchen door", "door", between=("office", "kitchen"), can="can_open")
    door.inside = "office"
    flat = mapped(door, doors={"office": ["kitchen", "bedroom"], "kitchen": [], "bedroom": []})
    assert ring_in(flat).run(text=CARRY).status == "done"
    assert flat.done.index("open kitchen door") < flat.done.index("walk kitchen")


def test_furniture_on_the_map_needs_no_search_and_is_still_seen_before_it_is_trusted():
    class Surveyed(Flat):
        def map(self):
            yield from (Room(name) for name in self.doors)
            yield from (Thing("bed", inside="bedroom"), Thing("radio", inside="kitchen"))

    flat = Surveyed(Thing("book", on="desk"), Thing("radio", inside="kitchen", states={"on"}))
    ring = ring_in(flat)
    assert ring.run(text="put the book on the bed").status == "done"
    assert flat.entered == ["bedroom"] and flat.believed("radio").seen_at is None
    assert ring.run(text="turn off the radio").status == "done"
    assert flat.things["radio"].states == {"off"}


@pytest.mark.parametrize("name", ["bedroom", "bedroom 2"])
@pytest.mark.parametrize("observe", ["full", "partial"])
def test_a_described_home_is_crossed_by_the_rooms_that_are_allowed(kb, name, observe):
    (kb / "robot.toml").write_text(f'keeps_out_of = ["{name}"]')
    result = Ring().run(scene=DESCRIBED, goal=["on(apple, desk)"], observe=observe)
    steps = " ".join(result.steps)
    assert result.status == "done" and steps.count("<hall>") >= 2 and "bedroom" not in steps


@pytest.mark.parametrize(
    ("rooms", "thing", "words"),
    [
        (["bedroom 2"], "book", "the book is in the bedroom 2"),
        (["bedroom 2", "Anna's room"], "apple", "the apple is beyond the bedroom 2"),
    ],
)
def test_what_lies_in_or_beyond_a_barred_room_is_refused(kb, rooms, thing, words):
    (kb / "robot.toml").write_text(f"keeps_out_of = {rooms}")
    result = Ring().run(scene=DESCRIBED, goal=[f"on({thing}, desk)"])
    assert (result.status, result.steps) == ("impossible", [])
    assert words in result.reason and "keeps out of" in result.reason


def test_a_room_that_the_home_does_not_have_is_a_mistake(kb):
    (kb / "robot.toml").write_text("""keeps_out_of = ["Ana's room"]""")
    flat = mapped()
    result = ring_in(flat).run(text=CARRY)
    assert result.status == "rejected" and "Ana's room" in result.reason and flat.done == []
