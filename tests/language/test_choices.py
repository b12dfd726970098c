"""In a family's home, the thing and the place that are meant. The sentences are model-written."""

import pytest

from tests.language.homes import interpret, reply_to, spelt

HOUSE = """
speaker = "Anna"
people.Anna.at = "kitchen"
people.Dev.at = "study"
people.Mia = { at = "lounge", is = "child" }
people.Leo = { at = "lounge", is = "child" }

[rooms.kitchen]
"breakfast bar".on = ["paper towels", "rice", "parcel"]
"kitchen table".on = ["dirty plate", { "fruit bowl".inside = ["apple 1", "apple 2"] }]
"dish rack".on = ["clean mug"]
"fridge freezer".inside = ["ketchup", "minced beef", "milk", "jam", "honey", "bread"]
pantry.inside = ["pasta", "bin bags", "dishwasher tablets", "dog food", "tea bags"]
counter.on = ["kettle", "toaster", "knife", "Mia's lunch box"]
cupboard.inside = ["plate 1", "plate 2", "plate 3", "bowl", "glass", "sippy cup"]
tray.on = ["fork 1", "fork 2", "fork 3"]
"junk drawer".inside = ["batteries", "scotch tape", "tape measure", "hay fever tablets"]
dryer.inside = ["clean towel"]
sink = {}
dishwasher = {}
bin = {}
"on spotlights" = {}
floor.on = ["dog's bowl", "water bowl"]

[rooms.lounge]
sofa.on = ["Dev's hoodie", "Anna's coat", "Mia's backpack", "Leo's backpack", "doll"]
bench.on = ["Leo's trainers", "Dev's boots"]
"coffee table".on = ["Dev's glasses", "sunglasses", "novel", "tablet", "charger"]
bookshelf = {}
"open blinds" = {}
dog = {}
"dog bed" = {}
"toy box" = {}

[rooms.study]
shelf.on = ["pen", "iron", "jersey", "shirt"]
desk.on = ["Dev's laptop"]

[rooms."downstairs bathroom"]
"on light" = {}
"towel bar" = {}
floor.on = ["damp flannel"]

[rooms."main bedroom"]
bed = {}
wardrobe = {}
"open curtains" = {}
"on lamp" = {}

[rooms."Mia's room"]
desk = {}
"on light" = {}
bed = {}
wardrobe = {}
"""


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("fold the towels", "state(towel, folded)", "paper_towels"),
        ("put the clean dishes away", "inside(mug, cupboard)", "fruit_bowl"),
        ("put away the dishes in the dish rack", "inside(mug, cupboard)", "rack"),
        ("put away the clean laundry", "(towel, ", "hoodie"),
        ("put the rice away", "inside(rice, pantry)", "fridge"),
        ("hang up the flannel", "on(flannel, towel_bar)", "dryer"),
        ("close the blinds", "state(blinds, closed)", "curtains"),
        ("get me some tape", "scotch_tape", "tape_measure"),
        ("bring me two batteries", "holds(Anna, batteries)", "tape"),
        ("bring me the tablet", "holds(Anna, tablet)", "fever"),
        ("bring Dev his glasses", "holds(Dev, glasses)", "sunglasses"),
        ("get the mince out of the fridge", "minced_beef", "milk"),
        ("wash the sippy cup", "did(wash, cup)", "glass"),
        ("put the pen in the junk drawer", "inside(pen, drawer)", "cupboard"),
        ("put the novel on the shelf", "on(novel, bookshelf)", "study"),
        ("put Dev's hoodie in the wardrobe", "@main_bedroom)", "mia"),
        ("take the parcel to Dev's office", "inside(parcel, study) not holds(agent", "lounge"),
        ("put the doll by Mia", "on(doll, coffeetable)", "close"),
        ("put the tablet on the charger", "state(tablet, plugged_in)", "charger"),
        ("put the breakfast plates in the dishwasher", "inside(plate@", "bar"),
        ("find the dog and put water in his bowl", "contains(water_bowl, water)", "dog_bowl"),
        ("fill the dog's bowl", "dog_food", "water"),
        ("turn off the lights downstairs", "state(spotlights, off) state(light@downstairs", "lamp"),
        ("turn off the lights upstairs", "state(lamp, off)", "downstairs"),
        ("set the table", ", 3)", ", 2)"),
        ("draw the curtains in the main bedroom", "state(curtains, closed)", "every"),
        ("iron the shirt", "did(iron, shirt)", "jersey"),
        ("feed the dog", "dog_bowl", "plate"),
        ("the dog has not had his breakfast, can you sort that", "dog_food", "holds(Anna"),
        ("bring me Leo's backpack and trainers", "trainers", "boots"),
        ("make the beds", "did(straighten, bed@", "dog_bed"),
        ("put the novel on Dev's desk", "desk@study", "mia"),
        ("Mia's left her light on", "state(light@mia_s_room, off)", "bathroom"),
        ("tidy the lounge, there are toys everywhere", "inside(doll, toy_box)", "sofa"),
        ("put the dirty plates and glasses in the sink", "inside(plate@", "glass"),
        ("make me a tea, just a splash of milk", "milk", "glass"),
        ("make Mia a jam sandwich for her lunch box", "lunch_box", "holds(Mia"),
        ("Mia has a temperature, bring me the hay fever tablets", "holds(Anna, hay", "Mia"),
    ],
)
def test_the_thing_and_the_place_are_those_that_were_meant(seen, text, wanted, unwanted):
    goal = spelt(interpret(text, seen)[0], seen)
    assert wanted in goal and unwanted not in goal, goal


def test_each_place_gets_a_thing_of_its_own(seen):
    literals = interpret("put an apple in each of the kids' backpacks", seen)[0].literals()
    assert len({x.subject for x in literals}) == len({x.object for x in literals}) == 2


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("put a bin bag in the bin", "all of the bin bags"),
        ("put the tablets back", "Which"),
        ("bring me the mustard", "the ketchup"),
        ("bring me my zorbish pens", "the pen"),
        ("get Leo a coat", "Will the coat"),
        ("put the parcel away", "Where does"),
        ("put Dev's glasses in his backpack", "backpack"),
        ("get Mia an apple for her backpack", "Shall I"),
    ],
)
def test_a_weak_guess_is_asked_about(seen, text, asked):
    reply = reply_to(text, seen)
    assert reply.status == "unclear" and asked in reply.question


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("are there any lights still on?", "Yes"),
        ("do we have enough apples for a pie?", "2 apples"),
    ],
)
def test_a_question_is_read_whole(seen, text, answer):
    assert answer in reply_to(text, seen).answer


def test_a_thing_goes_in_the_cupboard_that_has_its_like(seen):
    [literal] = interpret("put the rice in the cabinet", seen)[0].literals()
    assert seen.things[literal.object[0]].type == "pantry"


def test_a_bottle_of_water_is_not_a_glass_of_it(seen):
    assert "no bottled water" in reply_to("get me a bottle of water", seen).reason
