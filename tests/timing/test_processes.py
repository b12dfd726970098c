"""Appliances take time, and the agent waits only when it must."""

import pytest

from hearth.client import Disturb, Task
from hearth.shared.home.files import user_folder
from hearth.shared.runtime.bus.messages import Act
from hearth.tools.reasons import explain
from tests.ring import Ring


def spans(result, kind):
    return [span for span in result.timeline if span.kind == kind]


def step(result, words):
    return next(span for span in spans(result, "step") if span.words == words)


def test_a_task_with_no_appliance_takes_the_time_of_its_steps(ring, flat):
    result = ring.run(scene=flat, goal=["on(apple, bed)"])
    assert [span.words for span in result.timeline] == result.words
    told = [message.seconds for message in ring.messages if isinstance(message, Act)]
    assert result.seconds == sum(told) == result.timeline[-1].end > 0


@pytest.mark.parametrize(
    ("text", "appliance", "seconds"),
    [("make tea", "kettle", 180), ("make toast", "toaster", 150), ("feed me", "stove", 600)],
)
def test_an_appliance_is_left_to_finish(ring, flat, text, appliance, seconds):
    result = ring.run(scene=flat, text=text)
    on, off = (step(result, f"turn {way} the {appliance}") for way in ("on", "off"))
    assert (result.status, off.start - on.end) == ("done", seconds)
    planned = ring.run(scene=flat, text=text, dry_run=True)
    assert (planned.steps, planned.seconds) == (result.steps, result.seconds)


@pytest.mark.parametrize(
    ("goal", "waited"),
    [
        ("inside(apple, fridge)", 0),
        ("state(apple, cold)", 1800),
        ("state(clothesshirt, washed)", 3600),
    ],
)
def test_done_waits_for_an_effect_only_if_it_is_asked_for(ring, flat, goal, waited):
    result = ring.run(scene=flat, goal=[goal])
    assert (result.status, result.seconds - spans(result, "step")[-1].end) == ("done", waited)


def test_a_users_own_figures_count(ring, flat):
    (folder := user_folder() / "times").mkdir(parents=True)
    (folder / "mine.toml").write_text("appliances.toaster.seconds = 45")
    [wait] = spans(ring.run(scene=flat, text="make toast"), "wait")
    assert wait.end - wait.start == 45


def test_a_step_takes_its_actions_duration_unless_the_user_gives_a_figure(ring, flat):
    def seconds_of_walking():
        first = spans(ring.run(scene=flat, goal=["on(apple, bed)"]), "step")[0]
        return first.end - first.start

    usual = seconds_of_walking()
    for name in ("actions", "times"):
        (user_folder() / name).mkdir(parents=True)
    (user_folder() / "actions/slow.pddl").write_text("(:action walk :like walk :duration 54)")
    assert seconds_of_walking() == usual + 50
    (user_folder() / "times/mine.toml").write_text("steps.walk = 14")
    assert seconds_of_walking() == usual + 10


def test_why_explains_a_wait(ring, flat):
    result = ring.run(scene=flat, text="make toast")
    reason = explain(result.key).steps[-1].children[0].text
    assert "a wait for the toaster of 2 minutes 30 seconds" in reason
    assert "turn off the toaster" in reason


def test_what_is_taken_out_early_is_not_hot(ring, flat):
    steps = ring.run(scene=flat, goal=["state(pizza, hot)"]).words
    after = steps.index("turn on the microwave") + 1
    ring.stages["simulator"] = _disturbing_the_wait(ring.stages["simulator"], after)
    result = ring.run(scene=flat, goal=["state(pizza, hot)"])
    assert result.status == "done"
    assert result.words.count("turn on the microwave") == 2
    assert spans(result, "run")[-1].end <= result.seconds


def _disturbing_the_wait(handle, after):
    acts = []

    def disturbed(message):
        if isinstance(message, Act):
            acts.append(message)
            if len(acts) == after + 1:
                handle(Disturb(task=message.task, change="move", thing="food_pizza", place="desk"))
        return handle(message)

    return disturbed


def test_a_real_wait_outlasts_the_default_deadline_and_a_restart(wall, ring, flat, speed):
    speed(1)
    assert not ring.send([Task(task="meal", scene=flat, text="cook a meal")])
    wall.wait(400)
    assert not ring.tick() and not ring.messages
    ring = Ring()
    assert not ring.tick()
    wall.wait(201)
    [result] = ring.tick()
    [wait] = spans(result, "wait")
    assert (result.status, wait.end - wait.start) == ("done", 601)


def test_the_next_task_in_the_home_finds_the_wash_running(wall, ring):
    assert not spans(ring.run(goal=["state(washingmachine, on)"]), "wait")
    wall.wait(600)
    [wait] = spans(ring.run(goal=["state(washingmachine, open)"]), "wait")
    assert wait.end == 3000


def test_an_appliance_is_stopped_at_once_when_that_is_asked(ring):
    ring.run(goal=["state(washingmachine, on)"])
    result = ring.run(goal=["state(washingmachine, off)"])
    assert result.steps and not spans(result, "wait")


@pytest.mark.parametrize(
    ("by", "status"), [("10 seconds", "impossible"), ("150 seconds", "failed"), ("11:00", "done")]
)
def test_a_deadline_that_cannot_be_met_is_refused_with_one_that_can(wall, ring, flat, by, status):
    result = ring.run(scene=flat, goal=["state(pizza, hot)"], by=by)
    assert result.status == status
    if status != "done":
        assert not result.steps and result.reason.endswith("the earliest is 12:03")
        assert ring.run(scene=flat, goal=["state(pizza, hot)"], by="12:03").status == "done"


def test_a_deadline_that_a_setback_puts_out_of_reach_is_not_called_met(ring, flat):
    fields = {"scene": flat, "goal": ["on(apple, bed)"]}
    by = f"{ring.run(**fields).seconds + 1} seconds"
    assert ring.run(**fields, by=by).status == "done"
    result = ring.run(lambda key: Disturb(task=key, change="fail", after=1), **fields, by=by)
    assert (result.status, len(result.steps)) == ("failed", 1)


def test_a_state_lasts_its_time_and_only_its_own_thing_is_undone(ring, flat):
    result = ring.run(scene=flat, goal=["state(lamp, on)"], at="10 minutes", lasting="5 minutes")
    on, off = (span for span in spans(result, "step") if span.words.startswith("turn"))
    assert (spans(result, "step")[0].start, off.start - on.end) == (600, 300)
    assert off.words == on.words.replace("turn on", "turn off")


def test_a_named_time_replaces_an_appliances_own(ring, flat):
    result = ring.run(scene=flat, goal=["state(microwave, on)"], lasting="20s", by="1 minute")
    on, off = (step(result, f"turn {way} the microwave") for way in ("on", "off"))
    assert (result.status, off.start - on.end) == ("done", 20)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"every": "day"}, "needs the lasting home"),
        ({"every": "fortnight"}, "fortnight"),
        ({"at": "today 9am"}, "has passed"),
        ({"when": "sofa"}, "not known how long the sofa runs"),
        ({"when": "spaceship"}, "spaceship"),
        ({"lasting": "1 hour"}, "ends in a state"),
    ],
)
def test_bad_times_are_rejected_by_their_cause(wall, ring, flat, fields, cause):
    result = ring.run(scene=flat, goal=["on(apple, bed)"], **fields)
    assert (result.status, result.steps) == ("rejected", []) and cause in result.reason


@pytest.mark.parametrize("observe", ["full", "partial"])
def test_work_fills_the_wait(ring, flat, observe):
    together, in_turn = (
        ring.run(scene=flat, text=text, observe=observe)
        for text in (
            "Make tea and toast, and lay the table",
            "Make tea, then make toast, then lay the table",
        )
    )
    assert (together.status, in_turn.status) == ("done", "done")
    assert together.seconds <= 0.7 * in_turn.seconds
    assert sorted(span.actor for span in spans(together, "run")) == ["the kettle", "the toaster"]
    for run in spans(together, "run"):
        assert step(together, f"turn off {run.actor}").start >= run.end
    assert "pour the kettle into the mug" in together.words


def test_chores_that_need_one_thing_are_not_interleaved(ring, flat):
    result = ring.run(scene=flat, text="make the bed and do the laundry", deadline=20)
    assert result.status == "done" and result.words[0] == "walk to the sheets"
    assert len(spans(result, "run")) == 1


def test_a_heater_that_has_no_figure_still_takes_time(ring, flat):
    (folder := user_folder() / "kinds").mkdir(parents=True)
    (folder / "mine.toml").write_text('airfryer.affords = ["heat"]')
    scene = flat.replace(b'"microwave"', b'"airfryer"')
    result = ring.run(scene=scene, goal=["state(pizza, hot)", "not did(switchon, stove|toaster)"])
    [run] = spans(result, "run")
    assert (result.status, run.actor) == ("done", "the airfryer") and result.seconds > run.end > 300
