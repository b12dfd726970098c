"""The corners of PDDL 2.1 and 2.2. VAL judges each plan, and each refusal of one."""

from collections import Counter

import pytest

import hearth
from tests.planner import numeric_worlds, val

UNSET = "(> (unset) 0)"


def texts(actions, init="", goal="(done)", metric=""):
    domain = f"""(define (domain d) (:requirements :adl :fluents :durative-actions
        :duration-inequalities :derived-predicates) (:types jar - object)
      (:predicates (done) (also) (yes) (no) (full ?j - jar))
      (:functions (n) (unset) (level ?j - jar) (total-cost)) {actions})"""
    problem = f"""(define (problem p) (:domain d) (:objects big small - jar)
      (:init (yes) (= (n) 2) (= (total-cost) 0) {init}) (:goal {goal}) {metric})"""
    return domain, problem


def action(precondition="(and)", effect="", name="act", parameters=""):
    """The one that is called `act` reaches the usual goal."""
    return f"""(:action {name} :parameters ({parameters}) :precondition {precondition}
      :effect (and {effect} {"(done)" * (name == "act")}))"""


def durative(name, duration, condition="", effect="(at end (done))"):
    return f"""(:durative-action {name} :parameters () :duration {duration}
      :condition (and {condition}) :effect (and {effect}))"""


def plan(domain, problem):
    return hearth.plan(domain=domain.encode(), problem=problem.encode(), deadline=60)


def valid_steps(domain, problem):
    result = plan(domain, problem)
    assert result.status == "done", result.reason
    assert val.accepts(domain, problem, result.steps), result.steps
    return result.steps


@pytest.mark.parametrize(
    ("actions", "init", "is_valid"),
    [
        (action(f"(not {UNSET})"), "", False),
        (action("(not (= (unset) 0))"), "", False),
        (action(f"(or (yes) {UNSET})"), "", True),
        (action(f"(or {UNSET} (yes))"), "", False),
        (action(f"(not (and {UNSET} (no)))"), "", True),
        (action("(exists (?j - jar) (> (level ?j) 0))"), "(= (level big) 1)", True),
        (action("(exists (?j - jar) (> (level ?j) 0))"), "(= (level small) 1)", False),
        (f"(:derived (also) {UNSET})" + action("(not (also))"), "", False),
        (action(effect="(when (no) (increase (n) (unset)))"), "", True),
        (action(effect="(when (yes) (increase (n) (unset)))"), "", False),
        (action(effect=f"(when {UNSET} (also))"), "", False),
        (action(effect="(increase (total-cost) (unset))"), "", False),
        (action(effect="(increase (unset) 1)"), "", True),
        (action(effect="(increase (n) 1) (decrease (n) 3)"), "", True),
        (action(effect="(increase (n) 1) (assign (n) 3)"), "", False),
        (action(effect="(scale-up (n) 2) (scale-up (n) 2)"), "", False),
        (action(effect="(assign (n) 1) (when (no) (assign (n) 3))"), "", True),
    ],
)
def test_an_action_with_undefined_or_conflicting_numbers(actions, init, is_valid):
    domain, problem = texts(actions, init)
    assert val.accepts(domain, problem, ["(act)"]) == is_valid
    assert plan(domain, problem).status == ("done" if is_valid else "impossible")
    report = hearth.check("(act)", domain=domain.encode(), problem=problem.encode())
    assert report.valid == is_valid


def test_a_goal_reads_no_undefined_number():
    assert plan(*texts(action(), goal=f"(and (done) (not {UNSET}))")).status == "impossible"


def test_a_number_is_given_a_value_before_it_is_read():
    actions = action(f"(not {UNSET})") + action(effect="(assign (unset) -1)", name="reset")
    assert valid_steps(*texts(actions)) == ["(reset)", "(act)"]


def test_two_parameters_that_would_assign_one_number_are_kept_apart():
    effect = "(assign (level ?a) 1) (assign (level ?b) 2)"
    (step,) = valid_steps(*texts(action(effect=effect, parameters="?a ?b - jar")))
    assert step in ("(act big small)", "(act small big)")


def test_thirds_add_up_and_a_changing_number_divides():
    third = action(effect="(increase (n) (/ 1 3))", name="third")
    assert len(valid_steps(*texts(third, goal="(= (/ 6 (n)) 2)"))) == 3


@pytest.mark.parametrize(
    ("dear", "cheap"), [(5e9, 3), (1e12, 1e12 - 1), (0.004, 0.001), (1.002, 1.001), (7e9, 0)]
)
@pytest.mark.parametrize("order", [1, -1])
def test_the_cheaper_action_is_chosen_at_any_scale(dear, cheap, order):
    actions = [
        action(effect=f"(done) (increase (total-cost) {cost:.3f})", name=name)
        for name, cost in (("dear", dear), ("cheap", cheap))
    ]
    metric = "(:metric minimize (total-cost))"
    assert valid_steps(*texts("".join(actions[::order]), metric=metric)) == ["(cheap)"]


@pytest.mark.parametrize("when", ["at start", "at end"])
def test_a_durative_action_costs_what_it_declares_or_else_its_time(when):
    def costing(name, duration, cost):
        effect = f"(at end (done)) ({when} (increase (total-cost) {cost}))"
        return durative(name, f"(= ?duration {duration})", effect=effect)

    actions = costing("quick", 2, "(* 20 ?duration)") + costing("thrifty", 8, 3)
    by_cost = texts(actions, metric="(:metric minimize (total-cost))")
    assert valid_steps(*by_cost) == ["0.000: (thrifty) [8.000]"]
    assert valid_steps(*texts(actions)) == ["0.000: (quick) [2.000]"]


def test_every_bound_on_a_duration_binds():
    bounds = "(and (>= ?duration 1) (>= ?duration (n)) (<= ?duration 9) (<= ?duration %s))"
    assert valid_steps(*texts(durative("act", bounds % 4))) == ["0.000: (act) [2.000]"]
    assert plan(*texts(durative("act", bounds % 1.5))).status == "impossible"
    filling = durative("act", bounds % 4, effect="(at end (assign (unset) ?duration))")
    assert valid_steps(*texts(filling, goal="(>= (unset) 4)")) == ["0.000: (act) [4.000]"]


def test_an_action_may_be_shorter_than_the_usual_gap_between_happenings():
    effect = "(at start (not (yes))) (at end (yes)) (at end (done))"
    assert valid_steps(*texts(durative("blink", "(= ?duration 0.005)", effect=effect)))


LIFT_TOGETHER = durative(
    "left", "(= ?duration 3)", "(over all (no))", "(at start (also)) (at end (done))"
) + durative("right", "(= ?duration 3)", "(over all (also))", "(at start (no))")
LET_GO_TOGETHER = durative(
    "left", "(= ?duration 3)", "(over all (yes))", "(at end (not (no))) (at end (done))"
) + durative("right", "(= ?duration 1)", "(over all (no))", "(at end (not (yes))) (at end (also))")


@pytest.mark.parametrize(
    ("actions", "init", "steps"),
    [
        (LIFT_TOGETHER, "", {"0.000: (left) [3.000]", "0.000: (right) [3.000]"}),
        (LET_GO_TOGETHER, "(no)", {"0.000: (left) [3.000]", "2.000: (right) [1.000]"}),
    ],
)
def test_actions_that_must_start_or_end_together_are_planned_and_done(ring, actions, init, steps):
    domain, problem = texts(actions, init, "(and (done) (also))")
    assert set(valid_steps(domain, problem)) == steps
    result = ring.run(domain=domain.encode(), problem=problem.encode())
    assert (result.status, set(result.steps)) == ("done", steps)


COURIER = """(define (domain courier) (:requirements :adl :fluents) (:types town parcel - object)
  (:predicates (van ?t - town) (lies ?p - parcel ?t - town) (aboard ?p - parcel) (empty))
  (:functions (total-cost) (miles ?a ?b - town))
  (:action drive :parameters (?a ?b - town) :precondition (van ?a)
    :effect (and (not (van ?a)) (van ?b) (increase (total-cost) (miles ?a ?b))))
  (:action load :parameters (?p - parcel ?t - town)
    :precondition (and (van ?t) (lies ?p ?t) (empty))
    :effect (and (aboard ?p) (not (empty)) (not (lies ?p ?t))))
  (:action unload :parameters (?p - parcel ?t - town) :precondition (and (van ?t) (aboard ?p))
    :effect (and (empty) (not (aboard ?p)) (lies ?p ?t))))"""


@pytest.mark.parametrize(
    ("goal", "least"), [("(van d)", 14), ("(and (lies crate d) (lies letter c))", 16)]
)
def test_a_longer_plan_is_chosen_where_it_is_cheaper(goal, least):
    miles = {"ab": 7, "ac": 7, "ad": 15, "bc": 1, "bd": 7, "cd": 7}
    miles |= {pair[::-1]: far for pair, far in miles.items()}
    problem = f"""(define (problem p) (:domain courier)
      (:objects a b c d - town crate letter - parcel)
      (:init (van a) (empty) (lies crate a) (lies letter b) (= (total-cost) 0)
        {" ".join(f"(= (miles {x} {y}) {far})" for (x, y), far in miles.items())})
      (:goal {goal}) (:metric minimize (total-cost)))"""
    drives = [step.strip("()").split() for step in valid_steps(COURIER, problem) if "drive" in step]
    assert sum(miles[x + y] for _, x, y in drives) == least


def test_a_long_way_to_one_subgoal_is_found_among_things_that_do_not_matter():
    domain = """(define (domain workshop) (:requirements :adl) (:types place part - object)
      (:predicates (at ?p - place) (lies ?x - part ?p - place) (held ?x - part) (free)
        (locked ?p - place) (bench ?p - place) (kiln ?p - place) (fired ?x - part)
        (joined ?a ?b ?c - part))
      (:action walk :parameters (?a ?b - place) :precondition (at ?a)
        :effect (and (not (at ?a)) (at ?b)))
      (:action unlock :parameters (?p - place) :precondition (and (at ?p) (free) (locked ?p))
        :effect (not (locked ?p)))
      (:action lift :parameters (?x - part ?p - place)
        :precondition (and (at ?p) (free) (lies ?x ?p) (not (locked ?p)))
        :effect (and (held ?x) (not (free)) (not (lies ?x ?p))))
      (:action lay :parameters (?x - part ?p - place) :precondition (and (at ?p) (held ?x))
        :effect (and (free) (not (held ?x)) (lies ?x ?p)))
      (:action fire :parameters (?x - part ?p - place)
        :precondition (and (at ?p) (kiln ?p) (free) (lies ?x ?p)) :effect (fired ?x))
      (:action join :parameters (?a ?b ?c - part ?p - place)
        :precondition (and (at ?p) (bench ?p) (free) (fired ?a) (fired ?b)
          (lies ?a ?p) (lies ?b ?p) (lies ?c ?p))
        :effect (joined ?a ?b ?c)))"""
    benches, spares = [f"bench{n}" for n in range(6)], [f"spare{n}" for n in range(8)]
    problem = f"""(define (problem p) (:domain workshop)
      (:objects yard safe chest oven {" ".join(benches)} - place
        pot lid knob {" ".join(spares)} - part)
      (:init (at yard) (held spare0) (locked safe) (locked chest) (kiln oven)
        (lies pot safe) (lies lid chest) (lies knob yard)
        {" ".join([*(f"(bench {x})" for x in benches), *(f"(lies {x} yard)" for x in spares[1:])])})
      (:goal (joined pot lid knob)))"""
    assert len(valid_steps(domain, problem)) <= 32


def test_val_agrees_with_the_planner_on_drawn_worlds():
    outcomes = Counter(map(numeric_worlds.outcome, range(60)))
    assert outcomes["done"] > 10 and outcomes["impossible"] > 10
