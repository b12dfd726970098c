"""The lasting home in the world `home`: its clock, its people, and what lasts between tasks."""

import time

import pytest

import hearth
from hearth.services.simulator.lasting_home import current
from hearth.services.simulator.stage import Simulator
from hearth.shared.home.files import user_folder
from hearth.shared.runtime.bus.messages import Disturb, Task
from hearth.shared.runtime.settings import settings
from hearth.tools.commands import kb
from tests.ring import Ring

FLAT = """
speaker = "Ada"
[people.Ada]
at = "sofa"
[people.Bo]
at = "kitchen"
[rooms.kitchen]
"kitchen counter".on = ["clean mug", "clean plate", "apple", "knife", "book", "magazine", "pen"]
fridge.inside = ["juice", "pizza"]
stove.on = [{ "frying pan".on = ["salmon", "carrot"] }]
microwave = {}
"washing machine".inside = ["dirty shirt"]
[rooms."living room"]
sofa = {}
"coffee table".on = ["wine"]
"""


@pytest.fixture
def ring(load_home):
    load_home(FLAT)
    return Ring()


@pytest.fixture
def skip(monkeypatch):
    def skip_ahead(seconds):
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + seconds)

    return skip_ahead


def do(ring, *goal, **fields):
    result = ring.run(goal=[*goal], deadline=60, **fields)
    assert result.status == "done", result.reason
    return result


def the(name):
    return next(x for x, each in current().things.items() if name in (each.type, each.name))


def states(name):
    return set(current().things[the(name)].states)


def held_by(name):
    scene = current()
    return {scene.things[x].type for x in scene.targets(the(name), "HOLDS_RH")}


def waits(result):
    return [(x.words, x.end - x.start) for x in result.timeline if x.kind == "wait"]


def write(path, text):
    (user_folder() / path).parent.mkdir(parents=True, exist_ok=True)
    (user_folder() / path).write_text(text)


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        (["state(salmon, cooked)", "state(carrot, cooked)"], ("wait for the stove", 600)),
        (["state(wine, cold)"], ("wait for the fridge", 1800)),
        (
            ["state(shirt, clean)", "inside(shirt, washingmachine)"],
            ("wait for the washing machine", 3600),
        ),
    ],
)
def test_a_process_takes_its_time_once_and_a_dry_run_foresees_it(ring, goal, expected):
    foreseen, result = do(ring, *goal, dry_run=True), do(ring, *goal)
    assert waits(result) == [expected] and foreseen.seconds == result.seconds


def test_cooking_does_not_wait_for_a_wash_that_it_has_no_use_for(ring):
    do(ring, "state(washingmachine, on)")
    assert do(ring, "state(salmon, cooked)").seconds < 700


def test_a_machine_that_was_left_on_has_done_its_work_by_the_next_task(ring):
    do(ring, "state(washingmachine, on)")
    assert states("shirt") >= {"CLEAN", "WET"} and "DIRTY" not in states("shirt")


def test_on_a_real_clock_that_takes_its_time(ring, monkeypatch, skip):
    monkeypatch.setenv("HEARTH_SIMULATOR_SPEED", "1")
    monkeypatch.setattr(Simulator, "_still_under_way", lambda *_: False)
    settings.cache_clear()
    assert not ring.send([Task(task="meal", goal=["state(salmon, cooked)"])])
    skip(500)
    assert not ring.tick() and "COOKED" not in states("salmon")
    skip(110)
    assert [each.status for each in ring.tick()] == ["done"] and "COOKED" in states("salmon")
    do(ring, "state(washingmachine, on)")
    skip(3500)
    assert "DIRTY" in states("shirt")
    skip(200)
    assert "CLEAN" in states("shirt")


def test_a_pause_lets_an_appliance_work(ring):
    task = {"scene": FLAT.encode(), "goal": ["inside(pizza, microwave)", "state(microwave, on)"]}
    heated = ring.run(**task, lasting="2 minutes")
    assert ring.run(after=heated.task, goal=["state(pizza, hot)"]).steps == []


def test_a_tasks_speaker_speaks_for_that_task_and_its_timer_only(ring, skip):
    do(ring, "holds(me, book)", speaker="bo")
    do(ring, "holds(me, pen)", speaker="Bo", at="1 minute")
    do(ring, "holds(me, magazine)")
    skip(61)
    ring.tick()
    assert (held_by("Bo"), held_by("Ada")) == ({"book", "pen"}, {"magazine"})
    script = "\n".join(hearth.plan(goal=["holds(me, apple)"], speaker="Bo").steps)
    assert hearth.check(script, goal=["holds(me, apple)"], speaker="Bo").valid
    assert not hearth.check(script, goal=["holds(me, apple)"]).valid


def test_whoever_is_handed_a_third_thing_has_finished_with_the_others(ring):
    do(ring, "contains(mug, juice)", "holds(me, mug)", "on(apple, plate)", "holds(me, plate)")
    assert held_by("Ada") == {"mug", "plate"}
    do(ring, "holds(me, book)")
    scene = current()
    assert held_by("Ada") == {"book"} and scene.targets(the("mug"), "ON") == [the("coffeetable")]
    assert "DIRTY" in states("mug") & states("plate") and not scene.things[the("mug")].contains
    assert all(each.type != "apple" for each in scene.things.values())


def test_people_put_things_down_once_the_home_has_been_quiet(ring, skip):
    do(ring, "holds(me, book)", "holds(me, pen)", "holds(me, apple)")
    skip(1700)
    assert held_by("Ada") == {"book", "pen", "apple"}
    skip(200)
    assert held_by("Ada") == set() and do(ring, "on(apple, coffeetable)").steps == []


def test_a_person_who_is_moved_takes_what_they_hold(ring):
    do(ring, "holds(me, book)")
    ring.send([Disturb(task="", change="move", thing="ada", place="kitchencounter")])
    assert held_by("Ada") == {"book"}
    assert do(ring, "inside(book, kitchen)", "close(me, kitchencounter)").steps == []
    ring.send([Disturb(task="", change="move", thing="pen", place="bo")])
    assert held_by("Bo") == {"pen"}


def test_a_users_files_for_virtualhome_serve_here(ring):
    write(
        "activities/mine.toml",
        '[nibble]\nmeans = "eat fruit on the sofa"\nend = ["state(agent, sitting)"]\n'
        'stages = [["on(Fruit, Plate)"], ["on(agent, Sofa)", "did(eat, Fruit)"]]',
    )
    write("rules/mine.lp", 'never("no pens on seats", on(P,S)) :- is(P,pen), is(S,sofa).')
    write(
        "actions/mine.pddl",
        '(:lift "what is picked up only to be moved is put down again")\n'
        '(:action peel :words "peel ?x" :parameters (?x - fruit) :effect (state ?x peeled)\n'
        "  :precondition (and (at-hand ?x) (exists (?k - knife) (holds agent ?k))))",
    )
    write(
        "robot.toml",
        'costs.run = 3\nskills = ["walk", "run", "sit", "grab", "putback", "give", '
        '"switchon", "switchoff", "peel"]',
    )
    assert kb.mistakes() == []
    assert "no pens on seats" in ring.run(goal=["on(pen, sofa)"], deadline=60).reason
    do(ring, "state(apple, peeled)", "state(salmon, cooked)")
    assert ring.run(text="nibble", deadline=60).status == "done"
    assert held_by("Ada") == {"apple"} and "PEELED" in states("apple")


def test_kb_check_reads_pddl_in_both_worlds(ring, capsys):
    write("rules/new.pddl", '(:never "no juice in mugs" (?x - mug) (contains ?x juice))')
    kb.check()
    assert "Only in the world virtualhome" in capsys.readouterr().out
    write("rules/old.pddl", '\n(:never "no sitting" () (seated))')
    assert [(each.path.name, each.line) for each in kb.mistakes()] == [("old.pddl", 2)]


def test_other_work_fills_an_appliances_run(tmp_path, monkeypatch):
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path))
    result = Ring().run(text="make tea and toast", deadline=120)
    kettle, toaster = (
        next(x for x in result.timeline if (x.kind, x.actor) == ("run", f"the {name}"))
        for name in ("kettle", "toaster")
    )
    assert kettle.start < toaster.end and toaster.start < kettle.end
    assert result.status == "done" and held_by("Sam") == {"mug", "plate"}
