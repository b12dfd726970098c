import time

import msgspec
import pytest

from hearth.services.simulator import event_log, stage
from hearth.shared.planning.model.plans import Action
from hearth.shared.runtime.bus.messages import (
    Act,
    Changed,
    Close,
    Disturb,
    Disturbed,
    Observation,
    Open,
)
from hearth.shared.runtime.bus.wire import seal
from tests.agents import wait_until
from tests.worlds import flat as f
from tests.worlds.flat import FLAT, Player


def disturb(simulator, change, thing=None, place=None, task="t", **more):
    return simulator.handle(Disturb(task=task, change=change, thing=thing, place=place, **more))


def test_a_repeated_turn_gets_the_same_answer_even_after_a_restart(new_simulator):
    player = Player(new_simulator())
    player.does(("walk", f.FRIDGE))
    seen = player.act("open", f.FRIDGE)
    for simulator in player.simulator, new_simulator():
        player.simulator = simulator
        assert player.simulator.handle(player.request) == [seen]
        assert player.simulator.handle(Open(task="t", scene=FLAT)) == [player.first]
    player.does(("grab", f.MILK), ("close", f.FRIDGE))


def test_the_case_comes_back_unread(simulator):
    case = msgspec.Raw(msgspec.msgpack.encode(["anything"]))
    assert Player(simulator, case=case).first.case == case
    assert simulator.handle(Act(task="t", turn=1, case=case))[0].case == case


def test_a_world_pushed_out_of_memory_goes_on_where_it_was(simulator, monkeypatch):
    monkeypatch.setattr(stage, "WORLDS_IN_MEMORY", 1)
    one, other = Player(simulator, "one"), Player(simulator, "other")
    one.does(("walk", f.APPLE), ("grab", f.APPLE))
    other.does(("walk", f.APPLE), ("grab", f.APPLE))
    one.does(("putback", f.APPLE, f.TABLE))


def test_a_closed_world_is_gone_and_a_late_open_makes_no_other(simulator):
    Player(simulator)
    assert simulator.handle(Close(task="t")) == []
    for late in Act(task="t", turn=3), Open(task="t", turn=3, scene=FLAT):
        (halt,) = simulator.handle(late)
        assert (halt.status, halt.turn) == ("failed", 3)


def test_a_world_that_is_never_closed_is_swept_in_the_end(new_simulator, monkeypatch):
    Player(new_simulator())
    new_simulator().tick()
    assert event_log.EventLog().events("t")
    monkeypatch.setattr(event_log, "KEPT_DAYS", 0)
    new_simulator().tick()
    assert not event_log.EventLog().events("t")


def test_a_bad_scene_is_rejected(simulator):
    (halt,) = simulator.handle(Open(task="t", scene=b"{}"))
    assert halt.status == "rejected" and "nodes" in halt.reason


def test_the_home_keeps_its_state_until_it_is_reset(new_simulator):
    first = Player(new_simulator(), "first", scene=None)
    apple = first.named("apple")
    first.does(("walk", apple), ("grab", apple))
    assert "while no task" in disturb(first.simulator, "reset", task="")[0].refusal
    second = Player(new_simulator(), "second", scene=None)  # though the first was never closed
    assert second.edges == first.edges
    second.simulator.handle(Close(task="second"))
    assert event_log.EventLog().events("first") == event_log.EventLog().events("second") == []
    assert disturb(second.simulator, "reset", task="") == [Disturbed(task="")]
    assert Player(new_simulator(), "third", scene=None).first.links == first.first.links


def test_the_home_can_be_disturbed_between_tasks(simulator):
    disturb(simulator, "move", "apple", "bed", task="")
    assert disturb(simulator, "fail", task="")[0].waiting
    player = Player(simulator, scene=None)
    assert player.links[player.named("apple"), "ON"] == [player.named("bed")]
    assert player.act("walk", player.named("bed")).refusal
    assert Changed(task="t") in disturb(simulator, "move", "apple", "sofa", task="")


def test_an_action_is_not_tried_in_a_world_that_has_changed_unobserved(simulator):
    player = Player(simulator)
    player.does(("walk", f.APPLE), ("grab", f.APPLE))
    assert disturb(simulator, "move", "apple", "bed") == [Disturbed(task="t"), Changed(task="t")]
    seen = player.act("walk", f.FRIDGE)
    assert seen.skipped and (f.AGENT, "CLOSE", f.FRIDGE) not in player.edges
    assert {edge for edge in player.edges if f.APPLE in (edge[0], edge[2])} == {
        (f.APPLE, "ON", f.BED),
        (f.APPLE, "INSIDE", f.BEDROOM),
    }
    player.does(("walk", f.APPLE), ("grab", f.APPLE))


def test_a_thing_is_moved_with_its_load(simulator):
    player = Player(simulator)
    disturb(simulator, "move", f.FRIDGE, f.BEDROOM)
    player.act()
    assert player.links[f.MILK, "INSIDE"] == [f.BEDROOM, f.FRIDGE]


def test_a_change_out_of_sight_goes_unnoticed(simulator):
    player = Player(simulator, observe="partial")
    assert disturb(simulator, "move", "shirt", "fridge") == [Disturbed(task="t")]
    player.does(("walk", f.FRIDGE), ("open", f.FRIDGE), ("grab", f.SHIRT))


def test_a_disturbance_waits_for_its_world_and_its_step_and_happens_once(new_simulator):
    for _ in range(2):
        assert disturb(new_simulator(), "shut", "fridge", after=2, key="k")[0].waiting
        disturb(new_simulator(), "fail", "milk", key="other")
    player = Player(new_simulator())
    player.does(("walk", f.FRIDGE), ("open", f.FRIDGE))
    assert player.things[f.FRIDGE].states == ("CLOSED",)
    player.does(("open", f.FRIDGE))
    player.simulator = new_simulator()
    assert player.act("grab", f.MILK).refusal == "something got in the way"
    player.does(("grab", f.MILK))


@pytest.mark.parametrize(
    ("arguments", "refusal"),
    [
        (("move", "piano", "bed"), "no piano"),
        (("move", "apple"), "say where"),
        (("move", "fridge", "milk"), "in itself"),
        (("move", "kitchen", "bed"), "can't be moved"),
        (("shut", "apple"), "can't be shut"),
        (("shut",), "say which"),
        (("fail", 99), "no 99"),
    ],
)
@pytest.mark.parametrize("after", [0, 1])
def test_a_bad_disturbance_is_refused_and_changes_nothing(simulator, arguments, refusal, after):
    player = Player(simulator)
    (answer,) = disturb(simulator, *arguments, after=after)
    assert refusal in answer.refusal
    player.does(("walk", f.APPLE), ("grab", f.APPLE))


def test_a_paced_action_ends_at_a_tick(new_simulator):
    simulator = new_simulator(pace=0.2)
    Player(simulator)
    walk, began = Act(task="t", turn=1, action=Action("walk", (f.BED,))), time.monotonic()
    assert simulator.handle(walk) == []
    (seen,) = wait_until(lambda: [m for m in simulator.tick() if isinstance(m, Observation)])
    assert time.monotonic() - began >= 0.2
    assert seen.links["INSIDE"] == {f.AGENT: [f.BEDROOM]}
    assert [m.topic for m in map(seal, simulator.tick())] == ["tick"]
