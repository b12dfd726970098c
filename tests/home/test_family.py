"""A family's everyday requests, in a lasting home. Each test looks at the world or the answer."""

import pytest

from hearth.services.simulator.lasting_home import current
from hearth.tools.commands.home import load
from tests.home.test_chores import Household
from tests.ring import Ring

HOUSE = """
speaker = "Anna"
people.Anna.at = "lounge"
people.Ben.at = "lounge"
people.Mia = { at = "Mia's room", is = "child", allergic = ["peanuts"] }

[rooms.kitchen]
fridge.inside = ["milk", "wine", "beer", "cheese", "tomato", "egg"]
freezer.inside = ["peas"]
pantry.inside = ["bread", "cereal", "oats", "baked beans", "dog food"]
cupboard.inside = ["plate 1", "plate 2", "bowl", "glass 1", "glass 2", "frying pan"]
drawer.inside = ["knife"]
counter.on = ["toaster", "microwave", "apple"]
"washing machine".inside = ["dirty jeans"]
dryer = {}
stove = {}
sink = {}
"dog bowl" = {}
hoover = {}

[rooms.lounge]
table.on = ["jumper"]
carpet.covered = ["dust"]
floor.covered = ["dust"]
dog = {}

[rooms."Mia's room"]
"Mia's bed" = {}
"toy box" = {}
desk.on = ["doll", "toy car"]

[rooms.bathroom]
bath = {}
"dirty basin".on = ["cloth"]
"""


class Family(Household):
    """It lives in the lasting home, where a task leaves more behind than in a scene."""

    def __init__(self):
        self.ring = Ring()

    def say(self, text):
        self.result = self.ring.run(text=text, deadline=120)
        return self.result

    def look(self):
        self.scene = current()


@pytest.fixture
def home(load_home):
    load_home(HOUSE)
    return Family()


def test_a_loaf_and_a_cheese_last_for_more_than_one_meal(home):
    home.do("I'd like a cheese and tomato sandwich").do("make Ben toast")
    assert "COOKED" in home.served("Ben")["bread"].states and "bread" in home.served("Anna")
    assert "pantry" in home.places("bread") and "fridge" in home.places("cheese")
    assert len(home.ids("tomato")) == 1


@pytest.mark.parametrize(
    ("text", "who", "contents"),
    [
        ("can Mia have some milk", "Mia", {"milk"}),
        ("can I have some cereal", "Anna", {"cereal", "milk"}),
        ("make some porridge for Mia", "Mia", {"oat", "milk"}),
        ("cook peas for Mia", "Mia", {"pea"}),
    ],
)
def test_a_helping_comes_in_a_dish(home, text, who, contents):
    [dish] = home.do(text).has(who)
    assert dish.type in ("glass", "bowl") and {*dish.contains} == contents


@pytest.mark.parametrize(
    ("text", "food", "state"),
    [
        ("I'd love beans on toast", "baked_beans", "HOT"),
        ("scrambled eggs on toast please", "egg", "COOKED"),
        ("cut up an apple for me", "apple", "SLICED"),
    ],
)
def test_food_is_made_ready_and_served(home, text, food, state):
    assert state in home.do(text).served("Anna")[food].states


def test_what_is_fetched_before_a_chore_is_handed_over(home):
    home.do("get me a beer and a glass of wine for Ben")
    assert [x.type for x in home.has("Anna")] == ["beer"] and home.has("Ben")[0].contains


def test_the_glass_in_hand_is_refilled(home):
    home.do("pour me a glass of wine").do("top up my glass")
    assert [x.contains for x in home.has("Anna")] == [("wine",)]
    assert not home.the("fridge").contains


def test_a_pets_meal_is_its_own_food(home):
    assert "no food" in home.say("did you feed the dog?").answer
    assert home.do("give the dog his breakfast").the("dog_bowl").contains == ("dog_food",)
    assert "dog food in the dog bowl" in home.say("has the dog been fed?").answer


def test_the_washing_is_what_was_washed(home):
    assert home.say("is the washing done?").answer.startswith("No")
    assert home.do("put a wash on").say("is the washing done?").answer.startswith("Yes")
    home.do("move the washing into the dryer")
    assert "dryer" in home.places("jeans") and "dryer" not in home.places("jumper")


def test_only_the_carpet_is_hoovered_and_the_hoover_goes_back(home):
    assert not home.do("hoover the carpet").the("carpet").covered
    assert any(home.scene.things[x].covered for x in home.ids("floor"))
    assert home.places("hoover") == {"floor", "kitchen"}


def test_chores_for_a_child(home):
    assert home.say("make Mia's bed").words[-1] == "straighten the bed"
    home.do("put Mia's toys in the toy box").do("run Mia a bath")
    assert "toy_box" in home.places("doll") & home.places("toy_car")
    assert home.the("bath").contains == ("water",)
    assert "doll" not in home.say("tidy up Mia's room").question
    assert home.say("what's Mia allergic to?").answer == "Mia is allergic to peanut."


def test_a_basin_is_cleaned_with_the_bathroom(home):
    assert "DIRTY" not in home.do("clean the bathroom").the("basin").states


def test_news_of_shopping_and_of_a_spill(home):
    assert len(home.do("I've been shopping, I got milk and apples").ids("milk")) == 2
    home.do("Mia's spilt milk on the carpet")
    assert "milk" in home.the("carpet").covered


def test_a_reminder_is_a_timer(home):
    answer = home.say("remind me in 20 minutes to ring the dentist").answer
    assert "to ring the dentist" in answer and "timer" in answer


def test_milk_for_cereal_comes_from_the_carton(home):
    home.do("give Ben a glass of milk").do("can I have some cereal")
    assert "pour the milk into the bowl" in home.result.words


def test_nothing_is_called_fried_that_the_stove_did_not_cook(home):
    home.say("never use the stove")
    result = home.say("fry the tomato on the stove")
    assert (result.status, result.steps) == ("impossible", [])


def test_what_is_put_in_a_room_is_let_go_of(home):
    result = home.do("put the apple in the bathroom").result
    assert f"not holds(agent, {home.ids('apple')[0]})" in result.goal


@pytest.mark.parametrize("text", ["hoover the carpet", "vacuum the lounge"])
def test_a_deed_that_is_banned_alone_is_done_to_nothing(home, text):
    home.say("don't vacuum")
    result = home.say(text)
    assert (result.status, result.steps) == ("impossible", []) and "never vacuum" in result.reason


def moved_to(tmp_path, description):
    (tmp_path / "other.toml").write_text(description)
    load(tmp_path / "other.toml")


def test_the_kettle_is_boiled_for_each_drink_and_heats_no_sink(home, tmp_path):
    moved_to(tmp_path, HOUSE.replace('"apple"', '"kettle", "tea bags", "coffee", "mug 1", "mug 2"'))
    for request in ("make me a cup of tea with milk", "make Ben a black coffee"):
        words = home.do(request).result.words
        assert words.index("turn on the kettle") < words.index("pour the kettle into the mug")
        assert "HOT" not in home.the("sink").states
    assert all("HOT" in home.has(name)[0].states for name in ("Anna", "Ben"))


def test_a_second_helping_is_heated_and_takes_nothing_from_the_first(home):
    words = home.do("make peas for Ben and Mia").result.words
    assert words.count("turn on the microwave") == 2
    assert sum(each.startswith("give") for each in words) == 2
    assert all("HOT" in home.has(name)[0].states for name in ("Ben", "Mia"))


def test_wine_is_put_down_beside_whoever_is_brought_medicine(home, tmp_path):
    moved_to(tmp_path, HOUSE.replace('["cloth"]', '["aspirin"]'))
    home.do("pour me a glass of wine")
    [glass] = home.scene.targets(home.ids("Anna")[0], "HOLDS_RH", "HOLDS_LH")
    words = home.do("bring me the aspirin").result.words
    assert "pick up the glass" not in words
    assert "table" in home.around(glass)
    assert [x.type for x in home.has("Anna")] == ["aspirin"]


def test_food_is_not_binned_to_free_a_plate(home, tmp_path):
    plates = '{ "clean plate".on = ["sandwich"] }, "dirty plate"'
    house = HOUSE.replace('"plate 1", "plate 2", "bowl"', plates)
    moved_to(tmp_path, house.replace("hoover = {}", "bin = {}"))
    home.do("make me toast")
    assert "plate" in home.places("sandwich")
    assert [*home.served("Anna")] == ["bread"]


@pytest.mark.parametrize(
    "text", ["get the clothes out of the dryer and fold them", "fold the shirt"]
)
def test_what_is_folded_ends_out_of_the_dryer(home, tmp_path, text):
    moved_to(tmp_path, HOUSE.replace("dryer = {}", 'dryer.inside = ["shirt", "socks"]'))
    home.do(text)
    [shirt] = (x for x, each in home.scene.things.items() if "shirt" in each.type)
    assert "FOLDED" in home.scene.things[shirt].states
    assert home.ids("dryer")[0] not in home.scene.targets(shirt, "INSIDE")


def test_a_dish_is_taken_and_food_is_binned_when_that_is_asked(home, tmp_path):
    moved_to(tmp_path, HOUSE.replace("hoover = {}", "bin = {}"))
    assert "put the apple in the bin" in home.do("throw away the apple").result.words
    home.do("pour me a glass of milk").do("put my glass in the sink")
    assert not home.has("Anna")
