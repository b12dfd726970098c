"""The sentences here are model-written."""

from itertools import product

import pytest

from hearth.services.interpreter import game_model, games
from hearth.shared.home.beliefs import Beliefs, Thing
from hearth.shared.home.kinds import graph
from tests.language.homes import NotActedOnError, interpret, spelt

KITCHEN = "cabinet countertop fridge microwave sinkbasin coffeemachine garbagecan"
BEDROOM = "bed desk drawer sidetable shelf"


def readings(text, room):
    things = {n: Thing(name, "receptacle") for n, name in enumerate(room.split(), 1)}
    return list(map(spelt, interpret(text, Beliefs("alfworld", 0, things, {}, visible=[]))))


@pytest.mark.parametrize(
    ("text", "room", "first"),
    [
        ("put a cool cup in cabinet.", KITCHEN, "state(cup, cold) inside(cup, cabinet)"),
        ("find two teddybear and put them in bed.", BEDROOM, "inside(any teddybear, bed, 2)"),
        (
            "Warm a spud, er, potato and bin it",
            KITCHEN,
            "state(potato, hot) inside(potato, garbagecan)",
        ),
        (
            "Leave a rinsed cup under the coffee maker",
            KITCHEN,
            "state(mug, clean) inside(mug, coffeemachine)",
        ),
        (
            "Move both phones from the bed to the night stand",
            BEDROOM,
            "inside(any cellphone, sidetable, 2)",
        ),
        (
            "Look at a disc by lamplight",
            BEDROOM,
            "holds(agent, cd) state(lamp, on) close(agent, lamp)",
        ),
    ],
)
def test_the_likeliest_reading_comes_first(text, room, first):
    assert readings(text, room)[0] == first


def test_other_readings_follow_and_all_fit_the_room():
    found = readings("put a glass on the counter", KITCHEN)
    assert found[0] == "inside(cup, countertop)" and "inside(glassbottle, countertop)" in found
    assert len(found) == len(set(found)) == games.GUESSES
    assert not any("hot" in each for each in readings("put a warm pen on the desk", BEDROOM))


@pytest.mark.parametrize("text", ["don't put the mug in the fridge", "fly to Spain", "open it"])
def test_a_game_is_not_played_on_a_negation_or_on_nonsense(text):
    with pytest.raises(NotActedOnError):
        readings(text, KITCHEN)


def test_no_class_of_the_games_is_a_kind_of_another():
    """A role takes in a kind's descendants, and a game wants the very class."""
    model = game_model.model("alfworld")
    classes = {*model.things, *model.places}
    assert classes <= graph().kinds.keys()
    assert [(a, b) for a, b in product(classes, repeat=2) if b in graph().lineage(a)[1:]] == []
