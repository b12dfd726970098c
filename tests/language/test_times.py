"""Words for time, as far as the goal. The sentences here are model-written."""

import uuid

import pytest
from msgspec import Raw, msgpack
from msgspec.structs import replace

from hearth.services.interpreter.stage import handle
from hearth.shared.home.case import Request
from hearth.shared.home.goals import TOLD, never
from hearth.shared.home.time_constraints import Listed, Pause, Timing
from hearth.shared.runtime.bus.messages import Case, Perceived, Result
from tests.language.homes import beliefs, interpret, reply_to, spelt

ON_AND_OFF = "state(tv, on) / state(tv, off)"
SHUT = never("keep the fridge closed", TOLD, ("=", "?x", 12), ("state", "?x", "open"))
TIMERS = [
    Listed("a", "routine", "make coffee every morning", "every day at 07:00"),
    Listed("b", "timer", "make coffee and toast at six", "at 18:00"),
    Listed("c", "rule", "keep the fridge shut", "until it is cancelled", (SHUT,)),
]


def say(text, earlier=None):
    """In a home that has those timers, and after the task of an earlier reply."""
    before = earlier and Result(task=earlier.task, id=None, status="done")
    case = Case(Request(text, timers=TIMERS, earlier=Raw(msgpack.encode(before))), beliefs().pack())
    [reply] = handle(Perceived(task=uuid.uuid4().hex, case=case))
    return reply


@pytest.mark.parametrize(
    ("words", "time"),
    [
        ("in ten minutes", "10 minutes"),
        ("in half an hour", "30 minutes"),
        ("1.5 hours from now", "1.5 hours"),
        ("at seven", "7"),
        ("at 6:30 p.m.", "6:30 pm"),
        ("at seven thirty in the evening", "7:30pm"),
        ("at quarter to one", "12:45"),
        ("at 1 at night", "1am"),
        ("tomorrow morning at ten past 8", "tomorrow 8:10am"),
        ("on friday evening", "friday evening"),
        ("tonight", "evening"),
    ],
)
def test_a_request_waits_for_its_time(words, time):
    for text in (f"turn on the TV {words}", f"{words}, turn on the TV"):
        [goal] = interpret(text)
        assert (spelt(goal), goal.timing) == (
            "state(tv, on)",
            Timing((Pause(0, time),), request=text),
        )


@pytest.mark.parametrize(
    ("text", "stages", "timing"),
    [
        ("TV on by 6", "state(tv, on)", Timing(by="6")),
        ("TV on for five minutes", ON_AND_OFF, Timing((Pause(1, "5 minutes"),))),
        ("leave the TV on till 9", ON_AND_OFF, Timing((Pause(1, "9"),))),
        ("TV on, and turn it off at noon", ON_AND_OFF, Timing((Pause(1, "noon"),))),
        ("TV on, wait an hour, then turn it off", ON_AND_OFF, Timing((Pause(1, "1 hour"),))),
        (
            "turn on the TV and open the fridge at 6",
            "state(tv, on) state(fridge, open)",
            Timing((Pause(0, "6"),)),
        ),
        (
            "microwave the egg for 2 minutes",
            "inside(food_egg, microwave) / inside(food_egg, microwave) state(microwave, on)"
            " / inside(food_egg, microwave) state(microwave, off)",
            Timing((Pause(2, "2 minutes"),)),
        ),
        ("TV on every evening at 7", "state(tv, on)", Timing((Pause(0, "7pm"),), every="day")),
        ("TV on every two hours", "state(tv, on)", Timing(every="2 hours")),
        (
            "on mondays and fridays turn on the TV",
            "state(tv, on)",
            Timing((Pause(0, "morning"),), every="monday friday"),
        ),
        ("TV on when the wash is done", "state(tv, on)", Timing((Pause(0, "", (179,)),))),
        ("keep the fridge shut", "state(fridge, closed)", Timing(keep=(SHUT,))),
        ("keep the fridge shut till 6", "state(fridge, closed)", Timing(keep=(SHUT,), until="6")),
    ],
)
def test_a_goal_has_its_timing(text, stages, timing):
    [goal] = interpret(text)
    assert (spelt(goal), replace(goal.timing, request="")) == (stages, timing)


def test_what_is_kept_beside_a_request_binds_only_that_request():
    [goal] = interpret("make toast but keep the fridge shut")
    assert ([rule.condition for rule in goal.rules], goal.timing) == ([SHUT.condition], None)
    assert interpret("put the apple in the fridge and keep the door shut")[0].rules == []
    assert say("get the milk").case.goal.rules == [SHUT]


def test_words_that_lean_on_the_conversation_are_not_read_anew():
    goal = say("turn it on at six", say("where is the radio?")).case.goal
    assert (spelt(goal), goal.timing.request) == ("state(radio, on)", "")


@pytest.mark.parametrize(
    "text",
    [
        "turn on the TV later",
        "turn on the TV at six at seven",
        "if the iron is off, turn on the TV at six",
        "put the wine in the freezer for ten minutes",
        "turn on the TV, then open the fridge every morning",
        "leave the stove on for two hours",
    ],
)
def test_a_time_that_cannot_be_kept_to_is_not_dropped(text):
    assert reply_to(text).status == "unclear"


@pytest.mark.parametrize(
    ("text", "chores", "is_unordered"),
    [
        ("make tea and toast, and lay the table", ["make tea", "toast bread", "set the table"], 1),
        ("make tea, then lay the table", ["make tea", "set the table"], 0),
        ("cook dinner and do the dishes", ["cook a meal", "do dishes"], 0),
        ("make tea and go to bed", ["make tea", "go to sleep"], 0),
    ],
)
def test_chores_are_in_no_order_unless_one_may_wait_on_another(text, chores, is_unordered):
    [goal] = interpret(text)
    assert [part.split(":")[0] for part in goal.words.split("; then ")] == chores
    assert len(goal.chores) == len(chores) * is_unordered
    covered = [stage for start, end in goal.chores for stage in range(start, end)]
    assert covered == list(range(len(goal.stages) * is_unordered))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("cancel the coffee routine", ["a"]),
        ("stop the timer for the toast", ["b"]),
        ("cancel the coffee schedules", ["a", "b"]),
        ("cancel all timers and routines", ["a", "b"]),
        ("stop keeping the fridge shut", ["c"]),
        ("cancel the laundry timer", []),
    ],
)
def test_timers_are_cancelled_by_their_words(text, names):
    halt = say(text)
    assert (halt.cancels, halt.status) == (names, "done" if names else "unclear")


def test_timers_are_listed_and_one_of_several_is_asked_for():
    assert '"make coffee every morning": every day at 07:00.' in say("what timers are set?").answer
    asked = say("cancel the coffee schedule")
    assert (asked.cancels, len(asked.options)) == ([], 2)
    assert say("the second", asked).cancels == ["b"]
