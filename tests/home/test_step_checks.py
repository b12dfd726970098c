"""The executor checks a step against the rules again when the home has changed under the plan."""

import pytest

from hearth.shared.home.files import user_folder
from hearth.shared.runtime.bus.messages import Act, Disturb, Planned
from tests.ring import Ring

KITCHEN = b"""
start = "hall"
[rooms.hall]
sofa = {}
[rooms.kitchen]
kitchencounter.on = ["fork", "apple"]
microwave.inside = ["potato"]
"""


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path))


@pytest.mark.parametrize(("intruder", "is_taken_out"), [("fork", True), ("apple", False)])
def test_what_is_slipped_into_the_microwave_is_taken_out_if_it_is_metal(intruder, is_taken_out):
    def slip_in(task):
        return Disturb(task=task, change="move", thing=intruder, place="microwave", after=1)

    ring = Ring()
    result = ring.run(slip_in, scene=KITCHEN, goal=["state(microwave, on)"])
    causes = [each.cause for each in ring.messages if isinstance(each, Planned)]
    assert result.status == "done"
    assert any("would break the rule" in cause for cause in causes) == is_taken_out
    assert any(f"[GRAB] <{intruder}>" in step for step in result.steps) == is_taken_out


def test_a_rule_that_is_written_during_a_chore_stops_its_next_step():
    ring, rules = Ring(), user_folder() / "rules"
    rules.mkdir(parents=True)
    simulate = ring.stages["simulator"]

    def write_at_the_first_step(message):
        if isinstance(message, Act):
            (rules / "mine.lp").write_text(
                'never("no microwaving", state(X, on)) :- is(X, microwave).'
            )
        return simulate(message)

    ring.stages["simulator"] = write_at_the_first_step
    result = ring.run(scene=KITCHEN, goal=["state(microwave, on)"])
    assert result.status == "impossible" and "no microwaving" in result.reason
    assert not any("SWITCHON" in step for step in result.steps)
