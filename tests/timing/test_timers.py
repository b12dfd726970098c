"""Timers and routines run once each, whatever happens to the agent or the clock."""

import json
from contextlib import closing
from datetime import datetime
from unittest.mock import Mock

import msgspec
import pytest
from typer.testing import CliRunner

from hearth.services.executor.journal import Journal
from hearth.services.interpreter import told
from hearth.shared import limits
from hearth.shared.home.files import user_folder
from hearth.shared.runtime import folders
from hearth.shared.runtime.bus.messages import Cancel, Task
from hearth.tools import timers
from hearth.tools.commands.home import home
from hearth.tools.console import knowledge
from tests.ring import Ring

WITHOUT_PREVIEWS = "ALTER TABLE tasks DROP is_aside; DROP TABLE previews"
TOUCH = ["did(touch, tv)"]  # it takes a step every time


def hours(wall, ring, count):
    """Lets time pass, and gives when each task was done."""
    done = []
    for _ in range(2 * count):
        wall.wait(1800)
        done += (f"{datetime.fromtimestamp(wall.now):%d %H:%M}" for x in ring.tick() if x.steps)
    return done


def test_a_timer_runs_at_its_time_after_a_restart(wall, ring):
    result = ring.run(goal=["state(tv, on)"], at="10 minutes")
    assert (result.status, result.steps) == ("done", []) and "at 12:10" in result.answer
    wall.wait(599)
    assert not ring.tick()
    wall.wait(1)
    [turn] = Ring().tick()
    assert (turn.status, turn.words[-1]) == ("done", "turn on the TV")
    assert not Ring().tick() and not timers.standing()


def test_a_timer_that_came_while_the_agent_was_down_runs_late_and_says_so(wall, ring):
    ring.run(goal=TOUCH, at="1pm")
    wall.wait_until("2027-03-03 13:00")
    [turn] = Ring().tick()
    assert turn.steps and "2 days late" in turn.answer


def test_the_home_is_free_while_a_state_lasts(wall, ring):
    assert ring.run(goal=["state(tv, on)"], lasting="1 hour").words[-1] == "turn on the TV"
    assert ring.run(goal=["on(apple, bed)"]).status == "done"
    wall.wait(3600)
    assert ring.tick()[0].words[-1] == "turn off the TV"


def test_what_can_never_be_done_sets_no_timer_and_nor_does_a_dry_run(ring):
    assert ring.run(goal=["state(spaceship, on)"], at="1 hour").status == "impossible"
    assert ring.run(goal=TOUCH, at="1 hour", dry_run=True).steps
    assert ring.run(goal=TOUCH, every="day", dry_run=True).status == "done"
    assert not timers.standing()


def test_a_routine_keeps_to_its_days(wall, ring):
    ring.run(goal=TOUCH, every="tuesday, thursday", at="7")
    assert hours(wall, ring, 24 * 7) == ["02 07:00", "04 07:00"]


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("2027-03-26 12:00", ["27 02:30", "28 03:30", "29 02:30"]),  # there is no 02:30 on the 28th
        ("2027-10-29 12:00", ["30 02:30", "31 02:30", "01 02:30"]),  # and two on the 31st
    ],
)
def test_a_routine_runs_once_on_the_day_that_the_clocks_change(wall, ring, start, expected):
    wall.set(start)
    ring.run(goal=TOUCH, every="day", at="02:30")
    assert hours(wall, ring, 72) == expected


def test_setting_the_clock_back_repeats_no_turn_and_stretches_no_span(wall, ring):
    ring.run(goal=TOUCH, every="day", at="13:00")
    ring.run(goal=TOUCH, at="3 hours")
    assert hours(wall, ring, 2) == ["01 13:00"]
    wall.set("2027-03-01 09:00")
    assert not Ring().tick()
    assert hours(wall, Ring(), 30) == ["01 10:00", "02 13:00"]


def test_a_clock_that_was_wrongly_far_ahead_loses_no_turn(wall, ring):
    ring.run(goal=TOUCH, every="day", at="07:00")
    wall.set("2027-09-01 12:00")
    assert [each.status for each in ring.tick()] == ["failed"]
    wall.set("2027-03-01 12:00")
    assert hours(wall, ring, 48) == ["02 07:00", "03 07:00"]


@pytest.mark.parametrize(("back", "missed", "run"), [("07:30", 2, 1), ("15:00", 3, 0)])
def test_missed_turns_are_told_and_not_made_up_for(wall, ring, back, missed, run):
    ring.run(goal=TOUCH, every="day", at="07:00")
    wall.wait_until(f"2027-03-04 {back}")
    lost, *taken = Ring().tick()
    assert lost.status == "failed" and lost.reason.startswith(f"{missed} turns were missed")
    assert [each.status for each in taken] == ["done"] * run
    [listed] = timers.standing()
    assert lost.reason in listed.last and "tomorrow at 07:00" in listed.when


def test_a_routines_words_are_read_anew(wall, ring):
    ring.run(text="put the apples in the fridge", every="1 hour")
    for _ in range(2):
        ring.run(goal=["on(apple, bed)"])
        wall.wait(3600)
        assert "put the apple in the fridge" in ring.tick()[0].words


def test_a_rule_that_is_told_later_binds_a_timer(wall, ring):
    ring.run(goal=["state(tv, on)"], at="1 hour")
    ring.run(text="never turn on the tv")
    wall.wait(3600)
    assert [(each.status, each.steps) for each in ring.tick()] == [("impossible", [])]


@pytest.mark.parametrize("fields", [{"at": "21:00"}, {"every": "day", "at": "21:00"}])
@pytest.mark.parametrize(("hour", "status"), [("8pm", "impossible"), ("10pm", "done")])
def test_a_ban_with_hours_is_checked_at_a_timers_turn(
    wall, ring, monkeypatch, fields, hour, status
):
    monkeypatch.setattr(told, "datetime", Mock(now=lambda: datetime.fromtimestamp(wall.now)))
    ring.run(text=f"don't turn on the tv after {hour}")
    assert ring.run(text="turn on the tv", **fields).status == "done"
    wall.wait(9 * 3600)
    assert [each.status for each in ring.tick()] == [status]


def test_an_unusual_request_is_asked_about_once_and_not_at_its_time(wall, ring):
    assert ring.run(text="in an hour, put the cheese on the sofa").question
    assert ring.run(text="yes").status == "done"
    wall.wait(3600)
    assert [each.status for each in ring.tick() if each.steps] == ["done"]


def test_a_timer_follows_the_appliance_that_it_waits_for(wall, ring, speed):
    ring.run(goal=["state(washingmachine, on)"])
    speed(1)
    assert "at 13:00" in ring.run(goal=TOUCH, when="washingmachine").answer
    wall.wait(600)
    assert not ring.tick()
    ring.run(goal=["state(washingmachine, off)"])
    assert ring.tick()[0].words[-1] == "touch the TV"


def test_each_way_to_cancel(wall, ring):
    results = [ring.run(goal=TOUCH, at=f"{n} hours") for n in (1, 2, 3, 4, 5)]
    names = [each.name for each in timers.standing()]
    assert timers.cancel(names[0]) and timers.cancel(results[1].id)
    ring.send([Cancel(task=results[2].key)])
    assert f"timer:{names[3]}" in [part.name for part in knowledge.parts()]
    knowledge.remove(f"timer:{names[3]}")
    assert hours(wall, ring, 6) == ["01 17:00"]


def test_there_is_a_limit(ring, monkeypatch):
    monkeypatch.setattr(limits, "TIMERS", 1)
    assert ring.run(goal=TOUCH, every="day").status == "done"
    assert "at most 1 timers" in ring.run(goal=TOUCH, every="day").reason


def test_a_routines_deadline_is_checked_when_it_is_set_and_holds_when_it_is_late(wall, ring):
    assert "earliest" in ring.run(text="make tea", every="day", at="07:00", by="07:01").reason
    ring.run(text="make tea", every="day", at="07:00", by="07:10")
    wall.wait_until("2027-03-02 07:30")
    [turn] = ring.tick()
    assert not turn.steps and "can't be done by 07:10" in turn.reason


def test_a_kept_rule_lapses(wall, ring):
    ring.run(text="keep the fridge shut for an hour")
    assert ring.run(goal=["state(fridge, open)"]).status == "impossible"
    wall.wait(3600)
    assert ring.run(goal=["state(fridge, open)"]).status == "done"


KITCHEN = '[rooms.kitchen]\n{} = {{}}\n{} = {{}}\ntable.on = ["mug"]'


def load(text, suffix="toml"):
    (path := folders.home() / f"home.{suffix}").write_text(text)
    return CliRunner().invoke(home, ["load", str(path)], catch_exceptions=False).output


def graph(*classes):
    """A kitchen whose things have the ids 10, 11 and so on."""
    things = [
        {"id": x, "class_name": name, "properties": ["HAS_SWITCH"], "states": ["OFF"]}
        for x, name in enumerate(classes, 10)
    ]
    edges = [{"from_id": x["id"], "relation_type": "INSIDE", "to_id": 2} for x in things]
    kitchen = {"id": 2, "class_name": "kitchen", "category": "Rooms"}
    return json.dumps({"nodes": [kitchen, *things], "edges": edges})


def test_a_timer_and_a_kept_rule_follow_their_things_into_an_edited_home(wall, ring):
    load(KITCHEN.format("radio", "stove"))
    ring.run(text="turn on the radio", at="5 seconds")
    ring.run(text="keep the stove off")
    load(KITCHEN.format("stove", "radio"))
    wall.wait(5)
    assert [each.words[-1] for each in ring.tick()] == ["turn on the radio"]
    assert ring.run(goal=["state(stove, on)"]).status == "impossible"


@pytest.mark.parametrize("fields", [{"at": "5 seconds"}, {"every": "5 seconds"}])
def test_a_timer_whose_id_has_passed_to_another_thing_ends_and_says_why(wall, ring, fields):
    load(graph("radio", "stove"), "json")
    ring.run(goal=["state(10, on)"], **fields)
    assert "the radio that it was set for is no longer" in load(graph("stove", "tv"), "json")
    wall.wait(5)
    assert not ring.tick() and not timers.standing()


def test_they_end_too_if_the_home_changes_while_nobody_is_looking(wall, ring, monkeypatch):
    load(graph("radio", "stove"), "json")
    ring.run(goal=["state(10, on)"], at="5 seconds")
    ring.run(text="keep the stove off")
    monkeypatch.setattr(timers, "follow_the_home", lambda _: [])
    load(graph("stove", "tv"), "json")
    wall.wait(5)
    results = ring.tick()
    assert [(each.status, each.steps) for each in results] == [("failed", [])] * 2
    assert all("no longer in the home" in each.reason for each in results)
    assert not timers.standing() and ring.run(goal=["state(tv, on)"]).status == "done"


def test_a_timer_of_format_2_still_turns_the_stove_off_when_it_is_cancelled(ring):
    ring.run(goal=["state(stove, on)"], lasting="5 minutes")
    with closing(Journal().db) as db, db:
        timer = msgspec.msgpack.decode(db.execute("SELECT body FROM timers").fetchone()[0])
        given, notes = timer["case"]["request"]["given"], timer["case"]["progress"]["notes"]
        old = {name: timer[name] for name in ("name", "kind", "words", "due")}
        old["case"] = {"given": {"stages": given["stages"]}, "notes": notes}
        db.execute("UPDATE timers SET body = ?", [msgspec.msgpack.encode(old)])
        db.executescript(f"{WITHOUT_PREVIEWS}; PRAGMA user_version = 3")
    timers.cancel(old["name"])
    assert [each.words[-1] for each in Ring().tick()] == ["turn off the stove"]


def test_a_journal_from_before_timers_opens_and_its_task_goes_on(ring):
    ring.executor.handle(Task(task="old", goal=TOUCH))
    with closing(Journal().db) as db, db:
        run = msgspec.msgpack.decode(db.execute("SELECT body FROM runs").fetchone()[0])
        run = {name: run[name] for name in ("key", "result", "turn", "awaiting")}
        run["case"] = {"literals": TOUCH, "in_home": True}
        db.execute("UPDATE runs SET body = ?", [msgspec.msgpack.encode(run)])
        db.executescript(WITHOUT_PREVIEWS)
        db.executescript("DROP TABLE timers; DROP TABLE home; PRAGMA user_version = 2")
    ring = Ring()
    assert [each.words[-1] for each in ring.tick()] == ["touch the TV"]
    assert ring.run(goal=TOUCH, every="day").status == "done" and timers.standing()


def test_a_routine_outlasts_the_users_name_for_its_hour(wall, ring):
    (folder := user_folder() / "times").mkdir(parents=True)
    (folder / "mine.toml").write_text('hours.teatime = "16:30"')
    ring.run(goal=TOUCH, every="day", at="teatime")
    (folder / "mine.toml").unlink()
    assert hours(wall, ring, 30) == ["01 16:30", "02 16:30"]
