"""Activities in BDDL, written for these tests."""

import re

import pytest

import hearth
from hearth.shared.runtime.bus.messages import Episode, Program
from tests.ring import Ring

KINDS = {
    name.partition(".")[0]: name
    for name in (
        *("agent.n.01", "floor.n.01", "table.n.02", "sink.n.01", "stove.n.01", "bowl.n.01"),
        *("rag.n.01", "stain.n.01", "rust.n.01", "vinegar.n.01", "water.n.06", "apple.n.01"),
        *("half__apple.n.01", "diced__apple.n.01", "carving_knife.n.01", "candle.n.01"),
        *("wicker_basket.n.01", "salt.n.02", "seawater.n.01", "stockpot.n.01", "cabinet.n.01"),
        *("steak.n.01", "spoon.n.01", "lemonade.n.01", "lemon_juice.n.01", "granulated_sugar.n.01"),
    )
}
FURNISHED = "(inroom floor1 kitchen) (inroom table1 kitchen) (ontop agent1 floor1)"


def activity(init, goal):
    """`apple1` stands for `apple.n.01_1`, and `- apple` for `- apple.n.01`."""
    text = f"(:init {FURNISHED} {init})\n(:goal (and {goal}))"
    text = re.sub(r"- (\w+)", lambda match: f"- {KINDS[match[1]]}", text)
    text = re.sub(r"\b([a-z_]+)(\d)\b", lambda match: f"{KINDS[match[1]]}_{match[2]}", text)
    names = sorted(set(re.findall(r"\w+\.n\.\d\d_\d", text)))
    objects = " ".join(f"{name} - {name[:-2]}" for name in names)
    return f"(define (problem test) (:domain omnigibson)\n(:objects {objects})\n{text})".encode()


def steps(init, goal):
    result = hearth.plan(problem=activity(init, goal), deadline=60)
    assert result.status == "done", result.reason
    return [re.sub(r"\.n\.\d\d_", "", step).strip("()") for step in result.steps]


def deeds(init, goal):
    return [step for step in steps(init, goal) if step.split()[0] not in ("walk", "grab")]


def test_a_stain_needs_a_solvent_on_the_rag():
    init = (
        "(ontop rag1 table1) (ontop bowl1 table1) (filled bowl1 vinegar1) (covered table1 stain1)"
    )
    soak, wipe = deeds(init, "(not (covered ?table1 ?stain1))")
    assert soak in ("rinse rag1 bowl1", "spray bowl1 rag1")
    assert wipe == "wipe rag1 table1"


def test_what_nothing_removes_is_impossible():
    problem = activity("(ontop rag1 table1) (covered table1 rust1)", "(not (covered table1 rust1))")
    result = hearth.plan(problem=problem)
    assert result.status == "impossible"
    assert result.reason.endswith("can do makes it so that there is no rust on the table")


def test_a_thing_is_moved_by_what_bears_it_if_it_must_stay_on_that():
    init = "(inroom cabinet1 kitchen) (ontop bowl1 table1) (ontop steak1 bowl1)"
    done = steps(init, "(ontop steak1 bowl1) (inside steak1 cabinet1)")
    assert "putin bowl1 cabinet1" in done and "grab steak1" not in done


def test_one_thing_is_not_chosen_to_hang_in_two_places():
    init = "(inroom table2 kitchen) (ontop rag1 floor1) (ontop rag2 floor1)"
    goal = "(forall (?table - table) (exists (?rag - rag) (draped ?rag ?table)))"
    assert len(deeds(init, goal)) == 2


def test_a_half_is_made_before_it_is_diced():
    init = "(inside apple1 bowl1) (ontop bowl1 table1) (ontop carving_knife1 table1)"
    whole, half = deeds(f"{init} (future diced__apple1)", "(contains ?bowl1 ?diced__apple1)")
    assert whole == "cut carving_knife1 apple1"
    assert half.startswith("cut carving_knife1 half__apple")


def test_seasoning_comes_after_cooking():
    init = "(inroom stove1 kitchen) (ontop steak1 table1) (ontop bowl1 table1) (filled bowl1 salt1)"
    done = deeds(init, "(covered ?steak1 ?salt1) (cooked ?steak1)")
    assert done[-1] in ("spray bowl1 steak1", "rinse steak1 bowl1")
    assert "wait" in done


def test_a_recipe_gathers_all_its_ingredients():
    init = """
        (inroom sink1 kitchen) (insource sink1 water1) (inroom cabinet1 kitchen) (future lemonade1)
        (inside bowl1 cabinet1) (filled bowl1 lemon_juice1) (ontop spoon1 floor1)
        (ontop bowl2 floor1) (filled bowl2 granulated_sugar1) (ontop stockpot1 table1)"""
    done = deeds(init, "(real ?lemonade1) (contains ?stockpot1 ?lemonade1)")
    assert any(step.startswith("stir spoon1") for step in done)
    assert {"open cabinet1", "switchon sink1"} <= set(done)


def test_pairs_are_made_without_moving_anything_twice():
    init = " ".join(f"(ontop candle{n} table1) (ontop wicker_basket{n} floor1)" for n in (1, 2, 3))
    done = deeds(init, "(forpairs (?c - candle) (?b - wicker_basket) (inside ?c ?b))")
    _, candles, baskets = zip(*map(str.split, done), strict=True)
    assert len(done) == len(set(candles)) == len(set(baskets)) == 3


def test_forn_means_exactly_so_many():
    init = " ".join(f"(ontop candle{n} table1)" for n in (1, 2, 3))
    assert sum("grab" in x for x in steps(init, "(forn (2) (?c - candle) (ontop ?c ?table1))")) == 1


def test_an_activity_is_carried_out_through_the_ring_with_one_plan():
    problem = activity("(ontop apple1 floor1)", "(ontop ?apple1 ?table1)")
    result = (ring := Ring()).run(problem=problem, file_names=("domain", "lift.bddl"))
    assert result.status == "done", result.reason
    assert sum(isinstance(message, Program) for message in ring.messages) == 1
    assert result.steps[-1] == "(putback apple.n.01_1 table.n.02_1)"


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (
            b"- apple.n.01",
            b"- apple",
            "problem:2: 'apple' is no known kind; is 'apple.n.01' meant?",
        ),
        (b"(ontop ?", b"(ontopp ?", "problem:4: 'ontopp' is no known predicate; is 'ontop' meant?"),
        (b"?table.n.02_1", b"?table.n.02_7", "'table.n.02_7' is no known object"),
        (b"(:goal", b"(:aim", "':aim' is no known part of an activity"),
        (
            b"(ontop apple.n.01_1 floor",
            b"(ontop apple.n.01_1 apple.n.01_1) (ontop apple.n.01_1 floor",
            "rests on itself",
        ),
    ],
)
def test_a_mistake_is_named(old, new, fault):
    problem = activity("(ontop apple1 floor1)", "(ontop ?apple1 ?table1)").replace(old, new)
    result = hearth.plan(problem=problem)
    assert result.status == "rejected"
    assert fault in result.reason


def test_steps_that_go_as_planned_give_memory_no_rule_to_look_for():
    ring = Ring()
    problem = activity("(ontop apple1 table1) (ontop bowl1 table1)", "(inside apple1 bowl1)")
    assert ring.run(problem=problem).status == "done"
    [episode] = [message for message in ring.messages if isinstance(message, Episode)]
    assert not episode.attempts
