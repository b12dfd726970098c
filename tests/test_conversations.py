"""Tasks that follow one another, in a scene and in the home."""

import msgspec
import pytest

from hearth.services.executor.stage import Executor
from hearth.services.simulator import event_log
from hearth.services.simulator.apartment import apartment
from hearth.shared.home.scene import write_scene
from hearth.shared.runtime.bus import messages as m
from tests.ring import Ring

SCENE = write_scene(apartment())
TV_ON = ["state(tv, on)"]


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path))


def request_of(ring):
    return next(each.case.request for each in ring.messages if isinstance(each, m.Perceived))


def earlier(ring):
    return msgspec.msgpack.decode(request_of(ring).earlier, type=m.Result | None)


def test_a_task_takes_up_the_world_and_the_result_of_another_through_a_restart():
    first = Ring().run(scene=SCENE, goal=TV_ON)
    ring = Ring()
    second = ring.run(after=first.task, goal=TV_ON)
    assert first.steps and (second.status, second.steps) == ("done", [])
    assert earlier(ring) == first and not request_of(ring).in_home
    assert len(ring.run(after=second.task, goal=["state(tv, off)"]).steps) == 1
    assert ring.run(after=first.task, goal=TV_ON).steps == []
    assert ring.run(goal=TV_ON).steps == first.steps  # the home is untouched


def test_a_task_in_the_home_follows_the_last_one_there():
    ring = Ring()
    first = ring.run(goal=TV_ON)
    assert request_of(ring).in_home and earlier(ring) is None
    ring.run(scene=SCENE, goal=TV_ON)
    ring.run(goal=["state(tv, off)"])
    assert earlier(ring) == first
    assert ring.run(after=first.task, goal=TV_ON).steps and request_of(ring).in_home


def test_a_task_waits_for_the_one_that_it_follows_and_a_halt_carries_its_question():
    executor = Executor()
    executor.handle(m.Task(task="a", scene=SCENE, text="get the mug"))
    assert executor.handle(m.Task(task="b", after="a", text="blue")) == [m.Accepted(task="b")]
    executor = Executor()
    assert [each.task for each in executor.tick()] == ["a"]
    asking = {"status": "unclear", "reason": "two", "question": "Which?", "options": ["red"]}
    _, result, opening = executor.handle(m.Halt(task="a", turn=1, **asking))
    assert result == m.Result(task="a", id=None, **asking)
    assert (opening.task, opening.after) == ("b", "a")


def test_what_cannot_be_followed_is_refused(monkeypatch):
    ring = Ring()
    first = ring.run(scene=SCENE, goal=TV_ON)
    assert "not accepted" in ring.run(after="nobody", goal=TV_ON).reason
    assert ring.run(after=first.task, scene=SCENE, goal=TV_ON).status == "rejected"
    second = ring.run(scene=SCENE, goal=TV_ON)
    monkeypatch.setattr(event_log, "KEPT_BYTES", len(SCENE) * 3 // 2)
    log = event_log.EventLog()
    with log.db:
        log.trim()
    assert "no longer kept" in ring.run(after=first.task, goal=TV_ON).reason
    assert ring.run(after=second.task, goal=TV_ON).status == "done"


def test_lines_follow_lines_by_their_ids(agent, tmp_path):
    (scene := tmp_path / "flat.json").write_bytes(SCENE)
    lines = [
        {"id": 1, "scene": str(scene), "goal": TV_ON},
        {"id": "again", "after": 1, "goal": TV_ON},
        {"after": "later", "goal": TV_ON},
    ]
    first, again, lost = agent.batch(lines)
    assert first["steps"] and (again["status"], again["steps"]) == ("done", [])
    assert lost["reason"] == "line 3: `after` names no earlier task: 'later'"
    done = agent.run("do", "--after", "again", "--goal", "state(tv, off)")
    assert "Done in 1 step." in done.stdout
