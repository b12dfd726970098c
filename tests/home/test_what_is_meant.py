"""Which person, thing or place is meant, where a family's words could fit another."""

import pytest

from hearth.shared.home import household, vocabulary
from hearth.shared.home.files import commas
from hearth.shared.home.ingredients import is_of_kind
from hearth.shared.home.kinds import graph
from tests.home.test_week import Week

HOUSE = """
speaker = "Anna"
people.Anna = { at = "kitchen", called = "Mum" }
people.Ben = { at = "lounge", is = "boy" }
people.Mia = { at = "lounge", is = "girl" }
people.Tia = { at = "lounge", is = "baby" }
kinds = { Nibbles = "hamster", "oat bars" = "snack" }

[rooms.kitchen]
fridge.inside = ["white wine", "cordial", "eggs", "bacon"]
pantry.inside = ["oat bars", "bread", "Vegemite", "hamster food"]
cupboard.inside = ["plate", "glass", "frying pan", "Ben's water bottle", "Ben's lunch box"]
counter.on = ["dirty baby bottle", "nappies", "cloth", "bag"]
stove = {}
sink = {}
dryer.inside = ["Ben's jeans", "towel"]
"towel rail" = {}
broom = {}
floor.covered = ["dirt"]

[rooms.lounge]
"toy box" = {}
sofa.on = ["Mum's shawl"]
"hamster cage".inside = ["Nibbles", "hamster food dish", "hamster water bottle"]
floor.on = ["doll"]

[rooms."Ben's room"]
bed.on = ["teddy"]
dresser = {}

[rooms.garage]
"open garage door" = {}
"""


@pytest.fixture
def home(load_home):
    load_home(HOUSE)
    return Week()


def test_whoever_was_out_is_the_one_who_comes_home(home):
    home.do("Ben and Mia have gone to school").do("the kids are home")
    assert "out_of_the_house" not in home.around(home.ids("Ben")[0])
    home.do("Mia has gone out")
    assert home.ring.run(text="bring me the doll", speaker="Mia").status == "done"
    home.look()
    assert "out_of_the_house" not in home.around(home.ids("Mia")[0])


def test_the_words_pick_the_thing_that_a_person_would(home):
    assert "toy_box" in home.do("pack the toys away in the lounge").places("doll")
    assert "bed" in home.places("teddy")
    assert "DIRTY" not in home.do("wash Tia's bottles").the("baby_bottle").states
    assert [x.type for x in home.do("bring me my shawl").has("Anna")] == ["shawl"]
    assert "CLOSED" in home.do("close the garage").the("garage_door").states
    home.do("put two nappies in the bag")
    assert [home.around(x) for x in home.ids("nappy")] == [{"bag", "kitchen"}] * 2


def test_a_chore_is_done_whole(home):
    home.do("sweep the kitchen")
    assert not any(home.scene.things[x].covered for x in home.ids("floor"))
    home.do("fold the clothes in the dryer")
    assert "dresser" in home.places("jeans") and "FOLDED" in home.the("towel").states


def test_a_caged_pet_is_fed_and_watered_in_its_cage(home):
    home.do("Nibbles needs more water").do("feed Nibbles").do("clean out the hamster cage")
    in_the_cage = [y for x, y in home.scene.things.items() if "hamster_cage" in home.around(x)]
    assert sorted(x.contains for x in in_the_cage) == [(), ("hamster_food",), ("water",)]


def test_food_is_served_as_the_thing_that_it_is(home):
    assert "lunch_box" in home.do("put an oat bar in Ben's lunch box").places("oat_bar")
    assert "water" in home.do("give Mia some cordial").has("Mia")[0].contains
    assert "pantry" in home.do("a Vegemite sandwich for Ben").places("vegemite")


def test_no_harmless_food_is_dangerous_by_another_sense_of_its_name():
    known, danger = graph(), ("unfit_for_children",)
    named = (x for some in vocabulary.links().names.values() for x in commas(some))
    names = {*known.kinds, *(each.replace(" ", "_") for each in named)}
    foods = [
        x for x in names if "groceries" in known.lineage(x) and danger[0] not in known.lineage(x)
    ]
    contents = {each for x in foods for each in household.usual_contents(x, known)}
    assert len(contents) > 50
    assert [x for x in contents if is_of_kind(x, danger, known)] == []


def test_a_meal_is_over_when_it_is_to_be_cleared(home):
    home.do("fry me an egg").do("do the dishes")
    assert not home.has("Anna") and "cupboard" in home.places("plate")


def test_a_heading_gives_way_to_its_list(home):
    home.do("make Ben's packed lunch, a Vegemite sandwich and an oat bar")
    packed = [y.type for x, y in home.scene.things.items() if "lunch_box" in home.around(x)]
    assert sorted(packed) == ["bread", "oat_bars", "vegemite"] and not home.has("Ben")


def test_each_pet_has_its_own_bowl(load_home):
    cats = 'kinds = { Tom = "cat", Kit = "cat" }\n[rooms.kitchen]\nsink = {}\nTom = {}\nKit = {}\n'
    things = """floor.on = ["Tom's food bowl", "Kit's food bowl", "cat food", "cat treats"]"""
    load_home(cats + things)
    home = Week()

    def in_the_bowls():
        return [home.scene.things[x].contains for x in sorted(home.ids("food_bowl"))]

    home.do("give Kit a treat")
    assert in_the_bowls() == [(), ("cat_treats",)]
    home.do("feed the cats")
    assert in_the_bowls() == [("cat_food",), ("cat_food",)]


def test_the_place_that_is_named_is_the_one_that_is_used(load_home):
    yard = '[rooms.yard]\nairer = {}\n"washing line" = {}\ndrawers = {}\nfloor.on = ["wet socks"]\n'
    load_home(HOUSE + yard)
    assert "washing_line" in Week().do("hang the wet socks on the line").places("socks")


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("is Ben still out?", "No, "),
        ("how much cordial is left?", "There is some cordial"),
        ("we're out of half and half", "Noted: there are no half and half left"),
    ],
)
def test_an_answer_is_about_what_was_asked(load_home, text, answer):
    load_home(HOUSE.replace('"eggs"', '"half and half"'))
    assert Week().do(text).result.answer.startswith(answer)


def test_a_general_word_means_the_usual_food(load_home):
    foods = '"morning rolls", "oatcakes", "plain loaf", "brown sauce", "pasta", "pasta sauce"'
    house = HOUSE.replace('"bread"', foods).replace('"frying pan"', '"saucepan", "bowl"')
    load_home(house.replace('"cloth"', '"microwave"'))
    home = Week().do("a Vegemite sandwich for Ben")
    assert "plain_loaf" in home.served("Ben")
    assert "spaghetti_sauce" in home.do("pasta and sauce, please").has("Anna")[0].contains


def test_an_adult_is_asked_about_a_remark_that_is_not_understood(load_home):
    load_home(HOUSE.replace('"cloth"', '"aspirin"'))
    home = Week()
    assert "aspirin" in home.say("I'm in a funny mood, bring me the aspirin").question
    assert [x.type for x in home.do("yes").has("Anna")] == ["aspirin"]


@pytest.mark.parametrize("when", ["as I sleep", "before I go to bed", "and then I go to bed"])
def test_nothing_hot_is_left_on_for_a_sleeper(home, when):
    assert "nobody by it" in home.say(f"turn on the stove {when}").reason
    assert not home.result.steps


def test_a_pet_gets_the_treat_that_is_made_for_it(load_home):
    things = 'floor.on = ["cat bowl", "dog bowl", "cat treats", "dog treats", "cupcake"]'
    load_home(f"[rooms.kitchen]\nsink = {{}}\ncat = {{}}\ndog = {{}}\n{things}")
    home = Week()
    assert home.do("give the dog a treat").the("dog_bowl").contains == ("dog_treats",)
    assert home.do("give the cat a treat").the("cat_bowl").contains == ("cat_treats",)
    assert "cupcake" in home.say("give the cat the cupcake").question
