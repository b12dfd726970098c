import json

import pytest

from hearth.services.simulator import unity as adapter
from hearth.services.simulator.apartment import apartment
from hearth.shared.errors import SetupError
from hearth.shared.home.scene import HANDS, read_scene
from hearth.shared.planning.model.plans import Action
from hearth.shared.runtime.bus.messages import Act, Changed, Disturb, Open
from tests.ring import Ring
from tests.worlds import flat as f
from tests.worlds.flat import Player
from tests.worlds.unity_server import UnityServer

TWIN = 13


@pytest.fixture
def unity():
    graph = f.graph([*f.EDGES, (TWIN, "INSIDE", f.KITCHEN), (TWIN, "ON", f.TABLE)])
    graph["nodes"].append(graph["nodes"][f.APPLE - 1] | {"id": TWIN})
    with UnityServer(read_scene(json.dumps(graph).encode())) as server:
        yield server


@pytest.fixture
def player(unity, new_simulator):
    return Player(new_simulator(unity=unity.address), scene=None)


def test_unity_is_the_home_and_its_graph_is_said_as_the_evolving_graph_says_it(unity, player):
    assert (player.first.world, player.first.agent) == ("unity", f.AGENT)
    assert player.links[f.MILK, "INSIDE"] == [f.KITCHEN, f.FRIDGE]
    player.does(("walk", f.BED), ("sit", f.BED))
    assert player.things[f.AGENT].states == ("SITTING",)
    assert (f.AGENT, "ON", f.BED) in player.edges
    assert player.act("lie", f.BED).refusal == "Unity has no action 'lie'"
    assert unity.lines == ["<char0> [walk] <bed> (6)", "<char0> [sit] <bed> (6)"]
    assert Player(player.simulator, "with a scene").first.world == "virtualhome"


@pytest.mark.parametrize(
    ("fault", "refusal"),
    [
        ("geometry", "Can not select object: apple. REASON: No interaction positions"),
        ("unchanged", "a success that it doesn't show"),
        ("twin", "Unity handed over another apple (13), which was put back"),
    ],
)
def test_a_fault_is_a_refusal_and_the_truth_is_observed(unity, player, fault, refusal):
    unity.faults["grab"] = [fault]
    player.does(("walk", f.APPLE))
    assert refusal in player.act("grab", f.APPLE).refusal
    assert (f.AGENT, "HOLDS_RH") not in player.links
    assert player.links[TWIN, "ON"] == [f.TABLE]


def test_an_action_is_never_sent_twice_though_its_answer_was_lost(unity, player, new_simulator):
    unity.faults["walk"] = ["silence"]
    walk = Act(task="t", turn=1, action=Action("walk", (f.BED,)))
    (halt,) = player.simulator.handle(walk)
    assert halt.status == "failed" and unity.address in halt.reason
    for simulator in player.simulator, new_simulator():
        player.simulator = simulator
        player.send(walk)
        assert (f.AGENT, "CLOSE", f.BED) in player.edges
    assert len(unity.lines) == 1


def test_another_clients_script_is_noticed_at_a_tick(unity, player, monkeypatch):
    monkeypatch.setattr(adapter, "FRESH", 0)
    assert Changed(task="t") not in player.simulator.tick()
    unity.answer(
        "render_script", [json.dumps(adapter.RENDERING), f"<char0> [walk] <bed> ({f.BED})"]
    )
    assert Changed(task="t") in player.simulator.tick()
    assert Changed(task="t") not in player.simulator.tick()
    assert player.act("walk", f.TABLE).skipped


def test_unity_is_not_changed_from_outside(player):
    (answer,) = player.simulator.handle(Disturb(task="", change="shut", thing="fridge"))
    assert "only in Unity" in answer.refusal


def test_a_unity_that_has_gone_fails_the_task(new_simulator):
    with UnityServer(read_scene(f.FLAT)) as server:
        simulator = new_simulator(unity=server.address)
    (halt,) = simulator.handle(Open(task="t"))
    assert halt.status == "failed" and "did not answer" in halt.reason


def test_the_agent_gets_round_unitys_faults(unity, new_agent):
    agent = new_agent(simulator_unity=unity.address).start()
    unity.faults = {"open": ["unchanged"], "grab": ["twin"], "putin": ["geometry"]}
    goals = [f"inside({f.APPLE}, fridge)", "state(agent, sitting)"], ["state(agent, lying)"]
    stored, lain = agent.batch({"goal": goal} for goal in goals)
    assert stored["status"] == "done", stored
    assert not any(unity.faults.values())
    end = unity.world.scene()
    assert f.FRIDGE in end.targets(f.APPLE, "INSIDE") and not end.targets(f.AGENT, *HANDS)
    assert end.things[f.FRIDGE].states == ("CLOSED",)
    assert (lain["status"], lain["steps"]) == ("impossible", [])


def test_an_apartment_is_loaded_once_for_each_start_of_unity(unity, player, new_simulator):
    player.does(("walk", f.BED))
    assert (f.AGENT, "INSIDE", f.BEDROOM) in Player(new_simulator(), "next", scene=None).edges
    unity.restart()
    assert (f.AGENT, "INSIDE", f.KITCHEN) in Player(new_simulator(), "last", scene=None).edges


def test_an_apartment_that_unity_lacks_is_refused_before_it_is_asked_for(unity, new_simulator):
    with pytest.raises(SetupError, match=r"APARTMENT.*<= 49"):
        new_simulator(unity=unity.address, apartment=50).handle(Open(task="t"))
    assert unity.world is None


def test_no_character_is_made_up(unity, new_simulator):
    unity.faults["add_character"] = ["no place for it"]
    (halt,) = new_simulator(unity=unity.address).handle(Open(task="t"))
    assert halt.status == "failed" and "could not add a character" in halt.reason


@pytest.mark.parametrize(
    ("goal", "most_steps"),
    [
        (["on(milk, kitchentable)", "on(juice, kitchentable)"], 12),
        (["holds(agent, radio)", "state(radio, on)"], 3),
        (["holds(agent, mug)", "holds(agent, apple)", "state(tv, on)"], 6),
        (["close(agent, door)"], 1),
        (["close(agent, curtains)"], 1),
        (["close(apple, plate)"], 4),
        (["on(agent, sofa)", "did(lookat, tv)"], 4),
        (["on(agent, sofa)", "did(lookat, bookshelf)"], 5),
        (["did(watch, tv)", "did(pointat, sofa)"], 4),
    ],
)
def test_plans_keep_to_what_unity_can_do(new_simulator, goal, most_steps):
    with UnityServer(apartment()) as server:
        new_simulator(unity=server.address)
        result = Ring().run(goal=goal)
    assert result.status == "done", result.reason
    assert len(server.lines) == len(result.steps) <= most_steps  # so none was refused
    things = server.world.scene().things.values()
    assert all("CLOSED" in thing.states for thing in things if thing.type == "fridge")
