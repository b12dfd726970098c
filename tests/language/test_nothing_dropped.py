"""Every word that may change a request is honoured or asked about. All are model-written."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hearth.services.simulator.apartment import built_in_home
from hearth.shared.home.scene import write_scene
from hearth.tools.activity_listing import all_seen
from tests.language.homes import NotActedOnError, interpret, reply_to, spelt
from tests.ring import Ring

HOME = all_seen(built_in_home())

# Each has a `_` wherever a phrase may go.
REQUESTS = [
    "_ turn on _ the _ radio _",
    "_ bring me _ the _ pen _",
    "put the _ apple _ on the _ desk _",
    "_ open the _ fridge _, then get the _ milk _",
    "could you give the _ magazine _ to Sam _, please",
    "_ go to the _ bedroom _ and close the _ window _",
    "how many _ plates are in the _ kitchen _?",
]
# Nothing in the home answers to these, so no goal or answer can honour them.
PHRASES = [
    *["zorbly", "with a blicket", "glarfed", "the wug way", "like a snorkler", "sideways"],
    *["to level two", "at half power", "halfway", "twice", "alphabetically", "to fifty percent"],
    *["for three euros", "by the handle", "on tiptoe", "from Paris", "with the sticker"],
    *[", but keep it level,", ", it must stay dry,", ", the zorp one,", "out of the cat's reach"],
    *["with the remote control", "at the foot of the stairs"],
    *["while it rains", "unless it snows", "after the news", "where nobody looks", "in silence"],
]
# These can be honoured, or else noted or asked about. Each must then make a difference.
ENDINGS = [
    *["and come back", ", then return", "overnight", "all night", "until six", "for an hour"],
    *["with the remote", "with a towel", "on the left side of the desk", "at the foot of the bed"],
    *["in the corner of the bedroom", "on the top shelf of the bookshelf", "behind the sofa"],
    *["to the left of the laptop", "and a plate", ", then the mug", "for the guest", "upstairs"],
]
DEEDS = ["turn on the radio", "put the apple on the desk", "go to the kitchen", "open the fridge"]


def conversation():
    """A function that says the next thing in a new copy of the home, and gives the result."""
    ring, start = Ring(), {"scene": write_scene(built_in_home())}

    def say(text="", **fields):
        nonlocal start
        result = ring.run(text=text, **start, **fields)
        start = start if fields.get("dry_run") else {"after": result.task}
        return result

    return say


def outcome(text):
    """What would be done or said, or None if Hearth asks or refuses."""
    try:
        goal = interpret(text, HOME)[0]
    except NotActedOnError as error:
        return error.halt.answer if error.halt.status == "done" else None
    return spelt(goal, HOME)


@pytest.mark.parametrize("frame", REQUESTS)
def test_each_frame_is_read_without_a_phrase(frame):
    assert outcome(frame.replace("_", ""))


@settings(max_examples=150)
@given(st.sampled_from(REQUESTS), st.sampled_from(PHRASES), st.integers(0, 5))
def test_a_phrase_that_cannot_be_honoured_is_never_passed_over(frame, phrase, gap):
    parts = frame.split("_")
    gap = 1 + gap % (len(parts) - 1)
    assert outcome(f"{''.join(parts[:gap])} {phrase} {''.join(parts[gap:])}") is None


@pytest.mark.parametrize("deed", DEEDS)
def test_a_phrase_changes_what_is_understood_or_else_nothing_is_done(deed):
    def understood(text):
        with suppress(NotActedOnError):
            return interpret(text, HOME)[0].words

    plain = understood(deed)
    assert plain and [x for x in ENDINGS if understood(f"{deed} {x}") == plain] == []


def test_a_side_of_a_thing_is_asked_about():
    say = conversation()
    asked = say("put the pen on the left side of the bed")
    assert asked.status == "unclear" and "left side" in asked.reason
    assert say("yes", dry_run=True).understood == "put the pen on the bed"


def test_a_storey_is_not_taken_for_where_a_thing_is():
    assert outcome("take the apple upstairs") != outcome("take the apple")


def test_a_tool_that_cannot_be_used_is_named():
    halt = reply_to("turn on the TV with the remote", HOME)
    assert (halt.reason, halt.question) == (
        'can\'t follow "with the remote"',
        "Shall I turn on the TV?",
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Dim the lights to level two", "these lights don't dim"),
        ("Dirty the mirror", "I don't know how to dirty the mirror"),
        ("Make sushi", "I don't know how to make sushi"),
        ("Turn on the closet light", "there is no light in the closet"),
        ("turn up the radio", "only turn it on or off"),
        ("bring me a vegan snack", "can't tell what is 'vegan'"),
        ("never open the window if it's raining", "a rule can depend only on"),
    ],
)
def test_it_says_what_it_lacks(text, reason):
    halt = reply_to(text, HOME)
    assert halt.status != "done" and reason in halt.reason


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Turn off the lights in here", "state(lightswitch@livingroom, off)"),
        ("go to the kitchen and come back", "inside(agent, kitchen) / close(agent, Sam)"),
        (
            "find the guest, say hello, and take them to the sofa",
            "did(greet, guest) / did(guide, guest) close(guest, sofa)",
        ),
        (
            "put the cupcake in the microwave and close the door",
            "inside(cupcake, microwave) / inside(cupcake, microwave) state(microwave, closed)",
        ),
        ("take the apple to the guest, he is in the living room", "holds(guest, apple)"),
        ("go to the kitchen to get the apple", "holds(Sam, apple)"),
        ("get the pen to give to the guest", "holds(guest, pen)"),
    ],
)
def test_a_restriction_or_a_purpose_is_honoured(text, meant):
    assert outcome(text) == meant


def test_to_get_a_glass_of_something_is_to_pour_it():
    assert "contains(" in outcome("get a glass of juice")


def test_all_the_lights_include_the_lamp():
    assert "state(tablelamp, on)" in outcome("Turn on all the lights")


def test_half_a_minute_counts():
    [goal] = interpret("Turn on the TV in two and a half minutes", HOME)
    assert goal.timing.pauses[0].time == "2 minutes 30 seconds"


def test_what_cannot_be_moved_is_impossible():
    result = conversation()("Put the sofa in the fridge")
    assert (result.status, result.steps) == ("impossible", []) and "sofa" in result.reason


def test_a_thing_may_be_named_by_its_number():
    mug = max(x for x, thing in HOME.things.items() if thing.type == "mug")
    for task in ({"text": f"put mug {mug} on the desk"}, {"goal": [f"on(mug_{mug}, desk)"]}):
        result = conversation()(dry_run=True, **task)
        assert result.status == "done" and f"[GRAB] <mug> ({mug})" in result.steps


def test_a_guess_is_offered_and_done_only_once_it_is_accepted():
    say = conversation()
    offer = say("turn on the radio to channel five")
    assert (offer.status, offer.steps, offer.question) == (
        "unclear",
        [],
        "Shall I turn on the radio?",
    )
    assert "to channel five" in offer.reason
    assert "SWITCHON" in say("yes").steps[-1]


def test_the_last_guess_is_made_from_the_things_and_the_place():
    halt = reply_to("apple wants relocating, destination being desk", HOME)
    assert halt.question == "Shall I put the apple on the desk?"


def test_no_guess_leaves_out_a_negation():
    assert not reply_to("turn on the stove, zorbly not", HOME).options


@pytest.mark.parametrize(
    ("rule", "allowed", "refused"),
    [
        ("only plates go in the box", "put a plate in the box", "put the pen in the box"),
        ("pens only go on the bed", "put the pen on the bed", "put the pen on the sofa"),
        ("always keep the fridge shut", "turn on the radio", "open the fridge"),
    ],
)
def test_a_rule_with_only_or_always_binds(rule, allowed, refused):
    say = conversation()
    assert say(rule).answer.startswith("From now on")
    assert say(refused, dry_run=True).status == "impossible"
    assert say(allowed, dry_run=True).status == "done"


def test_a_rule_with_a_condition_binds_only_while_that_holds():
    say = conversation()
    rule = "if the stove is on, always keep the child out of the kitchen"
    assert say(rule).answer.endswith("in the kitchen while the stove is on.")
    both = ["inside(child, kitchen)", "state(stove, on)"]
    assert say(goal=both, dry_run=True).status == "impossible"
    assert say(goal=both[:1], dry_run=True).status == "done"


def test_what_is_always_to_be_closed_is_closed_again_unless_a_request_says_otherwise():
    say = conversation()
    assert say("Always close the door").answer.startswith("From now on")
    say("always close the fridge")
    fridge = next(x for x, thing in HOME.things.items() if thing.type == "fridge")
    assert f"state({fridge}, closed)" in say("get the milk", dry_run=True).goal
    assert say("open the fridge").status == "done"


@pytest.mark.parametrize("telling", ["tell Ben that", "tell Ben", "let Ben know that"])
def test_a_message_for_someone_unknown_is_not_taken_as_a_remark(telling):
    with pytest.raises(NotActedOnError, match="nobody here is called Ben"):
        interpret(f"{telling} dinner is ready, then turn on the TV", HOME)
