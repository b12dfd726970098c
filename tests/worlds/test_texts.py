"""Beliefs from a game's text, in both of its grammars."""

import pytest

from hearth.services.perception import game_text
from hearth.shared.planning.model.plans import Action

ROOM = "Looking quickly around you, you see a desk 1, a drawer 2, and a drawer 1."
DESK, DRAWER, OTHER_DRAWER = 1, 2, 3


def after(*turns):
    beliefs = game_text.perceive(None, "alfworld", game_text.read(ROOM), None)
    for verb, thing, text in turns:
        beliefs = game_text.perceive(
            beliefs, "alfworld", game_text.read(text), Action(verb, (thing,))
        )
    return beliefs


def labels(beliefs, things):
    return [beliefs.things[x].label for x in things]


@pytest.mark.parametrize(
    ("spot", "put", "old"),
    [("loc 7", "put the pen 1 in/on", True), ("desk 1", "move the pen 1 to", False)],
)
def test_a_thing_is_seen_taken_and_put(spot, put, old):
    arrival = "go", DESK, f"You arrive at {spot}. On the desk 1, you see a pen 1, and a cd 3."
    taking = "take", 4, "You pick up the pen 1 from the desk 1."
    held = after(arrival, taking)
    assert labels(held, held.held()) == ["pen 1"]
    assert labels(held, held.sources("inside", DESK)) == ["cd 3"]
    assert (game_text.OLD_GRAMMAR in held.quirks) == old
    done = after(arrival, taking, ("put", 4, f"You {put} the desk 1."))
    assert done.held() == [] and len(done.sources("inside", DESK)) == 2


def test_a_closed_place_is_searched_only_once_it_is_open():
    arrival = "go", DRAWER, "You arrive at drawer 1. The drawer 1 is closed."
    opening = "open", DRAWER, "You open the drawer 1. The drawer 1 is open. In it, you see nothing."
    assert after(arrival).searched == []
    assert after(arrival, opening).searched == [DRAWER]


def test_going_nowhere_shows_that_two_places_share_a_spot():
    beliefs = after(
        ("go", DRAWER, "You arrive at loc 2. The drawer 1 is closed."),
        ("go", OTHER_DRAWER, "Nothing happens."),
    )
    assert beliefs.targets("close", beliefs.agent) == [DRAWER, OTHER_DRAWER]


def test_a_refused_put_has_the_other_wording_tried():
    arrival = "go", DESK, "You arrive at loc 7. On the desk 1, you see a pen 1."
    assert game_text.OLD_GRAMMAR not in after(arrival, ("put", 4, "Nothing happens.")).quirks
