"""The agent's model lacks something that the world has."""

import pytest
from typer.testing import CliRunner

from hearth.shared.limits import STRIKES
from hearth.shared.runtime.bus.messages import Observation, Stepped
from hearth.tools import learned_items
from hearth.tools.commands.memory import memory
from hearth.tools.reasons import explain
from tests.planner.flats import failing, verbs

ONE_HANDED_OPEN = """(:action open :words "open ?x" :parameters (?x)
  :precondition (and (can ?x can_open) (at-hand ?x) (state ?x closed))
  :effect (and (state ?x open) (not (state ?x closed)) (opened ?x)))"""
FULL_HANDS = ["holds(agent, apple)", "holds(agent, mug)"]

LAMPS = """(define (domain lamps) (:predicates (wired ?x) (lit ?x) (warm ?x) (fused ?x))
  (:action wire :parameters (?x) :effect (wired ?x))
  (:action heat :parameters (?x) :precondition (wired ?x) :effect (warm ?x))
  (:action light :parameters (?x) :precondition (and NEEDS) :effect (and (lit ?x) DOES)))"""


def refusals(ring):
    return sum(bool(each.refusal) for each in ring.messages if isinstance(each, Stepped))


def rules():
    return [
        part
        for part in learned_items.items(learned_items.totals())
        if part.topic == "Learned rules"
    ]


@pytest.fixture
def lamps(ring):
    """Runs a task whose agent knows the domain without the world's `needs` and `does`."""
    perceive = ring.stages["perception"]

    def with_the_plain_domain(message):
        if isinstance(message, Observation) and message.pddl:
            plain = LAMPS.replace("NEEDS", "").replace("DOES", "")
            message.pddl = (("domain", plain), message.pddl[1])
        return perceive(message)

    def run(goal, needs="", does="", init="", failures=0):
        domain = LAMPS.replace("NEEDS", needs).replace("DOES", does)
        problem = (
            f"(define (problem p) (:domain lamps) (:objects a b) (:init {init}) (:goal {goal}))"
        )
        return ring.run(*failing(failures), domain=domain.encode(), problem=problem.encode())

    ring.stages["perception"] = with_the_plain_domain
    return run


def test_a_precondition_is_learned_used_cited_and_forgotten(ring, lamps):
    assert lamps("(lit a)", needs="(wired ?x)").status == "done"
    assert (refusals(ring), rules()) == (STRIKES, [])
    assert lamps("(lit a)", needs="(wired ?x)").status == "done"
    assert refusals(ring) == 1
    result = lamps("(lit b)", needs="(wired ?x)")
    assert (result.steps, refusals(ring)) == (["(wire b)", "(light b)"], 0)
    reasons = [node.text for node in explain(result.task).steps[1].children]
    assert "a learned rule: to (light ?x), it must be that (wired ?x) holds" in reasons
    [rule] = rules()
    assert "light a (4 times)" in rule.words
    learned_items.forget(rule.name)
    assert lamps("(lit b)").steps == ["(light b)"]


def test_an_action_that_was_given_up_is_tried_again_with_a_new_rule(ring, lamps):
    assert lamps("(lit a)", needs="(warm ?x)").steps == ["(wire a)", "(heat a)", "(light a)"]
    assert refusals(ring) > STRIKES


def test_a_rule_backs_no_impossible_and_is_dropped_when_contradicted(ring, lamps):
    for _ in range(2):
        lamps("(lit a)", needs="(wired ?x)")
    assert rules()
    assert lamps("(and (lit b) (not (wired b)) (not (warm b)))").status == "done"
    assert rules() == []


def test_an_effect_is_learned(lamps):
    lamps("(and (lit a) (lit b))", does="(fused ?x)")
    assert lamps("(fused a)", does="(fused ?x)").steps == ["(light a)"]


@pytest.mark.parametrize(
    "runs", [(1, 1, 1, 1), (2, 2, 2), (3, 0, 3), (6, 0), (1, 3, 3), (2, 1, 3, 3, 3)]
)
def test_failures_by_chance_teach_no_rule(lamps, runs):
    for run in runs:
        lamps("(lit a)", failures=run)
        assert rules() == []
    assert lamps("(lit a)").steps == ["(light a)"]


def test_an_action_that_has_failed_by_chance_still_has_its_rule_learned(ring, lamps):
    lamps("(lit a)", needs="(wired ?x)", init="(wired a)", failures=1)
    for _ in range(3):
        assert lamps("(lit a)", needs="(wired ?x)").status == "done"
    assert (lamps("(lit b)", needs="(wired ?x)").status, refusals(ring)) == ("done", 0)


def test_a_rule_of_the_home_is_said_in_words_and_kept(ring, flat, tmp_path):
    (tmp_path / "kb" / "actions").mkdir(parents=True)
    (tmp_path / "kb" / "actions" / "mine.pddl").write_text(ONE_HANDED_OPEN)

    def open_with_full_hands():
        first = ring.run(goal=FULL_HANDS, scene=flat.scene)
        result = ring.run(goal=["state(fridge, open)"], after=first.task)
        assert result.status == "done" and verbs(result)[-1] == "open"
        return refusals(ring)

    assert open_with_full_hands() > open_with_full_hands() > 0
    [rule] = rules()
    assert rule.words.startswith("to open a thing, it must be that ") and "hand" in rule.words
    assert "Kept in" in CliRunner().invoke(memory, ["keep", rule.name]).output
    assert rules() == []
    assert open_with_full_hands() == 0
