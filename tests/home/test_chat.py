"""What a family says around its requests, and what it leaves unsaid. The home is a lasting one."""

import pytest

from hearth.services.interpreter import told
from hearth.services.simulator.between_tasks import later
from hearth.shared.errors import BadInputError
from tests.home.test_week import Week

HOUSE = """
speaker = "Anna"
people.Anna = { at = "kitchen", is = "woman", called = "Mum" }
people.Ben.at = "lounge"
people.Mia = { at = "lounge", is = "girl" }
people.Leo = { at = "lounge", is = "boy" }
people.Max = { at = "lounge", is = "boy" }
kinds = { Rex = "dog", Zingo = "juice" }

[rooms.kitchen]
fridge.inside = ["milk", "apple juice", "orange juice", "Zingo", "cucumber", "shepherd's pie"]
freezer.inside = ["pizza", "fish fingers"]
pantry.inside = ["bread", "ham", "jam", "tea bags", "dog food", "dog treats", "digestives"]
cupboard.inside = ["plate 1", "plate 2", "glass", "saucepan", "baking tray", "Mia's pink cup"]
drawer.inside = ["knife", "plasters", "Anna's water bottle"]
counter.on = ["kettle", "microwave", "chopping board", "cloth", "apple", "Leo's lunch box"]
shelf.on = ["Max's lunch box"]
table.on = ["dirty plate", "dirty fork", { "fruit bowl".inside = ["pear"] }]
sink.inside = ["dirty saucepan"]
floor.on = ["dog bowl", "water bowl", "mop"]
oven = {}
dishwasher = {}
"washing machine" = {}
bin.inside = ["wrapper"]
"recycling box".inside = ["newspaper"]
"back door" = {}

[rooms.lounge]
sofa.on = ["Rex", "Anna's phone", "hot water bottle"]
"laundry basket".inside = ["dirty jeans"]
floor.on = ["Leo's dirty boots", "Leo's bag", "Max's bag"]
telly = {}
"open window" = {}
"wheelie bin" = {}
"""


@pytest.fixture
def home(load_home):
    load_home(HOUSE)
    return Week()


def understood(home, text):
    result = home.ring.run(text=text, dry_run=True, deadline=120)
    assert result.status == "done", result.reason
    return result.understood.partition(" (took")[0]


@pytest.mark.parametrize(
    "text",
    [
        "Friday night! Put the telly on.",
        "Leo has football at ten and we're early, so put the telly on",
        "Put the telly on for the news",
        "Bins go out tonight. Put the telly on while we're waiting.",
        "Back from the school run. Telly on, please. Night.",
    ],
)
def test_an_aside_is_passed_over(home, text):
    assert "ON" in home.do(text).the("telly").states


@pytest.mark.parametrize(
    "text",
    [
        "Put the telly on, it must be quiet",
        "Put the telly on, that is if the zorbs have come",
        "I'm going to open the fridge and put the telly on",
        "Don't vacuum while Mia's asleep",
        "Water the pear and the apple in the lounge",
        "My zorbs are upstairs, can you get them?",
    ],
)
def test_what_may_change_a_request_is_no_aside(home, text):
    home.do("bring me my phone")
    assert home.say(text).status == "unclear"
    assert not any(each.rules for each in told.remembered())


def test_nothing_of_a_list_is_taken_for_a_remark(home):
    goal = understood(home, "wipe the counter and the table while we're at football")
    assert "counter" in goal and "table" in goal


def test_a_pronoun_does_not_reach_back_past_words_that_failed(home):
    home.do("bring me my phone")
    assert home.say("the zorbish boots need to be frobbed, can you frob them?").status == "unclear"
    assert "phone" not in home.say("then put it on the table").understood


def test_an_offer_is_not_taken_up_by_a_new_request(home):
    assert home.say("turn on the telly to channel five").question
    assert "OFF" in home.do("an apple, please").the("telly").states


def test_a_remark_says_which_thing_is_meant(home):
    home.do("That saucepan's been in the sink since last night. Wash it, would you?")
    assert all("DIRTY" not in home.scene.things[x].states for x in home.ids("saucepan"))


def test_the_shopping_list_is_kept(home):
    home.do("add eggs, cat litter and soap to the shopping list").do("and nappies")
    home.do("we're out of milk, I used the last of it").do("put it on the list")
    home.do("take the soap off the list").do("I got the eggs")
    answer = home.do("what's on the shopping list?").result.answer
    assert answer == "The shopping list has cat litter, nappies and milk."
    assert "nothing" in home.do("what have I told you?").result.answer
    assert "empty" in home.do("clear the list").do("what's on the list?").result.answer


def test_people_go_by_what_the_family_calls_them(home):
    assert home.ring.run(text="where is Mum?", speaker="Leo").answer.startswith("Anna is")
    assert understood(home, "tell the boys that tea is ready") == "tell Leo and Max"
    assert home.say("tell Dad that tea is ready").question.startswith("Who is Dad")
    assert home.do("Ben").result.answer.startswith("To Ben")
    assert home.do("where is Dad?").result.answer.startswith("Ben is")


def test_what_a_person_is_must_be_known(load_home):
    with pytest.raises(BadInputError, match=r"line 4.*'robot'"):
        load_home(
            HOUSE.replace('people.Ben.at = "lounge"', 'people.Ben = {at="lounge", is="robot"}')
        )


def test_a_pet_has_its_own_bowls_on_the_floor(home):
    assert home.do("has Rex got water?").result.answer.startswith("No")
    home.do("fill it up, then").do("give him a treat")
    assert home.the("water_bowl").contains == ("water",) and home.the("dog_bowl").contains
    assert home.places("dog_bowl") == home.places("water_bowl") == home.places("mop")


def test_what_is_put_in_the_oven_is_cooked(home):
    assert "COOKED" in home.do("stick the pizza in the oven").the("pizza").states
    assert "OFF" in home.the("oven").states


def test_food_is_served_on_a_plate_and_drink_in_the_cup_that_was_named(home):
    assert "plate" in home.do("microwave the pie").places("shepherds_pie")
    home.do("give Mia some apple juice in her pink cup")
    assert [each.contains for each in home.has("Mia")] == [("apple_juice",)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fish fingers for the boys' tea", "for Leo and Max"),
        ("I'll have the pizza for dinner", "from the oven on a clean plate"),
        ("put a wash on with whatever's in the laundry basket", "wash the jeans in"),
        ("empty the kitchen bin into the wheelie bin", "empty the bin"),
        ("take the recycling out", "recycling box"),
        ("do me a hot water bottle", "from the kettle"),
        ("give the kitchen a mop", "mop the floor in the kitchen"),
        ("put all the dirty dishes in the dishwasher", "fork"),
        ("put some digestives on a plate", "serve digestives"),
        ("take Ben a hot water bottle", "from the kettle, for Ben"),
        ("put a hot water bottle on the sofa", "put the hot water bottle on"),
        ("feed Rex and check he's got water", "fill the water bowl"),
        ("get a load of washing on", "do laundry"),
        ("call the boys down for their dinner", "tell Leo and Max"),
        ("run a cloth over the counter", "wipe the counter"),
        ("make me up a hot water bottle", "from the kettle"),
        ("can I have a glass of orange?", "serve orange juice"),
        ("wet the cloth", "wet the cloth at the tap"),
        ("can you find my phone?", "give you the phone"),
    ],
)
def test_an_idiom_means_what_it_does_at_home(home, text, expected):
    assert expected in understood(home, text)


def test_a_thing_whose_kind_was_given_has_its_substance(home):
    assert [each.contains for each in home.do("pour me some Zingo").has("Anna")] == [("zingo",)]


def test_each_lunch_box_is_packed_and_goes_in_its_owners_bag(home):
    home.do("make a ham sandwich for Leo's lunch box").do("chuck in an apple too")
    assert "lunch_box" in home.places("apple")
    home.do("put the lunch boxes in their bags")
    bags = [home.scene.targets(x, "INSIDE") for x in home.ids("lunch_box")]
    assert all(len({*each} & {*home.ids("bag")}) == 1 for each in bags) and bags[0] != bags[1]


def test_a_wet_towel_that_was_never_washed_is_not_the_washing(load_home):
    load_home(HOUSE.replace("telly = {}", 'dryer = {}\nrug.on = ["wet towel"]'))
    assert Week().say("move the washing over to the dryer").status == "impossible"


def test_where_a_person_is_said_to_be_is_tested_in_a_question(home):
    assert home.do("is Leo in the kitchen?").result.answer.startswith("No")


def test_each_pet_has_its_own_water(load_home):
    bowls = '"dog\'s water bowl", "cat\'s water bowl", "cat"'
    load_home(HOUSE.replace('"water bowl"', bowls))
    home = Week().do("top up the cat's water")
    full = [each.states for each in home.scene.things.values() if each.contains == ("water",)]
    assert len(full) == 1 and "CAT'S" in full[0]


def test_the_floor_is_that_of_the_mess_that_was_just_reported(home):
    home.do("Rex has tracked mud all through the lounge, clean the floor please")
    assert not any(each.covered for each in home.scene.things.values() if each.type == "floor")


def test_a_need_that_the_next_words_meet_is_only_a_reason(home):
    home.do("the jeans need a wash, throw them in the washing machine")
    assert "washingmachine" in home.places("jeans") and "WET" not in home.the("jeans").states


def test_mine_is_what_the_speaker_was_served(home):
    home.do("make me a ham sandwich").do("where is Ben?").do("I want jam on mine")
    assert home.served("Anna")["bread"].covered == ("jam",)


def test_dinner_is_for_everybody(load_home):
    load_home(HOUSE.replace('"plate 2"', '"plate 2", "plate 3", "plate 4", "plate 5"'))
    assert "for you, Ben, Mia, Leo and Max" in understood(Week(), "heat the pie for dinner")


def test_an_order_may_lean_on_the_last(home):
    home.do("make me a ham sandwich")
    assert understood(home, "can I have a jam one?").startswith("serve bread with jam")
    home.do("warm me some milk")
    assert "warm" not in understood(home, "and an orange juice")


def test_one_thing_is_taken_from_a_pack(home):
    assert [each.type for each in home.do("get me a plaster").has("Anna")] == ["plaster"]
    assert "drawer" in home.places("plasters")


def test_what_is_not_meant_stays_where_it_is(home):
    home.do("clear the table").do("do the laundry")
    assert "table" in home.places("fruit_bowl") and "washingmachine" not in home.places("boots")


def test_food_is_cut_on_a_board_and_the_knife_is_washed(home):
    assert "SLICED" in home.do("cut the cucumber").the("cucumber").states
    assert "DIRTY" not in home.the("knife").states


@pytest.mark.parametrize(
    ("hours", "expected"),
    [
        ("between nine and twelve", ("09:00", "12:00")),
        ("between one and three", ("13:00", "15:00")),
        ("between ten and six", ("22:00", "06:00")),
        ("before six", ("00:00", "18:00")),
        ("before eight", ("00:00", "08:00")),
        ("after eight", ("20:00", "07:00")),
    ],
)
def test_hours_are_those_that_people_mean(home, hours, expected):
    home.do(f"don't vacuum {hours}")
    assert [each.hours for each in told.remembered() if each.rules] == [expected]


@pytest.mark.parametrize("text", ["don't turn on the telly for an hour", "no more telly today"])
def test_a_ban_for_a_time_ends(home, monkeypatch, text):
    home.do(text)
    assert home.say("turn on the telly").status == "impossible"
    [ban] = [each for each in told.remembered() if each.rules]
    monkeypatch.setattr(told.time, "time", lambda: ban.until + 1)
    assert not any(each.rules for each in told.remembered())


@pytest.mark.parametrize(("other", "is_shut_away"), [("aspirin", True), ("bleach", False)])
def test_nobody_leaves_medicine_out_where_a_child_lives(load_home, other, is_shut_away):
    load_home(HOUSE + f'"medicine cabinet".inside = ["paracetamol", "{other}"]\n')
    home = Week().do("bring me the paracetamol and my phone")
    [pills], [phone], [table] = home.ids("paracetamol"), home.ids("phone"), home.ids("table")
    scene = later(home.scene, 3600, 1)
    assert table in scene.targets(phone, "ON")
    assert not scene.targets(pills, "ON")
    assert (home.ids("medicine_cabinet")[0] in scene.targets(pills, "INSIDE")) == is_shut_away


def test_medicine_that_is_taken_from_someone_is_not_left_on_a_childs_table(load_home):
    house = HOUSE.replace('Mia = { at = "lounge"', 'Mia = { at = "kitchen"')
    load_home(house + '"medicine cabinet".inside = ["paracetamol", "beer"]\n')
    home = Week().do("bring me the paracetamol").do("bring me the beer")
    [pills], [table] = home.ids("paracetamol"), home.ids("table")
    assert [x.type for x in home.has("Anna")] == ["beer"]
    assert table not in home.scene.targets(pills, "ON")
    assert home.say("put the paracetamol on the table").status == "impossible"


@pytest.mark.parametrize("food", ["oven_chips", "ham"])
def test_what_comes_from_the_freezer_is_cooked(load_home, food):
    house = HOUSE.replace('"ham", ', "").replace('"fish fingers"', f'"{food}"')
    load_home(house.replace("oven = {}", "oven = {}\nstove = {}"))
    served = Week().do(f"make me some {food.split('_')[-1]}").served("Anna")
    assert "COOKED" in served[food].states and "FROZEN" not in served[food].states


def test_a_food_that_is_also_a_verb_is_not_dropped(home):
    assert "jam" in understood(home, "ok, jam on toast then")


def test_a_spill_is_found_by_its_name_though_the_fridge_has_more(home):
    home.do("I spilled juice on the lounge floor").do("clean up the juice in the lounge")
    assert not any(home.scene.things[x].covered for x in home.ids("floor"))


def test_only_a_known_spill_is_mopped_up(home):
    assert home.do("feed the dog").say("mop that up").status == "unclear"
    home.do("Rex has left muddy paw prints all over the lounge floor")
    assert [home.scene.things[x].covered for x in home.ids("floor")].count(("mud",)) == 1
    home.do("mop that up")
    assert not any(home.scene.things[x].covered for x in home.ids("floor"))
