"""Words that lie close to another meaning, and were once taken for it. They are model-written."""

import pytest

from tests.language.homes import goal_of, reply_to

SAID_AND_MEANT = {
    "bring the doll on the bench": "holds(agent, doll@bench)",
    "can't find the keys anywhere": "holds(agent, keys)",
    "fetch something from the fridge to drink, no milk": "holds(agent, juice)",
    "find me something to slice the cheese with": "holds(agent, cutleryknife)",
    "get the freezer door": "state(freezer, open)",
    "drop the pen in the box so I don't lose it again": "inside(pen, box)",
    "why don't you open the laptop": "state(laptop, open)",
    "get the toothpaste out": "holds(agent, toothpaste@bathroomcabinet)",
    "fetch the wine, or the juice if there's no wine": "holds(agent, wine)",
    "fetch the wine, or the juice if the TV is off": "holds(agent, juice)",
    "if the TV is on or the iron is off, fetch the pen": "holds(agent, pen)",
    "fetch the pen if it's on the desk; if it's not, tell me where it is": "holds(agent, pen)",
    "if the sheets are dirty, put them in the box": "inside(sheets@bed, box)",
    "pour the juice into the bowl": "did(pour, juice) inside(juice, dishbowl)",
    "move the pants from the washer to the bed": "on(clothespants@washingmachine, bed)",
    "don't bring the pen, just the stamp": "holds(agent, stamp)",
    "if the pen isn't in the box, put it in": "inside(pen, box)",
    "if the box is empty bring the pen, if not put it on the bed": "holds(agent, pen)",
    "if the closet is empty put the pen in, if not put it on the bed": "on(pen, bed)",
    "wash and cut the carrot": "state(carrot, clean) / state(carrot, clean) did(cut, carrot)",
    "put the mail in my room": "inside(mail, bedroom)",
    "put the pillow back on the bed": "on(pillow, bed)",
    "don't open the living room window, just the bedroom": "state(window@bedroom, open)",
    "go to the bathroom, and bring back the towel": "holds(agent, towel)",
    "press the power button on the computer": "state(computer, on)",
    "put the pen where the radio is": "on(pen, bookshelf)",
}


@pytest.mark.parametrize(("text", "meaning"), SAID_AND_MEANT.items())
def test_the_nearer_meaning_is_not_taken(text, meaning):
    assert goal_of(text) == meaning


@pytest.mark.parametrize(
    ("text", "named", "spared"),
    [
        ("switch off the lights but leave the bathroom one on", "@kitchen", "@bathroom"),
        ("leave only the kitchen light on", "@livingroom", "@kitchen"),
        ("Everything off the dresser bar the purse. On the bed is fine.", "coin", "purse"),
        ("take everything but the pen off the desk and put it on the bed", "stamp", "(pen"),
        ("clear the coffee table of mugs", "mug@coffeetable", "laptop"),
        ("wash the plate in the dishwasher", "plate@dishwasher", "plate@kitchen"),
        ("leave the radio off, but switch off the kitchen light", "@kitchen, off", "on)"),
        ("lights out in the bedroom", "in bedroom", "kitchen"),
    ],
)
def test_what_is_spared_stays_so(text, named, spared):
    goal = goal_of(text)
    assert named in goal and spared not in goal


@pytest.mark.parametrize(
    "text",
    [
        "get the hot water bottle",
        "all three glasses in the dishwasher",
        "put plates on the table",
        "put the egg in the bowl and whip",
        "that thing you change channels with, bring it",
        "wipe the bedroom",
        "louder",
    ],
)
def test_what_is_in_doubt_is_not_done(text):
    assert reply_to(text).status == "unclear"


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("are the doors all open?", "No, the front door is closed."),
        ("is everything off?", "No, the light switch in the kitchen and"),
        ("are any lights on?", "Yes, the light switch in the kitchen and"),
        ("is the iron on or off?", "The iron is off."),
        ("what is plugged in in the bathroom?", "The washing machine, the light switch"),
    ],
)
def test_an_answer_is_to_the_question_that_was_asked(text, answer):
    assert reply_to(text).answer.startswith(answer)
