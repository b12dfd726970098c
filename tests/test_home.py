"""`hearth home`, with no agent: the ring runs in this process."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.services.executor.stage import Executor
from hearth.services.interpreter import told
from hearth.services.simulator.apartment import apartment, built_in_home
from hearth.services.simulator.home_description import read_description
from hearth.services.simulator.lasting_home import current
from hearth.services.simulator.stage import Simulator
from hearth.shared.errors import BadInputError
from hearth.shared.home.scene import read_scene, write_scene
from hearth.shared.runtime.bus.messages import Disturb, Task
from tests.agents import Agent
from tests.ring import Ring

FLAT = """
doors = [["kitchen", "Living Room"]]
[rooms.kitchen]
"kitchen table".on = ["Anna's blue mug", "dirty red mug", "kombucha", "oat_milk", "apple"]
[rooms."living room"]
sofa = {}
[kinds]
kombucha = "drink"
"""


@pytest.fixture
def home(tmp_path):
    agent = Agent(tmp_path)
    (tmp_path / "flat.toml").write_bytes(FLAT.replace("\n", "\r\n").encode("utf-8-sig"))
    with agent.as_home():
        yield agent


def of_class(name):
    return [x for x, thing in current().things.items() if thing.type == name]


def test_a_description_becomes_the_home_with_its_names_and_kinds(home):
    said = home.run("home", "load", home.home / "flat.toml").stdout
    assert "oat milk" not in said and "kombucha" not in said
    blue, red = of_class("mug")
    assert f"on: anna's blue mug ({blue})" in home.run("home").stdout
    names = {(*each.things, each.owner, each.name) for each in told.remembered()}
    assert names == {(blue, "anna", "blue mug"), (red, "", "red mug")}
    result = Ring().run(text="put all the drinks on the sofa")
    assert result.status == "done", result.reason
    assert all(name in str(result.steps) for name in ("oat_milk", "kombucha"))


def test_a_load_keeps_the_home_before_it_and_a_reset_goes_back_to_what_was_loaded(home):
    Ring().run(goal=["on(apple, bed)"])
    before = current()
    kept = home.run("home", "load", home.home / "flat.toml").stdout.split()[-1]
    loaded = current()
    Ring().run(goal=["on(apple, sofa)"])
    home.run("home", "save", saved := home.home / "saved.json.gz")
    assert read_scene(saved.read_bytes()) == current() != loaded
    Simulator().handle(Disturb(task="", change="reset"))
    assert current() == loaded
    home.run("home", "load", kept)
    assert current() == before and told.remembered() == []
    home.run("home", "load", "--built-in")
    assert current() == built_in_home()


def test_no_load_while_a_task_acts_there(home):
    *_, opening = Executor().handle(Task(task="busy", goal=["on(apple, bed)"]))
    Simulator().handle(opening)
    refused = home.run("home", "load", home.home / "flat.toml")
    assert refused.returncode == 2 and "hearth cancel busy" in refused.stderr


def test_a_goal_that_only_virtualhome_can_meet_runs_there(home):
    assert Ring().run(goal=["did(eat, apple)"]).status == "done"
    assert of_class("apple") == [] and not current().targets(1, "HOLDS_RH")
    assert current().world == "home" and Ring().run(goal=["holds(me, book)"]).status == "done"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("[rooms.hall]\ntable.onn = []", "unknown field `onn`"),
        ("start = 'attic'\n[rooms.hall]", "'attic' is no room; there are hall"),
        ("[rooms.hall]\nsofa.facing = ['tv']", "'tv' is no thing in the hall"),
        ("[rooms.hall]\n[kinds]\nfoo = 'blorp'", "'blorp', which is no known kind"),
        ("[rooms.hall]\n[classes.Props]\ngrabable = 'foo'", "'grabable' is not a property"),
        ("[rooms.hall]\ntable.on = ['?']", "does not name a thing"),
        ("[rooms", "line 1|end of document"),
        ("", "missing required field `rooms`"),
        ("#" * 2**20 + "\n", "at most"),
    ],
    ids=range(9),
)
def test_a_mistake_in_a_description_is_named(text, fault):
    with pytest.raises(BadInputError, match=fault):
        read_description(text.encode())


@given(st.integers(0, len(FLAT)), st.integers(0, 9), st.text("\"'[]{}=.,\n 1é", max_size=3))
def test_a_damaged_description_is_read_or_refused(at, cut, added):
    try:
        scene, _ = read_description((FLAT[:at] + added + FLAT[at + cut :]).encode())
    except BadInputError:
        return
    assert read_scene(write_scene(scene)).things == scene.things


def test_a_graph_is_read_from_a_file_of_the_dataset():
    content = write_scene(apartment())
    wrapped = json.dumps({"init_graph": json.loads(content), "final_graph": {}})
    assert read_scene(wrapped.encode()) == read_scene(content)
    with pytest.raises(BadInputError, match="UTF-8"):
        read_scene(wrapped.encode("utf-16"))
