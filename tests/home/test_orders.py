"""Orders for food and drink in a lasting home. Each test looks at the world or the answer."""

import pytest

from hearth.services.simulator.between_tasks import later
from tests.home.test_chores import Household
from tests.home.test_family import Family

HOUSE = """
speaker = "Anna"
people.Anna.at = "kitchen"
people.Ben.at = "kitchen"
people.Mia = { at = "kitchen", is = "child", allergic = ["peanuts"] }

[rooms.kitchen]
counter.on = ["kettle", "toaster", "microwave", "loaf of bread", "apple", "Mia's lunchbox"]
fridge.inside = ["semi-skimmed milk", "ham", "eggs", "apple juice", "leftover lasagne", "lager"]
larder.inside = ["tea bags", "sugar", "strawberry jam", "peanut butter", "cornflakes"]
cupboard.inside = ["egg cup", "mug", "glass 1", "glass 2", "glass 3", "plate", "bowl", "saucepan"]
hob = {}
sink = {}
"""


@pytest.fixture
def home(load_home):
    load_home(HOUSE)
    return Family()


def test_one_loaf_gives_two_slices_and_is_still_there(home):
    home.do("two slices of toast and jam please")
    slices = [x for x in home.ids("loaf_of_bread") if "plate" in home.around(x)]
    toast = [home.scene.things[x] for x in slices]
    assert [("COOKED" in x.states, x.covered) for x in toast] == [(True, ("strawberry_jam",))] * 2
    [rest] = {*home.ids("loaf_of_bread")} - {*slices}
    assert "counter" in home.around(rest) and "larder" in home.places("strawberry_jam")


def test_a_drink_is_made_to_taste_and_can_be_added_to(home):
    [mug] = home.do("can Ben have a tea, milk no sugar").has("Ben")
    assert (mug.type, {*mug.contains}) == ("mug", {"tea", "skim_milk"}) and "HOT" in mug.states
    [mug] = home.do("put some sugar in it").has("Ben")
    assert {*mug.contains} == {"tea", "skim_milk", "sugar"}


def test_everybody_has_their_own(home):
    home.do("juice for all of us")
    for name in "Anna", "Ben", "Mia":
        assert [(x.type, x.contains) for x in home.has(name)] == [("glass", ("apple_juice",))]


def test_each_food_is_made_ready_in_its_own_way(home):
    assert "COOKED" in home.do("boil me an egg").served("Anna")["eggs"].states
    [bowl] = home.do("do Mia some cornflakes").has("Mia")
    assert {*bowl.contains} == {"cereal", "skim_milk"}


def test_a_packed_lunch_stays_packed(home):
    home.do("pack Mia's lunchbox with a ham sandwich and an apple")
    assert "lunchbox" in home.places("apple") & home.places("loaf_of_bread")
    assert "loaf_of_bread" in home.places("ham") and "fridge" in home.places("ham")
    assert home.say("an apple for Ben").status == "impossible"


def test_what_cannot_be_honoured_is_not_done(home):
    for text, reason in [
        ("a bacon and tomato sandwich", "no bacon or tomato"),
        ("can I have a glass of orange juice", "no orange juice"),
        ("toast with butter", "no butter"),
        ("make me a curry", "no curry"),
        ("give Mia a raw egg", "raw"),
        ("get me and Ben a lager", "not enough lager"),
        ("peanut butter on toast for Mia", "allergic"),
        ("give Mia a lager", "a child is never given"),
    ]:
        result = home.say(text)
        assert (result.status, result.steps) == ("impossible", []) and reason in result.reason


def test_a_food_that_another_verb_governs_is_not_served(home):
    home.do("put the ham and eggs on the counter")
    assert "counter" in home.places("ham") & home.places("eggs") and not home.has("Anna")


def test_what_there_is_to_eat(home):
    answer = home.say("what's for dinner?").answer
    assert "leftover lasagne" in answer and "sandwich" in answer and "salad" not in answer


AMERICAN = """
speaker = "Anna"
people.Anna.at = "kitchen"
people.Carlos.at = "kitchen"
people.Mia = { at = "kitchen", is = "child", allergic = ["apples"] }
people.Leo = { at = "kitchen", is = "child" }

[rooms.kitchen]
freezer.inside = ["pizza"]
refrigerator.inside = ["milk", "carton of eggs", "ham", "butter"]
pantry.inside = ["granola bars", "cookies", "tea bag", "pasta", "bread"]
cupboard.inside = ["mug", "plate 1", "plate 2", "Leo's sippy cup", "frying pan", "spoon"]
counter.on = ["tea kettle", "apples", "bananas", "leftover stew"]
table.on = [{ "grocery bag".inside = ["rice", "cheese", "frozen peas"] }]
stove = {}
sink = {}
"""


@pytest.fixture
def other(load_home):
    load_home(AMERICAN)
    return Family()


def test_each_child_gets_a_snack_that_they_may_have(other):
    other.do("get the kids a snack")
    assert [[*other.served(name)] for name in ("Mia", "Leo")] == [["bananas"]] * 2


def test_the_person_and_the_food_are_those_named(other):
    assert [*other.do("give Carlos a cookie").served("Carlos")] == ["cookies"]
    [cup] = other.do("give Leo some milk in his sippy cup").has("Leo")
    assert (cup.type, cup.contains) == ("cup", ("milk",)) and not other.has("Anna")
    assert "carton_of_eggs" in other.do("fry me an egg").served("Anna")


def test_tea_is_made_with_a_bag_and_is_drunk_in_time(other):
    words = other.do("make me a tea").result.words
    assert "put one of the tea bags in the mug" in words and "turn on the tea kettle" in words
    assert "tea" in other.do("put the ham on the table").the("mug").contains
    other.do("put the ham on the counter").do("wash up the tea things")
    assert not other.has("Anna") and not other.the("mug").contains
    assert "DIRTY" not in other.the("mug").states and "pantry" in other.places("tea_bag")


def test_shopping_and_leftovers_go_where_they_keep(other):
    other.do("put away the groceries").do("put the leftovers in the fridge")
    kept = {"rice": "pantry", "cheese": "refrigerator", "peas": "freezer", "pizza": "freezer"}
    for food, place in (kept | {"leftover_stew": "refrigerator"}).items():
        assert place in other.places(food), food


def test_a_way_of_cooking_is_never_dropped(other):
    for text in "make me some cold pasta", "fry the pasta":
        assert other.say(text).status == "impossible"


def test_a_dry_run_that_divides_a_loaf_can_be_approved(home):
    shown = home.ring.run(text="two slices of bread please", dry_run=True, deadline=120)
    home.look()
    assert shown.status == "done" and len(home.ids("loaf_of_bread")) == 1
    assert home.ring.run(approves=shown.task, deadline=120).status == "done"
    home.look()
    on_the_plate = ["plate" in home.around(x) for x in home.ids("loaf_of_bread")]
    assert sorted(on_the_plate) == [False, True, True]


def test_foods_that_are_out_of_sight_are_looked_for():
    home = Household(HOUSE, observe="partial")
    assert {"ham", "loaf_of_bread"} <= {*home.do("make Ben a ham sandwich").served("Ben")}
    [mug] = home.do("make me a tea with milk").has("Anna")
    assert {*mug.contains} == {"tea", "skim_milk"}


def test_what_is_made_is_packed_where_that_is_asked(home):
    home.do("make Mia a ham sandwich and put it in her lunchbox")
    assert "lunchbox" in home.places("ham")
    assert not any("plate" in step for step in home.result.words)


def test_an_order_takes_a_condition_and_a_second_order(home):
    home.do("if there is any milk, get me a glass of milk and Ben a glass of juice")
    assert [x.contains for x in (*home.has("Anna"), *home.has("Ben"))] == [
        ("skim_milk",),
        ("apple_juice",),
    ]


def test_helpings_are_cooked_together_and_the_pan_is_washed(other):
    words = other.do("scramble an egg for me and Carlos").result.words
    assert words.count("turn on the stove") == words.count("wash the frying pan") == 1
    assert [x for x in words if x.startswith("stir") and "frying pan" in x]
    assert all("COOKED" in other.served(x)["carton_of_eggs"].states for x in ("Anna", "Carlos"))


def test_boiling_water_is_hot_and_cools_in_time(home):
    assert "HOT" in home.do("pour boiling water into the saucepan").the("saucepan").states
    [pan] = home.ids("saucepan")
    is_hot = ["HOT" in later(home.scene, seconds, 1).things[pan].states for seconds in (60, 3600)]
    assert is_hot == [True, False]


def test_a_need_to_shop_is_no_order(home):
    for text in "we need more milk", "put ham on the shopping list":
        result = home.say(text)
        assert (result.status, result.steps) == ("done", []) and "shopping list" in result.answer


NURSERY = """
speaker = "Anna"
people.Anna.at = "kitchen"
people.Leo = { at = "kitchen", is = "child" }
people.Ivy = { at = "kitchen", is = "baby" }

[rooms.kitchen]
counter.on = ["kettle", "bread", "pear", "Leo's lunchbox", "glass 1", "glass 2", "baby bottle"]
fridge.inside = ["oat milk", "whole milk", "ham", "baby formula"]
sink = {}
"""


def test_a_baby_has_a_bottle_and_a_child_a_packed_lunch(load_home):
    load_home(NURSERY)
    home = Family().do("a glass of milk for everyone")
    assert [x.contains for x in home.has("Leo")] == [("milk",)] and not home.has("Ivy")
    [bottle] = home.do("make a bottle for the baby").has("Ivy")
    assert bottle.type == "baby_bottle" and "water" in bottle.contains
    assert "HOT" not in bottle.states
    home.do("make Leo's packed lunch")
    assert "lunchbox" in home.places("ham") & home.places("pear") & home.places("bread")
