"""Errands as people put them, in a home that is seen only in part."""

import re

import pytest

from tests.language.homes import beliefs, goal_of, interpret, reply_to, spelt

UNSEEN = beliefs(partial=True)
WASHED = "inside(mug, dishwasher) state(dishwasher, on)"
CHILLED = "inside(apple, fridge) inside(pear, fridge)"


def last_stage(text):
    return spelt(interpret(text, UNSEEN)[0], UNSEEN).split(" / ")[-1]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("put a mug in the dishwasher and run a quick cycle", WASHED),
        ("put a mug in the dishwasher and start the wash", WASHED),
        ("put a mug in the dishwasher and turn the power on", WASHED),
        ("put a mug in the dishwasher and make it start washing", WASHED),
        ("put a mug in the dishwasher. When everything is inside, start it", WASHED),
        ("turn on the dishwasher with a mug inside", WASHED),
        ("put the groceries in the fridge: an apple, a pear", CHILLED),
        ("find some room in the fridge for an apple and a pear", CHILLED),
        ("1. get an apple 2. get a pear 3. put them in the fridge", CHILLED),
        ("find an apple and a pear, and when you have found them put them in the fridge", CHILLED),
        ("find where the apple and the pear are and put them in the fridge", CHILLED),
        ("open the fridge and put an apple and a pear on the shelves", CHILLED),
        ("get an apple, a pear, go to the fridge, open the door and put them in there", CHILLED),
        ("get a pear and a plum and put everything on the desk", "on(pear, desk) on(plum, desk)"),
        ("put a bowl on the desk, then add a pear", "on(bowl, desk) on(pear, desk)"),
        ("pick up a pear and drop it off on the desk", "on(pear, desk)"),
        ("take a pear to the desk and set it down", "on(pear, desk)"),
        ("get a pear and a plum ready on the desk", "on(pear, desk) on(plum, desk)"),
        ("put a mug in the dishwasher and wash it", WASHED),
        ("clean a mug by putting it in the dishwasher and turning it on", WASHED),
        ("put a pear on the desk, then a plum", "on(pear, desk) on(plum, desk)"),
        ("serve a pear and a plum at the desk", "on(pear, desk) on(plum, desk)"),
        ("prepare lunch on the desk: a pear and a plum", "on(pear, desk) on(plum, desk)"),
        ("I'd like a snack on the desk. Bring a pear and a plum", "on(pear, desk) on(plum, desk)"),
        ("put a bowl on the desk with a spoon beside it", "on(bowl, desk) on(spoon, desk)"),
        ("lay the table with a fork on the kitchen table", "on(fork, kitchentable)"),
        ("put the soup on the table", "on(soup, table in kitchen)"),
        ("I bought an apple, a pear and a plum. Put them in the fridge", CHILLED),
        ("the apple and pear are warm, so put them in the fridge", CHILLED),
        ("put these in the fridge:\n1 apple\n1 pear", CHILLED),
        ("take a pear, go to the desk and leave it there", "on(pear, desk)"),
        ("put a pear in a bowl and put it on the desk", "inside(pear, bowl) on(bowl, desk)"),
        ("for lunch I need a bowl, a fork and a mug on the desk", "on(bowl, desk) on(mug, desk)"),
        ("take the pear, along with a plum and a fork, to the desk", "on(pear, desk)"),
        ("put the bowl on the desk and the fork next to the bowl", "on(bowl, desk) on(fork, desk)"),
        ("start the dishwasher, but first put a mug in it", WASHED),
        ("put a mug in the dishwasher, close the door, start it", WASHED),
        ("put a bottle of win on the desk", "on(wine, desk)"),
        ("put a wine class on the desk", "on(wineglass, desk)"),
        ("put a pear an an apple in the fridge", CHILLED),
        ("put both an apple and a pear in the fridge", CHILLED),
        ("get an apple. Get a pear. Get a plum. Put all three in the fridge", CHILLED),
        ("put an apple and a pear in the fridge so they don't go bad", CHILLED),
        ("put an apple and a pear in the fridge if they are not already there", CHILLED),
        ("an apple, a pear and a plum are needed in the fridge", CHILLED),
        ("for lunch, put a bowl on the desk", "on(bowl, desk)"),
        ("to set the table, put a bowl on the desk", "on(bowl, desk)"),
        ("take a pear out the fridge and put it on the desk", "on(pear in fridge, desk)"),
        ("put a pear on the desk in front of the window", "on(pear, desk near window)"),
        ("run the dishwasher with a mug and a bowl", WASHED),
        ("put a mug in the dishwasher and switch it to on", WASHED),
        ("put a mug in the dishwasher and turn it on when finished", WASHED),
        ("put the following dishes in the dishwasher and start it: a mug and a bowl", WASHED),
    ],
)
def test_an_errand_ends_as_it_was_asked_to(text, wanted):
    found = last_stage(text)
    assert all(literal in found for literal in re.findall(r"\w+\(.*?\)", wanted)), found


SNACK = "on(pear, coffeetable in livingroom) on(juice, coffeetable in livingroom)"
LAID = "on(bowl, table in kitchen) on(fork, table in kitchen)"
RUN = f"inside(mug, dishwasher) / {WASHED}"
APART = "inside(pear, fridge) inside(fork, dishwasher) on(mug, desk)"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Have a snack. Put a pear and a juice on the coffee table", SNACK),
        ("I'd like a snack. Bring a pear and a juice to the coffee table", SNACK),
        ("Set the table. I need a bowl and a fork", LAID),
        ("set the table: put a bowl and a fork on it", LAID),
        ("get a bowl and a fork and set the table", LAID),
        ("lay the table with a bowl and a fork on it", LAID),
        ("Do the dishes. Put 1 mug in the dishwasher and start it", RUN),
        ("Put the food away. Put an apple and a pear in the fridge", CHILLED),
        ("put glasses (water and wine) on the desk", "on(waterglass, desk) on(wineglass, desk)"),
        ("put a pear in the fridge, a fork in the dishwasher and a mug on the desk", APART),
        ("put a pear on the desk, and a plum in the fridge", "on(pear, desk) inside(plum, fridge)"),
        ("open the fridge, put in apple, put in pear", CHILLED),
        ("put a plate on the desk, get a fork and put it there", "on(plate, desk) on(fork, desk)"),
        ("take a pear to the desk and a plum", "on(pear, desk) on(plum, desk)"),
        ("put a mug on the desk. Put a pen by the mug on the desk", "on(mug, desk) on(pen, desk)"),
        ("get a pear and a plum for the desk", "on(pear, desk) on(plum, desk)"),
        ("I want the dishwasher loaded with a mug and turned on", RUN),
        ("put a mug in the dishwasher and start washing", RUN),
        ("put a mug in the dishwasher and set it to wash", RUN),
        ("lay the desk with bowls for two people", "on(any bowl, desk, 2)"),
    ],
)
def test_an_errand_asks_for_no_more_than_was_said(text, wanted):
    assert spelt(interpret(text, UNSEEN)[0], UNSEEN) == wanted


@pytest.mark.parametrize("joint", [" and", ". Then", ". Also"])
def test_an_activity_that_a_request_adds_to_is_no_heading(joint):
    goal = interpret(f"set the table{joint} put a bowl and a mug on the kitchen table", UNSEEN)[0]
    assert "plate" in spelt(goal, UNSEEN)


def test_what_was_picked_up_for_an_errand_is_not_left_in_hand():
    assert "the pear" in reply_to("get a pear. Put a plum on the desk", UNSEEN).question


@pytest.mark.parametrize(("thing", "goals"), [("apple", 2), ("book", 1)])
def test_a_place_is_only_a_hint_where_one_such_thing_is_as_good_as_another(thing, goals):
    assert len(interpret(f"get the {thing} on the desk and put it on the bed", UNSEEN)) == goals


def test_a_snack_is_not_chosen_unseen():
    assert "What would you like" in reply_to("put a snack on the desk", UNSEEN).question


def test_them_is_all_of_a_list_in_a_remark():
    found = last_stage("The mug, the bowl and the fork are dirty. Put them in the dishwasher")
    assert found == "inside(mug, dishwasher) inside(bowl, dishwasher) inside(fork, dishwasher)"


@pytest.mark.parametrize("text", ["get the gizmo from the fridge", "switch on a pear"])
def test_what_is_out_of_sight_is_not_taken_to_fit_any_words(text):
    assert reply_to(text, UNSEEN).status == "unclear"


def test_a_tool_that_does_not_suit_is_not_acted_on_instead():
    assert reply_to("scrub the toilet with the fork").status == "unclear"


def test_a_place_within_a_room_is_kept():
    assert (
        goal_of("move the remote into the kitchen next to the fridge")
        == "close(remotecontrol, fridge)"
    )


def test_a_wash_cycle_is_not_started_on_a_stove():
    assert "state(stove, on)" not in last_stage("wipe the stove and start the wash")
