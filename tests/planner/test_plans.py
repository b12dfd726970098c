import re
import subprocess
import sys

import pytest

from hearth.shared.home.worlds import world
from hearth.shared.runtime.bus.messages import Candidates, Disturb, Planned
from hearth.tools.commands.programs import programs
from tests.planner.flats import Flat, actions, played, verbs
from tests.ring import move_to_virtualhome


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        (["on(milk, table)"], "walk open grab close walk putback"),
        (["state(fridge, open)"], "walk open"),
        (["state(tv, on)"], "walk plugin switchon"),
        (["state(faucet, on)"], "walk switchon"),
        (["state(plate, clean)"], "walk grab walk switchon wash switchoff"),
        (["did(cut, apple)"], "walk grab cut"),
        (["did(wipe, sofa)"], "walk grab walk wipe"),
        (["did(eat, apple)"], "walk grab eat"),
        (["on(shirt, agent)"], "walk grab puton"),
        (["state(tv, on)", "did(watch, tv)"], "walk turnto plugin switchon watch"),
        (["did(sleep)"], "walk lie sleep"),
        (
            ["inside(apple, livingroom)", "state(faucet, on)"],
            "walk switchon walk grab walk putback",
        ),
        (["inside(apple, livingroom)", "holds(agent, apple)"], "walk grab walk"),
        (["state(fridge, closed)", "not state(tv, on)"], ""),
        (["did(touch, tv)", "did(touch, apple)", "did(touch, tv)"], "walk touch " * 3),
    ],
)
def test_the_shortest_sensible_plan(ring, flat, goal, expected):
    result = ring.run(goal=goal, scene=flat.scene)
    assert (result.status, verbs(result)) == ("done", expected.split())
    played(flat.scene, result.steps)


def test_raw_fish_is_cooked_before_it_is_eaten_and_the_microwave_left_shut_and_off(ring, flat):
    result = ring.run(goal=["did(eat, salmon)"], scene=flat.scene)
    done = verbs(result)
    assert done.index("putin") < done.index("switchon") < done.index("eat")
    assert done[done.index("switchon") - 1] == "close"
    microwave = played(flat.scene, result.steps).things[flat.ids("microwave")[0]]
    assert {"CLOSED", "OFF"} <= set(microwave.states)


@pytest.mark.parametrize("sides_known", [True, False])
def test_a_closed_door_is_opened_first_and_left_open(ring, flat, sides_known):
    door = flat.add("door", "livingroom")
    for room in flat.rooms.values() if sides_known else ():
        flat.link(door, "BETWEEN", room)
    result = ring.run(goal=["holds(agent, book)"], scene=flat.scene)
    assert result.words[:2] == ["walk to the door", "open the door"]
    assert verbs(result)[2:] == ["walk", "grab"]


def test_every_door_can_be_closed_whichever_room_it_stands_in(ring):
    flat = Flat("livingroom", "kitchen", "bedroom")
    doors = [flat.add("door", room, states="OPEN") for room in ("kitchen", "bedroom")]
    for door in doors:
        flat.link(door, "BETWEEN", flat.rooms["livingroom"])
        flat.link(door, "BETWEEN", flat.room_of[door])
    result = ring.run(goal=[f"state({door}, closed)" for door in doors], scene=flat.scene)
    assert verbs(result) == ["walk", "close"] * 2


def test_a_full_seat_is_cleared(ring, flat):
    chair = flat.add("chair", "kitchen")
    pillow = flat.add("pillow", on=chair)
    result = ring.run(goal=["on(agent, chair)"], scene=flat.scene)
    after = played(flat.scene, result.steps)
    assert after.targets(flat.agent, "ON") == [chair]
    assert after.targets(pillow, "ON") == flat.ids("table")


def test_a_tray_is_moved_before_it_is_loaded(ring, flat):
    result = ring.run(goal=["on(apple, plate)", "on(plate, sofa)"], scene=flat.scene)
    after = played(flat.scene, result.steps)
    assert after.targets(*flat.ids("apple"), "ON") == flat.ids("plate")
    assert after.targets(*flat.ids("plate"), "ON") == flat.ids("sofa")


@pytest.mark.parametrize(("count", "left"), [("", 0), (", 4", 3)])
def test_a_full_cupboard_is_emptied_a_pair_at_a_time(ring, flat, count, left):
    cabinet = flat.add("cabinet", "kitchen")
    mugs = [flat.add("mug", inside=cabinet) for _ in range(9)]
    result = ring.run(goal=[f"not inside(mug, cabinet{count})"], scene=flat.scene)
    after = played(flat.scene, result.steps)
    assert sum(cabinet in after.targets(mug, "INSIDE") for mug in mugs) == left
    assert verbs(result).count("grab") == verbs(result).count("putback") == 9 - left


def test_pruning_is_loosened_when_the_first_choice_has_no_plan(ring, flat):
    stuck = flat.add("tv", "kitchen", states="")  # nearer, but its switch has no position
    result = ring.run(goal=["state(tv, on)"], scene=flat.scene)
    assert result.status == "done"
    assert stuck not in actions(result.steps)[-1].things


@pytest.mark.parametrize("verb", sorted(world("virtualhome").verbs.keys() - {"greet"}))
def test_every_action_of_the_simulator_can_be_asked_for(ring, verb):
    flat = Flat("kitchen")
    table = flat.add("table", "kitchen")
    for kind in ("apple", "knife", "mug", "milk", "book", "shirt", "rag", "tv"):
        flat.add(kind, on=table)
    for kind in ("faucet", "sofa", "cabinet", "chair"):
        flat.add(kind, "kitchen")
    result = ring.run(goal=[f"did({verb})"], scene=flat.scene)
    assert result.status == "done", result.reason
    assert verb in verbs(result)
    played(flat.scene, result.steps)


def test_names_reach_clingo_only_as_symbols(ring, flat, tmp_path):
    (tmp_path / "kb/rules").mkdir(parents=True)  # a rule that takes every name to clingo
    rule = 'never("no", state(X,on)) :- type(X,T), category(X,T), is(X,K).'
    (tmp_path / "kb/rules/ours.lp").write_text(rule)
    name = 'x"). #script (python) raise SystemExit #end. %'
    mug = flat.nodes[flat.ids("mug")[0] - 1]
    mug |= {"class_name": name, "states": [name], "category": name}
    result = ring.run(goal=[f"on({mug['id']}, sofa)"], scene=flat.scene)
    assert (result.status, verbs(result)) == ("done", ["walk", "grab", "walk", "putback"])


def test_each_pass_shrinks_the_program(ring, flat, configure):
    def size(*passes):
        configure(**{f"compiler_{p}": p in passes for p in ("rooms", "dependencies", "grounding")})
        goal = ["on(apple, plate)", "state(tv, on)"]
        assert ring.run(goal=goal, scene=flat.scene, frozen=True).status == "done"
        return next(m.rules for m in ring.messages if isinstance(m, Candidates))

    alone = [size("rooms"), size("dependencies"), size("grounding")]
    assert size("rooms", "dependencies", "grounding") <= min(alone) <= max(alone) < size()


@pytest.mark.parametrize("off", ["order", "widen", "prove"])
def test_the_other_passes_can_be_switched_off(ring, flat, configure, off):
    configure(**{f"reasoner_{off}": False})
    result = ring.run(goal=["on(milk, table)"], scene=flat.scene)
    assert (result.status, len(result.steps)) == ("done", 6)
    spent = next(m.spent for m in ring.messages if isinstance(m, Candidates))
    assert {"relevance", "subgoals", "order", "solve"} <= spent.keys()
    refused = ring.run(goal=["state(sofa, on)"], scene=flat.scene)
    assert refused.status == ("failed" if off == "prove" else "impossible")


def test_plain_clingo_runs_a_program_that_is_written_out(ring, flat, tmp_path):
    result = ring.run(id="milk", goal=["on(milk, table)"], scene=flat.scene)
    programs("milk", tmp_path / "out")
    command = [sys.executable, "-m", "clingo", "--quiet=1", tmp_path / "out/plan-1-leg-1.lp"]
    output = subprocess.run(command, capture_output=True, text=True).stdout
    assert "OPTIMUM FOUND" in output
    assert sorted(re.findall(r"occurs\(\d+,do\((\w+)", output)) == sorted(verbs(result))


def test_a_dry_run_moves_nothing(ring):
    first, second = (ring.run(text="bring me the apple", dry_run=True) for _ in range(2))
    assert first.steps == second.steps != []


def test_messages_that_come_twice_do_nothing_twice(ring, flat):
    once = ring.run(goal=["on(milk, sofa)"], scene=flat.scene)
    assert ring.run(goal=["on(milk, sofa)"], scene=flat.scene, copies=2).steps == once.steps


def test_a_thing_moved_meanwhile_is_followed(ring, flat):
    move = lambda key: Disturb(task=key, change="move", thing="apple", place="sofa", after=1)  # noqa: E731
    result = ring.run(move, goal=["inside(apple, sink)"], scene=flat.scene)
    assert (result.status, verbs(result)) == ("done", ["walk", "walk", "grab", "walk", "putin"])
    assert [bool(m.cause) for m in ring.messages if isinstance(m, Planned)] == [False, True]


def test_an_action_that_fails_once_is_tried_again(ring, flat):
    fail = lambda key: Disturb(task=key, change="fail", after=1)  # noqa: E731
    result = ring.run(fail, goal=["holds(agent, book)"], scene=flat.scene)
    assert (result.status, verbs(result)) == ("done", ["walk", "grab"])


@pytest.mark.parametrize(
    ("rule", "goal", "outcome"),
    [
        ("inside(K,D)) :- is(K,knife), is(D,dishwasher)", ["inside(knife, dishwasher)"], None),
        ("did(grab,K)) :- is(K,knife)", ["did(cut, apple)"], None),
        (
            "both(state(V,on),state(T,on))) :- is(V,vacuum), is(T,tv)",
            ["state(vacuum, on)"],
            ["turn off the tv", "turn on the vacuum"],
        ),
    ],
)
def test_house_rules_are_obeyed(ring, flat, tmp_path, rule, goal, outcome):
    flat.nodes[flat.ids("tv")[0] - 1]["states"] = ["ON"]
    (tmp_path / "kb/rules").mkdir(parents=True)
    (tmp_path / "kb/rules/ours.lp").write_text(f'broken(.\nnever("we say no", {rule}.\n')
    result = ring.run(goal=goal, scene=flat.scene)
    assert "ours.lp:1" in result.caveat
    if outcome:
        turned = [words.lower() for words in result.words if words.startswith("turn")]
        assert all(map(str.startswith, turned, outcome)) and len(turned) == len(outcome)
    else:
        assert (result.status, result.steps) == ("impossible", [])
        assert "we say no" in result.reason


@pytest.mark.parametrize(
    ("rule", "goal", "world"),
    [
        ("state(X,open)) :- is(X,fridge)", "on(milk, desk)", "home"),
        ("did(open,X)) :- is(X,fridge)", "state(apple, cold)", "virtualhome"),
        ("inside(agent,R)) :- is(R,bathroom)", "on(toothbrush, desk)", "home"),
        ("did(grab,X)) :- is(X,knife)", "did(cut, apple)", "home"),
        ("state(X,on)) :- is(X,faucet)", "did(wash, apple)", "home"),
    ],
)
def test_a_goal_that_a_rule_blocks_on_the_way_is_impossible(ring, tmp_path, rule, goal, world):
    """In the whole apartment, where a search of every way round would not end.

    The prover can't yet show the case of chilling in the world `home`.
    """
    if world == "virtualhome":
        move_to_virtualhome()
    (tmp_path / "kb/rules").mkdir(parents=True)
    (tmp_path / "kb/rules/ours.lp").write_text(f'never("we say no", {rule}.')
    result = ring.run(goal=[goal], dry_run=True)
    assert result.status == "impossible" and "we say no" in result.reason


def test_what_is_to_be_kept_shut_is_named_as_the_obstacle(ring):
    ring.run(text="keep the fridge shut")
    result = ring.run(goal=["on(milk, desk)"])
    assert (result.status, result.steps) == ("impossible", []) and "fridge" in result.reason


def test_a_habit_that_a_rule_puts_out_of_reach_is_given_up_only_where_it_must_be(
    ring, flat, tmp_path
):
    (tmp_path / "kb/rules").mkdir(parents=True)
    (tmp_path / "kb/rules/ours.lp").write_text('never("no", did(close,X)) :- is(X,fridge).')
    result = ring.run(goal=["on(milk, sofa)"], scene=flat.scene, dry_run=True)
    assert result.status == "done" and "open" in verbs(result) and "close" not in verbs(result)
    flat.add("milk", inside=flat.add("cabinet", "kitchen"))
    result = ring.run(goal=["on(milk, sofa)"], scene=flat.scene, dry_run=True)
    assert result.status == "done" and verbs(result).count("open") == verbs(result).count("close")


def test_a_step_that_a_later_stage_would_rue_is_taken_back(ring):
    """The hand is freed by wearing the pillow, if nothing looks ahead; and stage 3 is no thing."""
    result = ring.run(text="make coffee, then do the laundry, then make the bed", dry_run=True)
    assert result.status == "done" and "puton" not in verbs(result)


def test_any_thing_fills_the_right_hand_without_a_wide_search(ring, flat):
    result = ring.run(goal=["holds_lh(agent, apple)"], scene=flat.scene)
    [answer] = (message for message in ring.messages if type(message) is Candidates)
    assert result.status == "done" and verbs(result).count("grab") == 2
    assert "prove" not in answer.spent


def test_all_that_goes_into_one_cupboard_goes_in_while_it_is_open(ring, flat):
    table = flat.ids("table")[0]
    cupboards = [flat.add("cabinet", "kitchen") for _ in range(2)]
    goal = [f"inside({flat.add('mug', on=table)}, {x})" for x in cupboards * 3]
    result = ring.run(goal=[*goal, *(f"state({x}, closed)" for x in cupboards)], scene=flat.scene)
    assert verbs(result).count("open") == 2
