"""Each part of a request shows in its goal, or nothing is done. The sentences are model-written."""

import pytest
from msgspec.structs import replace

from hearth.services.interpreter.resolving.agenda import Agenda
from hearth.shared.home.goals import AGENT
from tests.language.homes import interpret, reply_to, spelt

HOUSE = """
speaker = "Anna"
people.Anna.at = "kitchen"
people.Dev.at = "lounge"
people.Mia = { at = "lounge", is = "child" }
people.Leo = { at = "lounge", is = "child" }

[rooms.kitchen]
table.on = ["dirty plate", "grapes", "knife", "cat food", "cat bowl", "Anna's phone"]
cupboard.inside = ["clean towel", "mug", "watering can", "broom", "vacuum cleaner"]
sink.on = ["sponge", "washing-up liquid"]
dishwasher = {}
dryer.inside = ["shirt", "pillowcase"]
bin = {}
"open window" = {}

[rooms.lounge]
sofa.on = ["Mia's pajamas", "Dev's coat"]
shelf.on = ["Leo's pajamas", "book", "fern"]
"coat rack" = {}
"open window" = {}
cat = {}
floor.on = ["wrapper"]
"""


@pytest.mark.parametrize(
    ("text", "literals"),
    [
        ("wash some grapes for Mia", ["did(wash,", "holds(Mia, spare grape"]),
        ("fill the mug with water for Mia", ["contains(mug, water)", "holds(Mia, mug)"]),
        ("feed the cat the cat food", ["contains(cat_bowl, cat_food)"]),
        ("find Mia and bring her her pajamas", ["holds(Mia, pajamas@sofa)"]),
        ("give Leo his pajamas", ["holds(Leo, pajamas@shelf)"]),
        ("give the kids their pajamas", ["holds(Mia, pajamas@sofa)", "holds(Leo, pajamas@shelf)"]),
        ("clean the kitchen floor with the broom", ["did(sweep, floor@kitchen)"]),
        ("fold what is in the dryer", ["state(shirt, folded)", "state(pillowcase, folded)"]),
        ("run the dishwasher", ["inside(plate, dishwasher)", "state(dishwasher, on)"]),
        ("you can take the plate", ["inside(plate, dishwasher)"]),
        ("get the wrapper off the floor", ["inside(wrapper, bin)"]),
        ("ask Mia to come and lay the table", ["did(tell, Mia)"]),
        ("get the mug, fill it with water and put it on the sofa", ["on(mug, sofa)"]),
        ("hold the plate", ["holds(agent, plate)"]),
        ("cut the grapes with the knife", ["did(cut, grapes)", "did(wash, knife)"]),
        ("throw away the rubbish in the lounge", ["inside(wrapper, bin)"]),
        ("take out the kitchen trash", ["did(takeout, bin)"]),
        ("shut the windows", ["state(window@kitchen, closed)", "state(window@lounge, closed)"]),
        ("take the rubbish out", ["did(takeout, "]),
        ("find Mia and bring me a book to read to her", ["holds(Anna, book)"]),
        ("get Mia to brush her teeth", ["did(tell, Mia)"]),
    ],
)
def test_each_part_is_in_the_goal(seen, text, literals):
    goal = spelt(interpret(text, seen)[0], seen)
    assert all(each in goal for each in literals), goal


@pytest.mark.parametrize(
    "text",
    [
        "take Dev his phone",
        "hang up my coat",
        "bring me a warm towel",
        "pour sparkling water into the watering can",
        "wash the mug with washing-up liquid",
        "get Mia ready for bed",
        "stand on the book",
        "give the lounge a once-over, the sofa and the shelf",
        "wipe the table and put the plate from the table in it",
    ],
)
def test_nothing_is_done_in_place_of_what_was_asked(seen, text):
    assert reply_to(text, seen).status in ("unclear", "impossible")


@pytest.mark.parametrize(
    "message",
    [
        "I am in the kitchen and I need help",
        "to fetch the book and put it on the table",
        "I need help with my maths",
    ],
)
def test_a_message_is_neither_news_nor_a_request(seen, message):
    [goal] = interpret(f"tell Dev {message}", seen)
    assert spelt(goal, seen) == "did(tell, Dev)" and message.lower() in goal.answer


@pytest.mark.parametrize(
    ("text", "field"),
    [
        ("move the book to the sofa", "object"),
        ("move the book to the sofa", "subject"),
        ("give Dev the book", "subject"),
    ],
)
@pytest.mark.parametrize("is_whole", [True, False])
def test_a_fault_in_the_resolver_is_caught(seen, monkeypatch, text, field, is_whole):
    seen = seen if is_whole else replace(seen, visible=[])
    assert interpret(text, seen)
    add = Agenda.add

    def add_wrongly(agenda, literals, then=False):
        add(agenda, [replace(each, **{field: (AGENT,)}) for each in literals], then)

    monkeypatch.setattr(Agenda, "add", add_wrongly)
    assert reply_to(text, seen).status == "unclear"
