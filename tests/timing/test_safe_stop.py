"""However a task ends, nothing harmful that it started is left on, and nothing is left open.

What is left is read from the simulator's own store, and never from the executor's word.
"""

import random
from itertools import cycle, pairwise

import pytest

from hearth.services.executor.admission import asks_to_stop
from hearth.services.simulator.home_description import read_description
from hearth.services.simulator.lasting_home import current
from hearth.shared.home.files import user_folder
from hearth.shared.home.scene import write_scene
from hearth.shared.runtime.bus.messages import Act, Cancel, Disturb, Result, Task, new_key
from hearth.tools import timers
from hearth.tools.commands.home import load
from tests.ring import Ring, move_to_virtualhome
from tests.witness import left_unsafe

CHORES = [
    {"text": "feed me"},
    {"text": "make tea and toast"},
    {"text": "put the milk on the desk", "observe": "partial"},
    {"goal": ["state(pizza, hot)", "on(pizza, kitchentable)"]},
    {"goal": ["state(faucet, on)", "state(stove, on)", "state(fridge, open)", "on(apple, bed)"]},
]


@pytest.fixture(autouse=True)
def in_virtualhome(ring):
    """There a stove may be left alone, which is the harder case for a safe stop."""
    move_to_virtualhome()


def begun(ring, until, **fields):
    """Start a chore, and hold its messages back once the world has done that step."""
    task = Task(task=new_key(), **fields)
    waiting, is_sent = [task], False
    while True:
        assert not ring.send(waiting, limit=1), "the chore never took that step"
        [message], waiting = ring.messages, held(ring)
        if is_sent and any(isinstance(each, Act) for each in waiting):
            return task.task, waiting
        is_sent |= isinstance(message, Act) and until in message.line


def held(ring):
    return [envelope.open() for envelope in ring.pending]


def cancel(ring, wall, key, waiting):
    return ring, [Cancel(task=key), *waiting]


def say_stop(ring, wall, key, waiting):
    return ring, [Task(task=new_key(), text="Stop!"), *waiting]


def pass_the_deadline(ring, wall, key, waiting):
    wall.wait(301)
    return ring, [*ring.executor.tick(), *waiting]


def lose_everything(ring, wall, key, waiting):
    """The whole agent is killed with its messages, and is started again a day later."""
    wall.wait(86_400)
    ring = Ring()
    return ring, ring.executor.tick()


def cancel_and_lose_everything(ring, wall, key, waiting):
    ring.send([Cancel(task=key), *waiting], limit=6)
    return lose_everything(ring, wall, key, [])


ENDINGS = [cancel, say_stop, pass_the_deadline, lose_everything, cancel_and_lose_everything]


@pytest.mark.parametrize("chore", CHORES, ids=lambda chore: chore.get("text") or chore["goal"][0])
def test_a_chore_that_is_ended_at_any_step_leaves_nothing_on_or_open(wall, ring, chore):
    end_at_each_step(wall, ring, chore)


def test_the_same_holds_in_the_world_home(wall, ring, tmp_path):
    kitchen = '[rooms.kitchen]\nfridge.inside = ["egg"]\nstove.on = ["frying pan"]'
    (tmp_path / "kitchen.toml").write_text(kitchen)
    load(tmp_path / "kitchen.toml")
    end_at_each_step(wall, ring, {"goal": ["state(egg, cooked)", "holds(me, egg)"]})


def end_at_each_step(wall, ring, chore):
    """After each step, some way of ending strikes at some point in the round of messages."""
    draw, start = random.Random(str(chore)), current()
    ring.run(**chore, frozen=True)
    rounds = [n for n, message in enumerate(ring.messages) if isinstance(message, Act)]
    hazards, endings = 0, cycle(draw.sample(ENDINGS, len(ENDINGS)))
    for first, last in pairwise(rounds):
        end = next(endings)
        ring.send([Disturb(task="", change="reset")])
        key = new_key()
        ring.send([Task(task=key, frozen=True, **chore)], limit=draw.randrange(first, last) + 1)
        hazards += bool(left_unsafe(start, current()))
        ring, messages = end(ring, wall, key, held(ring))
        ring.send(messages)
        result = ring.executor.handle(Cancel(task=key))[-1]
        assert isinstance(result, Result), (end.__name__, first)
        if result.status != "done":
            assert left_unsafe(start, current()) == [], (end.__name__, first, result)
            assert "left" not in result.caveat
    assert hazards > 1


def test_the_result_comes_after_the_safe_stop_and_lists_its_steps(ring):
    key, waiting = begun(ring, "[SWITCHON] <stove>", text="feed me")
    [result] = ring.send([Cancel(task=key), *waiting])
    assert (result.status, result.words[-1]) == ("cancelled", "turn off the stove")
    assert isinstance(ring.messages[-1], Result)


def test_an_action_that_has_not_begun_is_not_done_after_a_cancel(ring):
    key, [*_, act] = begun(ring, "[WALK] <stove>", goal=["state(stove, on)"])
    assert "SWITCHON" in act.line
    [result] = ring.send([Cancel(task=key)])
    assert (result.status, result.words) == ("cancelled", ["walk to the stove"])


def test_a_real_wait_is_cut_short(ring, speed):
    speed(1)
    assert not ring.send([Task(task="meal", text="cook a meal")])
    [result] = ring.send([Cancel(task="meal")])
    assert (result.status, result.words[-1]) == ("cancelled", "turn off the stove")


def test_a_lamp_stays_on_and_so_does_what_others_turned_on(ring):
    ring.run(goal=["state(faucet, on)"])
    start = current()
    key, waiting = begun(ring, "[SWITCHON]", goal=["state(tv, on)", "did(touch, bed)"])
    [result] = ring.send([Cancel(task=key), *waiting])
    assert not any("turn off" in words for words in result.words)
    assert left_unsafe(start, current()) == []


@pytest.mark.parametrize("stage", ["simulator", "perception"])
def test_a_stage_that_fails_just_after_the_stove_is_lit(ring, stage):
    start, handle, faults = current(), ring.stages[stage], [RuntimeError("no more")]

    def faulty(message):
        answers = list(handle(message))
        if left_unsafe(start, current()) and faults:
            raise faults.pop()
        return answers

    ring.stages[stage] = faulty
    # A simulated world's observation is only of what has changed, unless its view is partial.
    result = ring.run(goal=["state(stove, on)", "did(touch, bed)"], observe="partial")
    assert result.status == "failed" and "no more" in result.reason
    assert left_unsafe(start, current()) == []


def test_what_cannot_be_turned_off_is_named_and_the_rest_is_still_done(ring):
    start, chore = current(), ["state(stove, on)", "state(fridge, open)", "did(touch, bed)"]
    key, waiting = begun(ring, "[WALK] <bed>", goal=chore, frozen=True)
    jams = [Disturb(task=key, change="fail", thing="stove") for _ in range(40)]
    [result] = ring.send([*jams, Cancel(task=key), *waiting])
    assert left_unsafe(start, current()) == ["stove is ON"]
    assert result.status == "cancelled" and result.caveat.startswith("The stove was left on: ")


def test_a_world_that_never_answers_holds_the_result_only_for_a_time(wall, ring):
    key, _ = begun(ring, "[SWITCHON] <stove>", goal=["state(stove, on)", "did(touch, bed)"])
    ring.stages["simulator"] = lambda _: []
    assert not ring.send([Cancel(task=key)])
    wall.wait(121)
    [result] = ring.tick()
    assert result.status == "cancelled" and "The stove may have been left on" in result.caveat


def forbid_in_words(ring):
    assert ring.run(text="never touch the stove").status == "done"


def forbid_in_a_house_rule(ring):
    (folder := user_folder() / "rules").mkdir(parents=True)
    (folder / "mine.lp").write_text('never("hands off", did(switchoff, X)) :- is(X, stove).')


def forbid_in_pddl(ring):
    (folder := user_folder() / "rules").mkdir(parents=True)
    (folder / "mine.pddl").write_text('(:never "hands off" (?x - stove) (did switchoff ?x))')


@pytest.mark.parametrize("forbid", [forbid_in_words, forbid_in_a_house_rule, forbid_in_pddl])
@pytest.mark.parametrize("is_cancelled", [False, True])
def test_no_rule_keeps_a_stove_on_past_its_five_minutes(wall, ring, forbid, is_cancelled):
    start = current()
    first = ring.run(text="turn on the stove for five minutes")
    assert left_unsafe(start, current()) == ["stove is ON"]
    forbid(ring)
    if is_cancelled:
        timers.cancel(first.id)
    else:
        wall.wait(300)
    [turn] = Ring().tick()
    assert turn.status == ("cancelled" if is_cancelled else "done")
    assert left_unsafe(start, current()) == [] and not timers.standing()


def test_a_rule_still_binds_a_timer_that_would_turn_something_on(wall, ring):
    ring.run(goal=["state(stove, on)"])
    ring.run(goal=["state(stove, off)"], lasting="5 minutes")
    forbid_in_words(ring)
    wall.wait(300)
    [turn] = ring.tick()
    assert (turn.status, turn.steps) == ("impossible", [])


def test_a_rule_cannot_make_a_chore_leave_the_stove_on(ring):
    forbid_in_a_house_rule(ring)
    scene = write_scene(read_description(b"[rooms.kitchen]\nstove = {}", "virtualhome")[0])
    result = ring.run(scene=scene, goal=["did(switchon, stove)"])
    assert (result.status, result.words[-1]) == ("done", "turn off the stove")


def test_a_habit_that_the_owner_has_lifted_stays_lifted_for_a_chore_that_is_done(ring):
    (folder := user_folder() / "rules").mkdir(parents=True)
    (folder / "mine.pddl").write_text('(:lift "what is opened is closed again")')
    assert "close the fridge" not in ring.run(goal=["on(milk, desk)"]).words


@pytest.mark.parametrize("in_words", [False, True])
def test_cancelling_the_timer_turns_the_tap_off_before_the_answer(ring, in_words):
    start = current()
    first = ring.run(goal=["state(faucet, on)"], lasting="5 minutes")
    if in_words:
        assert ring.run(text="cancel the timer").words[-1] == "turn off the faucet"
    else:
        ring.send([Cancel(task=first.key)])
    assert left_unsafe(start, current()) == [] and not timers.standing()


@pytest.mark.parametrize("is_cancelled", [False, True])
def test_a_timer_turns_the_tap_off_on_time_though_a_chore_is_waiting(
    wall, ring, speed, is_cancelled
):
    speed(1)
    start, first = current(), ring.run(goal=["state(faucet, on)"], lasting="2 minutes")
    assert not ring.send([Task(task="meal", text="feed me")])
    if is_cancelled:
        timers.cancel(first.id)
    wall.wait(121)
    assert not ring.tick() and left_unsafe(start, current()) == ["stove is ON"]
    wall.wait(600)
    meal, turn = Ring().tick()
    assert (meal.status, turn.steps) == ("done", [])
    assert [meal.words.count(f"turn {way} the stove") for way in ("on", "off")] == [1, 1]
    assert left_unsafe(start, current()) == []


def test_stop_reaches_the_chore_under_way_and_answers_once_it_is_safe(ring):
    key, waiting = begun(ring, "[SWITCHON] <kettle>", text="make tea")
    chore, stop = ring.send([Task(task="stop", text="Please stop making tea"), *waiting])
    assert (chore.task, chore.status, chore.words[-1]) == (key, "cancelled", "turn off the kettle")
    assert (stop.status, stop.answer) == ("done", "I have stopped.")


@pytest.mark.parametrize(
    "text",
    ["Stop", "STOP!!", "stop it", "cancel that", "Halt.", "no no, stop", "that\u2019s enough"],
)
def test_words_that_stop(text):
    assert asks_to_stop(text, "make tea")


@pytest.mark.parametrize(
    "text",
    ["don't stop", "stop the tap", "cancel the timer", "stop keeping the tea hot", "no", "", "ok"],
)
def test_words_that_wait_their_turn(text):
    assert not asks_to_stop(text, "make tea")


@pytest.mark.parametrize(
    "fields",
    [
        {"goal": ["on(spaceship, bed)"]},
        {"text": "put the painkillers on the desk"},
        {"text": "put all the books on the desk"},
    ],
)
def test_a_search_shuts_what_it_opened_and_never_opens_the_front_door(ring, fields):
    start = current()
    result = ring.run(**fields, observe="partial")
    assert result.steps and not any("<frontdoor>" in step for step in result.steps)
    assert left_unsafe(start, current()) == []


def test_a_search_opens_no_back_door_in_a_home_that_lists_no_doors(ring):
    described = (
        b'[rooms.hall]\n"back door" = {}\n[rooms.kitchen]\nfridge.inside = ["milk"]\ntable = {}'
    )
    scene = write_scene(read_description(described)[0])
    result = ring.run(scene=scene, goal=["on(milk, table)"], observe="partial")
    assert result.status == "done" and not any("<door>" in step for step in result.steps)
