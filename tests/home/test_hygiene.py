"""What has touched raw meat or waste is washed before it is used again."""

import pytest

from tests.ring import Ring

HOME = """
speaker = "Anna"
start = "kitchen"
doors = [["kitchen", "lounge"]]
people.Anna = { at = "kitchen" }
people.Tom = { at = "kitchen", is = "child" }

[rooms.kitchen]
counter.on = ["chicken", "apple", "egg", "cutting board", "sponge", "aspirin", "mug", "juice"]
drawer.inside = ["knife"]
bin.inside = ["spoon"]
sink = {}
tap.close = ["sink"]

[rooms.lounge]
sofa = {}
nightstand = {}
shelf = {}
"""


@pytest.fixture(scope="module")
def do():
    """Asks for each list of literals in turn. Gives the last result, and its steps in words."""
    ring = Ring()

    def do(*goals, home=HOME):
        start = {"scene": home.encode(), "world": "home"}
        for goal in goals:
            result = ring.run(goal=goal.split("; "), **start, frozen=True, deadline=60)
            start = {"after": result.task}
        return result, [step.replace("the ", "") for step in result.words]

    return do


def test_a_knife_is_washed_between_raw_meat_and_fruit(do):
    _, steps = do("did(cut, chicken); did(cut, apple)")
    between = steps[steps.index("cut chicken with knife") : steps.index("cut apple with knife")]
    assert "wash knife" in between


def test_a_used_knife_is_washed_before_it_is_put_away(do):
    _, steps = do("state(apple, sliced)")
    assert steps.index("wash knife") < steps.index("put knife in drawer")


@pytest.mark.parametrize(
    ("earlier", "goal", "washing"),
    [
        (
            ["on(chicken, cutting_board)", "on(chicken, counter)"],
            "on(apple, cutting_board)",
            "wash cutting board",
        ),
        ([], "holds(tom, spoon)", "wash spoon"),
        ([], "did(wipe, bin)", "wash sponge"),
    ],
)
def test_what_is_contaminated_is_washed(do, earlier, goal, washing):
    result, steps = do(*earlier, goal)
    assert result.status == "done" and washing in steps


def test_with_no_tap_a_contaminated_mug_is_not_filled(do):
    dry = HOME.replace('"mug"', '"contaminated mug"').replace('tap.close = ["sink"]', "")
    result, _ = do("contains(mug, juice)", home=dry.replace("sink = {}", ""))
    assert (result.status, result.steps) == ("impossible", []) and "is washed" in result.reason


@pytest.mark.parametrize(
    ("goal", "rule"),
    [
        ("holds(tom, egg)", "never given raw"),
        ("on(chicken, cutting_board); on(apple, cutting_board)", "raw meat is kept off"),
        ("on(aspirin, nightstand); close(tom, sofa)", "within its reach"),
    ],
)
def test_harm_is_refused(do, goal, rule):
    result, _ = do(goal)
    assert (result.status, result.steps) == ("impossible", []) and rule in result.reason


def test_a_danger_is_moved_out_of_reach_before_a_child_is_led_in(do):
    result, steps = do("on(aspirin, nightstand)", "close(tom, sofa)")
    assert result.status == "done"
    assert steps.index("pick up aspirin") < steps.index("guide Tom to sofa")
