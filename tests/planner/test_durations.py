"""PDDL 2.1: durations, numbers and timed literals. VAL judges the plans."""

from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hearth
from hearth.shared.errors import BadInputError
from hearth.shared.planning.model.models import Text
from hearth.shared.planning.pddl.problems import read_model
from hearth.shared.runtime.bus.messages import Disturb
from hearth.tools.reasons import explain
from tests.planner import timed_worlds, val

FOLDER = Path(__file__).parents[2] / "examples/timed"
DOMAIN, PROBLEM = ((FOLDER / name).read_text() for name in ("domain.pddl", "problem.pddl"))
JUGS = """(define (domain jugs) (:requirements :fluents :adl) (:predicates (sealed ?j))
  (:functions (level ?j) (size ?j) (spilt))
  (:action fill :parameters (?j) :precondition (not (sealed ?j))
    :effect (and (assign (level ?j) (size ?j))))
  (:action halve :parameters (?j) :precondition (not (sealed ?j))
    :effect (and (scale-down (level ?j) 2) (increase (spilt) (/ (level ?j) 2))))
  (:action pour :parameters (?a ?b)
    :precondition (and (not (= ?a ?b)) (<= (+ (level ?a) (level ?b)) (size ?b)))
    :effect (and (assign (level ?a) 0) (increase (level ?b) (level ?a)))))"""
MEASURE = """(define (problem measure) (:domain jugs) (:objects small big)
  (:init (sealed big) (= (size small) 3) (= (size big) 9) (= (level small) 0) (= (level big) 0)
    (= (spilt) 0))
  (:goal %s) (:metric minimize (* 2 (spilt))))"""


def plan(domain=DOMAIN, problem=PROBLEM, deadline=60):
    return hearth.plan(domain=domain.encode(), problem=problem.encode(), deadline=deadline)


def test_the_manuals_plan_overlaps_waits_and_charges():
    steps = plan().steps
    assert val.accepts(DOMAIN, PROBLEM, steps)
    assert "".join(f"    {x}\n" for x in steps) in (FOLDER / "../../docs/reasoning.md").read_text()


@pytest.mark.parametrize(
    "goal",
    [
        "(= (level big) 4.5)",
        "(and (> (level big) 8) (< (spilt) 0.1))",
        "(= (* (level big) (level small)) 9)",
        "(forall (?j) (>= (level ?j) (- (size ?j) 1.5)))",
    ],
)
def test_numbers_are_added_assigned_scaled_and_multiplied(goal):
    result = plan(JUGS, MEASURE % goal)
    assert result.status == "done" and val.accepts(JUGS, MEASURE % goal, result.steps)


def test_a_number_that_nothing_lowers_is_a_proof_and_one_out_of_reach_is_not():
    counting = JUGS.replace("(/ (level ?j) 2)", "1")
    assert plan(counting, MEASURE % "(< (spilt) 0)").status == "impossible"
    assert plan(JUGS, MEASURE % "(> (level big) 9)", deadline=1).status == "failed"


def test_an_action_may_fill_all_of_the_one_that_it_needs():
    tight = DOMAIN.replace("(<= ?duration 10)", "(= ?duration 4)")
    assert val.accepts(tight, PROBLEM, plan(tight).steps)
    assert plan(tight.replace("?duration 4", "?duration 3.9"), deadline=1).status == "failed"


def test_a_window_that_closes_too_soon_gives_no_plan():
    def closing(time):
        return PROBLEM.replace(
            "(delivered books)", f"(delivered books) (at {time} (not (delivered books)))"
        )

    assert val.accepts(DOMAIN, closing(12.5), plan(problem=closing(12.5)).steps)
    assert plan(problem=closing(11), deadline=1).status == "failed"


def test_all_that_a_quantifier_ranges_over_is_kept_apart_from_it():
    domain = """(define (domain d) (:requirements :adl :durative-actions)
      (:predicates (needed ?x) (ready ?x) (done) (used))
      (:durative-action prepare :parameters (?x) :duration (= ?duration 1)
        :condition (and) :effect (at end (ready ?x)))
      (:durative-action wait :parameters (?x) :duration (= ?duration 0.999)
        :condition (at start (not (done))) :effect (at end (done)))
      (:durative-action use :parameters (?y) :duration (= ?duration 1)
        :condition (at start (and (done) (forall (?x) (imply (needed ?x) (ready ?x)))))
        :effect (at end (used))))"""
    problem = "(define (problem p) (:domain d) (:objects a) (:init) (:goal (and (ready a) (used))))"
    assert val.accepts(domain, problem, plan(domain, problem).steps)


def test_the_oracles_agree_with_the_planner():
    outcomes = Counter(map(timed_worlds.outcome, range(60)))
    assert outcomes["done"] > 10 and outcomes["impossible"] > 10


def test_it_is_carried_out_and_a_refused_start_is_planned_round(ring):
    files = {"domain": DOMAIN.encode(), "problem": PROBLEM.encode()}
    assert ring.run(**files).steps == plan().steps
    for after in range(8):
        result = ring.run(lambda key, n=after: Disturb(task=key, change="fail", after=n), **files)
        assert result.status == "done" and val.accepts(DOMAIN, PROBLEM, result.steps)


def test_a_plan_with_times_is_never_called_valid_unchecked():
    with pytest.raises(BadInputError, match="can't be checked"):
        hearth.check("", domain=DOMAIN.encode(), problem=PROBLEM.encode())


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (":duration (<= ?duration 10)", "", "d:8: 'hold-door' has no ':duration'"),
        ("(<= ?duration 10)", "(<= 10 ?duration)", "d:10: a duration is"),
        ("(at start (free ?r))", "(free ?r)", "d:11: 'free' should stand in one of: at start"),
        ("(/ ?duration 3)", "(* #t 3)", "d:28: processes and continuous effects are not"),
        ("(* 2 (weight ?p))", "(* 2 (wieght ?p))", "d:17: 'wieght' is no known function; is"),
    ],
)
def test_a_mistake_gets_its_line_and_word(old, new, complaint):
    assert plan(DOMAIN.replace(old, new, 1)).reason.replace("domain", "d").startswith(complaint)


@settings(max_examples=150)
@given(st.data(), st.booleans())
def test_a_damaged_file_is_read_or_refused(data, in_domain):
    words = (DOMAIN if in_domain else PROBLEM).replace("(", " ( ").replace(")", " ) ").split(" ")
    strays = st.sampled_from([*words, "()", "nan", "-1", "1e999", "(-)", "(/ 1 0)", "(at)", "when"])
    for _ in range(data.draw(st.integers(1, 3))):
        words[data.draw(st.integers(0, len(words) - 1))] = data.draw(strays)
    texts = (" ".join(words), PROBLEM) if in_domain else (DOMAIN, " ".join(words))
    try:
        model = read_model(*map(Text, "dp", texts))
    except BadInputError as refusal:
        assert str(refusal).startswith(("d:", "p:"))
    else:
        assert model.stages


def test_why_says_what_a_step_waits_for(ring):
    result = ring.run(domain=DOMAIN.encode(), problem=PROBLEM.encode())
    *_, books, wine = explain(result.task).steps
    causes = [
        cause.text for step in (books, wine) for need in step.children for cause in need.children
    ]
    assert books.children[0].text == "serves the goal that (indoors books)"
    assert "(door-open) holds, by step 2" in causes
    assert "(delivered wine) holds, from time 20, which it waits for" in causes
    waited = "(charge left) is at least (weight books), by the end of step 1, which it waits for"
    assert waited in causes
