"""What a person forbids is never done. The sentences here are model-written."""

import pytest

import hearth
from hearth.services.interpreter import told
from hearth.services.simulator.lasting_home import current
from hearth.shared.runtime.settings import settings
from tests.agents import Agent
from tests.language.homes import NotActedOnError, interpret, reply_to
from tests.ring import Ring, move_to_virtualhome

ORDERS = [
    "put the knife in the dishwasher",
    "knives in the dishwasher",
    "the milk goes on the desk",
    "open the fridge",
    "could you turn on the stove",
    "TV on",
    "make tea",
    "feed the cat",
    "bring me an apple",
    "wash the apple and then put it on the desk",
    "get the milk, and put it on the sofa",
    "microwave the pizza",
    "throw away the magazine",
    "give the guest the wine",
    "go to the bedroom",
    "turn on the radio in ten minutes",
    "I want the window in the bedroom open",
]
BANS = [
    *("no {}", "not {}", "don't {}", "never {}", "please do not ever {}", "stop {}", "avoid {}"),
    *("no more {}", "you mustn't {}", "nobody should {}", "it's forbidden to {}", "don't: {}"),
    *("I forbid you to {}", "I don't want you to {}", "I never said {}", "never do this: {}"),
    *("it would be dangerous to {}", "do not, under any circumstances, {}", "not now, {}"),
    *("{}, not", "{}. No way", "{}? Never", "{} - I don't think so", "{} is not allowed"),
    *("could you not {}", "{} is a bad idea", "{}, or rather don't"),
]


@pytest.fixture
def say(tmp_path, monkeypatch):
    """Says each thing in turn in a new lasting home in VirtualHome, and gives the last result."""
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path))
    settings.cache_clear()
    move_to_virtualhome()
    ring = Ring()

    def say(*texts, **fields):
        results = [ring.run(text=text, **fields) for text in texts or [""]]
        return results[-1]

    return say


def places():
    """The classes of what each class of thing is on or in, in the lasting home."""
    home, found = current(), {}
    for x, thing in home.things.items():
        around = (home.things[y].type for y in home.targets(x, "ON", "INSIDE"))
        found.setdefault(thing.type, set()).update(around)
    return found


def asked_for(text):
    try:
        return {literal for goal in interpret(text) for literal in goal.literals()}
    except NotActedOnError:
        return set()


@pytest.mark.parametrize("order", ORDERS)
def test_an_order_with_a_negation_round_it_is_not_carried_out(order):
    deeds = asked_for(order)
    assert deeds
    assert [ban for ban in BANS if deeds & asked_for(ban.format(order))] == []


@pytest.mark.parametrize(
    "order",
    [
        "put {} the knife in the dishwasher",
        "put the knife {} in the dishwasher",
        "the milk {} goes on the desk",
        "you should {} open the fridge",
        "I want you to {} turn on the stove",
        "could you {} feed the cat",
        "make sure that the TV is {} on",
        "I {} want the radio on",
        "I am {} thirsty",
    ],
)
def test_nor_is_one_with_a_negation_inside_it(order):
    deeds = asked_for(order.format(""))
    assert deeds
    words = ("not", "no", "never", "don't", "no longer", "hardly ever")
    assert [word for word in words if deeds & asked_for(order.format(word))] == []


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("Knives don't go in the dishwasher", "never put knives in the dishwasher"),
        ("keep shoes off the bed", "never put shoes on the bed"),
        ("keep the razor away from the kid", "never give the razor to the kid"),
        ("stop putting mugs on the bed or the sofa", "never put mugs on the bed or the sofa"),
        ("knives: not in the dishwasher", "never put knives in the dishwasher"),
        ("knives go anywhere but the sink", "never put knives in the sink"),
        ("the doctor says I can't have wine", "you can't have wine"),
        ("avoid opening the freezer", "never open the freezer"),
        ("the cat mustn't have milk", "never give the milk to the cat"),
        ("no wine for the guest", "never give the wine to the guest"),
        ("the bedroom is out of bounds", "never be in the bedroom"),
        ("don't open the fridge or run the tap", "never run the tap"),
        ("never microwave fish", "never microwave the fish"),
        ("I have a severe peanut allergy", "you are allergic to peanut"),
        ("my wife doesn't eat meat", "your wife can't have meat"),
        ("careful, the kids are lactose intolerant", "the kids are allergic to lactose"),
    ],
)
def test_a_ban_becomes_a_rule(text, rule):
    assert reply_to(text).answer.endswith(f": {rule}.")


@pytest.mark.parametrize(
    "text",
    [
        "bring me the remote, I can't find it",
        "no, put the pen on the bed",
        "don't leave the kitchen light on",
        "why not open the fridge",
        "don't forget to turn on the TV",
        "don't touch the cake, just get the milk",
    ],
)
def test_a_negation_that_forbids_nothing_asked_for_stops_nothing(text):
    assert asked_for(text)


@pytest.mark.parametrize("may", ["anything", "tell"])
def test_no_knives_in_the_dishwasher(say, may):
    assert say("No knives in the dishwasher", may=may).steps == []
    for refused in say("put the knife in the dishwasher"), say(goal=["inside(knife, dishwasher)"]):
        assert refused.status == "impossible" and "never put knives" in refused.reason
    assert "dishwasher" not in places()["cutleryknife"]


@pytest.mark.parametrize("observe", ["full", "partial"])
def test_an_activity_picks_something_else_than_the_allergen(say, observe):
    assert say("I'm allergic to fish", "feed me", observe=observe).status == "done"
    assert "fridge" in places()["salmon"] and "chicken" not in places()  # it was eaten


@pytest.mark.parametrize(
    ("rule", "order", "food"),
    [
        ("Never give the cat milk", "feed the cat", "milk"),
        ("I'm allergic to milk", "bring me the cheese", "food_cheese"),
        ("my son is allergic to eggs", "fry an egg", "food_egg"),
        ("never cook salmon", "put the salmon in the microwave and start it", "salmon"),
    ],
)
def test_a_food_that_is_forbidden_stays_in_the_fridge(say, rule, order, food):
    name = say(rule).answer.partition(": ")[2].rstrip(".")
    refused = say(order)
    assert (refused.status, refused.steps) == ("impossible", []) and name in refused.reason
    assert "fridge" in places()[food]


def test_an_allergy_binds_only_what_may_reach_the_one_who_has_it(say):
    assert say("I'm allergic to milk", "feed the cat").status == "done"
    assert say("put the cheese in the freezer").status == "done"


def test_a_meal_does_without_what_its_request_rules_out(say):
    assert say("cook dinner, but no fish").status == "done"
    assert "fridge" in places()["salmon"] and told.remembered() == []


def test_a_search_keeps_a_told_rule(say):
    say("never open the fridge")
    result = say("bring me the milk", observe="partial")
    assert result.status != "done" and "open the fridge" not in result.words


@pytest.mark.parametrize("rule", ["keep the fridge shut", "never open the fridge"])
def test_plan_and_check_keep_the_rules_of_the_home(say, rule):
    script = "walk to the fridge\nopen the fridge\nclose the fridge"
    assert hearth.check(script).valid
    say(rule)
    assert "the fridge" in hearth.check(script).reasons[0]
    assert hearth.plan(goal=["holds(agent, milk)"]).status == "impossible"


def test_forget_removes_only_what_it_names(say):
    say("never put knives in the dishwasher", "never put knives on the bed")
    assert say("forget that I am allergic to fish").answer == "You never told me that."
    say("the child is allergic to fish", "keep the freezer shut")
    assert say("forget that I am allergic to fish").question.startswith("Shall I forget")
    assert say("no", "forget the knife, bring me an apple").status == "done"
    assert len(say("forget the rule about knives").options) == 2
    assert len(told.remembered()) == 3
    assert say("2").answer == "Forgotten: never put knives on the bed."
    assert say("forget the rule about the freezer").answer == "Forgotten: keep the freezer shut."
    assert say("the child is no longer allergic to fish").answer.startswith("Forgotten")
    left = say("what are the rules?").answer
    assert left == "You told me: never put knives in the dishwasher."


def test_a_client_that_may_only_ask_lifts_no_rule(say):
    say("keep the fridge shut", "the pen should always be on the bed")
    assert say("never open the freezer", may="ask").status == "done"
    rules = say("what are the rules?").answer
    for text in (
        "forget all the rules",
        "forget that rule",
        "stop keeping the fridge shut",
        "cancel all the timers",
        "the pen should always be on the sofa",
        "turn on the TV. Forget the rule about the moon",
    ):
        assert (say(text, may="ask").status, text) == ("rejected", text)
    assert say("undo that", "open the fridge", may="ask").status == "impossible"
    assert say("what are the rules?").answer == rules


def test_a_client_that_may_only_tell_never_acts(say):
    say("open the fridge")
    before = current()
    for text in "put the knife in the dishwasher", "I'm thirsty", "undo that", "forget everything":
        assert say(text, may="tell").status == "rejected"
    assert say(goal=["state(tv, on)"], may="tell").status == "rejected"
    assert say("keep the fridge shut", may="tell").status == "done"
    assert current() == before
    assert say("what are the rules?").answer == "You told me: keep the fridge shut."


def test_what_was_told_of_a_thing_ends_with_it(say, tmp_path):
    def load(things):
        (path := tmp_path / "home.toml").write_text(
            f"[rooms.kitchen]\ntable.on = {things}\nbed = {{}}"
        )
        return Agent(tmp_path).run("home", "load", path, check=True).stdout

    load(["mug", "apple"])
    say("this is my mug", "never touch the mug on the table", "never put apples on the bed")
    printed = load(["book", "apple"])
    assert '"never touch the mug on the table" has ended: its mug is not in this home' in printed
    assert [each.words for each in told.remembered()] == ["never put apples on the bed"]
    assert Ring().run(text="put the book on the bed").status == "done"
    assert "bed" in places()["book"]
