"""What goes without saying: laundry is dried, washed dishes are put away, and soup has a spoon."""

import pytest

from tests.home.test_week import Week

HOUSE = """
speaker = "Anna"
people.Anna.at = "kitchen"
people.Ben.at = "dining room"
people.Mia = { at = "dining room", is = "girl" }
people.Leo = { at = "dining room", is = "toddler" }

[rooms.bathroom]
sink = {}
"medicine cabinet".inside = ["paracetamol", "aspirin", "Band-Aids", "toothpaste", "toothbrush"]

[rooms.kitchen]
fridge.inside = ["milk", "beer", "strawberries"]
freezer.inside = ["chips", "ice cream"]
pantry.inside = ["tomato soup", "tea bags", "hot chocolate mix"]
cupboard.inside = ["plate 1", "plate 2", "plate 3", "bowl", "mug 1", "mug 2", "Anna's water bottle"]
drawer.inside = ["fork 1", "fork 2", "fork 3", "fork 4", "spoon"]
counter.on = ["kettle", "microwave", "sponge"]
island.covered = ["crumbs"]
sink = {}
bin.inside = ["trash"]
"washing machine".inside = ["Mia's wet jumper"]
dryer = {}
"ironing board".on = ["iron"]

[rooms."dining room"]
"dining table".on = ["dirty plate", "dirty bowl"]
floor.on = ["dirty socks"]

[rooms."Mia's room"]
"Mia's bed".on = ["t-shirt"]
dresser = {}

[rooms.bedroom]
wardrobe.inside = ["Anna's shirt"]
fern = {}
"watering can" = {}
"""


@pytest.fixture
def home(load_home):
    load_home(HOUSE)
    return Week()


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("move the washing into the dryer", "dryer"),
        ("fold the clothes in the washing machine and put them away", "dresser"),
        ("wash Mia's jumper and put it away", "dresser"),
        ("put Mia's jumper in the wardrobe", "wardrobe"),
    ],
)
def test_wet_laundry_is_dried(home, text, place):
    assert "WET" not in home.do(text).the("jumper").states
    assert place in home.places("jumper")


@pytest.mark.parametrize(
    "text",
    [
        "wash up whatever's dirty",
        "wash the dirty plate and the dirty bowl and put them away",
        "put the dirty dishes in the cupboard",
    ],
)
def test_dishes_end_clean_and_in_their_cupboard(home, text):
    home.do(text)
    assert home.places("plate") == home.places("bowl") == {"cupboard", "kitchen"}
    dirty = [x.type for x in home.scene.things.values() if "DIRTY" in x.states]
    assert sorted(dirty) == ["island", "socks"]


def test_the_thing_that_is_named_is_the_one_that_is_used(home):
    assert "IRONED" in home.do("iron my shirt").the("shirt").states
    assert not home.do("wipe the island").the("island").covered
    assert home.say("some crisps, please").status == "impossible"
    assert home.do("clear the table").places("bowl") == {"sink", "cupboard", "kitchen"}
    assert "bin" not in home.do("take out the kitchen trash").places("rubbish")
    assert "fridge" in home.do("I've been to Aldi and got blueberries").places("blueberry")


def test_everybody_gets_a_place_though_a_plate_must_be_washed(home):
    home.do("set the table")
    laid = [x for x in home.ids("plate") + home.ids("fork") if "diningtable" in home.around(x)]
    assert len(laid) == 8 and not any("DIRTY" in home.scene.things[x].states for x in laid)


def test_a_meal_comes_with_cutlery_and_is_cool_enough_for_a_toddler(home):
    home.do("heat some soup for Leo")
    [bowl, spoon] = sorted(home.has("Leo"), key=lambda x: x.type)
    assert bowl.contains and "HOT" not in bowl.states and spoon.type == "spoon"
    home.do("a bowl of ice cream, please")
    assert [x.type for x in home.has("Anna")] == ["bowl"]
    home.do("tea for everyone")
    assert [x.type for x in home.has("Ben")] == ["mug"] and not home.has("Mia")
    assert "DIRTY" in home.the("spoon").states and not home.has("Leo")


def test_a_crumpet_is_toasted_and_beans_on_toast_have_a_fork(load_home):
    house = HOUSE.replace('"tea bags"', '"crumpets", "bread", "baked beans"')
    load_home(house.replace('"kettle"', '"toaster"'))
    home = Week().do("a crumpet for Ben").do("beans on toast, please")
    assert "COOKED" in home.served("Ben")["crumpets"].states
    assert sorted(x.type for x in home.has("Anna")) == ["fork", "plate"]


def test_things_end_where_their_owner_would_look_for_them(home):
    assert home.do("fill my water bottle for the gym").has("Anna")[0].contains == ("water",)
    assert "WET" in home.do("the fern could use some water").the("fern").states
    assert "bedroom" in home.places("wateringcan")
    home.do("Leo feels hot, bring me the paracetamol").do("get me a beer")
    assert "medicine_cabinet" in home.places("paracetamol")


def test_a_child_may_have_a_plaster_and_toothpaste(home):
    home.do("Mia scraped her knee, give her a Band-Aid").do("give Mia the toothpaste")
    assert len(home.has("Mia")) == 2
    assert "your teeth" in home.do("tell Mia to brush her teeth").result.answer
