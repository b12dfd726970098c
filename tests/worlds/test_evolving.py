import json

import pytest

from hearth.services.simulator.apartment import apartment
from hearth.services.simulator.evolving_graph import EvolvingGraph
from hearth.shared.planning.model.plans import Action
from tests.worlds import flat as f
from tests.worlds.flat import Player


def test_sitting_stops_a_walk_and_standing_up_leaves_the_seat(simulator):
    player = Player(simulator)
    player.does(("find", f.BED), ("sit", f.BED))
    assert "is sitting" in player.act("walk", f.TABLE).refusal
    player.does(("standup",), ("walk", f.TABLE))
    assert (f.AGENT, "ON", f.BED) not in player.edges


def test_what_is_held_follows_the_agent_and_a_change_lists_only_itself(simulator):
    player = Player(simulator)
    player.does(("walk", f.APPLE))
    seen = player.act("grab", f.APPLE)
    assert (seen.whole, seen.things) == (False, {})
    assert seen.links == {"HOLDS_RH": {f.AGENT: [f.APPLE]}, "ON": {f.APPLE: []}}
    assert player.act("walk", f.BEDROOM).links["INSIDE"] == {
        f.AGENT: [f.BEDROOM],
        f.APPLE: [f.BEDROOM],
    }


def test_what_was_worn_or_poured_can_be_taken_again(simulator):
    player = Player(simulator)
    player.does(("walk", f.SHIRT), ("grab", f.SHIRT), ("puton", f.SHIRT), ("putoff", f.SHIRT))
    player.does(("grab", f.SHIRT), ("walk", f.TABLE), ("grab", f.WATER), ("pour", f.WATER, f.MUG))
    player.does(("grab", f.WATER))
    assert player.links[f.AGENT, "HOLDS_LH"] == [f.WATER]


def test_a_cycle_of_containers_is_out_of_reach(simulator):
    cycle = [(f.MUG, "INSIDE", f.FRIDGE), (f.FRIDGE, "INSIDE", f.MUG)]
    player = Player(simulator, scene=json.dumps(f.graph(cycle)).encode())
    assert player.act("walk", f.MUG).refusal == "there is no way to it"


@pytest.mark.parametrize(
    ("action", "refusal"),
    [(("fly", f.TV), "no action 'fly'"), (("walk", 99), "no thing 99"), (("grab",), "takes 1")],
)
def test_a_malformed_action_is_refused(simulator, action, refusal):
    assert refusal in Player(simulator).act(*action).refusal


def test_a_partial_view_has_only_what_is_in_sight(simulator):
    player = Player(simulator, observe="partial", named=[f.TV, 99])
    assert player.first.classes == {f.TV: "tv"}
    assert {f.MILK, f.BED, f.SHIRT, f.TV}.isdisjoint(player.things)
    assert {end for x, _, y in player.edges for end in (x, y)} <= player.things.keys()
    assert "has not seen" in player.act("walk", f.TV).refusal
    player.does(("walk", f.FRIDGE), ("open", f.FRIDGE))
    assert (f.MILK, "INSIDE", f.FRIDGE) in player.edges
    player.does(("grab", f.MILK), ("walk", f.BEDROOM))
    assert set(player.things) == {f.AGENT, f.KITCHEN, f.BEDROOM, f.MILK, f.BED, f.SHIRT, f.TV}
    player.does(("walk", f.FRIDGE))


def test_everything_in_the_apartment_can_be_reached_and_every_seat_taken():
    home = apartment()
    world = EvolvingGraph(home)
    for x, thing in home.things.items():
        assert world.step(Action("walk", (x,))) == ""
        for attribute, verb in ("SITTABLE", "sit"), ("LIEABLE", "lie"):
            if attribute in thing.attributes and thing.type in ("bed", "sofa", "chair"):
                assert (world.step(Action(verb, (x,))), world.step(Action("standup"))) == ("", "")
