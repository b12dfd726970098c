"""kb/robot.toml."""

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import hearth
from hearth.services.simulator.lasting_home import current
from hearth.services.simulator.robot import RobotEngine
from hearth.shared.home.scene import write_scene
from hearth.tools.commands.kb import mistakes
from hearth.world import Robot, Room, Thing, World
from tests.ring import Ring

WATERING = """
[own.water]
words = "water ?plant"
things = "?plant - houseplant"
needs = "(and (near ?plant) (exists (?can - wateringcan) (holds agent ?can)))"
gives = "(state ?plant watered)"
"""


@pytest.fixture
def robot(tmp_path, monkeypatch):
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path))
    monkeypatch.setenv("HEARTH_EXECUTOR_DEADLINE", "60")
    (tmp_path / "kb").mkdir()
    return lambda text: (tmp_path / "kb" / "robot.toml").write_text(text, "utf-8-sig")


def verbs(result):
    assert result.status == "done", result.reason
    return [step[1 : step.index("]")].lower() for step in result.steps]


def test_one_gripper_carries_one_thing_and_opens_the_door_first(robot):
    robot("grippers = 1")
    done = verbs(hearth.plan(goal=["inside(apple, fridge)", "inside(bananas, fridge)"]))
    handling = [verb for verb in done if verb != "walk"]
    assert handling == ["open", "grab", "putin", "grab", "putin", "close"]
    both = hearth.plan(goal=["holds(agent, apple)", "holds(agent, bananas)"])
    assert both.status == "impossible" and "one hand" in both.reason


@pytest.mark.parametrize(
    ("text", "goal", "cause"),
    [
        ("skills = ['walk', 'grab', 'putback']", "on(milk, desk)", "no action open"),
        ("grippers = 0", "on(apple, desk)", "no action grab"),
        ("cannot_lift = ['fruit']", "on(apple, desk)", "can't lift any fruit"),
        ("lifts = ['dish', 'book']", "on(apple, desk)", "lifts only"),
        ("cannot_reach = ['bookshelf']", "on(vase, desk)", "can't reach any bookshelf"),
        ("cannot_reach = ['bookshelf']", "on(apple, bookshelf)", "can't reach any bookshelf"),
        ("keeps_out_of = ['bathroom']", "on(toothbrush, desk)", "keeps out of the bathroom"),
    ],
)
def test_a_refusal_names_what_the_robot_lacks(robot, text, goal, cause):
    assert hearth.plan(goal=[goal]).status == "done"
    robot(text)
    result = hearth.plan(goal=[goal])
    assert result.status == "impossible" and cause in result.reason, result.reason
    assert hearth.plan(goal=["close(agent, tv)"]).status == "done"


def test_a_skill_of_its_own_works_in_the_simulator_and_in_a_script(robot):
    robot(f"grippers = 1\n{WATERING}")
    planned = hearth.plan(goal=["state(houseplant, watered)"])
    assert hearth.check("\n".join(planned.words), goal=["state(houseplant, watered)"]).valid
    assert "water" in verbs(Ring().run(goal=["state(houseplant, watered)"]))
    assert [each.type for each in current().things.values() if "WATERED" in each.states] == [
        "houseplant"
    ]


@pytest.mark.parametrize(
    ("text", "line", "word"),
    [
        ("\ngripers = 1", 2, "gripers"),
        ("grippers = 3", 1, "<= 2"),
        ("skills = [\n'walk',\n'fly']", 3, "'fly'"),
        ("keeps_out_of = ['bathrom']", 1, "'bathrom'"),
        (WATERING.replace("near", "nearr"), 2, "nearr"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_planned_without_the_limits(robot, text, line, word):
    robot(text)
    [mistake] = mistakes()
    assert (mistake.path.name, mistake.line) == ("robot.toml", line) and word in mistake.text
    result = hearth.plan(goal=["state(tv, on)"])
    assert result.status == "rejected" and word in result.reason


@settings(
    phases=[Phase.generate],
    max_examples=15,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.integers(0, len(WATERING)), st.integers(0, 9), st.text('"()?-;\n 1é', max_size=3))
def test_a_damaged_file_is_read_or_refused(robot, at, cut, added):
    robot(WATERING[:at] + added + WATERING[at + cut :])
    assert hearth.plan(goal=["state(tv, on)"]).status == ("rejected" if mistakes() else "done")


BATTERY = """
[battery]
charger = "desk"
capacity = 12
reserve = 2
uses.walk = 2
"""


def levels(steps, level):
    """By the file's figures alone."""
    for step in steps:
        verb = step[1 : step.index("]")]
        level = 12 if verb == "CHARGE" else level - (2 if verb == "WALK" else 1)
        yield level


def test_it_charges_only_when_it_must_and_the_level_outlasts_a_restart(robot):
    robot(BATTERY)
    first = Ring().run(goal=["on(apple, sofa)"])
    assert "charge" not in verbs(first) and first.battery == 6
    second = Ring().run(goal=["inside(bananas, fridge)", "on(book, kitchentable)"])
    seen = list(levels(second.steps, 6))
    assert "charge" in verbs(second) and min(seen) >= 0 and second.battery == seen[-1] >= 2


def test_a_mistake_in_the_battery_is_named(robot):
    robot(BATTERY.replace("desk", "dokk").replace("uses.walk", "uses.wolk"))
    assert sorted(str(each).split("robot.toml:")[1][:9] for each in mistakes()) == [
        "3: 'dokk'",
        "6: 'wolk'",
    ]


def test_a_worlds_own_reading_of_the_battery_counts(robot):
    class Study(World):
        charge = 3

        def observe(self):
            yield from (Room("study"), Robot("study", battery=self.charge))
            yield from (Thing(name, inside="study") for name in ("desk", "radio"))

        def act(self, skill, *things):
            raise AssertionError("a plan moves nothing")

    def planned():
        scene = write_scene(RobotEngine(study).begin().scene())
        return verbs(hearth.plan(goal=["state(radio, on)"], scene=scene))

    robot(BATTERY)
    study = Study()
    assert planned() == ["walk", "charge", "walk", "switchon"]
    study.charge = 5
    assert planned() == ["walk", "switchon"]
