"""Chores asked for in words, in the world `home`. Each test looks at the world afterwards."""

import json

import pytest

from hearth.services.simulator.apartment import BUILT_IN_HOME
from hearth.shared.home.activities import activities
from hearth.shared.home.files import user_folder
from hearth.shared.home.scene import read_scene
from tests.agents import Agent
from tests.ring import Ring

FLAT = """
speaker = "Anna"
people.Anna.at = "sofa"
people.Ben.at = "livingroom"

[rooms.livingroom]
sofa = {}
coffeetable.on = ["mug"]
cabinet.inside = ["vacuum"]
floor.covered = ["dust"]

[rooms.kitchen]
kitchentable.covered = ["dust"]
kitchencounter.on = ["kettle", "toaster", "breadslice", "fryingpan", "rag", "apple"]
kitchencabinet.inside = [
    "clean mug", "clean plate", "clean plate", "clean dishbowl", "clean waterglass",
    "clean waterglass", "tea_bag",
]
fridge.inside = ["juice", "milk", "salmon", "chicken"]
garbagecan = {}
stove = {}
microwave = {}
sink = {}
faucet.close = ["sink"]
floor.covered = ["dust"]

[rooms.bedroom]
bed.on = ["dirty sheets"]
closet.inside = ["clean sheets"]
laundrybasket.inside = ["dirty clothesshirt"]
washingmachine = {}
airer = {}
"""
FISH_IN_THE_BIN = FLAT.replace('"salmon", ', "").replace("can = {}", 'can.inside = ["salmon"]')


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path / "hearth"))


class Household:
    """One conversation in one home."""

    def __init__(self, description=FLAT, **fields):
        self.ring, self.start, self.fields = Ring(), {"scene": description.encode()}, fields

    def say(self, text):
        result = self.ring.run(text=text, deadline=120, **self.start, **self.fields)
        self.start, self.result = {"after": result.task}, result
        return result

    def do(self, text):
        """It must end done, with no caveat, with empty hands, and with nothing left running."""
        result = self.say(text)
        assert (result.status, result.caveat) == ("done", ""), result.reason
        self.look()
        assert not self.scene.targets(self.scene.agent, "HOLDS_RH", "HOLDS_LH")
        busy = (x.type for x in self.scene.things.values() if {"ON", "OPEN"} & {*x.states})
        assert {*busy} <= {"door", "fridge"}
        assert all("OPEN" not in self.scene.things[x].states for x in self.ids("fridge"))
        return self

    def look(self):
        seen = self.ring.run(look="graph", observe="full", **self.start)
        self.scene = read_scene(seen.answer.encode())

    def ids(self, kind):
        return [x for x, each in self.scene.things.items() if kind in (each.type, each.name)]

    def the(self, kind):
        [x] = self.ids(kind)
        return self.scene.things[x]

    def has(self, name):
        held = self.scene.targets(self.ids(name)[0], "HOLDS_RH", "HOLDS_LH")
        return [self.scene.things[x] for x in held]

    def around(self, x):
        return {self.scene.things[y].type for y in self.scene.targets(x, "ON", "INSIDE")}

    def places(self, kind):
        return {place for x in self.ids(kind) for place in self.around(x)}

    def served(self, name):
        """The food on the plates that somebody has."""
        plates = self.scene.targets(self.ids(name)[0], "HOLDS_RH", "HOLDS_LH")
        stack = [*plates]
        for below in stack:
            stack += (x for x in self.scene.things if below in self.scene.targets(x, "ON"))
        return {self.scene.things[x].type: self.scene.things[x] for x in stack[len(plates) :]}


@pytest.mark.parametrize("observe", ["full", "partial"])
def test_juice_is_served_in_a_glass_and_the_carton_goes_back(observe):
    home = Household(observe=observe).do("pour me a glass of juice")
    assert [(x.type, x.contains) for x in home.has("Anna")] == [("waterglass", ("juice",))]
    assert "fridge" in home.places("juice")


def test_some_milk_is_a_glass_of_it_and_is_not_tidied_away_from_whoever_has_it():
    home = Household().do("bring me some milk").do("put the glasses on the kitchen table")
    assert [(x.type, x.contains) for x in home.has("Anna")] == [("waterglass", ("milk",))]


def test_breakfast_is_served_and_dinner_after_it():
    home = Household().do("make breakfast")
    assert "COOKED" in home.served("Anna")["breadslice"].states
    assert {"COOKED", "HOT"} <= {*home.do("feed me").served("Anna")["salmon"].states}
    assert "kitchencounter" in home.places("fryingpan")


def test_tea_is_hot_in_a_clean_mug_and_a_second_is_made_afresh():
    home = Household().do("make tea")
    [mug] = home.has("Anna")
    assert (mug.type, mug.contains) == ("mug", ("tea",)) and {"HOT", "CLEAN"} <= {*mug.states}
    assert "kitchencounter" in home.places("kettle")
    assert home.say("what is in my mug?").answer.endswith("has tea in it.")
    assert [x.contains for x in home.do("make tea").has("Anna")] == [("tea",)] * 2


def test_what_is_made_for_another_is_theirs_and_stays_so():
    home = Household().do("give Ben a glass of milk").do("pour me a glass of milk")
    assert [x.contains for x in home.has("Ben") + home.has("Anna")] == [("milk",)] * 2
    assert "fridge" in home.places("milk")


def test_tea_is_made_to_taste_for_somebody_else():
    home = Household().do("make Ben a cup of tea with milk")
    assert [{*x.contains} for x in home.has("Ben")] == [{"tea", "milk"}] and not home.has("Anna")


def test_a_pet_is_fed_from_its_own_bowl_each_time():
    pet = 'cat = {}\ncat_bowl = {}\nshelf.on = ["cat_food"]\n'
    home = Household(FLAT.replace("stove =", pet + "stove ="))
    home.do("feed the cat").do("feed the cat")
    assert home.the("cat_bowl").contains == ("cat_food",) and not home.the("dishbowl").contains


def test_to_feed_somebody_is_to_serve_them():
    assert "salmon" in Household().do("feed Ben").served("Ben")


def test_one_room_is_vacuumed_and_the_vacuum_is_put_away():
    home = Household().do("vacuum the living room")
    floors = {home.around(x).pop(): home.scene.things[x].covered for x in home.ids("floor")}
    assert (floors["livingroom"], floors["kitchen"]) == ((), ("dust",))
    assert "cabinet" in home.places("vacuum")


def test_a_bowl_is_filled_and_put_on_the_table():
    home = Household().do("fill a bowl with water and put it on the kitchen table")
    assert home.the("dishbowl").contains == ("water",)
    assert "kitchentable" in home.places("dishbowl")


def test_a_plate_is_carried_with_its_apple():
    home = Household(FLAT.replace('"apple"', '{ tray.on = ["apple"] }'))
    home.do("put the tray on the coffee table")
    assert home.places("apple") == {"tray", "livingroom"}


def test_milk_is_warmed_in_a_mug_and_not_in_its_carton():
    home = Household().do("warm up some milk")
    [mug] = home.has("Anna")
    assert mug.contains == ("milk",) and "HOT" in mug.states
    assert "HOT" not in home.the("milk").states and "fridge" in home.places("milk")


def test_a_table_is_wiped_clean_and_the_cloth_goes_back():
    home = Household().do("wipe the kitchen table")
    assert not home.the("kitchentable").covered and "kitchencounter" in home.places("rag")


def test_a_wash_that_was_left_running_has_ended_by_the_next_task():
    ring = Ring()
    for words in "put the dirty shirt in the washing machine", "run the washing machine":
        assert ring.run(text=words).status == "done"
    assert ring.run(text="is the shirt in the washing machine clean?").answer.startswith("Yes")
    assert ring.run(text="is the shirt in the washing machine wet?").answer.startswith("Yes")


@pytest.mark.parametrize("observe", ["full", "partial"])
def test_a_shirt_is_washed_though_the_machine_hides_it(observe):
    home = Household(observe=observe).do("wash the shirt")
    assert {"CLEAN", "WET"} <= {*home.the("clothesshirt").states}


def test_a_washed_shirt_is_clean_and_wet_in_the_next_task():
    home, words = Household(), "wash the shirt"
    assert home.say("is the shirt clean?").answer.startswith("No")
    assert home.say(words).status == "done"
    assert home.say("is the shirt clean?").answer.startswith("Yes")
    assert home.say("is the shirt dry?").answer == "No, the shirt is wet."


def test_bedding_and_laundry_end_where_they_belong():
    home = Household().do("change the sheets").do("do the laundry").do("put away the laundry")
    sheets = sorted(sorted(home.around(x) - {"bedroom"}) for x in home.ids("sheets"))
    assert sheets == [["bed"], ["closet"]] and "closet" in home.places("clothesshirt")
    assert not any({"DIRTY", "WET"} & {*home.scene.things[x].states} for x in home.ids("sheets"))


@pytest.mark.parametrize("observe", ["full", "partial"])
def test_dinner_is_not_cooked_from_the_bin(observe):
    home = Household(FISH_IN_THE_BIN, observe=observe).do("cook dinner")
    assert [*home.served("Anna")] == ["chicken"] and "garbagecan" in home.places("salmon")


def test_an_allergy_to_fish_means_other_food():
    home = Household()
    home.say("I am allergic to fish")
    assert [*home.do("feed me").served("Anna")] == ["chicken"]


def test_food_that_is_named_is_refused_to_whoever_is_allergic_to_it():
    home = Household(FLAT.replace("people.Ben.at", 'people.Ben.allergic = ["fish"]\npeople.Ben.at'))
    result = home.say("cook the salmon for Ben")
    assert (result.status, result.steps) == ("impossible", []) and "allergic" in result.reason


def test_dinner_is_cooked_another_way_where_the_stove_is_forbidden():
    home = Household()
    home.say("never turn on the stove")
    [dinner] = home.do("cook dinner").served("Anna").values()
    assert {"COOKED", "HOT"} <= {*dinner.states}


def test_a_stain_is_scrubbed_off_where_it_is_said_to_be():
    home = Household(FLAT.replace('kitchentable.covered = ["dust"]', 'table.covered = ["stain"]'))
    assert not home.do("clean up the stain in the kitchen").the("table").covered


def test_water_is_never_drawn_from_a_plant():
    home = Household(FLAT.replace("stove =", "houseplant = {}\nstove ="))
    home.do("water the plant")
    assert home.say("make tea").status == "done"
    assert not any("houseplant" in step for step in home.result.steps)


def test_nothing_is_both_hot_and_cold():
    result = Ring().run(scene=FLAT.encode(), goal=["state(milk, hot)", "state(milk, cold)"])
    assert result.status == "impossible"


def test_with_no_kettle_tea_is_made_another_way():
    home = Household(FLAT.replace('"kettle", ', "")).do("make tea")
    assert [x.contains for x in home.has("Anna")] == [("tea",)]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("make coffee", "coffee here"),
        ("pour me a glass of wine", "there is no wine here"),
        ("read a bedtime story", "I can't read aloud, but I can bring you a book"),
    ],
)
def test_what_is_lacking_or_cannot_be_done_is_said(words, reason):
    result = Household().say(words)
    assert (result.status, result.steps) == ("impossible", []) and reason in result.reason


def test_a_users_activity_for_virtualhome_serves_the_speaker():
    path = user_folder() / "activities" / "mine.toml"
    path.parent.mkdir(parents=True)
    path.write_text("""
        ["have a treat"]
        means = "put some fruit on a clean plate, and eat it on the sofa"
        roles.Plate = "clean plate in kitchen"
        stages = [["on(Fruit, Plate)"], ["on(agent, Sofa)", "did(eat, Fruit)"], ["take a nap"]]
        end = ["state(agent, sitting)"]
    """)
    result = (home := Household()).say("have a treat")
    assert result.status == "done" and "I don't sleep" in result.caveat
    home.look()
    assert [x.type for x in home.has("Anna")] == ["apple"]


def test_each_activity_has_no_caveat_and_a_plan_in_the_apartment():
    ring, scene = Ring(), BUILT_IN_HOME.read_bytes()
    assert activities().keys() >= activities("virtualhome").keys()
    ways = {
        tuple(map(str, x.ways[0].literals())): name for name, x in activities().items() if x.ways
    }
    results = {x: ring.run(text=x, scene=scene, dry_run=True, deadline=120) for x in ways.values()}
    unplanned = {name for name, each in results.items() if each.status != "done" or each.caveat}
    assert unplanned == {"feed the dog", "feed the fish"}  # it has neither


def test_the_list_says_which_way_a_home_allows(tmp_path):
    (tmp_path / "flat.toml").write_text(FLAT)
    listed = Agent(tmp_path).run("activities", "--json", "--scene", tmp_path / "flat.toml")
    rows = {row["name"]: row for row in map(json.loads, listed.stdout.splitlines())}
    assert rows["make tea"]["possible"] and "fish, meat or an egg" in rows["cook food"]["means"]
    assert rows["sweep the floor"]["missing"] == ["broom"]
    assert not rows["go to sleep"]["possible"] and rows["go to sleep"]["cannot"]
