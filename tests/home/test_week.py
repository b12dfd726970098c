"""A week's housework, other than food, in a lasting home. Each test looks at the world."""

import re
from itertools import pairwise

import pytest

from hearth.services.simulator.lasting_home import current
from tests.home.test_family import Family
from tests.ring import Ring

HOUSE = """
speaker = "Anna"
people.Anna.at = "lounge"
people.Ben.at = "kitchen"

[rooms.kitchen]
"kitchen table".on = ["dirty plate", "tea towel", "Ben's keys"]
cupboard.inside = ["mug", "rag"]
sink = {}
dishwasher = {}
"washing machine".inside = ["wet socks"]
dryer = {}
bin.inside = ["wrapper"]
"recycling box" = {}
"back door" = {}
thermostat = {}

[rooms.lounge]
sofa.on = ["Ben's laptop", "remote", "Ben's jumper"]
telly = {}
lamp = {}
rug.on = ["empty soda can", "doll"]
"toy basket" = {}
dog = {}

[rooms."Ben's room"]
"Ben's bed".on = ["dirty sheets"]
desk.on = ["my phone"]
wardrobe = {}
light = {}

[rooms."little room"]
"dirty loo" = {}
"toilet brush" = {}
bath.contains = ["water"]
"""


class Week(Family):
    def do(self, text):
        assert self.say(text).status == "done", self.result.reason
        self.look()
        return self


@pytest.fixture
def home(load_home):
    load_home(HOUSE)
    return Week()


def test_states_are_brought_about_once_and_then_said_to_be_so(home):
    for text, kind, state in [
        ("put my phone on charge", "phone", "PLUGGED_IN"),
        ("lock the back door", "back_door", "LOCKED"),
        ("put the heating on", "thermostat", "ON"),
    ]:
        assert home.do(text).result.steps and state in home.the(kind).states
        assert "already" in home.do(text).result.answer
    assert home.say("turn the heating up").status == "impossible"
    assert "PLUGGED_OUT" in home.do("grab my phone from upstairs").has("Anna")[0].states


def test_what_is_meant_is_what_is_at_hand(home):
    assert "ON" in home.do("it's dark in here").the("lamp").states
    home.do("put the telly on").do("pass me the remote").do("turn it off")
    assert "OFF" in home.the("telly").states
    home.do("where are Ben's keys?").do("take them to him")
    assert [x.type for x in home.has("Ben")] == ["keys"]


def test_dirt_is_cleaned_with_a_fit_tool(home):
    assert home.do("the dog's been sick on the rug").the("rug").covered
    assert not home.do("clean that up").the("rug").covered
    home.do("I spilled juice on the sofa").do("where is the mug?")
    assert not home.do("clean up the mess").the("sofa").covered
    assert "DIRTY" not in home.do("clean the loo").the("loo").states
    assert "scrub the loo with the toilet brush" in home.result.words
    assert not home.do("empty the bath").the("bath").contains


def test_a_room_is_tidied_of_what_is_lying_about(home):
    home.do("tidy the lounge").do("put the laptop away")
    for kind, place in {"doll": "toy_basket", "soda_can": "bin", "remote": "sofa"}.items():
        assert place in home.places(kind)
    assert {"ben_s_room"} <= home.places("jumper") & home.places("laptop")
    assert "recycling_box" in home.do("put the can in the recycling").places("soda_can")
    assert not home.do("the bin is full, empty it").ids("wrapper")


def test_machines_get_only_what_is_meant_for_them(home):
    home.do("clear the table and put everything in the dishwasher")
    assert "dishwasher" in home.places("plate") and "cupboard" in home.places("mug")
    home.do("move the laundry to the dryer")
    assert "dryer" in home.places("socks") and "sofa" in home.places("jumper")
    assert "DIRTY" not in home.do("put a wash on").the("sheets").states


def test_messages_are_passed_on_whole_and_not_to_someone_who_is_out(home):
    for text, words in [
        ("tell Ben it's time for school", "it's time for school"),
        ("let Ben know the plumber is coming at 5", "the plumber is coming at 5"),
        ("ask Ben if he wants tea", "if he wants tea"),
    ]:
        assert f'"{words}"' in home.do(text).result.answer and "tell Ben" in home.result.words
    assert home.do("Ben has gone out").say("give Ben the remote").status == "impossible"
    assert home.say("is Ben home?").answer == "No, Ben is out."
    assert home.do("Ben is back").do("give Ben the remote").has("Ben")


def test_reminders_and_timers_are_set_and_cancelled(home):
    asked = ["set a timer for 5 minutes", "remind me to ring mum in an hour", "wake me at 7"]
    assert all("(timer " in home.say(text).answer for text in asked)
    assert home.say("cancel the reminder about mum").answer.startswith("Cancelled")
    listed = home.say("what timers are set?").answer
    assert [text in listed for text in asked] == [True, False, True]


def test_nobody_is_led_to_a_room_to_hold_what_may_not_be_left_there(home):
    flat = """
    speaker = "Anna"
    people = { Anna.at = "kitchen", Mia = { at = "nursery", is = "child" } }
    rooms = { kitchen.counter.on = ["knife"], nursery.cot = {} }
    """
    result = home.ring.run(text="put the knife in the nursery", scene=flat.encode(), deadline=10)
    assert (result.status, result.steps) == ("impossible", [])


FAMILY = """
speaker = "Anna"
people.Anna.at = "hall"
people.James.at = "hall"
people.Mia = { at = "Mia's room", is = "child", allergic = ["sesame"] }
people.Zoe = { at = "Mia's room", is = "child" }

[rooms.hall]
cupboard.inside = ["towel", "vacuum", "crackers", "dog treats", "Sudocrem", "ibuprofen", "hummus"]
shelf.on = ["my phone", "remote", "humidifier"]
"washing machine".inside = ["wet socks"]
dryer = {}
"front door" = {}
bin = {}
spaniel = {}
"dog bowl" = {}
floor.covered = ["dust"]

[rooms.bedroom]
bed = {}
"bedside table" = {}
"on lamp" = {}
floor.covered = ["dust"]

[rooms."Mia's room"]
bunk = {}
"on light" = {}
floor.covered = ["dust"]
"""


@pytest.fixture
def family(load_home):
    load_home(FAMILY)
    return Week()


def held_by(family, name):
    return {each.type for each in family.has(name)}


def test_a_pronoun_means_what_the_last_words_named_though_they_were_not_understood(family):
    assert family.say("get her a towel").status == "unclear"
    assert family.say("is Mia awake?").status == "unclear"
    assert held_by(family.do("get her a towel"), "Mia") == {"towel"}
    family.do("where is the remote?")
    assert family.say("is my phone charged?").status == "unclear"
    assert held_by(family.do("chuck it over"), "Anna") == {"phone"}
    family.say("frobnicate the gizmo")
    assert family.say("put it on the bed").status == "unclear"
    assert family.say("the remote too").status == "unclear"


def test_a_follow_up_to_a_question_acts_on_what_was_asked_about(family):
    family.do("have you locked the front door?").do("do it now")
    assert "LOCKED" in family.the("frontdoor").states
    family.do("is the washing done?").do("move it to the dryer")
    assert family.places("socks") >= {"dryer"}


def test_a_chore_keeps_to_the_rooms_that_are_meant(family):
    family.do("lights out for Mia")
    assert ["ON" in family.the(x).states for x in ("light", "lamp")] == [False, True]
    family.do("vacuum everywhere except the bedroom")
    [dusty] = [x for x in family.ids("floor") if family.scene.things[x].covered]
    assert family.around(dusty) == {"bedroom"}
    assert "bedside_table" in family.do("put my phone by my bed").places("phone")


def test_nothing_stands_in_for_what_was_asked_for(family):
    assert family.do("my head is killing me").has("Anna")[0].type == "ibuprofen"
    assert family.say("fill the humidifier").status == "unclear"
    assert family.say("give Mia the hummus").status == "impossible"
    assert "cupboard" in family.do("give the dog a treat").places("crackers")
    assert family.the("dog_bowl").contains == ("dog_treats",)


def test_several_people_go_out_and_come_back(family):
    assert family.do("the girls have left for school").say("give Zoe a towel").status != "done"
    family.do("Mia and Zoe are back").do("James wants the towel")
    assert [held_by(family, x) for x in ("James", "Zoe")] == [{"towel"}, set()]


def test_her_room_is_hers_and_she_is_nobody_after_two_are_named(family):
    assert "mia_s_room" in family.do("where is Mia?").do("put the towel in her room").places(
        "towel"
    )
    assert family.do("wake Mia and James up").say("give her the remote").status == "unclear"


@pytest.mark.parametrize("ending", ["and wait", "and then stop"])
def test_a_request_that_ends_in_waiting_is_not_taken_back(ending):
    assert Ring().run(text=f"turn on the tv {ending}", dry_run=True).words[-1] == "turn on the TV"


def test_each_walk_goes_to_the_thing_that_is_used_next():
    words = Ring().run(text="make me a coffee", dry_run=True).words
    walks = [(x.removeprefix("walk to "), y) for x, y in pairwise(words) if x.startswith("walk")]
    assert len(walks) > 4
    assert [walk for walk in walks if walk[0] not in walk[1]] == []


def test_what_is_collected_before_a_machine_is_run_goes_in_it():
    result = Ring().run(text="collect the dirty plates and run the dishwasher", dry_run=True)
    assert "put the plate in the dishwasher" in result.words
    assert result.words[-1] == "turn on the dishwasher"


def test_a_message_keeps_all_that_its_listener_is_to_do():
    result = Ring().run(text="tell Sam to wash up and put his coat on", dry_run=True)
    assert result.status == "done"
    assert "to wash up and put your coat on" in result.answer


@pytest.mark.parametrize("text", ["pour some water on my head", "pour tea on the zorb"])
def test_where_a_drink_is_to_be_poured_is_never_passed_over(text):
    result = Ring().run(text=text, dry_run=True)
    assert result.status in ("unclear", "impossible")


@pytest.mark.parametrize("asking", ["", "tell me "])
def test_a_count_leaves_out_what_is_excepted(asking):
    question = f"{asking}how many things are on the desk"
    whole, part = (
        int(re.search(r"\d+", Ring().run(text=text, dry_run=True).answer)[0])
        for text in (question, f"{question}, not counting the computer")
    )
    assert part == whole - 1


def test_a_meal_does_not_wait_for_a_plate_in_the_running_dishwasher(tmp_path, monkeypatch):
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path))
    ring = Ring()
    assert ring.run(text="put the dirty dishes in the dishwasher and start it").status == "done"
    result = ring.run(text="make me toast with butter")
    assert result.status == "done"
    assert not any("dishwasher" in step for step in result.words)


def test_what_is_spilt_or_shed_is_taken_up_with_the_tool_that_was_named(load_home):
    load_home(HOUSE + 'floor.on = ["mop", "vacuum cleaner"]\n')
    home = Week()
    assert (
        "vacuum" in home.do("the lounge is covered in dog hair, give it a hoover").result.understood
    )
    home.do("Ben's knocked milk all over the kitchen floor")
    assert "kitchen" in home.do("mop it up").result.understood


def test_a_pronoun_does_not_reach_back_past_a_question_that_was_left_open(home):
    home.do("put the doll on the sofa")
    assert home.say("bring me the vegan mug").question
    home.say("put it on the desk")
    assert "doll" not in home.result.understood


def test_a_spread_that_is_said_alone_amends_the_last_order(load_home):
    load_home(
        HOUSE.replace('"mug", "rag"]', '"plate", "bread", "jam", "honey", "knife"]\ntoaster = {}')
    )
    home = Week().do("make me toast with honey")
    assert "toasted bread with jam" in home.do("okay, jam then").result.understood


def test_a_litter_tray_is_left_clean_and_a_dirty_spoon_stirs_nothing(load_home):
    load_home("""
        speaker = "Anna"
        people.Anna.at = "kitchen"
        [rooms.kitchen]
        counter.on = ["dirty spoon", "frying pan", "plate", "egg", "watering can", "detergent"]
        "litter tray".covered = ["dirt"]
        stove = {}
        sink = {}
        cat = {}
    """)
    ring = Ring()
    assert ring.run(text="clean out the litter tray").status == "done"
    assert not any(x.covered for x in current().things.values() if x.type == "litter_tray")
    words = ring.run(text="scramble an egg for me").words
    assert words.index("wash the spoon") < next(at for at, x in enumerate(words) if "stir" in x)
    ring.run(text="where is the cat?")
    assert not any("detergent" in x for x in ring.run(text="water").words)
