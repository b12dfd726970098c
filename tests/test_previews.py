"""What is approved is what is done."""

import re
import time
from datetime import datetime

import pytest

from hearth.shared.runtime.bus.messages import Cancel, Disturb
from tests.ring import Ring


@pytest.fixture
def ring(tmp_path, monkeypatch):
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path))
    return Ring()


def preview(ring, **fields):
    result = ring.run(dry_run=True, **fields)
    assert result.status == "done", result.reason
    return result


def handled(result):
    return [step for step in result.steps if not step.startswith("[WALK]")]


def move(ring, thing, place):
    ring.send([Disturb(task="", change="move", thing=thing, place=place)])


@pytest.mark.parametrize(
    "asked",
    [
        {"text": "put a book on the sofa"},
        {"goal": ["on(book, sofa)"]},
        {"text": "take a book to the kitchen"},
        {"text": "put a book on a table, then turn on the radio"},
    ],
    ids=range(4),
)
def test_the_things_are_those_that_were_shown_though_others_are_now_nearer(ring, asked):
    ring.run(text="go to the nightstand")
    shown = preview(ring, **asked)
    ring.run(text="go to the bookshelf")
    assert handled(preview(ring, **asked)) != handled(shown)
    done = ring.run(approves=shown.task)
    assert (done.status, done.understood) == ("done", shown.understood)
    assert handled(done) == handled(shown)


def test_a_thing_that_has_moved_is_followed_and_a_new_one_is_left_alone(ring):
    shown = preview(ring, text="put everything that is on the coffee table on the bed")
    move(ring, "mug", "desk")
    move(ring, "apple", "coffeetable")
    done = ring.run(approves=shown.task)
    assert "pick up the mug" in done.words and "pick up the apple" not in done.words


def test_a_plan_that_would_now_take_another_thing_no_longer_fits(ring):
    shown = preview(ring, goal=["did(wipe, kitchentable)"])
    cloth = next(step for step in shown.steps if step.startswith("[GRAB]"))
    move(ring, int(re.findall(r"\d+", cloth)[-1]), "closet")
    result = ring.run(approves=shown.task)
    assert (result.status, result.steps) == ("failed", [])
    assert "no longer fits: it would now mean picking up the" in result.reason


def test_a_rule_that_was_told_since_binds(ring):
    shown = preview(ring, text="put the apple on the bed")
    ring.run(text="never put the apple on the bed")
    assert ring.run(approves=shown.task).status == "impossible"


def test_times_are_kept_and_one_that_has_passed_does_not_become_tomorrows(ring, monkeypatch):
    for asked in {"at": "2 hours"}, {"every": "monday"}, {"lasting": "3 hours"}:
        done = ring.run(approves=preview(ring, text="turn on the radio", **asked).task)
        assert re.match(r"I will do .*\((timer|routine) ", done.answer)
        assert bool(done.steps) == ("lasting" in asked)
    soon = f"{datetime.fromtimestamp(time.time() + 300):%H:%M}"
    shown = [
        preview(ring, text="turn on the tv", at=soon),
        preview(ring, text=f"turn on the tv at {soon}"),
    ]
    later = time.time() + 600
    monkeypatch.setattr(time, "time", lambda: later)
    for each in shown:
        assert "has passed" in ring.run(approves=each.task).reason


def test_a_preview_is_approved_once_and_not_after_it_is_dropped(ring):
    first, second = (preview(ring, id=name, text="turn on the tv") for name in "ab")
    ring.send([Cancel(task=second.task)])
    assert ring.run(approves="a", text="turn on the stove").status == "rejected"
    assert ring.run(approves="a").status == "done"
    real = ring.run(text="turn off the tv")
    for key in first.task, second.task, real.task, "nothing":
        assert ring.run(approves=key).status == "rejected"


def test_that_is_the_last_thing_done_and_never_a_preview_or_a_look(ring):
    ring.run(text="put the apple on the bed")
    preview(ring, text="put the banana on the desk")
    ring.run(look="words")
    assert Ring().run(text="undo that").words[-1] == "put the apple on the kitchen table"
    ring = Ring()
    ring.run(approves=preview(ring, text="put the mug on the bed").task)
    assert ring.run(text="undo that").words[-1] == "put the mug on the coffee table"


def test_a_previews_question_can_be_answered_and_then_goes_with_it(ring):
    asked = ring.run(text="put the doll on the sofa", dry_run=True)
    assert preview(ring, text=asked.options[0]).words[-1] == "put the doll on the sofa"
    assert not ring.run(text="the second one").steps
